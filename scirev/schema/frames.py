"""The dictionary's types in Polars."""

import polars as pl

from scirev.schema.model import Relation, SqlType

_POLARS_TYPES: dict[SqlType, pl.DataType] = {
    "VARCHAR": pl.String(),
    "VARCHAR[]": pl.List(pl.String),
    "VARCHAR[][]": pl.List(pl.List(pl.String)),
    "JSON": pl.String(),
    "BIGINT": pl.Int64(),
    "DOUBLE": pl.Float64(),
    "FLOAT[]": pl.List(pl.Float32),
    "BOOLEAN": pl.Boolean(),
    "TIMESTAMP": pl.Datetime(),
}


def polars_schema(relation: Relation) -> pl.Schema:
    return pl.Schema({column.name: _POLARS_TYPES[column.type] for column in relation.columns})
