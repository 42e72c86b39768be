"""CSV and TSV as people save them: any common separator, blank rows, a title above the header."""

import csv
from collections import deque
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

import polars as pl

from scirev.ingest.containers.header import MAX_TITLE_LINES, FoundHeader, Header, find_header
from scirev.ingest.containers.input_file import MAX_RECORD_BYTES, InputFile, split_lines
from scirev.ingest.containers.quotes import is_unquoted, split_line, swallows_rows
from scirev.ingest.containers.record import HeaderTest, Likeness, Record
from scirev.ingest.containers.table import Table
from scirev.text import decode

_SEPARATORS = ",;\t|"

csv.field_size_limit(MAX_RECORD_BYTES)


class _Dialect(NamedTuple):
    separator: str
    # A space follows each separator.
    is_spaced: bool
    has_quoting: bool


class _Feed:
    """Hands out a file by line or by block, and can take back the lines that an open quote swallowed."""

    def __init__(self, file: InputFile) -> None:
        self._blocks = file.blocks()
        self.pending: deque[bytes] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        if not self.pending:
            self.pending.extend(split_lines(next(self._blocks)))
        line = self.pending.popleft()
        self.taken.append(line.decode() if line.isascii() else decode(line))
        return self.taken[-1]

    def next_block(self) -> bytes:
        block = b"".join(self.pending) or next(self._blocks, b"")
        self.pending.clear()
        return block

    def keep_only(self, n_lines: int) -> None:
        self.pending.extendleft(line.encode() for line in reversed(self.taken[n_lines:]))
        del self.taken[n_lines:]


def records(
    file: InputFile, is_header: HeaderTest, numbered: Collection[int] = ()
) -> Iterator[Record | Table]:
    feed = _Feed(file)
    lines = list(islice(feed, MAX_TITLE_LINES))
    headers: dict[str, FoundHeader] = {}
    for separator in _SEPARATORS:
        if found := find_header([split_line(text, separator) for text in lines], is_header):
            headers[separator] = found
            if found.likeness == Likeness.FULL and found.line == 1 and len(found.cells) > 1:
                break
    if not headers:
        return
    separator = min(headers, key=lambda key: (-headers[key].likeness, headers[key].line))
    _, line, cells = headers[separator]
    if _has_row_names(cells, [split_line(text, separator) for text in lines[line:]]):
        cells = ["", *cells]
    feed.keep_only(line)
    has_quoting = separator != "\t" or not is_unquoted(decode(file.head), line, len(cells))
    dialect = _Dialect(separator, f"{separator} " in lines[line - 1], has_quoting)
    yield from _body(feed, Header(cells, line, numbered), line + 1, dialect)


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """R's write.table numbers the rows, and gives that column no cell in the header."""
    return len(rows) > 1 and all(
        len(row) == len(header) + 1 and row[0] == str(number) and row[-1]
        for number, row in enumerate(rows, 1)
    )


def _body(feed: _Feed, header: Header, line: int, dialect: _Dialect) -> Iterator[Record | Table]:
    separator = dialect.separator
    rows = csv.reader(
        feed,
        delimiter=separator,
        skipinitialspace=dialect.is_spaced,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if dialect.has_quoting else csv.QUOTE_NONE,
    )
    while block := feed.next_block():
        if not dialect.is_spaced and (table := _plain_table(block, header, line, dialect)):
            yield table
            line += len(table.lines)
            continue
        feed.pending.extend(split_lines(block))
        while feed.pending:
            feed.taken.clear()
            try:
                cells = next(rows)
                is_stray = swallows_rows(feed.taken, cells, separator, len(header.cells))
            except csv.Error:
                is_stray = True
            if is_stray:
                feed.keep_only(1)
                # Many programs write TSV without any quoting, so there a quote is just a character.
                cells = feed.taken[0].rstrip("\r\n").split("\t") if separator == "\t" else []
                if not cells:
                    yield Record(
                        line, {}, feed.taken[0], "a quote is not closed, or text follows it", header.names
                    )
            if record := header.record(line, cells, "".join(feed.taken)):
                yield record
            line += len(feed.taken)


def _plain_table(block: bytes, header: Header, line: int, dialect: _Dialect) -> Table | None:
    """The block parsed in one go, if it is UTF-8 and each line is exactly one well-formed record."""
    between = pl.escape_regex(dialect.separator)
    cell = rf"[^{between}\r\x{{feff}}]*"
    if dialect.has_quoting:
        cell = rf'(?:[^{between}"\r\x{{feff}}]*|"(?:[^"\r]|"")*")'
    try:
        lines = pl.read_lines(block).to_series()
        if not lines.str.contains(f"^{cell}(?:{between}{cell}){{{len(header.names) - 1}}}$").all():
            return None
    except pl.exceptions.ComputeError:
        return None
    frame = pl.read_csv(
        block,
        has_header=False,
        separator=dialect.separator,
        quote_char='"' if dialect.has_quoting else None,
        schema=dict.fromkeys(header.names, pl.String),
        empty_string_is_null=False,
    )
    first = frame.to_series()
    # Blank rows and repeated headers are no records, and both show in the first column.
    suspects = frame.filter((first.str.strip_chars_start() == "") | (first == header.cells[0]))
    if any(header.record(line, list(cells), "") is None for cells in suspects.iter_rows()):
        return None
    return Table.of_frame(frame, line, lines)
