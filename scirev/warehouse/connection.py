"""Opens the warehouse, waiting briefly for a process that is writing to it."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import duckdb

from scirev.errors import ScirevError
from scirev.sql import identifier, literal

WAIT_SECONDS = 5.0
# All that scirev needs is built in, and nothing should be downloaded unasked.
SETTINGS = {"autoinstall_known_extensions": False}

Opened = TypeVar("Opened")


def when_free(path: Path, open_file: Callable[[], Opened]) -> Opened:
    try:
        return _retried(open_file)
    except duckdb.Error as error:
        if not is_lock_conflict(error):
            raise ScirevError(f"{path} cannot be opened: {error}") from error
        raise ScirevError(
            f"Another process holds {path} for writing, so nothing was changed. Close it there, "
            f"or open it read-only, and try again.\n{error}"
        ) from error


def _retried(open_file: Callable[[], Opened]) -> Opened:
    try:
        return open_file()
    except duckdb.Error as error:
        if not is_lock_conflict(error):
            raise
    # The file is nearly always free, and a quick query need not wait for the import.
    import tenacity

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(is_lock_conflict),
        stop=tenacity.stop_after_delay(WAIT_SECONDS),
        wait=tenacity.wait_fixed(0.2),
        reraise=True,
    )
    return retrying(open_file)


def is_lock_conflict(error: BaseException) -> bool:
    return "Could not set lock" in str(error)


def read_only(path: Path) -> duckdb.DuckDBPyConnection:
    if not path.exists():
        raise ScirevError(f"There is no {path} yet. Make it with `scirev run`, or give --home.")
    # While any connection made by its path is open, DuckDB answers the next from the same file, even if a run
    # has replaced it since. One that is attached is read anew.
    database = duckdb.connect(config={**SETTINGS, "temp_directory": f"{path}.tmp"})
    when_free(path, lambda: database.execute(f"ATTACH {literal(path)} AS scirev (READ_ONLY)"))
    return database.execute("USE scirev; DETACH memory")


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
