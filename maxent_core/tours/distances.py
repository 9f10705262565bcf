"""A checked table of distances, and its shortest routes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import csgraph_from_dense, floyd_warshall, minimum_spanning_tree

from ..arrays import Floats, Integers
from ..checks import as_square
from ..errors import InputError
from ..labels import aligned_square
from ..results import prints

MAX_CITIES = 1_100
MAX_DISTANCE = 1e100


def check_distances(distances: ArrayLike) -> Floats:
    """A copy of a square table of distances, ∞ for a missing road, with a diagonal of zeros."""
    table = as_square(
        aligned_square(distances, "distances"), "distances", MAX_CITIES, np.inf
    ).copy()
    np.fill_diagonal(table, 0)
    valid = (table >= 0) & (table <= MAX_DISTANCE) | (table == np.inf)
    if not valid.all():
        row, column = np.argwhere(~valid)[0]
        raise InputError(
            f"The distance in row {row + 1}, column {column + 1} is {table[row, column]:g}. "
            f"Distances must be from 0 to {MAX_DISTANCE:g}, or inf for a missing road."
        )
    return table


def tour_length(distances: ArrayLike, tour: ArrayLike) -> float:
    """The length of a closed tour.

    Parameters
    ----------
    distances : array_like, shape (n, n)
        From row to column.
    tour : sequence of int
        Each of 0 to n − 1 once.

    Returns
    -------
    float

    Examples
    --------
    >>> mx.tour_length([[0, 1, 9], [9, 0, 1], [1, 9, 0]], [0, 2, 1])
    27.0
    """
    table = check_distances(distances)
    try:
        order = np.asarray(tour)
        if order.dtype.kind not in "iu" or sorted(order.tolist()) != list(range(len(table))):
            raise ValueError
    except (TypeError, ValueError) as error:
        raise InputError(f"A tour must list each of 0 to {len(table) - 1} once.") from error
    return closed_length(table, order.tolist())


def rows_of(distances: Floats) -> list[Sequence[float]]:
    """For loops in Python. Lists are a little quicker to read, but five times the size."""
    small = len(distances) <= 500
    return [row.tolist() if small else row.data for row in distances]


def closed_length(distances: Floats, tour: list[int]) -> float:
    """Summed exactly, so that it does not depend on where the tour starts."""
    return math.fsum(distances[tour, tour[1:] + tour[:1]].tolist())


@prints("route length direct")
@dataclass(frozen=True)
class Detour:
    """A failure of the triangle inequality. Rounding to whole numbers often breaks it by 1.

    Attributes
    ----------
    route, length : tuple of int, float
        Cities along a way that is shorter than going direct, and its length.
    direct : float

    Examples
    --------
    >>> mx.round_tour([[0, 1, 9], [1, 0, 1], [9, 1, 0]]).detour
    Detour
      route   [0, 1, 2]
      length  2
      direct  9
    """

    route: tuple[int, ...]
    length: float
    direct: float


class Routes:
    """The shortest way between each two cities. Under the triangle inequality it is direct.

    `prices` are the `distances` with a large number for each missing road, so there is always one.
    """

    def __init__(self, distances: Floats) -> None:
        self.distances = distances
        missing = np.isinf(distances)
        # No tour on the roads is as long as the ceiling.
        self.ceiling = 2 * float(distances.max(axis=1, where=~missing, initial=0).sum()) or 1.0
        self.missing_price = MAX_CITIES * self.ceiling
        self.prices = (
            np.where(missing, self.missing_price, distances) if missing.any() else distances
        )
        self.lengths, self._previous = floyd_warshall(
            csgraph_from_dense(self.prices, null_value=np.inf), return_predecessors=True
        )
        self._indirect = self.lengths < self.prices * (1 - 1e-12)

    def between(self, start: int, end: int) -> list[int]:
        """The cities along the way, both ends included."""
        route = [end]
        while self._indirect[start, route[-1]]:
            route.append(int(self._previous[start, route[-1]]))
        return [start, *reversed(route)]

    def best_detour(self) -> Detour | None:
        """The route that saves most over the direct distance, if any saves something."""
        if not self._indirect.any():
            return None
        savings = (self.prices - self.lengths) * self._indirect
        ends = divmod(int(savings.argmax()), len(savings))
        route = tuple(self.between(*ends))
        return Detour(route, float(self.lengths[ends]), float(self.distances[ends]))


def minimum_tree(distances: Floats) -> Integers:
    """A minimum spanning tree, with each edge in its cheaper direction."""
    # SciPy reads a tiny distance as no edge. Only the order matters, so give it ranks from 1.
    ranks = np.unique(np.minimum(distances, distances.T), return_inverse=True)[1] + 1
    tree = minimum_spanning_tree(np.triu(ranks.reshape(distances.shape), 1))
    return oriented(np.column_stack(tree.nonzero()).astype(np.intp), distances)


def oriented(edges: Integers, costs: Floats) -> Integers:
    tails, heads = edges.T
    return np.where((costs[heads, tails] < costs[tails, heads])[:, None], edges[:, ::-1], edges)
