"""`scirev.mine` and `scirev mine`."""

from collections.abc import Generator, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from scirev.api.arguments import (
    PathLike,
    UsageError,
    existing_file,
    existing_paths,
    os_errors_as_ours,
    out_file,
    second_opinion,
)
from scirev.api.results import gathered
from scirev.documents.latex.sources import packed_papers
from scirev.errors import RefusedFile, ScirevError
from scirev.mining import MinedRow
from scirev.mining.batches import mine_all
from scirev.mining.frames import candidates_frame, licensed, read_snapshot
from scirev.mining.tally import Tally
from scirev.parallel.workers import local_workers

if TYPE_CHECKING:
    from scirev.detector.second_opinion import SecondOpinion

_ROWS_PER_BATCH = 2000


@os_errors_as_ours()
def mine(
    *paths: PathLike | Iterable[PathLike],
    out: PathLike | None = None,
    jobs: int | None = None,
    no_score: bool = False,
    metadata: PathLike | None = None,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_band: tuple[float, float] | None = None,
    llm_max_tokens: int | None = None,
    llm_cache: PathLike | None = None,
) -> pl.DataFrame:
    """Pairs the text that authors hid in LaTeX with their final paragraphs, as `candidate_comments` rows.

    A path is a .tex file, a paper's folder or archive, a folder of papers, or one of arXiv's bulk tars. The
    options are those of `scirev mine`. A paper that cannot be read is logged as a warning, and is an error
    only if no other could be mined.
    """
    target = out_file(out)
    adviser = second_opinion(target, llm, llm_model, llm_band, llm_max_tokens, llm_cache)
    mining = Mining(
        existing_paths(paths), jobs, no_score, existing_file(metadata) if metadata else None, adviser
    )
    batches = list(mining.batches())
    if mining.tally.n_refused_files and not mining.tally.n_mined:
        raise ScirevError(f"No paper could be mined. {' '.join(mining.tally.lines())}")
    return gathered(mining.schema, batches, target)


class Mining:
    """Holds only a batch of rows at a time. `tally` is complete once all have been taken."""

    def __init__(
        self,
        paths: Sequence[Path],
        jobs: int | None,
        no_score: bool,
        metadata: Path | None,
        adviser: "SecondOpinion | None",
    ) -> None:
        if not paths:
            raise UsageError("Give at least one path to mine.")
        if jobs is not None and jobs < 1:
            raise UsageError("--jobs must be at least 1.")
        if adviser and no_score:
            raise UsageError("A second opinion needs the scores that --no-score leaves out.")
        self._paths, self._jobs, self._with_scores, self._adviser = paths, jobs, not no_score, adviser
        try:
            self._snapshot = read_snapshot(metadata) if metadata else None
        except RefusedFile as error:
            raise ScirevError(f"{metadata}: {error}") from error
        self.tally = Tally()
        self.schema = self._frame([], []).schema

    def batches(self) -> Generator[pl.DataFrame, None, None]:
        rows: list[MinedRow] = []
        scores: list[float | None] = []
        papers = chain.from_iterable(map(packed_papers, self._paths))
        with local_workers(self._jobs) as workers:
            named = map(self.tally.with_distinct_id, mine_all(papers, workers, self._with_scores))
            for mined in filter(self.tally.admit, named):
                rows += mined.paper.rows
                scores += mined.scores or [None] * len(mined.paper.rows)
                if len(rows) >= _ROWS_PER_BATCH:
                    yield self._frame(rows, scores)
                    rows, scores = [], []
        if not (self.tally.n_mined or self.tally.skipped):
            raise ScirevError(f"No LaTeX file or archive is in {', '.join(map(str, self._paths))}.")
        yield self._frame(rows, scores)

    def _frame(self, rows: list[MinedRow], scores: list[float | None]) -> pl.DataFrame:
        candidates = candidates_frame(rows, scores)
        if self._snapshot is not None:
            candidates = licensed(candidates, self._snapshot)
        return self._adviser.review(candidates, "comment", "paragraph") if self._adviser else candidates
