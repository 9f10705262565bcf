"""Tours from max-entropy spanning trees.

Scaled by (n−1)/n, the subtour LP's solution lies inside the spanning tree polytope. Trees drawn
from the max-entropy distribution with those marginals are on average no longer than the LP's
value, and have few odd cities, so completing them is cheap.
"""

from dataclasses import dataclass

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import minimum_spanning_tree

from ..arrays import Floats, Integers, Seed
from ..checks import as_count, as_generator
from ..errors import check_limit
from ..families.trees import SpanningTrees
from ..fitting.fit import max_entropy
from ..fitting.result import Fit
from ..progress import report
from .completion import Completer, TreeTour
from .distances import Detour, Routes, check_distances
from .subtour import SubtourRound, solve_subtour_lp

MAX_SAMPLES = 20_000
MAX_CITIES_TIMES_SAMPLES = 2_000_000


@dataclass(frozen=True)
class TourRounding:
    """The best sampled `tour`, and everything on the way to it.

    If the LP is integral its solution is an optimal tour, and nothing is fitted or sampled.
    Otherwise `fit` is over the rows of `edges`. `christofides` completes a minimum spanning tree
    in the same way as the samples. `detour` is None if the triangle inequality holds.
    """

    tour: Integers
    length: float
    directed: bool
    detour: Detour | None
    rounds: tuple[SubtourRound, ...]
    edges: Integers
    fit: Fit | None
    samples: tuple[TreeTour, ...]
    christofides: TreeTour

    @property
    def lower_bound(self) -> float:
        """The subtour LP's value. No tour is shorter."""
        return min(self.rounds[-1].bound, self.length)

    @property
    def integral(self) -> bool:
        return self.fit is None

    @property
    def optimal(self) -> bool:
        """Whether the tour is proved shortest, by meeting the lower bound."""
        return self.length <= self.lower_bound * (1 + 1e-12)

    @property
    def guarantee(self) -> float | None:
        """The proved bound on a sample's expected length over the LP's value, if there is one."""
        return None if self.directed or self.detour else 1.5

    @property
    def lengths(self) -> Floats:
        return np.array([sample.length for sample in self.samples])


def round_tour(distances: ArrayLike, samples: int = 1000, rng: Seed = 0) -> TourRounding:
    """Round the subtour LP: sample trees, complete each to an Euler tour, shortcut, keep the best.

    Symmetric distances complete a tree by a cheapest matching of its odd cities. Asymmetric ones
    follow Asadpour, Goemans, Mądry, Oveis Gharan and Saberi: orient the tree, then complete it by
    a cheapest circulation. No tour is improved afterwards.
    """
    table = check_distances(distances)
    size = len(table)
    samples = as_count(samples, "The number of samples", MAX_SAMPLES, low=1)
    advice = "Try several seeds instead."
    check_limit("Cities × samples", size * samples, MAX_CITIES_TIMES_SAMPLES, advice)
    generator = as_generator(rng)
    directed = not np.allclose(table, table.T, rtol=1e-13, atol=0)
    rounds = solve_subtour_lp(table, directed)
    solution = rounds[-1]
    routes = Routes(table)
    completer = Completer(routes, directed)
    christofides = completer.complete(_minimum_tree(table))

    drawn: list[TreeTour] = []
    if (solution.values == 1).all():
        edges, fit = solution.edges, None
        best = completer.complete(solution.edges)
    else:
        carried = np.zeros_like(table)
        carried[solution.edges[:, 0], solution.edges[:, 1]] = solution.values
        family = SpanningTrees(nx.Graph(solution.edges.tolist()))
        edges = _oriented(np.array(family.elements), np.where(carried > 0, table, np.inf))
        marginals = (carried + carried.T)[edges[:, 0], edges[:, 1]] * (size - 1) / size
        fit = max_entropy(family, marginals)
        known: dict[bytes, TreeTour] = {}
        for tree in family.sample(fit.log_weights, samples, rng=generator):
            report("Turning trees into tours", len(drawn) / samples)
            if (key := tree.tobytes()) not in known:
                known[key] = completer.complete(edges[tree])
            drawn.append(known[key])
        best = min(drawn, key=lambda sample: sample.length)
    return TourRounding(
        tour=best.tour,
        length=best.length,
        directed=directed,
        detour=routes.best_detour(),
        rounds=rounds,
        edges=edges,
        fit=fit,
        samples=tuple(drawn),
        christofides=christofides,
    )


def _minimum_tree(distances: Floats) -> Integers:
    """A minimum spanning tree, with each edge in its cheaper direction."""
    # SciPy reads a tiny distance as no edge. Only the order matters, so give it ranks from 1.
    ranks = np.unique(np.minimum(distances, distances.T), return_inverse=True)[1] + 1
    tree = minimum_spanning_tree(np.triu(ranks.reshape(distances.shape), 1))
    return _oriented(np.column_stack(tree.nonzero()).astype(np.intp), distances)


def _oriented(edges: Integers, costs: Floats) -> Integers:
    tails, heads = edges.T
    return np.where((costs[heads, tails] < costs[tails, heads])[:, None], edges[:, ::-1], edges)
