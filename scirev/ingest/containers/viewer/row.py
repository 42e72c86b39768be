"""The grammar of one row. The viewer escapes nothing, so a row can have several readings."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import jiter

from scirev.ingest.containers.record import Place, field_name
from scirev.ingest.containers.viewer.cut_json import parse_cut_json

SEPARATOR = " | "
ELLIPSIS = "..."
# The viewer shows some 320 characters of a cell, which bounds the search for a row's readings.
MAX_ROW_CHARS = 20_000
MAX_SEPARATORS = 200
MAX_READINGS = 200

# The space after a bar is not consumed, since around an empty cell two bars share it.
_BAR = re.compile(r" \|(?=[ \n]|\Z)")
_ID_NAME = re.compile(r"id|id_.*|.*_id|source_file")
_JSON_CELL_START = re.compile(r'(?:\A| \| )[\[{]\n\s*["{\[]')
_NUMBER = re.compile(r"-?\d[\d,]*(\.\d+)?(e[-+]?\d+)?")


class Kind(Enum):
    TEXT = auto()
    ID = auto()
    SCALAR = auto()
    JSON = auto()


class Cell(NamedTuple):
    shown: str
    value: Any
    cut: Sequence[Place] = ()


Reading = tuple[Cell, ...]


def parse_heading(heading: str) -> tuple[str, Kind]:
    """A column's name and kind, from a heading such as `annot_1 dict` or `parag_1 stringlengths 9 3k`."""
    name, _, described = " ".join(heading.split()).partition(" ")
    if described.startswith(("dict", "list", "sequence")):
        return name, Kind.JSON
    if described.startswith(("int", "uint", "float", "bool", "null")):
        return name, Kind.SCALAR
    return name, Kind.ID if _ID_NAME.fullmatch(field_name(name)) else Kind.TEXT


def readings(row: str, kinds: Sequence[Kind]) -> list[Reading]:
    """Every way to split `row` into cells of these kinds, up to MAX_READINGS."""
    pieces = _BAR.split(row)
    if len(row) > MAX_ROW_CHARS or len(pieces) > MAX_SEPARATORS:
        return []

    def splits(column: int, start: int) -> Iterator[Reading]:
        last_end = len(pieces) - (len(kinds) - 1 - column)
        first_end = last_end if column == len(kinds) - 1 else start + 1
        for end in range(max(first_end, start + 1), last_end + 1):
            rests = rest_of_row(column + 1, end)
            if rests and (cell := _cell(" |".join(pieces[start:end]).removeprefix(" "), kinds[column])):
                yield from ((cell, *rest) for rest in rests)

    @cache
    def rest_of_row(column: int, start: int) -> list[Reading]:
        return [()] if column == len(kinds) else list(islice(splits(column, start), MAX_READINGS))

    return rest_of_row(0, 0)


def _cell(shown: str, kind: Kind) -> Cell | None:
    if shown == "null":
        return Cell(shown, None)
    if kind is Kind.TEXT:
        # A text that holds the start of a JSON cell has swallowed its neighbour.
        return None if _JSON_CELL_START.search(shown) else Cell(shown, shown)
    if kind is Kind.ID:
        return None if " |" in shown or "\n" in shown else Cell(shown, shown)
    try:
        return _scalar_cell(shown) if kind is Kind.SCALAR else _json_cell(shown)
    except ValueError:
        return None


def _scalar_cell(shown: str) -> Cell | None:
    if shown in ("true", "false", "NaN") or _NUMBER.fullmatch(shown):
        return Cell(shown, jiter.from_json(shown.replace(",", "").encode()))
    return None


def _json_cell(shown: str) -> Cell | None:
    if not shown.startswith(("[", "{")):
        return None
    if shown.endswith(ELLIPSIS):
        return Cell(shown, *parse_cut_json(shown.removesuffix(ELLIPSIS)))
    return Cell(shown, jiter.from_json(shown.encode()))
