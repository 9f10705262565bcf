"""Counting implies optimization: the max-entropy distribution with given marginals."""

import math
from contextlib import suppress
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..checks import as_count, as_number, as_vector, check_choice
from ..errors import InputError
from ..families.family import Family
from ..families.oracles import CountingOracle, RandomOracle
from ..solvers.ellipsoid import MAX_STEPS, Cut, Oracle, check_dimension, ellipsoid, iteration_bound
from ..status import Status
from .dual import BelowZero
from .problem import Problem, locate, on_hull, presumed_inside
from .result import Fit

Method = Literal["newton", "ellipsoid"]
Source = Family | CountingOracle | RandomOracle

_NEWTON_STEPS = 200
_TRIAL_STEPS = 40
_ELLIPSOID_STEPS = 1_000_000


def max_entropy(
    family: Source,
    marginals: ArrayLike,
    method: Method = "newton",
    tol: float = 1e-10,
    *,
    max_steps: int | None = None,
    pull: float | None = None,
    deep_cuts: bool = True,
    radius: float | None = None,
    level: float | None = None,
) -> Fit:
    """Maximize H(p) subject to E[1_S] = θ, by minimizing g(λ) = ln Σ_S exp(λ·1_S) − λ·θ.

    `family` may be an oracle. `tol` bounds the marginals' error for Newton, and the certified gap
    in g for the ellipsoid. A target on the boundary is fitted on its face or, given `pull` = ε,
    moved to ε·centre + (1 − ε)·θ. A target outside raises `OutsideError`.

    The ellipsoid starts from a ball of `radius` m/η. Given a `level` τ, it hunts for any λ with
    g(λ) ≤ τ.
    """
    if not isinstance(family, Source):
        raise InputError("Expected a family, such as SpanningTrees(graph), or an oracle.")
    check_choice(method, "The method", Method)
    requested = as_vector(marginals, len(family.elements), "marginals")
    tol = as_number(tol, "The tolerance", 1e-16, 10)
    pull = pull if pull is None else as_number(pull, "The pull", 1e-9, 1)
    radius = radius if radius is None else as_number(radius, "The radius", 1e-6, 1e15)
    level = level if level is None else as_number(level, "The level τ", -1e15, 1e15)
    if max_steps is None:
        max_steps = _NEWTON_STEPS if method == "newton" else _ELLIPSOID_STEPS
    max_steps = as_count(max_steps, "Steps", MAX_STEPS)
    try:
        if method == "ellipsoid":
            problem = _problem(family, requested, pull)
            return _by_ellipsoid(family, problem, tol, max_steps, deep_cuts, radius, level)
        if radius is not None or level is not None:
            raise InputError('A radius or a level needs method="ellipsoid".')
        if isinstance(family, RandomOracle) or (
            isinstance(family, CountingOracle) and family.error
        ):
            raise InputError('Newton\'s method needs exact counts. Use method="ellipsoid".')
        fit = _if_inside(family, requested, tol, max_steps) if isinstance(family, Family) else None
        return fit or _by_newton(_problem(family, requested, pull), tol, max_steps)
    except BelowZero:
        raise InputError(
            "No distribution has these marginals: g falls below 0, which no entropy does."
        ) from None


def _problem(source: Source, requested: Floats, pull: float | None) -> Problem:
    if isinstance(source, CountingOracle):
        if pull is not None:
            raise InputError("A pull needs a family: counts alone do not show the boundary.")
        return on_hull(source, requested)
    return locate(source if isinstance(source, Family) else source.family, requested, pull)


def _if_inside(family: Family, requested: Floats, tol: float, max_steps: int) -> Fit | None:
    """Newton's fit, if it proves the target interior. That saves searching the polytope."""
    with suppress(BelowZero):
        if problem := presumed_inside(family, requested):
            fit = _by_newton(problem, tol, min(max_steps, _TRIAL_STEPS))
            finished = fit.iterations < _TRIAL_STEPS
            if finished and problem.dual().is_inside(fit.solution):
                return fit
    return None


def _by_newton(problem: Problem, tol: float, max_steps: int) -> Fit:
    run, steps = problem.dual().minimize(tol, min(max_steps, _NEWTON_STEPS))
    solution = run.point - problem.across @ (problem.across.T @ run.point)
    value = max(run.expansion.value, 0.0)
    return _fit(problem, solution, run.expansion.marginals, value, 0.0, value, run.status, steps)


def _by_ellipsoid(
    source: Source,
    problem: Problem,
    tol: float,
    max_steps: int,
    deep: bool,
    radius: float | None,
    level: float | None,
) -> Fit:
    size, dimension = len(problem.target), len(problem.target) - problem.across.shape[1]
    check_dimension(dimension)
    radius, certain = _start_radius(problem, radius)
    lion = tol / math.sqrt(max(size, 1))  # g is √m-Lipschitz
    oracle = _dual_oracle(source, problem, radius)
    run = ellipsoid(oracle, np.zeros(dimension), radius, tol, max_steps, deep, level, lion)
    if run.upper < -1e-6:
        raise BelowZero
    status, lower = run.status, max(run.lower, 0.0) if level is None else run.lower
    if not certain and status is not Status.FOUND:
        status, lower = Status.RADIUS_TOO_SMALL, 0.0
    best = problem.basis @ run.point, run.cut.marginals, max(min(run.cut.value, run.upper), 0.0)
    bound = iteration_bound(dimension, radius, lion)
    return _fit(problem, *best, lower, max(run.upper, 0.0), status, run.steps, radius, bound)


def _start_radius(problem: Problem, radius: float | None) -> tuple[float, bool]:
    """The radius to use, and whether that ball is sure to hold λ*."""
    counter = problem.counter
    if isinstance(counter, Family):
        safe = len(problem.target) / max(problem.margin(), 1e-14) or 1.0
        if radius is None or radius >= safe:
            return radius or safe, True
    elif counter.error:
        if radius is None:
            raise InputError("Approximate counts cannot reveal the margin η. Pass radius = m/η.")
        return radius, True
    run = problem.dual().minimize(1e-11, _NEWTON_STEPS)[0]
    norm = float(np.linalg.norm(run.point))
    radius = radius or 2 * norm + 1
    return radius, norm < radius and run.residual < 1e-9


def _dual_oracle(source: Source, problem: Problem, radius: float) -> Oracle:
    """g and its gradient in hull coordinates, with the counting oracle's errors."""
    basis, counter = problem.basis, problem.counter
    target = problem.target @ basis

    def exact(point: Floats, _: Floats) -> Cut:
        log_partition, marginals = counter.weigh(basis.dot(point))
        value = log_partition - float(point.dot(target))
        return Cut(value, marginals.dot(basis) - target, marginals)

    if isinstance(source, Family):
        return exact
    if isinstance(source, RandomOracle) and isinstance(counter, Family):
        source = source.on(counter)
    estimate = source.estimate

    def approximate(point: Floats, _: Floats) -> Cut:
        # A user's function may overflow far out, where the ball itself gives a cut for free.
        if isinstance(source, CountingOracle) and (norm := math.hypot(*point)) > radius:
            return Cut(norm - radius, point / norm, problem.target, feasible=False)
        log_partition, marginals, error, spread = estimate(basis @ point)
        value = log_partition - float(point @ target)
        return Cut(value, marginals @ basis - target, marginals, True, error, spread)

    return approximate


def _fit(problem: Problem, solution: Floats, marginals: Floats, *rest: Any) -> Fit:
    log_weights = problem.face.lift(solution) if problem.face else solution
    return Fit(problem, solution, log_weights, np.clip(marginals, 0, 1), *rest)
