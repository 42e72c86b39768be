"""Tables with a column for each annotator: which columns those are, and whether they hold ratings at all."""

import re
from collections import Counter

from scirev.errors import NotAnInput, RefusedFile
from scirev.ingest.readers import vocabulary
from scirev.ingest.readers.base import Origin
from scirev.ingest.readers.ratings.counts import refuse_counts
from scirev.ingest.readers.ratings.grid import grid_answers, without_label_word
from scirev.ingest.readers.ratings.layout import Answer, Layout, quoted
from scirev.ingest.readers.ratings.profile import Profile, mutual_agreement, paired, sharing
from scirev.ingest.readers.vocabulary import (
    CRITERIA,
    NOT_RATINGS,
    REMARKS,
    is_generic,
    is_numbered_rater,
    key_of,
    words,
)
from scirev.privacy.pseudonyms import is_code

BY_NAME, BY_VALUES = "by its name", "by its values"

_AXES = frozenset("xyztuvw")
_RATINGS_FILE = re.compile(r"rating|rater|annot|label|judg|coding|coder|agreement|reliab", re.IGNORECASE)
_FEW_ROWS = 5
_CLEAR_AGREEMENT = 0.3


def wide_answers(layout: Layout, origin: Origin) -> list[Answer]:
    """None if the table has no columns of annotators. Raises RefusedFile if that is in doubt."""
    others = layout.other_columns
    given = layout.roles.given["annotator"] or _lone_rater(layout)
    columns = given or annotators_by_name(others)
    if len(columns) < 2 and not given:
        return []
    profiles = {column: Profile(layout.sheet.cells(column)) for column in columns}
    possible = given or [column for column in columns if profiles[column].can_be_ratings]
    answers = grid_answers(layout, possible, origin)
    if not answers:
        chosen = given or _by_values(layout, {column: profiles[column] for column in possible})
        answers = [Answer(column, name) for column, name in _names(chosen).items()]
    if not given and not layout.roles.given_parts:
        if len(answers) < 2 or not _are_ratings(layout, answers, profiles, origin):
            return []
        refuse_counts(layout, [answer.column for answer in answers])

    taken = [answer.column for answer in answers]
    where = f" of sheet `{layout.sheet.name}`" if layout.sheet.name else ""
    origin.say(f"Took these columns{where} for annotators: {quoted(taken)}.")
    if questions := list(dict.fromkeys(filter(None, (answer.question for answer in answers)))):
        people = list(dict.fromkeys(answer.annotator or "" for answer in answers))
        origin.say(f"Their names give the annotators {quoted(people)} and the questions {quoted(questions)}.")
    if not given:
        layout.unread = {c: BY_VALUES if c in columns else BY_NAME for c in others if c not in taken}
        for reason, wording in ((BY_NAME, "names"), (BY_VALUES, "values")):
            if left := [column for column, why in layout.unread.items() if why == reason]:
                origin.say(f"Not taken for annotators, by their {wording}: {quoted(left)}.")
    return answers


def _lone_rater(layout: Layout) -> list[str]:
    """`item, rater_2` is one annotator's share of a wide table, unless it says who was given the item."""
    columns = annotators_by_name(layout.other_columns)
    if len(columns) != 1 or layout.roles.labels or layout.roles.has_texts or not layout.item:
        return []
    profile = Profile(layout.sheet.cells(columns[0]))
    is_rating = profile.is_numeric or all(
        label in vocabulary.ANSWERS or is_generic(label) for label in profile.labels
    )
    return columns if is_numbered_rater(columns[0]) and is_rating and profile.can_be_ratings else []


def _names(columns: list[str]) -> dict[str, str]:
    """`qwzx_label` is Qwzx's column, unless that would make two columns one person's."""
    names = {column: without_label_word(column) for column in columns}
    counts = Counter(map(key_of, names.values()))
    return {column: name if counts[key_of(name)] == 1 else column for column, name in names.items()}


def may_name_annotator(column: str) -> bool:
    """
    >>> [may_name_annotator(name) for name in ("Qwzx", "label_2", "A_fluency", "qwzx_comment", "n_words")]
    [True, True, True, False, False]
    """
    parts = set(words(column))
    if is_numbered_rater(column) or is_code(column):
        return column not in ("n", "N", "f1", "F1") and not re.fullmatch(r"[Qq]\d+", column)
    is_answer = vocabulary.is_criterion(column) or parts <= vocabulary.LABEL_WORDS
    if is_answer or parts & REMARKS or parts & {"by", "assignee", "assigned", "username"}:
        return False
    is_in_grid = parts & CRITERIA and not parts & vocabulary.REFERENCES
    return bool(is_in_grid) or not parts & NOT_RATINGS


def annotators_by_name(columns: list[str]) -> list[str]:
    sure = set(filter(may_name_annotator, columns))
    has_full_names = bool(sure) and all(len(words(without_label_word(column))) > 1 for column in sure)
    # With `qwzx` beside it, `qwzx_gold` is not a person of that surname.
    known = {word for column in sure for word in words(column)}

    def is_surname(column: str) -> bool:
        parts = set(words(column))
        is_shaped = (has_full_names and not parts & known) or (" " in column and column.istitle())
        return (
            is_shaped
            and not is_generic(column)
            and parts & NOT_RATINGS <= vocabulary.NAMES
            and "standard" not in parts
        )

    def is_first_name(column: str) -> bool:
        if column == "SD":
            return all(name.isupper() and len(name) == len(column) and name.isalpha() for name in sure)
        return column in ("Max", "Min") and not {"Max", "Min"} <= set(columns) and all(map(str.istitle, sure))

    return [column for column in columns if column in sure or is_surname(column) or is_first_name(column)]


def _by_values(layout: Layout, profiles: dict[str, Profile]) -> list[str]:
    """Annotators share their labels. One of a numbered series is an annotator even if they do not."""
    series = [column for column in profiles if is_numbered_rater(column) or _is_lettered(column)]
    groups = [
        sharing({column: p for column, p in profiles.items() if p.n and p.is_numeric == is_numeric})
        for is_numeric in (False, True)
    ]
    if len(series) > 1:
        chosen = {*series, *(column for group in groups if set(series) & set(group) for column in group)}
    elif all(groups) and not layout.roles.has_texts:
        raise RefusedFile(
            "two sets of columns may be the annotators, one of words and one of numbers. "
            f"Choose with {layout.setting('annotator', *groups[0])} "
            f"or {layout.setting('annotator', *groups[1])}"
        )
    else:
        chosen = set(groups[0] or groups[1])
    # A column of nothing but missing marks belongs to somebody who has yet to start.
    return [column for column in profiles if column in chosen or (chosen and not profiles[column].n)]


def _is_lettered(column: str) -> bool:
    return is_code(column) and column[0].isupper() and column.casefold() not in _AXES


def _are_ratings(layout: Layout, answers: list[Answer], every: dict[str, Profile], origin: Origin) -> bool:
    profiles = [every[answer.column] for answer in answers]
    names = [answer.annotator or "" for answer in answers]
    is_scale = all(profile.is_scale for profile in profiles)
    is_told = any(answer.annotator != answer.column for answer in answers)
    is_plain = key_of(layout.item or "") in vocabulary.ITEMS
    needs_evidence = layout.roles.has_texts or not origin.hints.is_named

    if sum(map(is_numbered_rater, (*names, *(answer.column for answer in answers)))) > 1:
        return not ((needs_evidence or len(layout.sheet) > _FEW_ROWS) and _hold_people(profiles))
    if {name.casefold() for name in names} <= _AXES:
        return is_scale and not needs_evidence
    if layout.item is None and not layout.roles.has_texts:
        return False
    agree = mutual_agreement(profiles) > _CLEAR_AGREEMENT
    is_marked = is_told or all(map(_is_lettered, names))
    if layout.roles.has_texts:
        are_flags = all(profile.labels.keys() <= {"0", "1", "true", "false"} for profile in profiles)
        are_people = is_marked or all(name.istitle() for name in names)
        return (is_scale and (are_people or agree or not are_flags)) or (are_people and agree)
    is_meant = is_plain or bool(_RATINGS_FILE.search(origin.stem))
    labels = {label for profile in profiles for label in profile.labels}
    is_whole = all(number.is_integer() for profile in profiles for number in profile.numbers)
    if needs_evidence:
        are_answers = len(labels) > 1 and labels <= vocabulary.ANSWERS - {"true", "false"}
        return (is_scale and (is_meant or is_marked or agree or are_answers)) or (
            is_meant and agree and (is_whole or is_marked)
        )
    return (is_scale and len(labels) > 1) or is_meant or is_marked or (agree and is_whole)


def _hold_people(profiles: list[Profile]) -> bool:
    """`annotator_1` and `annotator_2` can say who was given an item, and are then never the same."""
    labels = {label for profile in profiles for label in profile.labels}
    if any(is_code(label) or is_generic(label) or label in vocabulary.ANSWERS for label in labels):
        return False
    return not profiles[0].is_numeric and all(one != other for one, other in paired(*profiles[:2]))


def no_annotators(layout: Layout) -> RefusedFile:
    if not layout.item:
        return NotAnInput(
            "not recognised: it has no `item` or `id`. Name its columns with --columns ROLE=COLUMN"
        )
    return NotAnInput(
        "not recognised: for ratings it lacks `annotator` and `label`, or two columns that look like "
        "annotators' labels. If it has such columns, name them with "
        "--columns annotator=COLUMN,annotator=COLUMN"
    )
