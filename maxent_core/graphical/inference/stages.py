"""The linear maps from parameters and messages to the scores of cliques' states, and back.

Scores are laid out as a clique's own states × its separator's states, and then any batch.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, reduce
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import Booleans, Floats, Integers, sums_at
from ..states import Domain, Shape, at, digits, feature_offsets, restriction

_DENSE_ENTRIES = 20_000
_FEW_ONES = 1_500
_KEPT_ONES = 4_000  # With no more, a few stages are quicker as one.
_LEAST_SAVING = 4  # How many times smaller than a table its two factors must be, to be used.
_LEAST_TOTAL = 1e-250
_ONES = np.ones(4_096)
_ZERO = -1  # The last place of the source always holds 0.

Linear = Callable[[Floats], Floats]
Back = Callable[[Floats], None]  # Adds one stage's part to the flow of the downward pass.
Terms = Sequence[tuple[int, int]]  # Each is a mask of variables, and the first place of its values.
Constraints = Sequence[tuple[int, Booleans]]  # Each is a mask, and which states of it are allowed.
# Its places; its shape as stored, and as added; and the shape of the sum before it.
_Term = tuple[Integers | slice, Shape, Shape, Shape]


class Table(NamedTuple):
    """What adds up to one clique's scores. It has only the states that its `domains` allow."""

    domains: tuple[Domain, ...]
    shape: Shape
    separator: int
    output: int  # The first place of its message.
    features: Terms
    inbox: Terms
    constraints: Constraints


class MatrixStage:
    """Many small cliques at once, by one 0/1 matrix."""

    def __init__(self, tables: list[Table], width: int, outputs: slice, log_zero: int) -> None:
        self.width, self.outputs = width, outputs
        height = outputs.stop - outputs.start
        rows, columns = _entries(tables, width, outputs, log_zero)
        self.entries = [rows, columns] if len(rows) <= _KEPT_ONES else []
        used = np.zeros(columns.max(initial=0) + 1, dtype=bool)
        used[columns] = True
        self.inputs: Integers | slice = np.flatnonzero(used)
        if used.mean() > 0.7:  # A few idle columns cost less than picking out the others.
            self.inputs, used[:] = slice(len(used)), True
        entries = rows, (used.cumsum(dtype=np.int32) - 1)[columns]
        shape = (width * height, int(used.sum()))
        self.reads, self.ones = shape[1], len(rows)
        self.forward, self.backward = ones_at(*entries, shape)

    def scores(self, source: Floats) -> Floats:
        return self.forward(source[self.inputs]).reshape(self.width, -1, *source.shape[1:])

    def pass_back(self, table: Floats, flow: Floats) -> None:
        flow[self.inputs] += self.backward(table.reshape(-1, *flow.shape[1:]))


def ones_at(
    rows: Integers, columns: Integers, shape: tuple[int, int], most_dense: int = _DENSE_ENTRIES
) -> tuple[Linear, Linear]:
    """Multiplication by the 0/1 matrix with these ones, and by its transpose."""
    if shape[0] * shape[1] > most_dense:
        ones = _Ones(rows, columns, shape)
        return ones.times, ones.transposed_times
    matrix = np.zeros(shape)
    matrix[rows, columns] = 1.0
    return matrix.dot, matrix.T.dot


class _Ones:
    """A sparse matrix of ones. If they are few, a vector's sums are quicker than SciPy's checks."""

    def __init__(self, rows: Integers, columns: Integers, shape: tuple[int, int]) -> None:
        self.rows, self.columns, self.shape = rows, columns, shape
        self.few = len(rows) <= _FEW_ONES
        if self.few:
            order = np.lexsort((columns, rows))
            self.rows, self.columns = rows[order].astype(np.intp), columns[order].astype(np.intp)

    @cached_property
    def matrices(self) -> tuple[sparse.csr_array, sparse.csc_array]:
        ones = np.ones(len(self.rows))
        return (matrix := sparse.csr_array((ones, (self.rows, self.columns)), self.shape)), matrix.T

    def times(self, values: Floats) -> Floats:
        if self.few and values.ndim == 1:
            return sums_at(self.rows, values[self.columns], self.shape[0])
        return self.matrices[0] @ values

    def transposed_times(self, values: Floats) -> Floats:
        if self.few and values.ndim == 1:
            return sums_at(self.columns, values[self.rows], self.shape[1])
        return self.matrices[1] @ values


def _entries(
    tables: list[Table], width: int, outputs: slice, log_zero: int
) -> tuple[Integers, Integers]:
    """Where a stage's matrix has a 1. Entries of one pattern are laid out together, for speed."""
    alike: dict[Any, dict[tuple[str, Any], list[int]]] = defaultdict(lambda: defaultdict(list))
    for domains, shape, separator, output, features, inbox, constraints in tables:
        patterns, row = alike[domains, shape, separator], output - outputs.start
        if features:
            masks, places = zip(*features, strict=True)
            patterns["features", masks] += row, *places
        for mask, place in inbox:
            patterns["message", mask] += row, place
        if width > math.prod(shape):
            patterns["padding", 0] += row, log_zero
        if constraints:
            allowed = np.all([table[restriction(shape, mask)] for mask, table in constraints], 0)
            patterns["forbidden", allowed.tobytes()] += row, log_zero
    height, all_rows, all_columns = outputs.stop - outputs.start, [], []
    for (domains, shape, separator), patterns in alike.items():
        rows = restriction(shape, ~separator) * height + restriction(shape, separator)
        for (kind, detail), listed in patterns.items():
            term: Integers | slice = slice(1, 2)
            if kind == "features":
                states, term, shifts = _features_on(domains, detail)
                chosen = rows[states]
            elif kind == "message":
                chosen, shifts = rows, restriction(shape, detail)
            elif kind == "padding":
                chosen = np.arange(len(rows), width) * height
                shifts = 0 * chosen
            else:
                chosen = rows[~np.frombuffer(detail, bool)]
                shifts = 0 * chosen
            firsts = np.array(listed).reshape(-1, 1 + len(detail) if kind == "features" else 2)
            all_rows.append(np.add(firsts[:, :1], chosen, dtype=np.int32))
            all_columns.append(np.add(firsts[:, term], shifts, dtype=np.int32))
    return np.concatenate(all_rows, axis=None), np.concatenate(all_columns, axis=None)


@lru_cache(maxsize=256)
def _features_on(domains: tuple[Domain, ...], masks: tuple[int, ...]) -> tuple[Integers, ...]:
    """Each time that a feature is on: the state, which mask from 1, and which of its features."""
    ranks = digits(tuple(map(sum, domains)))
    values = np.array([np.flatnonzero(d)[row] for d, row in zip(domains, ranks, strict=True)])
    picked = np.array(masks)[:, None] >> np.arange(len(domains)) & 1
    terms, states = (picked @ (1.0 * (values == 0)) == 0).nonzero()
    counts = (np.array(list(map(len, domains))) - 1) ** picked
    steps = picked * counts.prod(axis=1, keepdims=True) // counts.cumprod(axis=1)
    return states, terms + 1, (steps[terms] * (values.T[states] - 1)).sum(axis=1)


class BroadcastStage:
    """One large clique, as an array with an axis for each variable. It needs no matrix.

    The smallest terms are added first, so that the sum reaches its full size only at the end.
    """

    def __init__(self, table: Table, width: int, outputs: slice, log_zero: int) -> None:
        self.width, self.outputs = width, outputs
        axes = range(len(table.shape))[::-1]  # The first variable changes fastest.
        order = sorted(axes, key=lambda axis: table.separator >> axis & 1)
        self.shape, self.order = at(table.shape, order), [axes.index(axis) for axis in order]

        def shape_of(mask: int, axes: Sequence[int]) -> Shape:
            return tuple([table.shape[axis] if mask >> axis & 1 else 1 for axis in axes])

        terms: list[tuple[int, Integers | slice]] = []
        for mask, place in table.features:
            domains = tuple([d for axis, d in enumerate(table.domains) if mask >> axis & 1])
            offsets = feature_offsets(domains, -1)
            terms.append((mask, np.maximum(place + offsets, _ZERO)))
        terms += [(m, np.where(allowed, _ZERO, log_zero)) for m, allowed in table.constraints]
        terms += [(m, slice(i, i + math.prod(shape_of(m, axes)))) for m, i in table.inbox]
        self.terms: list[_Term] = []
        covered = 0
        for mask, inputs in sorted(terms, key=lambda term: (term[0].bit_count(), term[0])):
            shapes = shape_of(mask, axes), shape_of(mask, order), shape_of(covered, order)
            self.terms.append((inputs, *shapes))
            covered |= mask
        self.unorder = [self.order.index(axis) for axis in range(len(axes))]
        self.own = own = len(axes) - table.separator.bit_count()
        _, _, last, rest = self.terms[-1]
        self.factored = (
            _LEAST_SAVING * (math.prod(rest) + math.prod(last)) <= math.prod(self.shape)
            and rest[:own] == last[:own]
            and tuple(map(max, rest, last)) == self.shape
        )

    def scores(self, source: Floats, space: Floats) -> Floats:
        """Written into `space`, which has their size."""
        np.add(*self._halves(source), out=space.reshape(self.shape + source.shape[1:]))
        return space.reshape(self.width, -1, *source.shape[1:])

    def multiply(self, source: Floats) -> Back | None:
        """Write the message as a product of two matrices, so that the table is never formed.

        None if that saves little, or if it is so cold that the products underflow.
        """
        if not self.factored:
            return None
        halves = [h.copy().reshape(self.width, *h.shape[self.own :]) for h in self._halves(source)]
        tops = [np.maximum.reduce(half) for half in halves]
        for half, top in zip(halves, tops, strict=True):
            np.exp(np.subtract(half, top, out=half), out=half)
        (left, right), shift = halves, tops[0] + tops[1]
        totals = _contracted(left, right, (1, *shift.shape))
        if not totals.min() > _LEAST_TOTAL:
            return None
        source[self.outputs] = (shift + np.log(totals)).reshape(-1, *source.shape[1:])

        def back(flow: Floats) -> None:
            weights = flow[self.outputs].reshape(totals.shape) / totals
            self._pay(self.terms[-1], right * _contracted(weights, left, right.shape), flow)
            self.pass_back(left * _contracted(weights, right, left.shape), flow, -1)

        return back

    def pass_back(self, table: Floats, flow: Floats, stop: int | None = None) -> None:
        """`table` has the shape of the sum of the terms before `stop`."""
        whole = self.shape if stop is None else self.terms[stop][3]
        for term in reversed(self.terms[:stop]):
            self._pay(term, _summed(table, whole, term[2]), flow)
            table, whole = _summed(table, whole, term[3]), term[3]

    def _halves(self, source: Floats) -> tuple[Floats, Floats]:
        """The sum of all terms but the last, and the last."""
        batch = source.shape[1:]
        order = *self.order, *range(len(self.order), len(self.order) + len(batch))
        *first, last = [source[i].reshape(s + batch).transpose(order) for i, s, _, _ in self.terms]
        return reduce(np.add, first) if first else np.zeros(()), last

    def _pay(self, term: _Term, sums: Floats, flow: Floats) -> None:
        batch, (inputs, _, shape, _) = flow.shape[1:], term
        order = *self.unorder, *range(len(shape), len(shape) + len(batch))
        flow[inputs] += sums.reshape(shape + batch).transpose(order).reshape(-1, *batch)


def _contracted(left: Floats, right: Floats, shape: Shape) -> Floats:
    """The broadcast product, summed down to `shape`, by multiplying matrices."""
    (order, sides), (other, other_sides), (sizes, back) = _plan(left.shape, right.shape, shape)
    product = left.transpose(order).reshape(sides) @ right.transpose(other).reshape(other_sides)
    return np.ascontiguousarray(product.reshape(sizes).transpose(back))


@lru_cache(maxsize=4096)
def _plan(left: Shape, right: Shape, result: Shape) -> list[tuple[Shape, Shape]]:
    """How to see each of the three as a stack of matrices. Any axis is in two of them, or more."""
    groups: list[list[int]] = [[], [], [], []]
    stack, rows, inner, columns = groups
    for axis, (a, b, c) in enumerate(zip(left, right, result, strict=True)):
        groups[0 if a == b == c else 1 if a == c else 2 if a == b else 3].append(axis)
    plans = [
        ((*stack, *down, *across, *rest), tuple(math.prod(at(s, g)) for g in (stack, down, across)))
        for s, down, across, rest in [(left, rows, inner, columns), (right, inner, columns, rows)]
    ]
    order = stack + rows + columns + inner
    return [*plans, (at(result, order), tuple(np.argsort(order).tolist()))]


def _summed(table: Floats, whole: Shape, part: Shape) -> Floats:
    """Sum over the axes that `part` lacks, by products: NumPy is slow to reduce short axes."""
    for before, size in _runs(whole, part):
        ones = _ONES[:size] if size <= len(_ONES) else np.ones(size)
        if table.size == before * size:
            table = table.reshape(before, -1) @ ones
        else:
            table = ones @ table.reshape(before, size, -1)
    return table


@lru_cache(maxsize=4096)
def _runs(whole: Shape, part: Shape) -> list[tuple[int, int]]:
    """For each run of axes to sum, the size of those kept before it, and its own."""
    runs, before = [], 1
    axes = [(size, size > kept) for size, kept in zip(whole, part, strict=True) if size > 1]
    for summed, run in groupby(axes, itemgetter(1)):
        states = math.prod(size for size, _ in run)
        if summed:
            runs.append((before, states))
        else:
            before *= states
    return runs
