"""A sparse positive definite system of fixed pattern, solved in whichever way costs least."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dpbtrf, dpbtrs
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import spilu, splu

from ...arrays import Booleans, Floats, Integers, sums_at
from ...errors import InputError

MAX_MULTIPLICATIONS = 30_000_000_000
_CHEAP_BAND = 5e6  # Operations below which no other ordering is worth looking for.
_MOST_BAND_ENTRIES = 50_000_000
_TALLEST = 15_000
_SYMMETRIC = {"diag_pivot_thresh": 0.0, "options": {"SymmetricMode": True}}

Linear = Callable[[Floats], Floats]


class System:
    """The matrix that sums values at (`rows`, `columns`). Those at index `size` are left out.

    With `sources`, each entry is instead the value at a given place, times a factor.
    Unknown u stands at `ranks[u]` in its vectors. `operations` is roughly what `factor` costs:
    LAPACK's banded multiplications are far cheaper than SuperLU's, but there may be far more.
    """

    def __init__(
        self,
        rows: Integers,
        columns: Integers,
        size: int,
        sources: tuple[Integers, Floats] | None = None,
    ) -> None:
        self.size, self.ranks = size, np.arange(size + 1)
        kept = (rows < size) & (columns < size)
        if size > 24:
            graph = sparse.csr_array((np.ones(kept.sum()), (rows[kept], columns[kept])))
            self.ranks[reverse_cuthill_mckee(graph, True)] = np.arange(size)
        i, j = self.ranks[rows], self.ranks[columns]
        self.band = band = int((i - j)[kept].max(initial=0)) + 1
        multiplications = band**2 * (size - 2 * band / 3)
        self.operations = multiplications / 40 + size * band
        self.pattern: sparse.csc_array | None = None
        if self.operations > _CHEAP_BAND:
            ranks, heights = _sparse_order(graph.T, multiplications)
            operations = heights @ heights / 9 + 45 * heights.sum()
            if operations < self.operations or size * band > _MOST_BAND_ENTRIES:
                self.ranks[:size], self.operations = ranks, operations
                self._lay_out_sparse(self.ranks[rows[kept]], self.ranks[columns[kept]], kept)
        if self.pattern is None:
            self.count = size * band
            self.cells = np.where(kept & (i >= j), j * band + i - j, self.count)
        self.summing = None
        if sources:
            (places, factors), used = sources, self.cells < self.count
            self.summing = sparse.csc_array(
                (factors[used], (self.cells[used], places[used])), (self.count, places.max() + 1)
            )
            self.cells = self.cells[:0].copy()

    def _lay_out_sparse(self, i: Integers, j: Integers, kept: Booleans) -> None:
        self.pattern = pattern = sparse.csc_array((np.ones(len(i)), (i, j)))
        pattern.data = np.arange(pattern.nnz)
        self.count, self.cells = pattern.nnz, np.full(len(kept), pattern.nnz)
        self.cells[kept] = pattern[i, j]

    def factor(self, values: Floats) -> Linear:
        """The map that solves the system in place, and puts 0 at index `size`."""
        if not (size := self.size):
            return np.zeros_like
        if self.summing is None:
            sums = sums_at(self.cells, values, self.count + 1)[:-1]
        else:
            sums = self.summing @ values[: self.summing.shape[1]]
        factors = None
        if (pattern := self.pattern) is None:
            if self.band > 64:
                sums += 1e-100  # Otherwise the fill fades into subnormal numbers, which are slow.
            root, failed = dpbtrf(sums.reshape(size, -1).T, 1, self.band, 1)
            if failed:
                raise np.linalg.LinAlgError
        else:
            matrix = sparse.csc_array((sums, pattern.indices, pattern.indptr))
            try:
                factors = splu(matrix, "NATURAL", **_SYMMETRIC)
            except RuntimeError as error:
                raise np.linalg.LinAlgError from error

        def solve(y: Floats) -> Floats:
            y[:size] = factors.solve(y[:size]) if factors else dpbtrs(root, y[:size], 1)[0]
            y[size] = 0.0
            return y

        return solve


def _sparse_order(graph: sparse.csc_array, banded: float) -> tuple[Integers, Floats]:
    """Ranks that leave little fill, and the heights of the factor's columns.

    Minimum degree is itself slow where the fill is vast, so a rougher order looks first.
    """
    matrix = graph + sparse.diags_array(graph.sum(axis=0), format="csc")
    for method, slack in ("COLAMD", 30), ("MMD_AT_PLUS_A", 1):
        if slack == 1 or banded > slack * MAX_MULTIPLICATIONS:
            # An incomplete factorization that drops everything is SciPy's only way to the order.
            ranks = spilu(matrix, 1e9, 1, permc_spec=method, **_SYMMETRIC).perm_c
            heights = _heights(graph, ranks)
            if min(float(heights @ heights), banded) > slack * MAX_MULTIPLICATIONS:
                raise InputError(
                    "The graph is too tangled for Newton's method: one step would take more than "
                    f"the limit of {MAX_MULTIPLICATIONS:,} multiplications. Use fewer edges or "
                    'states, or else solver="scaling" or mplp.'
                )
    return ranks, heights


def _heights(graph: sparse.csc_array, ranks: Integers) -> Floats:
    """The entries in each column of the factor. Each passes its rows to the first of them."""
    order = np.argsort(ranks)
    lower = sparse.tril(graph[order][:, order], -1, format="csc")
    rows, starts = lower.indices.tolist(), lower.indptr.tolist()
    inherited: dict[int, set[int]] = {}
    heights = np.ones(len(ranks))
    for column in range(len(ranks)):
        below = inherited.pop(column, set())
        below.update(rows[starts[column] : starts[column + 1]])
        below.discard(column)
        heights[column] += len(below)
        if len(below) == len(ranks) - 1 - column or len(below) > _TALLEST:
            heights[column:] = np.maximum(heights[column] - np.arange(len(ranks) - column), 1)
            break  # These rows form a dense block, which is the rest or is too much already.
        if below:
            parent = column + 1 if column + 1 in below else min(below)
            fewer, more = sorted([below, inherited.get(parent, set())], key=len)
            more |= fewer
            inherited[parent] = more
    return heights
