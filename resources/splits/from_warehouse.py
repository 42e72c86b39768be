"""Splits that are worked out from a warehouse, for an export or to begin the home's record."""

import duckdb
import polars as pl

from resources.home import Home
from resources.splits.published import FIRST_PLACES, FIRST_ROWS, record_of
from resources.splits.record import KeptSplits
from scirev.export.request import Request
from scirev.export.splits.assignment import assign
from scirev.export.splits.first_format import USUAL_SEEDS, first_entries, with_first_groups, without_names
from scirev.export.splits.groups import KEY, in_order
from scirev.export.splits.on_demand import corpus_of, revisions_of
from scirev.export.splits.record import BITS, SplitRecord, texts_of, with_keys
from scirev.export.splits.shares import Shares
from scirev.schema.splits import SPLIT_NAMES


def record_warehouse(database: duckdb.DuckDBPyConnection, home: Home, is_first_format: bool) -> None:
    kept = KeptSplits(home, Shares())
    with kept.locked():
        if record_of(home, Shares()).exists():
            return
        revisions, candidates, sketches = revisions_of(database, kept.texts())
        rows = _as_published(database, in_order(revisions, candidates, sketches))
        kept.add_texts(texts_of(sketches))
        if is_first_format:
            keys, places = (frame.lazy() for frame in without_names(rows, USUAL_SEEDS))
            kept.store(FIRST_ROWS, keys)
            kept.store(FIRST_PLACES, places)
        kept.write(SplitRecord().entries_with(rows) if "bit" in rows else kept.read().entries)


def splits_on_demand(
    database: duckdb.DuckDBPyConnection, home: Home, request: Request, is_first_format: bool, can_keep: bool
) -> pl.DataFrame:
    shares, first = request.shares, None
    kept = KeptSplits(home, shares)
    corpus = corpus_of(database, kept.texts())
    if is_first_format and not record_of(home, shares).exists():
        # The groups' names are still at hand, so any seed gives what it gave.
        rows = _as_published(database, in_order(corpus.revisions, corpus.candidates, corpus.sketches))
        keys, places = without_names(rows, [shares.seed])
        first = first_entries(keys.lazy(), places.lazy(), shares)
    if can_keep:
        return kept.assign(corpus, first, settles_unscored=not request.leaves_out("unscored"))
    return assign(corpus, shares, kept.read(first))[0]


def _as_published(database: duckdb.DuckDBPyConnection, rows: pl.DataFrame) -> pl.DataFrame:
    """With keys and groups, and with `bit` if the warehouse has splits."""
    stored = database.table("splits").select(*KEY, "group_id", "is_boilerplate", "split").pl()
    if len(stored) < len(rows):
        return with_first_groups(with_keys(rows))
    bit = pl.col("split").replace_strict(SPLIT_NAMES, BITS, default=0, return_dtype=pl.UInt8)
    return with_keys(rows).join(stored.with_columns(bit=bit), on=KEY, maintain_order="left")
