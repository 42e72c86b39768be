"""Rows among the ratings that are none."""

import math

import polars as pl

from scirev.ingest.readers.base import Origin
from scirev.ingest.readers.ratings.layout import Layout
from scirev.ingest.readers.ratings.profile import Profile
from scirev.ingest.readers.vocabulary import ITEMS, SUMMARIES, USUAL_ITEMS, key_of, named, words

FURTHER_HEADER = "a further header row, as survey tools write"
SUMMARY = "a row of totals or averages"
REJECTED = "the crowd platform marks this work as rejected"
FILLED_DOWN = "Took each empty cell of `{}` to repeat the one above it."

_SUMMARY = (
    rf"(?i)^\W*(?:(?:grand|overall|column|percent|raw|cohen'?s|fleiss'?|krippendorff'?s)\W+)?"
    rf"(?:{'|'.join(sorted(SUMMARIES))}|overall|standard deviation)"
    r"(?:\W+(?:scores?|ratings?|values?|dev|count|agreement|(?:of|per|by|for|across|over) .*|\(.*\)))*\W*$"
)
# Max and SD can be people.
_MEAN_ANNOTATOR = r"(?i)^(?:total|mean|average|avg|median)\W*$"
# Nobody adds totals by hand to the middle of a longer table.
_SEARCHED_ROWS = 20_000
_MIN_WORDS_OF_QUESTION = 3
_HEADER_ROWS = 2
_MIN_SUMMED_ROWS = 3


def drop_further_headers(layout: Layout) -> None:
    """Qualtrics repeats the questions and adds their `ImportId`; SurveyMonkey writes `Response`."""
    sheet = layout.sheet
    n_rows = 0
    for row in range(min(_HEADER_ROWS, len(sheet) - 1)):
        cells = {column: cell for column, values in sheet.columns.items() if (cell := values[row])}
        is_marked = any(cell.startswith('{"ImportId"') for cell in cells.values())
        if is_marked or (row == 0 and _is_like_header(cells, layout)):
            n_rows = row + 1
    if n_rows:
        layout.put_aside(pl.int_range(len(sheet), eager=True) < n_rows, FURTHER_HEADER)


def _is_like_header(cells: dict[str, str], layout: Layout) -> bool:
    keys = [*layout.roles.items[:1], *layout.roles.annotators[:1]]
    if not all(column in cells for column in keys):
        return any(cell in ("Response", "Open-Ended Response") for cell in cells.values())
    return bool(keys) and (all(_restates(column, cells[column]) for column in keys) or _asks(layout, keys[0]))


def _restates(column: str, cell: str) -> bool:
    """As `Response ID` does `ResponseId`, and `Your rater` does `rater`."""
    is_alike = key_of(cell) in (key_of(column), *ITEMS, *USUAL_ITEMS) or key_of(column) in words(cell)[1:]
    return is_alike and not any(map(str.isdigit, cell))


def _asks(layout: Layout, column: str) -> bool:
    """Whether a sentence stands above the ids."""
    first, *others = layout.sheet.cells(column).head(_SEARCHED_ROWS).drop_nulls().to_list() or [""]
    is_sentence = len(first.split()) >= _MIN_WORDS_OF_QUESTION
    return (
        is_sentence
        and len(others) > _HEADER_ROWS
        and all(" " not in cell and not cell.isalpha() for cell in others)
    )


def drop_rejected(layout: Layout) -> None:
    columns = layout.roles.free
    for column in named(columns, ("assignment_status",)):
        statuses = layout.sheet.cells(column).str.to_lowercase()
        layout.put_aside(statuses.is_in(["rejected", "expired", "skipped"]), REJECTED)
    if layout.roles.is_appen and "_tainted" in columns:
        layout.put_aside(layout.sheet.cells("_tainted").str.to_lowercase() == "true", REJECTED)


def drop_summaries(layout: Layout, origin: Origin) -> None:
    keys = [*filter(None, [layout.item]), *layout.roles.annotators[:1]]
    for column in keys:
        cells = layout.sheet.cells(column)
        names = cells.tail(_SEARCHED_ROWS).unique().drop_nulls()
        summaries = names.filter(names.str.contains(_SUMMARY if column == layout.item else _MEAN_ANNOTATOR))
        if len(summaries) in (0, len(names)):
            continue
        is_summary = cells.is_in(summaries.to_list()).fill_null(False)
        # Where the items are words, `mean` can be one of them, unless it stands at the foot of the table.
        if column == layout.item and not cells.filter(~is_summary).drop_nulls().str.contains(r"\d").all():
            is_foot = (is_summary | cells.is_null()).cast(pl.Int8).cum_min(reverse=True) == 1
            is_summary &= is_foot & _holds_number(layout, column)
        _drop(layout, is_summary, cells, origin)
    if layout.item and not layout.roles.annotators and _ends_with_sums(layout):
        is_last = layout.sheet.rows == layout.sheet.rows[-1]
        _drop(layout, is_last, layout.sheet.cells(layout.item), origin)


def _drop(layout: Layout, is_summary: pl.Series, cells: pl.Series, origin: Origin) -> None:
    for name in cells.filter(is_summary).drop_nulls().unique(maintain_order=True):
        origin.say(f"Took the row `{name}` for totals or averages, and not for ratings.")
    layout.put_aside(is_summary, SUMMARY)


def _holds_number(layout: Layout, item: str) -> pl.Series:
    others = (layout.sheet.cells(column) for column in layout.sheet.columns if column != item)
    return pl.select(pl.any_horizontal(cells.str.contains(r"^-?[\d.,]+%?$") for cells in others)).to_series()


def _ends_with_sums(layout: Layout) -> bool:
    """Whatever that row is called."""
    if len(layout.sheet) <= _MIN_SUMMED_ROWS:
        return False
    n_summed = 0
    for cells in map(layout.sheet.cells, layout.other_columns):
        if cells[-1] and Profile(cells.tail(2)).is_numeric:
            numbers = cells.str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
            last, above = numbers[-1] or 0, numbers.head(-1)
            if not math.isclose(last, above.sum()) or not (above < last).all():
                return False
            n_summed += 1
    return n_summed > 1


def fill_down(layout: Layout, column: str, origin: Origin) -> None:
    cells = layout.sheet.cells(column)
    if is_written_once(cells):
        layout.sheet = layout.sheet.with_column(column, cells.forward_fill())
        origin.say(FILLED_DOWN.format(column))


def is_written_once(cells: pl.Series) -> bool:
    """Whether each value stands only above its run of rows, as merged cells come out in CSV."""
    filled = cells.drop_nulls()
    is_sparse = len(filled) > 1 and 2 * len(filled) <= len(cells) and cells[0] is not None
    return is_sparse and not (filled == filled.shift()).any()
