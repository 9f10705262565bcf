"""Following a path from one inner problem to the next: predict the solution, then correct it."""

import math
from typing import Literal

import numpy as np

from ...arrays import Floats
from ...checks import as_count, as_number, check_choice
from ...progress import report
from ...solvers.newton import largest
from ...status import Status
from ..regions import Entropy
from .agreement import Agreement, InnerSolver, Newton, Solution
from .ending import Ending
from .projections import IterativeScaling

MAX_WORK = 100_000
_ROUNDING = 16 * float(np.finfo(float).eps)
_ROUGH = 1e-5  # The residual at which a hidden step stops.
_LEAST_TOL = 1e-14
_SHORTEST = 1e-5
_MOST_BEND = 0.3
_NODES = 5
_LEAST_SPACING = 1.04
_MOST_AMPLIFIED = 1_000

Guess = Literal["cold", "warm", "extrapolated", "curved"]
SolverName = Literal["newton", "scaling"]


class WarmStart:
    """The latest solution and the rate at which it was moving, from which to guess the next."""

    def __init__(self, parameters: Floats, offset: float = 0.0) -> None:
        self.last, self.place = parameters, offset  # The distance travelled, plus the offset.
        self.slope: Floats | None = None
        self.converged = True

    def add(self, length: float, solution: Solution) -> None:
        self.place += length
        if length > _SHORTEST * self.place:  # A shorter step's change may be all noise.
            self.slope = (solution.parameters - self.last) / length
        self.last = solution.parameters
        self.converged = solution.status is Status.CONVERGED

    def guess(
        self, centre: Floats, direction: Floats, reached: float, stop: float, extrapolate: bool
    ) -> Floats:
        """The solution at centre + stop·direction, when the latest was at `reached`."""
        if self.slope is None:
            return self.last + (stop - reached) * direction
        if extrapolate and self.converged:
            return self.last + (stop - reached) * self.slope
        if reached:  # Split θ between the regions as the latest solution does.
            return centre + (self.last - centre) * (stop / reached)
        return centre + stop * self.slope  # The same, when the centre is the latest solution.


class CurvedStart(WarmStart):
    """Guesses on a curve through the last few solutions, from the distances between them.

    At distance t along the path, the curve is u times a polynomial in 1/u, for u = t + `offset`.
    Like the parameters, that is smooth when hot and becomes a straight line when cold.
    """

    def __init__(self, parameters: Floats, offset: float) -> None:
        super().__init__(parameters, offset)
        self.nodes, self.newest, self.straight = [offset], 0, False
        self.solutions = np.zeros((_NODES, len(parameters)))
        self.solutions[0] = parameters

    def add(self, length: float, solution: Solution) -> None:
        super().add(length, solution)
        nodes, self.straight = self.nodes, not solution.work
        if not self.converged:
            nodes[:], self.newest = [self.place], 0
        elif len(nodes) == 1 or nodes[self.newest] > _LEAST_SPACING * nodes[self.newest - 1]:
            self.newest = (self.newest + 1) % _NODES  # Otherwise it replaces a crowded one.
        nodes[self.newest : self.newest + 1] = [self.place]
        self.solutions[self.newest] = solution.parameters

    def guess(
        self, centre: Floats, direction: Floats, reached: float, stop: float, extrapolate: bool
    ) -> Floats:
        line = super().guess(centre, direction, reached, stop, extrapolate)
        if self.straight:  # The last guess needed no work, so the bend is gone or nearly.
            return line
        nodes, place, weights = self.nodes, self.place + (stop - reached), []
        warmths = [place / node - 1 for node in nodes]
        if not (product := math.prod(warmths)) or not 2 < len(nodes) == len(set(warmths)):
            return line
        for own in warmths:  # Lagrange's weights.
            divisor = 1.0
            for other in warmths:
                divisor *= other - own or own
            weights.append((own + 1) * product / divisor)
        if not sum(map(abs, weights)) < _MOST_AMPLIFIED:
            return line
        curve = np.array(weights).dot(self.solutions[: len(nodes)])
        # Where no state feels them the parameters wander, and an unbounded bend would feed on that.
        if (bend := curve - line).dot(bend) < _MOST_BEND**2:
            return curve
        return line + np.minimum(np.maximum(bend, -_MOST_BEND), _MOST_BEND)


class Continuation:
    """Solves max (centre + length·θ)·η + H(η) for one length after another."""

    def __init__(
        self,
        entropy: Entropy,
        theta: Floats,
        guess: Guess = "curved",
        solver: SolverName | InnerSolver = "newton",
        max_work: int | None = None,
        tol: float = 1e-11,
    ) -> None:
        check_choice(guess, "The guess", Guess)
        curved = guess == "curved" and max_work is None
        if isinstance(solver, str | type) or not hasattr(solver, "minimize"):
            check_choice(solver, "The solver, unless it has a minimize method,", SolverName)
            solver = Newton(curved) if solver == "newton" else IterativeScaling(entropy)
        if max_work is not None:
            max_work = as_count(max_work, "Inner work for one step", MAX_WORK, low=1)
        self.tol = max(as_number(tol, "The tolerance", 1e-300, 10), _LEAST_TOL)
        self.entropy, self.guess, self.curved = entropy, guess, curved and not entropy.exact
        self.max_work = max_work or getattr(solver, "budget", 5_000)
        self.hides_steps = max_work is None and getattr(solver, "needs_short_steps", False)
        if not entropy.exact:
            self.problem = Agreement(entropy, solver=solver)
        self.share = entropy.share(theta)
        self.scale = max(largest(self.share), 1e-250)
        self.longest = 1e30 / self.scale  # Keeps the parameters finite.
        self.progress = 1.0

    def restart(self, origin: Floats) -> None:
        """Begin a path at these parameters."""
        self.warm_start = (CurvedStart if self.curved else WarmStart)(origin, 2 / self.scale)
        self.ending = Ending(self.entropy, self.share, self.scale, self.tol)

    def step(self, centre: Floats, reached: float, length: float) -> Solution:
        """As `solve`, but a path that ends on the way is followed no further."""
        self._tick()
        ending, work = self.ending, 0
        pauses = self.hides_steps or self.entropy.exact
        while ending.split is None:
            stop = min(length, reached + ending.stride) if pauses else length
            solution = ending.judge(stop - reached, self.solve(centre, reached, stop))
            if stop == length:
                return solution.after(work)
            work, reached = work + solution.work, stop
        return ending.beyond(length - reached).after(work)

    def solve(self, centre: Floats, reached: float, length: float) -> Solution:
        """Solve at `length`. The warm start is the solution at `reached`."""
        if self.entropy.exact:
            return Solution(centre + length * self.share, 0, 0.0, Status.CONVERGED)
        if self.guess != "cold":
            return self._follow(centre, self.share, self.scale, reached, length)
        if not self.hides_steps:
            self.warm_start = WarmStart(centre)
            return self._follow(centre, self.share, self.scale, 0.0, length)
        # With no earlier solution to go by, the hidden steps are fractions of the whole problem.
        whole, zero = centre + length * self.share, 0 * centre
        self.warm_start = WarmStart(zero)
        return self._follow(zero, whole, max(largest(whole), 1.0), 0.0, 1.0)

    def _follow(
        self, centre: Floats, direction: Floats, scale: float, reached: float, length: float
    ) -> Solution:
        """Newton's method fails on a long jump, so a hidden step at most triples the parameters."""
        warm, work = self.warm_start, 0
        while True:
            size = largest(warm.last)
            stop = min(length, reached + 2 * (1 + size) / scale) if self.hides_steps else length
            solution = self._correct(
                centre + stop * direction,
                warm.guess(centre, direction, reached, stop, self.guess != "warm"),
                self.tol if stop == length else _ROUGH,
                _ROUNDING * (size + (stop - reached) * scale),
            )
            warm.add(stop - reached, solution)
            if stop == length:
                return solution.after(work)
            work, reached = work + solution.work, stop

    def _correct(self, centre: Floats, guess: Floats, tol: float, rounding: float) -> Solution:
        """Solve as far as the parameters' rounding allows, and then polish."""
        solution = self.problem.solve(centre, guess, max(tol, rounding), self.max_work, self._tick)
        stuck = solution.status is Status.STALLED and self.hides_steps  # A hub sums more rounding.
        if solution.residual > tol and (rounding > tol or stuck):
            return self.problem.polish(solution, tol, self.max_work, self._tick)
        return solution

    def _tick(self) -> None:
        report("Following the path", self.progress)
