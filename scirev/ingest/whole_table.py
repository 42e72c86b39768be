"""A file of ratings, read in one piece: what a column or a cell means can hang on the last row."""

from collections.abc import Iterable, Iterator

import polars as pl

from scirev.ingest.containers.record import Record
from scirev.ingest.containers.sheet import sheets_of
from scirev.ingest.containers.table import Table, as_tables
from scirev.ingest.readers.base import Origin, TableReader
from scirev.privacy.redaction import redact
from scirev.schema.raw import Quarantined, Row


class WholeTable:
    """Raises RefusedFile."""

    def __init__(self, reader: TableReader, pieces: Iterable[Record | Table], origin: Origin) -> None:
        self._tables = list(as_tables(pieces))
        self.lines = pl.concat(table.lines.cast(pl.Int64) for table in self._tables)
        self._read = reader.convert(sheets_of(self._tables), origin)

    def frames(self, keeps_bad_records: bool) -> dict[type[Row], pl.DataFrame]:
        """The reader's rows, each with its record and line."""
        problems = [
            (start + row, problem)
            for start, table in self._placed()
            for row, problem in table.problems.items()
        ]
        unparsed = pl.DataFrame(problems, {"row": pl.Int64, "reason": pl.String}, orient="row")
        bad = pl.concat([unparsed, self._read.frames[Quarantined]]).sort("row")
        if keeps_bad_records:
            texts = [redact(record, self._read.public_fields, True) for record in self._records(bad["row"])]
            bad = bad.with_columns(raw=pl.Series(texts, dtype=pl.String))
        return {
            row_type: rows.with_columns(line=self.lines.gather(rows["row"]), record=pl.col("row") + 1)
            for row_type, rows in {**self._read.frames, Quarantined: bad}.items()
        }

    def _placed(self) -> Iterator[tuple[int, Table]]:
        start = 0
        for table in self._tables:
            yield start, table
            start += len(table.lines)

    def _records(self, rows: pl.Series) -> Iterator[Record]:
        for start, table in self._placed():
            own = rows.filter(rows.is_between(start, start + len(table.lines), closed="left"))
            if len(own):
                yield from table.records_at((own - start).to_list())
