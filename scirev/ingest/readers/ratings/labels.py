"""From cells to labels. Each question's distinct cells are read together, and once."""

import unicodedata
from collections import Counter, defaultdict

import polars as pl

from scirev.errors import BadRecord
from scirev.ingest.readers.base import Origin
from scirev.ingest.readers.ratings import spelling
from scirev.schema.labels import QUESTIONS

DEFAULT_QUESTION = "label"
MISSING_RATING = "`label` is empty, so this is a missing rating"
_SHOWN = 5


def checked_labels(dataset: str, question: str, given: list[str]) -> list[str]:
    """The labels as they are stored: sorted, with one spelling for a number or a corpus's label."""
    fixed = QUESTIONS.get((dataset, question))
    labels = sorted(
        {fixed.label(label) if fixed else spelling.number_text(label) or label for label in given}
    )
    if not labels:
        raise BadRecord(MISSING_RATING)
    if fixed and fixed.takes_one_label and len(labels) > 1:
        raise BadRecord(f"{question} takes one label")
    return labels


def with_labels(ratings: pl.DataFrame, origin: Origin) -> pl.DataFrame:
    """Adds `labels` for each `cell`, or a `reason` why there are none."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    distinct = ratings.group_by("question", "cell").len().drop_nulls().sort("question", "cell")
    for question, cell, count in distinct.iter_rows():
        counts[question][cell] = count

    changed: list[tuple[str, str, list[str] | None, str | None]] = []
    notes = _Notes()
    for question, cells in counts.items():
        for cell, given in _read(cells, notes).items():
            try:
                if (labels := checked_labels(origin.dataset, question, given)) != [cell]:
                    changed.append((question, cell, labels, None))
            except BadRecord as error:
                changed.append((question, cell, None, str(error)))
    notes.say(origin)

    if changed:
        schema = {
            "question": pl.String(),
            "cell": pl.String(),
            "labels": pl.List(pl.String),
            "reason": pl.String(),
        }
        known = pl.DataFrame(changed, schema, orient="row")
        ratings = ratings.join(
            known, on=["question", "cell"], how="left", validate="m:1", maintain_order="left"
        )
        ratings = ratings.with_columns(pl.col("labels").fill_null(pl.concat_list("cell")))
    else:
        ratings = ratings.with_columns(labels=pl.concat_list("cell"), reason=pl.lit(None, pl.String))
    missing = pl.when(pl.col("cell").is_null()).then(pl.lit(MISSING_RATING))
    return ratings.with_columns(reason=missing.otherwise("reason"))


class _Notes:
    def __init__(self) -> None:
        self.missing: Counter[str] = Counter()
        self.kept: Counter[str] = Counter()
        self.separators: set[str] = set()
        self.decimal_comma = ""

    def say(self, origin: Origin) -> None:
        if self.missing:
            origin.say(f"Took for missing ratings: {_counted(self.missing)}.")
        if self.kept:
            origin.say(f"Kept as labels, since they stand among words: {_counted(self.kept)}.")
        for separator in sorted(self.separators):
            origin.say(f"Took labels that are joined by {separator!r} for sets of labels.")
        if self.decimal_comma:
            origin.say(f"Took the comma in labels such as `{self.decimal_comma}` for a decimal point.")


def _counted(marks: Counter[str]) -> str:
    return ", ".join(f"{count:,} of `{mark}`" for mark, count in marks.most_common(_SHOWN))


def _read(counts: dict[str, int], notes: _Notes) -> dict[str, list[str]]:
    """The labels in each of a question's cells."""
    marks = [cell for cell in counts if spelling.is_missing_mark(cell)]
    # macOS and Windows encode an accent differently.
    texts = {cell: unicodedata.normalize("NFC", cell) for cell in counts if cell not in marks}
    if spelling.has_decimal_commas(texts):
        notes.decimal_comma = next(cell for cell in texts if spelling.with_point(cell) != cell)
        texts = {cell: spelling.with_point(text) for cell, text in texts.items()}
    lists = {cell: given for cell, text in texts.items() if (given := spelling.listed(text)) is not None}
    plain = [text for cell, text in texts.items() if cell not in lists and not spelling.number_text(text)]
    numbers = [number for text in texts.values() if (number := spelling.number_text(text))]
    separator = spelling.separator_of([*plain, *numbers]) if plain else None
    if separator:
        notes.separators.add(separator)
    labels = {
        cell: spelling.parts_of(text, separator) if separator and not spelling.number_text(text) else [text]
        for cell, text in texts.items()
    } | lists

    n_numbers = sum(counts[cell] for cell, given in labels.items() if all(map(_is_number_or_truth, given)))
    is_among_numbers = 2 * n_numbers > sum(counts[cell] for cell in labels)
    for mark in marks:
        if is_among_numbers or spelling.is_never_a_label(mark):
            labels[mark] = []
            notes.missing[mark] += counts[mark]
        else:
            labels[mark] = [mark]
            if mark.casefold() != "none":
                notes.kept[mark] += counts[mark]
    return labels


def _is_number_or_truth(label: str) -> bool:
    return bool(spelling.number_text(label)) or label.isdecimal() or label.casefold() in ("true", "false")
