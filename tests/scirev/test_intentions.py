import pickle
import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from sklearn.metrics import f1_score

from benchmarks.corpora import pararev_tables
from scirev import intentions
from scirev.documents.paper_names import PAPER_COLUMNS
from scirev.intentions.papers import paper_folds, papers_of
from scirev.intentions.scores import f1_scores


def made_up(n, seed=0):
    """A third each of additions, deletions and changes of one word."""
    rng = random.Random(seed)

    def sentence():
        return (
            " ".join("".join(rng.choices("abcdefgh", k=6)) for _ in range(rng.randint(8, 16))).capitalize()
            + "."
        )

    rows = []
    for number in range(n):
        short = f"{sentence()} {sentence()}"
        longer = f"{short} {sentence()}"
        label, *texts = [
            ("Content_addition", short, longer),
            ("Content_deletion", longer, short),
            ("Rewriting_light", short, short.replace(short.split()[3], "other")),
        ][number % 3]
        rows.append((str(number), f"paper{number // 4}", *texts, [label]))
    return pl.DataFrame(rows, ["revision_id", "paper_id", "text_before", "text_after", "labels"], orient="row").with_columns(
        dataset=pl.lit("own"), is_truncated=False, version_before=pl.lit("v1"), version_after=pl.lit("v2"),
        question=pl.lit("intention"), item_id="revision_id",
    )  # fmt: skip


def test_a_plain_pattern_is_learnt_whatever_the_order_of_the_rows():
    rows, unseen = made_up(60).lazy(), made_up(30, seed=1)
    features = intentions.describe(unseen)["features"]
    model = intentions.train(intentions.examples(rows, rows))
    predicted = intentions.predict(model, features)
    assert (
        predicted.schema == intentions.predict(model, features.clear()).schema == intentions.PREDICTION_SCHEMA
    )
    assert predicted["labels"].equals(unseen["labels"])
    assert predicted["p_content_addition"][0] > 0.8 > 0.2 > predicted["p_content_addition"][1] >= 0
    alone = pl.concat(intentions.predict(model, features.slice(row, 1)) for row in range(len(features)))
    assert_frame_equal(alone, predicted, rel_tol=0, abs_tol=1e-9)
    again = pickle.loads(pickle.dumps(intentions.train(intentions.examples(rows.reverse(), rows.reverse()))))
    assert intentions.predict(again, features).equals(predicted)


def test_labels_that_only_the_paper_gives_away_are_not_scored_as_learnt():
    rng = random.Random(0)
    one_per_paper = made_up(90).gather_every(3).with_columns(
        paper_id="revision_id", labels=pl.Series([[rng.choice(["Concision", "Unusable", "Development"])] for _ in range(30)])
    )  # fmt: skip
    rows = pl.concat([one_per_paper] * 4).with_columns(revision_id=pl.int_range(120).cast(str))
    rows = rows.with_columns(item_id="revision_id").lazy()
    overall = intentions.cross_validate(intentions.examples(rows, rows)).row(0, named=True)
    assert overall["model_f1"] < 0.6
    assert (overall["annotator_f1"], overall["n_revisions"], overall["n_papers"]) == (None, 120, 30)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"question": pl.lit("other")}, "there are 0 of 0"),
        ({"paper_id": pl.lit("one")}, "there are 60 of 1"),
        ({"is_truncated": pl.int_range(60) < 20}, "there are 40 of 10. 20 annotations are of truncated"),
        ({"labels": pl.lit(["good"])}, "60 annotations have labels other than ParaRev's"),
    ],
)
def test_too_few_annotations_are_explained(change, message):
    rows = made_up(60).with_columns(**change).lazy()
    with pytest.raises(intentions.TooFewAnnotations, match=message):
        intentions.examples(rows, rows)


@given(st.lists(st.tuples(*[st.none() | st.text("ab A.,$1\n", max_size=30)] * 2, st.booleans()), max_size=4))
def test_features_are_finite_and_do_not_depend_on_the_batch(pairs):
    rows = pl.DataFrame(pairs, ["text_before", "text_after", "after_is_cut"], orient="row")
    described = intentions.describe(rows)
    assert described.schema == intentions.DESCRIPTION_SCHEMA
    assert np.isfinite(described["features"].to_numpy()).all()
    assert described.rows() == [intentions.describe(row).row(0) for row in rows.iter_slices(1)]


def test_versions_are_chained_into_papers_but_version_numbers_are_not():
    rows = [
        ("pararev", "1", "c", "c", "d"),
        ("pararev", "2", "a", "a", "b"),
        ("pararev", "3", "b", "b", "c"),
        ("pararev", "4", "x", "x", "y"),
        ("own", "5", "p", "v1", "v2"),
        ("own", "6", "q", "v1", "v2"),
        ("own", "7", None, None, None),
    ]
    papers = papers_of(pl.DataFrame(rows, PAPER_COLUMNS, orient="row"))
    assert papers.to_list() == ["a", "a", "a", "x", "p", "q", "own/7"]


@given(st.lists(st.sampled_from("abcdefghij"), min_size=1))
def test_a_paper_is_in_one_fold_and_no_fold_is_needlessly_empty(papers):
    folds = paper_folds(pl.Series(papers), 5, seed=0)
    assert len(set(zip(papers, folds, strict=True))) == len(set(papers))
    assert len(set(folds)) == min(5, len(set(papers)))


@given(st.lists(st.tuples(*[st.sets(st.integers(0, 3), min_size=1)] * 2), min_size=1, max_size=10))
def test_f1_equals_scikit_learns(answers):
    one, other = (
        np.array([np.isin(range(4), list(labels)) for labels in side]) for side in zip(*answers, strict=True)
    )
    overall, *by_label = f1_scores(one, other)
    assert overall == pytest.approx(f1_score(one, other, average="samples"))
    assert [score or 0 for score in by_label] == pytest.approx(
        f1_score(one, other, average=None, zero_division=0)
    )


def test_real_annotations_are_predicted_far_better_than_by_the_commonest_label(real_data):
    overall = intentions.cross_validate(intentions.examples(*pararev_tables(real_data))).row(0, named=True)
    assert (overall["n_revisions"], overall["annotator_f1"]) == (641, pytest.approx(0.65, abs=0.005))
    assert overall["model_f1"] > 0.55 > 0.2 > overall["baseline_f1"]
