"""Tours from max-entropy spanning trees.

Scaled by (n−1)/n, the subtour LP's solution lies inside the spanning tree polytope. Trees drawn
from the max-entropy distribution with those marginals are on average no longer than the LP's
value, and have few odd cities, so completing them is cheap.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Booleans, Floats, Integers, Seed
from ..checks import as_count, as_generator
from ..errors import check_limit
from ..families.trees import SpanningTrees
from ..fitting.fit import max_entropy
from ..fitting.result import Fit
from ..labels import aligned_square, axis_labels
from ..progress import report
from ..results import frame, prints
from .completion import Completer, TreeTour
from .distances import Detour, Routes, check_distances, closed_length, minimum_tree, oriented
from .improvement import LocalSearch
from .roads import tour_on_roads, walk_cycles
from .subtour import SubtourRound, SubtourSolution, solve_subtour_lp

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_SAMPLES = 20_000
MAX_CITIES_TIMES_SAMPLES = 2_000_000
MOST_IMPROVED = 40
ROUNDING_PER_CITY = 4e-15
_SECONDS_FOR_A_TOUR, _SECONDS_FOR_A_SHORTER = 30.0, 5.0


@prints("length lower_bound optimal exists directed guarantee tour samples")
@dataclass(frozen=True)
class TourRounding:
    """The best tour that `round_tour` knows, and everything on the way to it.

    Attributes
    ----------
    tour, length : ndarray, float
        Row indices from city 0. A tour that takes a missing road has length inf.
    lower_bound : float
        No tour is shorter. It is the LP's value, computed from the LP's multipliers in exact
        arithmetic, so an inaccurate solve can only lower it.
    optimal : bool
        True if the bound proves `tour` shortest; False means unknown. With whole distances the
        proof is exact: `length` is less than 1 above the bound. With others it allows 4e-15 of
        `length` for each city, for rounding.
    exists : bool or None
        Whether any tour avoids the missing roads. True if `tour` does. False if the LP is
        infeasible on the roads (`lower_bound` is inf) or the integer program is. None if the search
        gave up.
    integral : bool
        Whether the LP's solution is a tour. Then `fit` is None and `samples` is empty.
    directed : bool
        Whether the distances are asymmetric.
    detour : Detour or None
        The route that saves most over a direct distance. None under the triangle inequality.
    guarantee : float or None
        1.5 for symmetric distances with no `detour`, if the fit converged: a sample's expected
        length is at most that times `lower_bound`.
    rounds : tuple of SubtourRound
        Each LP solve.
    edges, fit : ndarray, Fit
        The support of the LP's solution, and the result of `max_entropy` over it.
    samples, lengths, best_sample : tuple of TreeTour, ndarray, TreeTour or None
        The rounding's own tours, untouched by local search; their lengths; and the shortest.
    christofides : TreeTour
        A minimum spanning tree, completed and shortcut in the same way.
    distances : ndarray
    labels : tuple or None
        The cities' names, if the distances came as a frame.

    Methods
    -------
    to_frame

    Examples
    --------
    >>> found = mx.round_tour([[0, 1, 9], [9, 0, 1], [1, 9, 0]])
    >>> found.tour, found.length, found.directed, found.optimal
    (array([0, 1, 2]), 3.0, True, True)
    """

    tour: Integers = field(repr=False)
    length: float
    lower_bound: float
    optimal: bool
    exists: bool | None
    directed: bool
    detour: Detour | None = field(repr=False)
    rounds: tuple[SubtourRound, ...] = field(repr=False)
    edges: Integers = field(repr=False)
    fit: Fit | None = field(repr=False)
    samples: tuple[TreeTour, ...] = field(repr=False)
    christofides: TreeTour = field(repr=False)
    distances: Floats = field(repr=False)
    labels: tuple[object, ...] | None = field(default=None, repr=False)

    def to_frame(self) -> DataFrame:
        """A row for each leg of the tour, from 1.

        Returns
        -------
        pandas.DataFrame
            from, to, distance, and the total so far. Cities have their `labels`, or their rows.

        Examples
        --------
        >>> mx.round_tour([[0, 1, 9], [9, 0, 1], [1, 9, 0]]).to_frame()
             from  to  distance  total
        leg
        1       0   1       1.0    1.0
        2       1   2       1.0    2.0
        3       2   0       1.0    3.0
        """
        names, onward = self.labels or range(len(self.tour)), np.roll(self.tour, -1)
        legs = self.distances[self.tour, onward]
        columns = {
            "from": [names[city] for city in self.tour],
            "to": [names[city] for city in onward],
            "distance": legs,
            "total": legs.cumsum(),
        }
        return frame("leg", range(1, len(legs) + 1), columns)

    @property
    def integral(self) -> bool:
        return self.fit is None

    @property
    def best_sample(self) -> TreeTour | None:
        """The shortest of the `samples`: what the rounding gives without local search."""
        return min(self.samples, key=lambda sample: sample.length, default=None)

    @property
    def guarantee(self) -> float | None:
        """The proved bound on a sample's expected length over the LP's value, if there is one."""
        fitted = self.fit is None or self.fit.converged
        return 1.5 if fitted and self.exists and not (self.directed or self.detour) else None

    @property
    def lengths(self) -> Floats:
        return np.array([sample.length for sample in self.samples])


def round_tour(distances: ArrayLike, samples: int = 1000, rng: Seed = 0) -> TourRounding:
    """A travelling salesman tour, from max-entropy spanning trees and local search.

    It solves the subtour LP for x, and samples trees with marginals (n−1)/n·x. Each is completed by
    a cheapest matching or, for asymmetric distances, a cheapest circulation, and then shortcut.

    Parameters
    ----------
    distances : array_like, shape (n, n)
        From row to column. The diagonal is ignored, and inf is a missing road. So is an
        entry that a sparse matrix does not store. A frame's columns are matched with its rows.
    samples : int
        How many trees to draw.
    rng : int or numpy.random.Generator
        A seed or a generator.

    Returns
    -------
    TourRounding

    Examples
    --------
    >>> cities = np.random.default_rng(0).random((80, 2))
    >>> found = mx.round_tour(np.linalg.norm(cities[:, None] - cities, axis=2), samples=50)
    >>> found.lower_bound < found.length < 1.04 * found.lower_bound
    True
    """
    table = check_distances(distances)
    size = len(table)
    samples = as_count(samples, "The number of samples", MAX_SAMPLES, low=1)
    advice = "Try several seeds instead."
    check_limit("Cities × samples", size * samples, MAX_CITIES_TIMES_SAMPLES, advice)
    generator = as_generator(rng)
    directed = not np.allclose(table, table.T, rtol=1e-13, atol=0)
    routes = Routes(table)
    program = solve_subtour_lp(routes.prices, directed)
    rounds = tuple(
        replace(solved, bound=math.inf) if solved.bound >= routes.ceiling else solved
        for solved in program.rounds
    )
    completer = Completer(routes, directed)
    christofides = completer.complete(minimum_tree(routes.prices))
    edges, fit, drawn, bound = rounds[-1].edges, None, [], rounds[-1].bound
    if (rounds[-1].values == 1).all():
        starts = [walk_cycles(edges, directed) or [0]]
    else:
        family, edges, marginals = _trees_within(rounds[-1], routes.prices)
        fit = max_entropy(family, marginals)
        drawn = _complete_all(
            family.sample(fit.log_weights, samples, rng=generator), edges, completer
        )
        starts = _shortest_distinct(drawn, routes.prices)
    starts.append(christofides.tour.tolist())
    tour = min(starts, key=partial(closed_length, table))
    exists: bool | None = True
    if not _proved_shortest(table, closed_length(table, tour), bound):
        tour, exists = _search(starts, routes, program, directed)
    length = closed_length(table, tour)
    return TourRounding(
        tour=np.array(tour),
        length=length,
        lower_bound=bound,
        optimal=_proved_shortest(table, length, bound),
        exists=exists,
        directed=directed,
        detour=routes.best_detour(),
        rounds=rounds,
        edges=edges,
        fit=fit,
        samples=tuple(drawn),
        christofides=christofides,
        distances=table,
        labels=axis_labels(aligned_square(distances, "distances"), 0),
    )


def _trees_within(
    solution: SubtourRound, distances: Floats
) -> tuple[SpanningTrees, Integers, Floats]:
    """The trees on the LP's support, its edges along their cheaper arcs, and the marginals."""
    size = len(distances)
    carried = np.zeros_like(distances)
    carried[solution.edges[:, 0], solution.edges[:, 1]] = solution.values
    family = SpanningTrees(nx.Graph(solution.edges.tolist()))
    edges = oriented(np.array(family.elements), np.where(carried > 0, distances, np.inf))
    marginals = (carried + carried.T)[edges[:, 0], edges[:, 1]] * (size - 1) / size
    return family, edges, marginals


def _complete_all(trees: Booleans, edges: Integers, completer: Completer) -> list[TreeTour]:
    known: dict[bytes, TreeTour] = {}
    drawn: list[TreeTour] = []
    for tree in trees:
        report("Turning trees into tours", len(drawn) / len(trees))
        if (key := tree.tobytes()) not in known:
            known[key] = completer.complete(edges[tree])
        drawn.append(known[key])
    return drawn


def _shortest_distinct(samples: list[TreeTour], prices: Floats) -> list[list[int]]:
    """The shortest tours, one of each length. Those on missing roads are told apart by price."""
    tours = {
        one.length if one.length < math.inf else closed_length(prices, one.tour.tolist()): one.tour
        for one in reversed(samples)
    }
    count = min(10 + len(samples) // 20, MOST_IMPROVED)  # A small share of the sampling's time.
    return [tours[length].tolist() for length in sorted(tours)[:count]]


def _search(
    starts: list[list[int]], routes: Routes, program: SubtourSolution, directed: bool
) -> tuple[list[int], bool | None]:
    """The best tour that can be found from `starts`, and whether any keeps to the roads."""
    prices, solution = routes.prices, program.rounds[-1]
    search = LocalSearch(prices, program.reduced_costs, directed)
    length = partial(closed_length, prices)
    best = search.best_from(starts)
    if solution.bound >= routes.ceiling:
        return best, False
    # A road far dearer than any that the LP needs is as good as missing. Try to do without.
    dear = 2 * prices[solution.edges[:, 0], solution.edges[:, 1]].max()
    settled = True
    for limit in sorted({min(dear, routes.ceiling), routes.ceiling}):
        if prices[best, np.roll(best, -1)].max() > limit:
            seconds = _SECONDS_FOR_A_TOUR if limit == routes.ceiling else _SECONDS_FOR_A_SHORTER
            tour, settled = tour_on_roads(
                prices <= limit, program.reduced_costs, program.rounds, search, seconds
            )
            best = min(best, tour or best, key=length)
    if length(best) < routes.ceiling:
        return best, True
    return best, False if settled else None


def _proved_shortest(distances: Floats, length: float, bound: float) -> bool:
    """Whole distances leave no room within 1 of the bound. Others allow for rounding alone."""
    if length < 2**53 and (distances == np.floor(distances)).all():
        return length - bound < 1
    return length < math.inf and length - bound <= ROUNDING_PER_CITY * len(distances) * length
