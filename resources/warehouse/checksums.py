"""Tells the objects that are as scirev published them from those that a user has since replaced or changed.

Each file holds its own checksums, so the answer does not depend on the release that asks. Files of the
first release hold none; theirs are in first_release.json, without the rows.
"""

from collections.abc import Collection, Mapping
from importlib.resources import files

import duckdb
import msgspec

from resources.warehouse.catalogue import Entry, entries
from scirev.schema.model import Relation
from scirev.sql import identifier, literal
from scirev.text import digest

# A macro, since the tables are all the user's to replace.
RECORD = Entry("published_checksums", "MACRO")
# Beyond this, reading a table's prose would slow publication.
MAX_ROWS_WITH_PROSE = 100_000

_COLUMNS = """
    SELECT
        table_name,
        string_agg(column_name || ' ' || data_type, ', ' ORDER BY column_index) || ' ' || (count(comment) > 0)
    FROM duckdb_columns() WHERE database_name = $name AND schema_name = 'main' GROUP BY table_name
"""


class _Rows(msgspec.Struct):
    n: int
    columns: list[str]
    checksum: str
    # Another release may hash differently.
    duckdb_version: str


class _Checksum(msgspec.Struct):
    shape: str
    rows: _Rows | None = None


def record_checksums(
    database: duckdb.DuckDBPyConnection, published: Collection[Entry], relations: Mapping[str, Relation]
) -> None:
    """Of the finished objects in the attached database `scirev`."""
    checksums = {
        str(entry): _Checksum(
            shape, _rows_now(database, relations[entry.name]) if entry.kind == "TABLE" else None
        )
        for entry, shape in shapes(database, "scirev", entries(database, "scirev")).items()
        if entry in published
    }
    database.execute(
        f"CREATE MACRO {RECORD.name}() AS {literal(msgspec.json.encode(checksums).decode())}; "
        f"COMMENT ON MACRO {RECORD.name} IS 'By these, the next run knows which objects you have changed.'"
    )


def untouched(database: duckdb.DuckDBPyConnection, found: Mapping[Entry, str | None]) -> set[Entry]:
    """Those of the entries of the attached database `old` that are as they were published."""
    if RECORD in found:
        [(record,)] = database.execute(f"SELECT old.main.{RECORD.name}()").fetchall()
    else:
        record = (files(__package__) / "first_release.json").read_text("utf-8")
    known = msgspec.json.decode(record, type=dict[str, _Checksum])
    return ({RECORD} & found.keys()) | {
        entry
        for entry, shape in shapes(database, "old", found).items()
        if (checksum := known.get(str(entry)))
        and checksum.shape == shape
        and (not checksum.rows or _has_rows(database, entry.name, checksum.rows))
    }


def shapes(
    database: duckdb.DuckDBPyConnection, name: str, found: Mapping[Entry, str | None]
) -> dict[Entry, str]:
    """Whatever is made anew lacks our comments, even if it is otherwise the same."""
    columns = dict(database.execute(_COLUMNS, {"name": name}).fetchall())
    return {
        entry: digest((columns[entry.name] if entry.kind == "TABLE" else comment or "").encode())
        for entry, comment in found.items()
    }


def _rows_now(database: duckdb.DuckDBPyConnection, table: Relation) -> _Rows:
    [(n_rows,)] = database.execute(f"SELECT count(*) FROM {table.name}").fetchall()
    columns = [c.name for c in table.columns if n_rows <= MAX_ROWS_WITH_PROSE or not c.is_prose]
    return _rows(database, f"scirev.main.{table.name}", columns)


def _has_rows(database: duckdb.DuckDBPyConnection, table: str, published: _Rows) -> bool:
    now = _rows(database, f"old.main.{table}", published.columns)
    return now == published if now.duckdb_version == published.duckdb_version else now.n == published.n


def _rows(database: duckdb.DuckDBPyConnection, table: str, columns: list[str]) -> _Rows:
    query = f"SELECT count(*), sum(hash({', '.join(map(identifier, columns))})) FROM {table}"
    [(n_rows, checksum)] = database.execute(query).fetchall()
    return _Rows(n_rows, columns, str(checksum), duckdb.__version__)
