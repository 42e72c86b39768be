import json

import pytest

from benchmarks.edit_scores import difflib_spans, edit_f1, scirev_spans
from tests.driving import pick, read
from tests.records import write


def edit(kind, old, new, intention=None):
    return {
        "type": kind,
        "intention": intention,
        "sentence-1-token-indices": old,
        "sentence-2-token-indices": new,
    }


def pair(*edits, other=()):
    """Model-written."""
    return {
        "sentence-1": "So we show it in naïve models .",
        "sentence-2": "we prove it in naïve toy models .",
        "arxiv-id": "astro-ph-0000001",
        "sentence-1-level": 1,
        "sentence-2-level": 3,
        "edits-combination-0": dict(enumerate(edits)),
        "edits-combination-1": dict(enumerate(other)),
    }


def saved(folder, *pairs, indent=4):
    return write(folder / "train.json", json.dumps(dict(enumerate(pairs)), indent=indent))


EDITS = (
    edit("Deletion", [0, 1], None),
    edit("Substitute", [2, 3], [1, 2], "Content"),
    edit("Insertion", None, [5, 6]),
)


@pytest.mark.parametrize("indent", [None, 4])
def test_token_spans_become_character_spans(tmp_path, indent):
    rows = read(saved(tmp_path, pair(*EDITS, other=[edit("Substitute", [0, 3], [0, 2])]), indent=indent))
    assert pick(rows["revisions"], "dataset", "paper_id", "version_before", "version_after") == [
        ("arxivedits", "astro-ph-0000001", "v1", "v3")
    ]
    columns = "alternative", "kind", "before_start", "before_end", "after_start", "after_end", "intention"
    assert pick(rows["human_edits"], *columns) == [
        (0, "deletion", 0, 2, 0, 0, None),
        (0, "substitution", 6, 10, 3, 8, "Content"),
        (0, "insertion", 23, 23, 21, 24, None),
        (1, "substitution", 0, 10, 0, 8, None),
    ]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (
            pair(edit("Substitute", [2, 99], [1, 2])),
            "in `edits-combination-0`: [2, 99] is not in `sentence-1`",
        ),
        (
            pair(other=[edit("Insertion", [0, 1], None)]),
            "in `edits-combination-1`: the spans of an edit do not fit",
        ),
        (pair(edit("Move", [0, 1], [0, 1])), "'Move'"),
        (pair() | {"sentence-1": "", "sentence-2": " "}, "both empty"),
    ],
)
def test_a_bad_pair_is_quarantined_whole(tmp_path, bad, reason):
    rows = read(saved(tmp_path, bad, pair(*EDITS)))
    assert reason in pick(rows["quarantine"], "reason")[0]
    assert (len(rows["quarantine"]), len(rows["revisions"]), len(rows["human_edits"])) == (1, 1, 3)


def test_the_real_splits_load_with_their_human_edits_apart(real_data, warehouse):
    files = sorted((real_data / "arxivedits").glob("*.json"))
    warehouse.load(*files)
    assert warehouse.rows("SELECT records_read, records_loaded FROM sources ORDER BY 1") == [
        (200, 200),
        (600, 600),
    ]
    assert warehouse.value("SELECT count(*) FROM revisions") == 800
    assert (
        warehouse.value("SELECT count(*) FROM edits")
        == warehouse.value("SELECT count(*) FROM annotations")
        == 0
    )

    def words(record, marked, side):
        return " ".join(
            record[f"sentence-{side}"].split()[slice(*marked[f"sentence-{side}-token-indices"] or [0])]
        )

    expected = [
        (number, words(record, marked, 1), words(record, marked, 2))
        for file in files
        for record in json.loads(file.read_bytes()).values()
        for number in range(3)
        for marked in record[f"edits-combination-{number}"].values()
    ]
    stored = warehouse.rows("""
        SELECT alternative, text_before[before_start + 1 : before_end], text_after[after_start + 1 : after_end]
        FROM human_edits JOIN revisions USING (dataset, revision_id)""")
    assert sorted(stored) == sorted(expected)


def test_a_pair_is_scored_against_its_closest_alternative(tmp_path):
    path = saved(tmp_path, pair(edit("Substitute", [0, 3], [0, 2]), other=EDITS[:2]))
    assert edit_f1(path, difflib_spans) == pytest.approx((2 / 3, 1, 0.8))


def test_edits_match_the_annotators_of_the_train_split_better_than_difflib_does(real_data):
    own, peer = (
        edit_f1(real_data / "arxivedits" / "train.json", finder)[2]
        for finder in (scirev_spans, difflib_spans)
    )
    assert own > peer + 0.04
