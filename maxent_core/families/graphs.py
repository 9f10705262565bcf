"""What the families of a graph share."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

import networkx as nx
import numpy as np

from ..arrays import Integers
from ..errors import InputError, check_limit
from .family import MAX_ELEMENTS

Graph: TypeAlias = nx.Graph | Iterable[tuple[Hashable, Hashable]]


class EmptyFamilyError(InputError):
    """The graph has no tree, perfect matching or Hamiltonian cycle, as asked for.

    Attributes
    ----------
    nodes : tuple
        Those at fault: the part that is cut off, an odd cycle, or a set with too few neighbours.

    Examples
    --------
    >>> try:
    ...     mx.PerfectMatchings(nx.path_graph(3))
    ... except mx.EmptyFamilyError as error:
    ...     print(error.nodes, error)
    (0, 2) The graph has no perfect matching: 0, 2 can only be matched to 1.
    """

    def __init__(self, message: str, nodes: Iterable[Hashable] = ()) -> None:
        super().__init__(message)
        self.nodes = tuple(nodes)


def as_graph(graph: Graph) -> tuple[nx.Graph, tuple[tuple[Hashable, ...], ...]]:
    """An undirected graph and its edges. A plain list of edges keeps its order."""
    if isinstance(graph, nx.Graph):
        if graph.is_directed():
            raise InputError("The graph is directed. Pass graph.to_undirected() instead.")
        # The view's length is a walk through the graph, which `tuple` would ask for again.
        edges = list(iter(graph.edges))
    else:
        try:
            edges = [(u, v) for u, v in graph]
            graph = nx.MultiGraph()
            graph.add_edges_from(edges)
        except (TypeError, ValueError):
            raise InputError("Expected a NetworkX graph or a list of pairs of nodes.") from None
    if not graph:
        raise InputError("The graph has no nodes. Add some and connect them.")
    check_limit("Edges", len(edges), MAX_ELEMENTS, "Use a sparser graph.")
    check_limit("Nodes", len(graph), MAX_ELEMENTS, "Use a smaller graph.")
    return graph, tuple(edges)


def ends_of(graph: nx.Graph, edges: tuple[tuple[Hashable, ...], ...]) -> Integers:
    """The edges' tails and then their heads, as two rows of positions among the nodes."""
    place = {node: position for position, node in enumerate(graph)}
    places = [place[edge[0]] for edge in edges] + [place[edge[1]] for edge in edges]
    return np.fromiter(places, np.intp, len(places)).reshape(2, -1)


class EdgeElements:
    """Wording for a family whose elements are a graph's edges."""

    def name(self, element: Any) -> str:
        """A MultiGraph's edge is (u, v, key). Any key but the first, 0, is part of its name."""
        tail, head, *key = element
        return f"{tail}–{head}" if key in ([], [0]) else f"{tail}–{head} (key {key[0]})"

    def nodes_of(self, element: Any) -> tuple[Hashable, ...]:
        """An edge's two ends."""
        return tuple(element[:2])
