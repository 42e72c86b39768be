"""The coefficients, against published values and four other libraries."""

import csv
import math
from collections import defaultdict
from itertools import combinations

import krippendorff
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.metrics import AnnotationTask, binary_distance, jaccard_distance, masi_distance
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

from benchmarks.coverage import DESIGNS, coverage
from scirev.agreement import LeftOutWarning, Ratings, alpha, coefficients, diagnose
from scirev.errors import ScirevError
from tests.driving import cli, cli_json
from tests.records import jsonl, pararev, ratings_csv, slot, write

few = settings(max_examples=15)


def tables(labels):
    """Items by annotators, with gaps."""
    rows = st.integers(2, 4).flatmap(
        lambda width: st.lists(
            st.lists(labels | labels | st.none(), min_size=width, max_size=width), min_size=4, max_size=12
        )
    )
    return rows.filter(lambda table: len({label for *_, label in pairable(table)}) > 1)


def cells(table):
    return [
        (f"R{column}", row, label)
        for row, labels in enumerate(table)
        for column, label in enumerate(labels)
        if label is not None
    ]


def pairable(table):
    return cells([row for row in table if len(row) - row.count(None) > 1])


def frame(table):
    rows = [
        (who, item, sorted(label) if isinstance(label, frozenset) else label)
        for who, item, label in cells(table)
    ]
    return pl.DataFrame(rows, ["annotator", "item", "label"], orient="row")


def by_name(rows, column="value"):
    return dict(rows.select("coefficient", column).rows())


def nltk_alpha(table, distance):
    if len({label for *_, label in pairable(table)}) > 1:
        return AnnotationTask(pairable(table), distance).alpha()
    return None


SCORES = st.sampled_from([1, 2, 3, 7])
SETS = st.frozensets(st.sampled_from("abcd"), min_size=1)


def test_every_published_value_matches(real_data):
    ours = {
        "fleiss_kappa_gwet_missing_data_form": "fleiss_kappa",
        "scott_pi": "fleiss_kappa",
        "cohen_kappa": "cohen_kappa_mean",
    }
    with (real_data / "agreement" / "expected_values.csv").open() as file:
        rows = [
            row
            for row in csv.DictReader(file)
            if row["coefficient"] not in ("alpha_ratio", "brennan_prediger")
        ]
    values = {
        name: by_name(coefficients(real_data / "agreement" / name)) for name in {row["file"] for row in rows}
    }
    assert len(rows) == 15
    for row in rows:
        value = values[row["file"]][ours.get(row["coefficient"], row["coefficient"])]
        assert value == pytest.approx(float(row["value"]), abs=5e-7), row


@few
@given(tables(SCORES))
def test_numbers_agree_with_krippendorff_and_scikit_learn(table):
    values, matrix = by_name(coefficients(frame(table))), np.array(table, dtype=float).T
    for level in ("nominal", "ordinal", "interval"):
        assert values[f"alpha_{level}"] == pytest.approx(
            krippendorff.alpha(matrix, level_of_measurement=level)
        )
    shared = (np.array(pair)[:, ~np.isnan(pair).any(axis=0)] for pair in combinations(matrix, 2))
    kappas = [cohen_kappa_score(*pair) for pair in shared if len(np.unique(pair)) > 1]
    assert values["cohen_kappa_mean"] == (pytest.approx(np.mean(kappas)) if kappas else None)


@few
@given(tables(SETS).filter(lambda table: any(len(label) > 1 for *_, label in cells(table))))
def test_sets_agree_with_nltk(table):
    values = by_name(alpha(frame(table)))
    for name, distance in (
        ("nominal", binary_distance),
        ("jaccard", jaccard_distance),
        ("masi", masi_distance),
    ):
        assert values[f"alpha_{name}"] == pytest.approx(nltk_alpha(table, distance), abs=1e-9)


@few
@given(
    st.lists(st.permutations("xxxyyz").map(lambda labels: labels[:3]), min_size=3, max_size=9), st.randoms()
)
def test_fleiss_agrees_with_statsmodels_whoever_gave_the_three_ratings(table, random):
    table.append(list("xyz"))
    gapped = [random.sample([*row, None, None], 5) for row in table]
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(table)[0])
    assert by_name(coefficients(frame(gapped)))["fleiss_kappa"] == pytest.approx(expected, abs=1e-9)


@settings(max_examples=8)
@given(tables(SETS).filter(lambda table: any(len(label) > 1 for *_, label in cells(table))))
def test_the_diagnoses_are_what_relabelled_tables_give(table):
    views = diagnose(frame(table))
    for who, without in views["annotator_agreement"].select("annotator", "alpha_without").rows():
        others = [[label for column, label in enumerate(row) if f"R{column}" != who] for row in table]
        assert without == pytest.approx(nltk_alpha(others, masi_distance), abs=1e-9)
    for label, value in views["label_agreement"].select("label", "alpha").rows():
        has_it = [[labels and label in labels for labels in row] for row in table]
        assert value == pytest.approx(nltk_alpha(has_it, binary_distance), abs=1e-9)
    confused = defaultdict(int)
    for row in table:
        for one, other in combinations(filter(None, row), 2):
            for pair in ((a, b) for a in one - other for b in other - one):
                confused[tuple(sorted(pair))] += 1
    assert {
        (a, b): n for a, b, n in views["label_confusion"].select("label_a", "label_b", "n_pairs").rows()
    } == confused


def test_the_interval_of_cohens_kappa_has_the_variance_that_statsmodels_gives():
    counts = np.array([[40, 6, 3], [9, 30, 5], [2, 8, 22]])
    table = [[f"l{a}", f"l{b}"] for (a, b), n in np.ndenumerate(counts) for _ in range(n)]
    n, expected = len(table), inter_rater.cohens_kappa(counts)
    margin = stats.t.ppf(0.975, n - 1) * math.sqrt(expected.var_kappa * n / (n - 1))
    views = diagnose(frame(table))
    for row in (views["annotator_pairs"], views["agreement"].filter(coefficient="cohen_kappa_mean")):
        assert row.select("ci_low", "ci_high").row(0) == pytest.approx(
            (expected.kappa - margin, expected.kappa + margin)
        )


def test_the_intervals_cover_the_truth_about_95_times_in_100():
    covered = coverage(DESIGNS["5 numeric labels, 4 annotators, 30% missing"], n_items=80, n_campaigns=400)
    assert len(covered) == 7
    # Three standard errors.
    assert all(0.917 <= share <= 0.983 for share in covered.values()), covered


def agreement_of(tmp_path, rows):
    path = write(tmp_path / "r.csv", ratings_csv(*rows.split()))
    return path, {row["coefficient"]: row for row in cli_json("agreement", path)}


def test_one_label_throughout_is_full_agreement_and_no_kappa(tmp_path):
    _, rows = agreement_of(tmp_path, "p1,a,keep p1,b,keep p2,a,keep p2,b,keep")
    assert rows.pop("percent_agreement")["value"] == 1
    assert len(rows) == 4 and all(row["value"] is None and row["undefined_reason"] for row in rows.values())


def test_an_empty_label_is_missing(tmp_path):
    _, rows = agreement_of(tmp_path, "p1,a,x p1,b,x p1,c, p2,a,y p2,b,y p2,c,y p3,a, p3,b,y p3,c,y")
    assert rows["alpha_nominal"]["value"] == 1
    assert rows["alpha_nominal"]["ci_low"] < 0.5


def test_an_alpha_of_zero_comes_with_what_explains_it(tmp_path):
    path, rows = agreement_of(tmp_path, "p1,a,x p1,b,x p2,a,x p2,b,x p3,a,x p3,b,x p4,a,x p4,b,y")
    assert (rows["alpha_nominal"]["value"], rows["percent_agreement"]["value"]) == pytest.approx((0, 0.75))
    assert "Labels of label: x 7, y 1" in cli("agreement", path).stdout


def test_uneven_numbers_of_ratings(tmp_path):
    _, rows = agreement_of(tmp_path, "p1,a,x p1,b,x p1,c,x p2,a,y p2,b,y p3,a,x p3,b,y")
    assert rows["alpha_nominal"]["value"] == pytest.approx(0.5)
    assert (rows["fleiss_kappa"]["value"], rows["fleiss_kappa"]["n_items"]) == pytest.approx((1 / 3, 3))


def test_ties_stay_ties_and_lead_the_queue(tmp_path):
    rows = "same,a,x same,b,x most,a,x most,b,x most,c,y tied,a,x tied,b,y"
    views = diagnose(write(tmp_path / "r.csv", ratings_csv(*rows.split())))
    assert views["consensus"].sort("item_id").select("labels", "tied_answers").rows() == [
        (["x"], None),
        (["x"], None),
        (None, [["x"], ["y"]]),
    ]
    assert views["adjudication_queue"].select("item_id", "answers").rows() == [
        ("tied", "a: x; b: y"),
        ("most", "a: x; b: x; c: y"),
    ]
    assert views["annotator_agreement"].filter(annotator="c").select("overused_label", "label_bias").row(
        0
    ) == ("y", 1)


def test_polars_pandas_and_arrow_give_what_the_file_gives(tmp_path):
    ratings = frame([["x", "x"], ["y", "y"], ["x", "y"], ["y", None]])
    ratings.write_csv(tmp_path / "ratings.csv")
    with_gap = pd.concat(
        [ratings.to_pandas(), pd.DataFrame({"annotator": ["R1"], "item": [3], "label": [np.nan]})]
    )
    for data in (ratings, ratings.lazy(), ratings.to_arrow(), with_gap):
        assert by_name(coefficients(data)) == pytest.approx(by_name(coefficients(tmp_path / "ratings.csv")))
    with pytest.raises(ScirevError, match="has no `item`"):
        coefficients(ratings.rename({"item": "zzz"}))


def test_a_second_rating_replaces_the_first_with_a_warning():
    ratings = pl.DataFrame({"item": [1, 1, 1], "annotator": list("AAB"), "label": list("xyy")})
    with pytest.warns(LeftOutWarning, match="Replaced 1"):
        assert by_name(coefficients(ratings))["percent_agreement"] == 1
    assert len(Ratings(ratings).annotations) == 2


def test_a_slice_in_sql_is_the_agreement_of_those_rows(tmp_path, warehouse):
    labels = [["Concision"], ["Concision", "Development"], ["Development"], ["Unusable"]]
    pairs = [
        pararev(n, annot_1=slot(labels[n % 4]), annot_2=slot(labels[n * n % 3], "annotator_02"))
        for n in range(12)
    ]
    warehouse.load(jsonl(tmp_path / "all", *pairs))
    sliced = warehouse.rows(
        "WITH usable AS (FROM annotations WHERE NOT list_contains(labels, 'Unusable')) "
        "SELECT coefficient, value FROM agreement_of('usable') WHERE coefficient LIKE 'alpha%'"
    )
    usable = jsonl(tmp_path / "usable", *(pair for n, pair in enumerate(pairs) if n % 4 != 3))
    assert dict(sliced) == pytest.approx(by_name(alpha(usable).filter(question="intention")))
