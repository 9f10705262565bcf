"""From a connected graph with an Euler tour to a tour that visits each city once."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush

from .matching import Edge

Shortcut = tuple[int, int, int]


def shortcut(
    edges: list[Edge], distances: list[Sequence[float]], directed: bool
) -> tuple[list[int], list[Shortcut]]:
    """A tour, and the shortcuts (a, city, b) that led to it, the most profitable first.

    Each replaces a → city → b by a → b at a city that is visited again. No Euler tour is fixed in
    advance: any two edges at the city will do, if the graph stays connected without them.
    """
    after: list[list[int]] = [[] for _ in distances]
    before: list[list[int]] = [[] for _ in distances] if directed else after
    for a, b in edges:
        after[a].append(b)
        before[b].append(a)
    once = 1 if directed else 2

    def options(city: int) -> list[tuple[float, int, int, int]]:
        return [
            (distances[a][b] - distances[a][city] - distances[city][b], a, city, b)
            for i, a in enumerate(before[city])
            for b in (after[city] if directed else after[city][:i])
        ]

    def rewire(removed: list[Edge], added: list[Edge]) -> None:
        for a, b in removed:
            after[a].remove(b)
            before[b].remove(a)
        for a, b in added:
            after[a].append(b)
            before[b].append(a)

    repeated = [city for city, onward in enumerate(after) if len(onward) > once]
    queue = [option for city in repeated for option in options(city)]
    heapify(queue)
    taken = []
    while queue:
        _, a, city, b = heappop(queue)
        if len(after[city]) == once or a not in before[city] or b not in after[city]:
            continue
        if a == b and not directed and after[city].count(a) < 2:
            continue
        detour, direct = [(a, city), (city, b)], [(a, b)] if a != b else []
        rewire(detour, direct)
        if not _connected(after, a, city):
            rewire(direct, detour)
            continue
        taken.append((a, city, b))
        for end in a, b:
            if len(after[end]) > once:
                for option in options(end):
                    heappush(queue, option)

    return _walk(after), taken


def _walk(after: list[list[int]]) -> list[int]:
    """The cities of a single cycle, from city 0."""
    tour = [0, *after[0][:1]]
    previous, city = 0, tour[-1]
    for _ in range(len(after) - 2):
        onward = after[city]
        previous, city = city, onward[0] if onward[0] != previous else onward[-1]
        tour.append(city)
    return tour


def _connected(after: list[list[int]], start: int, end: int) -> bool:
    """Search from both ends in turn, so the work is that of the nearer answer."""
    sides, waiting = [0] * len(after), [0, 1, 1]  # 1 if reached from the start, 2 from the end
    sides[start], sides[end] = 1, 2
    queue = [start, end]
    for city in queue:
        side = sides[city]
        for other in after[city]:
            if not (reached := sides[other]):
                sides[other] = side
                waiting[side] += 1
                queue.append(other)
            elif reached != side:
                return True
        waiting[side] -= 1
        if not waiting[side]:
            break
    return False
