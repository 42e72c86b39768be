"""Finds the rows among the page's furniture, and tells cut cells from whole ones."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scirev.errors import RefusedFile
from scirev.ingest.containers.input_file import MIB, InputFile
from scirev.ingest.containers.record import Fields, HeaderTest, Place, Record, field_name
from scirev.ingest.containers.viewer.row import (
    ELLIPSIS,
    MAX_READINGS,
    SEPARATOR,
    Cell,
    Kind,
    Reading,
    parse_heading,
    readings,
)
from scirev.text import decode

MAX_PAGE_BYTES = 32 * MIB
# The viewer cuts after 320 characters. Copying then folds spaces and expands ligatures, so what
# arrives is a little shorter or longer.
_VIEWER_WIDTH = 320
_SLACK = 0.1
_LOST_INDENTATION = 16
_MAX_ROW_ENDS_IN_TEXT = 10

_RULE = re.compile(r"\|?(?: *:?-{3,}:? *\|)+\s*")
_TYPE = re.compile(r"\s(string|list|dict|int\d|float\d)")
_FOOTER = re.compile(r"End of preview|Subsets and Splits\s*$")


class _Row(NamedTuple):
    line: int
    text: str
    readings: list[Reading]


def records(file: InputFile, is_header: HeaderTest) -> Iterator[Record]:
    if b"---" not in file.head or not any(map(_RULE.fullmatch, decode(file.head).splitlines())):
        return
    lines, size = [], 0
    for line in file.lines():
        if (size := size + len(line)) > MAX_PAGE_BYTES:
            raise RefusedFile(f"text from the dataset viewer may not exceed {MAX_PAGE_BYTES // MIB} MiB")
        lines.append(decode(line).rstrip(" \t\r\n"))
    # Several pages can be pasted into one file, each with its header.
    headers = [number - 1 for number, line in enumerate(lines) if number and _RULE.fullmatch(line)]
    for header, following in zip(headers, [*headers[1:], len(lines)], strict=False):
        names, kinds = zip(*map(parse_heading, lines[header].strip().strip("|").split("|")), strict=True)
        # A table in the dataset's card has no types in its headings.
        if not is_header(names) and not _TYPE.search(lines[header]):
            continue
        rows = _rows(list(_stretches(lines[header + 2 : following], first_line=header + 3)), kinds)
        yield from _records(list(rows), names, kinds)


def _stretches(lines: Sequence[str], first_line: int) -> Iterator[tuple[int, str]]:
    """The text up to each line that ends as a row does."""
    start = 0
    for end, line in enumerate(lines, start=1):
        if line.endswith(" |"):
            yield first_line + start, "\n".join(lines[start:end])
            start = end
    # What follows the last row is furniture, unless the copy stops in the middle of a row.
    rest = lines[start:]
    rest = rest[: next((number for number, line in enumerate(rest) if _FOOTER.match(line)), None)]
    if any(SEPARATOR in line or line in ("[", "{") for line in rest):
        yield first_line + start, "\n".join(rest)


def _rows(stretches: Sequence[tuple[int, str]], kinds: Sequence[Kind]) -> Iterator[_Row]:
    def parse(first: int, last: int) -> _Row:
        line, text = stretches[first][0], "\n".join(text for _, text in stretches[first : last + 1])
        # Blank lines and furniture can stand before a row. Before a text they cannot be told from it.
        start = re.search(r"(?m)^.*\S" if kinds[0] is Kind.TEXT else r"(?m)^(?:.* \| |[\[{]$)", text)
        offset = start.start() if start else 0
        line, text = line + text.count("\n", 0, offset), text[offset:]
        cells = text.rstrip().removeprefix("| ")
        is_closed = cells.endswith(" |") or (kinds[-1] is Kind.JSON and cells.endswith(("]", "}")))
        return _Row(line, text, readings(cells.removesuffix(" |"), kinds) if is_closed else [])

    first = 0
    while first < len(stretches):
        row, end = parse(first, first), first
        # A line of a text can end in " |" too, but a broken row must not swallow the next one.
        for last in range(first + 1, min(first + _MAX_ROW_ENDS_IN_TEXT, len(stretches))):
            if row.readings or (parse(last, last).readings and _starts_row(stretches[first][1], kinds)):
                break
            if (joined := parse(first, last)).readings:
                row, end = joined, last
        yield row
        first = end + 1


def _starts_row(stretch: str, kinds: Sequence[Kind]) -> bool:
    """False for a stretch that can be the start of a first cell of text, and nothing more."""
    return kinds[0] is not Kind.TEXT or kinds[-1] is not Kind.JSON or " | [" in stretch


def _width(cells: Sequence[Cell]) -> int:
    """The viewer's usual width, unless the page shows that it was cut at another."""
    widest = max((len(cell.shown) for cell in cells), default=0)
    dotted = [
        cell for cell in cells if len(cell.shown) >= widest * (1 - _SLACK) and cell.shown.endswith(ELLIPSIS)
    ]
    return widest if len(dotted) > 1 or any(cell.cut for cell in dotted) else _VIEWER_WIDTH


def _records(rows: Sequence[_Row], names: tuple[str, ...], kinds: Sequence[Kind]) -> Iterator[Record]:
    width = _width([cell for row in rows if len(row.readings) == 1 for cell in row.readings[0]])
    longest_cell = max(width, _VIEWER_WIDTH) * (1 + _SLACK)

    def is_cut_text(cell: Cell, kind: Kind) -> bool:
        # A shorter text that ends in an ellipsis was written that way.
        length = len(cell.shown) + _LOST_INDENTATION * cell.shown.count("\n")
        is_long = length >= min(width, _VIEWER_WIDTH) * (1 - _SLACK)
        return kind is Kind.TEXT and cell.shown.endswith(ELLIPSIS) and is_long

    def plausibility(reading: Reading) -> tuple[bool, int]:
        return all(len(cell.shown) <= longest_cell for cell in reading), sum(map(is_cut_text, reading, kinds))

    def record(row: _Row, reading: Reading) -> Record:
        fields: Fields = {}
        cut: set[Place] = set()
        for name, kind, cell in zip(names, kinds, reading, strict=True):
            fields[name] = cell.value
            cut.update((field_name(name), *place) for place in cell.cut)
            if is_cut_text(cell, kind):
                fields[name] = cell.shown.removesuffix(ELLIPSIS)
                cut.add((field_name(name),))
        return Record(row.line, fields, row.text, header=names, cut=frozenset(cut))

    for row in rows:
        if not 0 < len(row.readings) < MAX_READINGS:
            problem = f"the row does not split into the {len(names)} columns of the header"
            yield Record(row.line, {}, row.text, problem, names)
            continue
        best = max(map(plausibility, row.readings))
        first, *others = (record(row, reading) for reading in row.readings if plausibility(reading) == best)
        first.other_readings = tuple(others)
        yield first
