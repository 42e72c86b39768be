"""JSON Lines, and JSON documents: an array, a numbered object, or indented records one after another."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO

import jiter

from scirev.errors import RefusedFile
from scirev.ingest.containers.input_file import MAX_RECORD_BYTES, MIB, InputFile
from scirev.ingest.containers.record import HeaderTest, Likeness, Record
from scirev.text import decode

# An array, but not a first line such as `[INFO] ...` above JSON Lines; or an indented object.
_DOCUMENT_START = re.compile(rb"\s*(\[(?![^\r\n{]*\][^\r\n{]*[\r\n]+\{)|\{[ \t]*[\r\n])")
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*", re.ASCII)
# As arXivEdits and pandas' orient="index" write it.
_NUMBERED_START = re.compile(rb'\s*\{\s*"\d+"\s*:\s*\{')
_BETWEEN_NUMBERED = re.compile(r'[\s,}]*(?:\{?\s*"\d+"\s*:\s*)?', re.ASCII)
_OBJECT_START = re.compile(r'\{\s*"')
_scan = json.JSONDecoder(strict=False, parse_int=str).raw_decode


def line_records(file: InputFile, _: HeaderTest) -> Iterator[Record]:
    if b"{" in file.head:
        yield from parse_lines(file.lines(), first_line=1)


def parse_lines(lines: Iterable[bytes], first_line: int) -> Iterator[Record]:
    return (_parse(data, line) for line, data in enumerate(lines, first_line) if holds_record(data))


def holds_record(line: bytes) -> bool:
    return line.startswith(b"{") or line.strip() not in (b"", codecs.BOM_UTF8)


def document_records(file: InputFile, is_record: HeaderTest) -> Iterator[Record]:
    is_numbered = _NUMBERED_START.match(file.head)
    if is_numbered or _DOCUMENT_START.match(file.head):
        between = _BETWEEN_NUMBERED if is_numbered else _BETWEEN_RECORDS
        with file.open() as stream:
            for line, data in _split_document(stream, between, is_record):
                yield _parse(data, line)


def _parse(data: bytes, line: int) -> Record:
    try:
        try:
            value = jiter.from_json(data, cache_mode="keys", catch_duplicate_keys=True)
        except ValueError:
            value = jiter.from_json(decode(data).strip().encode(), catch_duplicate_keys=True)
    except ValueError as error:
        cause = re.sub(r" at line \d+ column \d+", "", str(error))
        return Record(line, {}, data, f"not valid JSON: {cause}")
    if not isinstance(value, dict):
        return Record(line, {}, data, "not a JSON object")
    return Record(line, value, data)


def _split_document(
    stream: BinaryIO, between: re.Pattern[str], is_record: HeaderTest
) -> Iterator[tuple[int, bytes]]:
    """The line and bytes of each top-level value, with a window of the file in memory."""
    # Latin-1 maps bytes to characters one to one, so a slice gives the bytes back.
    window = stream.read(2 * MAX_RECORD_BYTES).removeprefix(codecs.BOM_UTF8).decode("latin-1")
    position, counted, line = 0, 0, 1
    while True:
        gap = between.match(window, position)
        start = gap.end() if gap else position
        line += _count_line_ends(window, counted, start)
        counted = start
        if len(window) - start < MAX_RECORD_BYTES and (more := stream.read(MAX_RECORD_BYTES)):
            window, position, counted = window[start:] + more.decode("latin-1"), 0, 0
            continue
        if start == len(window):
            return
        try:
            position = _scan(window, start)[1]
        except (ValueError, RecursionError):
            position = _end_of_broken(window, start, is_record)
        if position - start >= MAX_RECORD_BYTES:
            raise RefusedFile(f"the record at line {line} is longer than {MAX_RECORD_BYTES // MIB} MiB")
        yield line, window[start:position].encode("latin-1")


def _end_of_broken(window: str, start: int, is_record: HeaderTest) -> int:
    """Where the next record starts: an object that has a reader's fields, or is laid out as this one."""
    margin = _margin(window, start)
    # With no indentation, only records that are on one line each can be told from their parts.
    has_layout = margin is not None and bool(margin or not window[start + 1 : start + 2].isspace())
    for candidate in _OBJECT_START.finditer(window, start + 1):
        if has_layout and _margin(window, candidate.start()) == margin:
            return candidate.start()
        # The slice keeps an error from counting the lines of the whole window.
        with suppress(ValueError, RecursionError):
            if is_record(_scan(window[candidate.start() : candidate.start() + MIB])[0]) >= Likeness.FAIR:
                return candidate.start()
    return len(window)


def _margin(window: str, position: int) -> str | None:
    """The indentation before `position`, or None if it does not start its line."""
    _, line_end, margin = window[max(position - 20, 0) : position].rpartition("\n")
    return margin if line_end and not margin.strip() else None


def _count_line_ends(text: str, start: int, end: int) -> int:
    returns = text.count("\r", start, end)
    return text.count("\n", start, end) + (returns and returns - text.count("\r\n", start, end))
