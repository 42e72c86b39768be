"""The names that a query reads, from DuckDB's own parse of it."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

import duckdb


@cache
def names_read(query: str) -> frozenset[str]:
    """Those of tables and views, and the texts that it gives to table macros, which can be such names.

    >>> sorted(names_read("with a as (from a), b as (from main.C) from a, b, d, alpha_of('e')"))
    ['a', 'c', 'd', 'e']
    """
    [(tree,)] = _parser().cursor().execute("SELECT json_serialize_sql(?)", [query]).fetchall()
    return frozenset(name.lower() for name in _names(json.loads(tree), frozenset()))


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})


def _names(node: Any, own: frozenset[str]) -> Iterator[str]:
    """`own` are the names that WITH has defined so far."""
    if isinstance(node, list):
        for child in node:
            yield from _names(child, own)
    elif isinstance(node, dict):
        for definition in node.get("cte_map", {}).get("map", ()):
            yield from _names(definition["value"], own)
            own |= {definition["key"].lower()}
        given = []
        if node.get("type") == "BASE_TABLE":
            given = [node["table_name"]]
        elif node.get("type") == "TABLE_FUNCTION":
            literals = (
                argument["expression"].get("literal", {}) for argument in node["function"]["arguments"]
            )
            given = [literal["text"] for literal in literals if literal.get("kind") == "STRING"]
        yield from (name for name in given if name.lower() not in own)
        yield from _names([child for key, child in node.items() if key != "cte_map"], own)
