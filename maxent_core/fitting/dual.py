"""Newton's method on the dual g(λ) = ln Z(λ) − λ·θ."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.linalg.blas import daxpy, ddot, dnrm2, idamax
from scipy.linalg.lapack import dposv, dpotrf

from ..arrays import Floats
from ..errors import InputError
from ..families.family import Family
from ..geometry.polytope import TOUCHING
from ..progress import report
from ..results import prints
from ..solvers.newton import NewtonRun, largest, newton

NEWTON_STEPS = 200
_FEW_ELEMENTS = 64
_LINEAR = 0.05  # in log-odds


class Exact(Protocol):
    """What Newton's method needs of a family or an oracle."""

    def log_partition_and_marginals(self, log_weights: Floats) -> tuple[float, Floats]: ...

    def raw_covariance(self, log_weights: Floats) -> Floats: ...


class BelowZero(Exception):
    """g fell below 0, the least that an entropy can be, so the target is outside."""


@prints("index value residual log_weights marginals")
@dataclass(frozen=True)
class NewtonStep:
    """One iterate of Newton's method.

    Attributes
    ----------
    index : int
    log_weights, value : ndarray, float
        λ and g(λ).
    marginals, entropy : ndarray, float
        Of its distribution.
    residual : float
        The largest error of a marginal.

    Examples
    --------
    >>> round(mx.max_entropy(mx.Subsets(["a", "b"]), [0.9, 0.1]).steps[0].residual, 9)
    0.4
    """

    index: int
    log_weights: Floats
    value: float
    marginals: Floats
    entropy: float
    residual: float


class Dual:
    """g for a target on the affine hull. It is flat along the columns of `hull_normals`."""

    def __init__(self, counter: Exact, hull_normals: Floats, target: Floats) -> None:
        self.counter, self.hull_normals, self.target = counter, hull_normals, target

    @cached_property
    def flat(self) -> Floats:
        """The projection onto the normals, which fills the Hessian's null space."""
        return np.dot(self.hull_normals, self.hull_normals.T)

    def minimize(
        self, tol: float, max_steps: int, start: Floats | None = None
    ) -> tuple[NewtonRun[Point], tuple[NewtonStep, ...]]:
        steps: list[NewtonStep] = []

        def record(point: Floats, here: Point) -> None:
            if here.value < -1e-6:
                raise BelowZero(point)
            residual = largest(here.gradient)
            report("Fitting by Newton's method", min(len(steps) / 12, 0.95))
            entropy = here.value - float(point @ here.gradient)
            steps.append(
                NewtonStep(len(steps), point, here.value, here.marginals, entropy, residual)
            )

        first = self.first_guess(tol) if start is None else Point(self, start)

        def expand(at: Floats) -> Point:
            return first if at is first.log_weights else Point(self, at)

        return newton(expand, first.log_weights, tol, max_steps, record), tuple(steps)

    def first_guess(self, enough: float) -> Point:
        """λ = 0. Where Hessians are dear, first correct each element's odds while that pays.

        The length of a correction is Barzilai and Borwein's, from what the last one changed.
        """
        step = change = zero = np.zeros(size := len(self.target))
        if size <= _FEW_ELEMENTS:
            return Point(self, zero)
        start, coupled = zero, None
        if isinstance(self.counter, Family):  # Counts are cheap, and a close fit proves more.
            start, coupled = self.counter.coupling(self.target) or (zero, None)
            enough = min(enough, 1e-10)
        # Corrections end when so many in a row gain little. A sparse graph's Hessian is cheap.
        sparse = coupled and size < 3 * self.target.sum()
        gain, patience = (0.35, 2) if sparse else (0.7, 3 if coupled else 2)
        edge = min(max(enough / 1000, 1e-15), 1e-9)

        def odds(marginals: Floats) -> Floats:
            marginals = np.minimum(np.maximum(marginals, edge), 1 - edge)
            return marginals / (1 - marginals)

        wanted, variances = odds(self.target), self.target * (1 - self.target)
        slopes = np.divide(-1, variances, out=zero.copy(), where=variances > 1e-9)
        best = here = Point(self, start)
        least, misses, length, near = dnrm2(here.gradient), 0, 1.0, False
        while abs(best.gradient[idamax(best.gradient)]) > enough and misses < patience:
            bend = ddot(step, change)
            # The odds' error is soon linear in the marginals', which is quicker to work out.
            step = slopes * here.gradient if near else np.log(wanted / odds(here.marginals))
            near = abs(step[idamax(step)]) < _LINEAR
            if coupled:
                step -= coupled(here.gradient)
            if (curvature := bend - ddot(step, change)) > 0:
                length = min(max(length * bend / curvature, 0.25), 4)
            there = Point(self, daxpy(step, here.log_weights.copy(), size, length))
            here, change, miss = there, there.gradient - here.gradient, dnrm2(there.gradient)
            misses = 0 if miss < gain * least else misses + 1
            # Near the optimum the value is all rounding, and only the gradient shows progress.
            if miss < least and here.value < best.value + 1e-10:
                best = here
            least = min(least, miss)
        # Along the normals neither g nor the marginals change.
        best.log_weights = self.along(best.log_weights)
        return best

    def along(self, log_weights: Floats) -> Floats:
        return log_weights - self.hull_normals.dot(log_weights.dot(self.hull_normals))

    def is_inside(self, near_optimum: Floats) -> bool:
        """Whether the distribution at the optimum proves the target to be interior."""
        if Point(self, near_optimum).proves_inside():
            return True
        return self.minimize(1e-13, 4, near_optimum)[0].expansion.proves_inside()


class Point:
    """The expansion of g at one point."""

    def __init__(self, dual: Dual, log_weights: Floats) -> None:
        self.dual, self.log_weights = dual, log_weights
        log_partition, self.marginals = dual.counter.log_partition_and_marginals(log_weights)
        self.value = log_partition - float(log_weights.dot(dual.target))
        self.gradient = self.marginals - dual.target

    def solve(self, damping: float) -> Floats:
        while damping < math.inf:  # Rounding can leave a nearly singular covariance indefinite.
            _, step, failed = dposv(self._hessian(damping), self.gradient, lower=1, overwrite_a=1)
            if not failed:
                return step
            damping = max(100 * damping, 1e-14)
        raise InputError("LAPACK could not factor the covariance, however it was damped.")

    def distance_to_optimum(self) -> float:
        """A proved bound on the distance to λ*, or ∞. Over a distance t the least curvature σ falls
        by at most e^(−√m t), so the slope turns upward within −ln(1 − √m ‖∇g‖/σ)/√m."""
        if not (root := math.sqrt(len(self.gradient))):
            return 0.0
        rounding = 1e-15 * root * (1 + float(abs(self.log_weights).sum()))
        curvature = float(np.linalg.eigvalsh(self._hessian(-root * rounding))[0])
        needed = root * (float(np.linalg.norm(self.gradient)) + rounding)
        return -math.log1p(-needed / curvature) / root if needed < curvature else math.inf

    def proves_inside(self) -> bool:
        """Whether the target is surely interior: marginals with a covariance of at least σ in
        every direction are at least σ/√m inside, and the target is ‖∇g‖ from them."""
        needed = len(self.gradient) ** 0.5 * (np.linalg.norm(self.gradient) + TOUCHING)
        return not dpotrf(self._hessian(-needed), lower=1, overwrite_a=1, clean=0)[1]

    def _hessian(self, shift: float) -> Floats:
        hessian = self.dual.counter.raw_covariance(self.log_weights)
        hessian += self.dual.flat
        hessian.flat[:: len(hessian) + 1] += shift
        return hessian.T  # the same matrix, in the order that LAPACK works on in place
