"""Turns records into batches of raw rows, losing none: each is loaded or quarantined."""

from collections.abc import Iterable, Iterator
from typing import cast

import polars as pl

from scirev.errors import BadRecord
from scirev.ingest.batches import RAW_SCHEMAS, batches_of
from scirev.ingest.batches import Batch as Batch
from scirev.ingest.containers.record import Record
from scirev.ingest.containers.table import AMBIGUOUS, Table, one_by_one, whole_or_bad
from scirev.ingest.readers.base import (
    Gatherer,
    GroupReader,
    Origin,
    Position,
    Reader,
    RecordReader,
    TableReader,
)
from scirev.ingest.whole_table import WholeTable
from scirev.privacy.redaction import redact
from scirev.schema.raw import RAW_TABLES, Quarantined, Row

_Frames = dict[type[Row], pl.DataFrame]


class Conversion:
    """Turns a container's records into raw rows, and counts them."""

    def __init__(self, reader: Reader, origin: Origin, source_id: str) -> None:
        self.reader, self.origin, self.source_id = reader, origin, source_id
        self.records_read = 0
        # Redacting is slow, and of no use to a caller who stores nothing.
        self.keeps_bad_records = True
        # What a TableReader made of the pieces, if they were read ahead.
        self.whole: WholeTable | None = None

    def convert(self, pieces: Iterable[Record | Table]) -> Iterator[Batch]:
        if isinstance(self.reader, TableReader):
            yield from self._convert_whole(self.whole or WholeTable(self.reader, pieces, self.origin))
            return
        if isinstance(self.reader, GroupReader):
            rows = self._gather(self.reader.gatherer(), one_by_one(pieces))
        else:
            rows = self._convert_records(cast(RecordReader, self.reader), one_by_one(pieces))
        for batch in batches_of(rows, self.source_id, self.origin.dataset):
            if "annotations" in batch:
                batch["annotations"] = self._fit_to_publish(batch["annotations"])
            yield batch

    def _fit_to_publish(self, annotations: pl.DataFrame) -> pl.DataFrame:
        """Whatever the reader did, labels are sorted and no annotator goes by a name."""
        pseudonyms = self.origin.pseudonyms
        given = annotations["annotator"].drop_nulls().unique(maintain_order=True)
        hidden = {name: pseudonyms.of(name) for name in given if name not in pseudonyms.people}
        if hidden:
            annotations = annotations.with_columns(pl.col("annotator", "slot").replace(hidden))
        return annotations.with_columns(pl.col("labels").list.sort())

    def _gather(self, gatherer: Gatherer, records: Iterable[Record]) -> Iterator[tuple[Position, Row]]:
        for record in map(whole_or_bad, records):
            self.records_read += 1
            position = (self.records_read, record.line)
            try:
                if record.problem:
                    raise BadRecord(record.problem)
                yield from gatherer.add(position, record)
            except BadRecord as error:
                yield position, Quarantined(str(error), redact(record, self.reader.public_fields))
        yield from gatherer.finish()

    def _convert_records(
        self, reader: RecordReader, records: Iterable[Record]
    ) -> Iterator[tuple[Position, Row]]:
        for record in records:
            self.records_read += 1
            position = (self.records_read, record.line)
            for row in self._rows(reader, record):
                yield position, row

    def _rows(self, reader: RecordReader, record: Record) -> list[Row]:
        try:
            if record.problem:
                raise BadRecord(record.problem)
            readings = [record]
            if record.other_readings:
                readings = list(filter(reader.is_consistent, (record, *record.other_readings)))
            if len(readings) != 1:
                raise BadRecord(AMBIGUOUS)
            return list(reader.convert(readings[0], self.origin))
        except BadRecord as error:
            return [Quarantined(str(error), redact(record, reader.public_fields))]

    def _convert_whole(self, whole: WholeTable) -> Iterator[Batch]:
        self.records_read = len(whole.lines)
        frames = whole.frames(self.keeps_bad_records)
        if batch := self._complete({kind: rows for kind, rows in frames.items() if not rows.is_empty()}):
            yield batch

    def _complete(self, frames: _Frames) -> Batch:
        batch = {}
        for row_type, rows in frames.items():
            table = RAW_TABLES[row_type]
            constants = {
                **row_type._field_defaults,
                "source_id": self.source_id,
                "dataset": self.origin.dataset,
            }
            batch[table.name] = rows.select(
                pl.col(name).cast(kind)
                if name in rows.columns
                else pl.lit(constants.get(name), kind).alias(name)
                for name, kind in RAW_SCHEMAS[row_type].items()
            )
        return batch
