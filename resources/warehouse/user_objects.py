"""Carries what users made in the attached database `old` over to the one in use, `scirev`."""

from collections.abc import Collection, Mapping
from graphlib import TopologicalSorter
from itertools import count
from pathlib import Path

import duckdb

from resources.warehouse.catalogue import Entry, entries
from resources.warehouse.checksums import untouched
from resources.warehouse.renaming import rename_macro, rename_tables, rename_view
from scirev.errors import ScirevError
from scirev.sql import identifier
from scirev.warehouse.connection import published_format
from scirev.warehouse.home import FORMAT_VERSION

_TABLES = """
    SELECT schema_name, table_name, list(column_name ORDER BY column_index) FILTER (NOT is_generated)
    FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (database_name, table_oid)
    WHERE database_name = 'scirev' GROUP BY ALL
"""
_FOREIGN_KEYS = """
    SELECT schema_name, table_name, referenced_table FROM duckdb_constraints()
    WHERE database_name = 'scirev' AND constraint_type = 'FOREIGN KEY'
"""

# A schema and a name.
_Table = tuple[str, str]


def copy_user_objects(
    database: duckdb.DuckDBPyConnection, path: Path, needed: Collection[Entry]
) -> dict[Entry, str]:
    """`needed` is what scirev is about to create. Returns the new names of what stood in its way."""
    if (published_format(database, "old") or 0) > FORMAT_VERSION:
        raise ScirevError(f"{path} was written by a later release. Upgrade scirev.")
    found = entries(database, "old")
    ours = untouched(database, found)
    moved = _free_names(found.keys() - ours, needed)
    new_names = {entry.name.lower(): name for entry, name in moved.items() if entry.kind == "TABLE"}

    # The whole catalogue first, since that keeps constraints, sequences, types and comments. Tables are
    # copied before the macros that their constraints can call, hence the path.
    database.execute("SET search_path = 'scirev.main,old.main'; COPY FROM DATABASE old TO scirev (SCHEMA)")
    database.execute("USE scirev")
    columns = {(schema, table): names for schema, table, names in database.execute(_TABLES).fetchall()}
    parents = _parents(database, columns)
    for entry, name in moved.items():
        if entry.kind != "TABLE":
            (rename_view if entry.kind == "VIEW" else rename_macro)(database, entry, name)
    rename_tables(database, _with_descendants(new_names, parents), new_names)

    for table, own_parents in parents.items():
        schema, name = table
        if schema != "main" or Entry(name, "TABLE") not in ours:
            target = (schema, new_names.get(name.lower(), name)) if schema == "main" else table
            _copy_rows(database, table, target, columns[table], refers_to_itself=table in own_parents)
    for entry in ours:
        database.execute(f"DROP {entry.kind} scirev.main.{identifier(entry.name)}")
    return moved


def _free_names(theirs: Collection[Entry], needed: Collection[Entry]) -> dict[Entry, str]:
    places = {entry.place for entry in needed}
    taken = {entry.name.lower() for entry in (*theirs, *needed)}
    moved = {}
    for entry in sorted(entry for entry in theirs if entry.place in places):
        names = (f"{entry.name.lower()}_kept" + f"_{number}" * (number > 1) for number in count(1))
        moved[entry] = next(name for name in names if name not in taken)
        taken.add(moved[entry])
    return moved


def _parents(database: duckdb.DuckDBPyConnection, tables: Collection[_Table]) -> dict[_Table, set[_Table]]:
    """The tables to which each refers. A table comes after them."""
    by_folded_name = {(schema, table.lower()): (schema, table) for schema, table in tables}
    parents: dict[_Table, set[_Table]] = {table: set() for table in tables}
    for schema, table, parent in database.execute(_FOREIGN_KEYS).fetchall():
        parents[schema, table].add(by_folded_name[schema, parent.lower()])
    order = TopologicalSorter({table: of - {table} for table, of in parents.items()}).static_order()
    return {table: parents[table] for table in order}


def _with_descendants(names: Collection[str], parents: Mapping[_Table, set[_Table]]) -> list[str]:
    family: list[_Table] = []
    for (schema, name), own_parents in parents.items():
        if schema == "main" and (name.lower() in names or own_parents.intersection(family)):
            family.append((schema, name))
    return [name for _, name in family]


def _copy_rows(
    database: duckdb.DuckDBPyConnection,
    source: _Table,
    target: _Table,
    columns: list[str],
    refers_to_itself: bool,
) -> None:
    old, new = (".".join(map(identifier, table)) for table in (source, target))
    stored = ", ".join(map(identifier, columns))
    copy = f"INSERT INTO scirev.{new} ({stored}) SELECT {stored} FROM old.{old}"
    if not refers_to_itself:
        database.execute(copy)
        return
    # A row that refers to its own table is accepted only after its parent.
    for row in database.execute(f"SELECT rowid FROM old.{old} ORDER BY rowid").fetchall():
        database.execute(f"{copy} WHERE rowid = ?", row)
