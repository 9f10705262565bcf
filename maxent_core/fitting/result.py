"""What a max-entropy fit returns."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Booleans, Floats, Seed
from ..checks import as_vector
from ..geometry.polytope import Inequality
from ..results import frame, prints
from ..solvers.ellipsoid import EllipsoidStep
from ..status import Status
from .dual import NewtonStep
from .problem import Problem

if TYPE_CHECKING:
    from pandas import DataFrame

Step = TypeVar("Step", bound=NewtonStep | EllipsoidStep)


@prints("status iterations entropy lower upper elements weights marginals notes")
@dataclass(frozen=True, eq=False)
class Fit(Generic[Step]):
    """The distribution p(S) ∝ exp(log_weights·1_S) from `max_entropy`, and how it was found.

    The symbols are Singh's: θ the target marginals, λ the log-weights, g(λ) = ln Z − λ·θ the dual,
    and η the target's distance from the boundary.

    Attributes
    ----------
    log_weights, weights, marginals : ndarray
        λ of least norm, γ = exp(λ), and their marginals. For a target on a face, λ is finite and
        leaves the other members a probability near 1e-13. For an oracle with over 500 elements and
        no `equations`, λ may not be the shortest of those that give this distribution.
    elements : tuple
        The family's, in the order of every vector.
    solution : ndarray
        λ* within the target's face. For a target inside, it is `log_weights`.
    entropy : float
        g(λ).
    lower, upper : float
        Bounds on the maximum entropy. Newton's `lower` is 0. If the ellipsoid's bounds cross, an
        oracle is worse than it says: they become 0 and m ln 2, and the status `INCONSISTENT`.
    status, converged, iterations : Status, bool, int
        How the run ended, and after how many steps.
    steps : tuple of NewtonStep or of EllipsoidStep
        The ellipsoid keeps at most 600 (fewer above 57 dimensions): the first third in a row, the
        rest evenly spaced, and the last.
    target, change, notes : ndarray, ndarray, tuple of str
        What was fitted, and how and why it differs from the request.
    tight : tuple of Inequality
        Those that the request meets exactly.
    margin, norm, norm_bound : float
        η, ‖λ*‖ and m/η, within the target's face.
    basis : ndarray, shape (m, d)
        Hull coordinates z stand for λ = basis @ z.
    radius, iteration_bound : float, int, or None
        The ellipsoid's R, and 2d² ln(R√m/tol).
    ball_holds_optimum : bool or None
        Whether the ellipsoid's first ball holds λ*: proved, refuted, or None if unknown.
    oracle, tol, level : oracle, float, float, or None
        What the ellipsoid asked, the gap that it sought, and the level τ if it had one.

    Methods
    -------
    sample, to_frame
        Random members, and a table.
    dual
        g at any points.

    Examples
    --------
    >>> fit = mx.max_entropy(mx.SpanningTrees(nx.complete_graph(3)), [0.67] * 3)
    >>> round(fit.entropy, 4), fit.notes
    (1.0986, ('The marginals missed the polytope by rounding, and were moved by at most 0.0033.',))
    """

    problem: Problem = field(repr=False)
    solution: Floats
    marginals: Floats
    entropy: float
    lower: float
    upper: float
    status: Status
    steps: tuple[Step, ...] = field(repr=False)
    radius: float | None = None
    iteration_bound: int | None = None
    ball_holds_optimum: bool | None = None
    oracle: Any = field(default=None, repr=False)
    tol: float | None = field(default=None, repr=False)
    level: float | None = field(default=None, repr=False)
    log_weights: Floats = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "log_weights", self.problem.lift(self.solution))

    @property
    def elements(self) -> tuple[Any, ...]:
        return self.problem.counter.elements

    @property
    def converged(self) -> bool:
        return self.status is Status.CONVERGED

    @property
    def iterations(self) -> int:
        """The steps taken. A long run keeps only some of them in `steps`."""
        return self.steps[-1].index

    @property
    def weights(self) -> Floats:
        """γ = exp(λ), which overflows to ∞ above λ = 709."""
        with np.errstate(over="ignore"):
            return np.exp(self.log_weights)

    @property
    def target(self) -> Floats:
        """The marginals that were fitted: those asked for, unless `notes` say otherwise."""
        return self.problem.target

    @property
    def change(self) -> Floats:
        """`target` less the marginals asked for."""
        return self.problem.target - self.problem.requested

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence for each thing that was done to the target."""
        return self.problem.notes

    @property
    def tight(self) -> tuple[Inequality, ...]:
        """The inequalities that the marginals asked for meet exactly, if any."""
        return self.problem.tight

    @property
    def basis(self) -> Floats:
        """The steps of an ellipsoid are in hull coordinates z, which stand for λ = basis @ z."""
        return self.problem.basis

    @cached_property
    def margin(self) -> float:
        """η: the target's distance from the boundary (of its face), or a lower bound on it."""
        return self.problem.margin()

    @property
    def norm(self) -> float:
        """The length of `solution`, which tends to ‖λ*‖ as the run converges."""
        return float(np.linalg.norm(self.solution))

    @property
    def norm_bound(self) -> float:
        """m/η, which ‖λ*‖ cannot exceed."""
        return len(self.solution) / self.margin if self.margin else math.inf

    def to_frame(self) -> DataFrame:
        """A row for each element.

        Returns
        -------
        pandas.DataFrame
            target, marginal, weight and log_weight. A column can be passed wherever a vector can.

        Examples
        --------
        >>> fit = mx.max_entropy(mx.Subsets(["a", "b"]), {"b": 0.1, "a": 0.9})
        >>> fit.to_frame()["weight"].round(2).to_dict()
        {'a': 3.0, 'b': 0.33}
        """
        columns = {
            "target": self.target,
            "marginal": self.marginals,
            "weight": self.weights,
            "log_weight": self.log_weights,
        }
        return frame("element", self.elements, columns)

    def sample(self, size: int, rng: Seed = 0) -> Booleans:
        """Independent samples of the fitted distribution, for any family or exact oracle.

        Parameters
        ----------
        size : int
            How many.
        rng : int or numpy.random.Generator
            A seed or a generator.

        Returns
        -------
        ndarray of bool, shape (size, m)
            One member a row.

        Examples
        --------
        >>> mx.max_entropy(mx.Subsets(["a", "b"]), [0.9, 0.1]).sample(10_000).mean(axis=0).round(1)
        array([0.9, 0.1])
        """
        return self.problem.counter.sample(self.solution, size, rng)

    def dual(self, points: ArrayLike) -> Any:
        """g(λ) = ln Z(λ) − λ·θ, for level sets.

        Parameters
        ----------
        points : array_like, shape (..., d)
            In hull coordinates z, for λ = basis @ z.

        Returns
        -------
        float, or ndarray for a batch

        Examples
        --------
        >>> fit = mx.max_entropy(mx.Subsets(["a", "b"]), [0.9, 0.1])
        >>> fit.dual([[0], fit.log_weights @ fit.basis]).round(3)
        array([0.693, 0.325])
        """
        at = as_vector(points, self.basis.shape[1], "hull coordinates", batch=True) @ self.basis.T
        return self.problem.counter.log_partition(at) - at @ self.target
