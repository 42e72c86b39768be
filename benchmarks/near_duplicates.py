"""How many near-duplicates are found, beside exact Jaccard: `python -m benchmarks.near_duplicates DATA`."""

import re
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import triu
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.corpora import pararev_tables
from scirev.export.splits.families import families
from scirev.export.splits.sketches import comparable, with_sketches


def real_texts(data: Path) -> pl.Series:
    """Both sides of the annotated ParaRev pairs, and of the pairs from LaTeX sources."""
    pararev = pararev_tables(data)[0].collect()
    latex = pl.read_ndjson(data / "latex" / "model_labelled_pairs.jsonl")
    sides = (pararev["text_before"], pararev["text_after"], latex["before"], latex["after"])
    return pl.concat(sides).unique().sort()


def recall_by_similarity(data: Path) -> dict[float, tuple[int, float]]:
    """For each tenth of similarity from 0.2: the pairs of texts in it, and the share in one family."""
    texts = real_texts(data)
    found = with_sketches(pl.DataFrame({"text_before": texts, "text_after": ""}))
    family = families(found["before_signature"].to_numpy(), found["before_opening"].to_numpy())

    word_pairs = CountVectorizer(
        binary=True, analyzer=lambda text: pairwise([*re.findall(r"[^\W_]+", text), ""])
    )
    has = word_pairs.fit_transform(comparable(texts))
    sizes, shared = has.sum(axis=1).A1, triu(has @ has.T, k=1)
    tenths = np.minimum(10 * shared.data // (sizes[shared.row] + sizes[shared.col] - shared.data), 9)
    together = family[shared.row] == family[shared.col]
    return {n / 10: (int((tenths == n).sum()), float(together[tenths == n].mean())) for n in range(2, 10)}


if __name__ == "__main__":
    print("| Exact Jaccard | Pairs | In one family |\n| --- | --- | --- |")
    for least, (n_pairs, share) in recall_by_similarity(Path(sys.argv[1])).items():
        print(f"| {least:.1f} to {least + 0.1:.1f} | {n_pairs:,} | {share:.1%} |")
