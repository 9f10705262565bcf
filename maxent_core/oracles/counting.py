"""A family that is known only by a function that counts it."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orth

from ..arrays import Floats
from ..checks import as_floats, as_number, as_vector
from ..errors import InputError, check_limit
from ..progress import report
from .estimate import Estimate

MAX_COUNTED_ELEMENTS = 500  # A covariance costs m²/2 counts.


class CountingOracle:
    """A family that is known only by a function that counts it. Pass it to `max_entropy`.

    Setting γₑ = 0 counts the members without e, which gives the marginals (self-reducibility).

    Counts alone show no facets. So a target outside is refused without an inequality, and the
    ellipsoid's default radius comes from a Newton solve. A target on the boundary has no λ*, and
    there the ellipsoid proves no lower bound.

    Parameters
    ----------
    elements : iterable
        The ground set.
    count : callable
        `count(γ)` = Σ_S Π_{e∈S} γₑ, for an array γ of weights.
    error : float
        The count is right to a factor 1 ± `error`. Above 0, you must give `equations`, and fit by
        the ellipsoid with a `radius`.
    log : bool
        Whether `count` takes ln γ, −∞ included, and returns the logarithm, so that nothing
        overflows.
    equations : array_like, optional
        Vectors a that span those for which a·1_S is the same for all members, or [] if there is
        none. Approximate counts cannot reveal them.

    Methods
    -------
    log_partition, marginals
        As for a `Family`.

    Examples
    --------
    >>> all_subsets = mx.CountingOracle("abc", lambda weights: np.prod(1 + weights))
    >>> mx.max_entropy(all_subsets, [0.5, 0.2, 0.9]).weights.round(6)
    array([1.  , 0.25, 9.  ])
    """

    polytope = None  # Counts alone show no facets.

    def __init__(
        self,
        elements: Iterable[Hashable],
        count: Callable[[Floats], float],
        error: float = 0.0,
        log: bool = False,
        equations: ArrayLike | None = None,
    ) -> None:
        if not np.iterable(elements) or not callable(count):
            raise InputError("A counting oracle needs a list of elements, then a function.")
        self.elements = tuple(islice(elements, MAX_COUNTED_ELEMENTS + 1))
        advice = "Use a smaller family."
        check_limit("Elements (at least)", len(self.elements), MAX_COUNTED_ELEMENTS, advice)
        self.count, self.log = count, log
        self.error = as_number(error, "The oracle's error", 0, 0.5)
        self.exact = not self.error
        if equations is not None and as_floats(equations, "coefficients").size:
            rows = as_vector(equations, len(self.elements), "coefficients", batch=True)
            self.hull_normals = orth(np.atleast_2d(rows).T)
        elif equations is not None:
            self.hull_normals = np.zeros((len(self.elements), 0))
        elif error:
            raise InputError(
                "Approximate counts cannot reveal which sums are the same for all members. "
                "Pass their coefficients as `equations`, or [] if there are none."
            )

    @cached_property
    def hull_normals(self) -> Floats:
        """Orthonormal columns normal to the affine hull: the directions with no variance."""
        variances, axes = np.linalg.eigh(self.raw_covariance(np.zeros(len(self.elements))))
        return axes[:, variances < 1e-10]

    def log_partition(self, log_weights: ArrayLike) -> Any:
        """ln Z = ln count(exp λ).

        Parameters
        ----------
        log_weights : array_like, shape (..., m)
            λ. Leading axes make a batch.

        Returns
        -------
        float, or ndarray for a batch

        Examples
        --------
        >>> print(mx.CountingOracle("ab", sum).log_partition([0, 0]).round(3))
        0.693
        """
        points = as_vector(log_weights, len(self.elements), "log-weights", batch=True)
        return np.apply_along_axis(self._log_count, -1, points)[()]

    def marginals(self, log_weights: ArrayLike) -> Floats:
        """P(e ∈ S) = 1 − Z(without e)/Z for each element.

        Parameters
        ----------
        log_weights : array_like, shape (m,)
            λ.

        Returns
        -------
        ndarray, shape (m,)

        Examples
        --------
        >>> mx.CountingOracle("ab", sum).marginals(np.log([3, 1]))
        array([0.75, 0.25])
        """
        return self.log_partition_and_marginals(
            as_vector(log_weights, len(self.elements), "log-weights")
        )[1]

    def log_partition_and_marginals(self, log_weights: Floats) -> tuple[float, Floats]:
        """Both from m + 1 counts, without checks on the input."""
        whole = self._log_count(log_weights)
        without = np.array([self._log_count(log_weights, e) for e in range(len(log_weights))])
        return whole, -np.expm1(np.minimum(without - whole, 0))

    def estimate(self, log_weights: Floats) -> Estimate:
        """The same, with the errors that `error` allows."""
        log_partition, marginals = self.log_partition_and_marginals(log_weights)
        spread = np.linalg.norm(1 - marginals) * 2 * self.error / (1 - self.error)
        return Estimate(log_partition, marginals, -math.log1p(-self.error), float(spread))

    def raw_covariance(self, log_weights: Floats) -> Floats:
        """From counts that leave out each pair of elements."""
        whole = self._log_count(log_weights)
        neither = np.empty((len(log_weights),) * 2)
        for e in range(len(log_weights)):
            report("Counting", e / len(log_weights))
            counts = np.array([self._log_count(log_weights, e, f) for f in range(e + 1)])
            neither[e, : e + 1] = neither[: e + 1, e] = np.exp(np.minimum(counts - whole, 0))
        return neither - np.outer(neither.diagonal(), neither.diagonal())

    def _log_count(self, log_weights: Floats, *left_out: int) -> float:
        point = log_weights.copy()
        point[list(left_out)] = -np.inf
        with np.errstate(all="ignore"):
            answer = self.count(point if self.log else np.exp(point))
            try:
                # A determinant that should be zero may come out slightly negative.
                value = float(answer if self.log else np.log(max(float(answer), 0)))
            except (TypeError, ValueError, OverflowError):
                raise InputError(f"The counting function gave {answer!r}, not a number.") from None
        if math.isfinite(value) or (value == -math.inf and left_out):
            return value
        raise InputError(
            f"The counting function gave {answer!r} for log-weights of size up to "
            f"{abs(log_weights).max(initial=0):.3g}. A count must be positive and finite; "
            "if it overflowed, work with logarithms and pass log=True."
        )
