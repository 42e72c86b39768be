"""All the sound records under one header, as columns of text."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

import polars as pl

from scirev.ingest.containers.cells import column_ids, column_text
from scirev.ingest.containers.record import field_name
from scirev.ingest.containers.table import Table


@dataclass
class Sheet:
    # Empty outside a workbook.
    name: str
    columns: dict[str, pl.Series]
    # Each record's place in its file, from 0.
    rows: pl.Series
    _cells: dict[str, pl.Series] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def cells(self, column: str) -> pl.Series:
        """Without surrounding spaces, and null where empty."""
        if column not in self._cells:
            cells = self.columns[column].str.strip_chars()
            # Most columns need no copy.
            cells = self.columns[column] if cells.equals(self.columns[column]) else cells
            is_empty = cells == ""
            self._cells[column] = cells.set(is_empty.fill_null(False), None) if is_empty.any() else cells
        return self._cells[column]

    def ids(self, column: str) -> pl.Series:
        return column_ids(self.cells(column))

    def is_empty(self, column: str) -> bool:
        return self.cells(column).null_count() == len(self)

    def number(self, column: str) -> int:
        return list(self.columns).index(column) + 1

    def where(self, mask: pl.Series) -> "Sheet":
        columns = {name: cells.filter(mask) for name, cells in self.columns.items()}
        return Sheet(self.name, columns, self.rows.filter(mask))

    def with_column(self, column: str, cells: pl.Series) -> "Sheet":
        return Sheet(self.name, {**self.columns, column: cells}, self.rows)


def sheets_of(tables: Iterable[Table]) -> list[Sheet]:
    sheets, n_before = [], 0
    for name, run in groupby(tables, lambda table: table.sheet):
        frames, bad_rows, first = [], [], n_before
        for table in run:
            frames.append(pl.DataFrame(list(map(column_text, table.frame)), height=len(table.lines)))
            bad_rows += [n_before + row for row in table.problems]
            n_before += len(table.lines)
        rows = pl.int_range(first, n_before, eager=True).alias("row")
        sheet = Sheet(name, _columns(frames), rows)
        sheets.append(sheet.where(~rows.is_in(bad_rows)) if bad_rows else sheet)
    return sheets


def _columns(frames: list[pl.DataFrame]) -> dict[str, pl.Series]:
    """JSON records need not have the same keys, nor spell them alike."""
    spellings: dict[str, list[pl.Series]] = defaultdict(list)
    for key in dict.fromkeys(key for frame in frames for key in frame.columns):
        parts = [
            frame[key] if key in frame else pl.Series(key, dtype=pl.String).extend_constant(None, len(frame))
            for frame in frames
        ]
        spellings[field_name(key)].append(pl.concat(parts))
    return {
        first.name: pl.select(pl.coalesce(first, *others)).to_series() if others else first
        for first, *others in spellings.values()
    }
