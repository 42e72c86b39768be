"""Which files belong together. The rules are the same with and without a home; the texts are meaningless."""

import csv
import json
from collections import Counter

import polars as pl
import pytest

from scirev.agreement import GuessWarning, Ratings, alpha
from scirev.errors import RefusedFile
from scirev.ingest.readers.hints import Hints
from tests.papers import save
from tests.records import annotation, gibberish, pairs_csv, rated, result, task


def datasets(folder, files):
    """Each dataset's files."""
    sources = Ratings(save(folder / "project", files)).loaded.sources
    return {
        name: sorted(path.removeprefix(f"{folder}/project/") for path in rows["path"])
        for (name,), rows in sources.group_by("dataset")
    }


def export(answers, text="Shown", project=None, day=1):
    """`answers` gives each task its users' labels."""
    tasks = (
        task(
            number,
            *(
                annotation(
                    10 * number + user, user, result("q", choices=[label]), created_at=f"2024-01-{day:02}"
                )
                for user, label in labels.items()
            ),
            text=f"{text} {number}",
        )
        for number, labels in answers.items()
    )
    return json.dumps([entry | ({"project": project} if project else {}) for entry in tasks])


TOGETHER = {
    "a file for each annotator": ("team", {"team/Qwzx.csv": rated("Qwzx"), "team/vbnm.csv": rated("Vbnm")}),
    "who never agree": ("project", {"A.csv": rated("A", labels="x"), "B.csv": rated("B", labels="y")}),
    "named in their own ways": (
        "project",
        {"Qwzx final (1).csv": rated("Qwzx Hjkl"), "labels-VPtrw.csv": rated("vbnm.ptrw@example.org")},
    ),
    "with a subject": ("clarity", {"clarity_Qwzx.csv": rated("Qwzx"), "clarity_Vbnm.csv": rated("Vbnm")}),
    "named by number": ("sheet", {"sheet1.csv": rated("Qwzx"), "sheet2.csv": rated("Vbnm")}),
    "a folder for each": ("ratings", {"Qwzx/ratings.csv": rated("Qwzx"), "Vbnm/ratings.csv": rated("Vbnm")}),
    "in batches": (
        "batch",
        {
            f"{who}_batch{n}.csv": rated(who, items=range(9 * n, 9 * n + 9))
            for who in ("Qwzx", "Vbnm")
            for n in (1, 2)
        },
    ),
    "a third who came late": ("votes", {"votes.csv": rated("A", "B"), "Qwzx.csv": rated("Qwzx")}),
    "pairs and their ratings": ("pairs", {"pairs.csv": pairs_csv("a"), "grades.csv": rated("A", "B")}),
    "with a stray id": (
        "pairs",
        {"pairs.csv": pairs_csv("a"), "grades.csv": rated("A", "B", items=range(9))},
    ),
    "rated in a folder of annotations": (
        "corpus",
        {
            "corpus.csv": pairs_csv("a"),
            "annotations/Qwzx.csv": rated("Qwzx"),
            "annotations/B.csv": rated("B"),
        },
    ),
    "two files of pairs in one sheet": (
        "train",
        {
            "train.csv": pairs_csv("a", range(5)),
            "test.csv": pairs_csv("b", range(5, 8)),
            "r.csv": rated("A", "B"),
        },
    ),
    "a copy": ("pairs", {"pairs.csv": pairs_csv("a"), "backup/pairs.csv": pairs_csv("a", range(6))}),
    "a project exported twice": (
        "export_feb",
        {"export_jan.json": export({1: {1: "x"}}), "export_feb.json": export({1: {1: "y"}}, day=9)},
    ),
}


@pytest.mark.parametrize(("name", "files"), TOGETHER.values(), ids=TOGETHER)
def test_files_that_belong_together_are_one_dataset(tmp_path, name, files):
    assert datasets(tmp_path, files) == {name: sorted(files)}


APART = {
    "one name in two folders": {
        "one/ratings": {"one/ratings.csv": rated("A", "B")},
        "two/ratings": {"two/ratings.csv": rated("A", "B", labels="yx")},
    },
    "lone annotators in two studies": {
        "one/r": {"one/r.csv": rated("A")},
        "two/r": {"two/r.csv": rated("B")},
    },
    "two teams": {"first": {"first.csv": rated("A", "B")}, "second": {"second.csv": rated("C", "D")}},
    "other labels": {"r1": {"r1.csv": rated("Qwzx")}, "r2": {"r2.csv": rated("Vbnm", labels="pq")}},
    "two rounds": {
        f"round_{n}": {f"{who}_round{n}.csv": rated(who) for who in ("Qwzx", "Vbnm")} for n in (1, 2)
    },
    "two campaigns by one team": {
        name: {f"{name}/{who}.csv": rated(who) for who in ("Qwzx", "Vbnm")} for name in ("pilot", "main")
    },
    "other pairs under the same ids": {
        "lab1/pairs": {"lab1/pairs.csv": pairs_csv("a")},
        "lab2/pairs": {"lab2/pairs.csv": pairs_csv("b")},
    },
    "two studies of the same pairs": {
        f"{name}/pairs": {f"{name}/pairs.csv": pairs_csv("a"), f"{name}/r.csv": rated("A", "B")}
        for name in ("one", "two")
    },
    "ids that are equal by chance": {
        "pairs": {"pairs.csv": pairs_csv("a", range(3))},
        "survey": {"survey.csv": rated("A", "B")},
    },
    "pairs in another study": {
        "pairs": {"one/pairs.csv": pairs_csv("a")},
        "r": {"two/r.csv": rated("A", "B")},
    },
    "each file of pairs with its ratings": {
        f"pairs_{name}": {f"pairs_{name}.csv": pairs_csv(name), f"ratings_{name}.csv": rated("A", "B")}
        for name in ("bio", "law")
    },
    "two projects": {
        "a": {"a.json": export({1: {1: "x"}})},
        "b": {"b.json": export({1: {1: "y"}}, text="Other")},
    },
    "two servers": {
        "qwzx": {"qwzx.json": export({1: {1: "x"}})},
        "vbnm": {"vbnm.json": export({1: {1: "y"}}, day=2)},
    },
    "tasks whose numbers are a pair's": {
        "pairs": {"pairs.csv": pairs_csv("a")},
        "e": {"e.json": export({1: {1: "x"}})},
    },
}


@pytest.mark.parametrize("expected", APART.values(), ids=APART)
def test_files_that_only_look_alike_stay_apart(tmp_path, expected):
    files = {name: content for its in expected.values() for name, content in its.items()}
    assert datasets(tmp_path, files) == {name: sorted(its) for name, its in expected.items()}


def test_a_campaign_has_the_agreement_of_one_file_and_says_that_it_was_joined(tmp_path):
    save(
        tmp_path, {"team/Qwzx.csv": rated("Qwzx"), "team/Vbnm.csv": rated("Vbnm"), "team/plot.py": "import x"}
    )
    with pytest.warns(GuessWarning, match="Qwzx.csv, Vbnm.csv in .* are the dataset team"):
        assert alpha(tmp_path / "team").select("value", "n_annotators").rows() == [(1, 2)]


def test_ratings_that_fit_two_files_of_pairs_are_refused(tmp_path):
    save(tmp_path, {"bio.csv": pairs_csv("a"), "law.csv": pairs_csv("b"), "r.csv": rated("A", "B")})
    with pytest.raises(
        RefusedFile, match=r"r\.csv: its items are the ids of the pairs in bio\.csv and of law\.csv"
    ):
        Ratings(tmp_path)


def test_a_given_dataset_overrules(tmp_path):
    save(tmp_path, {"one/r.csv": rated("A"), "two/r.csv": rated("B")})
    assert Ratings(tmp_path, Hints(dataset="all")).annotations["dataset"].unique().to_list() == ["all"]


@pytest.mark.parametrize("names", [("a", "b"), ("b", "a")])
def test_a_later_export_decides_its_tasks_and_leaves_the_others(tmp_path, names):
    earlier = export({1: {1: "x", 2: "x", 3: "x"}, 2: {1: "x"}}, project=4)
    later = export({1: {1: "y", 2: "x"}}, project=4, day=9)
    ratings = Ratings(
        save(tmp_path, {f"export-{names[0]}/e.json": earlier, f"export-{names[1]}/f.json": later})
    )
    assert sorted(ratings.annotations.select("item_id", "annotator", "labels").rows()) == [
        ("1", "1", ["y"]), ("1", "2", ["x"]), ("2", "1", ["x"])
    ]  # fmt: skip
    [note] = ratings.left_out()
    assert note.endswith("Not scored, replaced: 2")


def test_labels_that_differ_in_case_are_one_across_files_and_are_named(tmp_path):
    files = {
        "A.csv": rated("A", labels=["Yes", "No"]),
        "B.csv": rated("B", labels=["YES", "No"], items=range(6)),
    }
    ratings = Ratings(save(tmp_path, files))
    assert sorted(ratings.label_counts()["label"]) == ["No", "Yes"]
    assert "`YES` as `Yes`" in ratings.guesses()[-1]


def answers(folder, files, *columns, **hints):
    annotations = Ratings(save(folder / "project", files), Hints(**hints)).annotations
    return sorted(set(annotations.select(columns).rows()))


def project(number, user, shown, label="x", day=1):
    """`shown` gives each task its data."""
    made = {"created_at": f"2024-01-{day:02}"}
    return json.dumps(
        [
            task(n, annotation(n, user, result("q", choices=[label]), **made), **data) | {"project": number}
            for n, data in shown.items()
        ]
    )


def texts(letters, first=1):
    return {n: {"text": letter} for n, letter in enumerate(letters, first)}


def test_exports_whose_names_differ_by_a_word_are_one_project(tmp_path):
    files = {
        "pilot.json": export({1: {1: "x", 2: "x"}}, project=1),
        "full.json": export({1: {1: "y", 2: "y"}}, project=1, day=9),
    }
    assert answers(tmp_path, files, "dataset", "annotator") == [("full", "1"), ("full", "2")]


def test_exports_that_share_tasks_but_stay_apart_say_so(tmp_path):
    files = {"qwzx.json": project(1, 1, texts("ab")), "vbnm.json": project(1, 1, texts("ab"), day=2)}
    [note] = Ratings(save(tmp_path, files)).guesses()
    assert "vbnm.json is kept apart from qwzx.json" in note and "--dataset" in note


@pytest.mark.parametrize("dataset", [None, "project"])
@pytest.mark.parametrize(
    ("second", "items"), [(texts("abc", 7), "123"), (texts("cab"), "123"), (texts("dab"), ["1#2", "1", "2"])]
)
def test_a_project_for_each_annotator_is_one_campaign(tmp_path, second, items, dataset):
    files = {"qwzx.json": project(1, 1, texts("abc")), "vbnm.json": project(2, 2, second)}
    ratings = Ratings(save(tmp_path / "project", files), Hints(dataset=dataset))
    expected = [("project", who, item) for who, its in (("1", "123"), ("2", items)) for item in its]
    assert sorted(ratings.annotations.select("dataset", "annotator", "item_id").rows()) == sorted(expected)
    tasks = ratings.loaded.raw["tasks"].select("task_id", "data").unique().collect()
    assert len(tasks) == tasks["task_id"].n_unique() == tasks["data"].n_unique()
    assert "a task takes the id" in ratings.guesses()[-1]


@pytest.mark.parametrize("fields", [("id",), ("before", "after"), ("id", "before", "after")])
@pytest.mark.parametrize("first", [1, 101])
def test_tasks_rate_the_pairs_that_they_show(tmp_path, fields, first):
    pairs = list(csv.DictReader(pairs_csv("a").splitlines()))[:4:-1]
    shown = {n: {name: pair[name] for name in fields} for n, pair in enumerate(pairs, first)}
    files = {"pairs.csv": pairs_csv("a"), "e.json": project(1, 1, shown)}
    ratings = Ratings(save(tmp_path, files))
    assert sorted(ratings.annotations.select("dataset", "item_id").rows()) == [("pairs", n) for n in "567"]
    assert len(ratings.loaded.raw["revisions"].collect()) == 8


@pytest.mark.parametrize("dataset", [None, "pairs"])
@pytest.mark.parametrize(
    ("sheets", "questions"),
    [
        ({"r_clarity.csv": rated("A", "B"), "r_tone.csv": rated("A", "B")}, ["clarity", "tone"]),
        ({"round1.csv": rated("A", "B"), "round2.csv": rated("A", "B", labels="pq")}, ["round1", "round2"]),
        (
            {f"{who}_{name}.csv": rated(who) for who in ("Qwzx", "Vbnm") for name in ("clarity", "tone")},
            ["clarity", "tone"],
        ),
    ],
)
def test_a_file_for_each_question_loses_no_rating(tmp_path, sheets, questions, dataset):
    files = {"pairs.csv": pairs_csv("a")} | sheets
    rows = answers(tmp_path, files, "dataset", "question", "annotator", "item_id", dataset=dataset)
    assert Counter(row[:2] for row in rows) == {("pairs", question): 16 for question in questions}


@pytest.mark.parametrize(
    "second",
    [
        {"r_v2.csv": rated("A", "B", labels="yx")},
        {"r (1).csv": rated("A", "B", labels="yx")},
        {"more.csv": rated("A", "B", items=range(7, 20), labels="yx")},
        {"part.csv": rated("A")},
    ],
    ids=["corrected", "downloaded again", "a batch that overlaps", "a part"],
)
def test_a_correction_or_a_batch_is_no_question(tmp_path, second):
    assert answers(tmp_path, {"r.csv": rated("A", "B")} | second, "question", dataset="d") == [("label",)]


def test_a_note_names_the_file_of_pairs(tmp_path):
    files = {"z.csv": pairs_csv("a"), "r.csv": rated("A", "B"), "r_v2.csv": rated("A", "B", labels="yx")}
    assert "r_v2.csv is kept apart from the pairs in z.csv" in Ratings(save(tmp_path, files)).guesses()[-1]


def test_a_published_question_stays_when_another_comes(tmp_path, warehouse):
    warehouse.load(save(tmp_path / "in", {"pairs.csv": pairs_csv("a"), "clarity_A.csv": rated("A")}))
    save(tmp_path / "in", {f"{name}.csv": rated(name[-1]) for name in ("clarity_B", "tone_A", "tone_B")})
    counts = "SELECT dataset, question, count(*) FROM annotations GROUP BY ALL ORDER BY ALL"
    assert warehouse.load().rows(counts) == [("pairs", "label", 16), ("pairs", "tone", 16)]


def shown_sheet(who, topic):
    rows = (f"{n},{gibberish((topic, n))},{who},{'xy'[n % 2]}\n" for n in range(8))
    return "".join(["item,text,annotator,label\n", *rows])


@pytest.mark.parametrize(("topic", "n_datasets"), [("a", 1), ("b", 2)])
@pytest.mark.parametrize("other", [pairs_csv("a"), shown_sheet("A", "a")], ids=["pairs", "ratings"])
def test_ratings_of_other_texts_stay_apart(tmp_path, other, topic, n_datasets):
    assert len(datasets(tmp_path, {"A.csv": other, "B.csv": shown_sheet("B", topic)})) == n_datasets


def test_a_later_export_decides_whatever_it_calls_the_people(tmp_path):
    def made(number, user):
        who = {"id": user, "email": f"qwzx{user}@example.org"}
        return annotation(
            10 * number + user, who, result("q", choices=["x"]), created_at="2024-01-01T09:00:00Z"
        )

    files = {
        "jan.json": json.dumps([task(n, made(n, 1), made(n, 2), text=f"t{n}") for n in (1, 2)]),
        "feb.csv": "id,text,annotation_id,annotator,created_at,updated_at,q\n"
        "1,t1,11,1,2024-01-01T09:00:00Z,2024-02-01T09:00:00Z,y\n"
        "1,t1,12,2,2024-01-01T09:00:00Z,2024-02-01T09:00:00Z,z\n",
    }
    rows = answers(tmp_path, files, "item_id", "annotator", pl.col("labels").list.first())
    assert rows == [("1", "1", "y"), ("1", "2", "z"), ("2", "1", "x"), ("2", "2", "x")]
