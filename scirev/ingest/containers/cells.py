"""Ids and labels as text, whatever type a file gave them."""

import re

import msgspec
import polars as pl

Scalar = str | int | float | bool | None

_WHOLE_FLOAT = re.compile(r"^(0|-?[1-9][0-9]*)\.0$")


def as_text(value: Scalar) -> str | None:
    """An id or a label as text, or None if it is empty.

    >>> [as_text(value) for value in ("01", " None ", 7, 7.0, True, "", float("nan"))]
    ['01', 'None', '7', '7', 'true', None, None]
    """
    if isinstance(value, str):
        return value.strip() or None
    if value is None or value != value:
        return None
    # A column of whole numbers with a gap in it comes out of pandas as floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).lower()


def as_id(value: Scalar) -> str | None:
    """As `as_text`, less the `.0` that pandas gives whole numbers.

    >>> [as_id(value) for value in ("7.0", "07", "1.10", "2301.10000")]
    ['7', '07', '1.10', '2301.10000']
    """
    text = as_text(value)
    return text[:-2] if text and _WHOLE_FLOAT.match(text) else text


def column_ids(column: pl.Series) -> pl.Series:
    """`as_id` of each text."""
    return column.str.replace(_WHOLE_FLOAT.pattern, "$1") if column.str.ends_with(".0").any() else column


def cell_text(value: object) -> str | None:
    """A value as a CSV cell would hold it."""
    if isinstance(value, str):
        return value
    if isinstance(value, Scalar):
        return as_text(value)
    return msgspec.json.encode(value, enc_hook=str).decode() if isinstance(value, list | dict) else str(value)


def column_text(column: pl.Series) -> pl.Series:
    """`cell_text` of each value."""
    if column.dtype in (pl.String, pl.Categorical, pl.Enum, pl.Boolean) or column.dtype.is_integer():
        return column.cast(pl.String)
    return pl.Series(column.name, map(cell_text, column.to_list()), pl.String)
