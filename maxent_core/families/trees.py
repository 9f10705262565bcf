"""Spanning trees, counted by Kirchhoff's theorem in a basis that suits the weights."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import count, pairwise

import networkx as nx
import numpy as np
from scipy.linalg.blas import ddot, dsyrk, dtrsm
from scipy.linalg.lapack import dpotrf, dtrtri

from ..arrays import Booleans, Floats, Integers, sums_at
from ..errors import InputError, listing
from ..geometry.polytope import Rows
from .determinantal import sample_projection
from .family import Family
from .graphs import EdgeElements, EmptyFamilyError, Graph, as_graph, ends_of
from .subtours import all_node_sets, crowded_node_sets
from .wilson import sample_by_walks

_WELL_CONDITIONED = 100  # The plain Laplacian then loses about two digits.
_RESISTANCE = np.array([1.0, 1, -2])  # from the inverse Laplacian's three cells
_STEP_COST = 40  # of a random walk, in units of `row_cost`
_NO_UNDERFLOW = 600.0  # within this range of log-weights
_MOST_ELIMINATED = 100  # nodes, beyond which LAPACK is quicker
_LISTABLE = 2_000_000  # node sets × edges


class SpanningTrees(EdgeElements, Family):
    """The spanning trees of a connected graph, as sets of edges. A `Family`.

    Parameters
    ----------
    graph : networkx.Graph or list of pairs
        Its edges are the elements. A list keeps its order, but NetworkX has its own: every vector
        follows `elements`. Attributes are ignored. Parallel edges are separate elements, and a
        MultiGraph's are (u, v, key).

    Raises
    ------
    EmptyFamilyError
        If the graph is not connected. Loops are allowed, and are in no tree.

    Notes
    -----
    Z comes from Kirchhoff's theorem, by the weighted Laplacian if that is well conditioned.
    Otherwise row e of the matrix A is e's signed path in a maximum-weight tree T, with entry t
    scaled by exp((λₑ − λₜ)/2) ≤ 1. Then ln Z = Σ_T λₜ + ln det AᵀA is accurate for any weights, and
    the trees are the determinantal process of the projection onto A's columns. They are sampled
    as such, or by Wilson's walks where those are expected to be quicker.

    Examples
    --------
    >>> len(mx.SpanningTrees([(0, 1), (0, 1), (1, 2), (2, 0)]).members)  # one edge doubled
    5
    """

    noun = "spanning tree"

    def __init__(self, graph: Graph) -> None:
        graph, self.elements = as_graph(graph)
        self.nodes = tuple(graph)
        if not nx.is_connected(graph):
            part = min(nx.connected_components(graph), key=len)
            apart = [node for node in graph if node in part]
            raise EmptyFamilyError(
                "The graph is not connected, so it has no spanning tree. "
                f"Join {listing(apart)} to the rest.",
                apart,
            )
        ends = ends_of(graph, self.elements)
        self.row_cost = len(self.nodes) * len(self.elements)
        self._wire(ends)

    def _wire(self, ends: Integers) -> None:
        self._ends, size = ends, len(self.nodes)
        low, high = np.minimum(*ends), np.maximum(*ends)
        # An edge's three cells in a triangle of the Laplacian, and its signs there. Node 0 is
        # earthed, and a loop is in no cell.
        self._cells = np.array([low * (size + 1), high * (size + 1), low * size + high])
        self._signs = np.array([[1.0], [1], [-1]]) * ((self._cells >= size) & (low != high))
        self._ones = np.ones(size)
        # The last log-weights, with A's frame, or with the weights and the inverse Cholesky factor.
        self._latest: tuple[bytes | None, Floats | None, Floats] = None, None, self._ones

    @cached_property
    def _incidence(self) -> Floats:
        return _across(np.eye(len(self.nodes)), self._ends)

    def log_partition_and_marginals(self, log_weights: Floats) -> tuple[float, Floats]:
        return self._by_laplacian(log_weights) or self._by_heaviest_tree(log_weights)

    def _by_laplacian(self, log_weights: Floats) -> tuple[float, Floats] | None:
        """A marginal is the edge's weight times the effective resistance between its ends."""
        if (size := len(self.nodes)) == 1:
            self._latest = log_weights.tobytes(), None, self._incidence
            return 0.0, 0 * log_weights
        top = float(log_weights[log_weights.argmax()])
        weights = np.exp(log_weights - top)
        cells = np.bincount(self._cells.ravel(), (self._signs * weights).ravel(), size * size)
        cells[0] = 1
        root, failed = dpotrf(cells.reshape(size, size).T, 1)
        if failed:
            return None
        log_determinant = 2 * ddot(np.log(root.diagonal()), self._ones)
        unroot = dtrtri(root, 1, 0, 1)[0]
        unroot[0, 0] = 0
        inverse = dsyrk(1.0, unroot, 0.0, None, 1, 1).ravel("K")
        if not ddot(inverse, cells, size, 0, size + 1, 0, size + 1) <= _WELL_CONDITIONED * size:
            return None
        self._latest = log_weights.tobytes(), weights, unroot
        marginals = _RESISTANCE.dot(inverse.take(self._cells))
        marginals *= weights
        return top * (size - 1) + log_determinant, marginals

    def _by_heaviest_tree(self, log_weights: Floats) -> tuple[float, Floats]:
        (offset,), (matrix,) = self._matrices(log_weights[None])
        root, failed = dpotrf(matrix.T @ matrix)
        if failed:
            raise InputError("LAPACK could not factor the graph's weighted Laplacian.")
        frame = dtrsm(1.0, root, matrix.T, trans_a=1, overwrite_b=1).T
        self._latest = log_weights.tobytes(), None, frame
        log_determinant = 2 * np.log(root.diagonal()).sum()
        return float(offset + log_determinant), np.einsum("ij,ij->i", frame, frame)

    def _factored(self, log_weights: Floats) -> tuple[Floats | None, Floats]:
        """Newton's method has just asked for the marginals here, so the factor is at hand."""
        while (latest := self._latest)[0] != log_weights.tobytes():
            self.log_partition_and_marginals(log_weights)
        return latest[1:]

    def _frame(self, log_weights: Floats) -> Floats:
        """Orthonormal columns that span the same space as A's."""
        weights, matrix = self._factored(log_weights)
        if weights is None:
            return matrix
        return _across(matrix.T, self._ends) * np.sqrt(weights)[:, None]

    def _degrees(self, weights: Floats) -> Floats:
        return sums_at(self._ends.ravel(), np.concatenate([weights, weights]), 0)

    def coupling(self, target: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """In a dense graph each node picks one edge, by weight, and its other edges are picked by
        its neighbours. So a node's degree less 1 follows its total weight, and its edges compete.
        """
        ends, nodes, size = self._ends, self._ends.ravel(), len(self.nodes)
        resistances = (1 / np.maximum(self._degrees(target) - 1, 0.2))[ends]
        across = resistances[0] + resistances[1]
        shares = resistances / across  # how often each end is the one that picks
        contested = self._degrees(target * (1 - target) * shares[0] * shares[1])
        paces = shares / (contested + 0.1)[ends]

        def correction(errors: Floats) -> Floats:
            at_ends = sums_at(nodes, (shares * errors).ravel(), size)[ends]
            at_ends *= paces
            return at_ends[0] + at_ends[1]

        return np.log(np.maximum(target, 1e-15) / (across * np.sqrt(1.02 - target))), correction

    def least_slack(self, log_weights: Floats) -> float:
        """If a set of nodes gives a facet, a path outside it joins two of them. That path's
        conductance, times the resistance between the two, is at most what the set falls short by.
        """
        weights = np.exp(log_weights - log_weights.max(initial=-np.inf))
        degrees = self._degrees(weights)
        return float(weights.min(initial=1) / (len(self.nodes) * degrees.max(initial=1)))

    def raw_log_partitions(self, log_weights: Floats) -> Floats:
        values, tops = np.empty(len(log_weights)), log_weights.max(axis=1, initial=-1e300)
        plain = (log_weights > tops[:, None] - _NO_UNDERFLOW).all(axis=1)
        plain &= len(self.nodes) <= _MOST_ELIMINATED
        if plain.any():
            weights = np.exp(log_weights[plain] - tops[plain, None])
            values[plain] = (len(self.nodes) - 1) * tops[plain] + self._eliminated(weights.T)
        if not plain.all():
            offsets, matrices = self._matrices(log_weights[~plain])
            values[~plain] = offsets + np.linalg.slogdet(matrices.mT @ matrices)[1]
        return values

    def _eliminated(self, weights: Floats) -> Floats:
        """ln Z for each column, by turning each star into a mesh, which subtracts nothing."""
        size, total = len(self.nodes), np.zeros(weights.shape[1])
        between = np.zeros((size, size, len(total)))
        np.add.at(between.reshape(size * size, -1), self._cells[2], weights)
        for node in range(size - 1, 0, -1):
            star = between[:node, node]
            total += np.log(degree := star.sum(axis=0))
            between[:node, :node] += star[:, None] * (star / degree)
        return total

    def raw_covariance(self, log_weights: Floats) -> Floats:
        frame = self._frame(log_weights)
        covariance = frame @ np.ascontiguousarray(-frame.T)
        marginals = -covariance.diagonal()
        np.negative(np.square(covariance, out=covariance), out=covariance)
        np.fill_diagonal(covariance, marginals * (1 - marginals))
        return covariance

    def raw_sample(self, log_weights: Floats, size: int, rng: np.random.Generator) -> Booleans:
        weights, unroot = self._factored(log_weights)
        if weights is not None:
            steps = self._degrees(weights) @ np.square(unroot).sum(axis=0)  # the walks' mean total
            if _STEP_COST * (steps + len(self.nodes)) < self.row_cost:
                return sample_by_walks(self._ends, weights, size, rng)
        return sample_projection(self._frame(log_weights), size, rng)

    def raw_maximize(self, directions: Floats) -> Booleans:
        chosen = np.zeros(directions.shape, dtype=bool)
        np.put_along_axis(chosen, self._heaviest_trees(directions), True, axis=1)
        return chosen

    def _matrices(self, log_weights: Floats) -> tuple[Floats, Floats]:
        """Σ_T λₜ and A for each row of log-weights."""
        trees = self._heaviest_trees(log_weights)
        # A tree's incidence matrix is totally unimodular, so its inverse has no rounding.
        paths = self._incidence @ np.linalg.inv(self._incidence[trees])
        on_tree = np.take_along_axis(log_weights, trees, axis=1)
        excess = log_weights[:, :, None] / 2 - on_tree[:, None, :] / 2
        paths *= np.exp(np.minimum(excess, 0, out=excess), out=excess)
        return on_tree.sum(axis=1), paths

    def _heaviest_trees(self, weights: Floats) -> Integers:
        """Prim's algorithm on every row of weights at once."""
        rows = np.arange(len(weights))
        reached = np.zeros((len(weights), len(self.nodes)), dtype=bool)
        reached[:, 0] = True
        trees = np.empty((len(weights), len(self.nodes) - 1), dtype=np.intp)
        tails, heads = self._ends
        for step in range(trees.shape[1]):
            crossing = reached.take(tails, axis=1) != reached.take(heads, axis=1)
            trees[:, step] = edges = np.where(crossing, weights, -np.inf).argmax(axis=1)
            reached[rows, self._ends[:, edges]] = True
        return trees

    def equations(self) -> Rows:
        """Each block (2-connected piece, bridge or loop) holds a fixed number of tree edges."""
        size, (tails, heads) = len(self.nodes), self._ends
        joined = np.zeros((size, size), dtype=bool)
        joined[tails, heads] = joined[heads, tails] = True
        if not joined.trace() and 2 * joined.sum(axis=0).min() >= size:  # one block (Dirac)
            return np.ones((1, len(tails))), np.array([size - 1.0])
        reached, blocks = _blocks(joined)
        of_edges = blocks[np.where(reached[tails] > reached[heads], tails, heads)]
        loops = np.flatnonzero(tails == heads)
        of_edges[loops] = blocks.max() + 1 + np.arange(len(loops))
        sizes = np.bincount(blocks[1:], minlength=of_edges.max(initial=-1) + 1)
        return 1.0 * (of_edges == np.arange(len(sizes))[:, None]), sizes.astype(float)

    def inequalities(self) -> Rows | None:
        if 2 ** len(self.nodes) * len(self.elements) > _LISTABLE:
            return None
        return self._subtour_rows(all_node_sets(len(self.nodes), self._ends))

    def search(self, point: Floats) -> Rows:
        return self._subtour_rows(crowded_node_sets(len(self.nodes), self._ends, point))

    def _subtour_rows(self, sets: Booleans) -> Rows:
        """x(edges within S) ≤ |S| − 1 for each set S of nodes."""
        tails, heads = self._ends
        return 1.0 * (sets[:, tails] & sets[:, heads] & (tails != heads)), sets.sum(axis=1) - 1.0

    def face(self, normals: Floats) -> SpanningTrees:
        """The trees that span a set of edges are those of the graph with the set pinched off:
        each piece of the set hangs from one node, to which all other edges are moved."""
        ends = self._ends.copy()
        for normal in normals:
            if normal.min() < 0:
                ends[:, normal < 0] = 0
                continue
            hub = np.arange(len(self.nodes))
            for piece in nx.connected_components(nx.Graph(ends[:, normal > 0].T.tolist())):
                hub[list(piece)] = min(piece)
            ends = np.where(normal > 0, ends, hub[ends])
        face = self._uncached_copy()
        face._wire(ends)
        return face

    def describe(self, normal: Floats) -> tuple[str, tuple[Hashable, ...]]:
        words, nodes = super().describe(normal)
        among = [edge[0] != edge[1] and {*edge[:2]} <= {*nodes} for edge in self.elements]
        if np.count_nonzero(normal) > 1 and np.array_equal(normal, among):
            nodes = tuple(node for node in self.nodes if node in nodes)
            words = f"the sum over the edges among {listing(nodes)}"
            words = "the sum over all edges" if normal.all() else words
        return words, nodes


def _blocks(joined: Booleans) -> tuple[Integers, Integers]:
    """When a depth-first search from node 0 reaches each node, and the block of the edge by which
    it does (Hopcroft and Tarjan). NetworkX's own search takes longer than a whole fit."""
    size, (tails, heads) = len(joined), np.nonzero(joined)
    starts, ends = np.searchsorted(tails, np.arange(size + 1)).tolist(), heads.tolist()
    untried = [iter(ends[start:stop]) for start, stop in pairwise(starts)]
    reached, low, parents, order, path = [0] + [-1] * (size - 1), [0] * size, [0] * size, [0], [0]
    while path:
        node = path[-1]
        for other in untried[node]:
            if reached[other] < 0:
                reached[other] = low[other] = len(order)
                parents[other] = node
                order.append(other)
                path.append(other)
                break
            if reached[other] < low[node]:
                low[node] = reached[other]
        else:
            low[parents[node]] = min(low[parents[node]], low[path.pop()])
    blocks, fresh = [-1] * size, count()
    for node in order[1:]:
        parent = parents[node]
        blocks[node] = next(fresh) if low[node] >= reached[parent] else blocks[parent]
    return np.array(reached), np.array(blocks)


def _across(rows: Floats, ends: Integers) -> Floats:
    """For each edge, its tail's row less its head's, without the column of node 0."""
    return rows[ends[0], 1:] - rows[ends[1], 1:]
