"""Finds the layout of one sheet: long, wide, transposed, or one annotator's."""

import re
from dataclasses import replace

from scirev.errors import NotAnInput, RefusedFile
from scirev.ingest.containers.sheet import Sheet
from scirev.ingest.readers import vocabulary
from scirev.ingest.readers.base import Origin
from scirev.ingest.readers.ratings import stray_rows
from scirev.ingest.readers.ratings.layout import Answer, Layout, n_distinct
from scirev.ingest.readers.ratings.long import lacking, long_answers, slot_answers, transposed_answers
from scirev.ingest.readers.ratings.nested import nested_answers
from scirev.ingest.readers.ratings.repeats import find_hidden_column
from scirev.ingest.readers.ratings.wide import no_annotators, wide_answers
from scirev.ingest.readers.roles import Roles, is_shown
from scirev.ingest.readers.vocabulary import is_numbered_rater, key_of, named

_ITEM_SERIES = re.compile(r"(item|i|q|question|s|sent|sentence|p|pair|t|task|text|unit|case|doc)_\d+")


def layout_of(sheet: Sheet, origin: Origin) -> Layout:
    """A sheet of pairs may have no answers. Raises RefusedFile."""
    roles = Roles(sheet.columns, origin.hints)
    layout = Layout(sheet, roles)
    stray_rows.drop_further_headers(layout)
    stray_rows.drop_rejected(layout)
    layout.item = _item(layout)
    layout.question = _question(layout)
    stray_rows.drop_summaries(layout, origin)
    if layout.question:
        stray_rows.fill_down(layout, layout.question, origin)
    if roles.paper and roles.paper != layout.item:
        stray_rows.fill_down(layout, roles.paper, origin)
    layout.answers = (
        nested_answers(layout, origin) or slot_answers(layout, origin) or _answers(layout, origin)
    )
    if layout.answers:
        _say_roles(layout, origin)
        find_hidden_column(layout, origin)
    return layout


def _item(layout: Layout) -> str | None:
    roles, sheet = layout.roles, layout.sheet
    if roles.given["item"] or (roles.items and key_of(roles.items[0]) in vocabulary.ITEMS):
        return roles.items[0]
    shown = [column for column in roles.free if is_shown(column)]
    possible = [] if roles.has_texts else [*roles.possible_items, *shown[:1]]
    candidates = [column for column in (*roles.items, *possible) if not sheet.is_empty(column)]
    if len(candidates) < 2 and not roles.has_texts:
        return next(iter(candidates), None)
    people = [sheet.cells(column) for column in roles.annotators[:1]]
    if roles.has_texts:
        # Beside texts, `task` or `unit` is often a kind of pair, and no id.
        n_pairs = n_distinct(*(sheet.columns[column] for column in (roles.before, roles.after) if column))
        candidates = [c for c in candidates if key_of(c) == "id" or 2 * sheet.cells(c).n_unique() > n_pairs]
    if len(candidates) < 2:
        return next(iter(candidates), None)

    # An `id` can number the rows, and a `task` can be the same for all of them.
    n_rated = {column: n_distinct(sheet.cells(column), *people) for column in candidates}
    shared = [column for column in candidates if people and n_rated[column] > sheet.cells(column).n_unique()]
    telling = [column for column in shared if 10 * n_rated[column] >= len(sheet)] or candidates
    most = max(n_rated[column] for column in telling)
    return next(column for column in telling if 2 * n_rated[column] > most)


def _question(layout: Layout) -> str | None:
    roles = layout.roles
    if roles.question and roles.question != layout.item:
        return roles.question
    usual = (column for column in named(roles.free, vocabulary.QUESTIONS) if column != layout.item)
    cells = layout.sheet.cells
    return next((column for column in usual if 1 < cells(column).n_unique() <= len(layout.sheet) / 2), None)


def _answers(layout: Layout, origin: Origin) -> list[Answer]:
    roles = layout.roles
    if len(roles.annotators) > 1:
        return wide_answers(layout, origin)
    if not roles.annotators:
        return _without_annotator_column(layout, origin)

    annotator = roles.annotators[0]
    if layout.item:
        stray_rows.fill_down(layout, layout.item, origin)
    if roles.labels:
        stray_rows.fill_down(layout, annotator, origin)
    if not (layout.item or roles.has_texts):
        if roles.labels:
            raise lacking(layout, "item")
        return transposed_answers(layout, annotator, origin)
    is_once_each = layout.item is None or layout.sheet.cells(layout.item).is_unique().all()
    # As in `item, expert, novice`.
    may_be_wide = is_once_each and not (roles.labels or roles.crowd_answers)
    if may_be_wide and roles.given["annotator"]:
        return wide_answers(layout, origin)
    if may_be_wide and not roles.has_sure_annotator:
        trial = wide_answers(replace(layout), replace(origin, guesses=[]))
        if any(answer.column == annotator for answer in trial):
            return wide_answers(layout, origin)
    answers = long_answers(layout, annotator, origin)
    if not answers and not roles.has_texts:
        raise lacking(layout, "label")
    is_likely = roles.has_sure_annotator or bool(roles.given["label"])
    if (
        not is_likely
        and (roles.has_texts or not origin.hints.is_named)
        and not _is_campaign(layout, annotator)
    ):
        if roles.has_texts:
            return []
        raise NotAnInput(
            "not recognised as ratings. If it is, name its column with --columns annotator=COLUMN"
        )
    return answers


def _is_campaign(layout: Layout, annotator: str) -> bool:
    """Whether a `user` or `reviewer` rates: a log has them too."""
    if named(layout.roles.free, (*vocabulary.LABELS, "rating", "annotation")):
        return True
    key = layout.item or layout.roles.before
    items = layout.sheet.columns[key or ""]
    has_labels = bool(layout.roles.labels) or any(map(vocabulary.is_criterion, layout.roles.free))
    return has_labels and n_distinct(items, layout.sheet.cells(annotator)) > items.n_unique()


def _without_annotator_column(layout: Layout, origin: Origin) -> list[Answer]:
    roles = layout.roles
    if (
        layout.item
        and not roles.given["item"]
        and not roles.has_texts
        and _is_transposed(layout, layout.item)
    ):
        roles.annotators, layout.item = [layout.item], None
        roles.given["annotator"] = roles.annotators
        return transposed_answers(layout, roles.annotators[0], origin)
    if layout.item is None and not roles.has_texts:
        layout.item = _leading_key(layout)
    if not roles.given["label"] and (answers := wide_answers(layout, origin)):
        return answers
    answers = long_answers(layout, None, origin) if layout.item or roles.has_texts else []
    if not answers and not roles.has_texts:
        raise no_annotators(layout)
    return answers


def _leading_key(layout: Layout) -> str | None:
    """Before `rater1` and `rater2`, a column whose values all differ is the item, whatever it is called."""
    columns = layout.other_columns
    if sum(map(is_numbered_rater, columns)) < 2 or is_numbered_rater(columns[0]):
        return None
    return columns[0] if layout.sheet.cells(columns[0]).is_unique().all() else None


def _is_transposed(layout: Layout, first: str) -> bool:
    columns = layout.other_columns
    names = layout.sheet.cells(first).drop_nulls()
    if len(columns) < 2 or names.is_empty() or any(map(is_numbered_rater, columns)):
        return False
    if all(map(is_numbered_rater, names.head(100))):
        return True
    series = [_ITEM_SERIES.fullmatch(key_of(column)) for column in columns]
    if all(series) and len(columns) > len(names) and not names.str.contains(r"\d").any():
        raise RefusedFile(
            "its rows may be annotators and its columns items, or the reverse. "
            f"Choose with {layout.setting('annotator', first)} or {layout.setting('item', first)}"
        )
    return False


def _say_roles(layout: Layout, origin: Origin) -> None:
    annotator = layout.answers[0].annotator_column if layout.roles.annotators else None
    guessed = {"item": layout.item, "annotator": annotator, "question": layout.question}
    for role, column in guessed.items():
        is_plain = key_of(column or role) in (role, f"{role}_id" if role == "item" else role, "id")
        if not is_plain and not layout.roles.given[role]:
            origin.say(f"Took `{column}` for the {role}.")
    if layout.item is None and not layout.roles.has_texts and not layout.answers[0].item:
        origin.say("Took each row for an item, and numbered them from 1.")
