"""Each schedule's run along the path, and the runs ranked by what a small gap costs them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers

from ...common.models.runs import violated, whole_path
from ..settings import Entry, SchedulesScene, entries_of
from .options import cold_paths, entropy_of, inner_options

_CURVE_POINTS = 48


@dataclass(frozen=True)
class Run:
    """One schedule's path. `gaps` and `work` begin with the start, and `work` is cumulative."""

    entry: Entry
    path: mx.EntropyPath
    gaps: Floats
    work: Integers
    arrival: int | None  # The step from which the gap stays within the one asked for.
    hopeless: bool  # Whether the gap is too wide even where the schedule stalls.

    @property
    def cost(self) -> float:
        return math.inf if self.arrival is None else int(self.work[self.arrival])

    @property
    def inexact(self) -> bool:
        """Whether an inner solve fell short on the way to the gap."""
        return any(s is not mx.Status.CONVERGED for s in self.path.statuses[: self.arrival])


@dataclass(frozen=True)
class Race:
    """`inner` holds the options of the inner solver."""

    runs: list[Run]
    lp_value: float
    inner: dict[str, Any]

    @property
    def steps(self) -> int:
        return max(len(run.gaps) for run in self.runs)

    def at(self, run: Run) -> Integers:
        """A run's own step at each step of the race: a short list stops early."""
        return np.minimum(np.arange(self.steps), len(run.gaps) - 1)


@dataclass(frozen=True)
class Course:
    """The whole path, with the share of its length that lies before each of its points."""

    curve: mx.EntropyPath
    shares: Floats
    moves: bool

    @cached_property
    def ends_outside(self) -> bool:
        """Whether a cycle proves that no distribution has the last marginals."""
        return violated(self.curve.model, self.curve.moments[-1]) is not None

    @property
    def ends_at_best(self) -> bool:
        """Known of the exact path, and of a relaxed one that ends at an assignment."""
        end = self.curve.moments[-1]
        return self.curve.entropy.exact or bool(abs(end - end.round()).max() < 1e-3)

    def progress(self, alphas: Any) -> Any:
        return np.interp(1 / alphas, 1 / self.curve.alphas_from_start, self.shares)


def race_of(scene: SchedulesScene, model: mx.Model) -> Race:
    entries = entries_of(scene)
    total = sum(len(entry.schedule.alphas) for entry in entries)
    entropy = entropy_of(scene, model, total + _CURVE_POINTS, 1 + cold_paths(model, entries))
    inner, best = inner_options(scene, entropy, total), entropy.lp_value()
    runs = [_run(entry, model, entropy, inner, best, scene.gap) for entry in entries]
    return Race(runs, best, inner)


def course_of(race: Race, model: mx.Model) -> Course:
    stalls = [run.entry.stall for run in race.runs if run.entry.stall]
    alphas = np.unique([*whole_path(model, _CURVE_POINTS), *stalls])[::-1]
    curve = mx.regularized_path(model, race.runs[0].path.entropy, alphas)
    strides = np.linalg.norm(np.diff(curve.moments_from_start, axis=0), axis=1)
    lengths = np.append(0, (strides + 1e-9).cumsum())  # Even a path that never moves has a length.
    return Course(curve, lengths / lengths[-1], bool(strides.sum() > 1e-6))


def _run(
    entry: Entry,
    model: mx.Model,
    entropy: mx.Entropy,
    inner: dict[str, Any],
    lp_value: float,
    goal: float,
) -> Run:
    path = entry.follow(model, entropy, inner)
    gaps = abs(lp_value - model.constant - path.moments_from_start @ model.theta)
    work = np.arange(len(gaps)) if entropy.exact else np.append(0, path.work.cumsum())
    settled = int(np.flatnonzero(gaps > goal).max(initial=-1)) + 1
    arrival = settled if settled < len(gaps) else None
    hopeless = False
    if arrival is None and entry.stall:
        end = mx.regularized_path(model, entropy, [entry.stall])
        hopeless = end.converged and lp_value - end.values[0] > goal
    return Run(entry, path, gaps, work, arrival, hopeless)


def ranked(runs: list[Run]) -> list[Run]:
    """The cheapest first. Those that did not arrive come last, the nearest first."""
    return sorted(runs, key=lambda r: (r.cost, r.gaps[-1] if r.arrival is None else r.arrival))


def rank_of(run: Run, runs: list[Run]) -> int | None:
    """Equal work gets equal rank."""
    return None if run.arrival is None else 1 + sum(other.cost < run.cost for other in runs)
