"""The named objects of an attached database."""

from typing import NamedTuple

import duckdb

_OBJECTS = """
    SELECT table_name, 'TABLE', comment FROM duckdb_tables()
        WHERE database_name = $name AND schema_name = 'main'
    UNION ALL SELECT view_name, 'VIEW', comment FROM duckdb_views()
        WHERE database_name = $name AND schema_name = 'main' AND NOT internal
    UNION SELECT function_name, if(function_type = 'macro', 'MACRO', 'MACRO TABLE'), comment
        FROM duckdb_functions() WHERE database_name = $name AND schema_name = 'main' AND NOT internal
"""


class Entry(NamedTuple):
    name: str
    kind: str

    @property
    def place(self) -> tuple[str, bool]:
        """Tables and views share their names, and macros theirs, whatever the case."""
        return self.name.lower(), "MACRO" in self.kind

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


def entries(database: duckdb.DuckDBPyConnection, name: str) -> dict[Entry, str | None]:
    """The tables, views and macros of the schema `main`, with their comments."""
    rows = database.execute(_OBJECTS, {"name": name}).fetchall()
    return {Entry(own_name, kind): comment for own_name, kind, comment in rows}
