"""Connected components, each of which goes by its least node."""

import numpy as np
from numpy.typing import NDArray

from scirev.text.words import Integers


def joined(roots: Integers, these: Integers, those: Integers) -> Integers:
    """`roots` gives each node the least node of its component. The result does so with more links.

    >>> joined(np.arange(5), np.array([4, 3]), np.array([3, 1])).tolist()
    [0, 1, 2, 1, 1]
    """
    these, those = roots[these], roots[those]
    if (these == those).all():
        return roots
    # Most commands link nothing, and need not wait for the import.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    # The graph holds only the roots that are linked, so a few links among millions of nodes cost little.
    linked, ends = np.unique(np.concatenate([these, those]), return_inverse=True)
    graph = coo_array((np.ones(len(these), bool), tuple(ends.reshape(2, -1))), shape=(len(linked),) * 2)
    _, components = connected_components(graph, directed=False)
    _, first_of_component = np.unique(components, return_index=True)
    new_roots = np.arange(len(roots))
    new_roots[linked] = linked[first_of_component[components]]
    return new_roots[roots]


def joined_by_key(roots: Integers, keys: NDArray[np.integer]) -> Integers:
    """Links the nodes that have the same key, other than 0."""
    nodes = np.flatnonzero(keys)
    nodes = nodes[np.argsort(keys[nodes])]
    same = keys[nodes[1:]] == keys[nodes[:-1]]
    return joined(roots, nodes[1:][same], nodes[:-1][same])
