"""Splits hold still from run to run."""

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from scirev.checks.leaks import LEAK_RULES
from tests.records import gibberish
from tests.splitting import Runs


def row(paper, before, after=None, **more):
    texts = {"text_before": gibberish(before, 60), "text_after": gibberish(after or f"{before} revised", 60)}
    return {"paper_id": paper, **texts, **more}


def corrected(old):
    return old | {side: f"Corrected {old[side]}" for side in ("text_before", "text_after")}


def sound(runs, *rows):
    """The rows' splits, once no link is in two, and a second run has changed nothing."""
    found = runs.tables(*rows)
    for rule in LEAK_RULES[1:]:
        assert set(rule.project(found).collect()["n_splits"]) <= {1}, rule.name
    splits = found["splits"].collect()
    assert (
        len(
            splits.select("group_id", "split")
            .drop_nulls()
            .unique()
            .filter(pl.col("group_id").is_duplicated())
        )
        == 0
    )
    assert (splits["split"].is_not_null() | splits["joins_splits"] | splits["is_boilerplate"]).all()
    assert runs.splits(*rows) == splits["split"].to_list()
    return splits["split"].to_list()


OLD = [row(f"p{n // 2}", n) for n in range(40)]


@pytest.fixture
def runs():
    runs = Runs()
    runs.first = runs.splits(*OLD)
    runs.train, runs.test = (OLD[runs.first.index(split)] for split in ("train", "test"))
    return runs


@pytest.mark.parametrize(
    "changed",
    [
        lambda old: old | {"dataset": "e", "paper_id": f"other {old['paper_id']}"},
        lambda old: old | {"paper_id": f"p{(int(old['paper_id'][1:]) + 1) % 20}"},
        lambda old: old | {"paper_id": None},
        lambda old: corrected(old) | {"paper_id": None},
        lambda old: old | {"paper_id": None, "text_after": gibberish(old["text_after"])},
        lambda old: row(f"{old['paper_id']}-v2", old["text_before"]),
    ],
    ids=["renamed", "names swapped", "no paper", "corrected", "new after", "new rows of the paper"],
)
def test_rows_that_were_forgotten_come_back_to_their_split(runs, changed):
    runs.splits(row("another", "another"))
    assert sound(runs, *map(changed, OLD[::-1])) == runs.first[::-1]


def test_a_row_that_joins_two_splits_is_left_out_and_its_papers_still_grow(runs):
    train, test = runs.train, runs.test
    bridges = [
        {"text_before": train["text_before"], "text_after": test["text_after"]},
        test | {"paper_id": train["paper_id"]},
        corrected(train) | {"paper_id": test["paper_id"]},
        row(train["paper_id"], "in both"),
        row(test["paper_id"], "in both"),
        row("new", "one") | {"text_before": train["text_after"]},
        row("new", "two") | {"text_before": test["text_after"]},
    ]
    further = row(train["paper_id"], "three"), row(test["paper_id"], "four")
    assert sound(runs, *OLD, *bridges, *further) == [*runs.first, *[None] * len(bridges), "train", "test"]
    assert runs.tables(*OLD, *bridges)["splits"].collect()["joins_splits"].sum() == len(bridges)


def test_a_row_is_not_left_out_only_to_come_in_with_the_next_run(runs):
    bridge = {"text_before": runs.train["text_before"], "text_after": runs.test["text_after"]}
    further = runs.train | {"text_after": gibberish("further")}
    assert sound(runs, *OLD, bridge, further, further | {"paper_id": None})[-3:] == [None, "train", "train"]


def test_a_text_that_is_near_to_two_splits_is_left_out():
    words, runs = gibberish("long", 150).split(), Runs()
    one, between, other = ({"text_before": " ".join(words[start : start + 100])} for start in (0, 21, 42))
    first = runs.splits(one, other, {})
    assert len(set(first)) == 3
    assert sound(runs, one, other, {}, between) == [*first, None]


def test_a_new_link_between_versions_of_two_splits_is_left_out(runs):
    earlier, later = runs.train["paper_id"], runs.test["paper_id"]
    link = row(earlier, "link", version_before=earlier, version_after=later)
    assert sound(runs, *OLD, link) == [*runs.first, None]


def test_old_rows_that_turn_out_to_be_one_paper_keep_only_their_test_rows(runs):
    assert sound(runs, *(old | {"paper_id": "one"} for old in OLD), row("one", "new")) == [
        *(split if split == "test" else None for split in runs.first),
        None,
    ]


def test_a_test_text_that_becomes_boilerplate_stays_out_of_train(runs):
    copies = [row(f"p{n}", f"more {n}") | {"text_after": runs.test["text_after"]} for n in range(20)]
    assert sound(runs, *OLD, *copies) == [*runs.first, *[None] * 20]


def test_a_text_that_stops_being_boilerplate_stays_out_of_test():
    runs, thanks = Runs(), [row(f"p{n}", "thanks") for n in range(20)]
    first = runs.splits(*OLD, *thanks)
    paper = first.index("test") // 2
    assert sound(runs, *OLD, thanks[paper]) == [*first[:40], None]


def test_papers_with_a_known_template_are_not_all_drawn_into_train():
    runs = Runs()
    runs.splits(*OLD, *(row(f"p{n}", "thanks") for n in range(20)))
    added = [row(f"q{n}", text) for n in range(20) for text in (f"own {n}", "thanks")]
    assert set(runs.splits(*added)[::2]) == {"train", "validation", "test"}


PAPERS = st.sampled_from([None, *"abcdefgh"])
ROWS = st.lists(st.tuples(PAPERS, st.integers(1, 40), st.integers(1, 40), PAPERS), min_size=5, max_size=14)


@settings(max_examples=10, phases=[Phase.generate])
@given(st.lists(ROWS, min_size=2, max_size=3))
def test_no_history_moves_a_text_or_leaks(history):
    runs, seen = Runs(), {}
    for drawn in history:
        rows = [
            row(paper, before, after, version_before=paper if before < 6 else None, version_after=later)
            for paper, before, after, later in drawn
        ]
        for (_, *texts, _), split in zip(drawn, sound(runs, *rows), strict=True):
            assert not split or all(seen.setdefault(text, split) == split for text in texts)
