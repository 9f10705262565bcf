"""Exact samples of weighted spanning trees by Wilson's loop-erased walks."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..progress import report

_DRAWN_AHEAD = 512


def sample_by_walks(
    ends: Integers, weights: Floats, size: int, rng: np.random.Generator
) -> Booleans:
    """Each node walks until it meets the tree, and leaves by the arc that it took last."""
    tails, heads = ends.ravel(), ends[::-1].ravel().tolist()
    chances, count = np.tile(weights * (ends[0] != ends[1]), 2), int(tails.max()) + 1

    def exits(node: int) -> Iterator[list[int]]:
        arcs = np.flatnonzero(tails == node)
        totals = chances[arcs].cumsum()
        while True:
            yield arcs[totals.searchsorted(totals[-1] * rng.random(_DRAWN_AHEAD), "right")].tolist()

    leave = [chain.from_iterable(exits(node)).__next__ for node in range(count)]
    last, taken = [0] * count, np.empty((size, count), dtype=np.int32)
    for sample in range(size):
        report("Sampling", sample / size)
        joined = [True] + [False] * (count - 1)
        for start in range(1, count):
            node = start
            while not joined[node]:
                last[node] = arc = leave[node]()
                node = heads[arc]
            node = start
            while not joined[node]:
                joined[node] = True
                node = heads[last[node]]
        taken[sample] = last
    chosen = np.zeros((size, len(weights)), dtype=bool)
    np.put_along_axis(chosen, taken[:, 1:] % len(weights), True, axis=1)
    return chosen
