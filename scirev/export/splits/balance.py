"""Deals groups out at random, and then moves no more of them than the shares of each stratum need."""

import numpy as np
from numpy.typing import NDArray

from scirev.export.splits.shares import TOLERANCE
from scirev.text.words import Integers

Floats = NDArray[np.float64]

# With this many groups, no split that has a share stays empty.
ENOUGH_GROUPS = 3
# Coming closer than this would leave the seed little to decide.
_SLACK = 0.02
_MOST_MOVABLE = 48
_ATTEMPTS = 6
_UNDEALT = -1


class Deal:
    """A cell is the rows of one group in one stratum. Groups and strata are numbered from 0.

    `sizes` says how many rows a cell adds to each split if it goes there; `totals` what each stratum
    already has in each split; and `must_fill` which strata have enough groups for all splits.
    """

    def __init__(
        self, groups: Integers, strata: Integers, sizes: Floats, totals: Floats, must_fill: NDArray[np.bool_]
    ) -> None:
        order = np.argsort(groups, kind="stable")
        self._groups, self._strata, self._sizes = groups[order], strata[order], sizes[order]
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(groups))])
        self._totals, self._must_fill = totals.copy(), must_fill
        self._splits = np.full(len(self._starts) - 1, _UNDEALT)

    def splits(self, shares: Floats, rng: np.random.Generator) -> Integers:
        """The number of each group's split."""
        by_stratum = np.argsort(self._strata, kind="stable")
        cells = np.split(by_stratum, np.flatnonzero(np.diff(self._strata[by_stratum])) + 1)
        # Those with few groups have the least choice.
        cells.sort(key=len)
        for its_cells in cells:
            self._deal(its_cells[self._splits[self._groups[its_cells]] == _UNDEALT], shares, rng)
        tried = set()
        for its_cells in cells:
            stratum, movable = self._strata[its_cells[:1]], self._movable(its_cells)
            if movable.tobytes() not in tried and _cost(
                self._totals[stratum], self._must_fill[stratum], shares
            ):
                tried.add(movable.tobytes())
                self._mend(movable, shares, rng)
        return self._splits

    def _deal(self, cells: Integers, shares: Floats, rng: np.random.Generator) -> None:
        if not len(cells):
            return
        cells = rng.permutation(cells)
        sizes, held = self._sizes[cells].mean(axis=1), self._totals[self._strata[cells[0]]]
        total = held.sum() + sizes.sum()
        room = np.where(shares > 0, shares * total - held, -np.inf)
        splits = np.zeros(len(cells), np.int64)
        is_large = sizes > _SLACK * total / 2
        for place in sorted(np.flatnonzero(is_large), key=lambda place: -sizes[place]):
            odds = np.maximum(room, 0) * (room + _SLACK * total >= sizes[place])
            splits[place] = rng.choice(len(room), p=odds / odds.sum()) if odds.any() else room.argmax()
            room[splits[place]] -= sizes[place]
        if len(small := sizes[~is_large]):
            ends = np.cumsum(np.maximum(room, 0))
            splits[~is_large] = np.searchsorted(ends / ends[-1], (small.cumsum() - small / 2) / small.sum())
        self._splits[self._groups[cells]] = splits
        touched = self._cells_of(self._groups[cells])
        where = self._splits[self._groups[touched]]
        np.add.at(self._totals, (self._strata[touched], where), self._sizes[touched, where])

    def _movable(self, cells: Integers) -> Integers:
        """The largest groups, and some of every other size."""
        groups = self._groups[cells[np.argsort(-self._sizes[cells, 0], kind="stable")]]
        largest, others = np.split(groups, [_MOST_MOVABLE // 2])
        return np.sort(np.concatenate([largest, others[:: len(others) // (_MOST_MOVABLE // 2 + 1) + 1]]))

    def _mend(self, groups: Integers, shares: Floats, rng: np.random.Generator) -> None:
        cells = self._cells_of(groups)
        strata, columns = np.unique(self._strata[cells], return_inverse=True)
        # By group and its split: what it adds to each stratum and split.
        adds = np.zeros((len(groups), len(shares), len(strata), len(shares)))
        for split in range(len(shares)):
            adds[np.searchsorted(groups, self._groups[cells]), split, columns, split] = self._sizes[
                cells, split
            ]
        each, must_fill = np.arange(len(groups)), self._must_fill[strata]
        start = self._splits[groups]
        others = self._totals[strata] - adds[each, start].sum(axis=0)
        outcomes = []
        for _ in range(_ATTEMPTS):
            splits = _descended(start, adds, others, must_fill, shares, rng)
            totals = others + adds[each, splits].sum(axis=0)
            outcomes.append((_cost(totals, must_fill, shares), splits, totals))
            if (_gaps(totals, shares) < TOLERANCE).all() or len(groups) < 2 * ENOUGH_GROUPS:
                break
            start = rng.choice(len(shares), len(groups), p=shares)
        _, self._splits[groups], self._totals[strata] = min(outcomes, key=lambda outcome: outcome[0])

    def _cells_of(self, groups: Integers) -> Integers:
        starts, counts = self._starts[groups], self._starts[groups + 1] - self._starts[groups]
        offsets: Integers = np.repeat(starts - counts.cumsum() + counts, counts)
        return offsets + np.arange(len(offsets))


def _descended(
    splits: Integers,
    adds: Floats,
    others: Floats,
    must_fill: NDArray[np.bool_],
    shares: Floats,
    rng: np.random.Generator,
) -> Integers:
    """Moves one group, or else two, for as long as that helps. Any move that helps is as likely."""
    splits, each = splits.copy(), np.arange(len(splits))
    while True:
        totals = others + adds[each, splits].sum(axis=0)
        if (to_beat := _cost(totals, must_fill, shares) - 1e-12) < 0:
            return splits
        movers, targets = np.nonzero((np.arange(len(shares)) != splits[:, None]) & (shares > 0))
        changes = adds[movers, targets] - adds[movers, splits[movers]]
        helpful = np.argwhere(_cost(totals + changes, must_fill, shares) < to_beat)
        if not len(helpful):
            pairs = np.argwhere(movers[:, None] < movers)
            helpful = pairs[_cost(totals + changes[pairs].sum(axis=1), must_fill, shares) < to_beat]
        if not len(helpful):
            return splits
        moves = rng.choice(helpful)
        splits[movers[moves]] = targets[moves]


def _gaps(totals: Floats, shares: Floats) -> Floats:
    return np.asarray(np.abs(totals / np.maximum(totals.sum(axis=-1, keepdims=True), 1) - shares))


def _cost(totals: Floats, must_fill: NDArray[np.bool_], shares: Floats) -> Floats:
    """Over the last two axes, strata and splits. An empty split is worst, and then a missed tolerance."""
    gaps = _gaps(totals, shares)
    beyond_slack = np.maximum(gaps - np.minimum(_SLACK, shares / 4), 0)
    beyond_tolerance = np.maximum(gaps - 0.98 * TOLERANCE, 0)
    is_empty = (totals == 0) & (shares > 0) & must_fill[:, None]
    return np.asarray((beyond_slack**2 + beyond_tolerance + 10 * is_empty).sum(axis=(-2, -1)))
