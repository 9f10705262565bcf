"""Damped Newton's method for a smooth convex function. Each problem brings its own linear solve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from ..arrays import Floats
from ..status import Status

_ROUNDING = 64 * float(np.finfo(float).eps)
_HALVINGS = 40
_RETRIES = 3


class Expansion(Protocol):
    """A function's second-order expansion at one point."""

    @property
    def value(self) -> float: ...

    @property
    def gradient(self) -> Floats: ...

    def solve(self, damping: float) -> Floats:
        """(Hessian + damping·I)⁻¹ gradient."""


class DenseExpansion(NamedTuple):
    """An expansion whose Hessian is a plain matrix, made only if a step is taken."""

    value: float
    gradient: Floats
    hessian: Callable[[], Floats]

    def solve(self, damping: float) -> Floats:
        damping = max(damping, 1e-14)
        matrix = self.hessian() + damping * np.eye(len(self.gradient))
        try:
            return np.linalg.solve(matrix, self.gradient).astype(float)
        except np.linalg.LinAlgError:  # The damping was lost in rounding.
            return self.solve(100 * damping) if damping < 1 else self.gradient


E = TypeVar("E", bound=Expansion)
_Move = tuple[Floats, E, float, float]  # A new point, its expansion and residual, and the length.


@dataclass(slots=True)
class NewtonRun(Generic[E]):
    """Where Newton's method ended. `residual` is the gradient's largest entry there."""

    point: Floats
    expansion: E
    residual: float
    steps: int
    status: Status


def residual_of(expansion: Expansion) -> float:
    """The size of the gradient's largest entry."""
    return largest(expansion.gradient)


def newton(
    expand: Callable[[Floats], E],
    start: Floats,
    tol: float,
    max_steps: int = 200,
    record: Callable[[Floats, E], None] | None = None,
    near: float = 0.0,
    measure: Callable[[E], float] = residual_of,
) -> NewtonRun[E]:
    """Minimize until no entry of the gradient exceeds `tol`. `record` sees every iterate.

    The damping is proportional to the residual (Levenberg–Marquardt), so a singular Hessian is
    harmless and convergence stays quadratic. Once the residual is below `near`, a step that
    halves it is taken with no look at the values. `measure` may give a residual that is known.
    """
    point, here = start, expand(start)
    residual = measure(here)
    caution, steps, retries = 1e-2, 0, 0
    if record:
        record(point, here)
    while not residual <= tol and steps < max_steps:
        step = here.solve(caution * residual * 1e3**retries)
        there = expand(trial := point - step)
        if (left := measure(there)) < residual / 2 and (
            residual < near or there.value <= here.value
        ):
            found: _Move[E] | None = trial, there, left, 1.0
        else:
            found = _search(expand, point, here, residual, step, there)
        if found:
            point, here, residual, length = found
            caution = max(caution / 4, 1e-10) if length == 1 else min(caution * 4 / length, 1.0)
            steps, retries = steps + 1, 0
            if record:
                record(point, here)
        elif (retries := retries + 1) > _RETRIES:  # More damping quiets a solve's rounding.
            return NewtonRun(point, here, residual, steps, Status.STALLED)
    status = Status.CONVERGED if residual <= tol else Status.OUT_OF_STEPS
    return NewtonRun(point, here, residual, steps, status)


def _search(
    expand: Callable[[Floats], E], point: Floats, here: E, residual: float, step: Floats, there: E
) -> _Move[E] | None:
    """Halve the step, which leads `there`, until it gains."""
    length, trial, trial_residual = 1.0, point - step, residual_of(there)
    slope = float(step @ here.gradient)
    noise = _ROUNDING * (1 + abs(here.value) + float(abs(point).sum()))
    for halvings in range(_HALVINGS):
        drop = here.value - there.value
        # Near the optimum the value is all rounding, and only the gradient shows progress.
        if drop > max(1e-4 * length * slope, noise) or (
            drop > -noise and trial_residual < (1 - length / 20) * residual
        ):
            return trial, there, trial_residual, length
        if halvings >= 3 and not length * slope > noise:
            break
        length /= 2
        there = expand(trial := point - length * step)
        trial_residual = residual_of(there)
    return None


def largest(values: Floats) -> float:
    """The size of the largest entry. This takes half the time of `max` on a short vector."""
    sizes = abs(values)
    return sizes.item(sizes.argmax()) if sizes.size else 0.0
