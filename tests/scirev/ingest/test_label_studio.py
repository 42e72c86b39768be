import json

import pytest

from scirev.agreement import Ratings
from tests.driving import cli_json, pick, read
from tests.records import annotation, result, task, write


@pytest.fixture
def rows_of(tmp_path):
    return lambda *tasks: read(write(tmp_path / "project.json", json.dumps(tasks)))


def ratings(rows):
    return pick(rows["annotations"], "question", "item_id", "annotator", "labels")


def test_each_kind_of_control_gives_labels(rows_of):
    results = (
        result("tone", choices=["b", "a"]),
        result("topic", taxonomy=[["Style", "Tone"]]),
        result("stars", rating=4),
        result("note", text=["Fine."]),
    )
    assert ratings(rows_of(task(7, annotation(1, {"id": 3}, *results)))) == [
        ("tone", "7", "3", ["a", "b"]),
        ("topic", "7", "3", ["Style > Tone"]),
        ("stars", "7", "3", ["4"]),
        ("note", "7", "3", ["Fine."]),
    ]


def test_a_task_that_is_written_twice_counts_once(tmp_path, warehouse):
    twice = [task(7, annotation(1, 1), annotation(2, 2))] * 2
    warehouse.load(write(tmp_path / "project.json", json.dumps(twice)))
    assert warehouse.column("SELECT task_id FROM tasks") == ["7"]
    assert warehouse.rows("SELECT kind, sum(n) FROM unscored GROUP BY 1 ORDER BY 1") == [
        ("empty", 2),
        ("repeat", 2),
    ]


def test_a_control_named_like_the_data_loses_neither(tmp_path, rows_of):
    nested = rows_of(task(1, annotation(1, 1, result("draft", choices=["yes"])), draft="Old wording."))
    flat = read(
        write(tmp_path / "p.csv", "_data_draft,annotation_id,annotator,draft,id\nOld wording.,1,1,yes,1\n")
    )
    for rows in (nested, flat):
        assert ratings(rows) == [("draft", "1", "1", ["yes"])]
        assert json.loads(rows["tasks"][0]["data"]) == {"draft": "Old wording."}


def test_a_span_is_reported_and_is_no_rating(rows_of):
    rows = rows_of(task(1, annotation(4, 1, result("s", "labels", start=0, end=2, text="ab")), t="ab cd"))
    assert pick(rows["unscored"], "task_id", "annotation_id", "kind", "detail") == [
        ("1", "4", "control", "s (labels)")
    ]
    assert ratings(rows) == []


def test_skips_drafts_predictions_and_empty_annotations_are_counted_apart(rows_of):
    skip = annotation(2, 2, result("q", choices=["yes"]), was_cancelled=True)
    rows = rows_of({**task(1, annotation(1, 1), skip), "drafts": [{"id": 9}], "predictions": [5, 6]})
    assert pick(rows["unscored"], "kind", "n") == [("empty", 1), ("skip", 1), ("draft", 1), ("prediction", 2)]
    assert ratings(rows) == []


def test_a_later_annotation_replaces_the_whole_earlier_one(rows_of):
    later = annotation(1, 1, result("q", choices=["new"]), created_at="2026-02-01T00:00:00Z")
    earlier = annotation(
        2, 1, result("q", choices=["old"]), result("r", rating=1), created_at="2026-01-01T00:00:00Z"
    )
    rows = rows_of(task(1, later, earlier))
    assert ratings(rows) == [("q", "1", "1", ["new"])]
    assert pick(rows["unscored"], "kind", "annotation_id") == [("replaced", "2")]


def test_a_repeater_asks_one_question_of_several_items(rows_of):
    results = (result(name, choices=["x"]) for name in ("verdict_0", "verdict_1", "step_1"))
    rows = rows_of(task(5, annotation(1, 1, *results), candidates=["a", "b"]))
    assert pick(rows["annotations"], "question", "item_id") == [
        ("verdict", "5:0"),
        ("verdict", "5:1"),
        ("step_1", "5"),
    ]


def test_the_three_forms_of_a_real_export_give_the_same_agreement(real_data):
    names = (
        "ls_enterprise_3_annotators.json",
        "ls_derived_3_annotators.min.json",
        "ls_derived_3_annotators.csv",
    )
    nested, *flat = (
        {
            (row["question"], row["coefficient"]): row["value"]
            for row in cli_json("agreement", real_data / "label_studio" / name)
        }
        for name in names
    )
    assert len(nested) >= 7 and flat == [pytest.approx(nested)] * 2


def test_every_real_export_loads_whole_and_names_nobody(real_data, warehouse):
    exports = sorted((real_data / "label_studio").glob("ls_*"))
    warehouse.load(*exports)
    assert warehouse.rows("SELECT status, records_quarantined FROM sources") == [("loaded", 0)] * len(exports)
    assert "@" not in str(warehouse.rows("SELECT annotator, slot FROM annotations"))
    assert (
        "Not scored, skip: 2"
        in Ratings(real_data / "label_studio" / "ls_enterprise_3_annotators.json").left_out()
    )
