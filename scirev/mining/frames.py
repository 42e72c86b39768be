"""Mined rows as frames with the columns of `candidate_comments`."""

import logging
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from scirev.detector.model import THRESHOLD
from scirev.errors import RefusedFile
from scirev.mining import MinedRow
from scirev.normalise.licences import with_licences
from scirev.schema.frames import polars_schema
from scirev.schema.mining import IS_REVISION, LICENCE, MINED_DATASET, MINED_ROWS, SCORE
from scirev.schema.views import CANDIDATE_COMMENTS

_WITHOUT_VOTES = {
    "dataset": MINED_DATASET,
    "is_truncated": False,
    "votes_for": 0,
    "votes_against": 0,
    "votes_are_cut": False,
}

log = logging.getLogger("scirev")


def rows_frame(rows: Sequence[MinedRow]) -> pl.DataFrame:
    schema = polars_schema(MINED_ROWS)
    columns = dict(zip(MinedRow._fields, zip(*rows, strict=True), strict=False))
    return pl.DataFrame([pl.Series(name, columns.get(name, ()), kind) for name, kind in schema.items()])


def candidates_frame(rows: Sequence[MinedRow], scores: Sequence[float | None]) -> pl.DataFrame:
    score = pl.Series(SCORE.name, scores, pl.Float64)
    mined = rows_frame(rows).with_columns(score, (score >= THRESHOLD).alias(IS_REVISION.name))
    schema = polars_schema(CANDIDATE_COMMENTS)
    return mined.select(
        name if name in mined.columns else pl.lit(_WITHOUT_VOTES.get(name), kind).alias(name)
        for name, kind in schema.items()
    )


def read_snapshot(path: Path) -> pl.LazyFrame:
    """The licences in arXiv's metadata, as `with_licences` takes them. Raises RefusedFile."""
    from scirev.ingest.ingestion import Ingestion
    from scirev.privacy.pseudonyms import Pseudonyms

    frames, bad_lines = [], []
    for batch in Ingestion(path, "", Pseudonyms(b"")).batches():
        if (licences := batch.get("licences")) is not None:
            # Millions of papers share a few licences and dates.
            shared = pl.col("licence", "updated_on").cast(pl.Categorical)
            frames.append(licences.select("paper_id", "latest_version", shared))
        if (quarantine := batch.get("quarantine")) is not None:
            bad_lines += quarantine["line"].to_list()
    if not frames:
        raise RefusedFile("it is not arXiv's snapshot, whose lines have `id`, `categories` and `license`")
    if bad_lines:
        log.warning("%s: %d lines cannot be read, the first at line %d", path, len(bad_lines), min(bad_lines))
    return pl.concat(frames).lazy()


def licensed(candidates: pl.DataFrame, snapshot: pl.LazyFrame) -> pl.DataFrame:
    rows = with_licences(candidates.lazy().drop(LICENCE.name), snapshot)
    return rows.cast({LICENCE.name: pl.String}).collect()
