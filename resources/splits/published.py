"""Where a warehouse's splits meet the home's record. A plain export gets by here without a frame library."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path

import duckdb

from resources.home import Home
from scirev.export.request import Request
from scirev.export.splits.shares import Shares
from scirev.schema.splits import SPLITS
from scirev.sql import identifier
from scirev.warehouse.connection import read_only

FIRST_ROWS, FIRST_PLACES = "format-1-rows.parquet", "format-1-places.parquet"
_FIRST_COLUMNS = (*SPLITS.key, "group_id", "split", "is_boilerplate", "before_digest", "after_digest")
_REVISION_COLUMNS = (*SPLITS.key, "paper_id", "version_before", "version_after", "text_before", "text_after")

log = logging.getLogger("scirev")


def record_of(home: Home, shares: Shares) -> Path:
    return home.splits / f"{shares.name}.parquet"


def keep_published_splits(home: Home) -> None:
    """Makes the record from the warehouse, if it has splits and the home has no record of them."""
    if home.warehouse.exists() and not record_of(home, Shares()).exists():
        with read_only(home.warehouse) as database:
            _keep(database, home)


def provide_splits(database: duckdb.DuckDBPyConnection, home: Home, request: Request) -> None:
    """Makes `splits` mean those of the request's seed and shares, on this connection."""
    folder = home.splits
    can_keep = home.stamp.exists() and os.access(folder if folder.exists() else home.root, os.W_OK)
    if can_keep and not record_of(home, Shares()).exists():
        _keep(database, home)
    is_first_format, is_grouped = _is_first_format(database), _is_grouped(database)
    if is_grouped and request.shares.name == Shares().name:
        if is_first_format:
            [(catalog,)] = database.execute("SELECT current_database()").fetchall()
            stored = f"{identifier(catalog)}.main.splits"
            database.execute(f"CREATE TEMP VIEW splits AS SELECT *, false AS joins_splits FROM {stored}")
        return
    from resources.splits.from_warehouse import splits_on_demand

    log.info("Working out the splits.")
    if not can_keep:
        log.warning("%s cannot keep these splits, so they can change when its data does.", home.root)
    database.register("splits", splits_on_demand(database, home, request, is_first_format, can_keep))


def _keep(database: duckdb.DuckDBPyConnection, home: Home) -> None:
    # A user can have put other tables in the place of ours.
    if not (
        _has(database, "revisions", _REVISION_COLUMNS) and _has(database, "candidates", ["paragraph_id"])
    ):
        return
    if not _has(database, "splits", _FIRST_COLUMNS):
        columns = ", ".join(
            f"{column.name} {column.type}" for column in SPLITS.columns if column.name in _FIRST_COLUMNS
        )
        database.execute(f"CREATE TEMP TABLE splits ({columns})")
    is_first_format = _is_first_format(database)
    if is_first_format or _is_grouped(database):
        from resources.splits.from_warehouse import record_warehouse

        record_warehouse(database, home, is_first_format)


def _has(database: duckdb.DuckDBPyConnection, table: str, columns: Iterable[str]) -> bool:
    try:
        return set(columns) <= set(database.table(table).columns)
    except duckdb.CatalogException:
        return False


def _is_first_format(database: duckdb.DuckDBPyConnection) -> bool:
    return "joins_splits" not in database.table("splits").columns


def _is_grouped(database: duckdb.DuckDBPyConnection) -> bool:
    [(is_grouped,)] = database.execute(
        "SELECT (SELECT count(*) FROM splits) = count(*) FROM revisions"
    ).fetchall()
    return bool(is_grouped)
