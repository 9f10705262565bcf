"""The inner problem of both paths, by Newton's method: make the regions agree.

Minimize Σ w_r Φ_r(c_r + λ_r / w_r) over multipliers λ that sum to zero on every feature.
"""

from collections.abc import Callable
from copy import copy
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...solvers.newton import newton
from ...status import Status
from ..entropy import Entropy
from .newton_steps import Balance, DenseStep, SparseStep

_LEAST_DAMPING = 1e-13  # Covariances carry rounding errors near 1e-16.
_FEW_SLOTS = 44


Tick = Callable[..., None]  # Called between iterations, to report progress.


class Solution(NamedTuple):
    """The regions' parameters after an inner solve, and how that went."""

    parameters: Floats
    work: int
    residual: float
    status: Status
    moments: Floats | None = None  # By slot, if the solve found them. `residual` is theirs.


class Agreement:
    """The inner problem of one entropy. With a `target`, the regions must agree with that too."""

    def __init__(self, entropy: Entropy, target: Floats | None = None) -> None:
        self.entropy, self.messages = entropy, entropy.messages
        pinned = np.arange(len(entropy.copies)) < (0 if target is None else len(target))
        self.balance = _balancer(entropy.slot_columns, np.where(pinned, 0.0, 1 / entropy.copies))
        self.target = None
        if target is not None:
            self.target = np.append(target, np.zeros((~pinned).sum()))[entropy.slot_columns]
        blocks = len(entropy.cliques) == len(entropy.weights)
        small = blocks and len(entropy.slot_columns) <= _FEW_SLOTS
        self.step = (DenseStep if small else SparseStep)(entropy, pinned, self.balance)

    def solve(
        self, centre: Floats, guess: Floats, tol: float, max_work: int, tick: Tick = lambda *_: None
    ) -> Solution:
        """Move from `centre` to agreement, starting as near to `guess` as the constraint allows."""
        weights = self.entropy.slot_weights
        run = newton(
            lambda multipliers: _Dual(self, centre + multipliers / weights),
            self.balance((guess - centre) * weights),
            tol,
            max_work,
            tick,
        )
        end = run.expansion
        return Solution(end.parameters, run.steps, run.residual, run.status, end.moments)

    def polish(self, rough: Solution, tol: float, max_work: int, tick: Tick) -> Solution:
        """Go on below the rounding of large parameters, by solving for a small change to them."""
        shifted = copy(self)
        shifted.messages = self.messages.around(rough.parameters)
        zero = np.zeros_like(rough.parameters)
        change = shifted.solve(zero, zero, tol, max_work - rough.work, tick)
        parameters = rough.parameters + change.parameters
        return change._replace(parameters=parameters, work=rough.work + change.work)


def _balancer(columns: Integers, shares: Floats) -> Balance:
    """The map that subtracts from each slot the mean over the copies of its feature."""
    shares = shares[columns]
    if len(columns) <= 80:  # On drawn graphs the time goes on calls, so make it a single one.
        return (np.eye(len(columns)) - np.equal.outer(columns, columns) * shares).dot
    return lambda values: values - np.bincount(columns, values)[columns] * shares


class _Dual:
    """The inner problem's second-order expansion at some parameters."""

    def __init__(self, problem: Agreement, parameters: Floats) -> None:
        entropy = problem.entropy
        self.problem, self.parameters = problem, parameters
        log_partitions, self.moments = problem.messages.infer(parameters)
        self.value = float(entropy.root_weights.dot(log_partitions))
        self.gradient = problem.balance(self.moments)
        if problem.target is not None:
            self.value -= float(problem.target @ (parameters * entropy.slot_weights))
            self.gradient -= problem.target

    def solve(self, damping: float) -> Floats:
        damping = max(damping, _LEAST_DAMPING)
        try:
            return self.problem.step(self.moments, self.gradient, damping)
        except np.linalg.LinAlgError:  # Rounding made a matrix indefinite.
            return self.solve(100 * damping) if damping < 1 else self.gradient
