"""Which revisions belong to one paper, so that no paper is on both sides of a split."""

import numpy as np
import polars as pl

from scirev.documents.paper_names import paper_names
from scirev.edits.tokens import Array
from scirev.text import digest


def papers_of(revisions: pl.DataFrame) -> pl.Series:
    """As `paper_names`, but a revision of no known paper is one of its own."""
    alone = pl.concat_str("dataset", "revision_id", separator="/")
    return revisions.select(paper=pl.coalesce(paper_names(revisions), alone)).to_series()


def paper_folds(papers: pl.Series, n_folds: int, seed: int) -> Array:
    """Each row's fold. Folds are about equally large, and do not depend on the order of the rows."""
    counts = papers.value_counts().iter_rows()
    sizes, fold_of = [0] * n_folds, {}
    for paper, count in sorted(counts, key=lambda row: digest(str(seed).encode(), row[0].encode())):
        fold_of[paper] = fold = sizes.index(min(sizes))
        sizes[fold] += count
    return np.array([fold_of[paper] for paper in papers], np.intp)
