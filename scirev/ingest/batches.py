"""Gathers raw rows into frames, whatever they were read from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

import polars as pl

from scirev.schema.frames import polars_schema
from scirev.schema.raw import RAW_TABLES, Row

_BATCH_ROWS = 20_000

# Raw table name to rows.
Batch = dict[str, pl.DataFrame]
# A row, after its values for the columns `record` and `line`.
PlacedRow = tuple[tuple[int, int], Row]

RAW_SCHEMAS = {row_type: polars_schema(table) for row_type, table in RAW_TABLES.items()}


def batches_of(rows: Iterable[PlacedRow], source_id: str, dataset: str) -> Iterator[Batch]:
    remaining = iter(rows)
    while batch := _batch(islice(remaining, _BATCH_ROWS), source_id, dataset):
        yield batch


def _batch(placed: Iterable[PlacedRow], source_id: str, dataset: str) -> Batch:
    rows: dict[type[Row], list[tuple[object, ...]]] = defaultdict(list)
    origin = (source_id, dataset)
    for position, row in placed:
        rows[type(row)].append(origin + position + row)
    batch = {}
    for row_type, values in rows.items():
        columns = zip(RAW_SCHEMAS[row_type].items(), zip(*values, strict=True), strict=True)
        series = [pl.Series(name, column, kind) for (name, kind), column in columns]
        batch[RAW_TABLES[row_type].name] = pl.DataFrame(series)
    return batch
