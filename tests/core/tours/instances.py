"""Seeded instances, and answers by brute force."""

from itertools import combinations, permutations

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
    return table[tours, np.roll(tours, -1, axis=1)].sum(axis=1).min()


def listed_subtour_lp(table):
    """The directed LP with every subset written out. Symmetric distances give the same value."""
    size = len(table)
    tails, heads = np.nonzero(1 - np.eye(size))
    subsets = [s for count in range(2, size - 1) for s in combinations(range(size), count)]
    leaving = np.array([np.isin(tails, s) & ~np.isin(heads, s) for s in subsets], dtype=float)
    degrees = np.vstack([ends == np.arange(size)[:, None] for ends in (tails, heads)])
    ones = np.ones(len(subsets))
    return linprog(table[tails, heads], -leaving, -ones, degrees, np.ones(2 * size)).fun
