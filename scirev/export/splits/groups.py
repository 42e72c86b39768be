"""Puts revisions into the groups that a split must keep together."""

import numpy as np
import polars as pl

from scirev.documents.paper_names import PAPER_COLUMNS, paper_names
from scirev.export.splits.boilerplate import PAPER_WEIGHT, joined_by_texts
from scirev.export.splits.copies import joined_copies
from scirev.export.splits.families import families
from scirev.export.splits.sketches import SIDES
from scirev.graphs.components import joined_by_key
from scirev.schema.splits import SPLITS
from scirev.text.words import Integers

KEY = list(SPLITS.key)


def in_order(revisions: pl.LazyFrame, candidates: pl.LazyFrame, sketches: pl.LazyFrame) -> pl.DataFrame:
    """All that groups depend on, in an order that does not depend on that of the inputs."""
    return (
        revisions.select(PAPER_COLUMNS)
        .join(candidates.select(*KEY, "paragraph_id"), on=KEY, how="left", validate="1:1")
        .join(sketches, on=KEY, validate="1:1")
        .sort(KEY)
        .collect()
    )


def both_sides(rows: pl.DataFrame, field: str) -> pl.Series:
    return pl.concat([rows[f"{side}_{field}"] for side in SIDES])


def with_sides(rows: pl.DataFrame, field: str, values: np.ndarray) -> pl.DataFrame:
    """The inverse of `both_sides`, with NULL for a blank text. Further values are passed over."""
    return rows.with_columns(
        pl.when(pl.col(f"{side}_digest").is_not_null())
        .then(pl.Series(values[place * len(rows) : (place + 1) * len(rows)]))
        .alias(f"{side}_{field}")
        for place, side in enumerate(SIDES)
    )


def families_of(rows: pl.DataFrame, further_texts: pl.DataFrame) -> Integers:
    """Of `both_sides`, and then of the further texts."""
    signatures, openings = (
        pl.concat([both_sides(rows, field), further_texts[field]]).to_numpy()
        for field in ("signature", "opening")
    )
    return families(signatures, openings)


def with_units(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `paper`, and `unit`: the first row of the paper, else of the paragraph, else the row itself."""
    rows = rows.with_columns(paper=paper_names(rows))
    units: Integers = np.arange(len(rows))
    for name in (pl.col("paper"), pl.concat_str("dataset", "paragraph_id", separator="/")):
        units = joined_by_key(units, rows.select(name.rank("dense").fill_null(0)).to_series().to_numpy())
    return rows.with_columns(unit=units)


def with_copies_as_one(rows: pl.DataFrame) -> pl.DataFrame:
    # Hidden text is left aside, since a template's comments outlast its live text.
    texts = rows.select("unit", "paper", family="after_family")
    return rows.with_columns(unit=joined_copies(rows["unit"].to_numpy(), texts))


def with_groups(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `group`, and whether each side and the row `is_boilerplate`."""
    units = rows["unit"].to_numpy()
    weights = np.ones(len(rows), np.int64)
    weights[units[rows["paper"].is_not_null().to_numpy()]] = PAPER_WEIGHT
    texts = pl.concat(rows.select("unit", family=f"{side}_family") for side in SIDES).drop_nulls()
    groups, boilerplate = joined_by_texts(units, weights, texts)
    sides = {
        f"{side}_is_boilerplate": pl.col(f"{side}_family").is_in(boilerplate).fill_null(False)
        for side in SIDES
    }
    return rows.with_columns(group=groups, **sides).with_columns(is_boilerplate=pl.any_horizontal(*sides))


def group_name() -> pl.Expr:
    first_revision = pl.concat_str("dataset", "revision_id", separator="/").first().over("group")
    return pl.coalesce(pl.col("paper").min().over("group"), first_revision)
