"""The permanent by a log-domain recursion over subsets of columns, which subtracts nothing.

The first k rows match the columns C in f(C) = Σ_{j∈C} f(C − j)·a[k, j] ways. Read backwards from
the full set, the terms' shares are a Markov chain whose paths are the matchings.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..arrays import Floats, Integers
from ..errors import check_limit
from ..progress import report

MAX_SIDE = 20
_ABSENT = -1e300  # Finite, so that differences of absent terms are not NaN.
_WATCHED = 15  # From this size on the work is long enough to report.


@dataclass(frozen=True)
class _Layer:
    """All sets of k columns. Entry [t, s] is about the t-th column of the s-th set."""

    columns: NDArray[np.uint8]
    without: NDArray[np.int32]  # where the set less that column stands in the layer before


@cache
def _layer(side: int, size: int) -> _Layer:
    masks = np.arange(2**side, dtype=np.int32)
    counts = np.bitwise_count(masks)
    position = np.cumsum(counts == size - 1, dtype=np.int32) - 1
    sets = rest = masks[counts == size]
    bits = np.empty((size, len(sets)), dtype=np.int32)
    for row in bits:
        row[:] = rest & -rest
        rest = rest ^ row
    return _Layer(np.bitwise_count(bits - 1), position[sets ^ bits])


def _recursion(log_entries: Floats) -> Iterator[tuple[_Layer, Floats, Floats, Floats]]:
    """Row by row: the layer, its scaled terms, their sums, and ln f. Trailing axes are a batch."""
    side = len(log_entries)
    check_limit("Rows of a permanent", side, MAX_SIDE, "Use a smaller matrix or graph.")
    log_ways = np.zeros((1, *log_entries.shape[2:]))
    for size, row in enumerate(np.maximum(log_entries, _ABSENT), 1):
        if side >= _WATCHED:
            report("Summing over matchings", size / side)
        layer = _layer(side, size)
        terms = log_ways.take(layer.without, axis=0)
        terms += row.take(layer.columns, axis=0)
        top = terms.max(axis=0)
        terms -= top
        sums = np.exp(terms, out=terms).sum(axis=0)
        log_ways = top + np.log(sums)
        yield layer, terms, sums, log_ways


def log_permanents(log_entries: Floats) -> Floats:
    """ln per(exp(log_entries)) over the last two axes. −∞ is an absent entry, or no matching."""
    result = np.zeros(log_entries.shape[:-2])
    for *_, log_ways in _recursion(np.moveaxis(log_entries, (-2, -1), (0, 1))):
        result = log_ways[0]
    return np.where(result < _ABSENT / 2, -np.inf, result)


class MatchingChain:
    """The distribution over the perfect matchings of one matrix, which must have some."""

    def __init__(self, log_entries: Floats) -> None:
        self.side = len(log_entries)
        self.steps: list[tuple[_Layer, Floats]] = []
        for layer, terms, sums, log_ways in _recursion(log_entries):
            self.steps.append((layer, np.divide(terms, sums, out=terms)))
            self.log_permanent = float(log_ways[0])

    def marginals(self) -> Floats:
        """The probability of each entry."""
        return self._visits()[0]

    def _visits(self) -> tuple[Floats, list[Floats]]:
        """The marginals, and the probability of each set of columns, layer by layer."""
        marginals, visits = np.empty((self.side, self.side)), [np.ones(1)]
        for row in reversed(range(self.side)):
            layer, shares = self.steps[row]
            flow = (shares * visits[-1]).ravel()
            marginals[row] = np.bincount(layer.columns.ravel(), flow)
            visits.append(np.bincount(layer.without.ravel(), flow).astype(float, copy=False))
        return marginals, visits[-2::-1]

    def covariance(self, rows: Integers, columns: Integers) -> Floats:
        """The covariance of the entries at `rows` and `columns`."""
        marginals, visits = self._visits()
        # used[k, j, e]: the chance that entry e is taken and column j is used by row k.
        used = np.zeros((self.side, self.side, len(rows)))
        groups = np.array_split(np.argsort(rows), 1 + (len(rows) << self.side >> 25))
        for done, group in enumerate(groups):
            given = np.zeros((1, len(group)))  # each entry's chance, given the set of columns
            for row, (layer, shares) in enumerate(self.steps):
                if self.side >= _WATCHED:
                    report("Correlating the edges", (done + row / self.side) / len(groups))
                size, count = shares.shape
                starts = np.arange(count + 1, dtype=np.int32) * size
                moves = (shares.T.ravel(), layer.without.T.ravel(), starts)
                given = csr_array(moves, shape=(count, len(given))) @ given
                table = np.zeros((self.side, count))
                table[layer.columns, np.arange(count)] = shares
                here = rows[group] == row
                given[:, here] = table[columns[group[here]]].T
                table[layer.columns, np.arange(count)] = visits[row]
                used[row][:, group] = table @ given
        later = np.diff(used, axis=0, prepend=0)[rows, columns] * (rows[:, None] > rows)
        same = (rows[:, None] == rows) & (columns[:, None] == columns)
        means = marginals[rows, columns]
        return later + later.T + same * means - np.outer(means, means)

    def sample(self, size: int, rng: np.random.Generator) -> Integers:
        """The column of each row, for `size` matchings."""
        matchings = np.empty((size, self.side), dtype=np.intp)
        at = np.zeros(size, dtype=np.intp)
        for row in reversed(range(self.side)):
            layer, shares = self.steps[row]
            totals = shares[:, at].cumsum(axis=0)
            picks = (totals > rng.random(size) * totals[-1]).argmax(axis=0)
            matchings[:, row], at = layer.columns[picks, at], layer.without[picks, at]
        return matchings
