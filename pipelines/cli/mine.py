"""`scirev mine`."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import click

from pipelines.cli.console import printable
from pipelines.cli.llm import llm_cache_option, llm_options, second_opinion
from pipelines.cli.options import jobs_option, out_option
from scirev.errors import RefusedFile, ScirevError

_ROWS_PER_BATCH = 2000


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
    adviser = second_opinion(out, **llm)
    if adviser and no_score:
        raise click.UsageError("A second opinion needs the scores that --no-score leaves out.")

    import polars as pl

    from resources.outputs.out_file import write_rows
    from scirev.documents.latex.sources import packed_papers
    from scirev.mining import MinedRow
    from scirev.mining.batches import mine_all
    from scirev.mining.frames import candidates_frame, licensed, read_snapshot
    from scirev.mining.tally import Tally
    from scirev.parallel.workers import local_workers

    try:
        snapshot = read_snapshot(metadata) if metadata else None
    except RefusedFile as error:
        raise ScirevError(printable(f"{metadata}: {error}")) from error
    tally = Tally()

    def frame(rows: list[MinedRow], scores: list[float | None]) -> pl.DataFrame:
        candidates = candidates_frame(rows, scores)
        candidates = candidates if snapshot is None else licensed(candidates, snapshot)
        return adviser.review(candidates, "comment", "paragraph") if adviser else candidates

    def batches() -> Iterator[pl.DataFrame]:
        rows: list[MinedRow] = []
        scores: list[float | None] = []
        papers = chain.from_iterable(map(packed_papers, paths))
        named = map(tally.with_distinct_id, mine_all(papers, workers, with_scores=not no_score))
        for mined in filter(tally.admit, named):
            rows += mined.paper.rows
            scores += mined.scores or [None] * len(mined.paper.rows)
            if len(rows) >= _ROWS_PER_BATCH:
                yield frame(rows, scores)
                rows, scores = [], []
        if not (tally.n_mined or tally.skipped):
            raise ScirevError(printable(f"No LaTeX file or archive is in {', '.join(map(str, paths))}."))
        yield frame(rows, scores)

    with local_workers(jobs) as workers:
        n_rows = write_rows(out, frame([], []).schema, batches())
    click.echo(
        printable(f"Papers mined: {tally.n_mined:,}. Candidates written to {out}: {n_rows:,}."), err=True
    )
    for line in tally.lines():
        click.echo(line, err=True)
    if tally.n_refused_files:
        raise SystemExit(1)
