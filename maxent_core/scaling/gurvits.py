"""The permanent, its bounds from the capacity, and Gurvits' proof of them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..errors import check_limit
from ..results import prints
from ..solvers.newton import DenseExpansion, newton
from ..status import Status
from .permanent import Permanent
from .potential import normalized_rows
from .scale import scale_matrix
from .support import NoMatchingError, checked, find_obstacle, log_entries

MAX_PERMANENT_SIDE = 24
MAX_CHAIN_SIDE = 9


def log_permanent(matrix: ArrayLike, *, log: bool = False) -> float:
    """ln per A = ln Σ_σ Πᵢ a_{i,σ(i)}, exact up to rounding for entries of any size.

    It balances the matrix, then sums over sets of columns without subtracting.

    Parameters
    ----------
    matrix : array_like, shape (n, n)
        Non-negative, with n at most 24.
    log : bool
        Whether `matrix` holds logarithms, with −inf for a zero.

    Returns
    -------
    float
        −inf if there is no perfect matching.

    Examples
    --------
    >>> round(np.exp(mx.log_permanent([[1, 2], [3, 4]])))
    10
    """
    logs = log_entries(matrix, log)
    advice = "Use permanent_bounds instead."
    check_limit("Rows for an exact permanent", len(logs), MAX_PERMANENT_SIDE, advice)
    try:
        find_obstacle(logs > -np.inf)
    except NoMatchingError:
        return -math.inf
    return float(Permanent(logs).log_value())


@prints("log_capacity log_van_der_waerden log_sparse log_schrijver degree converged")
@dataclass(frozen=True)
class PermanentBounds:
    """Logarithms of van_der_waerden ≤ sparse ≤ per A ≤ capacity. Let G(k) = ((k−1)/k)^(k−1).

    Attributes
    ----------
    log_capacity : float
        Of cap A.
    log_van_der_waerden : float
        Of G(1)⋯G(n)·cap = n!/nⁿ·cap, which is exact for the uniform matrix.
    log_sparse : float
        Of Πₖ G(min(k, cₖ))·cap. Here cₖ counts the entries that lie in a perfect matching, of the
        k-th fullest row, or column if that is better.
    log_schrijver, degree : float, int, or None
        Of the lower bound ((d−1)^(d−1)/d^(d−2))ⁿ, for whole numbers whose rows and columns all sum
        to d = `degree`.
    converged : bool
        Whether the scaling did.

    Examples
    --------
    >>> mx.permanent_bounds([[1, 1, 0], [0, 1, 1], [1, 0, 1]]).degree
    2
    """

    log_capacity: float
    log_van_der_waerden: float
    log_sparse: float
    log_schrijver: float | None = None
    degree: int | None = None
    converged: bool = True


def permanent_bounds(matrix: ArrayLike) -> PermanentBounds:
    """Bound the permanent by scaling alone: n!/nⁿ·cap A ≤ per A ≤ cap A, and sharper.

    Parameters
    ----------
    matrix : array_like, shape (n, n)
        Non-negative.

    Returns
    -------
    PermanentBounds
        With `log_van_der_waerden` ≤ `log_sparse` ≤ ln per A ≤ `log_capacity`. All are −inf if there
        is no perfect matching.

    Examples
    --------
    >>> bounds = mx.permanent_bounds([[1, 1, 0], [0, 1, 1], [1, 0, 1]])
    >>> np.exp([bounds.log_van_der_waerden, bounds.log_sparse, bounds.log_capacity]).round(2)
    array([1.78, 2.  , 8.  ])
    """
    entries = checked(matrix)
    try:
        scaling = scale_matrix(entries)
    except NoMatchingError:
        return PermanentBounds(-math.inf, -math.inf, -math.inf)
    size, capacity = len(entries), scaling.log_capacity
    used = (entries > 0) & ~scaling.obstacle.vanishing if scaling.obstacle else entries > 0
    sparse = max(
        sum(_log_factor(min(k, count)) for k, count in enumerate(sorted(counts, reverse=True), 1))
        for counts in (used.sum(axis=0).tolist(), used.sum(axis=1).tolist())
    )
    dense = sum(map(_log_factor, range(1, size + 1)))
    degree = _regular_degree(entries)
    schrijver = size * (math.log(degree) + _log_factor(degree)) if degree else None
    return PermanentBounds(
        capacity, capacity + dense, capacity + sparse, schrijver, degree, scaling.converged
    )


def _log_factor(k: int) -> float:
    return (k - 1) * math.log1p(-1 / k) if k > 1 else 0.0


def _regular_degree(entries: Floats) -> int | None:
    if entries.max() > 1e12 or (entries % 1).any():
        return None
    sums = {*entries.sum(axis=0), *entries.sum(axis=1)}
    return int(sums.pop()) if len(sums) == 1 else None


@prints("variables log_capacity factor sparse_factor converged")
@dataclass(frozen=True)
class ChainLink:
    """The polynomial qₖ of Gurvits' chain. Let G(k) = ((k−1)/k)^(k−1).

    Attributes
    ----------
    variables : int
        k.
    exponents, log_coefficients : ndarray
        One row, and one number, for each term.
    log_capacity, converged : float, bool
    factor, sparse_factor : float
        G(k) and G(degree of xₖ). The next link's capacity is at least either times this one's.

    Examples
    --------
    >>> mx.gurvits_chain([[1, 1], [1, 1]])[0].exponents.tolist()
    [[2, 0], [1, 1], [0, 2]]
    """

    variables: int
    exponents: Integers
    log_coefficients: Floats
    log_capacity: float
    factor: float
    sparse_factor: float
    converged: bool


def gurvits_chain(matrix: ArrayLike) -> tuple[ChainLink, ...]:
    """Gurvits' proof of the permanent's bounds, as a chain of polynomials.

    It starts from qₙ = Πᵢ Σⱼ aᵢⱼxⱼ, and qₖ₋₁ is ∂qₖ/∂xₖ at xₖ = 0, so that q₀ = per A. The capacity
    of qₖ is the infimum of qₖ(x)/(x₁⋯xₖ) over positive x.

    Parameters
    ----------
    matrix : array_like, shape (n, n)
        Non-negative, with n at most 9.

    Returns
    -------
    tuple of ChainLink
        qₙ, …, q₀.

    Examples
    --------
    >>> chain = mx.gurvits_chain([[1, 1, 0], [0, 1, 1], [1, 0, 1]])
    >>> np.exp([link.log_capacity for link in chain]).round(6)
    array([8., 4., 2., 2.])
    """
    logs = log_entries(matrix)
    check_limit("Rows for Gurvits' chain", len(logs), MAX_CHAIN_SIDE, "Use a smaller matrix.")
    scaling = scale_matrix(matrix)
    # Scaling multiplies every capacity alike, and puts each minimum near x = 1.
    balanced = _polynomials(log_entries(scaling.scaled))
    links = []
    for (exponents, log_coefficients), terms in zip(_polynomials(logs), balanced, strict=True):
        k = exponents.shape[1]
        log_capacity, converged = _log_capacity(*terms)
        degree = int(exponents[:, -1:].max(initial=0))
        links.append(
            ChainLink(
                k,
                exponents,
                log_coefficients,
                log_capacity + scaling.log_capacity,
                math.exp(_log_factor(k)),
                math.exp(_log_factor(degree)),
                converged and scaling.converged,
            )
        )
    return tuple(links)


def _polynomials(logs: Floats) -> Iterator[tuple[Integers, Floats]]:
    """The terms of qₙ, …, q₀. A monomial's exponents are the digits of one integer."""
    base = len(logs) + 1
    places = base ** np.arange(len(logs))[::-1]
    codes, weights = np.zeros(1, dtype=np.intp), np.zeros(1)
    for row in logs:
        present = row > -np.inf
        products = (weights[:, None] + row[present]).ravel()
        codes, term = np.unique((codes[:, None] + places[present]).ravel(), return_inverse=True)
        np.logaddexp.at(weights := np.full(len(codes), -np.inf), term, products)
    exponents, weights = codes[::-1, None] // places % base, weights[::-1]
    yield exponents, weights
    while exponents.shape[1]:
        linear = exponents[:, -1] == 1
        exponents, weights = exponents[linear, :-1], weights[linear]
        yield exponents, weights


def _log_capacity(exponents: Integers, log_coefficients: Floats) -> tuple[float, bool]:
    """The infimum of ln q(exp y) − Σy, and whether it was reached."""
    excess = exponents - 1.0

    def expand(y: Floats) -> DenseExpansion:
        chances, value = normalized_rows(log_coefficients + excess @ y)
        mean = chances @ excess
        centred = excess - mean
        return DenseExpansion(float(value), mean, lambda: centred.T * chances @ centred)

    run = newton(expand, np.zeros(excess.shape[1]), 1e-10)
    return float(run.expansion.value), run.status is Status.CONVERGED
