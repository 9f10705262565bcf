"""The subtour LP of Dantzig, Fulkerson and Johnson, by cutting planes.

Minimize c·x over 0 ≤ x ≤ 1 such that every city is entered once and left once, and the edges
within each proper subset S of the cities carry at most |S| − 1.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from ..arrays import Booleans, Floats, Integers
from ..errors import InputError
from ..progress import report

TOLERANCE = 1e-7
NEIGHBOURS = 8


@dataclass(frozen=True)
class SubtourRound:
    """The optimum under the cuts found so far, and the new `cuts` that it violates.

    `edges` holds the pairs of cities with positive `values`, as (from, to) if distances are
    asymmetric. Each cut lists the cities on its smaller side.
    """

    edges: Integers
    values: Floats
    bound: float
    cuts: tuple[Integers, ...]


def solve_subtour_lp(distances: Floats, directed: bool) -> tuple[SubtourRound, ...]:
    """Every round of cutting. The last violates no cut, and its bound is the LP's value."""
    size = len(distances)
    distances, tolls = _without_tolls(distances, directed) if size > 2 else (distances, 0.0)
    greedy = _nearest_neighbour_tour(distances)
    bound = greedy_length = float(distances[greedy[:, 0], greedy[:, 1]].sum())
    if size < 3:
        return (
            SubtourRound(greedy[greedy[:, 0] != greedy[:, 1]], np.ones(2 * size - 2), bound, ()),
        )
    program = _Program(distances, directed, greedy)
    rounds: list[SubtourRound] = []
    while not rounds or rounds[-1].cuts:
        report("Cutting off subtours", len(rounds) / (len(rounds) + 10))
        edges, values, bound = program.solve(bound)
        if bound >= greedy_length * (1 - 1e-12):  # Ties would otherwise be cut off one by one.
            edges, values = greedy, np.ones(size)
        cuts = _violated_cuts(size, edges, values)
        program.cuts = np.vstack([program.cuts, cuts])
        sides = tuple(map(np.flatnonzero, cuts))
        rounds.append(SubtourRound(edges, values, bound + tolls, sides))
    return tuple(rounds)


def _without_tolls(distances: Floats, directed: bool) -> tuple[Floats, float]:
    """The distances less what every tour pays at each city, and the total of that.

    Large tolls would drown the differences between tours in the solver's tolerances.
    """
    apart = distances + np.diag(np.full(len(distances), np.inf))
    if directed:
        leaving = apart.min(axis=1)
        entering = (apart - leaving[:, None]).min(axis=0)
    else:
        leaving = entering = apart.min(axis=1) / 2
        for city, row in enumerate(apart):
            leaving[city] = (row - leaving).min()
    tolls = leaving[:, None] + entering
    return np.where(distances > tolls * (1 + 1e-15), distances - tolls, 0), float(tolls.trace())


class _Program:
    """The LP over a few short edges. Any other edge joins when its reduced cost is negative."""

    def __init__(self, distances: Floats, directed: bool, tour: Integers) -> None:
        size = len(distances)
        self.distances, self.directed = distances, directed
        # Breaking ties the same way each round saves a grid of cities hundreds of rounds.
        # It moves the optimum by 1e-10 of itself for each city, at most.
        self.jitter = 1e-4 * np.random.default_rng(0).random((size, size))
        self.cuts = np.zeros((0, size), dtype=bool)
        self.allowed = ~np.eye(size, dtype=bool) if directed else ~np.tri(size, dtype=bool)
        self.active = np.zeros((size, size), dtype=bool)
        self.active[tour[:, 0], tour[:, 1]] = True  # With a tour in it, the LP is always feasible.
        self._activate(distances, np.inf)

    def _activate(self, scores: Floats, below: float) -> None:
        """Add each city's edges of lowest score."""
        cities = np.arange(len(scores))[:, None]
        lowest = np.argsort(scores, axis=1, kind="stable")[:, : NEIGHBOURS + 1]
        self.active[cities, lowest] |= scores[cities, lowest] < below
        self.active = self.allowed & (self.active if self.directed else self.active | self.active.T)

    def solve(self, guess: float) -> tuple[Integers, Floats, float]:
        """The optimum's edges, values and cost, given a `guess` at the cost."""
        size = len(self.distances)
        while True:
            # HiGHS has absolute tolerances, so costs are measured against the optimum itself.
            scale = guess or self.distances[self.distances > 0].min(initial=1.0)
            costs = np.minimum(self.distances, 1e4 * scale) / scale * 1e7 + self.jitter
            tails, heads = self.active.nonzero()
            ends = np.concatenate([tails, heads + size * self.directed])
            columns = np.tile(np.arange(len(tails)), 2)
            degrees = coo_array(
                (np.ones(len(ends)), (ends, columns)), (size * (1 + self.directed), len(tails))
            )
            simplex = partial(
                linprog,
                costs[tails, heads],
                A_ub=coo_array(self.cuts[:, tails] & self.cuts[:, heads], dtype=float),
                b_ub=self.cuts.sum(axis=1) - 1,
                A_eq=degrees,
                b_eq=np.full(degrees.shape[0], 2 - self.directed),
                bounds=(0, 1),
                method="highs-ds",
            )
            found = simplex(options={"presolve": False})
            if not found.success:  # Near ties can stall it. The slower presolve takes another way.
                found = simplex(options={"presolve": True})
            if not found.success:
                raise InputError(f"The subtour LP failed on these distances: {found.message}")
            used = found.x > TOLERANCE / 100
            edges, values = np.column_stack([tails, heads])[used], found.x[used]
            values[values > 1 - TOLERANCE / 100] = 1
            guess = float(self.distances[edges[:, 0], edges[:, 1]] @ values)

            prices = found.eqlin.marginals
            reduced = costs - prices[:size, None] - prices[-size:]
            reduced -= (self.cuts.T * found.ineqlin.marginals) @ self.cuts
            reduced[self.active | ~self.allowed] = 0
            if reduced.min() < -10 * TOLERANCE:
                self._activate(reduced, -TOLERANCE)
            elif guess == 0 or scale / 10 < guess < scale * 10:
                return edges, values, guess


def _nearest_neighbour_tour(distances: Floats) -> Integers:
    """The edges of the tour that always goes to the nearest new city."""
    tour, barred = [0], np.zeros(len(distances))
    for _ in distances[1:]:
        barred[tour[-1]] = np.inf
        tour.append(int((distances[tour[-1]] + barred).argmin()))
    return np.column_stack([tour, np.roll(tour, -1)])


def _violated_cuts(size: int, edges: Integers, values: Floats) -> Booleans:
    """Sets of cities, one a row, whose border carries less than 2. Empty only if there is none."""
    pieces = _pieces(size, edges)
    if len(pieces) == 1:
        # If any cut is too light, so is one that keeps each path of whole edges on one side.
        paths = _pieces(size, edges[values == 1])
        flow = coo_array((values, edges.T), (size, size))
        pieces = _light_cuts(paths @ (flow + flow.T) @ paths.T, paths)
    smaller_sides = pieces ^ (2 * pieces.sum(axis=1) + pieces[:, 0] > size)[:, None]
    return np.unique(smaller_sides, axis=0)


def _pieces(size: int, edges: Integers) -> Booleans:
    """The connected components, one a row."""
    graph = csr_array((np.ones(len(edges)), edges.T), (size, size))
    count, labels = connected_components(graph, directed=False)
    return labels == np.arange(count)[:, None]


def _light_cuts(weights: Floats, members: Booleans) -> Booleans:
    """Stoer and Wagner's minimum cut, keeping the cut of every phase that is lighter than 2."""
    cuts = [members[:0]]
    np.fill_diagonal(weights, -np.inf)
    while len(weights) > 1:
        report("Searching for violated cuts", 1 - len(weights) / members.shape[1])
        last, pull = 0, weights[0].copy()
        for _ in range(len(weights) - 1):
            previous, last = last, int(pull.argmax())
            border = pull[last]
            pull += weights[last]
        if border < 2 - 10 * TOLERANCE:
            cuts.append(members[[last]])
        members[previous] |= members[last]
        weights[previous] = weights[:, previous] = weights[previous] + weights[last]
        others = np.arange(len(weights)) != last
        weights, members = weights[others][:, others], members[others]
    return np.vstack(cuts)
