"""What every baseline returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Integers
from ..checks import as_number
from ..graphical.factors import Variable
from ..graphical.model import Model, state_chances
from ..results import frame, prints
from ..status import Status
from .membership import realizable

if TYPE_CHECKING:
    from pandas import DataFrame


@prints("method status objectives bounds scores moments")
@dataclass(frozen=True, eq=False)
class Trace:
    """The course of one method. Arrays have a row for each step: an iteration or a temperature.

    Attributes
    ----------
    method : str
        Its name, as in a legend.
    model : Model
    alphas : ndarray
        The temperature, or the barrier's weight. It is 0 for MPLP and subgradient descent.
    start : ndarray
        The moments before the first step, at the first temperature.
    moments : ndarray
        In the order of `model.features`. They need not lie in any polytope: see `realizable`.
    moments_from_start : ndarray
        The same with one row more, the start, in front.
    values : ndarray
        θ·η + constant.
    objectives : ndarray
        What the method optimizes, in units of score. For propagation and mean field, dividing by
        α gives Bethe's estimate of ln Z and a lower bound on it. For MPLP and subgradient descent
        these are the `bounds`.
    bounds : ndarray
        An upper bound on the LP value, and so on every score, valid at every step. It is ∞ for
        propagation and mean field, which give none.
    scores : ndarray
        The best score so far of the assignments that give each variable its likeliest state. No
        search is added, so it is −∞ for as long as these are forbidden.
    assignment : dict or None
        The assignment with the last of those scores, if it is allowed.
    work : ndarray
        The sweeps that each step took. A sweep is the arithmetic of sending a message from every
        hyperedge to each of its variables. A Newton step costs one, and its linear solve besides.
    statuses : tuple of Status
        For a temperature, how its run ended. For an iteration, how the run would have ended there.
    status : Status
        That of the last iteration, or of the first temperature that fell short.
    converged : bool
        Whether `status` is `CONVERGED`. Each method says what that proves.

    Methods
    -------
    marginal, realizable, to_frame

    Examples
    --------
    >>> trace = mx.mplp(mx.Model({(0,): 1.0, (1,): 0.5, (0, 1): -2.0}))
    >>> trace
    Trace
      method      MPLP
      status      CONVERGED: reached its tolerance
      objectives  [1]
      bounds      [1]
      scores      [1]
      moments     1 × 3 array
    >>> trace.assignment
    {0: 1, 1: 0}
    """

    method: str
    model: Model
    alphas: Floats
    moments_from_start: Floats
    objectives: Floats
    bounds: Floats
    work: Floats
    statuses: tuple[Status, ...]
    status: Status
    guesses: Integers | None = field(default=None, repr=False)  # If not the moments' likeliest.

    def to_frame(self) -> DataFrame:
        """A row for each step, from 1.

        Returns
        -------
        pandas.DataFrame
            alpha, value, objective, bound, score, work and status, then each moment, as in
            "P(a, b)".

        Examples
        --------
        >>> model = mx.Model({("a",): 1.0, ("a", "b"): -2.0})
        >>> mx.mean_field(model, [1, 0.1]).to_frame()["score"].to_dict()
        {1: 1.0, 2: 1.0}
        """
        columns = {
            "alpha": self.alphas,
            "value": self.values,
            "objective": self.objectives,
            "bound": self.bounds,
            "score": self.scores,
            "work": self.work,
            "status": [status.name for status in self.statuses],
        }
        steps = range(1, len(self.work) + 1)
        return frame("step", steps, columns, self.moments, self.model.headings())

    def marginal(self, variable: Variable) -> Floats:
        """The probability of each state of one variable, at each step.

        Parameters
        ----------
        variable : hashable
            One of `model.variables`.

        Returns
        -------
        ndarray
            Steps × states.

        Examples
        --------
        >>> model = mx.Model.from_factors({("a",): [0, 1, 0.5]})
        >>> mx.mean_field(model, [1, 0.1]).marginal("a").round(2)
        array([[0.19, 0.51, 0.31],
               [0.  , 0.99, 0.01]])
        """
        return state_chances(self.model, variable, self.moments)

    def realizable(self, step: int = -1) -> bool | None:
        """Whether a step's moments are in the marginal polytope, to within 1e-6.

        Parameters
        ----------
        step : int
            A row of `moments`.

        Returns
        -------
        bool or None
            None if it is not known, which happens only beyond 4,096 assignments.

        Examples
        --------
        >>> triangle = mx.max_cut_model(nx.cycle_graph(3))
        >>> trace = mx.belief_propagation(triangle, [2, 0.5])
        >>> trace.realizable(0), trace.realizable(1)
        (True, False)
        """
        row = as_number(step, "The step", -len(self.work), len(self.work) - 1)
        return realizable(self.model, self.moments[int(row)])

    @property
    def start(self) -> Floats:
        return self.moments_from_start[0]

    @property
    def moments(self) -> Floats:
        return self.moments_from_start[1:]

    @property
    def values(self) -> Floats:
        return self.moments @ self.model.theta + self.model.constant

    @property
    def converged(self) -> bool:
        return self.status is Status.CONVERGED

    @property
    def scores(self) -> Floats:
        return np.maximum.accumulate(self._decoded[1])

    @property
    def assignment(self) -> dict[Variable, int] | None:
        guesses, scores = self._decoded
        best = dict(zip(self.model.variables, guesses[scores.argmax()].tolist(), strict=True))
        return best if scores.max() > -np.inf else None

    @cached_property
    def _decoded(self) -> tuple[Integers, Floats]:
        guesses = self.guesses
        if guesses is None:
            guesses = np.array([self.model.marginals(row).argmax(axis=1) for row in self.moments])
        changed = np.append(True, (guesses[1:] != guesses[:-1]).any(axis=1))
        scores = np.array([self.model.score_of(states) for states in guesses[changed]])
        return guesses, scores[changed.cumsum() - 1]


def first_failure(statuses: tuple[Status, ...]) -> Status:
    """The status of a run over several temperatures."""
    return next((s for s in statuses if s is not Status.CONVERGED), Status.CONVERGED)
