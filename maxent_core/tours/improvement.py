"""Local search: exchange two or three edges of a tour for shorter ones, while any can be.

The exchanges include 2-opt and Or-opt. With asymmetric distances only the one that reverses
nothing is used, in which two neighbouring stretches of any length change places.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..progress import report
from .distances import rows_of

CANDIDATES = 6

# The ends of an exchange's new edges, and the tour that it gives.
Exchange = tuple[tuple[int, ...], list[int]]


class LocalSearch:
    """New edges are tried from each city to the few others of least `reduced_costs`."""

    def __init__(self, distances: Floats, reduced_costs: Floats, directed: bool) -> None:
        size = len(distances)
        ranks = np.lexsort((distances, reduced_costs + np.diag(np.full(size, np.inf))))
        self.directed, self.distances = directed, rows_of(distances)
        self.candidates = [
            sorted((row[other], other) for other in others)
            for row, others in zip(
                self.distances, ranks[:, : min(CANDIDATES, size - 1)].tolist(), strict=True
            )
        ]

    def best_from(self, tours: list[list[int]]) -> list[int]:
        """Improve each tour, looking only where it differs from the best one so far."""
        best = self.improve(tours[0], tours[0])
        for done, tour in enumerate(tours[1:], start=1):
            report("Improving the best tours", done / len(tours))
            known = set(_edges(best) if self.directed else _edges(best) + _edges(best[::-1]))
            cities = [city for edge in _edges(tour) if edge not in known for city in edge]
            best = min(best, self.improve(tour, cities), key=self._length)
        return self.improve(best, best)

    def _length(self, tour: list[int]) -> float:
        return math.fsum([self.distances[a][b] for a, b in _edges(tour)])

    def improve(self, tour: list[int], cities: Iterable[int]) -> list[int]:
        """A tour from city 0 that is no longer. The search spreads outward from `cities`."""
        waiting = dict.fromkeys(cities)
        ways = self._both_ways(tour)
        while waiting:
            city = waiting.popitem()[0]
            for order, places in ways:
                if exchange := next(self._exchanges(order, places, city), None):
                    touched, tour = exchange
                    waiting |= dict.fromkeys(touched)
                    ways = self._both_ways(tour)
                    break
        start = tour.index(0)
        return tour[start:] + tour[:start]

    def _both_ways(self, tour: list[int]) -> list[tuple[list[int], list[int]]]:
        """The tour and, if symmetric, its reverse: each listed twice over, with cities' places."""
        places = np.empty(len(tour), dtype=np.intp)
        places[tour] = np.arange(len(tour))
        ways = [(tour * 2, places.tolist())]
        if not self.directed:
            ways.append((tour[::-1] * 2, (len(tour) - 1 - places).tolist()))
        return ways

    def _exchanges(self, order: list[int], places: list[int], a: int) -> Iterator[Exchange]:
        """The exchanges that shorten the tour and replace its edge a → b by some a → c.

        Without that edge, the tour is the path order[low:high], from b to a. Then c loses its
        neighbour d, which is joined to e, which loses its neighbour f, which is joined to b.
        """
        distances, size = self.distances, len(places)
        low = places[a] + 1
        high, b = low + size, order[low]
        for a_to_c, c in self.candidates[a]:
            if a_to_c >= distances[a][b]:
                break
            at_c = low + (places[c] - low) % size
            for at_d in (at_c - 1,) if self.directed else (at_c + 1, at_c - 1):
                d = order[at_d]
                # The margin keeps rounding from passing for a gain, so that the search ends.
                gain = (distances[a][b] + distances[d][c]) * (1 - 1e-14) - a_to_c
                if at_d > at_c and distances[d][b] < gain:
                    yield (a, b, c, d), order[low:at_d] + order[at_d:high][::-1]
                for d_to_e, e in self.candidates[d]:
                    if d_to_e >= gain:
                        break
                    at_e = low + (places[e] - low) % size
                    for at_f in self._loose_ends(at_c, at_d, at_e, high):
                        f = order[at_f]
                        if distances[f][b] < gain - d_to_e + distances[f][e] * (1 - 1e-14):
                            cuts = (at - low for at in (at_c, at_d, at_e, at_f))
                            yield (a, b, c, d, e, f), _rejoined(order[low:high], *cuts)

    def _loose_ends(self, c: int, d: int, e: int, end: int) -> tuple[int, ...]:
        """The places beside e whose edge to it can go, so that one tour is left."""
        if d > c:
            return (e + 1,) if e < c else (e - 1,) if e > d else ()
        if e <= c:
            return ()
        return (e - 1,) if self.directed or e + 1 == end else (e - 1, e + 1)


def _edges(tour: list[int]) -> list[tuple[int, int]]:
    return list(pairwise(tour + tour[:1]))


def _rejoined(path: list[int], c: int, d: int, e: int, f: int) -> list[int]:
    """Cut `path` between the places c and d, and e and f. Join its end to c, and d to e."""
    if d > c and e < c:
        return path[:f] + path[d:] + path[f:d][::-1]
    if d > c:
        return path[:d] + path[e:][::-1] + path[d:e]
    if f < e:
        return path[:c] + path[e:] + path[c:e]
    return path[:c] + path[c:f][::-1] + path[f:][::-1]
