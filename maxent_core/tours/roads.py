"""A tour that keeps to given roads, or a proof that there is none, by integer programming."""

import time

import numpy as np
from scipy.optimize import LinearConstraint, milp

from ..arrays import Booleans, Floats, Integers
from ..progress import report
from .improvement import LocalSearch
from .subtour import SubtourRound, components, constraints

MAX_PROGRAMS = 60
MAX_NODES = 200
_INFEASIBLE = 2


def tour_on_roads(
    roads: Booleans,
    costs: Floats,
    rounds: tuple[SubtourRound, ...],
    search: LocalSearch,
    seconds: float,
) -> tuple[list[int] | None, bool]:
    """A tour along `roads` if one is found, and whether the search settled the question.

    Each program covers the cities with cheap cycles. If local search cannot make a tour of them,
    they are forbidden in the next.
    """
    size, directed = len(roads), search.directed
    tails, heads = (roads & ~np.eye(size, dtype=bool) if directed else np.triu(roads, 1)).nonzero()
    if len(tails) < size:
        return None, True
    objective = costs[tails, heads].clip(0)
    objective /= objective.max() or 1.0
    cuts = [np.isin(np.arange(size), cut) for solved in rounds for cut in solved.cuts]
    deadline = time.monotonic() + seconds
    for attempt in range(MAX_PROGRAMS):
        report("Looking for a tour on the roads", attempt / MAX_PROGRAMS)
        if (left := deadline - time.monotonic()) <= 0:
            break
        rules = constraints(tails, heads, np.reshape(cuts, (-1, size)).astype(bool), directed)
        found = milp(
            objective,
            integrality=1,
            bounds=(0, 1),
            constraints=[
                LinearConstraint(rules.degrees, rules.degree, rules.degree),
                LinearConstraint(rules.within, ub=rules.most_within),
            ],
            options={"node_limit": MAX_NODES, "time_limit": left, "mip_rel_gap": 1},
        )
        if found.x is None:
            return None, found.status == _INFEASIBLE
        edges = np.column_stack([tails, heads])[found.x > 0.5]
        tour = search.improve(cycles := walk_cycles(edges, directed), range(size))
        for order in tour, cycles:
            if roads[order, np.roll(order, -1)].all():
                return order, True
        cuts += list(components(size, edges))
    return None, False


def walk_cycles(edges: Integers, directed: bool) -> list[int]:
    """The cities of disjoint cycles, one cycle after another, from city 0."""
    onward: list[list[int]] = [[] for _ in edges]
    for a, b in edges.tolist():
        onward[a].append(b)
        if not directed:
            onward[b].append(a)
    visited: dict[int, None] = {}
    for city in range(len(onward)):
        while city not in visited:
            visited[city] = None
            city = onward[city][-1] if onward[city][0] in visited else onward[city][0]
    return list(visited)
