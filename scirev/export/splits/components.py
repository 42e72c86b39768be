"""Connected components on arrays. SciPy's would take longer to import than a small corpus takes to group."""

import numpy as np
from numpy.typing import NDArray

from scirev.text.words import Integers


def joined(roots: Integers, these: Integers, those: Integers) -> Integers:
    """`roots` gives each node the least node of its component. The result does so with more links.

    >>> joined(np.arange(5), np.array([4, 3]), np.array([3, 1])).tolist()
    [0, 1, 2, 1, 1]
    """
    roots = roots.copy()
    while (apart := roots[these] != roots[those]).any():
        these, those = roots[these[apart]], roots[those[apart]]
        np.minimum.at(roots, np.maximum(these, those), np.minimum(these, those))
        while ((further := roots[roots]) != roots).any():
            roots = further
    return roots


def joined_by_key(roots: Integers, keys: NDArray[np.integer]) -> Integers:
    """Links the nodes that have the same key, other than 0."""
    nodes = np.flatnonzero(keys)
    nodes = nodes[np.argsort(keys[nodes])]
    same = keys[nodes[1:]] == keys[nodes[:-1]]
    return joined(roots, nodes[1:][same], nodes[:-1][same])
