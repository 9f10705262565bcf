"""A family that is known only by a function that counts it."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orth

from ..arrays import Booleans, Floats, Integers, Seed, Vector
from ..checks import as_floats, as_generator, as_number, as_vector
from ..errors import InputError, check_limit
from ..families.family import MAX_ELEMENTS, as_sample_size
from ..geometry.polytope import TOUCHING, Inequality, Rows, complement
from ..progress import report
from ..results import prints
from .estimate import Estimate
from .sampling import sample_by_counting

MAX_COUNTED_ELEMENTS = 500  # A covariance costs m²/2 counts.


@prints("elements error log")
class CountingOracle:
    """A family that is known only by a function that counts it: fit it, and sample from it.

    Setting γₑ = 0 counts the members without e, which gives the marginals and samples
    (self-reducibility). A Newton step costs m²/2 counts, or m calls of `marginals`.

    Counts alone show no facets. So without `separate` a target outside is refused without an
    inequality. The ellipsoid's default radius comes from a Newton solve. A target on the boundary
    has no λ*, and there the ellipsoid proves no lower bound.

    Parameters
    ----------
    elements : iterable
        The ground set: at most 500, or 3,000 with `marginals`.
    count : callable
        `count(γ)` = Σ_S Π_{e∈S} γₑ, for an array γ of weights, some of which may be 0. It may be
        None if `count_by_optimization` is to use only `separate` and a solver.
    marginals : callable, optional
        Takes what `count` takes, with no weight 0, and returns P(e ∈ S) for each element, exactly.
    separate : callable, optional
        `separate(x)` returns None if the marginals x are in the polytope, to rounding. Otherwise
        it returns (a, b), with a·1_S ≤ b for all members and a·x > b. It is asked only about points
        that meet the `equations` and 0 ≤ x ≤ 1.
    error : float
        The count is right to a factor 1 ± `error`. Above 0, you must give `equations`, and fit by
        the ellipsoid with a `radius`.
    log : bool
        Whether `count` takes ln γ, −∞ included, and returns the logarithm, so that nothing
        overflows.
    equations : array_like, optional
        Vectors a that span those for which a·1_S is the same for all members, or [] if there is
        none. Approximate counts cannot reveal them. Exact ones do, for the cost of a Newton step.

    Methods
    -------
    log_partition, marginals, sample
        As for a `Family`.

    Examples
    --------
    >>> all_subsets = mx.CountingOracle("abc", lambda weights: np.prod(1 + weights))
    >>> fit = mx.max_entropy(all_subsets, [0.5, 0.2, 0.9])
    >>> fit.weights.round(6)
    array([1.  , 0.25, 9.  ])
    >>> all_subsets.sample(fit.log_weights, 10_000).mean(axis=0).round(1)
    array([0.5, 0.2, 0.9])
    """

    polytope = None  # Counts alone show no facets.

    def __init__(
        self,
        elements: Iterable[Hashable],
        count: Callable[[Floats], float] | None,
        marginals: Callable[[Floats], ArrayLike] | float | None = None,
        separate: Callable[[Floats], tuple[ArrayLike, float] | None] | bool | None = None,
        equations: ArrayLike | None = None,
        *,
        error: float = 0.0,
        log: bool = False,
    ) -> None:
        if isinstance(marginals, Real):  # `error` and `log` may also stand in these places.
            error, marginals = as_number(marginals, "The oracle's error", 0, 0.5), None
        if isinstance(separate, int | np.bool_):
            log, separate = bool(separate), None
        if not np.iterable(elements) or not (callable(count) or (count is None and separate)):
            raise InputError("A counting oracle needs a list of elements, then a function.")
        if not all(given is None or callable(given) for given in (marginals, separate)):
            raise InputError("An oracle's `marginals` and `separate` must be functions.")
        most, advice = MAX_ELEMENTS, "Use a smaller family."
        if marginals is None:
            most, advice = MAX_COUNTED_ELEMENTS, "Pass `marginals` too, or use a smaller family."
        self.elements = tuple(islice(elements, most + 1))
        check_limit("Elements (at least)", len(self.elements), most, advice)
        self.count, self.log = count, log
        self.own_marginals: Any = marginals
        self.separate: Any = separate
        self.has_equations = equations is not None
        self.error = as_number(error, "The oracle's error", 0, 0.5)
        self.exact = not self.error
        if equations is not None and as_floats(equations, "coefficients").size:
            rows = as_vector(equations, self.elements, "coefficients", batch=True)
            self.hull_normals = orth(np.atleast_2d(rows).T)
        elif equations is not None:
            self.hull_normals = np.zeros((len(self.elements), 0))
        elif error:
            raise InputError(
                "Approximate counts cannot reveal which sums are the same for all members. "
                "Pass their coefficients as `equations`, or [] if there are none."
            )

    @cached_property
    def basis(self) -> Floats:
        """Orthonormal columns along the affine hull."""
        return complement(self.hull_normals)

    @cached_property
    def hull_normals(self) -> Floats:
        """Orthonormal columns normal to the affine hull: the directions with no variance."""
        variances, axes = np.linalg.eigh(self.raw_covariance(np.zeros(len(self.elements))))
        return axes[:, variances < 1e-10]

    def log_partition(self, log_weights: Vector) -> Any:
        """ln Z = ln count(exp λ).

        Parameters
        ----------
        log_weights : array_like or dict, shape (..., m)
            λ. Leading axes make a batch.

        Returns
        -------
        float, or ndarray for a batch

        Examples
        --------
        >>> print(mx.CountingOracle("ab", sum).log_partition([0, 0]).round(3))
        0.693
        """
        points = as_vector(log_weights, self.elements, "log-weights", batch=True)
        return np.apply_along_axis(self._log_count, -1, points)[()]

    def marginals(self, log_weights: Vector) -> Floats:
        """P(e ∈ S) = 1 − Z(without e)/Z for each element.

        Parameters
        ----------
        log_weights : array_like or dict, shape (m,)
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
            as_vector(log_weights, self.elements, "log-weights")
        )[1]

    def sample(self, log_weights: Vector, size: int, rng: Seed = 0) -> Booleans:
        """Independent samples of p(S) ∝ exp(λ·1_S), from exact counts, to within about m·1e-12.

        A sample costs about ten counts for each element in it, and samples share their counts for
        as long as they agree. Weights are raised on the way. If members differ in size and hold
        over 20 elements, that can overflow: count with `log=True`.

        Parameters
        ----------
        log_weights : array_like or dict, shape (m,)
            λ.
        size : int
            How many.
        rng : int or numpy.random.Generator
            A seed or a generator.

        Returns
        -------
        ndarray of bool, shape (size, m)
            One member a row.

        Examples
        --------
        >>> mx.CountingOracle("abc", sum).sample([0, 0, 0], 4).sum(axis=1)
        array([1, 1, 1, 1])
        """
        if not self.exact:
            raise InputError("Samples need exact counts.")
        point = as_vector(log_weights, self.elements, "log-weights")
        size = as_sample_size(size, len(point))
        return sample_by_counting(self._log_count, point, size, as_generator(rng))

    def within(self, point: Floats, distance: float) -> Rows:
        """As `Polytope.within`, as far as 0 ≤ x ≤ 1 and `separate` show: at most one inequality.

        If 2d points around `point` are in the polytope, so is a ball between them.
        """
        reach = max(distance, 0) * math.sqrt(self.basis.shape[1])
        around = point + reach * np.vstack([self.basis.T, -self.basis.T]) if reach else ()
        for probe in (point, *around):
            if broken := self.broken_by(probe):
                return broken[0][None], np.array([broken[1]])
        return np.zeros((0, len(point))), np.zeros(0)

    def broken_by(self, point: Floats) -> tuple[Floats, float] | None:
        """A valid a·x ≤ b that a point of the hull breaks, if one is known."""
        if abs(point - 0.5).max(initial=0) > 0.5 + TOUCHING:
            index = abs(point - 0.5).argmax()
            normal = np.sign(point[index]) * (np.arange(len(point)) == index)
            return normal, float(point[index] > 1)
        if self.separate is None or (answer := self.separate(point.copy())) is None:
            return None
        if isinstance(answer, Inequality):
            answer = answer.normal, answer.bound
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise InputError(f"`separate` must return None or (a, b), not {answer!r}.")
        normal = as_vector(answer[0], self.elements, "coefficients from `separate`")
        bound = as_number(answer[1], "The bound from `separate`", -1e15, 1e15)
        if normal @ point < bound - TOUCHING:
            raise InputError("`separate` returned a·x ≤ b, but the point does not break it.")
        return (normal, bound) if normal @ point > bound + TOUCHING else None

    def log_partition_and_marginals(self, log_weights: Floats) -> tuple[float, Floats]:
        """Both, from m + 1 counts unless it has `marginals`. The input is not checked."""
        whole = self._log_count(log_weights)
        if self.own_marginals:
            return whole, self._own_marginals(log_weights)
        return whole, -np.expm1(np.minimum(self._without_each(log_weights) - whole, 0))

    def _without_each(self, log_weights: Floats) -> Floats:
        return np.array([self._log_count(log_weights, [e]) for e in range(len(log_weights))])

    def estimate(self, log_weights: Floats) -> Estimate:
        """The same, with the errors that `error` allows."""
        log_partition, marginals = self.log_partition_and_marginals(log_weights)
        spread = np.linalg.norm(1 - marginals) * 2 * self.error / (1 - self.error)
        return Estimate(log_partition, marginals, -math.log1p(-self.error), float(spread))

    def raw_covariance(self, log_weights: Floats) -> Floats:
        """From the marginals with each weight doubled, or counts that leave out each pair."""
        if self.own_marginals:
            # Z is linear in each weight, so this difference is exact.
            marginals, rows = self._own_marginals(log_weights), np.eye(len(log_weights))
            for e, row in enumerate(rows):
                report("Counting", e / len(rows))
                doubled = self._own_marginals(log_weights + math.log(2) * row)
                row[:] = (doubled - marginals) * (1 + marginals[e])
            return (rows + rows.T) / 2
        whole = self._log_count(log_weights)
        neither = np.empty((len(log_weights),) * 2)
        for e in range(len(log_weights)):
            report("Counting", e / len(log_weights))
            counts = np.array([self._log_count(log_weights, [e, f]) for f in range(e + 1)])
            neither[e, : e + 1] = neither[: e + 1, e] = np.exp(np.minimum(counts - whole, 0))
        return neither - np.outer(neither.diagonal(), neither.diagonal())

    def _own_marginals(self, log_weights: Floats) -> Floats:
        with np.errstate(all="ignore"):
            answer = self.own_marginals(log_weights.copy() if self.log else np.exp(log_weights))
        marginals = as_vector(answer, self.elements, "marginals from the oracle")
        if abs(marginals - 0.5).max(initial=0) > 0.5 + 1e-6:
            raise InputError("The marginals from the oracle must be probabilities, from 0 to 1.")
        return marginals

    def _log_count(self, log_weights: Floats, left_out: Integers | Sequence[int] = ()) -> float:
        if self.count is None:
            raise InputError("This needs counts, and the oracle was given no counting function.")
        point = log_weights.copy()
        point.put(left_out, -np.inf)
        with np.errstate(all="ignore"):
            answer = self.count(point if self.log else np.exp(point))
            try:
                # A determinant that should be zero may come out slightly negative.
                value = float(answer if self.log else np.log(max(float(answer), 0)))
            except (TypeError, ValueError, OverflowError):
                raise InputError(f"The counting function gave {answer!r}, not a number.") from None
        if math.isfinite(value) or (value == -math.inf and len(left_out)):
            return value
        advice = "A count must be positive and finite."
        if self.log and point.min(initial=0) == -np.inf:
            advice = "An element is left out by a log-weight of −∞, and 0 × ∞ is NaN: mask it."
        elif not self.log:
            advice += " If it overflowed, work with logarithms and pass log=True."
        raise InputError(
            f"The counting function gave {answer} for log-weights of size up to "
            f"{abs(log_weights).max(initial=0, where=log_weights > -np.inf):.3g}. {advice}"
        )
