"""How a cell spells a number, a missing value, or several labels."""

import ast
import json
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal

from scirev.ingest.containers.cells import Scalar, as_text

_NUMBER = re.compile(r"[+-]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d\d?)?", re.ASCII)
# The minus sign, and the full-width digits of East Asian keyboards.
_TYPOGRAPHIC = {0x2212: "-", 0xFF0E: "."} | {0xFF10 + digit: str(digit) for digit in range(10)}
_WITH_COMMA = re.compile(r"[+-]?\d+,(\d+)(?:[eE][+-]?\d\d?)?", re.ASCII)
_NEVER_A_LABEL = re.compile(r"-?(nan|NaN|NAN)|<NA>|NaT|\\N|#(N/A|NV|NA|(DIV/0|VALUE|REF|NUM|NULL)!|NAME\?)")
_MARK = re.compile(r"n[./]?a\.?|null|none|nil|missing|[.?\u2013\u2014]|-+", re.IGNORECASE)
# Ordinary labels hardly ever hold the first, and often the second.
_SURE_SEPARATORS, _POSSIBLE_SEPARATORS = "#|;\n", ",+&/"


def number_text(label: str) -> str | None:
    """The one spelling of a number, or None for anything else.

    >>> [number_text(label) for label in ("1.0", "1E+00", "2.50", "-0.0", "100", "01", "one")]
    ['1', '1', '2.5', '0', '100', None, None]
    """
    label = label.translate(_TYPOGRAPHIC)
    if not _NUMBER.fullmatch(label):
        return None
    digits = f"{Decimal(label):f}"
    digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
    return "0" if digits == "-0" else digits


def with_point(label: str) -> str:
    return label.replace(",", ".") if _WITH_COMMA.fullmatch(label) else label


def has_decimal_commas(cells: Collection[str]) -> bool:
    """Whether `2,5` is a number among these cells, and not the labels 2 and 5.

    >>> has_decimal_commas(["1", "2,5", "3"]), has_decimal_commas(["1", "2", "1,2"])
    (True, False)
    """
    fractions = {match[1] for cell in cells if (match := _WITH_COMMA.fullmatch(cell))}
    others = [cell for cell in cells if not _WITH_COMMA.fullmatch(cell)]
    if not fractions or any("," in cell and cell[0].isdigit() for cell in others):
        return False
    if all(len(fraction) == 3 for fraction in fractions) and any(re.fullmatch(r"\d{3,}", c) for c in others):
        return False
    wholes = {cell.partition(",")[0] for cell in cells}
    # Only halves are likelier than that every set ends in 5.
    return fractions <= {"0", "5"} or 2 * len(fractions - wholes) >= len(fractions)


def is_missing_mark(cell: str) -> bool:
    return bool(_MARK.fullmatch(cell)) or is_never_a_label(cell)


def is_never_a_label(cell: str) -> bool:
    return _NEVER_A_LABEL.fullmatch(cell) is not None


def listed(cell: str) -> list[str] | None:
    """Several labels, as JSON, Python, NumPy or R write them.

    >>> listed('["b", 1]'), listed("['b' 'a']"), listed('c("a", "b")'), listed("[sic]")
    (['b', '1'], ['b', 'a'], ['a', 'b'], None)
    """
    if not cell.startswith(("[", "{", "(", "c(")):
        return None
    # NumPy leaves out the commas, and Python would then join the strings.
    python = re.sub(r"(?<=[\d.]) +(?=-?\d)", ", ", cell) if "'" not in cell else cell.replace("' '", "', '")
    for parse, text in ((json.loads, cell), (ast.literal_eval, python.removeprefix("c"))):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            values = parse(text)
            if isinstance(values, list | tuple | set) and all(isinstance(value, Scalar) for value in values):
                return list(filter(None, map(as_text, values)))
    return None


def parts_of(cell: str, separator: str) -> list[str]:
    parts = [part.strip() for part in cell.split(separator) if part.strip()]
    # `C#` is one label, and `style;` is how some forms end a list.
    return parts if len(parts) > 1 or (parts and separator == ";") else [cell]


def separator_of(cells: Collection[str]) -> str | None:
    """What joins several labels in a cell. Its parts must show up as labels elsewhere.

    >>> separator_of(["a#b", "b#a"]), separator_of(["a, b", "a", "b"]), separator_of(["Yes, so", "Yes"])
    ('#', ',', None)
    """
    everything = "".join(cells)
    alone = {cell.casefold() for cell in cells}
    for separator in filter(everything.__contains__, _SURE_SEPARATORS + _POSSIBLE_SEPARATORS):
        joined = [parts for cell in alone if len(parts := parts_of(cell, separator)) > 1]
        counts = Counter(part for parts in joined for part in parts)
        moving = {parts[0] for parts in joined} & {part for parts in joined for part in parts[1:]}
        attested = moving | (alone & counts.keys())
        if separator in _SURE_SEPARATORS:
            attested.update(part for part, count in counts.items() if count > 1)
            is_joined = 3 * len(attested) >= len(counts)
        else:
            is_fraction = separator == "/" and all(map(number_text, counts))
            is_joined = 3 * len(attested) >= 2 * len(counts) and not is_fraction
        if joined and is_joined:
            return separator
    return None
