"""Junction trees by variable elimination."""

import heapq
import math
import random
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
    rng = random.Random(seed)
    neighbours: dict[int, set[int]] = {}
    for scope in scopes:
        for variable in scope:
            neighbours.setdefault(variable, set()).update(scope)
    depths = dict.fromkeys(neighbours, 0)

    def cost(variable: int) -> tuple[int, int, int, int]:
        if ranks:
            return ranks[variable], 0, 0, variable
        around = neighbours[variable]
        crowded = len(around) > _CROWDED
        fill = len(around) ** 2 if crowded else sum([len(around - neighbours[v]) for v in around])
        # Ties go to the shallowest, so that a tree is rooted at its centre.
        return fill, len(around), depths[variable], variable

    costs = {variable: cost(variable) for variable in neighbours}
    queue = sorted(costs.values())
    while queue:
        entry = heapq.heappop(queue)
        if costs.get(variable := entry[-1]) != entry:
            continue
        if thin := len(neighbours[variable]) <= width + 1:
            yield variable, tuple(sorted(neighbours[variable] - {variable}))
        else:
            variable = rng.choice(sorted(neighbours[variable]))
        del costs[variable]
        around = neighbours.pop(variable) - {variable}
        changed = set(around)
        for v in around:
            neighbours[v].discard(variable)
            depths[v] = max(depths[v], depths[variable] + 1)
            if thin and not around <= neighbours[v]:
                for joined in around - neighbours[v]:
                    changed |= neighbours[v] & neighbours[joined]
                neighbours[v] |= around
        for v in changed - {variable}:
            costs[v] = cost(v)
            heapq.heappush(queue, costs[v])
