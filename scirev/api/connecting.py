"""`scirev.connect` and `scirev sql`."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb

from scirev.api.arguments import PathLike, UsageError, os_errors_as_ours
from scirev.errors import ScirevError
from scirev.warehouse.connection import read_only
from scirev.warehouse.home import WAREHOUSE_FILE, find_home, refuse_newer_format

_FETCHED_ROWS = 2048


@os_errors_as_ours()
def connect(home: PathLike | None = None) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the warehouse as it is now. It holds up no run.

    `home` is a home folder or a .duckdb file; by default $SCIREV_HOME, else ./scirev-home.
    """
    path = find_home(home)
    if path.is_file() or (path.suffix == ".duckdb" and not path.is_dir()):
        if path.name == WAREHOUSE_FILE:
            refuse_newer_format(path.parent)
        return read_only(path)
    refuse_newer_format(path)
    return read_only(path / WAREHOUSE_FILE)


@contextmanager
def answer_to(query: str, home: Path) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
    """The names of the columns, and the rows, which are fetched as they are taken."""
    with connect(home) as database:
        try:
            statements = database.extract_statements(query)
            if not statements:
                raise UsageError("The query is empty.")
            if any(statement.type != duckdb.StatementType.SELECT for statement in statements):
                # Read-only mode alone would still let COPY write files, over the warehouse too.
                database.execute("SET enable_external_access = false")
            result = database.execute(query)
            batches = iter(lambda: result.fetchmany(_FETCHED_ROWS), [])
            yield [column[0] for column in result.description], chain.from_iterable(batches)
        except duckdb.Error as error:
            raise ScirevError(str(error)) from error
