"""Joins papers that share a text, but not so many that one group swallows the corpus."""

import numpy as np
import polars as pl

from scirev.graphs.components import joined
from scirev.text.words import Integers

MAX_PAPERS_PER_TEXT = 5
MAX_PAPERS_PER_GROUP = 20
# A revision or paragraph of no known paper weighs 1.
PAPER_WEIGHT = 20


def joined_by_texts(units: Integers, weights: Integers, texts: pl.DataFrame) -> tuple[Integers, list[int]]:
    """Each revision's group, and the families that are boilerplate.

    A unit is a paper, or else a paragraph or a revision, and goes by its first revision. `texts` says
    which `family` occurs in which `unit`. The rarest families join their units first.
    """
    shared = (
        texts.unique()
        .filter(pl.len().over("family") > 1)
        .with_columns(weight=pl.lit(pl.Series(weights)).gather("unit"))
        .group_by("family")
        .agg("unit", pl.sum("weight"))
        .sort("weight", "family")
    )
    # Whether a text links its units depends on the links before it, so these are no plain components.
    parents: dict[int, int] = {}
    group_weights, boilerplate = weights.tolist(), []

    def root(unit: int) -> int:
        while unit in parents:
            unit = parents[unit]
        return unit

    for family, its_units, weight in shared.iter_rows():
        roots = set(map(root, its_units))
        if len(roots) == 1:
            continue
        together = sum(group_weights[unit] for unit in roots)
        if weight > MAX_PAPERS_PER_TEXT * PAPER_WEIGHT or together > MAX_PAPERS_PER_GROUP * PAPER_WEIGHT:
            boilerplate.append(family)
            continue
        heaviest = max(roots, key=group_weights.__getitem__)
        parents.update(dict.fromkeys(roots - {heaviest}, heaviest))
        group_weights[heaviest] = together
    return joined(units, np.fromiter(parents, np.int64), np.fromiter(parents.values(), np.int64)), boilerplate
