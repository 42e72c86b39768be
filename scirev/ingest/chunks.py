"""Splits a table into chunks that workers can read apart, and that give the rows of the whole."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from scirev.ingest.containers.input_file import MIB, InputFile, split_lines
from scirev.ingest.containers.json_text import holds_record, parse_lines
from scirev.ingest.containers.record import Record
from scirev.ingest.containers.table import Table
from scirev.ingest.conversion import Conversion
from scirev.ingest.ingestion import Ingestion
from scirev.ingest.readers import all_readers
from scirev.ingest.readers.base import Origin, RecordReader
from scirev.ingest.readers.hints import NO_HINTS, Hints
from scirev.ingest.recognise import recognise
from scirev.privacy.pseudonyms import Pseudonyms

_LINES_BYTES = 16 * MIB


class Opened(NamedTuple):
    conversion: Conversion
    container: str
    pieces: Iterable[Record | Table]


class _Offset(NamedTuple):
    """How much of a file lies before a point in it."""

    n_bytes: int = 0
    n_lines: int = 0
    n_records: int = 0

    def after(self, block: bytes) -> "_Offset":
        lines = split_lines(block)
        n_records = sum(map(holds_record, lines))
        return _Offset(self.n_bytes + len(block), self.n_lines + len(lines), self.n_records + n_records)


@dataclass(frozen=True)
class Lines:
    """A stretch of a JSONL file."""

    path: Path
    reader: str
    origin: Origin
    start: _Offset
    size: int

    def open(self, source_id: str, pseudonyms: Pseudonyms) -> Opened:
        reader = next(reader for reader in all_readers() if reader.name == self.reader)
        conversion = Conversion(reader, replace(self.origin, pseudonyms=pseudonyms), source_id)
        conversion.records_read = self.start.n_records
        with self.path.open("rb") as file:
            file.seek(self.start.n_bytes)
            lines = split_lines(file.read(self.size))
        return Opened(conversion, "jsonl", parse_lines(lines, self.start.n_lines + 1))


@dataclass(frozen=True)
class Whole:
    path: Path
    hints: Hints = NO_HINTS

    def open(self, source_id: str, pseudonyms: Pseudonyms) -> Opened:
        ingestion = Ingestion(self.path, source_id, pseudonyms, self.hints)
        return Opened(ingestion, ingestion.container, ingestion.pieces)

    def split(self) -> Iterator[tuple["Whole | Lines", int]]:
        """Each chunk with its size in bytes. What cannot be split is one chunk."""
        file = InputFile(self.path)
        found = recognise(file, self.hints)
        reads_records_alone = isinstance(found.reader, RecordReader) and not found.reader.survey
        if not (found.container == "jsonl" and file.is_plain and reads_records_alone):
            yield self, self.path.stat().st_size
            return
        origin = found.origin(file.stem, Pseudonyms(b""))
        for start, size in _stretches(file):
            yield Lines(self.path, found.reader.name, origin, start, size), size
            # The guesses are said once.
            origin = replace(origin, guesses=[])


def _stretches(file: InputFile) -> Iterator[tuple[_Offset, int]]:
    """The start and the size of each run of whole lines."""
    start = end = _Offset()
    for block in file.blocks():
        end = end.after(block)
        if end.n_bytes - start.n_bytes >= _LINES_BYTES:
            yield start, end.n_bytes - start.n_bytes
            start = end
    if end != start:
        yield start, end.n_bytes - start.n_bytes
