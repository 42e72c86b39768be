"""Tables with a column that names the annotator."""

import re

from scirev.errors import NotAnInput, RefusedFile
from scirev.ingest.readers import vocabulary
from scirev.ingest.readers.base import Origin
from scirev.ingest.readers.ratings.layout import Answer, Layout, n_distinct, quoted
from scirev.ingest.readers.ratings.profile import Profile
from scirev.ingest.readers.roles import bare, is_shown
from scirev.ingest.readers.vocabulary import NOT_RATINGS, REMARKS, is_criterion, key_of, words

_SLOT = re.compile(r"(.+)_(\d+|[a-z])")


def long_answers(layout: Layout, annotator: str | None, origin: Origin) -> list[Answer]:
    """One column of labels, or one for each question. None if there is no such column."""
    columns = _label_columns(layout, annotator)
    if columns and not layout.roles.given["label"]:
        _say_left(layout, columns, origin)
    if len(columns) == 1:
        if not layout.roles.given["label"] and key_of(columns[0]) not in vocabulary.LABELS:
            origin.say(f"Took `{columns[0]}` for the label.")
        return [Answer(columns[0], annotator_column=annotator)]
    if columns and not layout.roles.given["label"]:
        origin.say(f"Took each of {quoted(columns)} for a question.")
    return [Answer(column, question=bare(column), annotator_column=annotator) for column in columns]


def _say_left(layout: Layout, taken: list[str], origin: Origin) -> None:
    usual = vocabulary.named(tuple(layout.other_columns), (*vocabulary.LABELS, *vocabulary.USUAL_LABELS))
    left = [
        column
        for column in layout.other_columns
        if column not in taken and (column in usual or is_rated_criterion(layout, column))
    ]
    if left and not layout.roles.crowd_answers:
        origin.say(
            f"Took the labels from {quoted(taken)}, and left out {quoted(left)}. "
            f"To make each a question, give {layout.setting('label', *taken, *left)}."
        )


def _label_columns(layout: Layout, annotator: str | None) -> list[str]:
    roles, sheet = layout.roles, layout.sheet
    if roles.given["label"]:
        return roles.given["label"]
    if roles.crowd_answers:
        return [
            column
            for column in roles.crowd_answers
            if not (sheet.is_empty(column) or REMARKS.intersection(words(column)))
            and not Profile(sheet.cells(column)).is_prose
        ]
    criteria = [column for column in layout.other_columns if is_rated_criterion(layout, column)]
    usual = [] if roles.is_appen else roles.labels
    if usual and key_of(usual[0]) in vocabulary.LABELS:
        return usual[:1]
    # Beside ratings, a `category` or `code` that nobody differs on describes the item.
    usual = [column for column in usual if _varies(layout, column)] or ([] if criteria else usual)
    if len(usual) > 1:
        names = " or ".join(f"`{column}`" for column in usual)
        raise RefusedFile(
            f"the labels may be in {names}. Choose with {layout.setting('label', usual[0])}, "
            "or name several to make each a question"
        )
    if usual:
        return [*usual, *criteria]
    if roles.has_texts or annotator is None:
        return criteria
    candidates = [column for column in layout.other_columns if _may_be_question(layout, column, annotator)]
    varying = [column for column in candidates if column in criteria or _varies(layout, column)]
    return varying or (candidates if len(candidates) == 1 else [])


def is_rated_criterion(layout: Layout, column: str) -> bool:
    if not is_criterion(column) or NOT_RATINGS.intersection(words(column)):
        return False
    return Profile(layout.sheet.cells(column)).can_be_ratings


def _may_be_question(layout: Layout, column: str, annotator: str) -> bool:
    sheet = layout.sheet
    if column == annotator or column.startswith("_") or is_shown(column):
        return False
    if is_rated_criterion(layout, column):
        return True
    # `is_fluent` asks something, where `n_words` does not.
    if (NOT_RATINGS - {"is", "has"}).intersection(words(column)):
        return False
    people, cells = sheet.cells(annotator), sheet.cells(column)
    return Profile(cells).can_be_ratings and n_distinct(people, cells) > people.n_unique()


def _varies(layout: Layout, column: str) -> bool:
    """Whether the rows of one item can differ in it."""
    if layout.item is None:
        return False
    items = layout.sheet.cells(layout.item)
    return n_distinct(items, layout.sheet.cells(column)) > items.n_unique()


def slot_answers(layout: Layout, origin: Origin) -> list[Answer]:
    """For `annotator_1, label_1, annotator_2, label_2`, where anyone can fill a slot."""
    given = layout.roles.given
    if len(given["annotator"]) > 1 and given["label"]:
        slots = list(zip(given["annotator"], given["label"], strict=False))
    else:
        people, labels = {}, {}
        for column in layout.other_columns:
            if slot := _SLOT.fullmatch(key_of(column)):
                if vocabulary.RATER.fullmatch(slot[1]):
                    people[slot[2]] = column
                elif slot[1] in vocabulary.LABEL_WORDS:
                    labels[slot[2]] = column
        if len(people) < 2 or people.keys() != labels.keys():
            return []
        slots = [(people[slot], labels[slot]) for slot in people]
        origin.say(f"Took {quoted([*people.values()])} to name who gave {quoted([*labels.values()])}.")
    return [Answer(label, annotator_column=annotator) for annotator, label in slots]


def transposed_answers(layout: Layout, annotator: str, origin: Origin) -> list[Answer]:
    """A row for each annotator and a column for each item, as a survey gives."""
    columns = [
        column
        for column in layout.other_columns
        if column != annotator
        and not (REMARKS if _is_numbered([column]) else NOT_RATINGS).intersection(words(column)[-2:])
        and not vocabulary.POSSIBLE_RATER.fullmatch(key_of(column))
        and Profile(layout.sheet.cells(column)).can_be_ratings
    ]
    is_sure = layout.roles.has_sure_annotator or origin.hints.is_named
    is_once_each = layout.sheet.cells(annotator).drop_nulls().is_unique().all()
    if (
        len(columns) < 2
        or not is_once_each
        or not is_sure
        or all(map(is_criterion, columns)) > _is_numbered(columns)
    ):
        raise lacking(layout, "item")
    profiles = [Profile(layout.sheet.cells(column)) for column in columns]
    if not origin.hints.is_named and not (_is_numbered(columns) and all(p.is_scale for p in profiles)):
        raise lacking(layout, "item")
    origin.say(f"Took each row for an annotator, named in `{annotator}`, and {quoted(columns)} for items.")
    return [Answer(column, item=column, annotator_column=annotator) for column in columns]


def _is_numbered(columns: list[str]) -> bool:
    return all(any(map(str.isdigit, column)) for column in columns)


def lacking(layout: Layout, role: str) -> RefusedFile:
    """A table with two of the three plain names was meant as ratings."""
    roles = layout.roles
    is_meant = roles.n_plain_names > 1 or (roles.has_sure_annotator and bool(roles.labels))
    advice = f"Name that column with --columns {role}=COLUMN"
    return (RefusedFile if is_meant else NotAnInput)(f"it looks like ratings, but has no `{role}`. {advice}")
