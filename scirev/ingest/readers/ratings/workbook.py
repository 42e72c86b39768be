"""What the sheets of a workbook stand for: questions, annotators, or batches of one question."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import polars as pl

from scirev.errors import NotAnInput, RefusedFile
from scirev.ingest.containers.sheet import Sheet
from scirev.ingest.readers.base import Origin
from scirev.ingest.readers.hints import Hints
from scirev.ingest.readers.ratings.layout import Layout, quoted
from scirev.ingest.readers.ratings.long import lacking
from scirev.ingest.readers.ratings.people import person_in
from scirev.ingest.readers.ratings.shapes import layout_of
from scirev.ingest.readers.ratings.wide import may_name_annotator
from scirev.ingest.readers.roles import Roles
from scirev.ingest.readers.vocabulary import REFERENCES, is_criterion, is_generic, words

_NO_RATINGS = "its sheet holds no ratings"
_SAMPLED_ROWS = 5000


def layouts_of(sheets: list[Sheet], origin: Origin) -> list[Layout]:
    """Each answer has its annotator. Raises RefusedFile."""
    layouts: list[Layout] = []
    refusals: list[RefusedFile] = []
    for sheet in sheets:
        try:
            layouts.append(layout_of(sheet, origin) if len(sheet) else _unread(sheet, origin))
        except NotAnInput as refusal:
            refusals.append(refusal)
            layouts.append(_unread(sheet, origin))
    layouts = [
        _like_its_fellows(sheet, own, layouts, origin) for sheet, own in zip(sheets, layouts, strict=True)
    ]
    _find_annotators([layout for layout in layouts if layout.lacks_annotator], origin)
    for place, layout in enumerate(layouts):
        if layout.lacks_annotator:
            layout.answers = []
            if not layout.roles.has_texts:
                refusals.append(_no_annotator(layout, origin))
                layouts[place] = _unread(sheets[place], origin)
    if refusals and not any(len(layout.sheet) for layout in layouts):
        raise refusals[0]
    for sheet, layout in zip(sheets, layouts, strict=True):
        if len(sheet) and not len(layout.sheet) and sheet.name:
            origin.say(f"Found no ratings on the sheet `{sheet.name}`.")
    _find_questions([layout for layout in layouts if layout.answers], origin)
    return layouts


def is_blank(sheet: Sheet, hints: Hints) -> bool:
    """Whether it has columns for labels, and all of them are empty."""
    roles = Roles(sheet.columns, hints)
    keys = {*roles.items, *roles.possible_items, *roles.annotators[:1], roles.question, roles.paper}
    unnamed = (c for c in roles.free if c not in keys and (is_criterion(c) or may_name_annotator(c)))
    columns = [*roles.labels, *roles.crowd_answers, *unnamed]
    return bool(len(sheet) and columns) and not roles.has_texts and all(map(sheet.is_empty, columns))


def _like_its_fellows(sheet: Sheet, own: Layout, layouts: list[Layout], origin: Origin) -> Layout:
    """A sheet that only one annotator has filled in is read as another with its header is."""
    for other in layouts if len(sheet) and not len(own.sheet) else ():
        is_wide = other.answers and all(answer.annotator for answer in other.answers)
        if is_wide and other.sheet.columns.keys() == sheet.columns.keys():
            told = (*origin.hints.columns, *(("annotator", answer.column) for answer in other.answers))
            with suppress(NotAnInput):
                return layout_of(sheet, replace(origin, hints=origin.hints._replace(columns=told)))
    return own


def _unread(sheet: Sheet, origin: Origin) -> Layout:
    layout = Layout(sheet, Roles(sheet.columns, origin.hints))
    layout.put_aside(sheet.rows.is_not_null(), _NO_RATINGS)
    return layout


def _no_annotator(layout: Layout, origin: Origin) -> RefusedFile:
    refusal = lacking(layout, "annotator")
    # Expert answers and a model's predictions have the same columns.
    return NotAnInput(str(refusal)) if REFERENCES.intersection(words(origin.stem)) else refusal


def _find_annotators(layouts: list[Layout], origin: Origin) -> None:
    people = [(layout, person) for layout in layouts if (person := person_in(layout.sheet.name))]
    if origin.annotator and layouts:
        people = [(layout, origin.annotator) for layout in layouts]
        origin.say(
            f"Took `{origin.annotator}` for the annotator, from the names of this file and those beside it."
        )
    elif len({person for _, person in people}) > 1 and _overlap([layout for layout, _ in people], False):
        origin.say(f"Took each sheet for an annotator: {quoted([person for _, person in people])}.")
    else:
        return
    for layout, person in people:
        is_single = len(layout.answers) == 1 and not layout.question
        question = origin.question if is_single else None
        layout.answers = [
            answer._replace(annotator=person, question=answer.question or question)
            for answer in layout.answers
        ]


def _find_questions(layouts: list[Layout], origin: Origin) -> None:
    layouts = [
        layout for layout in layouts if not layout.question and not any(a.question for a in layout.answers)
    ]
    names = [layout.sheet.name for layout in layouts]
    # A question keeps its name while the sheet of another is still empty.
    is_one_of_several = all(map(is_criterion, names)) and sum(map(is_criterion, origin.sheet_names)) > 1
    if len(layouts) < (1 if is_one_of_several else 2):
        return
    if not all(map(is_criterion, names)) and not _overlap(layouts, True):
        if len({layout.answers[0].annotator for layout in layouts}) == 1 or len(layouts[0].answers) > 1:
            origin.say(f"Took the sheets {quoted(names)} for batches of one question.")
        return
    people = {
        word for layout in layouts for _, person in _rated(layout, True) for word in words(person or "")
    }
    for number, layout in enumerate(layouts, start=1):
        name = layout.sheet.name.strip()
        is_personal = not is_generic(name) and any(len(word) > 1 and word in people for word in words(name))
        question = f"sheet_{number}" if is_personal else name
        layout.answers = [answer._replace(question=question) for answer in layout.answers]
    origin.say(f"Took each sheet for a question: {quoted(names)}.")


def _overlap(layouts: list[Layout], by_annotator: bool) -> bool:
    """Whether two of the sheets rate mostly the same items."""
    rated = [_rated(layout, by_annotator) for layout in layouts]
    return any(2 * len(one & other) >= min(len(one), len(other)) > 0 for one, other in combinations(rated, 2))


def _rated(layout: Layout, by_annotator: bool) -> set[tuple[str | None, str | None]]:
    sheet = layout.sheet
    key = layout.item or layout.roles.before
    items = sheet.ids(key) if key else sheet.rows.cast(pl.String)
    rated: set[tuple[str | None, str | None]] = set()
    for answer in layout.answers:
        people = sheet.cells(answer.annotator_column) if answer.annotator_column else None
        for row in sheet.cells(answer.column).is_not_null().arg_true().head(_SAMPLED_ROWS):
            person = answer.annotator if people is None else people[row]
            rated.add((items[row], person if by_annotator else None))
    return rated
