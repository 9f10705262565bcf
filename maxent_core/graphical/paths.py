"""Johnson's two methods, as two separate computations.

Regularization solves max θ·η + α H(η) at each temperature α. The proximal method solves
max θ·η − β D(η, η′) around its previous iterate η′. Both work on the regions' parameters, which
are their log-probabilities, because moments lose the small entries at ordinary temperatures.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..checks import as_count, as_number, check_choice
from ..errors import InputError, check_limit
from ..progress import report
from ..status import Status
from .entropy import Entropy
from .inner.agreement import Agreement, Solution
from .inner.ending import Ending
from .inner.projections import IterativeScaling
from .inner.start import starting_parameters
from .model import Model, checked
from .schedules.schedule import equivalent_alphas, temperatures

MAX_PATH_ENTRIES = 30_000_000
MAX_WORK = 100_000
_ROUNDING = 16 * float(np.finfo(float).eps)
_ROUGH = 1e-5  # The residual at which a hidden step stops.
_LEAST_TOL = 1e-14

Guess = Literal["cold", "warm", "extrapolated"]
Solver = Literal["newton", "scaling"]


@dataclass(frozen=True, eq=False)
class EntropyPath:
    """One row for each step. `alphas` are the temperatures, or those equivalent to the βs.

    `values` is θ·η + constant, and `bounds` is above every assignment's score, converged or not.
    `work` counts Newton steps or sweeps; `residuals` is how far the regions still disagree.
    """

    entropy: Entropy
    alphas: Floats
    start: Floats
    moments: Floats
    values: Floats
    bounds: Floats
    work: Integers
    residuals: Floats
    statuses: tuple[Status, ...]
    parameters: Floats = field(repr=False)  # The regions', at the start and then at each step.

    @property
    def moments_from_start(self) -> Floats:
        return np.vstack([self.start, self.moments])

    @property
    def alphas_from_start(self) -> Floats:
        return np.append(np.inf, self.alphas)

    @cached_property
    def entropies(self) -> Floats:
        return self.entropy.at(self.parameters[1:])

    @property
    def displacement(self) -> Floats:
        return self.parameters[-1] - self.parameters[0]

    @property
    def converged(self) -> bool:
        return all(status is Status.CONVERGED for status in self.statuses)

    @property
    def gaps(self) -> Floats:
        """The duality gap of the linear program at each step."""
        return self.bounds - self.values


def regularized_path(
    model: Model,
    entropy: Entropy,
    alphas: ArrayLike,
    start: ArrayLike | None = None,
    *,
    guess: Guess = "extrapolated",
    solver: Solver = "newton",
    max_work: int | None = None,
    tol: float = 1e-11,
) -> EntropyPath:
    """Maximize θ·η + α H(η) for each α; with a `start` η₀, maximize θ·η − α D(η, η₀).

    `max_work` caps each step's Newton steps or sweeps, which makes the inner solves inexact.
    """
    alphas = temperatures(alphas, "α")
    inner = InnerSolver(model, entropy, guess, solver, max_work, tol)
    origin = inner.origin(start, len(alphas))
    trail, ending, reached = Trail(origin), inner.ending(), 0.0
    steps: list[Solution] = []
    for coldness in np.minimum(1 / alphas, inner.coldest).tolist():
        if coldness < reached:
            trail, ending, reached = Trail(origin), inner.ending(), 0.0
        steps.append(inner.step(origin, reached, coldness, trail, ending, len(steps) / len(alphas)))
        reached = coldness
    return _assemble(inner, alphas, origin, steps)


def proximal_path(
    model: Model,
    entropy: Entropy,
    betas: ArrayLike,
    start: ArrayLike | None = None,
    *,
    guess: Guess = "extrapolated",
    solver: Solver = "newton",
    max_work: int | None = None,
    tol: float = 1e-11,
) -> EntropyPath:
    """Maximize θ·η − β D(η, η′) for each β, where η′ is the previous iterate.

    A step's problem is set by θ, β and that iterate alone. Options are as for `regularized_path`.
    """
    betas = temperatures(betas, "β")
    inner = InnerSolver(model, entropy, guess, solver, max_work, tol)
    iterate = origin = inner.origin(start, len(betas))
    trail, ending = Trail(origin), inner.ending()
    steps: list[Solution] = []
    for length in _within(1 / betas, inner.coldest).tolist():
        steps.append(inner.step(iterate, 0.0, length, trail, ending, len(steps) / len(betas)))
        iterate = steps[-1].parameters
    return _assemble(inner, equivalent_alphas(betas), origin, steps)


def _within(lengths: Floats, limit: float) -> Floats:
    """The same steps, cut short where they would go on past `limit`."""
    lengths = np.minimum(lengths, limit)
    return np.clip(limit - np.append(0.0, lengths[:-1].cumsum()), 0.0, lengths)


def _largest(parameters: Floats) -> float:
    return float(np.maximum.reduce(abs(parameters)))


class Trail:
    """The latest solution and the rate at which it was moving, from which to guess the next."""

    def __init__(self, parameters: Floats) -> None:
        self.last = parameters
        self.slope: Floats | None = None
        self.converged = True

    def add(self, length: float, solution: Solution) -> None:
        if length > 0:
            self.slope = (solution.parameters - self.last) / length
        self.last = solution.parameters
        self.converged = solution.status is Status.CONVERGED

    def extrapolated(self, length: float, direction: Floats) -> Floats:
        return self.last + length * (direction if self.slope is None else self.slope)


class InnerSolver:
    """Solves max (centre + length·θ)·η + H(η), the inner problem of either method."""

    def __init__(
        self,
        model: Model,
        entropy: Entropy,
        guess: Guess = "extrapolated",
        solver: Solver = "newton",
        max_work: int | None = None,
        tol: float = 1e-11,
    ) -> None:
        check_entropy(model, entropy)
        check_choice(guess, "The guess", Guess)
        check_choice(solver, "The solver", Solver)
        if max_work is not None:
            max_work = as_count(max_work, "Inner work for one step", MAX_WORK, low=1)
        self.tol = max(as_number(tol, "The tolerance", 1e-300, 10), _LEAST_TOL)
        self.model, self.entropy, self.guess = model, entropy, guess
        self.max_work = max_work or (200 if solver == "newton" else 5_000)
        self.hides_steps = solver == "newton" and max_work is None
        method = Agreement if solver == "newton" else IterativeScaling
        self.problem = None if entropy.exact else method(entropy)
        self.share = entropy.share(model.theta)
        self.scale = max(_largest(self.share), 1e-250)
        self.coldest = 1e30 / self.scale  # Keeps the parameters finite.

    def ending(self) -> Ending:
        return Ending(self.entropy, self.share, self.scale, self.tol)

    def origin(self, start: ArrayLike | None, steps: int) -> Floats:
        entries = steps * len(self.share)
        check_limit("Steps × parameters", entries, MAX_PATH_ENTRIES, "Use fewer steps.")
        return starting_parameters(self.entropy, start)

    def step(
        self,
        centre: Floats,
        reached: float,
        length: float,
        trail: Trail,
        ending: Ending,
        done: float,
    ) -> Solution:
        """As `solve`, but a path that ends on the way is followed no further."""
        if self.problem is None and ending.coldness + length - reached < ending.cold:
            ending.coldness += length - reached  # A warm exact step costs no more than a call.
            return Solution(centre + length * self.share, 0, 0.0, Status.CONVERGED)
        work = 0
        pauses = self.hides_steps or self.problem is None
        while ending.split is None:
            stop = min(length, reached + ending.stride) if pauses else length
            if self.guess == "cold":
                solution = self.solve(centre, 0.0, stop, Trail(centre), done)
            else:
                solution = self.solve(centre, reached, stop, trail, done)
            solution = ending.judge(stop - reached, solution)
            if stop == length:
                return solution._replace(work=work + solution.work) if work else solution
            work, reached = work + solution.work, stop
        return ending.beyond(length - reached)._replace(work=work)

    def solve(
        self, centre: Floats, reached: float, length: float, trail: Trail, done: float
    ) -> Solution:
        """Solve at `length`, given a trail that ends at `reached`. Reports `done` as progress.

        Newton's method fails on a long jump, so it first solves for fractions of one.
        """
        if self.problem is None:
            return Solution(centre + length * self.share, 0, 0.0, Status.CONVERGED)

        def tick(*_: object) -> None:
            report("Following the path", done)

        direction, scale, work = self.share, self.scale, 0
        if self.guess == "cold" and self.hides_steps:
            # With no earlier solution to go by, the fractions are those of the whole problem.
            direction, centre, length = centre + length * direction, 0 * centre, 1.0
            trail, scale = Trail(centre), max(_largest(direction), 1.0)
        while True:
            size = _largest(trail.last)
            stop = min(length, reached + 2 * (1 + size) / scale) if self.hides_steps else length
            if trail.slope is None or (self.guess != "warm" and trail.converged):
                guess = trail.extrapolated(stop - reached, direction)
            elif reached:  # Warm: split θ between the regions as in the last solution.
                guess = centre + (trail.last - centre) * (stop / reached)
            else:  # The same, when the centre is the last solution.
                guess = centre + stop * trail.slope
            floor = _ROUNDING * (size + (stop - reached) * scale)
            tol = self.tol if stop == length else _ROUGH
            solution = self.problem.solve(
                centre + stop * direction, guess, max(tol, floor), self.max_work, tick
            )
            if solution.residual > tol and floor > tol:
                solution = self.problem.polish(solution, tol, self.max_work, tick)
            trail.add(stop - reached, solution)
            if stop == length:
                return solution._replace(work=work + solution.work) if work else solution
            work, reached = work + solution.work, stop


def check_entropy(model: Model, entropy: Entropy) -> None:
    """Refuse an entropy that was made for other features or other forbidden states."""
    if not isinstance(entropy, Entropy):
        raise InputError("Give an entropy, such as exact_entropy(model).")
    other = entropy.model
    if (checked(model).features, model.forbidden) != (other.features, other.forbidden):
        raise InputError("This entropy was made for a model on another graph. Make a new one.")


def _assemble(
    inner: InnerSolver, alphas: Floats, origin: Floats, steps: list[Solution]
) -> EntropyPath:
    model, entropy = inner.model, inner.entropy
    parameters = np.array([origin, *(step.parameters for step in steps)])
    moments = _moments(entropy, parameters, [None, *(step.moments for step in steps)])
    coldness = np.minimum(1 / alphas, inner.coldest)
    if entropy.exact:
        bounds = np.repeat(entropy.best_scores(inner.share[None]), len(steps))
    else:
        bounds = split_bounds(model, entropy, parameters[1:] - origin, coldness)
    return EntropyPath(
        entropy=entropy,
        alphas=alphas,
        start=moments[0],
        moments=moments[1:],
        values=moments[1:] @ model.theta + model.constant,
        bounds=bounds + model.constant,
        work=np.array([step.work for step in steps]),
        residuals=np.array([step.residual for step in steps]),
        statuses=tuple(step.status for step in steps),
        parameters=parameters,
    )


def _moments(entropy: Entropy, parameters: Floats, known: list[Floats | None]) -> Floats:
    """The model's moments for each row. Those that a solve found are the more accurate."""
    missing = [row for row, moments in enumerate(known) if moments is None]
    if len(missing) == len(known):
        return entropy.moments(parameters)
    by_slot = np.array([parameters[0] if moments is None else moments for moments in known])
    by_slot[missing] = entropy.slot_moments(parameters[missing])
    return entropy.averaged(by_slot)


def split_bounds(model: Model, entropy: Entropy, moves: Floats, lengths: Floats) -> Floats:
    """The bound on θ·η from each move of the parameters, taken as its length times a split of θ."""
    # Dividing by a vanishing length would only blow up the move's rounding.
    shortest = 1e-6 * abs(moves).max(axis=1) / (1 + abs(model.theta).max())
    splits = moves / np.maximum(lengths, shortest)[:, None]
    # The bound holds only if the shares add up to θ, so whatever they miss is shared out again.
    missing = -entropy.totals(splits * entropy.slot_weights)
    missing[:, : len(model.theta)] += model.theta
    splits += entropy.share(missing)
    return entropy.best_scores(splits)
