"""What splits are worked out from, taken from a warehouse."""

import duckdb
import polars as pl

from scirev.documents.paper_names import PAPER_COLUMNS
from scirev.export.splits.assignment import Corpus
from scirev.export.splits.groups import KEY
from scirev.export.splits.record import as_key
from scirev.export.splits.sketches import SIDES, SKETCH_SCHEMA, with_sketches
from scirev.export.standings import standings

_BATCH_ROWS = 8192
_SCHEMA = pl.Schema({**dict.fromkeys(KEY, pl.String()), **SKETCH_SCHEMA})


def corpus_of(database: duckdb.DuckDBPyConnection, known_texts: pl.LazyFrame) -> Corpus:
    revisions, candidates, sketches = revisions_of(database, known_texts)
    # A cursor has temporary tables of its own.
    with database.cursor() as cursor:
        return Corpus(revisions, candidates, sketches, standings(cursor, sketches).lazy())


def revisions_of(
    database: duckdb.DuckDBPyConnection, known_texts: pl.LazyFrame
) -> tuple[pl.LazyFrame, pl.LazyFrame, pl.LazyFrame]:
    """The revisions, the candidates and the sketches. Those of `known_texts` are not worked out again."""
    known = _known_sketches(database, known_texts)
    with database.cursor() as cursor:
        cursor.register("known", known.select(KEY))
        texts = cursor.sql(
            "SELECT dataset, revision_id, text_before, text_after "
            "FROM revisions ANTI JOIN known USING (dataset, revision_id)"
        )
        batches = map(pl.DataFrame, texts.to_arrow_reader(_BATCH_ROWS))
        sketches = pl.concat([known, *(with_sketches(rows).select(*_SCHEMA) for rows in batches)])
    revisions = database.table("revisions").select(*PAPER_COLUMNS).pl()
    candidates = database.table("candidates").select(*KEY, "paragraph_id").pl()
    return revisions.lazy(), candidates.lazy(), sketches.lazy()


def _known_sketches(database: duckdb.DuckDBPyConnection, known_texts: pl.LazyFrame) -> pl.DataFrame:
    rows: pl.LazyFrame = database.table("splits").select(*KEY, "before_digest", "after_digest").pl().lazy()
    for side in SIDES:
        texts = known_texts.rename({name: f"{side}_{name}" for name in known_texts.collect_schema()})
        rows = rows.with_columns(as_key(pl.col(f"{side}_digest")).alias(f"{side}_key"))
        rows = rows.join(texts, on=f"{side}_key")
    return rows.select(*_SCHEMA).filter(pl.struct(KEY).is_first_distinct()).collect(engine="streaming")
