"""The text that annotators saw, which tells items apart where their ids do not."""

import polars as pl

from scirev.ingest.readers.base import Origin
from scirev.ingest.readers.ratings.layout import Layout
from scirev.ingest.readers.ratings.profile import Profile
from scirev.ingest.readers.roles import is_shown
from scirev.text import digest, fold


def shown_digest(text: str) -> str:
    return digest(fold(text))


def digests(texts: pl.Series) -> pl.Series:
    distinct = texts.drop_nulls().unique()
    known = pl.Series(map(shown_digest, distinct), dtype=pl.String)
    return texts.replace(distinct, known)


def shown_column(layout: Layout) -> str | None:
    roles = layout.roles
    if roles.has_texts or roles.shown_text:
        return roles.shown_text
    inputs = filter(is_shown, roles.free)
    return next((column for column in inputs if Profile(layout.sheet.cells(column)).is_prose), None)


def with_restarted_ids(records: pl.DataFrame, layout: Layout, origin: Origin) -> pl.DataFrame:
    """Where one annotator rates two texts under one id, the second is `<id>#2`."""
    item = ["paper_id", "item_id"]
    annotator = layout.answers[0].annotator_column
    rated = records.select(
        *item,
        "question",
        "shown_digest",
        annotator=layout.sheet.cells(annotator) if annotator else pl.lit(""),
    ).with_row_index()
    n_texts = pl.col("shown_digest").drop_nulls().n_unique().over(*item, "question", "annotator")
    is_restarted = rated.select((n_texts > 1) & pl.col("item_id").is_not_null()).to_series()
    if not is_restarted.any():
        return records
    number = (
        rated.with_columns(
            pl.col("shown_digest").forward_fill().backward_fill().over(item), is_restarted=is_restarted
        )
        .with_columns(first=pl.col("index").min().over(*item, "shown_digest"))
        .select(
            pl.when(pl.col("is_restarted").any().over(item)).then(pl.col("first").rank("dense").over(item))
        )
        .to_series()
    )
    origin.say("Took rows with one id and different texts for different items: `<id>`, `<id>#2` and so on.")
    numbered = pl.format("{}#{}", "item_id", pl.lit(number))
    return records.with_columns(item_id=pl.when(number > 1).then(numbered).otherwise("item_id"))
