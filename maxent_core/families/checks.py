"""Checks on the numbers and graphs that users hand to a family."""

from collections.abc import Hashable, Iterable
from numbers import Integral, Real
from typing import Any, TypeAlias

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Seed
from ..errors import InputError, check_limit

MAX_ELEMENTS = 3_000
MAX_MAGNITUDE = 1e12

Graph: TypeAlias = nx.Graph | Iterable[tuple[Hashable, Hashable]]


class EmptyFamilyError(InputError):
    """The graph has no tree, matching or cycle of the kind asked for. `nodes` show why."""

    def __init__(self, message: str, nodes: Iterable[Hashable] = ()) -> None:
        super().__init__(message)
        self.nodes = tuple(nodes)


def as_vector(values: ArrayLike, size: int, what: str, batch: bool = False) -> Floats:
    """`size` finite numbers or, with `batch`, any array whose last axis holds them."""
    try:
        array = np.asarray(values)
        # Fractions and decimals come as objects.
        array = array.astype(float, casting="unsafe" if array.dtype == object else "same_kind")
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The {what} must be a list of real numbers.") from None
    if array.shape[-1:] != (size,) or (array.ndim > 1 and not batch):
        given = array.size if array.ndim == 1 else f"an array of shape {array.shape}"
        raise InputError(f"Expected {size} {what}, one for each element, but got {given}.")
    if not abs(array).max(initial=0) <= MAX_MAGNITUDE:
        raise InputError(f"The {what} must be finite, and at most {MAX_MAGNITUDE:g} in size.")
    return array


def as_number(value: Any, what: str, low: float, high: float) -> float:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{what} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)


def as_count(value: Any, what: str, limit: int, low: int = 0) -> int:
    if not isinstance(value, Integral) or int(value) < low:
        raise InputError(f"{what} must be a whole number, {low} or more, not {value!r}.")
    check_limit(what, int(value), limit, "Ask for fewer.")
    return int(value)


def as_generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(f"The seed must be a whole number, 0 or more, not {rng!r}.") from None


def as_graph(graph: Graph) -> tuple[nx.Graph, tuple[tuple[Hashable, ...], ...]]:
    """An undirected graph and its edges. A plain list of edges keeps its order."""
    if isinstance(graph, nx.Graph):
        if graph.is_directed():
            raise InputError("The graph is directed. Pass graph.to_undirected() instead.")
        edges = graph.edges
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


def listing(names: Iterable[Any], most: int = 12) -> str:
    """The names as "a, b, c", cut short if there are many."""
    words = [str(name) for name in names]
    return ", ".join(words[:most]) + (f" and {len(words) - most} more" if words[most:] else "")
