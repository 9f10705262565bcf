"""The inner problem of both paths: make the regions agree.

Minimize Σ w_r Φ_r(c_r + λ_r / w_r) over multipliers λ that sum to zero on every feature.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, Protocol
from weakref import WeakKeyDictionary

import numpy as np

from ...arrays import Floats, Integers
from ...solvers.newton import largest, newton
from ...status import Status
from ..inference.messages import Messages
from ..regions import Entropy
from .newton_steps import DenseStep, ReducedStep, SparseStep, Step
from .system import Linear

_LEAST_DAMPING = 1e-13  # Covariances carry rounding errors near 1e-16.
_FEW_SLOTS, _FEW_SLOTS_REDUCED = 44, 100
_NEAR = 1e-2
_COSTLY = 2e6  # operations
_NOISY = 1e-8  # Below this residual the damping is there to quiet rounding, as only a ridge does.
_QUICK_STEPS = 4  # A solve that takes more is in trouble, and is damped with more care.
_RESIDUAL = attrgetter("residual")
_free_steps: WeakKeyDictionary[Entropy, dict[type[Step], Step]] = WeakKeyDictionary()

Tick = Callable[[], None]  # Called between iterations, to report progress.


class InnerSolver(Protocol):
    """What a path's `solver` must do: minimize a smooth convex function.

    Each step of a path minimizes the dual Σ w_r Φ_r(c_r + λ_r / w_r), where Φ_r is a region's log
    partition function. Its gradient is how far the regions' moments disagree. The path measures
    that for itself, so a solver cannot pass off a poor answer as converged.

    A solver may have two attributes more: `budget`, its work for one step (5,000 by default), and
    `needs_short_steps`, to have a long step split into hidden shorter ones.

    Methods
    -------
    minimize

    Examples
    --------
    >>> from scipy.optimize import minimize
    >>> class QuasiNewton:
    ...     def minimize(self, dual, start, tol, max_work):
    ...         def both(x):
    ...             point = dual(x)
    ...             return point.value, point.gradient
    ...         options = {"gtol": tol, "maxiter": max_work}
    ...         run = minimize(both, start, jac=True, method="BFGS", options=options)
    ...         return dual(run.x), run.nit
    >>> model = mx.Model({(0,): 1.0, (1,): 0.5, (0, 1): -2.0})
    >>> entropy = mx.edgewise_entropy(model)
    >>> mx.regularized_path(model, entropy, [1, 0.5], solver=QuasiNewton(), tol=1e-6).converged
    True
    """

    def minimize(
        self, dual: Dual, start: Floats, tol: float, max_work: int
    ) -> tuple[DualPoint, int]:
        """Bring every entry of the dual's gradient within `tol`.

        Parameters
        ----------
        dual : callable
            `dual(multipliers)` is a point with a `value`, a `gradient`, and `solve(damping)`,
            which gives (Hessian + damping)⁻¹ gradient.
        start : ndarray
            The first multipliers.
        tol : float
            The size of gradient to reach.
        max_work : int
            The most iterations to take.

        Returns
        -------
        point, work
            The last result of `dual`, and the number of iterations taken.

        Examples
        --------
        >>> class Descent:
        ...     def minimize(self, dual, x, tol, max_work):
        ...         work = 0
        ...         while abs((point := dual(x)).gradient).max() > tol and work < max_work:
        ...             x, work = x - point.gradient, work + 1
        ...         return point, work
        >>> model = mx.Model({(0,): 1.0, (0, 1): -2.0})
        >>> mx.proximal_path(model, mx.edgewise_entropy(model), [1], solver=Descent()).converged
        True
        """


class Newton:
    """Damped Newton's method as an inner solver.

    A `thrifty` one leaves the values unread while it converges, ends on an old factorization, and
    damps a hard solve by softening its tables. Its arithmetic is free to change. The other's last
    bits place the starts of version 1 scenes.
    """

    budget = 200
    needs_short_steps = True

    def __init__(self, thrifty: bool = False) -> None:
        self.thrifty, self.near = thrifty, _NEAR if thrifty else 0.0

    def minimize(
        self, dual: Dual, start: Floats, tol: float, max_work: int
    ) -> tuple[DualPoint, int]:
        dual.goal = tol if self.thrifty else 0.0
        run = newton(dual.at_balanced, start, tol, max_work, None, self.near, _RESIDUAL)
        return run.expansion, run.steps


class Solution(NamedTuple):
    """The regions' parameters after an inner solve, and how that went."""

    parameters: Floats
    work: int
    residual: float
    status: Status
    moments: Floats | None = None  # By slot, if the solve found them. `residual` is theirs.
    settled: Floats | None = None  # Past a path's end: smaller parameters with the same moments.

    def after(self, work: int) -> Solution:
        """The same solution, with some earlier work counted in."""
        return self._replace(work=work + self.work) if work else self


class Agreement:
    """The inner problem of one entropy. With a `target`, the regions must agree with that too."""

    def __init__(
        self, entropy: Entropy, target: Floats | None = None, solver: InnerSolver | None = None
    ) -> None:
        self.entropy, self.solver = entropy, solver or Newton()
        self.thrifty = isinstance(self.solver, Newton) and self.solver.thrifty
        pinned = np.arange(len(entropy.copies)) < (0 if target is None else len(target))
        self._pinned = pinned
        self.balance = _balancer(entropy.slot_columns, np.where(pinned, 0.0, 1 / entropy.copies))
        self.weights = None if (entropy.slot_weights == 1).all() else entropy.slot_weights
        self.target = None
        if target is not None:
            self.target = np.append(target, np.zeros((~pinned).sum()))[entropy.slot_columns]

    @cached_property
    def newton_step(self) -> Step:
        """With no target it depends on the entropy alone, whose paths then share it."""
        entropy, free = self.entropy, self.target is None
        kind: type[Step] = SparseStep
        if len(entropy.cliques) == len(entropy.weights):
            if self.thrifty and free and len(entropy.slot_columns) <= _FEW_SLOTS_REDUCED:
                kind = ReducedStep
            elif len(entropy.slot_columns) <= _FEW_SLOTS:
                kind = DenseStep
        known = _free_steps.setdefault(entropy, {}) if free else {}
        if kind not in known:
            known[kind] = kind(entropy, self._pinned, self.balance)
        return known[kind]

    def solve(
        self, centre: Floats, guess: Floats, tol: float, max_work: int, tick: Tick = lambda: None
    ) -> Solution:
        """Move from `centre` to agreement, starting as near to `guess` as the constraint allows."""
        move = guess - centre
        start = self.balance(move if self.weights is None else move * self.weights)
        return self._minimize(Dual(self, self.entropy.messages, centre, tick), start, tol, max_work)

    def polish(self, rough: Solution, tol: float, max_work: int, tick: Tick) -> Solution:
        """Go on below the rounding of large parameters, by solving for a small change to them."""
        zero = np.zeros_like(rough.parameters)
        dual = Dual(self, self.entropy.messages.around(rough.parameters), zero, tick)
        change = self._minimize(dual, zero.copy(), tol, max_work - rough.work)
        return change._replace(parameters=rough.parameters + change.parameters).after(rough.work)

    def _minimize(self, dual: Dual, start: Floats, tol: float, max_work: int) -> Solution:
        end, work = self.solver.minimize(dual, start, tol, max_work)
        if (residual := end.residual) <= tol:
            status = Status.CONVERGED
        else:
            status = Status.OUT_OF_STEPS if work >= max_work else Status.STALLED
        return Solution(end.parameters, work, residual, status, end.moments)


def _balancer(columns: Integers, shares: Floats) -> Linear:
    """The map that subtracts from each slot the mean over the copies of its feature."""
    shares = shares[columns]
    if len(columns) <= 80:  # On drawn graphs the time goes on calls, so make it a single one.
        return (np.eye(len(columns)) - np.equal.outer(columns, columns) * shares).dot
    return lambda values: values - np.bincount(columns, values)[columns] * shares


@dataclass(slots=True)
class Dual:
    """The function that an inner solver minimizes."""

    problem: Agreement
    messages: Messages
    centre: Floats
    tick: Tick
    goal: float = 0.0  # A factorization is kept for a step that should reach this residual.
    kept: Linear | None = None
    kept_below: float = 0.0
    tries: int = 0

    def __call__(self, multipliers: Floats) -> DualPoint:
        self.tick()
        return self.at_balanced(self.problem.balance(multipliers))

    def at_balanced(self, multipliers: Floats) -> DualPoint:
        """For multipliers that are known to sum to zero on every feature."""
        if (weights := self.problem.weights) is not None:
            multipliers = multipliers / weights
        return DualPoint(self, self.centre + multipliers)


class DualPoint:
    """The dual's second-order expansion at some parameters of the regions."""

    __slots__ = ("_log_partitions", "dual", "gradient", "moments", "parameters", "residual")

    def __init__(self, dual: Dual, parameters: Floats) -> None:
        self.dual, self.parameters, problem = dual, parameters, dual.problem
        self._log_partitions, self.moments = dual.messages.infer_lazily(parameters, problem.thrifty)
        self.gradient = problem.balance(self.moments)
        if problem.target is not None:
            self.gradient -= problem.target
        self.residual = largest(self.gradient)

    @property
    def value(self) -> float:
        entropy, target = self.dual.problem.entropy, self.dual.problem.target
        value = float(entropy.root_weights.dot(self._log_partitions()))
        if target is not None:
            value -= float(target @ (self.parameters * entropy.slot_weights))
        return value

    def solve(self, damping: float) -> Floats:
        dual = self.dual
        if dual.kept is None or not self.residual < dual.kept_below:
            dual.tick()
            damping = max(damping, _LEAST_DAMPING)
            moments, ridge = self.moments, damping
            dual.tries += 1
            if dual.problem.thrifty and self.residual > _NOISY:
                if dual.tries > _QUICK_STEPS:
                    moments, ridge = self._softened(damping), max(damping * 1e-6, _LEAST_DAMPING)
                elif self.residual < _NEAR:  # After a good guess, a ridge only slows the steps.
                    ridge = max(damping / 100, _LEAST_DAMPING)
            try:
                dual.kept = dual.problem.newton_step.factor(moments, ridge)
            except np.linalg.LinAlgError:  # Rounding made a matrix indefinite.
                return self.solve(100 * damping) if damping < 1 else self.gradient
        # A second step on it divides the residual nearly as much as the first did.
        # A costly one is worth a third.
        goal = dual.goal * (1e4 if dual.problem.newton_step.operations > _COSTLY else 1)
        dual.kept_below = min((goal * self.residual / 4) ** 0.5, self.residual / 100)
        return dual.kept(self.gradient)

    def _softened(self, damping: float) -> Floats:
        """The moments once each state gains a mass that falls as the square of its lost score.

        A cold step fails by reviving states that were all but impossible. A ridge holds them all
        back alike. This holds back the nearest most, as an interior-point method would.
        """
        softer, mass = self.dual.messages.around(self.parameters), min(3 * damping, 3e-3)
        tables = self.dual.messages.collect(self.parameters, hard=False)[1]
        for table, losses in zip(tables, softer.barred, strict=True):
            table += mass / (1 - np.maximum(losses, -1e100) / 10) ** 2
            np.log(table / table.sum(axis=0), out=losses)
        return softer.infer(np.zeros_like(self.parameters))[1]
