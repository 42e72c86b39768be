import pickle
import random

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scirev.edits import CHANGES_SCHEMA, Edit, apply_edits, changes, edit_rows, find_edits, rebuilds
from scirev.text.word_diff import word_diff

WORDS = ["the", "The", "of", "a", "we", "We", "model", "data", "ﬁt", "fit", "é", "3.5", "e.g.", "Fig.", "[REF]", "\\cite", "日本", "😀", ".", "?", ",", "(", "-", "$", "x-y", "\x1c", "\0"]  # fmt: skip
SPACES = [" ", " ", " ", "", "  ", "\n", "\r\n", "\u00a0", "\t"]
prose = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(SPACES)).map("".join), max_size=25).map(
    "".join
)
texts = prose | st.text(max_size=20)


def marked(before, after, *cuts):
    return [(before[a:b], after[c:d]) for _, a, b, c, d in find_edits(before, after, *cuts)]


def frame(pairs):
    return pl.DataFrame(pairs, schema={"text_before": pl.String, "text_after": pl.String}, orient="row")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("We show it.", "We show\r\n  it.", []),
        ("", "New text.", [("", "New text.")]),
        ("It is fast, we think.", "It is quick, we think.", [("fast", "quick")]),
        ("We rely on the large corpus here.", "We gladly use the new benchmark here.", [("rely on the large corpus", "gladly use the new benchmark")]),
        ("We train. We test.", "We train. We tune. We test.", [("", "We tune.")]),
        ("We train. We test.", "We test.", [("We train.", "")]),
        ("The old method fails. The method is new.", "The method is new.", [("The old method fails.", "")]),
        ("In order to win, we run.", "To win, we run.", [("In order", ""), ("to", "To")]),
        ("It ran very slowly. Many users left.", "It ran rather well. Some people left.", [("very slowly", "rather well"), ("Many users", "Some people")]),
        ("a state-of-the-art tool", "a state-of-the-practice tool", [("state-of-the-art", "state-of-the-practice")]),
        ("see Fig. 2, e.g. 3.5 or 1,000", "see Sec. 2, i.e. 3.6 or 2,000", [("Fig.", "Sec."), ("e.g. 3.5 or 1,000", "i.e. 3.6 or 2,000")]),
        ("😀 café au lait", "😀 café sans lait", [("au", "sans")]),
        ("a $p$-value", "a $p$-test", [("-value", "-test")]),
        ("the light speed here", "the speed of light here", [("light speed", "speed of light")]),
        ("Let $g \\in G$ be given.", "Let $g \\in \\mathcal{G}$ be given.", [("G", "\\mathcal{G}")]),
        ("Let $a + b + c + d$ hold.", "Let $x + b + c + y$ hold.", [("a + b + c + d", "x + b + c + y")]),
        ("It costs \\$5 for one run and two days.", "It costs \\$6 for one run and ten days.", [("5", "6"), ("two", "ten")]),
        ("Frames of the package.", "Frames of the module. Arrows show changes.", [("package", "module"), ("", "Arrows show changes.")]),
        ("Frames of the module. Arrows show changes.", "Frames of the package.", [("module", "package"), ("Arrows show changes.", "")]),
        ("Some runs failed.", "Past work says so. Two runs failed.", [("", "Past work says so."), ("Some", "Two")]),
        ("我们提出方法", "我们改进方法", [("提出", "改进")]),
        ("It holds as anyone who has ever tried such things knows.", "It holds [REF].", [("as anyone who has ever tried such things knows", ""), ("", "[REF]")]),
    ],
)  # fmt: skip
def test_edits_are_the_phrases_that_a_reader_marks(before, after, expected):
    assert marked(before, after) == expected


def test_the_empty_side_lies_where_the_words_would_go():
    assert find_edits("a c", "a b c") == [Edit("insertion", 2, 2, 2, 3)]
    assert find_edits("a b ", "a") == [Edit("deletion", 2, 3, 1, 1)]


@given(st.lists(st.tuples(texts, texts), max_size=12))
def test_edits_rebuild_the_later_text(pairs):
    rows = frame(pairs).hstack(changes(frame(pairs)))
    assert rebuilds(rows).all()
    for (before, after), listed in zip(pairs, rows["edits"].to_list(), strict=True):
        edits = [Edit(**edit) for edit in listed]
        assert "".join(apply_edits(before, after, edits).split()) == "".join(after.split())
        for kind, a, b, c, d in edits:
            assert kind == {(1, 1): "substitution", (1, 0): "deletion", (0, 1): "insertion"}[a < b, c < d]
            assert before[a:b] != after[c:d]


@given(st.lists(st.tuples(st.none() | prose, prose, st.booleans(), st.booleans()), max_size=4))
def test_a_pair_has_the_same_edits_alone_and_in_a_batch(pairs):
    rows = pl.DataFrame(pairs, ["text_before", "text_after", "before_is_cut", "after_is_cut"], orient="row")
    assert changes(rows)["edits"].to_list() == [
        [edit._asdict() for edit in find_edits(*pair)] for pair in pairs
    ]


def test_edits_of_short_sentences_and_formulas_rebuild_the_later_text():
    rng = random.Random(0)
    made_up = (" ".join(rng.choices("abcdeA..?$", k=rng.randrange(14))) for _ in range(40_000))
    rows = frame(list(zip(made_up, made_up, strict=True)))
    rows = rows.hstack(changes(rows))
    assert rebuilds(rows).all()
    edits = rows["edits"].explode(empty_as_null=False).struct.unnest()
    assert edits.filter(before_start=pl.col("before_end"), after_start=pl.col("after_end")).is_empty()


def test_applying_keeps_the_words_apart():
    before, after = "So we show it here now.", "We now show it, clearly."
    assert apply_edits(before, after, find_edits(before, after)) == after
    with pytest.raises(ValueError, match="overlap"):
        apply_edits("a b", "c", [Edit("deletion", 2, 3, 0, 0), Edit("deletion", 0, 1, 0, 0)])


def test_the_check_notices_wrong_edits():
    right, wrong, outside = (Edit("substitution", 2, end, 2, 3)._asdict() for end in (3, 2, 9))
    rows = frame([("a b", "a c")] * 5).with_columns(edits=pl.Series([[right], [wrong], [], None, [outside]]))
    assert rebuilds(rows).to_list() == [True, False, False, False, False]


@pytest.mark.parametrize("repeats", [1, 40])
def test_the_cut_end_of_a_text_is_never_an_edit(repeats):
    rest = " that the size of the model sets the size of the error, and the cost of the run." * repeats
    before, after = f"Here we show{rest}", f"Here we prove{rest}"
    ends = range(len(before) - len(rest) // repeats + 13, len(before))
    cases = [(before[:end], after + rest, True, False) for end in ends]
    cases += [(before + rest, after[:end], False, True) for end in ends]
    cases += [(before[:end], after[: ends[-1] - end + ends[0]], True, True) for end in ends]
    rows = pl.DataFrame(cases, ["text_before", "text_after", "before_is_cut", "after_is_cut"], orient="row")
    assert changes(rows)["edits"].to_list() == [[Edit("substitution", 8, 12, 8, 13)._asdict()]] * len(cases)


def test_measures():
    rows = changes(
        frame([("We show it.", "We prove it now."), ("a ﬁt andthe", "a fit and the"), (None, "x")])
    )
    assert rows.schema == CHANGES_SCHEMA
    changed, cosmetic, unseen = rows.drop("edits").rows()
    assert changed == pytest.approx((2, 1, 0, 1, 3, 4, 1, 2, 4 / 9, 8 / 13, 12 / 22))
    assert cosmetic == (1, 0, 0, 1, 3, 4, 0, 0, 0, 0, 0)
    assert set(unseen) == {None}
    assert rows["edits"][2].is_empty()
    assert pickle.loads(pickle.dumps(changes))(frame([])).schema == CHANGES_SCHEMA


def test_rows_of_the_edits_table():
    rows = changes(frame([("a", "a"), ("We show it.", "We prove it now.")]))
    rows = edit_rows(rows.with_columns(dataset=pl.lit("d"), revision_id=pl.Series(["1", "2"])).lazy())
    assert rows.collect().rows() == [
        ("d", "2", 0, "substitution", 3, 7, 3, 8),
        ("d", "2", 1, "insertion", 10, 10, 12, 15),
    ]


def test_huge_texts_are_matched_piece_by_piece():
    rng = random.Random(0)
    words = [f"w{rng.randrange(5000)}" for _ in range(60_000)]
    edited = [*words[:100], *["new"] * 9000, *words[100:50_000], "other", *words[50_001:]]
    assert marked(" ".join(words), " ".join(edited)) == [
        ("", " ".join(["new"] * 9000)),
        (words[50_000], "other"),
    ]
    rows = frame([("a b " * 30_000, "b a a " * 30_000), (" ".join(words), " ".join(words[::-1]))])
    assert rebuilds(rows.hstack(changes(rows))).all()


@given(prose, prose)
def test_the_stretches_of_a_word_diff_join_into_the_texts(before, after):
    assert ["".join(text for text, _ in side) for side in word_diff(before, after)] == [before, after]


def test_a_word_diff_does_not_mark_ligatures():
    assert word_diff("a ﬁt", "a fit") == ([("a ﬁt", False)], [("a fit", False)])
