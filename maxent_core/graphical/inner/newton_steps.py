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
from ..states import Shape, at, features_by_state, products, subsets

_BANDED_FLOPS = 5e8
_MANY_TABLES = 12  # For each row of one.
_COFACTOR_SIGNS = np.array([[1.0, -1.0], [-1.0, 1.0]])[:, :, None]

Balance = Callable[[Floats], Floats]


class DenseStep:
    """For a few blocks the time goes on calls, so the whole Hessian is formed and solved."""

    def __init__(self, entropy: Entropy, pinned: Booleans, balance: Balance) -> None:
        size = len(entropy.slot_columns)
        self.products, self.within = np.full((size, size), size - 1), np.zeros((size, size))
        for shape, (slots, weights) in _slots_by_state(entropy).items():
            states, rows, columns = (
                np.arange(1, slots.shape[1]),
                slots[:, 1:, None],
                slots[:, None, 1:],
            )
            self.products[rows, columns] = slots[:, products(shape, states[:, None], states[None])]
            self.within[rows, columns] = 1 / weights[:, None, None]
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
        return _positive_inverse(covariance) * tables.weights
    determinant = covariance[0, 0] * covariance[1, 1] - covariance[0, 1] ** 2
    return covariance[::-1, ::-1] * (tables.weights / determinant)


def _positive_inverse(matrices: Floats) -> Floats:
    """The inverses as sums of squares. Plain ones are not symmetric enough if nearly singular."""
    size, _, count = matrices.shape
    if count < _MANY_TABLES * size:
        root = np.linalg.inv(np.linalg.cholesky(matrices.T))
        return (root.mT @ root).T
    # LAPACK takes the matrices one by one. Here each row of the inverse factor is found for all.
    root = np.zeros_like(matrices)
    for row in range(size):
        known = root[:row, :row]
        lower = np.einsum("ijt,jt->it", known, matrices[row, :row])
        pivots = matrices[row, row] - np.einsum("it,it->t", lower, lower)
        if not pivots.min() > 0:
            raise np.linalg.LinAlgError
        root[row, row] = pivots**-0.5
        root[row, :row] = np.einsum("it,ijt->jt", lower * -root[row, row], known)
    return np.einsum("kit,kjt->ijt", root, root)


def _slots_by_state(entropy: Entropy) -> dict[Shape, tuple[Integers, Floats]]:
    """The slots and weights of the cliques and separators of each shape. State 0 has the blank."""
    blank, sizes = len(entropy.slot_columns) - 1, entropy.model.sizes
    rows, signed = defaultdict(list), defaultdict(list)
    weighted = zip(entropy.cliques, entropy.slots, entropy.clique_weights.tolist(), strict=True)
    for clique, held, weight in weighted:
        for scope, sign in (clique.scope, 1), (clique.separator, -1):
            if scope:
                rows[shape := at(sizes, scope)].append(
                    [held.get(part, blank) for part in subsets(scope)]
                )
                signed[shape].append(sign * weight)
    found = {}
    for shape, firsts in rows.items():
        masks, offsets = features_by_state(shape)
        found[shape] = np.array(firsts)[:, masks] + offsets, np.array(signed[shape])
    return found


def _shared_tables(entropy: Entropy, pinned: Booleans) -> list[_Tables]:
    """Batch the tables, leaving out features that only one of them holds: those cannot move."""
    by_shape = _slots_by_state(entropy)
    every = np.concatenate([slots.ravel() for slots, _ in by_shape.values()])
    shared = ((np.bincount(entropy.slot_columns[every]) > 1) | pinned)[entropy.slot_columns]
    shared[-1] = False
    batches = defaultdict(list)
    for shape, (slots, weights) in by_shape.items():
        counts = shared[slots].sum(axis=1)
        for count in set(counts.tolist()) - {0}:
            chosen = np.flatnonzero(counts == count)
            states = np.nonzero(shared[slots[chosen]])[1].reshape(-1, count).T
            if count == 1:  # Padded with the blank, to be inverted together with the pairs.
                states = np.vstack([states, 0 * states])
            both = slots[chosen, products(shape, states[:, None], states[None])]
            batches[len(states)].append((slots[chosen, states], both, weights[chosen]))
    return [
        _Tables(
            np.ascontiguousarray(np.hstack([slots for slots, _, _ in batch])),
            np.ascontiguousarray(np.dstack([both for _, both, _ in batch])),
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
