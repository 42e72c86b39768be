"""From sheets to raw rows. Each record is loaded or quarantined, never both."""

from collections.abc import Collection

import polars as pl

from scirev.errors import NotAnInput, RefusedFile
from scirev.ingest.containers.record import field_name
from scirev.ingest.containers.sheet import Sheet
from scirev.ingest.readers.base import Origin, TableRows
from scirev.ingest.readers.pairs import NO_TEXT
from scirev.ingest.readers.ratings.labels import DEFAULT_QUESTION, MISSING_RATING, with_labels
from scirev.ingest.readers.ratings.layout import Answer, Layout
from scirev.ingest.readers.ratings.repeats import with_sets
from scirev.ingest.readers.ratings.shown import digests, shown_column, with_restarted_ids
from scirev.ingest.readers.ratings.texts import with_texts
from scirev.ingest.readers.ratings.workbook import is_blank, layouts_of
from scirev.ingest.readers.vocabulary import is_generic, words
from scirev.schema.raw import Annotation, Quarantined, Revision, Unscored

_NO_ITEM, _NO_ANNOTATOR, _UNRATED = "`item` is empty", "`annotator` is empty", "no annotator gave a label"
_TEMPLATE = "it is a template in which nobody has filled in a label"
_NOTHING = pl.lit(None, pl.String)
_RECORDS = pl.Schema(
    {"row": pl.Int64}
    | dict.fromkeys(
        ("item_id", "paper_id", "question", "text_before", "text_after", "extra", "if_unrated"), pl.String
    )
)
_RATINGS = pl.Schema(
    {"row": pl.Int64} | dict.fromkeys(("item_id", "paper_id", "question", "annotator", "cell"), pl.String)
)


def convert(sheets: list[Sheet], origin: Origin) -> TableRows:
    layouts = _filled_layouts(sheets, origin)
    filled = [(layout, _records(layout, origin)) for layout in layouts if len(layout.sheet)]
    records = _joined(_RECORDS, [own for _, own in filled])
    ratings = _joined(
        _RATINGS, [_ratings(layout, own, answer) for layout, own in filled for answer in layout.answers]
    )
    if not ratings["row"].is_sorted():
        ratings = ratings.sort("row", maintain_order=True)
    questions = {answer.question: None for layout in layouts for answer in layout.answers if answer.question}
    ratings = _with_pseudonyms(with_labels(ratings, origin), questions, origin)

    has_pair = pl.any_horizontal(pl.col("text_before", "text_after").str.strip_chars() != "")
    pairs = records.drop_nulls(["item_id", "text_before", "text_after"]).filter(has_pair)
    ratings, bad = _sorted_out(ratings, records, pairs)
    set_aside = [rows for layout in layouts for rows in layout.set_aside]
    frames = {
        Annotation: with_sets(ratings, any(layout.has_rounds for layout in layouts), origin).with_columns(
            slot="annotator"
        ),
        Revision: _without(pairs, bad).rename({"item_id": "revision_id"}),
        Quarantined: pl.concat([bad, *set_aside]),
        Unscored: _unread_columns(layouts),
    }
    return TableRows(frames, frozenset(field for layout in layouts for field in _public_fields(layout)))


def _filled_layouts(sheets: list[Sheet], origin: Origin) -> list[Layout]:
    is_template = all(is_blank(sheet, origin.hints) for sheet in sheets)
    try:
        layouts = layouts_of(sheets, origin)
    except RefusedFile as refusal:
        if is_template:
            raise NotAnInput(_TEMPLATE) from refusal
        raise
    is_rated = any(
        not layout.sheet.is_empty(answer.column) for layout in layouts for answer in layout.answers
    )
    if is_template and not is_rated and not origin.hints.is_named:
        raise NotAnInput(_TEMPLATE)
    return layouts


def _joined(schema: pl.Schema, frames: list[pl.DataFrame]) -> pl.DataFrame:
    if len(frames) != 1:
        return pl.concat([pl.DataFrame(schema=schema), *frames], how="diagonal_relaxed")
    # A constant takes no memory until it is concatenated.
    return frames[0].with_columns(
        pl.lit(None, kind).alias(name) for name, kind in schema.items() if name not in frames[0]
    )


def _records(layout: Layout, origin: Origin) -> pl.DataFrame:
    """What holds for all the ratings in each row."""
    sheet, roles = layout.sheet, layout.roles
    row_numbers = _NOTHING if roles.has_texts else (pl.int_range(pl.len()) + 1).cast(pl.String)
    is_wide = len(layout.answers) > 1 and not layout.answers[0].annotator_column
    records = sheet.rows.to_frame().with_columns(
        item_id=sheet.ids(layout.item) if layout.item else row_numbers,
        paper_id=sheet.ids(roles.paper) if roles.paper else _NOTHING,
        question=sheet.cells(layout.question) if layout.question else _NOTHING,
        if_unrated=pl.lit(_UNRATED if is_wide else MISSING_RATING if layout.answers else NO_TEXT),
    )
    if roles.has_texts:
        records = with_texts(records, layout, origin)
        # Pairs that share an id get their own later, so their labels must not be joined before that.
        before = sheet.cells(roles.before or "")
        records = records.with_columns(pair=pl.lit(before).forward_fill().hash())
    for column in layout.item_parts:
        records = records.with_columns(pl.col("item_id") + ":" + pl.lit(sheet.ids(column).fill_null("")))
    if (shown := shown_column(layout)) and layout.answers and not layout.answers[0].item:
        records = records.with_columns(shown_digest=digests(sheet.cells(shown)))
        records = with_restarted_ids(records, layout, origin)
    return records


def _ratings(layout: Layout, records: pl.DataFrame, answer: Answer) -> pl.DataFrame:
    sheet = layout.sheet
    question = pl.col("question")
    if answer.question:
        question = pl.concat_str(question, pl.lit(answer.question), separator=":", ignore_nulls=True)
    ratings = records.select(
        "row",
        "paper_id",
        pl.col("^(shown_digest|pair)$"),
        item_id=pl.lit(answer.item) if answer.item else pl.col("item_id"),
        question=question.fill_null(DEFAULT_QUESTION)
        if layout.question
        else pl.lit(answer.question or DEFAULT_QUESTION),
        annotator=sheet.ids(answer.annotator_column)
        if answer.annotator_column
        else pl.lit(answer.annotator, pl.String),
        cell=sheet.cells(answer.column),
    )
    return ratings.drop_nulls("cell") if len(layout.answers) > 1 else ratings


def _with_pseudonyms(ratings: pl.DataFrame, questions: Collection[str], origin: Origin) -> pl.DataFrame:
    names = ratings["annotator"].unique(maintain_order=True).drop_nulls()
    renamed = {name: alias for name in names if (alias := origin.pseudonyms.of(name)) != name}
    if not renamed:
        return ratings
    ratings = ratings.with_columns(pl.col("annotator").replace(renamed))
    name_words = set(map(words, renamed))
    # A question that comes from the name of a column or a sheet can be named after somebody.
    hidden = {
        question: f"question_{number}"
        for number, question in enumerate(questions, start=1)
        if not is_generic(question) and _holds_any(words(question), name_words)
    }
    return ratings.with_columns(pl.col("question").replace(hidden)) if hidden else ratings


def _holds_any(parts: tuple[str, ...], names: Collection[tuple[str, ...]]) -> bool:
    return any(parts[start : start + size] in names for start in range(len(parts)) for size in (1, 2, 3))


def _sorted_out(
    ratings: pl.DataFrame, records: pl.DataFrame, pairs: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The sound ratings, and the records for quarantine. One bad cell puts its whole row there."""
    is_given = pl.col("reason").ne_missing(MISSING_RATING)
    ratings = ratings.with_columns(
        reason=pl.when(pl.col("item_id").is_null())
        .then(pl.lit(_NO_ITEM))
        .when(pl.col("annotator").is_null() & is_given)
        .then(pl.lit(_NO_ANNOTATOR))
        .otherwise("reason")
    )
    faulty = ratings.filter(pl.col("reason").is_not_null())
    bad = faulty.filter(is_given).unique("row", keep="first").select("row", "reason")
    good = _without(ratings.filter(pl.col("reason").is_null()), bad) if len(faulty) else ratings

    is_settled = pl.repeat(False, records["row"][-1] + 1 if len(records) else 0, eager=True)
    for rows in (good, bad, pairs):
        is_settled.scatter(rows["row"], True)
    unrated = records.filter(~is_settled.gather(records["row"])).select(
        "row", reason=pl.when(pl.col("item_id").is_null()).then(pl.lit(_NO_ITEM)).otherwise("if_unrated")
    )
    return good, pl.concat([bad, unrated])


def _without(rows: pl.DataFrame, bad: pl.DataFrame) -> pl.DataFrame:
    return rows.join(bad, on="row", how="anti", maintain_order="left") if len(bad) else rows


def _unread_columns(layouts: list[Layout]) -> pl.DataFrame:
    notes = [
        (layout.sheet.rows[0], "column", f"{layout.public_name(column)}: not an annotator, {reason}")
        for layout in layouts
        if len(layout.sheet) and not layout.roles.has_texts
        for column, reason in layout.unread.items()
    ]
    return pl.DataFrame(notes, {"row": pl.Int64, "kind": pl.String, "detail": pl.String}, orient="row")


def _public_fields(layout: Layout) -> list[str]:
    """The columns whose names and values can be shown in quarantine."""
    roles = layout.roles
    labels = [answer.column for answer in layout.answers if answer.annotator_column]
    columns = filter(None, (layout.item, layout.question, roles.paper, *labels))
    return [
        *(field_name(column) for column in columns if is_generic(column) or column in roles.items),
        "before",
        "after",
    ]
