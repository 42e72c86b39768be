"""The header of a table as people lay it out, and the records under it."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate, zip_longest
from typing import NamedTuple

from scirev.errors import RefusedFile
from scirev.ingest.containers.record import HeaderTest, Likeness, Record, field_name

MAX_TITLE_LINES = 50


class Header:
    def __init__(
        self, cells: Sequence[str], line: int, numbered: Collection[int] = (), sheet: str = ""
    ) -> None:
        self.sheet = sheet
        self.cells = list(cells)
        width = max(place for place, cell in enumerate(cells, start=1) if cell.strip())
        names = [cell.strip() or f"column_{place}" for place, cell in enumerate(cells[:width], start=1)]
        for place in set(_sharing_a_name(names)).intersection(numbered):
            names[place - 1] += f"_{place}"
        self.names = tuple(names)
        # By place, since a column can be named after a person.
        if places := _sharing_a_name(names):
            raise RefusedFile(
                f"in the header on line {line}, columns {' and '.join(map(str, places))} share a name. "
                f"Rename them, or give each a role by its number, as in --columns annotator={places[0]}"
            )

    def record(self, line: int, cells: list[str], raw: str) -> Record | None:
        """None for a blank row, and for the header again where files were joined."""
        width = len(self.names)
        if cells == self.cells or not "".join(cells).strip():
            return None
        if len(cells) < width or any(map(str.strip, cells[width:])):
            problem = f"{len(cells)} cells under a header of {width}"
            return Record(line, {}, raw, problem, self.names, sheet=self.sheet)
        return Record(
            line, dict(zip(self.names, cells, strict=False)), raw, None, self.names, sheet=self.sheet
        )


def _sharing_a_name(names: list[str]) -> list[int]:
    counts = Counter(map(field_name, names))
    return [place for place, name in enumerate(names, start=1) if counts[field_name(name)] > 1]


class FoundHeader(NamedTuple):
    likeness: Likeness
    # The header's last row, from 1.
    line: int
    cells: list[str]


def find_header(rows: Sequence[list[str]], is_header: HeaderTest) -> FoundHeader | None:
    """The first of the rows that is most like a header, since a title can be a little like one."""
    best, place = Likeness.NONE, 0
    for number, cells in enumerate(rows):
        if (likeness := is_header(cells)) > best:
            best, place = likeness, number
        if best == Likeness.FULL:
            break
    if not best:
        return None
    for lower in (place, place + 1):
        if 0 < lower < len(rows) and (names := _stacked(rows[lower - 1], rows[lower], lower == place)):
            return FoundHeader(best, lower + 1, names)
    return FoundHeader(best, place + 1, rows[place])


def _stacked(upper: list[str], lower: list[str], is_lower_header: bool) -> list[str] | None:
    """A header in two rows, of which the upper spans groups of columns.

    >>> _stacked(["item", "A", "", "B", ""], ["", "tone", "style", "tone", "style"], False)
    ['item', 'A_tone', 'A_style', 'B_tone', 'B_style']
    """
    upper, lower = [cell.strip() for cell in upper], [cell.strip() for cell in lower]
    counts = Counter(filter(None, lower))
    # Under a header, a row with a cell of its own in the first column is a record.
    first = next((place for place, cell in enumerate(upper) if cell), 0)
    is_record = not is_lower_header and lower[first : first + 1] not in ([""], upper[first : first + 1])
    if is_record or sum(count > 1 for count in counts.values()) < 2:
        return None
    spans = accumulate(upper, lambda before, cell: cell or before, initial="")
    names = [
        f"{span}_{cell}" if span and counts[cell] > 1 else cell or own
        for span, own, cell in zip_longest(list(spans)[1:], upper, lower, fillvalue="")
    ]
    groups = list(filter(None, upper))
    filled = list(filter(None, names))
    is_spanning = len(set(groups)) < len(filled)
    return names if is_spanning and len(set(filled)) == len(filled) else None
