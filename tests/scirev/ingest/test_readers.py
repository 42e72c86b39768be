import json

import pytest

from tests.driving import pick, read
from tests.records import ballot, earlyscirev, jsonl, pararev, ratings_csv, sentences, slot, write


@pytest.fixture
def rows_of(tmp_path):
    return lambda *records, name="dump": read(jsonl(tmp_path / name, *records))


def test_pararev_with_hyphens_and_sentence_lists(rows_of):
    lists = {"list-sentences-1": sentences("A.", ""), "list-sentences-2": sentences("B.", "C.")}
    rows = rows_of({"id_paragraph": "v-1.v_2.03", "parag-1": " A. ", "parag-2": "B. C.", **lists})
    assert pick(
        rows["revisions"], "dataset", "revision_id", "version_before", "version_after", "text_before"
    ) == [("pararev", "v-1.v_2.03", "v-1", "v_2", " A. ")]
    assert pick(rows["sentence_pairs"], "position", "text_before", "text_after") == [
        (0, "A.", "B."),
        (1, None, "C."),
    ]


def test_the_early_pararev_file(rows_of):
    nan = float("nan")
    rows = rows_of(
        pararev(0, annot_1=slot(["Rewritting_light", "Concision"], instruction=["Cut.", "Fix."])),
        pararev(1, annot_1=slot(["Unusable"], instruction=nan), annot_2=nan),
        pararev(2, annot_1=None, annot_2=slot(None, None, None)),
    )
    assert len(rows["revisions"]) == 3
    assert pick(rows["annotations"], "labels", "instruction") == [
        (["Concision", "Rewriting_light"], "Cut. Fix."),
        (["Unusable"], None),
    ]


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (pararev(annot_1=slot(["Typo"])), "unknown intention label"),
        (pararev(annot_1="Concision"), "in `annot_1`: expected"),
        (pararev(list_sentences_1=sentences("a"), list_sentences_2=sentences("a", "b")), "differ in length"),
        (pararev(id_paragraph=" "), "`id_paragraph` is empty"),
        (pararev(after=None), "`parag_2` is missing"),
        (earlyscirev(annotations=[ballot(1, True, True)]), "exactly one vote for each candidate"),
        (earlyscirev(annotations=[{"completed_by": 1, "result": ["Perhaps"]}]), "unknown is_revision label"),
        (earlyscirev(comments=[]), "`candidate_comments` is empty"),
        (earlyscirev(paragraph=None), "`final_parag` is missing"),
        (earlyscirev(agreement=150), "in `agreement`"),
        ({"before": "", "after": " "}, "both empty"),
        ({"item": "p", "annotator": None, "label": "x"}, "`annotator` is empty"),
        ({"item": "p", "annotator": "A", "label": ""}, "missing rating"),
    ],
)
def test_a_bad_record_gives_a_reason_and_no_rows(rows_of, record, reason):
    rows = rows_of(record)
    assert list(rows) == ["quarantine"]
    assert reason in rows["quarantine"][0]["reason"]


def test_the_earlyscirev_benchmark(rows_of):
    skipped = {**ballot(3, True), "was_cancelled": True}
    source_file = "2310.00001-0123456789abcdef.jsonl"
    record = earlyscirev(
        comments=["A.", "B."],
        id_parag=7,
        source_file=source_file,
        annotations=[ballot(1, True, False), skipped],
    )
    rows = rows_of(record)
    assert pick(rows["revisions"], "revision_id", "paper_id", "text_before") == [
        ("7:0", "2310.00001", "A."),
        ("7:1", "2310.00001", "B."),
    ]
    assert pick(rows["annotations"], "item_id", "labels") == [
        ("7:0", ["revision"]),
        ("7:1", ["not_revision"]),
    ]


def test_derived_ids_depend_on_the_texts_alone_and_never_change(rows_of):
    first = rows_of(earlyscirev("A ﬁnal text.", ["Other.", "A draft."]))["revisions"]
    second = rows_of(earlyscirev("Else."), earlyscirev("A final  text.", ["A draft."]), name="other")[
        "revisions"
    ]
    assert (
        first[0]["revision_id"] != first[1]["revision_id"] == second[1]["revision_id"] == "85609ffa6a738e1a"
    )


def test_extraction_output_takes_its_paper_from_the_file_name(rows_of):
    record = {
        "final_parag_old": "Text. % note",
        "final_parag_clean": "Text.",
        "candidate_comments": ["Draft."],
    }
    [row] = rows_of(record, name="2403.00241-0123456789abcdef.jsonl")["revisions"]
    assert (row["paper_id"], row["text_after"]) == ("2403.00241", "Text.")
    assert json.loads(row["extra"]) == {"final_parag_old": "Text. % note"}
    assert pick(rows_of(record, name="train.jsonl")["revisions"], "paper_id") == [None]


def test_pairs_keep_their_ids_as_text_and_their_further_columns(tmp_path):
    [row] = read(
        write(tmp_path / "my.pairs.csv", "ID,Paper ID,before,after,Venue\n007,2301.10300,a,b,ACL\n")
    )["revisions"]
    assert (row["dataset"], row["revision_id"], row["paper_id"]) == ("my.pairs", "007", "2301.10300")
    assert json.loads(row["extra"]) == {"venue": "ACL"}


def test_ratings_keep_ids_and_labels_as_text(tmp_path):
    rows = read(write(tmp_path / "r.csv", ratings_csv("01,A,None", "1, A ,NA", '2,A,"[""y"", ""x""]"')))
    assert pick(rows["annotations"], "question", "item_id", "annotator", "labels") == [
        ("label", "01", "A", ["None"]),
        ("label", "1", "A", ["NA"]),
        ("label", "2", "A", ["x", "y"]),
    ]


def test_ratings_with_texts_give_revisions_too(rows_of):
    rows = rows_of({"item": 1, "annotator": 2, "label": 0, "question": "q", "before": "a", "after": "b"})
    assert pick(rows["annotations"], "question", "item_id", "labels") == [("q", "1", ["0"])]
    assert pick(rows["revisions"], "revision_id", "text_after") == [("1", "b")]


@pytest.mark.parametrize("cell", ['["y", "x"]', "['y', 'x']", "['y' 'x']"])
def test_a_set_of_labels_as_json_pandas_and_numpy_write_it(rows_of, cell):
    rows = rows_of({"item": 1, "annotator": 2, "label": cell}, {"item": 2, "annotator": 2, "label": "[]"})
    assert pick(rows["annotations"], "labels") == [["x", "y"]]
    assert "missing rating" in rows["quarantine"][0]["reason"]


def test_pairs_that_differ_only_in_their_spaces_are_not_one(rows_of):
    rows = rows_of({"before": "a  b", "after": "a b"}, {"before": "ab", "after": "a b"})
    assert len(set(pick(rows["revisions"], "revision_id"))) == 2


def test_slots_that_pandas_flattened_or_filled_with_nan(rows_of):
    nan = float("nan")
    flat = {"annot_1.annotation": ["Concision"], "annot_1.annotator": "A", "annot_2.annotation": nan}
    rows = rows_of(pararev(0, **flat), pararev(1, annot_1=slot(["Unusable"], nan, [nan]), annot_2=slot(nan)))
    assert pick(rows["annotations"], "annotator", "labels") == [("A", ["Concision"]), (None, ["Unusable"])]
