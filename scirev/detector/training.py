"""Fits the detector: the mean log-odds of a logistic regression and of boosted trees."""

from typing import Any

import numpy as np
import polars as pl
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from scirev.detector.features import features
from scirev.detector.model import TREE_DEPTH, Model
from scirev.detector.rarity import Rarity, stem_shares
from scirev.intentions.papers import paper_folds
from scirev.text.words import Floats, is_unchanged

_N_TREES, _LEARNING_RATE = 200, 0.04
_DIGITS = 5


def train(pairs: pl.DataFrame) -> Model:
    """`pairs` has `before`, `after` and `is_revision`."""
    # An unchanged text is ruled out beforehand, and would only teach that close texts are no revisions.
    pairs = pairs.filter([not is_unchanged(*texts) for texts in pairs.select("before", "after").iter_rows()])
    befores, afters, labels = pairs["before"].to_list(), pairs["after"].to_list(), pairs["is_revision"]
    shares = stem_shares(sorted({*befores, *afters}))
    found = features(befores, afters, Rarity(shares))
    inputs = np.column_stack(list(found.values()))

    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-9
    linear = LogisticRegression(C=0.2, max_iter=1000).fit((inputs - mean) / spread, labels.to_numpy())
    weights = linear.coef_[0] / spread
    boosted = GradientBoostingClassifier(
        init="zero",
        n_estimators=_N_TREES,
        learning_rate=_LEARNING_RATE,
        max_depth=TREE_DEPTH,
        min_samples_leaf=10,
        subsample=0.5,
        max_features=0.15,
        random_state=0,
    ).fit(inputs, labels.to_numpy())
    tested, cuts, values = zip(*(_completed(stage.tree_) for stage in boosted.estimators_[:, 0]), strict=True)
    return Model(
        shares,
        round(float(linear.intercept_[0] - weights @ mean) / 2, _DIGITS),
        dict(zip(found, (weights / 2).round(_DIGITS).tolist(), strict=True)),
        list(tested),
        np.round(cuts, _DIGITS).tolist(),
        (np.array(values) * _LEARNING_RATE / 2).round(_DIGITS).tolist(),
    )


def unseen_scores(pairs: pl.DataFrame, n_folds: int, seed: int) -> Floats:
    """Each pair's score from a model that was trained without its `paper_id`."""
    folds, scores = paper_folds(pairs["paper_id"], n_folds, seed), np.zeros(len(pairs))
    for fold in range(n_folds):
        held_out = pairs.filter(folds == fold)
        model = train(pairs.filter(folds != fold))
        scores[folds == fold] = model.judge(held_out["before"].to_list(), held_out["after"].to_list())[1]
    return scores


def _completed(tree: Any) -> tuple[list[int], list[float], list[float]]:
    """A tree's tests, cuts and leaves by level. An early leaf stands in for both its children."""
    nodes = [0]
    for place in range(2**TREE_DEPTH - 1):
        node = nodes[place]
        is_leaf = tree.children_left[node] < 0
        nodes += [node, node] if is_leaf else [tree.children_left[node], tree.children_right[node]]
    inner, leaves = nodes[: 2**TREE_DEPTH - 1], nodes[2**TREE_DEPTH - 1 :]
    return (
        tree.feature[inner].clip(0).tolist(),
        tree.threshold[inner].tolist(),
        tree.value[leaves, 0, 0].tolist(),
    )
