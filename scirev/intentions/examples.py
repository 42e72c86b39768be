"""The annotated revisions, as arrays to learn from."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from scirev.documents.paper_names import PAPER_COLUMNS
from scirev.edits import compare
from scirev.edits.tokens import Array
from scirev.errors import ScirevError
from scirev.intentions.features import features_of
from scirev.intentions.papers import papers_of
from scirev.schema.labels import INTENTION

N_FOLDS = 5
MIN_REVISIONS = 50
_KEY = ["dataset", "revision_id"]


class TooFewAnnotations(ScirevError):
    """There is not enough to train a classifier on and to score it."""


@dataclass(frozen=True)
class Examples:
    # One row per revision: its key and its paper.
    revisions: pl.DataFrame
    features: Array
    # Of the same pair, read from the later text to the earlier.
    reversed_features: Array
    # One row per annotation: its row of `revisions`, and a flag for each label.
    revision: Array
    labels: Array

    def only(self, chosen: Array) -> Self:
        kept = chosen[self.revision]
        revision = (np.cumsum(chosen) - 1)[self.revision[kept]]
        features = self.features[chosen], self.reversed_features[chosen]
        return type(self)(self.revisions.filter(chosen), *features, revision, self.labels[kept])


def examples(revisions: pl.LazyFrame, annotations: pl.LazyFrame) -> Examples:
    """From the tables of these names, in any dataset. Raises TooFewAnnotations, whose message says why."""
    labels = pl.col("labels")
    given = (
        annotations.filter(question=INTENTION.name).select("dataset", labels, revision_id="item_id").collect()
    )
    known = given.filter(
        labels.list.len() > 0, labels.list.eval(pl.element().is_in(INTENTION.labels)).list.all()
    )
    pairs = (
        revisions.filter(~pl.col("is_truncated"))
        .join(known.lazy(), on=_KEY, how="semi")
        .select(*_KEY, "text_before", "text_after")
        .drop_nulls()
        .collect(engine="streaming")
        .sort(_KEY)
    )
    ids = revisions.select(PAPER_COLUMNS).collect(engine="streaming")
    papers = ids.select(*_KEY, papers_of(ids))
    pairs = pairs.join(papers, on=_KEY, how="left", validate="1:1", maintain_order="left")
    used = known.join(pairs.select(_KEY).with_row_index("row"), on=_KEY).sort("row", labels.list.join(","))

    n_papers = pairs["paper"].n_unique()
    if len(pairs) < MIN_REVISIONS or n_papers < N_FOLDS:
        reasons = {
            "have labels other than ParaRev's": len(given) - len(known),
            "are of truncated or unknown revisions": len(known) - len(used),
        }
        raise TooFewAnnotations(
            f"Training needs {MIN_REVISIONS} whole revisions of {N_FOLDS} papers with `{INTENTION.name}` "
            f"annotations; there are {len(pairs):,} of {n_papers:,}."
            + "".join(f" {n:,} annotations {reason}." for reason, n in reasons.items() if n)
        )
    backwards = pairs.select(text_before="text_after", text_after="text_before")
    forward, backward = (np.vstack(list(map(features_of, compare(way)))) for way in (pairs, backwards))
    flags = used.select(labels.list.contains(label).alias(label) for label in INTENTION.labels).to_numpy()
    return Examples(
        pairs.select(*_KEY, "paper"), forward, backward, used["row"].to_numpy().astype(np.intp), flags
    )
