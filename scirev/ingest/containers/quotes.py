"""Tells a quote that encloses a cell from one that is only a character of it."""

import csv
import io
import re

_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')
_SHARE_OF_WHOLE_ROWS = 0.8


def split_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def swallows_rows(lines: list[str], cells: list[str], separator: str, width: int) -> bool:
    """Whether the lines that two quotes made into `cells` are each a row of their own."""
    if len(lines) < 2:
        return False
    filled = [line for line in lines if line.strip()]
    n_whole = sum(width in (line.count(separator) + 1, len(split_line(line, separator))) for line in filled)
    if (
        len(filled) < 2
        or lines[0].count(separator) + 1 < width
        or n_whole < _SHARE_OF_WHOLE_ROWS * len(filled)
    ):
        return False
    if separator == "\t" or len(cells) != width:
        return True
    # Prose can have the right number of commas on each line, but it puts a space after them.
    spanning = "".join(cell for cell in cells if "\n" in cell or "\r" in cell)
    return (width - 1) * (len(filled) - 1) > 1 and f"{separator} " not in spanning


def is_unquoted(head: str, header_line: int, width: int) -> bool:
    """Whether a TSV file starts with quotes that a quoting writer never leaves, and with no others."""
    if '"' not in head:
        return False
    lines = list(io.StringIO(head, newline=""))[header_line - 1 :]
    if not lines or '"' in lines[0]:
        return False
    rows = csv.reader(lines, delimiter="\t", strict=True)
    has_stray = False
    while (start := rows.line_num) < len(lines):
        try:
            cells = next(rows)
        except csv.Error:
            # A quote that is open at the very end may close just after it.
            has_stray |= rows.line_num < len(lines) or rows.line_num == start + 1
            continue
        taken = lines[start : rows.line_num]
        if swallows_rows(taken, cells, "\t", width):
            has_stray = True
            continue
        bare = taken[0].rstrip("\r\n").split("\t")
        if len(bare) != len(cells) or len(taken) > 1:
            return False
        if any('""' in cell[1:-1] and _QUOTED_CELL.fullmatch(cell) for cell in bare):
            return False
        has_stray |= any('"' in cell and not cell.startswith('"') for cell in bare)
    return has_stray
