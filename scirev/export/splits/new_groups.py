"""Gives each new group a split, so that every dataset's default export comes close to the shares."""

import numpy as np
import polars as pl

from scirev.export.splits.balance import ENOUGH_GROUPS, Deal
from scirev.export.splits.holding import granted
from scirev.export.splits.record import BITS, TEXT_KEYS, TRAIN
from scirev.export.splits.shares import Shares
from scirev.schema.mining import MINED_DATASET
from scirev.schema.tables import VERSIONS_FORMAT
from scirev.text import digest


def with_new_groups_dealt(rows: pl.DataFrame, shares: Shares) -> pl.DataFrame:
    """Fills each `wish` that is 0. A group without a text of its own goes to train."""
    # Groups are taken in the order of their texts, so their names have no say.
    own_text = pl.when(~pl.col("is_boilerplate")).then(pl.min_horizontal(TEXT_KEYS))
    rows = rows.with_columns(new=pl.when(pl.col("wish") == 0).then(own_text.min().over("group")))
    rows = rows.with_columns(
        new=pl.col("new").rank("dense").cast(pl.Int64) - 1,
        wish=pl.when(pl.col("new").is_null()).then(pl.col("wish").replace(0, TRAIN)).otherwise("wish"),
    )
    if rows["new"].is_null().all():
        return rows
    rng = np.random.default_rng(int(digest(str(shares.seed).encode()), 16))
    splits = _deal(_in_strata(granted(rows))).splits(np.array([*shares.by_split.values()]), rng)
    dealt = pl.lit(pl.Series(np.array(BITS, np.uint8)[splits])).gather("new")
    return rows.with_columns(wish=pl.coalesce(dealt, "wish"))


def _in_strata(rows: pl.DataFrame) -> pl.DataFrame:
    """A stratum is a dataset's exported rows, its unscored ones, or the rows of groups that have neither."""
    counts = pl.col("is_exported") | pl.col("is_unscored")
    rows = (
        rows.select("dataset", "is_exported", "is_unscored", "is_boilerplate", "group", "new", "bit")
        .filter(counts | ~counts.any().over("group"))
        .filter(pl.col("new").is_not_null() | (pl.col("bit") > 0))
    )
    kind = ("is_exported", "is_unscored")
    # With a file for each paper, no dataset can be divided, and all would go to train unless they are
    # balanced together. But a lone paper that was mined is better in train.
    is_of_papers = pl.col("dataset").is_in([MINED_DATASET, VERSIONS_FORMAT])
    is_divisible = is_of_papers | (pl.col("group").n_unique().over("dataset", *kind) >= ENOUGH_GROUPS)
    dataset = pl.when(is_divisible).then(pl.col("dataset").rank("dense")).otherwise(0)
    stratum = 4 * dataset.cast(pl.Int64) + 2 * pl.col(kind[0]) + pl.col(kind[1])
    return rows.with_columns(stratum=stratum).with_columns(pl.col("stratum").rank("dense").cast(pl.Int64) - 1)


def _deal(rows: pl.DataFrame) -> Deal:
    strata = (
        rows.group_by("stratum")
        .agg(*((pl.col("bit") == bit).sum().alias(str(bit)) for bit in BITS), pl.col("group").n_unique())
        .sort("stratum")
    )
    held_out = (~pl.col("is_boilerplate")).sum()
    cells = (
        rows.drop_nulls("new")
        .group_by("new", "stratum")
        .agg(train=pl.len(), validation=held_out, test=held_out)
        .sort("new", "stratum")
    )
    return Deal(
        cells["new"].to_numpy(),
        cells["stratum"].to_numpy(),
        cells.drop("new", "stratum").to_numpy().astype(float),
        strata.drop("stratum", "group").to_numpy().astype(float),
        strata["group"].to_numpy() >= ENOUGH_GROUPS,
    )
