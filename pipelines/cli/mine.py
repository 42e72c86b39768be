"""`scirev mine`."""

from contextlib import closing
from pathlib import Path
from typing import Any

import click

from pipelines.cli.console import printable
from pipelines.cli.llm import llm_cache_option, llm_options
from pipelines.cli.options import jobs_option, out_option
from scirev.api.arguments import second_opinion


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@out_option(required=True)
@jobs_option
@click.option("--no-score", is_flag=True, help="Leave `score` and `is_revision` empty.")
@click.option(
    "--metadata",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="arXiv's metadata snapshot, from which each row gets its `licence`.",
)
@llm_options
@llm_cache_option
def mine(
    paths: tuple[Path, ...], out: Path, jobs: int | None, no_score: bool, metadata: Path | None, **llm: Any
) -> None:
    """Pair the text that authors hid in LaTeX with their final paragraphs.

    Each of PATHS is a .tex file, a paper's folder or archive, a folder of papers, or one of arXiv's bulk
    tars. No home is needed.
    """
    from scirev.api.mining import Mining
    from scirev.files.out_file import write_rows

    mining = Mining(paths, jobs, no_score, metadata, second_opinion(out, **llm))
    with closing(mining.batches()) as batches:
        n_rows = write_rows(out, mining.schema, batches)
    tally = mining.tally
    click.echo(
        printable(f"Papers mined: {tally.n_mined:,}. Candidates written to {out}: {n_rows:,}."), err=True
    )
    for line in tally.lines():
        click.echo(line, err=True)
    if tally.n_refused_files:
        raise SystemExit(1)
