"""Perfect matchings of a bipartite graph, counted by the permanent."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property

import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import softmax

from ..arrays import Booleans, Floats, Integers
from ..errors import check_limit, listing
from ..geometry.polytope import Rows
from ..scaling.permanent import MAX_SIDE, Permanent
from ..scaling.support import find_obstacle, hall_violation
from .family import Family
from .graphs import EdgeElements, EmptyFamilyError, Graph, as_graph
from .subsets import Subsets

_MOST_LISTED = 2_000  # Up to this many, a sum over a list is quicker than the recursion.


class PerfectMatchings(EdgeElements, Family):
    """The perfect matchings of a bipartite graph, as sets of edges. A `Family`.

    Z is the permanent of the matrix of weights, by a recursion over sets of columns that subtracts
    nothing. Parallel edges share an entry, which is the sum of their weights.

    Parameters
    ----------
    graph : networkx.Graph or list of pairs
        Its edges are the elements. A list keeps its order, and attributes are ignored. Parallel
        edges are separate elements, and a MultiGraph's are (u, v, key).

    Attributes
    ----------
    left, right : tuple
        The nodes of the two sides.
    rows, columns : ndarray of int
        Edge e joins `left[rows[e]]` to `right[columns[e]]`.

    Raises
    ------
    EmptyFamilyError
        If the graph has an odd cycle or no perfect matching.

    Examples
    --------
    >>> len(mx.PerfectMatchings(nx.grid_2d_graph(4, 4)).members)
    36
    """

    noun = "perfect matching"

    def __init__(self, graph: Graph) -> None:
        graph, self.elements = as_graph(graph)
        check_limit("Nodes to be matched", len(graph), 2 * MAX_SIDE, "Use a smaller graph.")
        self.left, self.right = _matched_sides(graph)
        pairs = [edge[:2] if edge[0] in self.left else edge[1::-1] for edge in self.elements]
        self.rows = np.array([self.left.index(u) for u, _ in pairs])
        self.columns = np.array([self.right.index(v) for _, v in pairs])
        bundles: dict[tuple[Hashable, ...], list[int]] = {}
        for index, pair in enumerate(pairs):
            bundles.setdefault(pair, []).append(index)
        self._parallel = [bundle for bundle in bundles.values() if len(bundle) > 1]
        self.row_cost = len(self.left) << len(self.left)
        self._barred = np.zeros(len(pairs))  # −∞ on the edges that a face leaves out

    def log_entries(self, log_weights: Floats, add: np.ufunc = np.logaddexp) -> Floats:
        """The matrix of log-weights, with −∞ where there is no edge."""
        matrix = np.full((*log_weights.shape[:-1], len(self.left), len(self.left)), -np.inf)
        scores = log_weights + self._barred
        for bundle in self._parallel:
            scores[..., bundle] = add.reduce(scores[..., bundle], axis=-1, keepdims=True)
        matrix[..., self.rows, self.columns] = scores
        return matrix

    def shares(self, log_weights: Floats) -> Floats:
        """Each edge's part of its entry."""
        shares, scores = np.ones(len(log_weights)), log_weights + self._barred
        for bundle in self._parallel:
            shares[bundle] = softmax(np.nan_to_num(scores[bundle], neginf=-1e300))
        return shares

    @cached_property
    def _listed(self) -> Subsets | None:
        """All matchings, row by row, unless there are too many on the way."""
        if self._parallel:
            return None
        found = np.zeros((1, 0), dtype=np.intp)
        for present in np.isfinite(self.log_entries(np.zeros(len(self.elements)))):
            free = np.tile(present, (len(found), 1))
            np.put_along_axis(free, found, False, axis=1)
            earlier, column = np.nonzero(free)
            if len(column) > _MOST_LISTED:
                return None
            found = np.column_stack([found[earlier], column])
        return Subsets.from_table(self.elements, self._edges(found))

    def log_partition_and_marginals(self, log_weights: Floats) -> tuple[float, Floats]:
        if self._listed:
            return self._listed.log_partition_and_marginals(log_weights)
        permanent = Permanent(self.log_entries(log_weights))
        log_partition, marginals = permanent.log_partition_and_marginals()
        return log_partition, marginals[self.rows, self.columns] * self.shares(log_weights)

    def raw_log_partitions(self, log_weights: Floats) -> Floats:
        if self._listed and len(self._listed.members) <= self.row_cost:
            return self._listed.log_partition(log_weights)
        return Permanent(self.log_entries(log_weights)).log_value()

    def raw_covariance(self, log_weights: Floats) -> Floats:
        if self._listed:
            return self._listed.raw_covariance(log_weights)
        covariance = Permanent(self.log_entries(log_weights)).covariance()
        covariance = covariance[self.rows, self.columns][:, self.rows, self.columns]
        if self._parallel:
            shares = self.shares(log_weights)
            marginals = self.log_partition_and_marginals(log_weights)[1]
            covariance *= np.outer(shares, shares)
            for bundle in self._parallel:  # At most one of them is used.
                own = marginals[bundle]
                covariance[np.ix_(bundle, bundle)] = np.diag(own) - np.outer(own, own)
        return covariance

    def raw_sample(self, log_weights: Floats, size: int, rng: np.random.Generator) -> Booleans:
        chosen = self._edges(Permanent(self.log_entries(log_weights)).sample(size, rng))
        shares = self.shares(log_weights)
        for bundle in self._parallel:
            chosen[:, bundle] &= rng.multinomial(1, shares[bundle], size) > 0
        return chosen

    def raw_maximize(self, directions: Floats) -> Booleans:
        matrices = self.log_entries(directions, np.maximum)
        best = [linear_sum_assignment(-matrix)[1] for matrix in matrices]
        chosen = self._edges(np.reshape(best, (len(directions), len(self.left))))
        for bundle in self._parallel:
            heaviest = (directions[:, bundle] + self._barred[bundle]).argmax(axis=1)
            chosen[:, bundle] &= heaviest[:, None] == np.arange(len(bundle))
        return chosen

    def _edges(self, matchings: Integers) -> Booleans:
        return matchings.astype(np.int8)[:, self.rows] == self.columns

    def equations(self) -> Rows:
        """Each node is matched once, and an edge on no alternating cycle is never used."""
        present = np.isfinite(self.log_entries(np.zeros(len(self.elements))))
        if obstacle := find_obstacle(present):
            present &= ~obstacle.vanishing
        unused = ~present[self.rows, self.columns] | (self._barred < 0)
        side = np.arange(len(self.left))[:, None]
        normals = np.vstack(
            [np.diag(1.0 * unused)[unused], side == self.rows, side == self.columns]
        )
        return normals, np.repeat([0.0, 1.0], [unused.sum(), 2 * len(side)])

    def inequalities(self) -> Rows:
        """None but x ≥ 0 (Birkhoff and von Neumann)."""
        return np.zeros((0, len(self.elements))), np.zeros(0)

    def face(self, normals: Floats) -> PerfectMatchings:
        """Where x ≤ 1 is tight so is x ≥ 0 on the edge's neighbours, and only those matter."""
        face = self._uncached_copy()
        forced = (normals > 0).any(axis=0)
        crowded = np.isin(self.rows, self.rows[forced]) & ~forced
        face._barred = np.where((normals < 0).any(axis=0) | crowded, -np.inf, self._barred)
        return face

    def describe(self, normal: Floats) -> tuple[str, tuple[Hashable, ...]]:
        words, nodes = super().describe(normal)
        if np.count_nonzero(normal) < 2:
            return words, nodes
        for node in nodes:
            if np.array_equal(normal, [node in edge[:2] for edge in self.elements]):
                return f"the sum over the edges at {node}", (node,)
        return words, nodes


def _matched_sides(graph: nx.Graph) -> tuple[tuple[Hashable, ...], tuple[Hashable, ...]]:
    """The two sides of a graph that has a perfect matching, or else the reason it has none."""
    if not nx.is_bipartite(graph):
        cycle = min((c for c in nx.cycle_basis(nx.Graph(graph)) if len(c) % 2), key=len)
        message = f"The graph is not bipartite: the cycle through {listing(cycle)} has odd length."
        raise EmptyFamilyError(f"{message} Remove one of its edges.", cycle)
    colour = nx.bipartite.color(graph)
    left, right = (tuple(node for node in graph if colour[node] == side) for side in (1, 0))
    if len(nx.bipartite.maximum_matching(graph, left)) < len(graph):
        raise _unmatched(graph)
    return left, right


def _unmatched(graph: nx.Graph) -> EmptyFamilyError:
    """Hall's obstacle. It lies within one side, as no row of the adjacency matrix has both."""
    nodes = list(graph)
    obstacle = hall_violation(np.array([[v in graph[u] for v in nodes] for u in nodes]))
    crowd = [nodes[row] for row in obstacle.rows]
    if few := [nodes[column] for column in obstacle.columns]:
        reason = f"{listing(crowd)} can only be matched to {listing(few)}"
    else:
        crowd, reason = crowd[:1], f"{crowd[0]} has no edge"
    return EmptyFamilyError(f"The graph has no perfect matching: {reason}.", crowd)
