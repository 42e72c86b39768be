"""Writes the file that `--out` names, in the format of its extension."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from scirev.errors import ScirevError
from scirev.export.spreadsheet import FORMULA, NUMBER, inert
from scirev.files.replacing import replacing


def write_rows(path: Path, schema: pl.Schema, batches: Iterable[pl.DataFrame]) -> int:
    """Streams the batches to the file, and returns the number of rows."""
    write = {".parquet": _write_parquet, ".jsonl": _write_jsonl, ".csv": _write_csv}.get(path.suffix.lower())
    if write is None:
        raise ScirevError(f"{path} must end in .parquet, .jsonl or .csv.")
    n_rows = 0

    def counted() -> Iterator[pl.DataFrame]:
        nonlocal n_rows
        for batch in batches:
            n_rows += len(batch)
            yield batch

    with replacing(path) as staged:
        write(staged, pl.DataFrame(schema=schema), counted())
    return n_rows


def _write_parquet(path: Path, empty: pl.DataFrame, batches: Iterable[pl.DataFrame]) -> None:
    import pyarrow.parquet as pq

    with pq.ParquetWriter(path, empty.to_arrow().schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_table(batch.to_arrow())


def _write_jsonl(path: Path, _: pl.DataFrame, batches: Iterable[pl.DataFrame]) -> None:
    with path.open("wb") as file:
        for batch in batches:
            batch.write_ndjson(file)


def _write_csv(path: Path, empty: pl.DataFrame, batches: Iterable[pl.DataFrame]) -> None:
    with path.open("wb") as file:
        _cells(empty).rename(inert).write_csv(file)
        for batch in batches:
            _cells(batch).write_csv(file, include_header=False)


def _cells(rows: pl.DataFrame) -> pl.DataFrame:
    def cell(name: str, kind: pl.DataType) -> pl.Expr:
        value = pl.col(name)
        if kind.is_nested():
            encoded = pl.struct(v=value).struct.json_encode().str.strip_prefix('{"v":').str.strip_suffix("}")
            return pl.when(value.is_not_null()).then(encoded).alias(name)
        if kind != pl.String:
            return value
        is_formula = value.str.contains(FORMULA) & ~value.str.contains(NUMBER)
        return pl.when(is_formula).then("'" + value).otherwise(value).alias(name)

    return rows.select(cell(name, kind) for name, kind in rows.schema.items())
