"""The ellipsoid method for a convex function, with a factor of the shape matrix.

An ellipsoid is {centre + factor @ u : ‖u‖ ≤ 1}. While it holds the minimizer, the value at a point
less the gradient's reach over the ellipsoid bounds the minimum from below, so the gap is certified.

`ellipsoid_steps` is the method. `gap_closed` and `hunt_ended` are stopping rules, and `run_until`
drives the one by the other. Whether the first ball holds the minimizer is for the caller to prove.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dasum, daxpy, ddot, dgemm

from ..arrays import Floats
from ..errors import check_limit
from ..progress import report
from ..results import prints
from ..status import Status

MAX_STEPS = 5_000_000
MAX_DIMENSION = 500
_KEPT_STEPS = 600
_KEPT_FLOATS = 4_000_000
_SHALLOWEST = 0.7  # A cut of depth −1/d removes nothing. We ask for −0.7/d or deeper.
_ROUNDING = 16 * float(np.finfo(float).eps)
_NOISY = 1e-9  # An oracle with more error than this may be slow, so each step is reported.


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


@prints("index feasible value lower upper depth log_volume centre")
@dataclass(slots=True)  # Freezing it would cost a tenth of a step's time.
class EllipsoidStep:
    """One cut. It keeps the points x with gradient·(x − centre) ≤ −depth·‖factorᵀ gradient‖.

    Attributes
    ----------
    index : int
    centre, factor, next_centre, next_factor : ndarray
        The ellipsoid {centre + factor @ u : ‖u‖ ≤ 1} in hull coordinates, before and after the cut.
        The last step's next ellipsoid is its own.
    query : ndarray
        The centre, unless noise forced a look elsewhere.
    feasible : bool
        In a fit, False if the query left a `CountingOracle`'s first ball. Then nothing was counted,
        and `value` is the distance outside.
    value, error, gradient, marginals
        The oracle's answer. Its value is right to within `error`.
    depth : float
        0 for a cut through the centre.
    log_volume : float
        Relative to the first ball.
    lower, upper, best
        Bounds on the optimum, and the best query and answer, with this step's answer included.
    obstacle : Status or None
        Why no cut can be made.

    Examples
    --------
    >>> trees = mx.SpanningTrees(nx.complete_graph(3))
    >>> fit = mx.max_entropy(trees, [0.8, 0.7, 0.5], "ellipsoid", deep_cuts=False)
    >>> print(np.exp(fit.steps[1].log_volume).round(3))
    0.77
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
    error: float
    best: tuple[Floats, Cut] | None
    obstacle: Status | None


StoppingRule = Callable[[EllipsoidStep], Status | None]


def check_dimension(dimension: int) -> None:
    check_limit("Dimension of an ellipsoid", dimension, MAX_DIMENSION, "Use Newton's method.")


def iteration_bound(dimension: int, radius: float, smallest: float) -> int:
    """How many cuts, each leaving at most e^(−1/2d), take one ball's volume below another's."""
    return math.ceil(2 * dimension**2 * math.log(max(radius / smallest, 1)))


def ellipsoid_steps(
    oracle: Oracle, centre: Floats, radius: float, deep: bool = True, level: float = math.inf
) -> Iterator[EllipsoidStep]:
    """Cut down a ball for as long as a cut can be made.

    A `deep` cut discards all that the tangent puts above the best value seen, or above `level`.
    """
    size = len(centre)
    factor, log_volume = np.asfortranarray(radius * np.eye(size)), 0.0
    shallowest = -_SHALLOWEST / max(size, 1)
    known = _Evidence(deep, level)
    for index in count():
        query, cut = centre, oracle(centre, factor)
        image, width, depth = known.add(cut, query, centre, factor)
        if depth < shallowest:
            for query in _other_queries(centre, factor):
                cut = oracle(query, factor)
                image, width, depth = known.add(cut, query, centre, factor)
                if depth >= shallowest:
                    break
        value, gradient, marginals, feasible, error, _, _ = cut
        step = EllipsoidStep(
            index, centre, factor, query, feasible, value, gradient, marginals, depth, log_volume,
            known.lower, known.upper, centre, factor, error + known.rounding, known.best, None,
        )  # fmt: skip
        # Exact cuts end when rounding hides the values, noisy ones when it hides their moves.
        least = _ROUNDING * math.hypot(*gradient) * math.hypot(*centre) if error else known.rounding
        if not (shallowest <= depth < 1 and width > least):
            noisy = error or (known.best and known.best[1].error)  # A cut outside counts nothing.
            step.obstacle = Status.NOISE if noisy else Status.STALLED
            yield step
            return
        along = size * (1 - depth) / (size + 1)
        sideways = size * math.sqrt((1 - depth * depth) / (size * size - 1)) if size > 1 else along
        axis = factor.dot(image)
        step.next_centre = centre = daxpy(axis, centre.copy(), size, (along - 1) / width)
        scale = (along - sideways) / (width * width)
        step.next_factor = factor = dgemm(scale, axis, image, sideways, factor, 0, 1)
        log_volume += math.log(along * sideways ** (size - 1))
        yield step


def gap_closed(tol: float) -> StoppingRule:
    """Stop when the bounds are within `tol`."""
    return lambda step: Status.CONVERGED if step.upper - step.lower <= tol else None


def hunt_ended(level: float, least_log_volume: float) -> StoppingRule:
    """Stop at a point at or below `level`, or when nothing or too little volume is left."""

    def rule(step: EllipsoidStep) -> Status | None:
        if step.upper <= level:
            return Status.FOUND
        if step.feasible and step.value - step.error <= level:  # too near the level to tell
            return Status.NOISE if step.best and step.best[1].error else Status.STALLED
        if step.log_volume < least_log_volume or (step.obstacle and step.lower >= level):
            return Status.NO_LION
        return None

    return rule


def run_until(
    steps: Iterable[EllipsoidStep], rule: StoppingRule, max_steps: int, tol: float
) -> tuple[Status, tuple[EllipsoidStep, ...]]:
    """How the run ended, and the steps that were kept. `tol` is the gap that progress aims at.

    Bounds that cross are left as they are: the ball or an answer was wrong, so they prove nothing.
    """
    history, first_gap = _History(), math.inf
    for step in steps:
        index, gap = step.index, step.upper - step.lower
        status = Status.INCONSISTENT if gap < 0 else rule(step) or step.obstacle
        if status or index == max_steps:
            break
        if not index % history.stride:
            history.add(step)
        if not index % 16 or step.error > _NOISY:
            first_gap = gap if first_gap == math.inf else first_gap
            left = math.log1p(gap / tol) / math.log1p(max(first_gap / tol, 1))
            report("Cutting ellipsoids", max(index / max_steps, 1 - left))
    history.add(replace(step, next_centre=step.centre, next_factor=step.factor))
    return status or Status.OUT_OF_STEPS, tuple(history.steps)


class _Evidence:
    """What the answers so far prove of the minimum over the first ball."""

    def __init__(self, deep: bool, level: float) -> None:
        self.deep, self.level, self.hunting = deep, level, level < math.inf
        self.lower, self.upper, self.rounding = -math.inf, math.inf, 0.0
        self.best: tuple[Floats, Cut] | None = None
        self._best_score = math.inf

    def add(
        self, cut: Cut, query: Floats, centre: Floats, factor: Floats
    ) -> tuple[Floats, float, float]:
        """Take in an answer. Returns factorᵀ gradient, its length, and the depth of a safe cut."""
        value, gradient, _, feasible, error, spread, slack = cut
        image, size = gradient.dot(factor), len(centre)
        width = math.sqrt(ddot(image, image)) if size else 0.0
        if spread and size:
            slack += spread * float(np.linalg.norm(factor, 2) + np.linalg.norm(centre - query))
        if query is not centre:
            slack += float(gradient @ (query - centre))
        if feasible:
            self.rounding = rounding = _ROUNDING * (abs(value) + (dasum(query) if size else 0.0))
            least, most = value - error - rounding, value + error + rounding
            # Noise hides the small differences of value near the optimum before the gradient's.
            score = math.hypot(*gradient) + spread if error and not self.hunting else most
            if score < self._best_score:
                self.best, self._best_score = (query, cut), score
            if most < self.upper:
                self.upper = most
            lower = least - slack - width
            excess = least - (self.level if self.hunting else self.upper)
            excess = excess if self.deep and excess > 0 else 0.0
        else:
            self.rounding, excess = 0.0, value
            lower = math.inf if excess - slack > width else -math.inf  # Nothing feasible is left.
        if lower > self.lower:
            # A hunt discards what is above its level, so the ellipsoid says nothing of that.
            self.lower = min(lower, self.level)
        if not width:
            return image, width, -1.0 if spread and size else 0.0
        return image, width, (excess - slack) / width


def _other_queries(centre: Floats, factor: Floats) -> Iterator[Floats]:
    """Where to look if noise drowns the gradient at the centre: out along the longest axes."""
    axes, lengths, _ = np.linalg.svd(factor)
    for axis in (axes * lengths).T[:2]:
        for share in 0.7 / len(centre), 1.0:
            yield from (centre + share * axis, centre - share * axis)


class _History:
    """Recorded steps in bounded memory: the first third in a row, the rest evenly spaced."""

    def __init__(self) -> None:
        self.steps: list[EllipsoidStep] = []
        self.stride = 1

    def add(self, step: EllipsoidStep) -> None:
        room = min(max(_KEPT_FLOATS // (1 + 2 * step.factor.size), 9), _KEPT_STEPS)
        if len(self.steps) == room:
            self.stride *= 2
            early = room // 3
            self.steps = [s for s in self.steps if s.index < early or not s.index % self.stride]
        self.steps.append(step)
