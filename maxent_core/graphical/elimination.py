"""Junction trees by variable elimination."""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import InputError
from .states import Scope

MAX_STATES = 5_000_000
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


def junction_tree(scopes: Iterable[Scope], max_states: int = MAX_STATES) -> list[Clique]:
    """One clique for each variable, in an elimination order of least fill."""
    steps, states = [], 0
    for variable, separator in eliminate(scopes):
        states += 2 << len(separator)
        if states > max_states:
            raise TooWide(
                f"The graph is too wide for an exact method: at treewidth {len(separator)} its "
                f"junction tree passes the limit of {max_states:,} table entries. "
                "Use the edge-wise entropy, blocks or trees."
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


def eliminate(scopes: Iterable[Scope]) -> Iterator[tuple[int, Scope]]:
    """Each variable in turn with its remaining neighbours, which are then joined to each other.

    NetworkX's min-fill heuristic takes quadratic time and cannot be stopped at a limit.
    """
    neighbours: dict[int, set[int]] = {}
    for scope in scopes:
        for variable in scope:
            neighbours.setdefault(variable, set()).update(scope)
    depths = dict.fromkeys(neighbours, 0)

    def cost(variable: int) -> tuple[int, int, int, int]:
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
        del costs[variable]
        around = neighbours.pop(variable) - {variable}
        yield variable, tuple(sorted(around))
        for v in around:
            neighbours[v].discard(variable)
            neighbours[v] |= around
            depths[v] = max(depths[v], depths[variable] + 1)
        for v in around:
            costs[v] = cost(v)
            heapq.heappush(queue, costs[v])
