"""Cycle inequalities: around any cycle, an assignment changes value an even number of times.

With more than two states, the value at a node is whether it takes one chosen state (Sontag and
Jaakkola's projection graph). A cycle may then pass through several states of one variable.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from ...arrays import Floats, Integers
from ...progress import report
from ...results import prints
from ..model import Model, checked
from ..states import Scope, by_shape, coefficients, digits, places, probabilities
from ..structure import Feature, Indicator

_NEGLIGIBLE = 1e-9
_SEARCH_ENTRIES = 1_000_000
_QUICK_SEARCH = 1_000_000  # Sources × edges. Past this, nodes that cannot matter are left out.

Node = tuple[int, int]  # A variable's position and one of its states.


@prints("cycle odd_edges violation")
@dataclass(frozen=True, eq=False)
class CycleInequality:
    """Σ_F y − Σ_(cycle∖F) y ≤ |F| − 1, for an odd set F of a cycle's edges.

    Here y = η_u + η_v − 2η_uv is the probability that an edge's two ends differ.

    Attributes
    ----------
    cycle : tuple
        Its nodes in order: binary variables, or an `Indicator` of any state of a larger one.
    odd_edges : tuple of pairs
        F.
    violation : float
        By how much the point in question breaks it.
    normal : ndarray
    bound : float
        The same inequality in moments is normal·η ≤ bound.

    Examples
    --------
    >>> triangle = mx.max_cut_model(nx.cycle_graph(3))
    >>> cut = mx.most_violated_cycle(triangle, [0.5, 0.5, 0.5, 0, 0, 0])
    >>> cut.normal, cut.bound
    (array([ 2.,  2.,  2., -2., -2., -2.]), 2.0)
    """

    cycle: Feature
    odd_edges: tuple[Feature, ...]
    violation: float
    normal: Floats
    bound: float


def most_violated_cycle(model: Model, moments: ArrayLike) -> CycleInequality | None:
    """The cycle inequality that some moments break by most.

    Parameters
    ----------
    model : Model
    moments : array_like
        A point of the local polytope, such as a step of an edge-wise path.

    Returns
    -------
    CycleInequality or None
        None if they break none.

    Examples
    --------
    >>> triangle = mx.max_cut_model(nx.cycle_graph(3))
    >>> cut = mx.most_violated_cycle(triangle, [0.5, 0.5, 0.5, 0, 0, 0])
    >>> sorted(cut.cycle), cut.violation
    ([0, 1, 2], 1.0)
    """
    point = checked(model).vector(moments, "moments")
    if not (found := violated_cycles(model, model.columns, point)):
        return None
    cycle, odd = found[0]
    normal, bound, odd_edges = np.zeros(len(point)), sum(odd) - 1.0, []
    for ends, flipped in zip(pairwise((*cycle, cycle[0])), odd, strict=True):
        (u, s), (v, t) = edge = sorted(ends)
        first, second = digits(shape := model.shape((u, v)))
        y = coefficients((first == s) != (second == t), shape) * (1 if flipped else -1)
        normal[places(model.columns, [(u, v)], shape)[0]] += y[1:]
        bound -= y[0]
        if flipped:
            odd_edges.append(_labels(model, edge))
    violation = float(normal @ point - bound)
    return CycleInequality(_labels(model, cycle), tuple(odd_edges), violation, normal, float(bound))


def _labels(model: Model, nodes: list[Node]) -> Feature:
    return tuple(
        model.variables[v] if model.sizes[v] == 2 else Indicator(model.variables[v], state)
        for v, state in nodes
    )


def _projection_graph(
    model: Model, columns: Mapping[Scope, int], point: Floats
) -> tuple[list[Node], Floats, Integers, Integers, Floats]:
    """The nodes and their probabilities; the edges' ends, and how likely those are to differ."""
    nodes = [(v, s) for v, size in enumerate(model.sizes) for s in range(size) if s or size > 2]
    numbers = np.full((len(model.sizes), max(model.sizes)), -1)
    numbers[*np.transpose(nodes)] = np.arange(len(nodes))
    chances, edges = model.marginals(point)[*np.transpose(nodes)], []
    for shape, group in by_shape((s for s in columns if len(s) == 2), model.sizes).items():
        both = probabilities(point[places(columns, group, shape)], shape)
        u, v = numbers[np.transpose(group)[:, :, None], digits(shape)[:, None]]
        real = (u >= 0) & (v >= 0)
        edges.append((u[real], v[real], both[real]))
    u, v, both = map(np.concatenate, zip(*edges, strict=True))
    return nodes, chances, u, v, np.clip(chances[u] + chances[v] - 2 * both, 0, 1)


def violated_cycles(
    model: Model, columns: Mapping[Scope, int], point: Floats, enough: int = 1
) -> list[tuple[list[Node], list[bool]]]:
    """Violated cycles, the worst and then the shortest first, with which edges are odd.

    Take two copies of the graph. An edge costs y within a copy and 1 − y between the copies, and
    a path that costs less than 1 from a node to its twin is a violated cycle (Barahona–Mahjoub).
    On a large graph, the search looks only for the `enough` worst.
    """
    if sum(len(scope) == 2 for scope in columns) < 3:
        return []
    labels, chances, u, v, y = _projection_graph(model, columns, point)
    nodes = len(labels)
    graph = _doubled(u, v, y, nodes)
    # In the local polytope, a cycle is violated by at most the `room` of any node on it.
    room = 1 - 2 * abs(chances - 0.5)
    _, parts = connected_components((graph > 0) > (graph >= 1 - _NEGLIGIBLE), directed=False)
    sources = np.flatnonzero((room > _NEGLIGIBLE) & (parts[:nodes] == parts[nodes:]))
    if large := len(sources) * len(y) > _QUICK_SEARCH:
        hubs = np.bincount(np.r_[u, v], minlength=nodes) > 8 * len(y) / nodes
        sources = sources[np.argsort(-(hubs + room.round(3))[sources], kind="stable")]
    found: dict[frozenset[int], tuple[float, Scope, list[bool]]] = {}
    batch = max(1, _SEARCH_ENTRIES // nodes)
    # A few sources go first, since the cycles that they find cut the other searches short.
    scouts = [enough + 8] if enough + 100 < min(batch, len(sources)) else []
    bounds = sorted({*range(0, len(sources), batch), *scouts, len(sources)})
    for first, last in pairwise(bounds):
        report("Looking for frustrated cycles", first / len(sources))
        cheapest = sorted(cost for cost, _, _ in found.values())
        limit = cheapest[enough - 1] + 1e-14 if len(found) >= enough else 1 - _NEGLIGIBLE
        if limit < 1e-7 and first >= batch:
            break
        chosen = sources[first:last]
        if large:
            useful = room > (1 - limit) * (1 - 1e-6)
            useful[sources[: first * (enough == 1)]] = False  # Their worst cycles are known.
            if not (kept := useful[u] & useful[v] & (np.minimum(y, 1 - y) <= limit)).all():
                u, v, y = u[kept], v[kept], y[kept]
                graph = _doubled(u, v, y, nodes)
            if not len(chosen := chosen[np.isin(chosen, np.r_[u, v])]):
                continue
        costs, parents = dijkstra(graph, False, chosen, True, limit=limit)
        for row in np.flatnonzero(np.isfinite(costs[np.arange(len(chosen)), chosen + nodes])):
            walk = _simple_loop(parents[row], int(chosen[row]) + nodes, nodes)
            cycle = tuple(node % nodes for node in walk[:-1])
            odd = [a // nodes != b // nodes for a, b in pairwise(walk)]
            entry = float(costs[row, walk[0]] - costs[row, walk[-1]]), cycle, odd
            found[frozenset(cycle)] = min(entry, found.get(frozenset(cycle), entry))
    return [([labels[node] for node in cycle], odd) for _, cycle, odd in sorted(found.values())]


def _doubled(u: Integers, v: Integers, y: Floats, nodes: int) -> sparse.csr_array:
    ends = np.r_[u, u + nodes, u, u + nodes], np.r_[v, v + nodes, v + nodes, v]
    # A small toll on each edge prefers short cycles, and keeps zeros in the sparse matrix.
    return sparse.csr_array((np.r_[y, y, 1 - y, 1 - y] + 1e-12, ends), shape=(2 * nodes,) * 2)


def _simple_loop(parents: Integers, node: int, nodes: int) -> list[int]:
    """Walk back from `node` until some node's twin is met, and return the stretch between."""
    walk: list[int] = []
    places: dict[int, int] = {}
    while node % nodes not in places:
        places[node % nodes] = len(walk)
        walk.append(node)
        node = int(parents[node])
    return [*walk[places[node % nodes] :], node]
