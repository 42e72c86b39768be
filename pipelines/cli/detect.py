"""`scirev detect`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from pipelines.cli.console import printable
from pipelines.cli.llm import llm_cache_option, llm_options, second_opinion
from pipelines.cli.options import out_option
from scirev.errors import RefusedFile, ScirevError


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
    adviser = second_opinion(out, **llm)

    import polars as pl

    from resources.outputs.out_file import write_rows
    from scirev.detector import with_detections
    from scirev.detector.pairs_file import PairsFile

    counts: list[tuple[int, int]] = []

    def judged(rows: pl.DataFrame) -> pl.DataFrame:
        rows = with_detections(rows, file.before, file.after)
        return adviser.review(rows, file.before, file.after) if adviser else rows

    def batches() -> Iterator[pl.DataFrame]:
        for rows in map(judged, file.frames()):
            counts.append((int(rows["is_revision"].sum()), rows["score"].null_count()))
            yield rows

    try:
        file = PairsFile(pairs)
        n_rows = write_rows(out, judged(pl.DataFrame(schema=file.schema)).schema, batches())
    except RefusedFile as error:
        raise ScirevError(printable(f"{pairs}: {error}")) from error
    n_revisions, n_unscored = map(sum, zip((0, 0), *counts, strict=True))
    click.echo(printable(f"Wrote {n_rows:,} pairs to {out}; {n_revisions:,} are revisions."), err=True)
    if n_unscored:
        click.echo(f"{n_unscored:,} lack one of their texts, and have no score.", err=True)
