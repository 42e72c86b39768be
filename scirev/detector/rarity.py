"""How much it means that two texts share a word."""

from collections.abc import Sequence

import numpy as np

from scirev.text.words import Codes, Floats, Words, slots

# The share of texts in which each common stem occurs, by the stem's hash.
Shares = list[tuple[int, float]]

_TABLE_BITS = 18
_FEWEST_TEXTS = 8
_SHARE_OF_A_RARE_STEM = 0.002


def stem_shares(texts: Sequence[str]) -> Shares:
    words = Words(texts)
    occurrences = np.unique((words.owners << _TABLE_BITS) | slots(words.stems, _TABLE_BITS))
    stems, counts = np.unique(occurrences % 2**_TABLE_BITS, return_counts=True)
    counted = zip(stems.tolist(), counts.tolist(), strict=True)
    return [(stem, round(count / len(texts), 4)) for stem, count in counted if count >= _FEWEST_TEXTS]


class Rarity:
    """Inverse document frequency."""

    def __init__(self, shares: Shares) -> None:
        self._table = np.full(2**_TABLE_BITS, -np.log(_SHARE_OF_A_RARE_STEM))
        self._table[[slot for slot, _ in shares]] = -np.log([share for _, share in shares])

    def of(self, stems: Codes) -> Floats:
        return self._table.take(slots(stems, _TABLE_BITS))
