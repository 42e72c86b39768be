"""Which columns of a plain table can play which role, by their names and by --columns."""

import re
from collections import defaultdict
from collections.abc import Iterable

from scirev.ingest.containers.record import Likeness, field_name
from scirev.ingest.readers import vocabulary
from scirev.ingest.readers.hints import Hints, role_of
from scirev.ingest.readers.vocabulary import key_of, named

# As Mechanical Turk and Toloka mark what a worker saw, and what they answered.
_SHOWN = re.compile(r"Input\.|INPUT:")
_ANSWERED = re.compile(r"Answer\.|OUTPUT:")
# An item's column that has no telling name must at least stand in front.
_LEADING_COLUMNS = 2


def bare(column: str) -> str:
    """A crowd platform's column, under the name that the requester gave it."""
    prefix = _SHOWN.match(column) or _ANSWERED.match(column)
    return column[prefix.end() :] if prefix else column


def is_shown(column: str) -> bool:
    return _SHOWN.match(column) is not None


class Roles:
    """Each list of candidates starts with the likeliest."""

    def __init__(self, columns: Iterable[str], hints: Hints) -> None:
        self.columns = tuple(column if column.strip() else "" for column in columns)
        self.given: dict[str, list[str]] = defaultdict(list)
        # A role given to a part of some columns' names, as `question=tone` is for `A_tone` and `B_tone`.
        self.given_parts: dict[str, str] = {}
        self.lacking: list[tuple[str, str]] = []
        self._is_given_by_name = False
        for role, wanted in hints.columns:
            self._give(role_of(role), wanted)
        taken = {column for columns in self.given.values() for column in columns}
        self.free = tuple(column for column in self.columns if column and column not in taken)

        self.before, self.after = (self._one(role, self._named((role,))) for role in ("before", "after"))
        self.paper = self._one("paper_id", self._named(vocabulary.PAPERS))
        self.question = self._one("question", named(self.free, ("question",)))
        self.annotators = (
            self.given["annotator"]
            or [
                column
                for pattern in (re.compile("annotator"), vocabulary.RATER, vocabulary.POSSIBLE_RATER)
                for column in self.free
                if pattern.fullmatch(key_of(column))
            ][:1]
            or self._respondents
        )
        self.crowd_answers = [column for column in self.free if _ANSWERED.match(column)]
        self.is_appen = "_unit_id" in self.columns and "_worker_id" in self.columns
        self.items = self.given["item"] or self._named(vocabulary.ITEMS)[:1] or self._usual_items()
        self.labels = self.given["label"] or next(
            filter(None, (named(self.free, usual) for usual in _LABEL_NAMES)), []
        )

    def _give(self, role: str, wanted: str) -> None:
        column = next((column for column in self.columns if field_name(column) == field_name(wanted)), None)
        self._is_given_by_name |= column is not None and not wanted.isdecimal()
        if column is None and wanted.isdecimal() and 0 < int(wanted) <= len(self.columns):
            column = self.columns[int(wanted) - 1]
        if column is not None:
            self.given[role].append(column)
        elif role in ("annotator", "question") and self._is_part(key_of(wanted)):
            self.given_parts[key_of(wanted)] = role
        else:
            self.lacking.append((role, wanted))

    def _is_part(self, part: str) -> bool:
        keys = map(key_of, self.columns)
        return sum(key.startswith(f"{part}_") or key.endswith(f"_{part}") for key in keys) > 1

    def _named(self, usual: tuple[str, ...]) -> list[str]:
        columns = {bare(column): column for column in self.free if not _ANSWERED.match(column)}
        return [columns[name] for name in named(tuple(columns), usual)]

    def _one(self, role: str, guessed: list[str]) -> str | None:
        return next(iter(self.given[role] or guessed), None)

    def _usual_items(self) -> list[str]:
        # Appen's `_id` numbers the judgments.
        return [
            column for column in self._named(vocabulary.USUAL_ITEMS) if not self.is_appen or column != "_id"
        ]

    @property
    def _respondents(self) -> list[str]:
        is_form = bool(named(self.columns[:1], ("timestamp",)))
        return named(self.free, vocabulary.RESPONDENTS)[:1] if is_form else []

    @property
    def shown_text(self) -> str | None:
        """The column of the text that was rated, where that is no pair."""
        return None if self.has_texts else next(iter(self._named(vocabulary.SHOWN_TEXTS)), None)

    @property
    def possible_items(self) -> list[str]:
        """For a table that has none of `items`."""
        leading = self.columns if self.annotators else tuple(filter(None, self.columns))[:_LEADING_COLUMNS]
        possible = [column for column in self._named(vocabulary.POSSIBLE_ITEMS) if column in leading]
        first = self.columns[0] if self.columns else None
        is_index = first in self.free and key_of(first or "") in ("", *vocabulary.ROW_NUMBERS)
        # R calls an unnamed column `...1`, but a bare `1` opens a record.
        return possible + ([first] if first and is_index and first.strip() != "1" else [])

    @property
    def has_texts(self) -> bool:
        return bool(self.before and self.after)

    @property
    def has_sure_annotator(self) -> bool:
        return bool(self.given["annotator"]) or any(
            vocabulary.RATER.fullmatch(key_of(column)) or column in self._respondents
            for column in self.annotators
        )

    @property
    def n_plain_names(self) -> int:
        """How many of `item`, `annotator` and `label` stand in the header as such."""
        return sum(bool(named(self.columns, usual)) for usual in _PLAIN_NAMES)

    @property
    def likeness(self) -> Likeness:
        n_columns = sum(map(bool, self.columns))
        if n_columns < 2:
            return Likeness.NONE
        is_long = self.annotators and (self.labels or self.crowd_answers)
        is_as_told = self._is_given_by_name and all(role == "ignore" for role, _ in self.lacking)
        if (
            self.has_texts
            or (is_long and self.items)
            or (is_as_told and len(self.free) + len(self.given["ignore"]) < n_columns)
        ):
            return Likeness.FULL
        n_raters = sum(map(vocabulary.is_numbered_rater, self.free))
        is_enough = (
            n_columns > 2
            or is_long
            or n_raters
            or self.labels
            or any(map(vocabulary.is_criterion, self.free))
        )
        is_plain = named(self.columns, (*vocabulary.ITEMS, "id"))
        if n_raters > 1 or self.n_plain_names > 1 or (is_plain and is_enough):
            return Likeness.FAIR
        has_key = self.items or self.possible_items or self.annotators or self.given_parts
        has_index = not self.columns[0] and all(self.columns[1:]) and len(set(self.columns)) > n_columns
        return (
            Likeness.FAINT
            if (has_key and is_enough) or has_index or any(self.given.values())
            else Likeness.NONE
        )


_LABEL_NAMES = (vocabulary.LABELS, vocabulary.USUAL_LABELS, vocabulary.POSSIBLE_LABELS)
_PLAIN_NAMES = (vocabulary.ITEMS, ("annotator",), vocabulary.LABELS)
