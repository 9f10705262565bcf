"""The ellipsoid method on the dual g, and the proof that its first ball holds λ*."""

import math
from dataclasses import replace
from itertools import islice
from typing import cast

import numpy as np
from scipy.linalg.blas import ddot, dgemv

from ..arrays import Floats
from ..errors import InputError
from ..families.family import Family
from ..oracles.protocol import Complete
from ..progress import report
from ..solvers.ellipsoid import (
    Cut,
    EllipsoidStep,
    Oracle,
    check_dimension,
    ellipsoid_steps,
    gap_closed,
    hunt_ended,
    iteration_bound,
    run_until,
)
from ..status import Status
from .dual import NEWTON_STEPS, BelowZero
from .problem import Problem
from .result import Fit


def by_ellipsoid(
    source: Complete,
    problem: Problem,
    tol: float,
    max_steps: int,
    deep: bool,
    radius: float | None,
    level: float | None,
) -> Fit[EllipsoidStep]:
    size, dimension = len(problem.target), len(problem.target) - problem.hull_normals.shape[1]
    check_dimension(dimension)
    radius, holds = _first_ball(problem, radius, max_steps)
    # g is within `tol` of its minimum up to twice this far from λ*, as its curvature is at most
    # m/4. So a ball of good points, with this radius, lies in the first even if λ* is at its rim.
    smallest = min(tol, 2) / math.sqrt(max(size, 1))
    oracle, origin = dual_oracle(source, problem, radius), np.zeros(dimension)
    cuts = ellipsoid_steps(oracle, origin, radius, deep, math.inf if level is None else level)
    least_log_volume = dimension * math.log(smallest / radius)
    rule = gap_closed(tol) if level is None else hunt_ended(level, least_log_volume)
    status, steps = run_until(cuts, rule, max_steps, tol)
    last = steps[-1]
    if last.upper < -1e-6:
        raise BelowZero
    if not holds:
        found = level is not None and last.upper <= level
        status = Status.FOUND if found else Status.RADIUS_TOO_SMALL
    steps = _with_proved_bounds(steps, status, holds, size, None if level is None else level - tol)
    assert last.best, "the first query is feasible"
    point, answer = last.best
    lower, upper = max(steps[-1].lower, 0.0), max(steps[-1].upper, 0.0)
    entropy = min(max(answer.value, lower), upper)  # A noisy value may miss the proved bounds.
    return Fit(
        problem,
        problem.basis @ point,
        answer.marginals.clip(0, 1),
        entropy,
        lower,
        upper,
        status,
        steps,
        radius,
        iteration_bound(dimension, radius, smallest),
        holds,
        source,
        tol,
        level,
    )


def _with_proved_bounds(
    steps: tuple[EllipsoidStep, ...],
    status: Status,
    holds: bool | None,
    size: int,
    ruled_out: float | None,
) -> tuple[EllipsoidStep, ...]:
    """Withdraws bounds that rest on a wrong ball or a wrong oracle, and adds a failed hunt's."""
    if not holds:
        return tuple(replace(step, lower=0.0) for step in steps)
    if status is Status.INCONSISTENT:
        return tuple(replace(step, lower=0.0, upper=size * math.log(2)) for step in steps)
    if status is Status.NO_LION and ruled_out is not None:
        return (*steps[:-1], replace(steps[-1], lower=max(steps[-1].lower, ruled_out)))
    return steps


def _first_ball(
    problem: Problem, radius: float | None, max_steps: int
) -> tuple[float, bool | None]:
    """The radius to use, and whether that ball holds λ*: proved, refuted, or None if unknown."""
    counter = problem.counter
    if counter.polytope:
        safe = len(problem.target) / max(problem.margin(), 1e-14) or 1.0
        if radius is None or radius >= safe:
            return radius or safe, True
    elif not counter.exact:
        if radius is None:
            raise InputError("Approximate counts cannot reveal the margin η. Pass radius = m/η.")
        return radius, _cuts_leave_the_rim(counter, problem, radius, max_steps) or None
    near = problem.dual().minimize(1e-13, NEWTON_STEPS)[0].expansion
    norm = float(np.linalg.norm(near.log_weights @ problem.basis))
    radius, doubt = radius or 2 * norm + 1, near.distance_to_optimum()
    return radius, norm < radius if abs(radius - norm) > doubt else None


def _cuts_leave_the_rim(source: Complete, problem: Problem, radius: float, max_steps: int) -> bool:
    """Whether cuts trap the ball's lowest point strictly inside it. By convexity that is λ*."""
    origin = np.zeros(problem.basis.shape[1])
    if not len(origin):
        return True
    steps = ellipsoid_steps(dual_oracle(source, problem, radius), origin, radius)
    for step in islice(steps, max_steps + 1):
        report("Checking the first radius", 1 - 0.999**step.index)
        if step.lower > step.upper:
            break
        if np.linalg.norm(step.centre) + np.linalg.norm(step.factor, 2) < (1 - 1e-9) * radius:
            return True
    return False


def dual_oracle(source: Complete, problem: Problem, radius: float) -> Oracle:
    """g and its gradient in hull coordinates, with the counting oracle's errors."""
    basis, counter = np.asfortranarray(problem.basis), problem.counter
    target = problem.target @ basis
    count = counter.log_partition_and_marginals

    def exact(point: Floats, _: Floats) -> Cut:
        log_partition, marginals = count(basis.dot(point))
        if not len(point):  # BLAS takes no empty vectors.
            return Cut(log_partition, point, marginals)
        gradient = dgemv(1.0, basis, marginals, -1.0, target, 0, 1, 0, 1, 1)  # basisᵀ μ − target
        return Cut(log_partition - ddot(point, target), gradient, marginals)

    if hasattr(source, "for_face"):
        source = source.for_face(cast(Family, counter))
    if (estimate := getattr(source, "estimate", None)) is None:
        return exact
    unknown = np.full(len(problem.target), np.nan)

    def approximate(point: Floats, _: Floats) -> Cut:
        # A user's function may overflow far out, where the ball itself gives a cut for free.
        if not counter.polytope and (norm := math.hypot(*point)) > radius:
            return Cut(norm - radius, point / norm, unknown, feasible=False)
        log_partition, marginals, error, spread = estimate(basis @ point)
        value = log_partition - float(point @ target)
        return Cut(value, marginals @ basis - target, marginals, True, error, spread)

    return approximate
