"""What every container yields."""

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import lru_cache
from typing import Any

import msgspec

Fields = dict[str, Any]
# Where a value is in a record: ("annot_1", "annotation", 0).
Place = tuple[str | int, ...]


class Likeness(IntEnum):
    """How much some names look like a header, or like the keys of a record."""

    NONE = 0
    FAINT = 1
    FAIR = 2
    FULL = 3


HeaderTest = Callable[[Iterable[str]], Likeness]


class Record(msgspec.Struct, gc=False):
    line: int
    fields: Fields
    # The record's own text; None in a binary container.
    raw: bytes | str | None = None
    # Why there are no fields.
    problem: str | None = None
    # The names above the record, in a container that has a header.
    header: tuple[str, ...] = ()
    # The values of which only the start was seen, and the lists and objects around them.
    cut: frozenset[Place] = frozenset()
    # Further ways to split the same text into fields, where the syntax leaves a doubt.
    other_readings: tuple["Record", ...] = ()
    # In a workbook.
    sheet: str = ""


@lru_cache(maxsize=4096)
def field_name(key: str) -> str:
    """The name that readers know a key by.

    >>> field_name("list-sentences-1"), field_name(" Paper ID ")
    ('list_sentences_1', 'paper_id')
    """
    return re.sub(r"[\s-]+", "_", key.strip()).casefold()
