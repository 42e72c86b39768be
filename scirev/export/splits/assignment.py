"""The rows of `splits`, from the revisions and from what was assigned before."""

from dataclasses import dataclass

import polars as pl

from scirev.export.splits.groups import KEY, group_name, in_order, with_copies_as_one, with_groups, with_units
from scirev.export.splits.holding import granted, with_claims, with_families, with_whole_papers, with_wishes
from scirev.export.splits.new_groups import with_new_groups_dealt
from scirev.export.splits.record import BITS, PAPER_KEYS, SplitRecord, with_keys
from scirev.export.splits.shares import Shares
from scirev.export.splits.sketches import SIDES
from scirev.schema.splits import SPLIT_NAMES, SPLITS

_JOINS_SPLITS = (pl.col("bit") == 0) & ~pl.col("is_barred")


@dataclass(frozen=True)
class Corpus:
    revisions: pl.LazyFrame
    candidates: pl.LazyFrame
    # Each revision's key, and the columns of SKETCH_SCHEMA.
    sketches: pl.LazyFrame
    # Each revision's key, whether by default it `is_exported`, and whether it `is_unscored`.
    standings: pl.LazyFrame


def assign(
    corpus: Corpus, shares: Shares, record: SplitRecord, settles_unscored: bool = True
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The table, and the record's entries from now on.

    Without `settles_unscored`, groups that wait for their scores stay out of the record, to be balanced then.
    """
    revisions = corpus.revisions, corpus.candidates, corpus.sketches
    rows, texts = with_families(with_keys(in_order(*revisions)), record)
    rows = with_units(rows).join(corpus.standings.collect(), on=KEY, validate="1:1", maintain_order="left")
    rows = with_groups(with_copies_as_one(rows)).with_columns(unit=rows["unit"])
    # Rows that were placed can settle one that was left out. That must not wait for the next run.
    while True:
        wishing = with_wishes(with_claims(rows, texts, record), record)
        placed = with_whole_papers(granted(with_new_groups_dealt(wishing, shares)))
        entries = record.entries_with(_to_remember(placed, settles_unscored))
        if not placed.select(_JOINS_SPLITS.any()).item() or entries.equals(record.entries):
            return _table(placed), entries
        record = SplitRecord(entries)


def _to_remember(rows: pl.DataFrame, settles_unscored: bool) -> pl.DataFrame:
    if not settles_unscored:
        rows = rows.filter((pl.col("is_exported").any() | ~pl.col("is_unscored").any()).over("group"))
    # Were a paper of two splits remembered in one, the next run would let its new rows in.
    return rows.with_columns(pl.when(~pl.col("is_torn")).then(pl.col(*PAPER_KEYS, "row_key")))


def _table(rows: pl.DataFrame) -> pl.DataFrame:
    """Groups that only rows without a split would join stay apart."""
    is_mixed = pl.col("bit").bitwise_or().over("group").bitwise_count_ones() > 1
    return (
        rows.with_columns(group=8 * pl.col("group") + pl.col("bit") * is_mixed)
        .with_columns(
            *(pl.col(f"{side}_branch").alias(f"{side}_family") for side in SIDES),
            group_id=group_name(),
            split=pl.col("bit").replace_strict(BITS, SPLIT_NAMES, default=None, return_dtype=pl.String),
            joins_splits=_JOINS_SPLITS,
        )
        .select(SPLITS.column_names)
    )
