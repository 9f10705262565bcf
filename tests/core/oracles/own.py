"""Families as a user would write them."""

import networkx as nx
import numpy as np

import maxent_core as mx


def fixed_size(units, size):
    """All samples of `size` units: conditional Poisson sampling."""

    def sums(weights):
        # table[k, i] sums the products of k weights among the first i.
        table = np.zeros((size + 1, len(weights) + 1))
        table[0] = 1
        for k in range(size):
            np.cumsum(weights * table[k, :-1], out=table[k + 1, 1:])
        return table

    def marginals(weights):
        before, after = sums(weights), sums(weights[::-1])[::-1, ::-1]
        return weights * (before[:-1, :-1] * after[1:, 1:]).sum(axis=0) / before[-1, -1]

    return mx.CountingOracle(range(units), lambda w: sums(w[w > 0])[-1, -1], marginals)


def grid_paths(side):
    """The edges of a grid DAG, and functions that count its corner-to-corner paths."""
    edges = sorted(nx.grid_2d_graph(side, side).edges)  # each points right or down, in order
    source, sink = (0, 0), (side - 1, side - 1)

    def reach(start, steps):
        total = {start: 1.0}
        for (tail, head), weight in steps:
            total[head] = total.get(head, 0) + total[tail] * weight
        return total

    def count(weights):
        return reach(source, zip(edges, weights, strict=True))[sink]

    def marginals(weights):
        to = reach(source, zip(edges, weights, strict=True))
        on = reach(sink, zip([(v, u) for u, v in edges[::-1]], weights[::-1], strict=True))
        return weights * [to[u] * on[v] for u, v in edges] / to[sink]

    return edges, count, marginals
