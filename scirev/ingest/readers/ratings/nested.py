"""Ratings inside one field: an object by annotator, or a list of objects that each name one."""

from collections import defaultdict
from typing import Any

import polars as pl

from scirev.ingest.containers.cells import cell_text
from scirev.ingest.containers.sheet import Sheet
from scirev.ingest.readers.base import Origin
from scirev.ingest.readers.hints import NO_HINTS
from scirev.ingest.readers.ratings.layout import Answer, Layout, quoted
from scirev.ingest.readers.ratings.texts import decoded
from scirev.ingest.readers.ratings.wide import annotators_by_name
from scirev.ingest.readers.roles import Roles
from scirev.ingest.readers.vocabulary import RATER, is_criterion, key_of

# Not `scores`, which are mostly by metric.
_FIELDS = frozenset(
    {"rating", "ratings", "label", "labels", "annotation", "annotations", "votes", "judgments", "judgements"}
)

# The annotator, the question and the label.
_Rating = tuple[str | None, str | None, Any]


def may_hold_ratings(column: str) -> bool:
    key = key_of(column)
    return key.removeprefix("human_") in _FIELDS or is_criterion(column) or bool(RATER.fullmatch(key))


def has_objects(sheet: Sheet, column: str) -> bool:
    return sheet.cells(column).drop_nulls().head(1000).str.contains(r'^(?:\[\s*)?\{\s*"[^"]*"\s*:').any()


def nested_answers(layout: Layout, origin: Origin) -> list[Answer]:
    """Gives the sheet a pair of columns for the first rating of each row, one for the second, and so on."""
    roles, answers = layout.roles, []
    columns = [c for c in layout.other_columns if may_hold_ratings(c) and has_objects(layout.sheet, c)]
    if not (layout.item or roles.has_texts) or not set(roles.annotators) <= set(columns):
        return []
    for column in columns:
        if unpacked := _unpack(layout, column):
            answers += unpacked
            layout.unpacked.append(column)
    if answers:
        roles.annotators = []
        origin.say(f"Took {quoted(layout.unpacked)} to hold each annotator's label.")
    return answers


def _unpack(layout: Layout, column: str) -> list[Answer]:
    values = [decoded(cell) if cell else None for cell in layout.sheet.cells(column)]
    keys = list(dict.fromkeys(key for value in values if isinstance(value, dict) for key in value))
    people = set(annotators_by_name(keys))
    if 2 * len(people) <= len(keys):
        people = set()
    slots: dict[tuple[str | None, int], dict[int, _Rating]] = defaultdict(dict)
    for row, value in enumerate(values):
        for place, rating in enumerate(_ratings(value, people)):
            slots[rating[1], place][row] = rating
    if not any(annotator for slot in slots.values() for annotator, _, _ in slot.values()):
        return []
    answers = []
    for number, ((question, _), slot) in enumerate(slots.items()):
        who, label = f"{column}[{number}].annotator", f"{column}[{number}].label"
        for name, part in ((who, 0), (label, 2)):
            cells = [cell_text(slot[row][part]) if row in slot else None for row in range(len(values))]
            layout.sheet = layout.sheet.with_column(name, pl.Series(name, cells, pl.String))
        asked = question or (column if is_criterion(column) else None)
        answers.append(Answer(label, question=asked, annotator_column=who))
    return answers


def _ratings(value: Any, people: set[str]) -> list[_Rating]:
    """What has neither form is a label without an annotator, which goes to quarantine."""
    if isinstance(value, list):
        return [rating for entry in value for rating in _of_entry(entry, None)]
    if isinstance(value, dict) and people:
        return [rating for name in value if name in people for rating in _of_entry(value[name], name)]
    return _of_entry(value, None)


def _of_entry(entry: Any, annotator: str | None) -> list[_Rating]:
    if not isinstance(entry, dict):
        return [(annotator, None, entry)]
    roles = Roles(entry, NO_HINTS)
    annotator = annotator or next((cell_text(entry[key]) for key in roles.annotators), None)
    question = cell_text(entry[roles.question]) if roles.question else None
    return [
        *((annotator, question, entry[key]) for key in roles.labels[:1]),
        *((annotator, key, entry[key]) for key in entry if is_criterion(key)),
    ]
