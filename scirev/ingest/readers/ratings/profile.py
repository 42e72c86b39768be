"""What a column's values show about it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, islice
from statistics import fmean

import polars as pl

from scirev.ingest.readers.ratings import spelling

_SAMPLED_CELLS, _SAMPLED_PAIRS = 2000, 10
_MAX_LABEL_WORDS = 6
_MAX_SCALE, _MAX_SCORE = 10, 1000
# With fewer ratings than this, no label need come twice.
_FEW = 6
_PARTS = re.compile(r"""[^#|;,+\[\]{}"'\n]+""")


class Profile:
    def __init__(self, cells: pl.Series) -> None:
        self.cells = cells
        sample = Counter(cells.drop_nulls().head(_SAMPLED_CELLS))
        self._spellings = {cell: _plain(cell) for cell in sample if not spelling.is_missing_mark(cell)}
        self.labels: Counter[str] = Counter()
        self.numbers: Counter[float] = Counter()
        for cell, plain in self._spellings.items():
            if spelling.number_text(plain):
                self.numbers[float(plain)] += sample[cell]
            for part in filter(None, map(str.strip, _PARTS.findall(plain))):
                self.labels[part] += sample[cell]
        self.n = sum(sample[cell] for cell in self._spellings)
        self.is_numeric = 2 * self.numbers.total() > self.n

    @property
    def is_prose(self) -> bool:
        is_long = sum(len(label.split()) for label in self.labels) > _MAX_LABEL_WORDS * len(self.labels)
        return is_long and 2 * len(self.labels) > self.labels.total()

    @property
    def can_be_ratings(self) -> bool:
        if self.is_numeric:
            return max(map(abs, self.numbers)) < _MAX_SCORE
        return not self.is_prose and (self.n < 4 * _FEW or self._repeats)

    @property
    def is_scale(self) -> bool:
        """A few labels that come again and again, or the steps of a short scale."""
        if self.is_numeric and not all(abs(n) <= _MAX_SCALE and (2 * n).is_integer() for n in self.numbers):
            return False
        return not self.is_prose and (self.n < _FEW or self._repeats)

    @property
    def _repeats(self) -> bool:
        return len(self.labels) < 0.8 * self.labels.total()

    def values(self, rows: pl.Series) -> list[str | None]:
        return [self._spellings.get(cell) for cell in self.cells.gather(rows)]


def _plain(cell: str) -> str:
    return spelling.number_text(spelling.with_point(cell)) or cell.casefold()


def sharing(profiles: dict[str, Profile]) -> list[str]:
    """Of columns that are all numeric or all not, those whose labels the others use too."""
    columns_with = Counter(label for profile in profiles.values() for label in profile.labels)
    lows = sorted((min(profile.numbers, default=0), column) for column, profile in profiles.items())[:2]
    highs = sorted((-max(profile.numbers, default=0), column) for column, profile in profiles.items())[:2]

    def shares(column: str, profile: Profile) -> bool:
        if not profile.is_numeric:
            shared = sum(count for label, count in profile.labels.items() if columns_with[label] > 1)
            return 3 * shared >= profile.labels.total()
        # Scores on a slider can all differ, but they keep to its range.
        low, high = (next(end for end, other in ends if other != column) for ends in (lows, highs))
        margin = max(2, (-high - low) / 2)
        within = sum(n for number, n in profile.numbers.items() if low - margin <= number <= margin - high)
        return 2 * within >= profile.numbers.total()

    if len(profiles) < 2:
        return []
    kept = {column: profile for column, profile in profiles.items() if shares(column, profile)}
    return list(kept) if len(kept) == len(profiles) else sharing(kept)


def paired(one: Profile, other: Profile) -> list[tuple[str, str]]:
    rows = (one.cells.is_not_null() & other.cells.is_not_null()).arg_true().head(_SAMPLED_CELLS)
    return [(a, b) for a, b in zip(one.values(rows), other.values(rows), strict=True) if a and b]


def agreement(pairs: Sequence[tuple[Profile, Profile]]) -> float:
    """Roughly, beyond chance: 1 if each pair of columns is equal, and about 0 if they are unrelated."""
    scores = []
    for one, other in pairs[:_SAMPLED_PAIRS]:
        if both := paired(one, other):
            left, right = zip(*both, strict=True)
            shifts = range(0, len(right), max(1, len(right) // 16))
            distances = [fmean(map(_distance, left, right[shift:] + right[:shift])) for shift in shifts]
            scores.append(1 - distances[0] / fmean(distances) if any(distances) else 0)
    return fmean(scores) if scores else 0


def mutual_agreement(profiles: Sequence[Profile]) -> float:
    return agreement(list(islice(combinations(profiles, 2), _SAMPLED_PAIRS)))


def _distance(one: str, other: str) -> float:
    if (
        one[-1].isdigit()
        and other[-1].isdigit()
        and spelling.number_text(one)
        and spelling.number_text(other)
    ):
        return abs(float(one) - float(other))
    return one != other
