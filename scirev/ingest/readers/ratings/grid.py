"""Who, and which question, a wide table's column stands for."""

import re
from collections import Counter, defaultdict
from itertools import combinations

from scirev.errors import RefusedFile
from scirev.ingest.readers.base import Origin
from scirev.ingest.readers.ratings.layout import Answer, Layout
from scirev.ingest.readers.ratings.profile import Profile, agreement
from scirev.ingest.readers.vocabulary import (
    LABEL_WORDS,
    RATER_WORD,
    is_criterion,
    is_numbered_rater,
    key_of,
    words,
)
from scirev.privacy.pseudonyms import is_code

_JOINT = re.compile(r"[\s_.:/|()\[\]-]+")
_GLUED_NUMBER = re.compile(r"([^\W\d_]+)(\d\d?)")
_LABEL_WORD = "|".join(sorted(LABEL_WORDS))
_LABEL_AFFIX = re.compile(
    rf"^(?:{_LABEL_WORD})(?:[\s_.:(-]+(?:(?:by|of)[\s_])?|(?=\d))|(?:'s)?[\s_.:(-]+(?:{_LABEL_WORD})\)?$",
    re.IGNORECASE,
)
_CLEAR_MARGIN = 0.3

Split = tuple[str, str]


def without_label_word(column: str) -> str:
    """
    >>> [without_label_word(column) for column in ("qwzx_label", "Rating (Qwzx)", "label2", "label")]
    ['qwzx', 'Qwzx', '2', 'label']
    """
    rest = _LABEL_AFFIX.sub("", column)
    return rest.removesuffix(")") if rest != column and "(" not in rest else rest


def grid_answers(layout: Layout, columns: list[str], origin: Origin) -> list[Answer]:
    """For names such as `<annotator>_<question>`, in either order. None if the names are not such."""
    splits = _splits(columns, layout)
    if len(splits) < 2 or 2 * len(splits) <= len(columns):
        return []
    side = _annotator_side(splits, layout)
    questions = {split[1 - side] for split in splits.values()} if side is not None else set()
    names = {question: question for question in questions}
    if side is None:
        side = _agreeing_side(splits, layout)
        # If this guess is wrong they are people, so they are not published.
        parts = dict.fromkeys(split[1 - side] for split in splits.values())
        names = {part: f"question_{number}" for number, part in enumerate(parts, start=1)}
        numbered = ", ".join(f"`{part}` for {name}" for part, name in names.items())
        origin.say(
            f"Took {numbered}, by which columns agree. "
            f"To keep these names, give --columns question={next(iter(parts))}."
        )
    return [Answer(column, split[side], names[split[1 - side]]) for column, split in splits.items()]


def _splits(columns: list[str], layout: Layout) -> dict[str, Split]:
    ways = {column: _ways_to_split(without_label_word(column)) for column in columns}
    counts = [Counter(key_of(split[side]) for splits in ways.values() for split in splits) for side in (0, 1)]

    def merit(split: Split) -> tuple[bool, int, bool, int]:
        n_alike = min(counts[side][key_of(split[side])] for side in (0, 1))
        n_question_words = max(len(words(part)) if is_criterion(part) else 0 for part in split)
        is_told = any(key_of(part) in layout.roles.given_parts for part in split)
        return is_told, n_alike, not RATER_WORD.fullmatch(words(split[0])[-1]), n_question_words

    best = {column: max(splits, key=merit) for column, splits in ways.items() if splits}
    merits = {column: merit(split) for column, split in best.items()}
    told = {
        column
        for column, (is_told, n_alike, _, n_words) in merits.items()
        if is_told or n_alike > 1 or n_words
    }
    # Somebody who answered only one of the questions.
    known = {(side, key_of(best[column][side])) for column in told for side in (0, 1)}
    return {
        column: split
        for column, split in best.items()
        if column in told or any((side, key_of(split[side])) in known for side in (0, 1))
    }


def _ways_to_split(name: str) -> list[Split]:
    splits = [(name[: joint.start()], name[joint.end() :].rstrip(")]")) for joint in _JOINT.finditer(name)]
    if (glued := _GLUED_NUMBER.fullmatch(name)) and not (is_code(name) or is_numbered_rater(name)):
        splits.append((glued[1], glued[2]))
    return [split for split in splits if all(map(words, split))]


def _annotator_side(splits: dict[str, Split], layout: Layout) -> int | None:
    """0 or 1, where the names themselves tell."""
    sides = [{split[side] for split in splits.values()} for side in (0, 1)]
    for side, parts in enumerate(sides):
        for part in parts:
            if role := layout.roles.given_parts.get(key_of(part)):
                return side if role == "annotator" else 1 - side
    has_criteria = [any(map(is_criterion, parts)) for parts in sides]
    if has_criteria[0] != has_criteria[1]:
        return has_criteria.index(False)
    for is_annotator in (is_numbered_rater, is_code):
        are_annotators = [all(map(is_annotator, parts)) for parts in sides]
        # `qwzx_1` and `qwzx_2` are likelier two questions than two people.
        is_numbered = [all(map(str.isdigit, parts)) for parts in sides]
        if are_annotators[0] != are_annotators[1] and not is_numbered[are_annotators.index(True)]:
            return are_annotators.index(True)
    return None


def _agreeing_side(splits: dict[str, Split], layout: Layout) -> int:
    """Two people's answers to one question are more alike than one person's answers to two."""
    profiles = {column: Profile(layout.sheet.cells(column)) for column in splits}
    scores = []
    for side in (0, 1):
        groups = defaultdict(list)
        for column, split in splits.items():
            groups[split[1 - side]].append(profiles[column])
        pairs = [pair for group in groups.values() for pair in combinations(group[:4], 2)]
        n_sharing = sum(bool(one.labels.keys() & other.labels.keys()) for one, other in pairs)
        scores.append(agreement(pairs) + n_sharing / max(len(pairs), 1))
    if abs(scores[0] - scores[1]) < _CLEAR_MARGIN:
        raise RefusedFile(
            "its columns are named for an annotator and a question, and nothing tells which part is which. "
            "Name one of the questions with --columns question=NAME"
        )
    return scores.index(max(scores))
