"""The subtour LP of Dantzig, Fulkerson and Johnson, by cutting planes.

Minimize c·x over 0 ≤ x ≤ 1 such that every city is entered once and left once, and the edges
within each proper subset S of the cities carry at most |S| − 1.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import OptimizeResult, linprog
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, depth_first_order

from ..arrays import Booleans, Floats, Integers
from ..errors import InputError
from ..progress import report
from ..results import prints
from .bound import COARSE_DIGITS, Multipliers
from .distances import minimum_tree

TOLERANCE = 1e-7
NEIGHBOURS = 8
_PLAIN_ROUNDS = 5  # Most small tours need no more, and no cuts but their own subtours.
_JITTER = 1e-4


@prints("bound edges values")
@dataclass(frozen=True)
class SubtourRound:
    """The subtour LP's optimum under the cuts found so far.

    Attributes
    ----------
    edges, values : ndarray
        The pairs of cities with positive values, as (from, to) if distances are asymmetric.
    bound : float
        On every tour, from the multipliers.
    cuts : tuple of ndarray
        The new cuts that it violates, each as the cities on its smaller side.

    Examples
    --------
    >>> last = mx.round_tour([[0, 3, 5], [3, 0, 4], [5, 4, 0]]).rounds[-1]
    >>> last.bound, last.cuts
    (12.0, ())
    """

    edges: Integers
    values: Floats
    bound: float
    cuts: tuple[Integers, ...]


class SubtourSolution(NamedTuple):
    """The last of the `rounds` violates no cut. Edges of low reduced cost suit short tours."""

    rounds: tuple[SubtourRound, ...]
    reduced_costs: Floats


class Constraints(NamedTuple):
    """degrees · x = degree, and within · x ≤ most_within.

    A cut that is `by_border` has half of its cities' degrees taken from its row, which leaves only
    the few edges across its border.
    """

    degrees: coo_array
    degree: Floats
    within: coo_array
    most_within: Integers
    by_border: Booleans


def constraints(tails: Integers, heads: Integers, cuts: Booleans, directed: bool) -> Constraints:
    """The LP's rows, for the edges from `tails` to `heads`."""
    size = cuts.shape[1]
    rows, degree = (2 * size, 1.0) if directed else (size, 2.0)
    ends = np.concatenate([tails, heads + rows - size])
    columns = np.tile(np.arange(len(tails)), 2)
    inside, border = cuts[:, tails] & cuts[:, heads], cuts[:, tails] ^ cuts[:, heads]
    by_border = inside.sum(axis=1) > 4 * border.sum(axis=1)
    within = coo_array(np.where(by_border[:, None], border, inside), dtype=float)
    within.data[by_border[within.row]] = -0.5
    return Constraints(
        coo_array((np.ones(len(ends)), (ends, columns)), (rows, len(tails))),
        np.full(rows, degree),
        within,
        np.where(by_border, 0, cuts.sum(axis=1)) - 1,
        by_border,
    )


def solve_subtour_lp(distances: Floats, directed: bool) -> SubtourSolution:
    """Every round of cutting, for finite distances. The last bound is the LP's value."""
    size = len(distances)
    if size < 3:  # There is only one tour.
        edges = np.argwhere(~np.eye(size, dtype=bool))
        only = SubtourRound(edges, np.ones(len(edges)), float(distances.sum()), ())
        return SubtourSolution((only,), distances)
    program = _Program(distances, directed)
    cost, branches = program.greedy_cost, _branches(distances)
    rounds: list[SubtourRound] = []
    while not rounds or rounds[-1].cuts:
        report("Cutting off subtours", len(rounds) / (len(rounds) + 10))
        before = cost
        edges, values, cost = program.solve(cost)
        if rounds and cost <= before * (1 + 1e-12):  # Only ties keep a cut from raising the cost.
            program.tied = True
        if cost >= program.greedy_cost * (1 - 1e-12):  # Ties would be cut off one by one.
            edges, values = program.greedy, np.ones(size)
        cuts = _violated_cuts(size, edges, values)
        if len(cuts) and len(rounds) >= _PLAIN_ROUNDS:
            cuts = _distinct(np.vstack([cuts, _light(branches, edges, values)]))
        program.cuts = np.vstack([program.cuts, cuts])
        if len(cuts):
            bound = program.multipliers.bound(distances)
        else:
            value = math.fsum(distances[edges[:, 0], edges[:, 1]] * values)
            bound = _last_bound(distances, program, value, cost)
        rounds.append(SubtourRound(edges, values, bound, tuple(map(np.flatnonzero, cuts))))
    return SubtourSolution(tuple(rounds), program.multipliers.reduced_costs(distances))


def _last_bound(distances: Floats, program: _Program, value: float, cost: float) -> float:
    """With ties, the multipliers are for jittered costs. If they miss `value`, solve again."""
    bound = program.multipliers.bound(distances, COARSE_DIGITS)
    if bound >= value:
        return bound
    if program.tied:
        program.tied = False
        program.solve(cost)
    return max(bound, program.multipliers.bound(distances))


def _without_tolls(distances: Floats, directed: bool) -> tuple[Floats, Floats]:
    """The distances less what every tour pays at each city, and those tolls as prices.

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
    prices = np.concatenate([leaving, entering]) if directed else leaving
    return np.where(distances > tolls * (1 + 1e-15), distances - tolls, 0), prices


def _has_ties(distances: Floats) -> bool:
    """Whether two edges are as good as equally long."""
    lengths = np.sort(distances)
    return bool((np.diff(lengths) <= 1e-9 * lengths[1:]).any())


class _Program:
    """The LP over a few short edges. Any other edge joins when its reduced cost is negative."""

    multipliers: Multipliers  # Of the last solution, in the units of the distances given.

    def __init__(self, distances: Floats, directed: bool) -> None:
        size = len(distances)
        self.allowed = ~np.eye(size, dtype=bool) if directed else ~np.tri(size, dtype=bool)
        self.tied = _has_ties(distances[self.allowed])
        distances, self.tolls = _without_tolls(distances, directed)
        self.distances, self.directed = distances, directed
        self.greedy = tour = _nearest_neighbour_tour(distances)
        self.greedy_cost = float(distances[tour[:, 0], tour[:, 1]].sum())
        # Breaking ties the same way each round saves a grid of cities hundreds of rounds.
        # It moves the optimum by 1e-10 of itself for each city, at most.
        self.jitter = _JITTER * np.random.default_rng(0).random((size, size))
        self.cuts = np.zeros((0, size), dtype=bool)
        self.active = np.zeros((size, size), dtype=bool)
        self.active[tour[:, 0], tour[:, 1]] = True  # With a tour in it, the LP is always feasible.
        self._activate(distances, np.inf, distances.size)

    def _activate(self, scores: Floats, below: float, most: int) -> None:
        """Add each city's edges of lowest score, or the `most` that are lowest of those."""
        columns = np.argsort(scores, axis=1, kind="stable")[:, : NEIGHBOURS + 1]
        lowest = np.take_along_axis(scores, columns, axis=1)
        best = np.argsort(lowest, axis=None, kind="stable")[: min(most, (lowest < below).sum())]
        self.active[best // columns.shape[1], columns.flat[best]] = True
        self.active = self.allowed & (self.active if self.directed else self.active | self.active.T)

    def solve(self, guess: float) -> tuple[Integers, Floats, float]:
        """The optimum's edges, values and cost, given a `guess` at the cost."""
        while True:
            # HiGHS has absolute tolerances, so costs are measured against the optimum itself.
            scale = guess or self.distances[self.distances > 0].min(initial=1.0)
            costs = np.minimum(self.distances, 1e4 * scale) / scale * 1e7
            if self.tied:
                costs += self.jitter
            tails, heads = self.active.nonzero()
            rules = constraints(tails, heads, self.cuts, self.directed)
            found = _simplex(costs[tails, heads], rules)
            used = found.x > TOLERANCE / 100
            edges, values = np.column_stack([tails, heads])[used], found.x[used]
            values[values > 1 - TOLERANCE / 100] = 1
            guess = float(self.distances[edges[:, 0], edges[:, 1]] @ values)

            prices, binding = found.eqlin.marginals, found.ineqlin.marginals < 0
            rebates, cuts = -found.ineqlin.marginals[binding], self.cuts[binding]
            prices += np.resize((rebates * rules.by_border[binding]) @ cuts / 2, len(prices))
            reduced = Multipliers(prices, rebates, cuts, self.directed).reduced_costs(costs)
            reduced[self.active | ~self.allowed] = 0
            if reduced.min() < -10 * (_JITTER if self.tied else TOLERANCE):
                # A long edge crosses many cuts and fills the LP, where a short one would often do.
                self._activate(
                    reduced / (costs + 1e7 / len(costs)), 0, NEIGHBOURS + len(costs) // 4
                )
            elif guess == 0 or scale / 10 < guess < scale * 10:
                prices, rebates = self.tolls + prices / 1e7 * scale, rebates / 1e7 * scale
                self.multipliers = Multipliers(prices, rebates, cuts, self.directed)
                return edges, values, guess


def _simplex(costs: Floats, rules: Constraints) -> OptimizeResult:
    for presolve in False, True:  # Near ties can stall it. The slower presolve takes another way.
        found = linprog(
            costs,
            A_ub=rules.within,
            b_ub=rules.most_within,
            A_eq=rules.degrees,
            b_eq=rules.degree,
            bounds=(0, 1),
            method="highs-ds",
            options={"presolve": presolve},
        )
        if found.success:
            return found
    raise InputError(f"The subtour LP failed on these distances: {found.message}")


def _nearest_neighbour_tour(distances: Floats) -> Integers:
    """The edges of the tour that always goes to the nearest new city."""
    tour, barred = [0], np.zeros(len(distances))
    for _ in distances[1:]:
        barred[tour[-1]] = np.inf
        tour.append(int((distances[tour[-1]] + barred).argmin()))
    return np.column_stack([tour, np.roll(tour, -1)])


def _violated_cuts(size: int, edges: Integers, values: Floats) -> Booleans:
    """Sets of cities, one a row, whose border carries less than 2. Empty only if there is none."""
    pieces = components(size, edges)
    if len(pieces) == 1:
        # If any cut is too light, so is one that keeps each path of whole edges on one side.
        paths = components(size, edges[values == 1])
        flow = np.zeros((len(paths), len(paths)))
        np.add.at(flow, tuple(paths.argmax(axis=0)[edges].T), values)
        pieces = _light_cuts(flow + flow.T, paths)
    return _distinct(pieces)


def _branches(distances: Floats) -> Booleans:
    """The cities beyond each edge of a minimum spanning tree, one set a row.

    Cities along a line need a cut at every gap, but their subtours show only two in each round.
    """
    tree = csr_array((np.ones(len(distances) - 1), minimum_tree(distances).T), distances.shape)
    order, parents = depth_first_order(tree, 0, directed=False)
    beyond = np.eye(len(distances), dtype=bool)
    for city in order[:0:-1]:
        beyond[parents[city]] |= beyond[city]
    return beyond[1:]


def _light(cuts: Booleans, edges: Integers, values: Floats) -> Booleans:
    return cuts[(cuts[:, edges[:, 0]] != cuts[:, edges[:, 1]]) @ values < 2 - 10 * TOLERANCE]


def _distinct(pieces: Booleans) -> Booleans:
    size = pieces.shape[1]
    smaller_sides = pieces ^ (2 * pieces.sum(axis=1) + pieces[:, 0] > size)[:, None]
    distinct = sorted({side.tobytes() for side in smaller_sides})  # np.unique is slow on rows.
    return np.frombuffer(b"".join(distinct), dtype=bool).reshape(-1, size)


def components(size: int, edges: Integers) -> Booleans:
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
