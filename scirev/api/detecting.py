"""`scirev.detect` and `scirev detect`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import polars as pl

from scirev.api.arguments import (
    PathLike,
    UsageError,
    existing_file,
    os_errors_as_ours,
    out_file,
    second_opinion,
)
from scirev.api.results import gathered
from scirev.detector import with_detections
from scirev.detector.pairs_file import PairsFile, text_names
from scirev.errors import RefusedFile, ScirevError
from scirev.schema.mining import IS_REVISION, SCORE

if TYPE_CHECKING:
    from scirev.detector.second_opinion import SecondOpinion

_ROWS_PER_BATCH = 4096


class ArrowTable(Protocol):
    """Such as a frame of Polars or pandas, or a DuckDB relation."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


@os_errors_as_ours()
def detect(
    pairs: PathLike | pl.LazyFrame | ArrowTable,
    *,
    out: PathLike | None = None,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_band: tuple[float, float] | None = None,
    llm_max_tokens: int | None = None,
    llm_cache: PathLike | None = None,
) -> pl.DataFrame:
    """The same pairs, in their order, with `similarity`, `score` and `is_revision`.

    `pairs` is a file or a frame with the columns `before` and `after`, `comment` and `paragraph`, or
    `text_before` and `text_after`. The options are those of `scirev detect`.
    """
    target = out_file(out)
    adviser = second_opinion(target, llm, llm_model, llm_band, llm_max_tokens, llm_cache)
    source = existing_file(pairs) if isinstance(pairs, str | os.PathLike) else _as_frame(pairs)
    detection = Detection(source, adviser)
    return gathered(detection.schema, detection.batches(), target)


class Detection:
    """Holds only a batch of a file at a time. The counts are complete once all have been taken."""

    def __init__(self, pairs: Path | pl.DataFrame, adviser: "SecondOpinion | None") -> None:
        self._source, self._adviser = pairs, adviser
        self.n_revisions = self.n_unscored = 0
        with self._naming_the_file():
            self._pairs = PairsFile(pairs) if isinstance(pairs, Path) else _PairsFrame(pairs)
        self.schema = self._judged(self._pairs.schema.to_frame()).schema

    def batches(self) -> Iterator[pl.DataFrame]:
        with self._naming_the_file():
            for rows in map(self._judged, self._pairs.frames()):
                self.n_revisions += int(rows[IS_REVISION.name].sum())
                self.n_unscored += rows[SCORE.name].null_count()
                yield rows

    def _judged(self, rows: pl.DataFrame) -> pl.DataFrame:
        texts = self._pairs.before, self._pairs.after
        rows = with_detections(rows, *texts)
        return self._adviser.review(rows, *texts) if self._adviser else rows

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except RefusedFile as error:
            raise ScirevError(f"{self._source}: {error}") from error


class _PairsFrame:
    """What `PairsFile` is for a file."""

    def __init__(self, rows: pl.DataFrame) -> None:
        names = text_names(rows.columns)
        if not names:
            raise UsageError(
                "The frame needs the columns `before` and `after`, or `comment` and `paragraph`. "
                f"It has {', '.join(rows.columns) or 'none'}."
            )
        self.before, self.after = names
        try:
            self._rows = rows.cast(dict.fromkeys(names, pl.String))
        except pl.exceptions.PolarsError as error:
            raise UsageError(f"`{self.before}` and `{self.after}` must hold texts: {error}") from error
        self.schema = self._rows.schema

    def frames(self) -> Iterator[pl.DataFrame]:
        return self._rows.iter_slices(_ROWS_PER_BATCH)


def _as_frame(table: pl.LazyFrame | ArrowTable) -> pl.DataFrame:
    if isinstance(table, pl.LazyFrame):
        return table.collect()
    if not hasattr(table, "__arrow_c_stream__"):
        raise UsageError(f"The pairs must be one file or a frame, not a {type(table).__name__}.")
    return pl.DataFrame(table)
