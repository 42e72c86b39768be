"""Many records at once, for containers that can parse columns faster than rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice, repeat
from typing import Self, cast

import polars as pl

from scirev.ingest.containers.cells import cell_text
from scirev.ingest.containers.record import Record

AMBIGUOUS = 'a text holds " | ", and nothing tells where one cell ends and the next begins'
_BATCH_RECORDS = 20_000


@dataclass(frozen=True)
class Table:
    frame: pl.DataFrame
    lines: pl.Series
    # The same records one by one, by their row numbers.
    records_at: Callable[[Sequence[int]], Iterable[Record]]
    # Why a row has no fields, by its number.
    problems: Mapping[int, str] = field(default_factory=dict)
    sheet: str = ""

    @classmethod
    def of_frame(cls, frame: pl.DataFrame, first_line: int, raw: pl.Series | None = None) -> Self:
        """Rows on consecutive lines, whose own text is `raw` if they have one."""
        header = () if raw is None else tuple(frame.columns)

        def records_at(rows: Sequence[int]) -> Iterator[Record]:
            texts = [None] * len(rows) if raw is None else raw.gather(list(rows))
            for row, fields, text in zip(rows, frame[list(rows)].iter_rows(named=True), texts, strict=True):
                yield Record(first_line + row, fields, text, header=header)

        return cls(frame, pl.int_range(first_line, first_line + len(frame), eager=True), records_at)

    @classmethod
    def of_records(cls, records: Sequence[Record]) -> Self:
        """Records of one sheet. Only their text is held on to, which takes far less memory."""
        header = records[0].header
        names = header or dict.fromkeys(name for record in records for name in record.fields)
        columns = {name: [cell_text(record.fields.get(name)) for record in records] for name in names}
        lines = pl.Series([record.line for record in records], dtype=pl.Int64)
        frame = pl.DataFrame(columns, dict.fromkeys(names, pl.String), height=len(records))
        problems = {row: record.problem for row, record in enumerate(records) if record.problem}
        raw = [record.raw for record in records]

        def records_at(rows: Sequence[int]) -> Iterator[Record]:
            for row, cells in zip(rows, frame[list(rows)].to_dicts() if names else repeat({}), strict=False):
                fields = {name: cell for name, cell in cells.items() if cell is not None}
                yield Record(lines[row], fields, raw[row], problems.get(row), header)

        return cls(frame, lines, records_at, problems, records[0].sheet)


def as_tables(pieces: Iterable[Record | Table]) -> Iterator[Table]:
    for sheet, run in groupby(pieces, lambda piece: piece.sheet if isinstance(piece, Record) else None):
        if sheet is None:
            yield from cast(Iterator[Table], run)
            continue
        records = map(whole_or_bad, cast(Iterator[Record], run))
        while batch := list(islice(records, _BATCH_RECORDS)):
            yield Table.of_records(batch)


def whole_or_bad(record: Record) -> Record:
    """A table, or a group of records, cannot say which of its cells are cut or in doubt."""
    if not record.cut and not record.other_readings:
        return record
    problem = AMBIGUOUS if record.other_readings else "the preview cuts the record"
    return Record(record.line, {}, record.raw, problem, record.header)


def one_by_one(pieces: Iterable[Record | Table]) -> Iterator[Record]:
    for piece in pieces:
        if isinstance(piece, Record):
            yield piece
        else:
            yield from piece.records_at(range(len(piece.lines)))
