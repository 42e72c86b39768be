"""The CASIMIR reader, on model-written records."""

import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scirev.ingest.readers import casimir
from tests.driving import pick, read
from tests.records import jsonl


def line(before, after, paragraphs=(1, 1), sections=(1, 1), versions=("old", "new"), intentions=()):
    """As in the corpus, a side with no sentence has no numbers."""
    edits = {str(number): {"intention": intention} for number, intention in enumerate(intentions)}
    record = {"id_version_1": versions[0], "id_version_2": versions[1], "edits-combination": edits}
    for side, text, section, paragraph in zip((1, 2), (before, after), sections, paragraphs, strict=True):
        record[f"text-sentence-{side}"] = text
        if text and paragraph is not None:
            record |= {f"num_section-sentence-{side}": section, f"num_paragraph-sentence-{side}": paragraph}
    return record


@pytest.fixture
def texts(tmp_path):
    def read_texts(*records):
        return pick(read(jsonl(tmp_path / "pairs.jsonl", *records))["revisions"], "text_before", "text_after")

    return read_texts


def test_the_sentences_of_a_paragraph_make_a_revision(tmp_path):
    records = (
        line("A. ", " A!", intentions=["Format"]),
        line("B.", "", intentions=["Content"]),
        line("", "C."),
    )
    rows = read(jsonl(tmp_path / "pairs.jsonl", *records))
    columns = "dataset", "text_before", "text_after", "version_before", "version_after"
    assert pick(rows["revisions"], *columns) == [("casimir", "A. B.", "A! C.", "old", "new")]
    assert json.loads(rows["revisions"][0]["extra"]) == {"intentions": {"Format": 1, "Content": 1}}
    assert pick(rows["sentence_pairs"], "line", "position", "text_before", "text_after") == [
        (1, 0, "A.", "A!"),
        (2, 1, "B.", None),
        (3, 2, None, "C."),
    ]


@pytest.mark.parametrize(
    "place",
    [{"paragraphs": (2, 2)}, {"sections": (2, 2)}, {"versions": ("old", "x")}, {"paragraphs": (None, None)}],
)
def test_a_revision_ends_where_both_sides_leave_their_paragraph(texts, place):
    assert texts(line("A.", "a."), line("B.", "b.", **place)) == [("A.", "a."), ("B.", "b.")]


@pytest.mark.parametrize("paragraphs", [(1, 2), (2, 1)])
def test_a_split_or_a_merge_is_one_revision(texts, paragraphs):
    assert texts(line("A.", "a."), line("B.", "b.", paragraphs)) == [("A. B.", "a. b.")]


def test_a_run_of_sentences_without_a_paragraph_number_is_one_revision(texts):
    run = [line(*sides, (None, None)) for sides in (("B.", "b."), ("C.", ""), ("D.", "d."))]
    assert texts(line("A.", "a."), *run, line("E.", "e.", (2, 2))) == [
        ("A.", "a."),
        ("B. C. D.", "b. d."),
        ("E.", "e."),
    ]


def test_such_a_run_ends_with_its_section(texts):
    records = (
        line(text, text, (None, None)) | {f"num_section-sentence-{side}": section for side in (1, 2)}
        for text, section in zip("abc", (1, 1, 2), strict=True)
    )
    assert texts(*records) == [("a b", "a b"), ("c", "c")]


def test_paragraph_zero_is_a_paragraph(texts):
    assert texts(line("A.", "a.", (0, 0)), line("B.", "b.", (0, 0))) == [("A. B.", "a. b.")]


def test_a_paragraph_number_is_a_whole_number_however_it_is_written(tmp_path):
    records = (
        line(text, text, (number, number))
        for text, number in zip("abcd", (1, "1.0", "n/a", 1.0), strict=True)
    )
    rows = read(jsonl(tmp_path / "pairs.jsonl", *records))
    assert pick(rows["revisions"], "text_before") == ["a b d"]
    assert pick(rows["quarantine"], "line", "reason") == [
        (3, "the number of a section or a paragraph is not a whole number")
    ]


def test_a_paragraph_can_start_with_a_deleted_and_an_added_sentence(texts):
    second = line("B.", "", (2, 2)), line("", "C.", (2, 2)), line("D.", "d.", (2, 2))
    assert texts(line("A.", "a."), *second) == [("A.", "a."), ("B. D.", "C. d.")]


def test_a_deleted_paragraph_stays_apart_from_the_added_one_after_it(texts):
    records = line("A.", "", (1, 1)), line("", "B.", (1, 1)), line("C.", "c.", (2, 2))
    assert texts(*records) == [("A.", ""), ("", "B."), ("C.", "c.")]


def test_an_endless_paragraph_is_cut_into_revisions(texts, monkeypatch):
    monkeypatch.setattr(casimir, "MAX_SENTENCES", 2)
    assert texts(*(line(text, text) for text in "abc")) == [("a b", "a b"), ("c", "c")]


def test_equal_paragraphs_of_one_paper_both_load(tmp_path, warehouse):
    warehouse.load(jsonl(tmp_path / "pairs.jsonl", line("A.", "a."), line("A.", "a.", (2, 2))))
    assert warehouse.value("SELECT count(DISTINCT revision_id) FROM revisions") == 2


def test_bad_records_are_quarantined_and_their_paragraph_says_so(tmp_path, warehouse):
    bad = '{"id_version_1": "old", "text', line("", ""), line("X.", "x.") | {"id_version_2": ""}
    warehouse.load(jsonl(tmp_path / "pairs.jsonl", line("A.", "a."), *bad, line("B.", "b.")))
    assert warehouse.rows("SELECT records_read, records_loaded, records_quarantined FROM sources") == [
        (5, 2, 3)
    ]
    assert warehouse.rows("SELECT line, reason FROM quarantine WHERE line > 2 ORDER BY line") == [
        (3, "`text-sentence-1` and `text-sentence-2` are both empty"),
        (4, "`id_version_1` or `id_version_2` is empty"),
    ]
    assert warehouse.rows("SELECT text_before, extra->>'records_quarantined' FROM revisions") == [
        ("A. B.", "3")
    ]


@pytest.mark.parametrize("container", ["parquet", "csv"])
def test_a_table_gives_what_the_lines_give(tmp_path, container):
    records = [line("A.", "a.", intentions=["Format"]), line("B.", ""), line("C.", "c.", (2, 2))]
    expected = read(jsonl(tmp_path / "pairs.jsonl", *records))["revisions"]
    if container == "csv":
        records = [
            record | {"edits-combination": json.dumps(record["edits-combination"])} for record in records
        ]
    getattr(pl.DataFrame(records), f"write_{container}")(tmp_path / "table")
    columns = "revision_id", "text_before", "text_after", "extra"
    assert pick(read(tmp_path / "table")["revisions"], *columns) == pick(expected, *columns)


_SIDES = st.tuples(*[st.sampled_from(["", "A.", "B."])] * 2)
_NUMBERS = st.tuples(*[st.sampled_from([None, 0, 1])] * 2)


@given(st.lists(st.tuples(_SIDES, _NUMBERS), min_size=1, max_size=12))
def test_each_record_is_a_sentence_pair_or_quarantined(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "casimir.jsonl"
    rows = read(jsonl(path, *(line(*sides, numbers) for sides, numbers in lines)))
    assert sorted(pick(rows["sentence_pairs"] + rows["quarantine"], "line")) == list(range(1, len(lines) + 1))
    for revision in rows["revisions"]:
        own = [pair for pair in rows["sentence_pairs"] if pair["revision_id"] == revision["revision_id"]]
        assert pick(own, "position") == list(range(revision["n_sentences_before"]))
        assert " ".join(filter(None, pick(own, "text_after"))) == revision["text_after"]
