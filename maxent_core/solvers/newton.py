"""Damped Newton's method for a smooth convex function. Each problem brings its own linear solve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from ..arrays import Floats
from ..status import Status

_ROUNDING = 64 * np.finfo(float).eps
_HALVINGS = 40


class Expansion(Protocol):
    """A function's second-order expansion at one point."""

    @property
    def value(self) -> float: ...

    @property
    def gradient(self) -> Floats: ...

    def solve(self, damping: float) -> Floats:
        """(Hessian + damping·I)⁻¹ gradient."""


E = TypeVar("E", bound=Expansion)


@dataclass(frozen=True)
class NewtonRun(Generic[E]):
    """Where Newton's method ended. `residual` is the gradient's largest entry there."""

    point: Floats
    expansion: E
    residual: float
    steps: int
    status: Status


def newton(
    expand: Callable[[Floats], E],
    start: Floats,
    tol: float,
    max_steps: int = 200,
    record: Callable[[Floats, E], None] | None = None,
) -> NewtonRun[E]:
    """Minimize until no entry of the gradient exceeds `tol`. `record` sees every iterate.

    The damping is proportional to the residual (Levenberg–Marquardt), so a singular Hessian is
    harmless and convergence stays quadratic.
    """
    point, here = start, expand(start)
    residual = _residual(here)
    caution, steps = 1e-2, 0
    while True:
        if record:
            record(point, here)
        if residual <= tol or steps == max_steps:
            status = Status.CONVERGED if residual <= tol else Status.OUT_OF_STEPS
            return NewtonRun(point, here, residual, steps, status)
        step = here.solve(caution * residual)
        slope = float(step @ here.gradient)
        noise = _ROUNDING * (1 + abs(here.value) + float(abs(point).sum()))
        for halving in range(_HALVINGS):
            length = 0.5**halving
            there = expand(trial := point - length * step)
            drop, trial_residual = here.value - there.value, _residual(there)
            # Near the optimum the value is all rounding, and only the gradient shows progress.
            if drop > max(1e-4 * length * slope, noise) or (
                drop > -noise and trial_residual < residual
            ):
                break
        else:
            return NewtonRun(point, here, residual, steps, Status.STALLED)
        caution = max(caution / 4, 1e-10) if halving == 0 else min(caution * 4 / length, 1.0)
        point, here, residual, steps = trial, there, trial_residual, steps + 1


def _residual(expansion: Expansion) -> float:
    return float(abs(expansion.gradient).max(initial=0.0))
