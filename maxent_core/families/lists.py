"""Ready lists for a small graph: its independent sets, matchings and Hamiltonian cycles."""

from __future__ import annotations

from itertools import islice

import networkx as nx
import numpy as np

from ..arrays import Booleans
from ..errors import check_limit, listing
from ..geometry.polytope import Rows
from .graphs import EdgeElements, EmptyFamilyError, Graph, as_graph
from .subsets import Subsets, check_table

MAX_PATHS = 200_000
MAX_TRIES = 20_000_000
MAX_CYCLE_NODES = 60
_MOST_CLIQUES = 500


class IndependentSets(Subsets):
    """The sets of nodes with no edge among them, the empty set too. A listed `Family`.

    Parameters
    ----------
    graph : networkx.Graph or list of pairs
        A small graph. Its nodes are the elements.

    Examples
    --------
    >>> len(mx.IndependentSets(nx.cycle_graph(5)).members)
    11
    """

    noun = "independent set"

    def __init__(self, graph: Graph) -> None:
        graph = as_graph(graph)[0]
        self._clashes = nx.to_numpy_array(graph, weight=None) > 0
        self._tabulate(tuple(graph), _without_clashes(self._clashes))

    def evident(self) -> Rows:
        """A clique holds at most one node."""
        cliques = list(islice(nx.find_cliques(nx.from_numpy_array(self._clashes)), _MOST_CLIQUES))
        normals = np.zeros((len(cliques), len(self.elements)))
        for normal, clique in zip(normals, cliques, strict=True):
            normal[clique] = 1
        return normals, np.ones(len(normals))


class Matchings(EdgeElements, Subsets):
    """The sets of edges that share no node, of any size and in any graph. A listed `Family`.

    Parameters
    ----------
    graph : networkx.Graph or list of pairs
        Its edges are the elements. A list keeps its order, and attributes are ignored. Parallel
        edges are separate elements, and a MultiGraph's are (u, v, key).

    Examples
    --------
    >>> len(mx.Matchings(nx.complete_graph(4)).members)
    10
    """

    noun = "matching"

    def __init__(self, graph: Graph) -> None:
        graph, edges = as_graph(graph)
        index = {node: position for position, node in enumerate(graph)}
        tails, heads = (np.array([index[edge[end]] for edge in edges]) for end in (0, 1))
        clashes = np.zeros((len(edges), len(edges)), dtype=bool)
        for ends in tails[:, None], heads[:, None]:
            clashes |= (ends == tails) | (ends == heads)
        np.fill_diagonal(clashes, tails == heads)
        self._ends = tails, heads
        self._tabulate(edges, _without_clashes(clashes))

    def evident(self) -> Rows:
        """A node has at most one edge."""
        nodes = np.unique(self._ends)[:, None]
        return 1.0 * ((nodes == self._ends[0]) | (nodes == self._ends[1])), np.ones(len(nodes))


class HamiltonianCycles(EdgeElements, Subsets):
    """The cycles through every node, as sets of edges. A listed `Family`.

    Parameters
    ----------
    graph : networkx.Graph or list of pairs
        Its edges are the elements. A list keeps its order, and attributes are ignored. Parallel
        edges are separate elements, and a MultiGraph's are (u, v, key).

    Raises
    ------
    EmptyFamilyError
        If there is none.

    Examples
    --------
    >>> len(mx.HamiltonianCycles(nx.complete_graph(5)).members)
    12
    """

    noun = "Hamiltonian cycle"

    def __init__(self, graph: Graph) -> None:
        graph, edges = as_graph(graph)
        check_limit("Nodes on a listed cycle", len(graph), MAX_CYCLE_NODES, "Use a smaller graph.")
        index = {node: position for position, node in enumerate(graph)}
        arcs = [(index[e[end]], index[e[1 - end]]) for e in edges for end in (0, 1)]
        tails, heads = np.array(arcs, dtype=np.int64).reshape(-1, 2).T
        # A row for each node: the arcs that leave it, and their heads as bits, filled up with 0s.
        leaves = tails == np.arange(len(graph))[:, None]
        leaving = np.argsort(~leaves, axis=1, kind="stable")[:, : leaves.sum(axis=1).max()]
        reached = np.take_along_axis(leaves, leaving, axis=1) << heads[leaving]
        # Paths from the first node, all at once: where each is, its nodes, and its edges.
        at, seen = np.zeros(1, dtype=np.int64), np.ones(1, dtype=np.int64)
        taken = np.zeros((1, 0), dtype=np.int16)
        advice = "Use a smaller or sparser graph."
        for length in range(1, len(graph) + 1):
            check_limit("Paths × edges to try", len(at) * leaving.shape[1], MAX_TRIES, advice)
            allowed = reached[at]
            allowed &= 1 if length == len(graph) else ~seen[:, None]
            check_limit("Paths to extend", int(np.count_nonzero(allowed)), MAX_PATHS, advice)
            path, place = np.nonzero(allowed)
            arc = leaving[at[path], place]
            at, seen = heads[arc], seen[path] | allowed[path, place]
            taken = np.column_stack([taken[path], (arc // 2).astype(np.int16)])
        taken = taken[taken[:, 0] < taken[:, -1]]  # one of the two directions
        if not len(taken):
            ends = [node for node in graph if graph.degree(node) < 2]
            reason = f": {listing(ends)} would need two edges" if ends else ""
            raise EmptyFamilyError(f"The graph has no cycle through all its nodes{reason}.", ends)
        check_table(len(taken), len(edges))
        members = np.zeros((len(taken), len(edges)), dtype=bool)
        np.put_along_axis(members, taken, True, axis=1)
        self._tabulate(edges, members)


def _without_clashes(clashes: Booleans) -> Booleans:
    """Every set of elements in which no two clash, and none with itself."""
    sets = np.zeros((1, len(clashes)), dtype=bool)
    for element in np.flatnonzero(~clashes.diagonal()):
        larger = sets[~sets[:, clashes[element]].any(axis=1)]
        check_table(len(sets) + len(larger), len(clashes))
        larger[:, element] = True
        sets = np.vstack([sets, larger])
    return sets
