"""The chosen revisions in a layout, as a query."""

import json
from collections.abc import Collection

import duckdb

from scirev.export import query
from scirev.export.choice import listed
from scirev.export.request import Request
from scirev.export.spreadsheet import FORMULA, NUMBER
from scirev.schema.labels import INTENTION
from scirev.sql import identifier, literal


def laid_out(database: duckdb.DuckDBPyConnection, request: Request, file_format: str) -> str:
    """The layout's columns and `split`, in the order of the warehouse."""
    rows = query(request.layout, pairs=query("pairs"), intentions=listed(INTENTION.labels))
    if request.is_corpus:
        further = _further_fields(database, database.sql(rows).columns, file_format)
        unpacked = f", unnest(json_transform(extra, {literal(json.dumps(further))}))" if further else ""
        rows = f"SELECT * EXCLUDE (extra){unpacked} FROM ({rows})"
    if file_format == "csv":
        rows = _as_cells(database, rows)
    return f"SELECT * EXCLUDE (place) FROM ({rows}) ORDER BY place"


def _further_fields(
    database: duckdb.DuckDBPyConnection, taken: list[str], file_format: str
) -> dict[str, object]:
    """The type of each field of `extra`. Values of mixed types stay JSON, as objects do where they can."""
    [(structure,)] = database.execute(
        "SELECT json_group_structure(extra) FROM revisions SEMI JOIN chosen ON revisions.rowid = place "
        "WHERE extra IS NOT NULL"
    ).fetchall()

    def plain(kind: object) -> object:
        if isinstance(kind, list) and (item := plain(kind[0])) != "JSON":
            return [item]
        if isinstance(kind, dict) and file_format == "parquet" and _are_field_names(kind):
            return {name: plain(part) for name, part in kind.items()}
        return kind if kind in ("VARCHAR", "BOOLEAN", "DOUBLE", "BIGINT", "UBIGINT") else "JSON"

    fields = json.loads(structure or "null") or {}
    return {name: plain(fields[name]) for name in sorted(fields) if name and name not in taken}


def _are_field_names(names: Collection[str]) -> bool:
    return 0 < len(names) == len({name.lower() for name in names if name})


def _as_cells(database: duckdb.DuckDBPyConnection, rows: str) -> str:
    """For CSV: lists as JSON, and no text that a spreadsheet would run."""

    def cell(name: str, kind: str) -> str:
        if kind == "list":
            return f"to_json({name}) AS {name}"
        if kind != "varchar":
            return name
        is_formula = (
            f"regexp_matches({name}, {literal(FORMULA)}) AND NOT regexp_matches({name}, {literal(NUMBER)})"
        )
        return f"CASE WHEN {is_formula} THEN '''' || {name} ELSE {name} END AS {name}"

    relation = database.sql(rows)
    cells = (
        cell(identifier(name), kind.id) for name, kind in zip(relation.columns, relation.types, strict=True)
    )
    return f"SELECT {', '.join(cells)} FROM ({rows})"
