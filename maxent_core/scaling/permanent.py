"""The permanent by a recursion over sets of columns, which subtracts nothing.

The first k rows match the columns C in f(C) = Σ_{j∈C} f(C − j)·a[k, j] ways. A *layer* holds f on
all sets of one size. Its block a has the sets with a columns in the left part: those run down and
the others across, so that adding a row takes a few matrix products.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..arrays import Floats, Integers
from ..progress import report

MAX_SIDE = 20
_NARROW = 20.0  # No matching underflows if the logarithms in each row are within this range.
_UNSPLIT = 9  # Up to this many columns, one block is quickest for one matrix.
_WATCHED = 15  # From this size on the work is long enough to report.

Layer = dict[int, Floats]


class Permanent:
    """The perfect matchings of exp(`log_entries`), which must have one. −∞ is an absent entry.

    For `log_value` alone, there may be leading axes.
    """

    def __init__(self, log_entries: Floats) -> None:
        *batch, self.side = log_entries.shape[:-1]
        self.entries, self._log_scale = _balanced(log_entries)
        self._half = half = self.side // 2 if batch or self.side > _UNSPLIT else 0
        self._left, self._right = _Extension(half, batch), _Extension(self.side - half, batch)
        self._empty = {0: np.ones((*batch, 1, 1))}

    def log_value(self) -> Floats:
        whole = self._add(self._empty, 0, range(self.side))[self._half]
        return np.log(whole[..., 0, 0]) + self._log_scale

    def log_partition_and_marginals(self) -> tuple[float, Floats]:
        """ln per, and the probability of each entry: the entry times its minor, over per."""
        minors, absent = np.empty_like(self.entries), _absent(self.side, self._half, 1)[0]
        for (row,), values in self._minors(self._empty, 0, [range(self.side)]):
            minors[row, absent] = values
        minors *= self.entries
        total = minors[0].sum()
        return math.log(total) + float(self._log_scale), minors / total

    def covariance(self) -> Floats:
        """Of the entries (i, j) and (k, l), at [i, j, k, l]."""
        side, marginals = self.side, self.log_partition_and_marginals()[1]
        both = np.zeros((side,) * 4)
        if side > 1:
            first, second = _absent(side, self._half, 2)
            for (i, k), values in self._pair_minors(self._empty, 0, range(side)):
                both[i, first, k, second] = values
            both += both.transpose(0, 3, 2, 1)
            both *= np.multiply.outer(self.entries, self.entries)
            both /= both[0, :, 1].sum()
        pairs = both.reshape(side**2, -1)
        pairs += pairs.T + np.diag(marginals.ravel())
        return both - np.multiply.outer(marginals, marginals)

    def sample(self, size: int, rng: np.random.Generator) -> Integers:
        """The column of each row, for `size` matchings, drawn from the last row to the first."""
        ways, layer = np.zeros(1 << self.side), self._empty
        for row in range(self.side):
            ways[_sets(self.side, self._half, row)] = _flat(layer)
            layer = self._add(layer, row, range(row, row + 1))
        bits = 1 << np.arange(self.side, dtype=np.int32)[:, None]
        matchings, free = np.empty((size, self.side), np.intp), np.full(size, len(ways) - 1)
        for row in reversed(range(self.side)):
            totals = (ways[free & ~bits] * (free & bits > 0)) * self.entries[row, :, None]
            totals = totals.cumsum(axis=0, out=totals)
            matchings[:, row] = picks = (totals > rng.random(size) * totals[-1]).argmax(axis=0)
            free ^= 1 << picks
        return matchings

    def _add(self, layer: Layer, size: int, rows: range) -> Layer:
        """From the sets of `size` columns to those that match these rows as well."""
        half, left, right = self._half, self._left, self._right
        for done, row in enumerate(rows, size):
            if self.side >= _WATCHED:
                report("Summing over matchings", done / self.side)
            right.set_weights(self.entries[..., row, half:])
            if not half:
                layer = {0: layer[0] @ right.maps[done]}
                continue
            left.set_weights(self.entries[..., row, :half])
            fitting = (a for a in layer if done - a < self.side - half)
            grown = {a: layer[a] @ right.maps[done - a] for a in fitting}
            for a, block in layer.items():
                if a + 1 in grown:
                    grown[a + 1] += left.maps[a].mT @ block
                elif a < half:
                    grown[a + 1] = left.maps[a].mT @ block
            layer = grown
        return layer

    def _minors(self, layer: Layer, size: int, groups: list[range]) -> "_Minors":
        """The last layer for each way to leave one row of every group out. Halving the groups
        lets all of them share most of the work."""
        if all(len(group) == 1 for group in groups):
            yield tuple(group[0] for group in groups), _flat(layer)
            return
        index = max(range(len(groups)), key=lambda place: len(groups[place]))
        first, second = _halves(groups[index])
        for kept, added in (first, second), (second, first):
            rest = [*groups[:index], kept, *groups[index + 1 :]]
            yield from self._minors(self._add(layer, size, added), size + len(added), rest)

    def _pair_minors(self, layer: Layer, size: int, rows: range) -> "_Minors":
        """The same for each way to leave two of the rows out."""
        first, second = _halves(rows)
        yield from self._minors(layer, size, [first, second])
        for kept, added in (first, second), (second, first):
            if len(kept) > 1:
                yield from self._pair_minors(self._add(layer, size, added), size + len(added), kept)


_Minors = Iterator[tuple[tuple[int, ...], Floats]]


def _flat(layer: Layer) -> Floats:
    return np.concatenate([layer[a] for a in sorted(layer)], axis=None)


def _sets(side: int, half: int, size: int) -> Integers:
    """The sets of a layer as bit masks, in the order of `_flat`."""
    left, right = _by_size(half), _by_size(side - half)
    sizes = (a for a in range(half + 1) if 0 <= size - a <= side - half)
    return np.concatenate([left[a][:, None] | right[size - a] << half for a in sizes], axis=None)


@cache
def _absent(side: int, half: int, count: int) -> Integers:
    """The columns that are missing from the sets that lack `count` of them, one set a column."""
    lacking = ~_sets(side, half, side - count)[:, None] >> np.arange(side) & 1
    return np.nonzero(lacking)[1].reshape(-1, count).T


def _halves(rows: range) -> tuple[range, range]:
    return rows[: len(rows) // 2], rows[len(rows) // 2 :]


def _balanced(logs: Floats) -> tuple[Floats, Floats]:
    """Entries of at most 1 with a permanent clear of underflow, and ln of the factor taken out."""
    tops = logs.max(axis=-1, keepdims=True)
    logs, log_scale = logs - tops, tops.sum(axis=(-2, -1))
    if logs.min(where=logs > -np.inf, initial=0) >= -_NARROW:
        return np.exp(logs), log_scale
    # The duals of the best assignment, found by Bellman and Ford, make all of its entries 1.
    side = logs.shape[-1]
    best = [linear_sum_assignment(-matrix)[1] for matrix in logs.reshape(-1, side, side)]
    columns = np.reshape(best, tops.shape)
    chosen = np.take_along_axis(logs, columns, axis=-1)
    losses = np.take_along_axis(logs - chosen, columns.argsort(axis=-2), axis=-2)
    duals = np.zeros(tops.shape)
    for _ in range(side - 1):
        duals = (losses + duals.mT).max(axis=-1, keepdims=True)
    shifts = chosen + np.take_along_axis(duals, columns, axis=-2)
    logs = logs + duals.mT - shifts
    # Terms below e⁻¹⁰⁰ cannot show, and their products would be slow subnormal numbers.
    return np.exp(logs) * (logs > -100), log_scale + chosen.sum(axis=(-2, -1))


class _Extension:
    """`maps[k]` takes the sets of k columns to those with one more, at that column's weight."""

    def __init__(self, columns: int, batch: list[int]) -> None:
        self._places, self._columns, spans, length = _pattern(columns)
        self._entries = np.zeros((*batch, length))
        self.maps = [self._entries[..., span].reshape(*batch, *shape) for span, shape in spans]

    def set_weights(self, weights: Floats) -> None:
        self._entries.T[self._places] = weights.T[self._columns]


@cache
def _by_size(columns: int) -> list[Integers]:
    sets = np.arange(2**columns)
    return [sets[np.bitwise_count(sets) == size] for size in range(columns + 1)]


@cache
def _pattern(columns: int) -> tuple[Integers, Integers, list[tuple[slice, tuple[int, int]]], int]:
    """Where the maps, laid end to end, are not zero; the column added there; each map's span and
    shape; and their total length."""
    places, added, spans, start = [np.arange(0)], [np.arange(0)], [], 0
    for smaller, larger in pairwise(_by_size(columns)):
        source, column = np.nonzero(~smaller[:, None] >> np.arange(columns) & 1)
        target = np.searchsorted(larger, smaller[source] | 1 << column)
        places.append(start + source * len(larger) + target)
        added.append(column)
        end = start + len(smaller) * len(larger)
        spans.append((slice(start, end), (len(smaller), len(larger))))
        start = end
    return np.concatenate(places), np.concatenate(added), spans, start
