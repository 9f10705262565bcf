"""From one spanning tree to one tour."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..arrays import Integers
from ..results import prints
from .distances import Routes, rows_of
from .matching import Edge, cheapest_matching
from .shortcuts import shortcut


@prints("length tree_length added_length tour")
@dataclass(frozen=True)
class TreeTour:
    """A spanning tree, completed to have an Euler tour, and the tour left by shortcuts.

    Attributes
    ----------
    tree, added : ndarray, shape (k, 2)
        The tree's edges, and those that complete it.
    odd : ndarray
        The cities of odd degree or, if the tree is directed, those entered and left unequally
        often.
    shortcuts : ndarray, shape (k, 3)
        A row (a, city, b) replaces a → city → b by a → b.
    tour : ndarray
    tree_length, added_length, length : float

    Examples
    --------
    >>> found = mx.round_tour([[0, 3, 5], [3, 0, 4], [5, 4, 0]]).christofides
    >>> found.tree_length, found.added_length, found.length
    (7.0, 5.0, 12.0)
    """

    tree: Integers
    odd: Integers
    added: Integers
    shortcuts: Integers
    tour: Integers
    tree_length: float
    added_length: float
    length: float


class Completer:
    """Completes trees by a cheapest matching or, if they are directed, a cheapest circulation."""

    def __init__(self, routes: Routes, directed: bool) -> None:
        self.routes, self.directed = routes, directed
        self._rows = rows_of(routes.prices)
        self._repairs: dict[bytes, list[Edge]] = {}

    def complete(self, tree: Integers) -> TreeTour:
        distances = self.routes.distances
        leaving, entering = (np.bincount(ends, minlength=len(distances)) for ends in tree.T)
        surplus = entering - leaving if self.directed else (entering + leaving) % 2
        if (key := surplus.tobytes()) not in self._repairs:
            self._repairs[key] = self._repair(surplus)
        added = self._repairs[key]
        tour, shortcuts = shortcut(tree.tolist() + added, self._rows, self.directed)
        return TreeTour(
            tree=tree,
            odd=surplus.nonzero()[0],
            added=np.array(added, dtype=np.intp).reshape(-1, 2),
            shortcuts=np.array(shortcuts, dtype=np.intp).reshape(-1, 3),
            tour=np.array(tour),
            tree_length=float(distances[tree[:, 0], tree[:, 1]].sum()),
            added_length=self._length(added),
            length=self._length(pairwise([*tour, 0])),
        )

    def _length(self, edges: Iterable[Edge]) -> float:
        total = math.fsum([self._rows[a][b] for a, b in edges])
        # A walk may take a road many times, but one that is missing costs more than them all.
        return math.inf if total >= self.routes.missing_price else total

    def _repair(self, surplus: Integers) -> list[Edge]:
        """The cheapest edges that cancel each city's surplus."""
        cities = np.arange(len(surplus))
        starts = cities.repeat(np.maximum(surplus, 0))
        ends = cities.repeat(np.maximum(-surplus, 0)) if self.directed else starts
        costs = self.routes.lengths[starts[:, None], ends]
        if self.directed:  # Without capacities, a cheapest flow is an assignment of routes.
            pairs = list(zip(*linear_sum_assignment(costs), strict=True))
        else:
            pairs = cheapest_matching(costs)
        routes = (self.routes.between(int(starts[i]), int(ends[j])) for i, j in pairs)
        return [edge for route in routes for edge in pairwise(route)]
