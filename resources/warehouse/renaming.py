"""Renames objects in the database in use, `scirev`, while its tables are still empty.

DuckDB renames no macro and no table with an index, and leaves foreign keys pointing at the old name.
So those are made anew.
"""

import re
from collections.abc import Mapping, Sequence

import duckdb

from resources.warehouse.catalogue import Entry
from scirev.sql import identifier, literal

_OF_TABLE = "database_name = 'scirev' AND schema_name = 'main' AND table_name = $table"
_DEFINITIONS = f"""
    SELECT sql FROM (
        SELECT 0 AS turn, sql FROM duckdb_tables() WHERE {_OF_TABLE}
        UNION ALL SELECT 1, sql FROM duckdb_indexes() WHERE {_OF_TABLE}
    ) ORDER BY turn
"""
_COMMENTS = f"""
    SELECT NULL, comment FROM duckdb_tables() WHERE {_OF_TABLE} AND comment IS NOT NULL
    UNION ALL SELECT column_name, comment FROM duckdb_columns() WHERE {_OF_TABLE} AND comment IS NOT NULL
"""
_OVERLOADS = """
    SELECT parameters, parameter_types, macro_definition FROM duckdb_functions()
    WHERE database_name = 'scirev' AND schema_name = 'main' AND function_name = ? AND function_type = ?
"""
_NAMED_TABLE = re.compile(r'\b(CREATE TABLE|REFERENCES|ON) (?:\w+\.)*"?(\w+)"?(?= ?\(| USING )')


def rename_view(database: duckdb.DuckDBPyConnection, view: Entry, name: str) -> None:
    database.execute(f"ALTER VIEW scirev.main.{identifier(view.name)} RENAME TO {name}")


def rename_macro(database: duckdb.DuckDBPyConnection, macro: Entry, name: str) -> None:
    """DuckDB does not tell the parameters' defaults, so they are left behind."""
    is_scalar = macro.kind == "MACRO"
    overloads = []
    rows = database.execute(_OVERLOADS, [macro.name, "macro" if is_scalar else "table_macro"]).fetchall()
    for names, types, body in rows:
        parameters = (f"{identifier(own)} {type_ or ''}" for own, type_ in zip(names, types, strict=True))
        overloads.append(f"({', '.join(parameters)}) AS {'' if is_scalar else 'TABLE'} ({body})")
    database.execute(f"CREATE MACRO scirev.main.{name} {', '.join(overloads)}")
    database.execute(f"DROP {macro.kind} scirev.main.{identifier(macro.name)}")


def rename_tables(
    database: duckdb.DuckDBPyConnection, tables: Sequence[str], names: Mapping[str, str]
) -> None:
    """`tables` are those to rename and all that refer to them, parents first. `names` has lower-case keys."""

    def renamed(found: re.Match[str]) -> str:
        return f"{found[1]} {names[found[2].lower()]}" if found[2].lower() in names else found[0]

    statements: list[str] = []
    for table in tables:
        definitions = database.execute(_DEFINITIONS, {"table": table}).fetchall()
        statements += (_NAMED_TABLE.sub(renamed, sql) for (sql,) in definitions)
        name = identifier(names.get(table.lower(), table))
        for column, comment in database.execute(_COMMENTS, {"table": table}).fetchall():
            subject = f"COLUMN {name}.{identifier(column)}" if column else f"TABLE {name}"
            statements.append(f"COMMENT ON {subject} IS {literal(comment)}")
    for table in reversed(tables):
        database.execute(f"DROP TABLE scirev.main.{identifier(table)}")
    for statement in statements:
        database.execute(statement)
