from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scirev.export.splits.balance import Deal
from scirev.export.splits.shares import Shares
from tests.records import gibberish
from tests.splitting import Runs

DEFAULT = np.array([0.8, 0.1, 0.1])


def dealt(sizes, shares=DEFAULT, seed=0):
    """`sizes` has a row for each dataset and a column for each paper."""
    strata, groups = np.nonzero(sizes)
    cells = np.tile(sizes[strata, groups, None], 3).astype(float)
    deal = Deal(groups, strata, cells, np.zeros((len(sizes), 3)), np.ones(len(sizes), bool))
    return deal.splits(shares, np.random.default_rng(seed))


def skewed(seed, *shape):
    """No paper has more than a quarter of its dataset."""
    sizes = np.ceil(np.random.default_rng(seed).lognormal(2, 1.2, shape))
    return np.ceil(np.minimum(sizes, np.median(sizes) * 8))


def shares_of(sizes, splits):
    return sizes @ np.eye(3)[splits] / sizes.sum(axis=1, keepdims=True)


@settings(max_examples=40)
@given(
    st.integers(0, 999),
    st.integers(1, 3),
    st.sampled_from([30, 45, 400]),
    st.sampled_from([(8, 1, 1), (14, 3, 3), (9, 0, 1)]),
)
def test_each_dataset_meets_the_shares_though_they_have_the_same_papers(seed, n_datasets, n_papers, parts):
    sizes, shares = skewed(seed, n_datasets, n_papers), np.array(parts) / sum(parts)
    found = shares_of(sizes, dealt(sizes, shares, seed))
    assert np.abs(found - shares).max() <= 0.05 and not found[:, shares == 0].any()


@given(st.lists(st.integers(1, 700), min_size=3, max_size=12), st.integers(0, 99))
def test_three_papers_fill_every_split(sizes, seed):
    assert set(dealt(np.array([sizes]), seed=seed)) == {0, 1, 2}


def test_the_seed_matters_and_large_papers_are_not_all_in_train():
    sizes = np.array([[20] * 10 + [5] * 50])
    deals = np.array([dealt(sizes, seed=seed) for seed in range(100)])
    assert len(np.unique(deals, axis=0)) == 100
    assert (deals[:, :10] > 0).mean() == pytest.approx(0.2, abs=0.05)


def papers(dataset, numbers, n_rows=1, **more):
    return [
        {
            "dataset": dataset,
            "paper_id": f"{dataset}{n}",
            "text_before": gibberish((dataset, n, k, more), 5),
            "text_after": "",
            **more,
        }
        for n in numbers
        for k in range(n_rows)
    ]


def test_only_exported_rows_count_and_each_dataset_is_balanced_apart():
    rows = papers("a", range(30)) + papers("b", range(3)) + papers("a", range(5), 40, is_exported=False)
    splits = Runs().splits(*rows)
    assert Counter(splits[:30]) == {"train": 24, "validation": 3, "test": 3}
    assert len(set(splits[30:33])) == 3


def test_datasets_of_one_paper_each_are_balanced_together():
    splits = Runs().splits(*(row for n in range(20) for row in papers(f"file{n}", [0])))
    assert Counter(splits) == {"train": 16, "validation": 2, "test": 2}


def test_papers_that_come_one_by_one_are_balanced_too():
    runs = Runs(Shares((2, 1, 1)))
    for n_papers in range(1, 13):
        splits = runs.splits(*papers("a", range(n_papers)))
    assert Counter(splits) == {"train": 6, "validation": 3, "test": 3}
