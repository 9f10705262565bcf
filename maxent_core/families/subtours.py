"""Sets S of nodes for the tree polytope's inequalities x(edges within S) ≤ |S| − 1."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from ..arrays import Booleans, Floats, Integers
from ..progress import report

_ARCS = 40_000  # in one call of the flow solver
_LARGEST = 2.0**29  # SciPy's flows are 32-bit integers.


def all_node_sets(count: int, ends: Integers) -> Booleans:
    """Every set that can give a facet: each of its nodes has two edges within it."""
    sets = (np.arange(1, 2**count)[:, None] >> np.arange(count) & 1).astype(bool)
    adjacency = np.zeros((count, count))
    np.add.at(adjacency, tuple(ends), 1)
    return sets[((sets @ (adjacency + adjacency.T) >= 2) | ~sets).all(axis=1)]


def crowded_node_sets(count: int, ends: Integers, point: Floats) -> Booleans:
    """For each node, the set around it that minimizes |S| − x(edges within S).

    That is Σ_S (1 − degree/2) + x(edges leaving S)/2, a minimum cut (Padberg and Wolsey).
    """
    halves = np.maximum(point, 0) / 2 * (ends[0] != ends[1])
    surplus = np.bincount(ends.ravel(), np.tile(halves, 2), count) - np.ones(count)
    stride = max(_ARCS // (2 * len(point) + count), 1)
    found = []
    for start in range(0, count, stride):
        report("Searching for a violated inequality", start / count)
        found.append(_minimum_cuts(ends, halves, surplus, np.arange(count)[start : start + stride]))
    return np.unique(np.vstack(found), axis=0)


def _minimum_cuts(ends: Integers, halves: Floats, surplus: Floats, roots: Integers) -> Booleans:
    """One copy of the network for each root, side by side between one source and one sink."""
    nodes = np.arange(len(roots) * len(surplus)).reshape(len(roots), -1)
    source, sink = nodes.size, nodes.size + 1
    supply = np.tile(surplus, (len(roots), 1))
    supply[np.arange(len(roots)), roots] = surplus.max() + 2  # more than its edges can carry
    tails = np.hstack([nodes[:, ends.ravel()], np.where(supply > 0, source, nodes)])
    heads = np.hstack([nodes[:, ends[::-1].ravel()], np.where(supply > 0, nodes, sink)])
    capacities = np.hstack([np.tile(halves, (len(roots), 2)), abs(supply)])
    room = csr_array((capacities.ravel(), (tails.ravel(), heads.ravel())), shape=(sink + 1,) * 2)
    scale = _LARGEST / room.max()
    for _ in range(2):  # The second round sends what the first one's rounding left behind.
        whole = (room * scale).minimum(_LARGEST).astype(np.int32)
        flow = maximum_flow(whole, source, sink).flow
        room, scale = room - flow / scale, scale * _LARGEST / tails.shape[1]
    reached = np.zeros(sink + 1, dtype=bool)
    reached[breadth_first_order(whole > flow, source, return_predecessors=False)] = True
    return reached[nodes]
