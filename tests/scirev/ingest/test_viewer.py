import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scirev.errors import RefusedFile
from scirev.ingest.containers.viewer.cut_json import parse_cut_json
from tests.driving import pick, read, without_place
from tests.records import WIDTH, ballot, earlyscirev, long_text, pararev, sentences, slot, viewer_page, write


@pytest.fixture
def page(tmp_path):
    return lambda text: read(write(tmp_path / "page.txt", text))


def aligned(index, before, after, **fields):
    lists = {"list_sentences_1": sentences(before), "list_sentences_2": sentences(after)}
    return pararev(index, before, after, annot_1=slot(["Concision"]), **fields, **lists)


def test_cut_text_is_flagged_and_an_authors_ellipsis_is_not(page):
    rows = page(viewer_page(aligned(0, long_text("old"), "And so on...")))
    assert pick(rows["revisions"], "text_before", "before_is_cut", "text_after", "after_is_cut") == [
        (long_text("old")[:WIDTH], True, "And so on...", False)
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("The norm | x | is small.", "Now | x | is less."),
        ("Plain.", "Given p(a | b)."),
        ("a | b " + long_text("old"), "c | d " + long_text("new")),
        ("Short | one.", "c | d " + long_text("new")),
        ("Two\nlines, one ending in |\na bar.", "New.\n\nParagraph."),
        ("", "All new."),
    ],
    ids=range(6),
)
def test_bars_and_line_breaks_stay_in_their_text(page, before, after):
    rows = page(viewer_page(aligned(0, before, after), aligned(1, "Next.", "Row.")))
    assert pick(rows["revisions"], "text_before", "text_after") == [
        (before[:WIDTH], after[:WIDTH]),
        ("Next.", "Row."),
    ]


def test_a_row_that_nothing_can_split_is_quarantined_rather_than_guessed(page):
    rows = page(viewer_page(pararev(0, "a | b", "c"), pararev(1)))
    assert pick(rows["revisions"], "revision_id") == ["src.tgt.01"]
    assert pick(rows["quarantine"], "line") == [3]


def test_a_first_cell_of_text_can_span_lines_that_end_in_a_bar(page):
    rows = page(viewer_page(earlyscirev("Let |x |\nbe small."), earlyscirev("Next.")))
    assert pick(rows["revisions"], "text_after") == ["Let |x |\nbe small.", "Next."]


def test_furniture_line_ends_and_a_second_page_change_nothing(page):
    one, two = aligned(0, "A.", "B."), aligned(1, "C.", "D.")
    footer = "End of preview. Expand in Data Studio\nTerms | Privacy\n"
    pasted = f"Dataset Viewer\nSplit (1)\n{viewer_page(one)}{footer}{viewer_page(two)}Subsets and Splits\n"
    assert without_place(page(pasted.replace("\n", " \r\n"))) == without_place(page(viewer_page(one, two)))


def test_a_broken_row_does_not_swallow_its_neighbour_and_a_cut_off_end_is_counted(page):
    header, rule, rest = viewer_page(aligned(0, "A.", "B."), aligned(1, "C.", "D.")).split("\n", 2)
    rows = page(f"{header}\n{rule}\nsrc.tgt.09 | Only one cell |\n{rest[:-20]}")
    assert pick(rows["revisions"], "revision_id", "text_before") == [("src.tgt.00", "A.")]
    assert len(rows["quarantine"]) == 2


def test_a_cut_instruction_keeps_its_labels_and_names_no_annotator(page):
    record = pararev(annot_1=slot(["Concision"], "annotator_07", long_text("do")))
    [row] = page(viewer_page(record))["annotations"]
    assert (row["labels"], row["annotator"], row["is_truncated"]) == (["Concision"], None, True)
    assert long_text("do").startswith(row["instruction"])


def test_a_cut_set_of_labels_is_no_annotation(page):
    text = viewer_page(pararev(annot_1=slot(["Concision", "Development"])))
    assert not page(text[: text.index('"Develop')] + "... |\n")["annotations"]


def test_a_sentence_whose_counterpart_is_unseen_is_not_taken_for_a_gap(page):
    lists = {
        "list_sentences_1": sentences("A.", "", "C."),
        "list_sentences_2": sentences("A.", long_text("b"), "C."),
    }
    rows = page(viewer_page(pararev(**lists)))["sentence_pairs"]
    assert pick(rows, "position", "text_before", "is_truncated") == [(0, "A.", False), (1, None, True)]


def test_votes_count_only_once_they_are_whole(page):
    ballots = [ballot(70661, True, False), ballot(62471, False, True)]
    head, tail = viewer_page(earlyscirev(comments=["One.", "Two."], annotations=ballots, id_parag="p")).split(
        "\n] | ", 1
    )
    for end in range(head.index("[\n") + 1, len(head)):
        seen = head[:end].count('"Réécriture"') + head[:end].count('"Différent"')
        votes = page(f"{head[:end]}... | {tail}")["annotations"]
        assert (
            pick(votes, "annotator", "item_id", "labels")
            == [
                ("70661", "p:0", ["revision"]),
                ("70661", "p:1", ["not_revision"]),
                ("62471", "p:0", ["not_revision"]),
                ("62471", "p:1", ["revision"]),
            ][:seen]
        )


def test_a_candidate_known_only_from_its_votes_has_no_text(page):
    record = earlyscirev(
        comments=[long_text("a"), "Unseen."], annotations=[ballot(1, True, False)], id_parag="p"
    )
    rows = page(viewer_page(record))["revisions"]
    assert [(row["text_before"] is None, row["before_is_cut"]) for row in rows] == [
        (False, True),
        (True, True),
    ]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)


def assert_seen_in(seen, whole, cut, place=()):
    if place not in cut:
        assert seen == whole
    elif isinstance(seen, str):
        assert whole.startswith(seen)
    else:
        for key in range(len(seen)) if isinstance(seen, list) else seen:
            assert_seen_in(seen[key], whole[key], cut, (*place, key))


@given(st.lists(JSON, min_size=1, max_size=3), st.booleans())
def test_cut_json_invents_nothing_wherever_it_is_cut(value, escaped):
    text = json.dumps(value, indent=0, ensure_ascii=escaped)
    for end in range(1, len(text)):
        seen, cut = parse_cut_json(text[:end])
        assert_seen_in(seen, value, cut)


@given(st.data())
def test_damage_to_one_row_leaves_the_others(tmp_path_factory, data):
    records = [aligned(n, long_text("old"), f"New | {n}.") for n in range(3)]
    text = viewer_page(*records)
    start = data.draw(st.integers(text.index("src.tgt.01") + 12, text.index("src.tgt.02") - 4))
    end = data.draw(st.integers(start, text.index("src.tgt.02") - 4))
    damaged = text[:start] + data.draw(st.text('|"[]{}.\n ,a', max_size=6)) + text[end:]
    try:
        rows = read(write(tmp_path_factory.getbasetemp() / "damaged", damaged))
    except RefusedFile:
        pytest.fail("one row must not cost the file")
    assert {"src.tgt.00", "src.tgt.02"} <= set(pick(rows["revisions"], "revision_id"))
    assert len(rows["revisions"]) + len(rows["quarantine"]) >= 3


def test_a_table_of_the_dataset_card_is_no_data(page):
    card = "Label | Meaning |\n|---|---|\nConcision | Shorter |\n"
    rows = page(f"{viewer_page(aligned(0, 'A.', 'B.'))}End of preview.\n{card}")
    assert pick(rows["revisions"], "revision_id") == ["src.tgt.00"] and "quarantine" not in rows
