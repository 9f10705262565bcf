"""Running an iteration until it may stop. The methods themselves only say how to take a step."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..checks import as_count, as_floats, as_number
from ..errors import InputError, check_limit
from ..graphical.model import Model, score_tolerance, typical_weight
from ..graphical.polytope import LocalPolytope
from ..graphical.schedules.schedule import temperatures
from ..progress import report
from ..status import Status
from .graph import MAX_ENTRIES, FactorGraph
from .trace import Trace, first_failure

MAX_STEPS = 100_000
_USUAL_STEPS = 1_000
_BATCH_ENTRIES = 200_000
_AT_LP_VALUE = 1e-6  # Of a typical weight, for each variable.


def as_alphas(alphas: ArrayLike, graph: FactorGraph) -> tuple[Floats, bool]:
    """The temperatures, and whether there is just one, given as a number."""
    given = as_floats(alphas, "temperatures")
    listed = temperatures(np.atleast_1d(given), "α")
    for extreme in listed.min(), listed.max():
        as_number(float(extreme), "A temperature", 1e-30, 1e30)
    entries = len(listed) * len(graph.scores)
    check_limit("Temperatures × table entries", entries, MAX_ENTRIES, "Use fewer temperatures.")
    return listed, given.ndim == 0


def step_budget(max_steps: int | None, graph: FactorGraph, recorded: bool = True) -> int:
    """How many steps may be taken. By default fewer on a model whose steps would not fit."""
    size = max(graph.model.size, len(graph.receivers)) if recorded else 1
    if max_steps is None:
        return int(np.clip(MAX_ENTRIES // size, 1, _USUAL_STEPS))
    steps = as_count(max_steps, "The number of steps", MAX_STEPS, low=1)
    check_limit("Steps × messages", steps * size, MAX_ENTRIES, "Use fewer steps.")
    return steps


class Settled(NamedTuple):
    """The states of a run, with a column for each step, and what each step took."""

    states: Floats
    alphas: Floats
    work: Floats
    statuses: tuple[Status, ...]
    status: Status

    def trace(self, method: str, model: Model, moments: Floats, entropies: Floats) -> Trace:
        """From the moments and entropies of `states`, whose first column is the start."""
        objectives = moments[1:] @ model.theta + model.constant + self.alphas * entropies[1:]
        bounds = np.full(len(objectives), np.inf)
        return Trace(method, model, self.alphas, moments, objectives, bounds, *self[2:])


def settle(
    iterates: Iterator[tuple[Floats, Floats]], alphas: Floats, single: bool, steps: int, tol: float
) -> Settled:
    """Iterate until no temperature's state changes by more than `tol`.

    `iterates` yields states and their changes, the start first. A `single` temperature keeps
    every iterate, and several keep only the last of each.
    """
    tol = as_number(tol, "The tolerance", 0, 10)
    kept, work = [next(iterates)[0][:, :1]], np.ones(len(alphas))
    for step in range(1, steps + 1):
        report("Sweeping", step / steps)
        state, changes = next(iterates)
        kept[len(kept) if single else 1 :] = [state]
        if not (moving := ~(changes <= tol)).any():
            break
        work[moving] = min(step + 1, steps)
    ends = tuple(Status.OUT_OF_STEPS if moves else Status.CONVERGED for moves in moving)
    if not single:
        return Settled(np.hstack(kept), alphas, work, ends, first_failure(ends))
    statuses = (Status.OUT_OF_STEPS,) * (step - 1) + ends
    return Settled(np.hstack(kept), alphas.repeat(step), np.ones(step), statuses, ends[0])


class DualStep(NamedTuple):
    """One iterate of a method that lowers the LP's dual bound."""

    state: Floats  # A column, from which the method can read its moments.
    bound: float
    guess: Integers
    change: float  # How far the messages moved.


class Descent(NamedTuple):
    """The states of a run, with a column for the start and one for each step."""

    states: Floats
    bounds: Floats
    guesses: Integers
    status: Status

    def trace(self, method: str, model: Model, moments: Floats) -> Trace:
        steps, bounds = len(self.bounds), self.bounds
        statuses = (Status.OUT_OF_STEPS,) * (steps - 1) + (self.status,)
        rest = np.ones(steps), statuses, self.status, self.guesses
        return Trace(method, model, np.zeros(steps), moments, bounds, bounds, *rest)


def descend(model: Model, iterates: Iterator[DualStep], steps: int, tol: float) -> Descent:
    """Iterate until an assignment meets the bound, or the messages stop moving."""
    still = as_number(tol, "The tolerance", 0, 10) * (typical := typical_weight(model))
    taken, enough, status = [next(iterates)], -np.inf, Status.OUT_OF_STEPS
    while len(taken) <= steps and status is Status.OUT_OF_STEPS:
        report("Lowering the bound", len(taken) / steps)
        taken.append(step := next(iterates))
        fresh = len(taken) == 2 or (step.guess != taken[-2].guess).any()
        if fresh and (score := model.score_of(step.guess)) > enough:
            enough = score + score_tolerance(model, model.vertex(step.guess))
        if step.bound <= enough:
            status = Status.CONVERGED
        elif step.change <= still:
            status = Status.STALLED
            with suppress(InputError):  # Too large for HiGHS: then nothing is proved.
                gap = step.bound - LocalPolytope(model, []).solve()[0]
                if gap <= _AT_LP_VALUE * typical * len(model.sizes):
                    status = Status.CONVERGED
    states, bounds, guesses, _ = zip(*taken, strict=True)
    return Descent(np.hstack(states), np.array(bounds[1:]), np.array(guesses[1:]), status)


def in_batches(graph: FactorGraph, read: Callable[..., Floats], *arrays: Floats) -> Floats:
    """`read` on a few columns of the arrays at a time, so that its tables stay small."""
    size = max(1, _BATCH_ENTRIES // len(graph.scores))
    batches = [slice(first, first + size) for first in range(0, arrays[0].shape[-1], size)]
    return np.concatenate([read(*(array[..., batch] for array in arrays)) for batch in batches])
