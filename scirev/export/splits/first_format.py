"""The splits of a home of format 1, which kept no record: a group's split followed from a hash of its name.

The name may not be kept, so its hash is worked out beforehand for the seeds that people choose.
"""

from collections.abc import Iterable

import duckdb
import polars as pl

from scirev.export.splits.groups import families_of, group_name, with_groups, with_sides, with_units
from scirev.export.splits.record import KEYS, TEST, TEXT_SCHEMA, TRAIN, VALIDATION, SplitRecord
from scirev.export.splits.shares import Shares

USUAL_SEEDS = (*range(21), 42, 100, 123, 1234, 1337, 2024, 2025, 2026)


def with_first_groups(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `group_id` and `is_boilerplate` as an export found them after --load-only."""
    rows = with_sides(rows, "family", families_of(rows, TEXT_SCHEMA.to_frame()))
    return with_groups(with_units(rows)).with_columns(group_id=group_name())


def without_names(rows: pl.DataFrame, seeds: Iterable[int]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows' keys and `group`; and for each seed, the place between 0 and 1 of each `group`."""
    rows = rows.with_columns(group=pl.col("group_id").rank("dense"))
    groups = rows.filter(~pl.col("is_boilerplate")).select("group", "group_id").unique()
    places = (
        f"""('0x' || md5('{seed} ' || group_id)[:13])::BIGINT / 2 ** 52 AS "{seed}" """ for seed in seeds
    )
    with duckdb.connect() as database:
        placed = database.from_arrow(groups).select(", ".join(['"group"', *places])).pl()
    return rows.select(*KEYS, "group", "is_boilerplate"), placed


def first_entries(rows: pl.LazyFrame, places: pl.LazyFrame, shares: Shares) -> pl.DataFrame:
    """From the results of `without_names`. There are none for a seed that has no places."""
    if str(shares.seed) not in places.collect_schema():
        return SplitRecord().entries
    place, (_, validation, test) = pl.col(str(shares.seed)), shares.by_split.values()
    has_ends = pl.len() >= 3
    bit = (
        pl.when(has_ends & (place == place.min()) & (test > 0))
        .then(TEST)
        .when(has_ends & (place == place.max()) & (validation > 0))
        .then(VALIDATION)
        .when(place < test)
        .then(TEST)
        .when(place >= 1 - validation)
        .then(VALIDATION)
    )
    held_out = places.select("group", bit=bit.cast(pl.UInt8))
    rows = rows.join(held_out, on="group", how="left", validate="m:1", maintain_order="left")
    rows = rows.filter(pl.col("bit").is_null() | ~pl.col("is_boilerplate"))
    return SplitRecord().entries_with(rows.with_columns(pl.col("bit").fill_null(TRAIN)).collect())
