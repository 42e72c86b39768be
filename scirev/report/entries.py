"""Turns rows of `sql/sample.sql` into what `web/browser.js` shows."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from scirev.edits import Edit, edit_lists
from scirev.report.queries import Row
from scirev.text.word_diff import Stretch, stretches

TEXT_LENGTH = 10_000
_FIELD_LENGTH = 1000
_LIST_LENGTH = 100
_SIDES = ("before", "after")
_PAIR = pl.Schema(
    {f"text_{side}": pl.String() for side in _SIDES} | {f"{side}_is_cut": pl.Boolean() for side in _SIDES}
)


def entries_of(rows: list[Row]) -> Iterator[Row]:
    _add_missing_edits([row for row in rows if row["edits"] is None])
    for row in rows:
        texts = (row["text_before"] or "", row["text_after"] or "")
        marked = stretches(*texts, (Edit("", *span) for span in sorted(row.pop("edits"))))
        sides = {side: _side(row, side, parts) for side, parts in zip(_SIDES, marked, strict=True)}
        yield {**_bounded(row), **sides}


def _add_missing_edits(rows: list[Row]) -> None:
    if not rows:
        return
    pairs = [
        (
            *(row[f"text_{side}"] for side in _SIDES),
            *(row[f"{side}_is_cut"] or (row[f"length_{side}"] or 0) > TEXT_LENGTH for side in _SIDES),
        )
        for row in rows
    ]
    for row, edits in zip(rows, edit_lists(pl.DataFrame(pairs, _PAIR, orient="row")).to_list(), strict=True):
        row["edits"] = [[edit[name] for name in Edit._fields[1:]] for edit in edits or ()]


def _side(row: Row, side: str, parts: list[Stretch]) -> Row:
    """Takes one text's fields out of the row."""
    text, length = row.pop(f"text_{side}"), row.pop(f"length_{side}")
    about = {
        "version": row.pop(f"version_{side}"),
        "place": row.pop(f"place_{side}"),
        "is_cut": row.pop(f"{side}_is_cut") or None,
        "n_left_out": (length or 0) - len(text or "") or None,
    }
    return {**_bounded(about), **({} if text is None else {"parts": _alternating(parts)})}


def _alternating(parts: list[Stretch]) -> list[str]:
    """Unchanged and changed texts in turn, so that the page needs no offsets.

    >>> _alternating([Stretch("We", True), Stretch(" agree.", False)])
    ['', 'We', ' agree.']
    """
    texts: list[str] = []
    for part in parts:
        texts += [part.text] if len(texts) % 2 == part.is_changed else ["", part.text]
    return texts


def _bounded(value: Any) -> Any:
    """Without NULLs, and cut so that no one entry can fill the report."""
    match value:
        case str() if len(value) > _FIELD_LENGTH:
            return f"{value[:_FIELD_LENGTH]}… [shortened for this report]"
        case list():
            return list(map(_bounded, value[:_LIST_LENGTH]))
        case dict():
            return {name: _bounded(field) for name, field in value.items() if field is not None}
    return value
