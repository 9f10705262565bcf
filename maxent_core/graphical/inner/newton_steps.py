"""The linear solve of a Newton step toward agreement, among multipliers that `balance` keeps."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dpbsv, dposv
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from ...arrays import Booleans, Floats, Integers
from ..entropy import Entropy
from ..states import subsets

_BANDED_FLOPS = 5e8
_COFACTOR_SIGNS = np.array([[1.0, -1.0], [-1.0, 1.0]])[:, :, None]

Balance = Callable[[Floats], Floats]


class DenseStep:
    """For a few blocks the time goes on calls, so the whole Hessian is formed and solved."""

    def __init__(self, entropy: Entropy, pinned: Booleans, balance: Balance) -> None:
        size = len(entropy.slot_columns)
        self.products, self.within = np.zeros((size, size), np.intp), np.zeros((size, size))
        for held, weight in zip(entropy.slots, entropy.weights.tolist(), strict=True):
            masks, first = np.arange(1, len(held) + 1), min(held.values())  # Slots go by mask.
            block = slice(first, first + len(held))
            self.products[block, block] = first - 1 + (masks[:, None] | masks)
            self.within[block, block] = 1 / weight
        self.keep = balance(np.eye(size))
        self.barred = np.eye(size) - self.keep
        self.ridge = self.keep / entropy.slot_weights @ self.keep

    def __call__(self, moments: Floats, gradient: Floats, damping: float) -> Floats:
        covariance = (moments[self.products] - moments[:, None] * moments) * self.within
        hessian = self.keep.dot(covariance).dot(self.keep) + (self.barred + damping * self.ridge)
        _, step, failed = dposv(hessian.T, gradient, overwrite_a=1)
        if failed:
            raise np.linalg.LinAlgError
        return self.keep.dot(step)


class SparseStep:
    """The inverse covariance of a junction tree is that of its cliques less that of its
    separators. So a step inverts small tables, and solves one system over the shared features."""

    def __init__(self, entropy: Entropy, pinned: Booleans, balance: Balance) -> None:
        self.balance, self.tables = balance, _shared_tables(entropy, pinned)
        columns = [entropy.slot_columns[tables.slots] for tables in self.tables]
        unknown = np.zeros(len(pinned), dtype=bool)
        for group in columns:
            unknown[group] = True
        unknown[-1] = False
        self.system = _System(columns, unknown & ~pinned)

    def __call__(self, moments: Floats, gradient: Floats, damping: float) -> Floats:
        gaps = [gradient[tables.slots] for tables in self.tables]
        inverses = [_inverse(moments, tables, damping) for tables in self.tables]
        shifts = self.system.solve(inverses, gaps)
        step = np.zeros(len(gradient))
        for tables, inverse, gap, shift in zip(self.tables, inverses, gaps, shifts, strict=True):
            pulls = np.add.reduce(inverse * (gap - shift), axis=1)
            step += np.bincount(tables.slots.ravel(), pulls.ravel(), len(step))
        return self.balance(step)


class _Tables(NamedTuple):
    """Cliques and separators with equally many shared features. The last axis runs over them."""

    slots: Integers
    products: Integers  # The slot of the product of each two features.
    weights: Floats  # Negative for a separator. For pairs, times the signs of the cofactors.
    identity: Floats


def _inverse(moments: Floats, tables: _Tables, damping: float) -> Floats:
    """Each table's weight times the inverse of its damped covariance."""
    means = moments[tables.slots]
    covariance = moments[tables.products]
    covariance -= means[:, None] * means
    covariance += damping * tables.identity
    if len(means) > 2:
        # A plain inverse is not symmetric enough when the covariance is nearly singular.
        root = np.linalg.inv(np.linalg.cholesky(covariance.T))
        return (root.mT @ root).T * tables.weights
    determinant = covariance[0, 0] * covariance[1, 1] - covariance[0, 1] ** 2
    return covariance[::-1, ::-1] * (tables.weights / determinant)


def _shared_tables(entropy: Entropy, pinned: Booleans) -> list[_Tables]:
    """Batch the tables, leaving out features that only one of them holds: those cannot move."""
    blank = len(entropy.slot_columns) - 1
    rows, signed = defaultdict(list), defaultdict(list)
    weighted = zip(entropy.cliques, entropy.slots, entropy.clique_weights.tolist(), strict=True)
    for clique, held, weight in weighted:
        for scope, sign in (clique.scope, 1), (clique.separator, -1):
            if scope:
                rows[len(scope)].append([held.get(part, blank) for part in subsets(scope)])
                signed[len(scope)].append(sign * weight)
    by_size = {size: np.array(slots) for size, slots in rows.items()}
    every = np.concatenate([slots.ravel() for slots in by_size.values()])
    shared = ((np.bincount(entropy.slot_columns[every]) > 1) | pinned)[entropy.slot_columns]
    shared[blank] = False
    batches = defaultdict(list)
    for size, slots in by_size.items():
        counts = shared[slots].sum(axis=1)
        for count in set(counts.tolist()) - {0}:
            chosen = np.flatnonzero(counts == count)
            masks = np.nonzero(shared[slots[chosen]])[1].reshape(-1, count).T
            if count == 1:  # Padded with the blank, to be inverted together with the pairs.
                masks = np.vstack([masks, 0 * masks])
            unions = np.where(masks[:, None] * masks, masks[:, None] | masks, 0)
            weights = np.array(signed[size])[chosen]
            batches[len(masks)].append((slots[chosen, masks], slots[chosen, unions], weights))
    return [
        _Tables(
            np.ascontiguousarray(np.hstack([slots for slots, _, _ in batch])),
            np.ascontiguousarray(np.dstack([products for _, products, _ in batch])),
            np.hstack([weights for _, _, weights in batch])
            * (_COFACTOR_SIGNS if count == 2 else 1),
            np.eye(count)[:, :, None],
        )
        for count, batch in batches.items()
    ]


class _System:
    """Solves Σ_t M_t (gap_t − y[t]) = 0 for y, which is zero outside the `unknown` columns.

    A banded Cholesky factorization is by far the quickest, unless the band is very wide.
    """

    def __init__(self, columns: list[Integers], unknown: Booleans) -> None:
        self.size = size = int(unknown.sum())
        numbers = np.where(unknown, unknown.cumsum() - 1, size)
        if not size:
            self.places = [numbers[group] for group in columns]
            return
        pairs = [np.broadcast_arrays(numbers[c][:, None], numbers[c]) for c in columns]
        i, j = np.hstack([np.reshape(pair, (2, -1)) for pair in pairs])
        self.kept = (i < size) & (j < size)
        rank = np.arange(size + 1)
        if size > 24:
            entries = np.ones(self.kept.sum()), (i[self.kept], j[self.kept])
            rank[reverse_cuthill_mckee(sparse.csr_array(entries), True)] = np.arange(size)
        self.places = [rank[numbers[group]] for group in columns]
        i, j = rank[i], rank[j]
        self.entries = i[self.kept], j[self.kept]
        self.band = int((i - j)[self.kept].max()) + 1
        self.cells = np.where(self.kept & (i >= j), j * self.band + i - j, size * self.band)

    def solve(self, inverses: list[Floats], gaps: list[Floats]) -> list[Floats]:
        """y at each table's features."""
        size = self.size
        y = np.zeros(size + 1)
        for places, inverse, gap in zip(self.places, inverses, gaps, strict=True):
            y += np.bincount(places.ravel(), np.add.reduce(inverse * gap, axis=1).ravel(), size + 1)
        y[size] = 0.0
        if size:
            values = np.concatenate(inverses, axis=None)
            if size * self.band**2 <= _BANDED_FLOPS:
                band = np.bincount(self.cells, values, size * self.band + 1)[:-1]
                _, y[:size], failed = dpbsv(band.reshape(size, -1).T, y[:size], 1, overwrite_ab=1)
                if failed:
                    raise np.linalg.LinAlgError
            else:
                matrix = sparse.csc_array((values[self.kept], self.entries))
                try:
                    factor = splu(matrix, "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True})
                except RuntimeError as error:
                    raise np.linalg.LinAlgError from error
                y[:size] = factor.solve(y[:size])
        return [y[places] for places in self.places]
