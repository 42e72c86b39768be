"""The pairs in a sheet of ratings."""

from contextlib import suppress
from typing import Any

import jiter
import polars as pl

from scirev.ingest.containers.record import Record, field_name
from scirev.ingest.readers.base import Origin, extra_json
from scirev.ingest.readers.pairs import derived_id
from scirev.ingest.readers.ratings.layout import Layout, n_distinct
from scirev.ingest.readers.roles import bare, is_shown
from scirev.ingest.readers.vocabulary import REMARKS, is_generic, words

_UNCUT = Record(0, {})
_OF_TEXTS = frozenset(
    {"venue", "year", "split", "section", "domain", "source", "paper", "licence", "license"}
)


def with_texts(records: pl.DataFrame, layout: Layout, origin: Origin) -> pl.DataFrame:
    """Adds the texts and `extra`. A pair without an id gets the one that it would in a plain file."""
    sheet, roles = layout.sheet, layout.roles
    records = records.with_columns(
        text_before=sheet.columns[roles.before or ""], text_after=sheet.columns[roles.after or ""]
    )
    if not layout.item or not layout.answers:
        paper = "paper_id" if field_name(roles.paper or "") == "paper_id" else pl.lit(None)
        pairs = records.select("item_id", pl.col("text_before", "text_after").fill_null(""), paper)
        ids = [given or derived_id(*pair) for given, *pair in pairs.iter_rows()]
        records = records.with_columns(item_id=pl.Series(ids, dtype=pl.String))
    if not (columns := _further_columns(records, layout)):
        return records
    names = [field_name(bare(column)) for column in columns]
    extras = [
        extra_json(
            {name: decoded(cell) for name, cell in zip(names, cells, strict=True) if cell}, _UNCUT, origin
        )
        for cells in zip(*(sheet.columns[column] for column in columns), strict=True)
    ]
    return records.with_columns(extra=pl.Series(extras, dtype=pl.String))


def decoded(cell: str) -> Any:
    """An object can hold names, which are found by their keys."""
    if cell.startswith(("{", "[")):
        with suppress(ValueError):
            return jiter.from_json(cell.encode())
    return cell


def _further_columns(records: pl.DataFrame, layout: Layout) -> list[str]:
    """Those that describe the pair, and not an annotator or a rating."""
    sheet, roles = layout.sheet, layout.roles
    columns = [*layout.other_columns, *layout.item_parts]
    columns += [roles.paper] if roles.paper and field_name(roles.paper) != "paper_id" else []
    if not layout.answers:
        return columns
    if roles.crowd_answers:
        return list(filter(is_shown, columns))
    people = {answer.annotator for answer in layout.answers if answer.annotator}
    named_in = {answer.annotator_column for answer in layout.answers if answer.annotator_column}
    people.update(name for column in named_in for name in sheet.cells(column).drop_nulls().unique())
    name_words = {word for name in people for word in words(name)}
    pairs = records["item_id"], records["paper_id"]
    n_pairs = n_distinct(*pairs)

    def describes_pair(column: str) -> bool:
        if not is_generic(column) and (name_words | REMARKS).intersection(words(column)):
            return False
        if not named_in or layout.unpacked:
            return True
        if n_pairs < len(sheet):
            return n_distinct(*pairs, sheet.cells(column)) == n_pairs
        # With one rating of each pair, what never changes for an annotator may be about them.
        annotators = [sheet.cells(name) for name in named_in]
        is_personal = n_distinct(*annotators, sheet.cells(column)) == n_distinct(*annotators)
        return not is_personal or bool(_OF_TEXTS.intersection(words(column)))

    return [
        column
        for column in columns
        if not (roles.is_appen and column.startswith("_")) and describes_pair(column)
    ]
