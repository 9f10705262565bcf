"""Junction trees by variable elimination."""

import heapq
import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import networkx as nx

from ...errors import InputError
from ..model import Model
from ..states import Domain, Scope, at
from .constraints import possible_states

MAX_STATES = 12_000_000
_CROWDED = 24  # With this many neighbours a variable's table is past any limit.


class Clique(NamedTuple):
    """A node of a junction tree. It shares `separator` with its parent, which is listed later.

    `parent` counts places ahead in the list, and is 0 at a root. Leaves are at `level` 0.
    """

    scope: Scope
    separator: Scope = ()
    parent: int = 0
    level: int = 0


class TooWide(InputError):
    """The junction tree would be too large."""


def model_tree(model: Model, max_states: int = MAX_STATES) -> tuple[list[Clique], list[Domain]]:
    """A junction tree for the whole model, and the states of each variable that it keeps.

    Variables with only one possible state take no part in the elimination. Each hyperedge that
    has some is hung on the tree as a leaf.
    """
    domains = possible_states(model)
    sizes = [sum(domain) for domain in domains]
    free = [tuple([v for v in scope if sizes[v] > 1]) for scope in model.hyperedges]
    tree = junction_tree(free, sizes, max_states)
    held = [(s, part) for s, part in zip(model.hyperedges, free, strict=True) if part != s]
    if not held:
        return tree, domains
    owners = owners_of(tree)
    leaves = [
        Clique(scope, part, len(held) - i + min([owners[v] for v in part]) if part else 0)
        for i, (scope, part) in enumerate(held)
    ]
    return leaves + [clique._replace(level=clique.level + 1) for clique in tree], domains


def junction_tree(
    scopes: Sequence[Scope], sizes: Sequence[int], max_states: int = MAX_STATES
) -> list[Clique]:
    """One clique for each variable, eliminated by least fill or else by a sweep, as suits grids."""
    try:
        return _cliques(eliminate(scopes), sizes, max_states)
    except TooWide:
        if max_states < MAX_STATES:
            raise
    graph = nx.Graph(pair for scope in scopes for pair in combinations_with_replacement(scope, 2))
    sweep = {v: rank for rank, v in enumerate(nx.utils.reverse_cuthill_mckee_ordering(graph))}
    return _cliques(eliminate(scopes, ranks=sweep), sizes, max_states)


def owners_of(cliques: Sequence[Clique]) -> dict[int, int]:
    """Each variable's last clique. The least of these over a feature's variables holds it."""
    return {v: i for i, c in enumerate(cliques) for v in c.scope if v not in c.separator}


def _cliques(
    order: Iterable[tuple[int, Scope]], sizes: Sequence[int], max_states: int
) -> list[Clique]:
    steps, states = [], 0
    for variable, separator in order:
        if (states := states + sizes[variable] * math.prod(at(sizes, separator))) > max_states:
            raise TooWide(
                f"The graph is too wide for an exact method: at treewidth {len(separator)} its "
                f"junction tree passes the limit of {max_states:,} table entries. Relaxed "
                "entropies have no limit on width."
            )
        steps.append((variable, separator))
    places = {variable: place for place, (variable, _) in enumerate(steps)}
    cliques, levels = [], [0] * len(steps)
    for place, (variable, separator) in enumerate(steps):
        parent = min((places[v] for v in separator), default=place)
        scope = tuple(sorted((variable, *separator)))
        cliques.append(Clique(scope, separator, parent - place, levels[place]))
        levels[parent] = max(levels[parent], levels[place] + 1)
    return cliques


def eliminate(
    scopes: Iterable[Scope],
    width: float = math.inf,
    seed: int = 0,
    ranks: Mapping[int, int] | None = None,
) -> Iterator[tuple[int, Scope]]:
    """Each variable in turn with its remaining neighbours, which are then joined to each other.

    The order is that of `ranks`, if given, and otherwise that of least fill.
    While a step would join more than `width`, random ones are left out of the graph for good.
    NetworkX's min-fill heuristic takes quadratic time and cannot be stopped at a limit.
    """
    rng, graph = random.Random(seed), _EliminationGraph(scopes, ranks)
    costs = {variable: graph.cost(variable) for variable in graph.neighbours}
    queue = sorted(costs.values())
    while queue:
        entry = heapq.heappop(queue)
        if costs.get(variable := entry[-1]) is not entry:
            continue
        changed = set[int]()
        if len(around := graph.neighbours[variable]) <= width:
            yield variable, tuple(sorted(around))
            changed = graph.join_around(variable)
        else:
            variable = rng.choice(sorted({variable, *around}))
        changed |= graph.remove(variable)
        changed.discard(variable)
        del costs[variable]
        for v in changed:
            costs[v] = graph.cost(v)
            heapq.heappush(queue, costs[v])


class _EliminationGraph:
    """A graph that keeps count of each variable's fill: its pairs of neighbours not yet joined."""

    def __init__(self, scopes: Iterable[Scope], ranks: Mapping[int, int] | None) -> None:
        self.ranks, self.neighbours = ranks, defaultdict[int, set[int]](set)
        for scope in scopes:
            for variable in scope:
                self.neighbours[variable].update(scope)
        for variable, around in self.neighbours.items():
            around.remove(variable)
        self.depths = dict.fromkeys(self.neighbours, 0)
        self.fills: dict[int, int] = {}  # Counted once a variable is not crowded.

    def cost(self, variable: int) -> tuple[int, int, int, int]:
        if self.ranks:
            return self.ranks[variable], 0, 0, variable
        degree = len(around := self.neighbours[variable])
        if degree >= _CROWDED:
            fill = degree**2
        elif (fill := self.fills.get(variable, -1)) < 0:
            unjoined = sum([len(around - self.neighbours[v]) - 1 for v in around])
            fill = self.fills[variable] = unjoined // 2
        # Ties go to the shallowest, so that a tree is rooted at its centre.
        return fill, degree, self.depths[variable], variable

    def join_around(self, variable: int) -> set[int]:
        """Join a variable's neighbours to each other. Returns others whose fill has changed."""
        neighbours, fills, changed = self.neighbours, self.fills, set()
        for u in neighbours[variable]:
            for v in neighbours[variable] - neighbours[u]:
                if u != v:
                    changed |= (common := neighbours[u] & neighbours[v])
                    for w in common & fills.keys():
                        fills[w] -= 1
                    for end, other in (u, v), (v, u):
                        if end in fills:
                            fills[end] += len(neighbours[end]) - len(common)
                        neighbours[end].add(other)
        return changed

    def remove(self, variable: int) -> set[int]:
        """Take a variable out, and return its neighbours."""
        around, depth = self.neighbours.pop(variable), self.depths[variable] + 1
        for v in around:
            (others := self.neighbours[v]).remove(variable)
            if v in self.fills:
                self.fills[v] -= len(others - around)
            if depth > self.depths[v]:
                self.depths[v] = depth
        return around
