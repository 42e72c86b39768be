"""Why somebody rates an item more than once: another question, another label of a set, or a correction."""

import polars as pl

from scirev.errors import RefusedFile
from scirev.ingest.readers.base import Origin
from scirev.ingest.readers.ratings.layout import Layout, n_distinct
from scirev.ingest.readers.ratings.shown import shown_column
from scirev.ingest.readers.ratings.spelling import number_text
from scirev.ingest.readers.vocabulary import (
    ANSWERS,
    REFERENCES,
    REMARKS,
    TIMES,
    VARIANTS,
    is_criterion,
    words,
)
from scirev.privacy.person_fields import is_person_field

_KEY = ("question", "paper_id", "item_id", "pair", "annotator")
_TIMESTAMPS = frozenset({"timestamp", "date", "at", "submitted"})
_MAX_QUESTIONS = 30
_MIN_CONFLICTS = 4


def find_hidden_column(layout: Layout, origin: Origin) -> None:
    """Gives a role to a column that tells apart the rows of one annotator and item."""
    sheet, roles = layout.sheet, layout.roles
    item = [layout.item] if layout.item else [roles.before, roles.after]
    key_columns = [*item, layout.answers[0].annotator_column, layout.question, roles.paper]
    if not any(item) or not (others := layout.other_columns):
        return
    if shown := shown_column(layout):
        # Another text is another item, and never a question.
        others = [column for column in others if column != shown]
        key_columns += [] if sheet.cells(shown).has_nulls() else [shown]
    key = [sheet.cells(column) for column in key_columns if column]
    n_keys = n_distinct(*key)
    n_repeats = len(sheet) - n_keys
    if not n_repeats:
        return
    for column in others:
        cells, parts = sheet.cells(column), set(words(column))
        n_values = cells.n_unique()
        is_grouping = n_values <= min(_MAX_QUESTIONS, len(sheet) / 2) and not is_person_field(column)
        if not (is_grouping or parts & _TIMESTAMPS) or n_distinct(*key, cells) - n_keys < 0.9 * n_repeats:
            continue
        if parts & TIMES:
            layout.has_rounds = True
        elif parts & VARIANTS:
            layout.item_parts.append(column)
            origin.say(f"Took each `{column}` for an item of its own, with the id `<item>:<{column}>`.")
            return
        elif layout.question or parts & (REMARKS | REFERENCES):
            continue
        elif any(map(is_criterion, cells.drop_nulls().unique())) or (
            2 * n_repeats >= n_keys and not any(map(number_text, cells.drop_nulls().unique()))
        ):
            layout.question = column
            origin.say(f"Took `{column}` for the question, since it tells apart the ratings of one item.")
            return
        elif 2 * n_repeats >= n_keys:
            raise RefusedFile(
                f"annotators rate items more than once, and {layout.public_name(column)} tells those "
                f"rows apart. Give {layout.setting('question', column)} if it is the question, "
                f"or {layout.setting('ignore', column)} to keep the last rating"
            )


def with_sets(ratings: pl.DataFrame, has_rounds: bool, origin: Origin) -> pl.DataFrame:
    """Where there is a row for each label, gives each of those rows the whole set."""
    key = [column for column in _KEY if column in ratings]
    hashes = ratings.select(key).hash_rows()
    n_keys = hashes.n_unique()
    if n_keys == len(ratings):
        return ratings
    repeated = (
        ratings.filter(hashes.is_duplicated())
        .group_by(key)
        .agg(
            merged=pl.col("labels").explode().unique().sort(),
            n_rows=pl.len(),
            n_answers=pl.col("labels").n_unique(),
            has_lists=pl.col("labels").list.len().max() > 1,
            is_adjacent=pl.col("row").max() - pl.col("row").min() < pl.len(),
        )
    )
    conflicts = repeated.filter(pl.col("n_answers") > 1)
    if conflicts.is_empty():
        return ratings
    if not has_rounds and _are_sets(repeated, conflicts, n_keys):
        origin.say(
            f"Took several rows of one annotator and item for a set of labels (cases: {len(conflicts):,})."
        )
        sets = conflicts.select(*key, "merged")
        joined = ratings.join(
            sets, on=key, how="left", nulls_equal=True, validate="m:1", maintain_order="left"
        )
        return joined.with_columns(labels=pl.coalesce("merged", "labels")).drop("merged")
    is_widespread = len(conflicts) >= _MIN_CONFLICTS and 2 * len(conflicts) >= n_keys
    if is_widespread and not has_rounds and not origin.hints.columns:
        raise RefusedFile(
            "annotators rate most items more than once, with different labels, and no column tells why. "
            "Add a column `question`, or keep the last rating by giving --columns item=COLUMN"
        )
    origin.say(
        f"Took the later of an annotator's labels for an item as a correction (cases: {len(conflicts):,})."
    )
    return ratings


def _are_sets(repeated: pl.DataFrame, conflicts: pl.DataFrame, n_keys: int) -> bool:
    # A set names no label twice, and does not hold both yes and no.
    n_restated = (repeated["n_rows"] > repeated["n_answers"]).sum()
    labels = conflicts["merged"].explode().unique()
    is_exclusive = all(label.casefold() in ANSWERS for label in labels)
    if len(conflicts) < 2 or 5 * n_restated > len(repeated) or is_exclusive or conflicts["has_lists"].any():
        return False
    n_echoed = conflicts.select(pl.exclude("annotator", "n_rows", "is_adjacent")).is_duplicated().sum()
    is_echoed = 2 * n_echoed >= len(conflicts)
    is_adjacent = conflicts["is_adjacent"].sum() >= 0.9 * len(conflicts)
    if all(map(number_text, labels)):
        # Two scores of an item are likelier the answers to two questions, which come for every item.
        is_uneven = len(repeated) < n_keys or repeated["n_rows"].n_unique() > 1
        return is_adjacent and is_echoed and is_uneven and not n_restated and len(conflicts) >= _MIN_CONFLICTS
    is_common = len(conflicts) >= _MIN_CONFLICTS and 4 * len(conflicts) >= n_keys
    # A second round, stacked under the first, rates nearly everything once more.
    is_stacked = len(repeated) >= 0.8 * n_keys and repeated["n_rows"].n_unique() == 1
    return (is_adjacent and (is_echoed or 10 * len(conflicts) >= n_keys)) or (
        is_common and not is_stacked and (is_echoed or not n_restated)
    )
