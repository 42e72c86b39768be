"""Families of near-duplicate texts. Texts are compared only if a band of their signatures is equal."""

import numpy as np
from numpy.typing import NDArray

from scirev.export.splits.sketches import N_HASHES
from scirev.graphs.components import joined, joined_by_key
from scirev.text.words import Codes, Integers

# The estimate's standard error is 0.044, so this lets hardly a pair of similarity 0.7 pass unseen.
LEAST_SIMILARITY = 0.55
# How many of the texts that share a band each is compared with. The limit keeps the work linear.
_NEIGHBOURS = 8


def families(signatures: NDArray[np.uint8], openings: Codes) -> Integers:
    """For each text, the first one that a chain of near-duplicates or equal openings leads to."""
    roots = joined_by_key(np.arange(len(signatures)), openings)
    bands = np.ascontiguousarray(signatures).view("<u4")
    for band in range(bands.shape[1]):
        # Sorting by the band before it too puts the likeliest texts side by side.
        keys = bands[:, band].astype(np.uint64) << np.uint64(32) | bands[:, band - 1]
        order = _stable_order(keys)
        shared = bands[order, band]
        places = np.arange(len(order))
        for step in range(1, _NEIGHBOURS + 1):
            places = places[places + step < len(order)]
            places = places[shared[places] == shared[places + step]]
            roots = _joined_if_alike(roots, signatures, order[places], order[places + step])
    return roots


def _stable_order(keys: Codes) -> Integers:
    """NumPy's stable sort is several times slower than its sort of values, so places ride in the low bits."""
    place_mask = np.uint64(2 ** len(keys).bit_length() - 1)
    packed = np.sort(keys & ~place_mask | np.arange(len(keys), dtype=np.uint64))
    return np.asarray(packed & place_mask, np.int64)


def _joined_if_alike(
    roots: Integers, signatures: NDArray[np.uint8], these: Integers, those: Integers
) -> Integers:
    apart = roots[these] != roots[those]
    these, those = these[apart], those[apart]
    alike = (signatures[these] == signatures[those]).sum(axis=1) >= LEAST_SIMILARITY * N_HASHES
    return joined(roots, these[alike], those[alike]) if alike.any() else roots
