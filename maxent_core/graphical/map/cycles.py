"""Cycle inequalities: around any cycle, an assignment changes value an even number of times."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from ...arrays import Floats, Integers
from ...checks import as_vector
from ...progress import report
from ..model import Feature, Model, checked
from ..states import Scope

_NEGLIGIBLE = 1e-9
_SEARCH_ENTRIES = 1_000_000


@dataclass(frozen=True, eq=False)
class CycleInequality:
    """Σ_F y − Σ_(cycle∖F) y ≤ |F| − 1, with y = η_u + η_v − 2η_uv and F the `odd_edges`.

    The same in moments is `normal`·η ≤ `bound`. The point in question exceeds it by `violation`.
    """

    cycle: Feature
    odd_edges: tuple[Feature, ...]
    violation: float
    normal: Floats
    bound: float


def most_violated_cycle(model: Model, moments: ArrayLike) -> CycleInequality | None:
    """The cycle inequality that `moments` break by most, or None if they break none."""
    point = as_vector(moments, len(checked(model).features), "moments")
    if not (found := violated_cycles(len(model.variables), model.columns, point)):
        return None
    cycle, odd = found[0]
    edges = [tuple(sorted(edge)) for edge in pairwise((*cycle, cycle[0]))]
    normal = np.zeros(len(point))
    for edge, flipped in zip(edges, odd, strict=True):
        normal[[*edge, model.columns[edge]]] += np.array([1, 1, -2]) * (1 if flipped else -1)
    odd_edges = tuple(model.labels(edge) for edge, f in zip(edges, odd, strict=True) if f)
    bound = len(odd_edges) - 1.0
    violation = float(normal @ point - bound)
    return CycleInequality(model.labels(cycle), odd_edges, violation, normal, bound)


def violated_cycles(
    nodes: int, columns: Mapping[Scope, int], point: Floats, enough: int = 1
) -> list[tuple[Scope, list[bool]]]:
    """Violated cycles, the worst and then the shortest first, with which edges are odd.

    Take two copies of the graph. An edge costs y within a copy and 1 − y between the copies, and
    a path that costs less than 1 from a node to its twin is a violated cycle (Barahona–Mahjoub).
    On a large graph, the search looks only for the `enough` worst.
    """
    edges = [(*scope, column) for scope, column in columns.items() if len(scope) == 2]
    if len(edges) < 3:
        return []
    u, v, column = np.array(edges).T
    y = np.clip(point[u] + point[v] - 2 * point[column], 0, 1)
    ends = np.r_[u, u + nodes, u, u + nodes], np.r_[v, v + nodes, v + nodes, v]
    # A small toll on each edge prefers short cycles, and keeps zeros in the sparse matrix.
    graph = sparse.csr_array((np.r_[y, y, 1 - y, 1 - y] + 1e-12, ends), shape=(2 * nodes,) * 2)
    # In the local polytope, no cycle through a node at 0 or 1 is violated.
    loose = abs(point[:nodes] - 0.5) < 0.5 - _NEGLIGIBLE / 2
    _, parts = connected_components((graph > 0) > (graph >= 1 - _NEGLIGIBLE), directed=False)
    sources = np.flatnonzero(loose & (parts[:nodes] == parts[nodes:]))
    found: dict[frozenset[int], tuple[float, Scope, list[bool]]] = {}
    batch = max(1, _SEARCH_ENTRIES // nodes)
    for first in range(0, len(sources), batch):
        report("Looking for frustrated cycles", first / len(sources))
        cheapest = sorted(cost for cost, _, _ in found.values())
        if (limit := cheapest[enough - 1] if len(found) >= enough else 1 - _NEGLIGIBLE) < 1e-7:
            break
        chosen = sources[first : first + batch]
        costs, parents = dijkstra(graph, False, chosen, True, limit=limit)
        for row in np.flatnonzero(np.isfinite(costs[np.arange(len(chosen)), chosen + nodes])):
            walk = _simple_loop(parents[row], int(chosen[row]) + nodes, nodes)
            cycle = tuple(node % nodes for node in walk[:-1])
            odd = [a // nodes != b // nodes for a, b in pairwise(walk)]
            entry = float(costs[row, walk[0]] - costs[row, walk[-1]]), cycle, odd
            found[frozenset(cycle)] = min(entry, found.get(frozenset(cycle), entry))
    return [(cycle, odd) for _, cycle, odd in sorted(found.values())]


def _simple_loop(parents: Integers, node: int, nodes: int) -> list[int]:
    """Walk back from `node` until some node's twin is met, and return the stretch between."""
    walk: list[int] = []
    places: dict[int, int] = {}
    while node % nodes not in places:
        places[node % nodes] = len(walk)
        walk.append(node)
        node = int(parents[node])
    return [*walk[places[node % nodes] :], node]
