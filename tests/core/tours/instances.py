"""Seeded instances, and answers by brute force."""

import math
from itertools import combinations, permutations

import networkx as nx
import numpy as np
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

# Optimum and subtour LP bound.
PUBLISHED = {
    "burma14.tsp": (3323, 3323),
    "ulysses16.tsp": (6859, 6859),
    "gr17.tsp": (2085, 2085),
    "gr24.tsp": (1272, 1272),
    "fri26.tsp": (937, 937),
    "berlin52.tsp": (7542, 7542),
    "br17.atsp": (39, 39),
    "ftv33.atsp": (1286, 1286),
    "bayg29.tsp": (1610, 1608),
    "bays29.tsp": (2020, 2013.5),
    "dantzig42.tsp": (699, 697),
    "att48.tsp": (10628, 10604),
    "eil51.tsp": (426, 422.5),
    "st70.tsp": (675, 671),
    "kroA100.tsp": (21282, 20936.5),
    "kroE100.tsp": (22068, 21799.5),
}


def scattered(size, seed):
    points = np.random.default_rng(seed).random((size, 2))
    return cdist(points, points)


def arbitrary(size, seed, directed, top=100):
    """Whole distances with ties and zeros, which ignore the triangle inequality."""
    table = np.random.default_rng(seed).integers(0, top, (size, size)).astype(float)
    np.fill_diagonal(table, 0)
    return table if directed else table + table.T


def prism():
    """Two triangles joined by three short edges. The LP's value is 9, the best tour's 10."""
    table = np.kron(np.eye(2), 2 - 2 * np.eye(3)) + np.kron(1 - np.eye(2), 3 - 2 * np.eye(3))
    return table.astype(float)


def shortest_tour(table):
    tours = np.array([(0, *rest) for rest in permutations(range(1, len(table)))])
    lengths = table[tours, np.roll(tours, -1, axis=1)]
    sums = lengths.sum(axis=1)
    return min(map(math.fsum, lengths[sums <= sums.min() * (1 + 1e-12)].tolist()))


def listed_subtour_lp(table):
    """The directed LP with every subset written out. Symmetric distances give the same value."""
    size = len(table)
    tails, heads = np.nonzero(1 - np.eye(size))
    subsets = [s for count in range(2, size - 1) for s in combinations(range(size), count)]
    leaving = np.array([np.isin(tails, s) & ~np.isin(heads, s) for s in subsets], dtype=float)
    degrees = np.vstack([ends == np.arange(size)[:, None] for ends in (tails, heads)])
    ones = np.ones(len(subsets))
    return linprog(table[tails, heads], -leaving, -ones, degrees, np.ones(2 * size)).fun


def awkward(seed):
    """Up to 8 cities with ties, mixed scales, dear roads or missing ones, either way or both."""
    rng = np.random.default_rng(seed)
    size, directed = rng.integers(2, 9), rng.random() < 0.5
    table = rng.integers(0, rng.choice([3, 100]), (size, size)) * rng.choice([1, 1, 0.1, 1e-9])
    if size > 5 and rng.random() < 0.5:  # The prism makes the LP fractional.
        cities = np.arange(size) % 6
        table = table / 100 + prism()[cities][:, cities] * (table.max() or 1)
    for price in rng.choice([0, 99999, 1e12, 1e15, np.inf, np.inf], 2):
        side = rng.random(size) < 0.5
        pattern = side != side[:, None] if rng.random() < 0.2 else rng.random((size, size)) < 0.3
        table = table + np.where(pattern, price, 0)
    table = table if directed else np.triu(table) + np.triu(table).T
    np.fill_diagonal(table, 0)
    return table


def with_roads(graph, seed, missing=np.inf):
    """Random whole distances on the edges of `graph`, whose nodes are 0 to n − 1."""
    table = 1 + arbitrary(len(graph), seed, graph.is_directed())
    return np.where(nx.to_numpy_array(graph, range(len(graph))) > 0, table, missing)


def hidden_tour(size, seed, directed):
    """A cycle through all the nodes, among as many other edges again or half as many."""
    rng = np.random.default_rng(seed)
    graph = nx.cycle_graph(rng.permutation(size).tolist(), nx.DiGraph if directed else nx.Graph)
    others = rng.permutation(size).tolist()
    if directed:
        graph.add_edges_from(enumerate(others))
    else:
        graph.add_edges_from(zip(others[::2], others[1::2], strict=True))
    return graph
