"""Scale a non-negative matrix until its rows and columns sum to 1."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..checks import as_count, as_number, as_vector, check_choice
from ..errors import check_limit
from ..labels import axis_labels
from ..progress import report
from ..results import frame, prints
from ..solvers.newton import newton
from ..status import Status
from .potential import Point, Potential, normalized_rows
from .support import Obstacle, find_obstacle, log_entries

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_RECORDED_NUMBERS = 20_000_000

# Newton's method needs few steps from a cold start while the logarithms span no more than this.
_EASY_SPAN = 50.0
_COOLING = 4.0

Method = Literal["auto", "newton", "sinkhorn"]
Record = Callable[[Floats, Point], None]


@prints("value error log_column_factors")
@dataclass(frozen=True)
class ScalingStep:
    """One iterate of a scaling.

    Attributes
    ----------
    log_column_factors, value : ndarray, float
        y and f(y).
    error : float
        The largest distance of a column's sum from 1.

    Examples
    --------
    >>> round(mx.scale_matrix([[3, 1], [3, 1]]).steps[0].error, 9)
    0.5
    """

    log_column_factors: Floats
    value: float
    error: float


@prints("status error log_capacity scaled steps notes")
@dataclass(frozen=True)
class Scaling:
    """The result of `scale_matrix`: scaledᵢⱼ = aᵢⱼ·exp(log_row_factorsᵢ + log_column_factorsⱼ).

    Attributes
    ----------
    scaled, error : ndarray, float
        Rows sum to 1, and columns to within `error` of 1.
    log_capacity : float
        f at the last step: an upper bound if the run did not converge.
    log_row_factors, log_column_factors : ndarray
    status, converged : Status, bool
        Whether `error` reached the tolerance.
    obstacle : Obstacle or None
        Why no exact scaling exists. The default method then gives the limit, and the factors apply
        to the entries that do not vanish. The textbook methods only approach it.
    notes : tuple of str
        The obstacle's reason, if there is one.
    steps : tuple of ScalingStep
    labels : pair of tuple or None
        Those of the rows and of the columns, if the matrix was a data frame.
    method : str
    log_entries : ndarray
        The logarithms of the matrix that was given.

    Methods
    -------
    matrix_at, value_at, to_frame
        The matrix at a step, f anywhere, and a labelled table.

    Examples
    --------
    >>> limit = mx.scale_matrix([[1, 1], [0, 1]])
    >>> limit.scaled, limit.obstacle.rows
    (array([[1., 0.], [0., 1.]]), (1,))
    """

    scaled: Floats
    log_capacity: float
    log_row_factors: Floats
    log_column_factors: Floats
    error: float
    status: Status
    obstacle: Obstacle | None
    steps: tuple[ScalingStep, ...] = field(repr=False)
    method: str = field(repr=False)
    log_entries: Floats = field(repr=False)
    _logs: Floats = field(repr=False)  # Without the entries that vanish, if the method drops them.
    labels: tuple[tuple[object, ...] | None, ...] = field(default=(None, None), repr=False)

    @property
    def notes(self) -> tuple[str, ...]:
        return (self.obstacle.reason,) if self.obstacle else ()

    @property
    def converged(self) -> bool:
        return self.status is Status.CONVERGED

    def to_frame(self) -> DataFrame:
        """The scaled matrix.

        Returns
        -------
        pandas.DataFrame
            With the rows and columns of the frame that was given, or else numbered from 0.

        Examples
        --------
        >>> mx.scale_matrix([[1, 3], [3, 1]]).to_frame()
              0     1
        0  0.25  0.75
        1  0.75  0.25
        """
        rows, columns = (labels or range(len(self.scaled)) for labels in self.labels)
        return frame(None, rows, {}, self.scaled, columns)

    def matrix_at(self, step: int) -> Floats:
        """The matrix at one iterate.

        Parameters
        ----------
        step : int
            An index of `steps`.

        Returns
        -------
        ndarray, shape (n, n)
            Its rows sum to 1.

        Examples
        --------
        >>> mx.scale_matrix([[3, 1], [1, 1]]).matrix_at(0)
        array([[0.75, 0.25], [0.5 , 0.5 ]])
        """
        return normalized_rows(self._logs + self.steps[step].log_column_factors)[0]

    def value_at(self, points: ArrayLike) -> Floats:
        """f(y) = Σᵢ ln Σⱼ aᵢⱼ exp(yⱼ) − Σⱼ yⱼ.

        Parameters
        ----------
        points : array_like, shape (..., n)
            One y or a batch.

        Returns
        -------
        ndarray, shape (...)

        Examples
        --------
        >>> np.exp(mx.scale_matrix([[3, 1], [1, 1]]).value_at([[0, 0]]))
        array([8.])
        """
        points = as_vector(points, self.labels[1] or len(self._logs), "log-factors", batch=True)
        log_sums = normalized_rows(self._logs + points[..., None, :])[1]
        return (log_sums - points).sum(axis=-1)


def scale_matrix(
    matrix: ArrayLike,
    method: str = "auto",
    tol: float = 1e-10,
    max_steps: int = 1000,
    *,
    log: bool = False,
) -> Scaling:
    """Multiply the rows and columns of a matrix until all sum to 1.

    It minimizes the convex function

        f(y) = Σᵢ ln Σⱼ aᵢⱼ exp(yⱼ) − Σⱼ yⱼ,

    whose gradient is the column sums, less 1, once each row is divided by its sum. The infimum of f
    is the logarithm of the capacity of A.

    Parameters
    ----------
    matrix : array_like, shape (n, n)
        Non-negative.
    method : {"auto", "sinkhorn", "newton"}
        From y = 0, "sinkhorn" divides the columns by their sums, then the rows, and "newton" takes
        damped Newton steps. "auto" is much faster: Sinkhorn's steps with momentum while they gain
        much, then Newton's. It first scales very uneven entries at lower powers, for a start.
    tol : float
        How far a column's sum may be from 1.
    max_steps : int
    log : bool
        Whether `matrix` holds logarithms, with −inf for a zero: for entries that would underflow.
        What a sparse matrix does not store is a zero either way.

    Returns
    -------
    Scaling

    Raises
    ------
    NoMatchingError
        If there is no perfect matching, so that the capacity is 0.

    Examples
    --------
    >>> scaling = mx.scale_matrix([[1, 2], [2, 1]])
    >>> scaling.scaled.round(3), round(np.exp(scaling.log_capacity))
    (array([[0.333, 0.667], [0.667, 0.333]]), 9)
    """
    logs = given = log_entries(matrix, log)
    check_choice(method, "The method", Method)
    tol = as_number(tol, "The tolerance", 1e-300, 10)
    max_steps = as_count(max_steps, "Steps", np.inf)
    check_limit(
        "Steps × columns", max_steps * max(len(logs), 20), MAX_RECORDED_NUMBERS, "Use fewer steps."
    )
    lowest = logs.min()
    obstacle = find_obstacle(logs > -np.inf) if lowest == -np.inf else None
    if obstacle and method == "auto":
        logs = np.where(obstacle.vanishing, -np.inf, logs)

    moderate = lowest >= -_EASY_SPAN and logs.max() <= _EASY_SPAN
    shifted, tops, origin = logs, np.zeros(len(logs)), np.zeros(len(logs))
    if not moderate:
        shifted, tops, origin = _shifted(logs, guess=method == "auto")
    potential, offset = Potential(shifted, moderate), float(tops.sum() - origin.sum())
    steps: list[ScalingStep] = []

    def record(y: Floats, point: Point) -> None:
        steps.append(ScalingStep(origin + y, offset + point.value, point.error))
        _report(y, point)

    y, point, status = _descend(potential, method, tol, max_steps, record)
    if potential.exact:
        scaled, log_sums = point.matrix(), -np.log(point.left)
    else:
        scaled, log_sums = normalized_rows(shifted + y)
    factors = -tops - log_sums, origin + y
    return Scaling(
        scaled,
        steps[-1].value,
        *factors,
        point.error,
        status,
        obstacle,
        tuple(steps),
        method,
        given,
        logs,
        (axis_labels(matrix, 0), axis_labels(matrix, 1)),
    )


def _shifted(logs: Floats, guess: bool) -> tuple[Floats, Floats, Floats]:
    """Wide logarithms made small, to keep rounding small; what each row lost and column gained."""
    origin = _first_guess(logs - logs.max(axis=1, keepdims=True)) if guess else np.zeros(len(logs))
    shifted = logs + origin
    tops = shifted.max(axis=1)
    shifted -= tops[:, None]
    return shifted, tops, origin


def _descend(
    potential: Potential, method: str, tol: float, max_steps: int, record: Record
) -> tuple[Floats, Point, Status]:
    """Sinkhorn's steps, Newton's, or Sinkhorn's far cheaper ones for as long as they gain much."""
    y = np.zeros(len(potential.logs))
    point, before, step = potential(y), math.inf, 0
    move, length, momentum = y, 1.0, 0.0
    while method == "sinkhorn" or (method == "auto" and (step < 8 or point.error < 0.6 * before)):
        record(y, point)
        if point.error <= tol or step == max_steps:
            return y, point, Status.CONVERGED if point.error <= tol else Status.OUT_OF_STEPS
        if method == "auto" and step == 4 and point.error < min(before, 0.1):
            # Polyak's momentum, tuned to the rate seen so far, saves about half of the steps.
            root = math.sqrt(1 - point.error / before)
            length, momentum = 4 / (1 + root) ** 2, ((1 - root) / (1 + root)) ** 2
        move = momentum * move - length * np.log(point.column_sums)
        y = y + move
        point, before, step = potential(y), point.error, step + 1
    run = newton(potential, y, tol, max_steps - step, record)
    return run.point, run.expansion, run.status


def _first_guess(logs: Floats) -> Floats:
    """Roughly scale ever higher powers of the entries, each from the answer for the last."""
    y = -logs.max(axis=0)
    logs = logs + y
    span = -logs.min(where=logs > -np.inf, initial=-1.0)
    guess = np.zeros(len(y))
    for stage in range(math.ceil(math.log(span / _EASY_SPAN, _COOLING)), 0, -1):
        potential = Potential(logs / _COOLING**stage + guess)
        guess = _COOLING * (guess + _descend(potential, "auto", 0.1, 100, _report)[0])
    return y + guess


def _report(_: Floats, point: Point) -> None:
    report("Scaling the matrix", min(max(-math.log10(point.error + 1e-10) / 10, 0.0), 1.0))
