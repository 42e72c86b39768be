import pytest

from tests.records import ballot, earlyscirev, jsonl, pararev, ratings_csv, slot, write


def coefficients(warehouse, column="value"):
    return dict(warehouse.rows(f"SELECT coefficient, {column} FROM agreement"))


def test_votes_majorities_and_the_published_figure(tmp_path, warehouse):
    split = [ballot(1, True, False), ballot(2, True, False), ballot(3, False, False)]
    warehouse.load(
        jsonl(
            tmp_path / "benchmark",
            earlyscirev(comments="ab", id_parag="p", annotations=split, agreement=77.777778),
            earlyscirev(
                comments="c", id_parag="q", annotations=[ballot(1, True), ballot(2, False)], agreement=90
            ),
            earlyscirev(comments="d", id_parag="r"),
        )
    )
    assert warehouse.rows(
        "SELECT comment, votes_for, votes_against, majority FROM candidate_comments ORDER BY 1"
    ) == [
        ("a", 2, 1, "revision"),
        ("b", 0, 3, "not_revision"),
        ("c", 1, 1, None),
        ("d", 0, 0, None),
    ]
    assert warehouse.rows(
        "SELECT round(recomputed_agreement, 2), matches FROM published_agreement ORDER BY 1"
    ) == [
        (50, False),
        (77.78, True),
    ]


def test_item_agreement_gives_partial_credit_to_overlapping_sets(tmp_path, warehouse):
    both = slot(["Concision", "Development"], "annotator_02")
    records = pararev(0, annot_1=slot(["Concision"]), annot_2=both), pararev(1, annot_1=both)
    warehouse.load(jsonl(tmp_path / "p", *records))
    columns = "n_ratings, percent_agreement, jaccard_agreement, masi_agreement, is_unanimous"
    assert warehouse.rows(
        f"SELECT {columns} FROM item_agreement WHERE question = 'intention' ORDER BY item_id"
    ) == [
        (2, 0, 0.5, pytest.approx(1 / 3), False),
        (1, None, None, None, None),
    ]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [(("p1,a,x", "p1,b,x", "p2,a,x", "p2,b,x"), "same"), (("p1,a,x", "p2,b,y"), "two ratings")],
)
def test_an_undefined_coefficient_is_null_with_its_reason(tmp_path, warehouse, rows, reason):
    warehouse.load(write(tmp_path / "r.csv", ratings_csv(*rows)))
    for name in ("alpha_nominal", "fleiss_kappa"):
        assert coefficients(warehouse)[name] is None
        assert reason in coefficients(warehouse, "undefined_reason")[name]
