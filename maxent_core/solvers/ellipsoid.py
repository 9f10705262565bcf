"""The ellipsoid method for a convex function, with a factor of the shape matrix.

An ellipsoid is {centre + factor @ u : ‖u‖ ≤ 1}. While it holds the minimizer, the value at a point
less the gradient's reach over the ellipsoid bounds the minimum from below, so the gap is certified.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dasum, daxpy, ddot, dgemm

from ..arrays import Floats
from ..errors import check_limit
from ..progress import report
from ..status import Status

MAX_STEPS = 5_000_000
MAX_DIMENSION = 500
_KEPT_STEPS = 600
_KEPT_FLOATS = 4_000_000
_SHALLOWEST = 0.7  # A cut of depth −1/d removes nothing. We ask for −0.7/d or deeper.
_ROUNDING = 16 * np.finfo(float).eps


class Cut(NamedTuple):
    """An oracle's answer at a query point.

    At a `feasible` point the value is right to within `error`, and the gradient to within `spread`
    in any direction. Apart from that, the linear function that they give is too high by at most
    `slack`. At any other point, `value` is the excess of the constraint with normal `gradient`.
    """

    value: float
    gradient: Floats
    marginals: Floats
    feasible: bool = True
    error: float = 0.0
    spread: float = 0.0
    slack: float = 0.0


Oracle = Callable[[Floats, Floats], Cut]  # of the query point and the ellipsoid's factor


@dataclass(frozen=True)
class EllipsoidStep:
    """One cut. It keeps the points x with gradient·(x − centre) ≤ −depth·‖factorᵀ gradient‖.

    `query` is the centre, unless noise forced a look elsewhere. The bounds include this step's
    answer, and `log_volume` is relative to the first ball. The last step's next ellipsoid is its
    own.
    """

    index: int
    centre: Floats
    factor: Floats
    query: Floats
    feasible: bool
    value: float
    gradient: Floats
    marginals: Floats
    depth: float
    log_volume: float
    lower: float
    upper: float
    next_centre: Floats
    next_factor: Floats


@dataclass(frozen=True)
class EllipsoidRun:
    """The best point seen with the answer there, bounds on the minimum, and the kept steps."""

    point: Floats
    cut: Cut
    lower: float
    upper: float
    status: Status
    steps: tuple[EllipsoidStep, ...]


def check_dimension(dimension: int) -> None:
    check_limit("Dimension of an ellipsoid", dimension, MAX_DIMENSION, "Use Newton's method.")


def iteration_bound(dimension: int, radius: float, smallest: float) -> int:
    """How many cuts, each leaving at most e^(−1/2d), take one ball's volume below another's."""
    return math.ceil(2 * dimension**2 * math.log(max(radius / smallest, 1)))


def ellipsoid(
    oracle: Oracle,
    centre: Floats,
    radius: float,
    tol: float,
    max_steps: int,
    deep: bool = True,
    level: float | None = None,
    lion: float = 0.0,
) -> EllipsoidRun:
    """Minimize over a ball until the gap is at most `tol`, cutting at the best value seen.

    Given a `level`, hunt instead for a point at or below it, until the ellipsoid is empty or has
    less volume than a ball of radius `lion`. That ball is taken to be worth `tol` in value.
    """
    size = len(centre)
    factor = np.asfortranarray(radius * np.eye(size))
    lower, upper, log_volume, first_gap = -math.inf, math.inf, 0.0, math.inf
    least_volume = size * math.log(lion / radius) if level is not None and size else -math.inf
    shallowest = -_SHALLOWEST / max(size, 1)
    history, best, best_score = _History(size), None, math.inf
    ceiling = math.inf if level is None else level
    for index in range(max_steps + 1):
        query, others = centre, None
        while True:
            value, gradient, marginals, feasible, error, spread, slack = cut = oracle(query, factor)
            image = gradient.dot(factor)
            width = math.sqrt(ddot(image, image)) if size else 0.0
            if spread and size:
                slack += spread * float(np.linalg.norm(factor, 2) + np.linalg.norm(centre - query))
            if others:
                slack += float(gradient @ (query - centre))
            excess = value
            if feasible:
                # Noise hides the small differences of value near the optimum before the gradient's.
                score = math.hypot(*gradient) + spread if error and level is None else value + error
                if score < best_score:
                    best, best_score = (query, cut), score
                upper = min(upper, value + error)
                rounding = _ROUNDING * (abs(value) + (dasum(query) if size else 0.0))
                lower = max(lower, value - error - rounding - slack - width)
                excess = value - error - rounding - (upper if level is None else level)
                excess = excess if deep and excess > 0 else 0.0
            depth = (excess - slack) / (width or math.inf)
            if depth >= shallowest:
                break
            others = others or _other_queries(centre, factor)
            if (other := next(others, None)) is None:
                break
            query = other

        status = None
        if level is None:
            if upper - lower <= tol:
                status = Status.CONVERGED
            elif feasible and width < rounding and not error:
                status = Status.STALLED
        elif upper <= level:
            status = Status.FOUND
        elif feasible and value - error <= level:
            status = Status.NOISE
        elif log_volume < least_volume or depth >= 1 or not (width or slack):
            status, lower = Status.NO_LION, max(lower, level - tol)
        if status is None and not (shallowest <= depth < 1 and width):
            status = Status.NOISE if error else Status.STALLED
        elif status is None and index == max_steps:
            status = Status.OUT_OF_STEPS

        now = index, centre, factor, query, feasible, value, gradient, marginals, depth, log_volume
        if status is None:
            along = size * (1 - depth) / (size + 1)
            across = size * math.sqrt((1 - depth * depth) / (size**2 - 1)) if size > 1 else along
            axis = factor.dot(image)
            centre = daxpy(axis, centre.copy(), size, (along - 1) / width)
            factor = dgemm((along - across) / (width * width), axis, image, across, factor, 0, 1)
            log_volume += math.log(along * across ** (size - 1))
        if status or not index % history.stride:
            history.add((*now, min(lower, upper, ceiling), upper, centre, factor))
        if status:
            break
        if spread or not index % 16:
            first_gap = upper - lower if first_gap == math.inf else first_gap
            left = math.log1p(max(upper - lower, 0) / tol) / math.log1p(max(first_gap / tol, 1))
            report("Cutting ellipsoids", max(index / max_steps, 1 - left))
    assert status is not None
    steps = tuple(EllipsoidStep(*fields) for fields in history.steps)
    return EllipsoidRun(*(best or (query, cut)), steps[-1].lower, upper, status, steps)


def _other_queries(centre: Floats, factor: Floats) -> Iterator[Floats]:
    """Where to look if noise drowns the gradient at the centre: out along the longest axes."""
    axes, lengths, _ = np.linalg.svd(factor)
    for axis in (axes * lengths).T[:2]:
        for share in 0.7 / len(centre), 1.0:
            yield from (centre + share * axis, centre - share * axis)


class _History:
    """Recorded steps in bounded memory: the first third in a row, the rest evenly spaced."""

    def __init__(self, dimension: int) -> None:
        self.steps: list[tuple] = []  # the fields of each step, its index first
        self.stride = 1
        self.room = min(max(_KEPT_FLOATS // (1 + 2 * dimension**2), 9), _KEPT_STEPS)

    def add(self, step: tuple) -> None:
        if len(self.steps) == self.room:
            self.stride *= 2
            early = self.room // 3
            self.steps = [s for s in self.steps if s[0] < early or not s[0] % self.stride]
        self.steps.append(step)
