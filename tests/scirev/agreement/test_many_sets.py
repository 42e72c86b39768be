"""Alpha where sets of labels seldom repeat, so that subsets are counted and large sets paired."""

import json
import random

import polars as pl
import pytest
from nltk.metrics import AnnotationTask, jaccard_distance, masi_distance

from benchmarks.agreement import write_tags
from benchmarks.timing import measure
from scirev.agreement import alpha, diagnose
from tests.driving import SCIREV


def ratings(n_items, n_annotators, sizes, n_tags):
    rng = random.Random(0)
    return [
        (
            f"a{annotator}",
            f"i{item}",
            frozenset(map("t{}".format, rng.sample(range(n_tags), rng.choice(sizes)))),
        )
        for item in range(n_items)
        for annotator in range(n_annotators)
    ]


def frame(rows):
    cells = [(annotator, item, json.dumps(sorted(labels))) for annotator, item, labels in rows]
    return pl.DataFrame(cells, ["annotator", "item", "label"], orient="row")


@pytest.mark.parametrize(
    "shape",
    [(400, 3, range(1, 13), 16), (3, 70, range(1, 6), 9), (40, 3, (1, 2, 3, 4, 200), 300)],
    ids=["every size, in several rounds", "crowds", "very large sets"],
)
def test_alpha_is_nltks(shape):
    rows = ratings(*shape)
    found = dict(alpha(frame(rows)).select("coefficient", "value").rows())
    assert found["alpha_masi"] == pytest.approx(AnnotationTask(rows, masi_distance).alpha(), abs=1e-10)
    assert found["alpha_jaccard"] == pytest.approx(AnnotationTask(rows, jaccard_distance).alpha(), abs=1e-10)


def test_alpha_without_an_annotator_is_that_of_the_others():
    rows = ratings(100, 3, range(1, 8), 12)
    found = diagnose(frame(rows))["annotator_agreement"].filter(annotator="a0")["alpha_without"].item()
    others = [row for row in rows if row[0] != "a0"]
    assert found == pytest.approx(AnnotationTask(others, masi_distance).alpha(), abs=1e-10)


def test_six_thousand_items_take_at_most_600_mb(tmp_path):
    command = [SCIREV, "agreement", write_tags(tmp_path / "tags.csv", 6000), "--view", "annotator_agreement"]
    assert measure(command, tmp_path / "work").megabytes <= 600
