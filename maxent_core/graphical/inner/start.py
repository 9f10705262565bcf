"""From a start η₀ to the regions' parameters there, −∇H(η₀)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...errors import InputError, check_limit
from ...solvers.newton import DenseExpansion, newton
from ...status import Status
from ..regions import Entropy
from .agreement import Agreement, Solution

MAX_EXACT_START_FEATURES = 2_000
_INSIDE = "The start must lie strictly inside this entropy's polytope"


def starting_parameters(entropy: Entropy, start: ArrayLike | None) -> Floats:
    """The parameters at `start`, or where the entropy is greatest."""
    zero = np.zeros(len(entropy.slot_columns))
    model = entropy.model
    if start is None:
        if entropy.exact or not model.allowed:
            return zero
        run = Agreement(entropy).solve(zero, zero, 1e-12, 200)
        if run.status is not Status.CONVERGED:
            entropy.polytope.solve()  # Raises if the zeros leave no point at all.
        return run.parameters
    target = model.vector(start, "moments of the start")
    _check_tables(entropy, target)
    fit = _exact_fit(entropy, target) if entropy.exact else _relaxed_fit(entropy, target)
    near = fit(zero, 1e-12, 200)
    if near.residual > 1e-10:
        raise InputError(f"{_INSIDE}, but it is outside. Move it toward the centre.")
    # On the boundary the parameters are infinite, so every further step moves them as far again.
    polished = fit(near.parameters, 1e-15, 6).parameters
    if not model.allowed and abs(polished - near.parameters).max() > 2:
        raise InputError(f"{_INSIDE}, but it is on the boundary. Move it toward the centre.")
    return polished


def _check_tables(entropy: Entropy, target: Floats) -> None:
    """Name the hyperedge at fault, where there is one."""
    model = entropy.model
    for scopes, tables in model.tables(target):
        lowest = tables.min(axis=1)
        if (faults := lowest < -1e-10 if model.allowed else lowest <= 0).any():
            row = faults.argmax()
            raise InputError(
                f"{_INSIDE}, but it gives a state of {model.describe(scopes[row])} the "
                f"probability {lowest[row]:.3g}. Move it toward the centre."
            )


_Fit = Callable[[Floats, float, int], Solution]


def _relaxed_fit(entropy: Entropy, target: Floats) -> _Fit:
    pinned = np.arange(len(entropy.copies)) < len(target)
    entropy.check_covariances(pinned | (entropy.copies > 1), "Leave out the start.")
    problem = Agreement(entropy, target)
    return lambda guess, tol, max_work: problem.solve(0 * guess, guess, tol, max_work)


def _exact_fit(entropy: Entropy, target: Floats) -> _Fit:
    advice = "Start from the uniform distribution, or use a relaxed entropy."
    check_limit(
        "Features for a start with exact entropy", len(target), MAX_EXACT_START_FEATURES, advice
    )

    def expand(point: Floats) -> DenseExpansion:
        """Φ(λ) − η₀·λ. Wide cliques have too many subsets to invert, so this Hessian is dense."""
        log_partitions, moments = entropy.messages.infer(parameters := np.append(point, 0.0))
        value = float(log_partitions.sum() - target @ point)
        return DenseExpansion(value, moments[:-1] - target, lambda: entropy.covariance(parameters))

    def fit(guess: Floats, tol: float, max_work: int) -> Solution:
        run = newton(expand, guess[:-1], tol, max_work)
        return Solution(np.append(run.point, 0.0), run.steps, run.residual, run.status)

    return fit
