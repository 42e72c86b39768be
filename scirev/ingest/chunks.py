"""Splits an input into chunks that workers can read apart, and that give the rows of the whole."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Protocol

from scirev.documents.latex.folders import is_paper_file
from scirev.documents.latex.paper import ARXIV_ID, paper_id_of
from scirev.documents.latex.sources import Packed, PackedPaper, bytes_held, packed_papers
from scirev.errors import RefusedFile
from scirev.ingest.containers.input_file import MIB, InputFile, split_lines
from scirev.ingest.containers.json_text import holds_record, parse_lines
from scirev.ingest.containers.record import Record
from scirev.ingest.containers.table import Table
from scirev.ingest.conversion import Conversion
from scirev.ingest.ingestion import Ingestion, refusing_unreadable
from scirev.ingest.readers import all_readers
from scirev.ingest.readers.base import Origin, RecordReader
from scirev.ingest.readers.hints import NO_HINTS, Hints
from scirev.ingest.readers.papers import CHANGED_PARAGRAPHS, MINER
from scirev.ingest.recognise import recognise
from scirev.parallel.batching import batched
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.versions.compare import compare_versions
from scirev.versions.listing import Version

_LINES_BYTES = 16 * MIB
_PAPERS_BYTES = 4 * MIB
_PAPERS = 32


class Opened(NamedTuple):
    conversion: Conversion
    container: str
    pieces: Iterable[Record | Table]


class Chunk(Protocol):
    def open(self, source_id: str, pseudonyms: Pseudonyms) -> Opened: ...


@dataclass(frozen=True)
class Whole:
    path: Path
    hints: Hints = NO_HINTS

    def open(self, source_id: str, pseudonyms: Pseudonyms) -> Opened:
        if self._holds_papers():
            return _Papers(self._papers(), 0).open(source_id, pseudonyms)
        ingestion = Ingestion(self.path, source_id, pseudonyms, self.hints)
        return Opened(ingestion, ingestion.container, ingestion.pieces)

    def split(self) -> Iterator[tuple[Chunk, int]]:
        """Each chunk with its size in bytes. What cannot be split is one chunk."""
        try:
            with refusing_unreadable():
                yield from self._paper_chunks() if self._holds_papers() else self._line_chunks()
        except RefusedFile as refusal:
            yield _Refused(refusal), 0

    def _holds_papers(self) -> bool:
        # arXiv's PDF stands for a paper without source. Any other is only a file that cannot be read.
        is_stray = self.path.suffix.lower() == ".pdf" and not ARXIV_ID.fullmatch(paper_id_of(self.path.name))
        return self.path.is_dir() or (not is_stray and is_paper_file(self.path))

    def _papers(self) -> Iterable[Packed]:
        return [PackedPaper(self.path.name, self.path)] if self.path.is_dir() else packed_papers(self.path)

    def _paper_chunks(self) -> Iterator[tuple[Chunk, int]]:
        n_before = 0
        for papers in batched(self._papers(), bytes_held, _PAPERS, _PAPERS_BYTES):
            yield _Papers(papers, n_before), sum(map(bytes_held, papers))
            n_before += len(papers)

    def _line_chunks(self) -> Iterator[tuple[Chunk, int]]:
        file = InputFile(self.path)
        found = recognise(file, self.hints)
        reader = found.reader
        if (
            found.container != "jsonl"
            or reader.survey
            or not isinstance(reader, RecordReader)
            or not file.is_plain
        ):
            yield self, self.path.stat().st_size
            return
        origin = found.origin(file.stem, Pseudonyms(b""))
        start = end = n_lines = n_records = 0
        for block in chain(file.blocks(), [b""]):
            if start == end:
                before = n_lines, n_records
            lines = split_lines(block)
            end, n_lines, n_records = (
                end + len(block),
                n_lines + len(lines),
                n_records + sum(map(holds_record, lines)),
            )
            if end - start >= _LINES_BYTES or (not block and end > start):
                yield _Lines(self.path, reader.name, origin, start, end, *before), end - start
                # The guesses are said once.
                origin = replace(origin, guesses=[])
                start = end


@dataclass(frozen=True)
class Changes:
    old: Version
    new: Version

    def open(self, source_id: str, pseudonyms: Pseudonyms) -> Opened:
        changes = compare_versions(self.old, self.new).changes
        return _opened(CHANGED_PARAGRAPHS, changes, 0, source_id, pseudonyms)


@dataclass(frozen=True)
class _Papers:
    papers: Iterable[Packed]
    n_before: int

    def open(self, source_id: str, pseudonyms: Pseudonyms) -> Opened:
        return _opened(MINER, self.papers, self.n_before, source_id, pseudonyms)


@dataclass(frozen=True)
class _Lines:
    path: Path
    reader: str
    origin: Origin
    start: int
    end: int
    n_lines_before: int
    n_records_before: int

    def open(self, source_id: str, pseudonyms: Pseudonyms) -> Opened:
        reader = next(reader for reader in all_readers() if reader.name == self.reader)
        conversion = Conversion(reader, replace(self.origin, pseudonyms=pseudonyms), source_id)
        conversion.records_read = self.n_records_before
        with self.path.open("rb") as file:
            file.seek(self.start)
            lines = split_lines(file.read(self.end - self.start))
        return Opened(conversion, "jsonl", parse_lines(lines, self.n_lines_before + 1))


@dataclass(frozen=True)
class _Refused:
    refusal: RefusedFile

    def open(self, source_id: str, pseudonyms: Pseudonyms) -> Opened:
        raise self.refusal


def _opened(
    reader: RecordReader, things: Iterable[object], n_before: int, source_id: str, pseudonyms: Pseudonyms
) -> Opened:
    conversion = Conversion(reader, Origin("", reader.dataset or "", pseudonyms), source_id)
    conversion.records_read = n_before
    records = (Record(number, {"content": thing}) for number, thing in enumerate(things, n_before + 1))
    return Opened(conversion, "paper", records)
