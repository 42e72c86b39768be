"""Finds the papers that are copies of one another, such as a draft's dated snapshots, by their texts."""

import numpy as np
import polars as pl

from scirev.export.splits.boilerplate import MAX_PAPERS_PER_TEXT
from scirev.graphs.components import joined
from scirev.text.words import Integers

# Of the texts of the larger paper, so that a paper of little but a template does not link all others.
_LEAST_SHARE, _LEAST_SHARE_IF_DATED = 1 / 2, 1 / 4
_LEAST_TEXTS = 3
_DATE = r"(^|\D)(?:19|20)\d\d[-_.]?(?:0[1-9]|1[0-2])(?:[-_.]?[0-3]\d)?(\D|$)"


def joined_copies(units: Integers, texts: pl.DataFrame) -> Integers:
    """`texts` says which `family` occurs in which `unit`, and gives the name of its `paper`."""
    undated = pl.col("paper").str.replace(_DATE, "${1}${2}")
    texts = texts.drop_nulls().unique(["unit", "family"])
    names = texts.unique("unit").select("unit", undated=pl.when(undated != pl.col("paper")).then(undated))
    texts = texts.drop("paper")
    roots = _joined_if_alike(units, texts, names)
    # What is still in many papers once copies count as one is a template, and shows no copy.
    root = pl.lit(pl.Series(roots)).gather("unit").alias("root")
    own = texts.with_columns(root).filter(pl.col("root").n_unique().over("family") <= MAX_PAPERS_PER_TEXT)
    return roots if len(own) == len(texts) else _joined_if_alike(units, own.drop("root"), names)


def _joined_if_alike(units: Integers, texts: pl.DataFrame, names: pl.DataFrame) -> Integers:
    papers = texts.group_by("unit").len("size").join(names, on="unit", validate="1:1")
    shared = texts.filter(pl.len().over("family") > 1).sort("family", "unit")
    # Comparing each paper only with the next that has the text keeps the work linear.
    pairs = shared.select("unit", other=pl.col("unit").shift(-1).over("family")).drop_nulls().unique()
    share = pl.col("len") / pl.max_horizontal("size", "size_right")
    alike = (
        pairs.lazy()
        .join(shared.lazy(), on="unit")
        .join(shared.lazy(), left_on=["other", "family"], right_on=["unit", "family"], how="semi")
        .group_by("unit", "other")
        .len()
        .join(papers.lazy(), on="unit")
        .join(papers.lazy(), left_on="other", right_on="unit")
        .filter(
            ((share > _LEAST_SHARE) & (pl.col("len") >= _LEAST_TEXTS))
            | ((share > _LEAST_SHARE_IF_DATED) & (pl.col("undated") == pl.col("undated_right")))
        )
        .collect(engine="streaming")
    )
    return joined(units, *(np.asarray(alike[name], np.int64) for name in ("unit", "other")))
