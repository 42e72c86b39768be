"""`scirev detect`."""

from pathlib import Path
from typing import Any

import click

from pipelines.cli.console import printable
from pipelines.cli.llm import llm_cache_option, llm_options
from pipelines.cli.options import out_option
from scirev.api.arguments import second_opinion


@click.command()
@click.argument("pairs", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@out_option(required=True)
@llm_options
@llm_cache_option
def detect(pairs: Path, out: Path, **llm: Any) -> None:
    """Say of each pair whether the later text revises the earlier one.

    PAIRS has the columns `before` and `after`, or `comment` and `paragraph`. Its rows are written in their
    order, with `similarity`, `score` and `is_revision`. No home is needed.
    """
    from scirev.api.detecting import Detection
    from scirev.files.out_file import write_rows

    detection = Detection(pairs, second_opinion(out, **llm))
    n_rows = write_rows(out, detection.schema, detection.batches())
    click.echo(
        printable(f"Wrote {n_rows:,} pairs to {out}; {detection.n_revisions:,} are revisions."), err=True
    )
    if detection.n_unscored:
        click.echo(f"{detection.n_unscored:,} lack one of their texts, and have no score.", err=True)
