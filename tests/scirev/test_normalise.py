from itertools import permutations

import pytest

from resources.home import Home
from tests.driving import Warehouse
from tests.records import (
    ballot,
    earlyscirev,
    jsonl,
    long_text,
    pararev,
    ratings_csv,
    sentences,
    slot,
    viewer_page,
    write,
)

PAPER = "2310.00001-0123456789abcdef"


def test_whole_text_beats_cut_text_and_a_dump_beats_a_preview(tmp_path, warehouse):
    preview = viewer_page(
        pararev(0, "fixed " + long_text("a")), pararev(1, "A fixed set."), pararev(2, long_text("c"))
    )
    dump = pararev(0, "ﬁxed  " + long_text("a")), pararev(1, "A ﬁxed  set.")
    warehouse.load(write(tmp_path / "a.txt", preview), jsonl(tmp_path / "b.jsonl", *dump))
    assert warehouse.rows("SELECT text_before, is_truncated FROM revisions ORDER BY revision_id") == [
        (dump[0]["parag_1"], False),
        ("A ﬁxed  set.", False),
        (long_text("c")[:320], True),
    ]
    assert warehouse.rows("FROM conflicts") == []
    assert warehouse.column("SELECT records_loaded FROM sources") == [3, 2]


@pytest.mark.slow
def test_real_differences_are_listed_and_the_order_of_loading_does_not_matter(tmp_path):
    contents = [
        [pararev(0, "One.", annot_1=slot(["Concision"]))],
        [pararev(0, "Two.", annot_1=slot(["Development"]))],
        [pararev(0, "One .", annot_2=slot(["Unusable"], "annotator_02"))],
    ]
    results = []
    for run, order in enumerate(permutations(contents)):
        warehouse = Warehouse(Home(tmp_path / f"home{run}"))
        for place, records in enumerate(order):
            warehouse.load(jsonl(tmp_path / f"in{run}" / f"{place}.jsonl", *records))
        queries = (
            "SELECT text_before FROM revisions",
            "SELECT slot, labels FROM annotations ORDER BY ALL",
            "SELECT DISTINCT field, list_sort([replace(kept_value, ' ', ''), replace(other_value, ' ', '')]) "
            "FROM conflicts ORDER BY ALL",
        )
        results.append([warehouse.rows(query) for query in queries])
    assert all(result == results[0] for result in results)
    assert results[0][2] == [("labels", ["Concision", "Development"]), ("text_before", ["One.", "Two."])]


def test_a_slot_is_one_annotation_and_its_person_one_annotator(tmp_path, warehouse):
    def annotated(index, annotator):
        return pararev(index, annot_1=slot(["Concision"], annotator))

    early = jsonl(tmp_path / "early", *(annotated(n, "First Last") for n in range(3)))
    warehouse.load(early, jsonl(tmp_path / "part", annotated(0, "annotator_01")))
    assert warehouse.rows("SELECT count(*), count(DISTINCT annotator) FROM annotations") == [(3, 1)]
    warehouse.load(jsonl(tmp_path / "release", *(annotated(n, "annotator_01") for n in range(3))))
    assert warehouse.column("SELECT annotator FROM annotations") == ["annotator_01"] * 3
    assert warehouse.rows("FROM conflicts") == []


def test_a_second_answer_by_one_person_replaces_the_first_and_is_listed(tmp_path, warehouse):
    twice = pararev(annot_1=slot(["Concision"]), annot_2=slot(["Unusable"]))
    warehouse.load(write(tmp_path / "r.csv", ratings_csv("p,A,x", "p,A,y")), jsonl(tmp_path / "twice", twice))
    assert warehouse.column("SELECT labels FROM annotations") == [["y"], ["Unusable"]]
    assert warehouse.rows("SELECT other_value, other_line FROM conflicts") == [("x", 2), ("Concision", 1)]


def test_two_alignments_are_not_mixed(tmp_path, warehouse):
    def aligned(*texts):
        return pararev(list_sentences_1=sentences(*texts), list_sentences_2=sentences(*texts))

    warehouse.load(jsonl(tmp_path / "p", aligned("A.", "B."), aligned("A. B.")))
    assert warehouse.column("SELECT text_before FROM sentence_pairs") == ["A. B."]
    assert "n_sentences_before" in warehouse.column("SELECT field FROM conflicts")


PARAGRAPH, DRAFTS = long_text("final"), [long_text("note"), long_text("draft")]
BALLOTS = [ballot(n, False, True) for n in (70661, 62471, 62306)]
BENCHMARK = earlyscirev(
    PARAGRAPH,
    DRAFTS,
    annotations=BALLOTS,
    agreement=100.0,
    source_file=f"{PAPER}.jsonl",
    id_parag=f"{PAPER}_1",
)
FILTERED = earlyscirev(PARAGRAPH.replace("fi", "ﬁ"), DRAFTS[1:])
COPIES = {
    "benchmark": lambda path: jsonl(path / "benchmark", BENCHMARK),
    "preview": lambda path: write(path / "preview", viewer_page(BENCHMARK)),
    "numbered": lambda path: jsonl(
        path / "numbered", earlyscirev(PARAGRAPH, DRAFTS, id_parag=4, annotations=BALLOTS)
    ),
    "extraction": lambda path: jsonl(
        path / f"{PAPER}.jsonl", {"final_parag_clean": PARAGRAPH, "candidate_comments": DRAFTS}
    ),
    "filtered": lambda path: jsonl(path / "filtered", FILTERED),
    "filtered preview": lambda path: write(path / "filtered preview", viewer_page(FILTERED)),
}


@pytest.mark.parametrize(
    ("copies", "paragraph_id", "votes"),
    [
        (["benchmark", "filtered"], f"{PAPER}_1", 3),
        (["benchmark", "preview"], f"{PAPER}_1", 3),
        (["preview", "numbered"], f"{PAPER}_1", 3),
        (["preview", "extraction"], f"{PAPER}_1", 2),
        (["preview", "extraction", "filtered"], f"{PAPER}_1", 2),
        (["numbered", "filtered preview"], "4", 3),
        (["extraction", "filtered"], None, 0),
        (list(COPIES), f"{PAPER}_1", 3),
    ],
    ids=str,
)
def test_a_candidate_counts_once_under_any_of_its_ids(tmp_path, warehouse, copies, paragraph_id, votes):
    warehouse.load(*(COPIES[copy](tmp_path) for copy in copies))
    assert warehouse.rows(
        "SELECT candidate_index, comment, is_truncated, votes_for, votes_are_cut FROM candidate_comments ORDER BY 1"
    ) == [(0, DRAFTS[0], False, 0, votes == 2), (1, DRAFTS[1], False, votes, votes == 2)]
    only_paragraph = warehouse.value("SELECT DISTINCT paragraph_id FROM candidates")
    assert paragraph_id in (None, only_paragraph)
    assert warehouse.rows("FROM conflicts") == []


def test_votes_on_an_unseen_comment_are_not_given_to_a_guess(tmp_path, warehouse):
    warehouse.load(COPIES["preview"](tmp_path), COPIES["filtered"](tmp_path))
    assert warehouse.column("SELECT comment FROM candidate_comments WHERE votes_for > 0") == [None]


def test_a_cut_text_that_starts_like_two_others_joins_neither(tmp_path, warehouse):
    cut = earlyscirev(PARAGRAPH, ["Draft."], id_parag="p_1")
    whole = (earlyscirev(f"{PARAGRAPH} {end}", ["Draft."]) for end in ("One.", "Two."))
    warehouse.load(write(tmp_path / "preview", viewer_page(cut)), jsonl(tmp_path / "corpus", *whole))
    assert warehouse.rows("SELECT count(*), count(*) FILTER (is_truncated) FROM revisions") == [(3, 1)]


def test_equal_texts_in_two_papers_or_under_two_ids_stay_two_candidates(tmp_path, warehouse):
    papers = (jsonl(tmp_path / f"2403.0000{n}.jsonl", earlyscirev("Boilerplate.")) for n in (1, 2))
    warehouse.load(
        *papers, jsonl(tmp_path / "benchmark", earlyscirev(id_parag="a"), earlyscirev(id_parag="b"))
    )
    assert warehouse.value("SELECT count(*) FROM candidate_comments") == 4


def test_a_ballot_is_one_whether_its_voter_has_an_id_or_an_address(tmp_path, warehouse):
    by_address = {**ballot(1, True), "completed_by": {"email": "voter@example.org"}}
    for name, vote in (("ids", ballot(70661, True)), ("addresses", by_address)):
        warehouse.load(jsonl(tmp_path / name, earlyscirev(id_parag="p", annotations=[vote])))
    assert warehouse.column("SELECT annotator FROM annotations") == ["70661"]
