"""Reads a file of pairs with all its columns, in its order, for scoring."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path

import polars as pl

from scirev.errors import RefusedFile
from scirev.ingest.containers import CONTAINERS, Container
from scirev.ingest.containers.cells import cell_text
from scirev.ingest.containers.input_file import InputFile
from scirev.ingest.containers.record import Likeness, Record, field_name
from scirev.ingest.containers.table import Table, one_by_one
from scirev.ingest.ingestion import refusing_unreadable

_TEXT_FIELDS = (("before", "after"), ("comment", "paragraph"), ("text_before", "text_after"))
_TYPES: dict[frozenset[type], pl.DataType] = {
    frozenset({bool}): pl.Boolean(),
    frozenset({int}): pl.Int64(),
    frozenset({float}): pl.Float64(),
    frozenset({int, float}): pl.Float64(),
}
_BATCH_RECORDS, _SAMPLED_RECORDS, _NAMED_LINES = 4096, 1000, 10

log = logging.getLogger("scirev")


class PairsFile:
    """A record that cannot be read keeps its place, as a row of NULLs. Raises RefusedFile."""

    def __init__(self, path: Path) -> None:
        with refusing_unreadable():
            self._file = InputFile(path)
            self._split, (self.before, self.after) = self._recognise()
            self.schema = self._survey()

    def frames(self) -> Iterator[pl.DataFrame]:
        empty = pl.DataFrame(schema=self.schema)
        with refusing_unreadable():
            for is_table, run in groupby(self._pieces(), lambda piece: isinstance(piece, Table)):
                if is_table:
                    tables = (piece.frame for piece in run if isinstance(piece, Table))
                    yield from (pl.concat([empty, frame], how="diagonal_relaxed") for frame in tables)
                    continue
                records = one_by_one(run)
                while batch := list(islice(records, _BATCH_RECORDS)):
                    yield pl.DataFrame([_column(name, kind, batch) for name, kind in self.schema.items()])

    def _pieces(self) -> Iterator[Record | Table]:
        return self._split(self._file, _has_texts)

    def _recognise(self) -> tuple[Container, tuple[str, str]]:
        for split in CONTAINERS.values():
            for record in islice(one_by_one(split(self._file, _has_texts)), _SAMPLED_RECORDS):
                if names := text_names(record.header or record.fields):
                    return split, names
        raise RefusedFile(
            "no record has `before` and `after`, or `comment` and `paragraph`. "
            "Expected JSONL, JSON, Parquet, CSV, TSV or Excel; `scirev run` scores a corpus"
        )

    def _survey(self) -> pl.Schema:
        """A key can first appear on the last line, so the whole file is read for its columns."""
        types: dict[str, set[type]] = defaultdict(set)
        declared: dict[str, pl.DataType] = {}
        n_bad = 0
        for piece in self._pieces():
            if isinstance(piece, Table):
                declared.update(piece.frame.schema)
                continue
            if piece.problem and (n_bad := n_bad + 1) <= _NAMED_LINES:
                log.warning("%s: line %d is %s", self._file.path, piece.line, piece.problem)
            for name, value in piece.fields.items():
                types[name].add(str if isinstance(value, int) and abs(value) >= 2**63 else type(value))
        found = {
            name: _TYPES.get(frozenset(kinds - {type(None)}), pl.String()) for name, kinds in types.items()
        }
        return pl.Schema({**found, **declared, self.before: pl.String(), self.after: pl.String()})


def text_names(keys: Iterable[str]) -> tuple[str, str] | None:
    names = {field_name(key): key for key in keys}
    return next(
        ((names[one], names[other]) for one, other in _TEXT_FIELDS if names.keys() >= {one, other}), None
    )


def _has_texts(keys: Iterable[str]) -> Likeness:
    return Likeness.FULL if text_names(keys) else Likeness.NONE


def _column(name: str, kind: pl.DataType, records: list[Record]) -> pl.Series:
    values = [record.fields.get(name) for record in records]
    return pl.Series(name, list(map(cell_text, values)) if kind == pl.String else values, kind, strict=False)
