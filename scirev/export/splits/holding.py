"""What earlier assignments require of each row. A row that cannot meet all of it gets no split."""

import numpy as np
import polars as pl

from scirev.export.splits.groups import both_sides, families_of, with_sides, with_units
from scirev.export.splits.record import PAPER_KEYS, TRAIN, SplitRecord, SplitSets
from scirev.export.splits.sketches import SIDES
from scirev.text.words import Integers


def with_families(rows: pl.DataFrame, record: SplitRecord) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each side's `family` in place of its sketch; and the `key` and `family` of all texts, gone too."""
    keys = both_sides(rows, "key")
    gone = record.texts_other_than(keys)
    family = families_of(rows, gone)
    rows = with_sides(rows.drop(pl.selectors.ends_with("_signature", "_opening")), "family", family)
    return rows, pl.DataFrame({"key": pl.concat([keys, gone["key"]]), "family": family})


def with_claims(rows: pl.DataFrame, texts: pl.DataFrame, record: SplitRecord) -> pl.DataFrame:
    """Adds for each side the split it `was` in, and the splits that lay a `claim` to it.

    Where new texts link old ones of several splits, the old of each split are a `branch` of the family.
    """
    family, was = texts["family"].to_numpy(), record.splits_of(texts["key"])
    of_family = _union(family, was)
    linked = np.flatnonzero(_are_several(of_family))
    _, first, which = np.unique(family[linked] << 3 | was[linked], return_index=True, return_inverse=True)
    branch = family.copy()
    branch[linked] = linked[first][which]
    fields = {"branch": branch, "was": was, "claim": np.where(was, was, of_family)}
    for field, values in fields.items():
        rows = with_sides(rows, field, values)
    return rows


def with_wishes(rows: pl.DataFrame, record: SplitRecord) -> pl.DataFrame:
    """Adds `wish`: the splits of the row's unit, or else of its group. It is 0 in a group that is new."""
    unit, group, is_boilerplate = (rows[name].to_numpy() for name in ("unit", "group", "is_boilerplate"))
    is_old = rows.select(
        pl.all_horizontal(pl.col(f"{side}_was").fill_null(TRAIN) > 0 for side in SIDES)
    ).to_series()
    was = _of_either_side(rows, "was")
    was = was * (is_old.to_numpy() & ~_are_several(was))
    # The surest sign decides: the same rows under this name, the same rows under another, the name alone.
    signs = (
        was * (record.splits_of(rows["row_key"]) > 0),
        was * ~is_boilerplate,
        np.bitwise_or(*(record.splits_of(rows[name]) for name in PAPER_KEYS)),
    )
    of_unit, own = np.zeros((2, len(rows)), np.uint8)
    for sign in signs:
        is_open = of_unit == 0
        of_unit[is_open] = _union(unit, sign)[is_open]
        if sign is not signs[-1]:
            own[is_open] = sign[is_open]
    rare_claims = rows.with_columns(
        pl.col(f"{side}_claim") * ~pl.col(f"{side}_is_boilerplate") for side in SIDES
    )
    of_group = _union(group, of_unit | _of_either_side(rare_claims, "claim"))
    wish = np.select([own > 0, of_unit > 0], [own, of_unit], of_group)
    return rows.with_columns(wish=wish, is_old=was > 0, is_torn=_are_several(of_unit))


def granted(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `bit`: the wish, if it is one split that no text of the row rules out."""
    wish = rows["wish"].to_numpy()
    is_template = (rows["is_boilerplate"] & ~rows["is_old"]).to_numpy()
    is_barred = is_template & (wish != TRAIN)
    bit = wish * ~(_are_several(wish | _of_either_side(rows, "claim")) | is_barred)
    # New rows of two splits can bring the same new text.
    branch = both_sides(rows, "branch").fill_null(-1).to_numpy()
    clashes = _are_several(_union(branch, np.tile(bit, len(SIDES)) * (branch >= 0)))
    return rows.with_columns(bit=bit * ~clashes.reshape(len(SIDES), -1).any(axis=0), is_barred=is_barred)


def with_whole_papers(rows: pl.DataFrame) -> pl.DataFrame:
    """Old rows of several splits can turn out to be one paper. Then those furthest from training stay.

    A row that is left out no longer links two versions, so `paper` is named anew.
    """
    rows = rows.with_row_index("row")
    while rows["is_torn"].any() or _has_idle_links(rows):
        placed = with_units(rows.filter(pl.col("bit") > 0))
        losers = placed.filter(pl.col("bit") < pl.col("bit").max().over("unit"))
        if losers.is_empty():
            return rows.update(placed.select("row", "paper"), on="row").drop("row")
        rows = rows.with_columns(bit=pl.col("bit") * ~pl.col("row").is_in(losers["row"].implode()))
    return rows.drop("row")


def _has_idle_links(rows: pl.DataFrame) -> bool:
    return bool(((rows["bit"] == 0) & rows["later_version_key"].is_not_null()).any())


def _of_either_side(rows: pl.DataFrame, field: str) -> SplitSets:
    before, after = (rows[f"{side}_{field}"].fill_null(0).to_numpy() for side in SIDES)
    return np.asarray(before | after, np.uint8)


def _union(labels: Integers, splits: SplitSets) -> SplitSets:
    """For each element, the splits of all that have its label."""
    found = np.zeros(labels.max(initial=0) + 2, np.uint8)
    np.bitwise_or.at(found, labels, splits)
    return found[labels]


def _are_several(splits: SplitSets) -> np.ndarray:
    return np.asarray(np.bitwise_count(splits) > 1)
