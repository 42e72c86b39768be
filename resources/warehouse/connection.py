"""Opens the warehouse, waiting briefly for a process that is writing to it."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import duckdb

from scirev.errors import ScirevError
from scirev.sql import identifier

WAIT_SECONDS = 5.0
# All that scirev needs is built in, and nothing should be downloaded unasked.
SETTINGS = {"autoinstall_known_extensions": False}

Opened = TypeVar("Opened")


def when_free(path: Path, open_file: Callable[[], Opened]) -> Opened:
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return open_file()
        except duckdb.Error as error:
            if not is_lock_conflict(error):
                raise ScirevError(f"{path} cannot be opened: {error}") from error
            if time.monotonic() > deadline:
                raise ScirevError(
                    f"Another process holds {path} for writing, so nothing was changed. Close it there, "
                    f"or open it read-only, and try again.\n{error}"
                ) from error
            time.sleep(0.2)


def is_lock_conflict(error: duckdb.Error) -> bool:
    return "Could not set lock" in str(error)


def read_only(path: Path) -> duckdb.DuckDBPyConnection:
    if not path.exists():
        raise ScirevError(f"There is no {path} yet. Make it with `scirev run`, or give --home.")
    return when_free(path, lambda: duckdb.connect(path, read_only=True, config={**SETTINGS}))


def is_published(path: Path) -> bool:
    """As against a file that holds only a user's own tables."""
    with read_only(path) as database:
        [(name,)] = database.execute("SELECT current_database()").fetchall()
        return published_format(database, name) is not None


def published_format(database: duckdb.DuckDBPyConnection, name: str) -> int | None:
    """Of an attached database. None if it has no table `publication`, or a user's own."""
    try:
        query = f"SELECT max(format_version)::BIGINT FROM {identifier(name)}.main.publication"
        [(format_version,)] = database.execute(query).fetchall()
    except (duckdb.CatalogException, duckdb.BinderException, duckdb.ConversionException):
        return None
    return None if format_version is None else int(format_version)
