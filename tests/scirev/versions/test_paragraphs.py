import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.shuffled_papers import recovery
from scirev.documents.reading import read_version
from scirev.versions.paragraphs import Group, align_paragraphs


def paragraph(seed):
    rng = random.Random(seed)
    return " ".join("".join(rng.choices("abcdefghijklmnop", k=6)) for _ in range(40)) + "."


def reworded(text):
    return " ".join("new" if place % 5 == 0 else word for place, word in enumerate(text.split()))


A, B, C, D, E = map(paragraph, range(5))


@pytest.mark.parametrize(
    ("old", "new", "groups"),
    [
        ([A, B], [reworded(A), B], [([0], [0]), ([1], [1])]),
        ([A, B, C], [A, D, C], [([0], [0]), ([1], []), ([], [1]), ([2], [2])]),
        ([A, B, C], [reworded(C), A, B], [([2], [0], True), ([0], [1]), ([1], [2])]),
        ([f"{A} {B}", C], [reworded(A), reworded(B), C], [([0], [0, 1]), ([1], [2])]),
        ([A, B, C, D], [reworded(f"{A} {B} {C}"), D], [([0, 1, 2], [0]), ([3], [1])]),
        ([A, B, C, D], [f"{A} {D}", B, C], [([0, 3], [0]), ([1], [1]), ([2], [2])]),
        ([f"{A} {B}", f"{C} {D}"], [f"{A} {B} {C}", D], [([0, 1], [0, 1])]),
        ([A, E, B, E], [A, B, E], [([0], [0]), ([1], []), ([2], [1]), ([3], [2])]),
        ([], [A], [([], [0])]),
    ],
    ids=["reworded", "replaced", "moved", "split", "merged", "merged from afar", "regrouped", "copies", "empty"],
)  # fmt: skip
def test_paragraphs_are_grouped_with_what_they_became(old, new, groups):
    assert align_paragraphs(old, new) == [
        Group(tuple(one), tuple(other), *moved) for one, other, *moved in groups
    ]


documents = st.lists(st.lists(st.sampled_from([A, B, C, D, "so", "?"]), max_size=3).map(" ".join), max_size=8)


@given(documents, documents)
def test_every_paragraph_is_in_one_group(old, new):
    groups = align_paragraphs(old, new)
    assert sorted(place for group in groups for place in group.old) == list(range(len(old)))
    assert sorted(place for group in groups for place in group.new) == list(range(len(new)))


@given(documents)
def test_a_document_is_aligned_with_itself_in_place(texts):
    assert align_paragraphs(texts, texts) == [Group((place,), (place,)) for place in range(len(texts))]


def test_shuffled_real_papers_are_recovered(real_data):
    folders = sorted((real_data / "latex" / "versions").glob("*/v2"))
    papers = [[paragraph.plain for paragraph in read_version(folder)] for folder in folders]
    n_pairs, found, right = recovery(papers, seed=7)
    assert n_pairs > 500
    assert found >= 0.98
    assert right >= 0.97
