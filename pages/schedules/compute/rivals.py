"""The schedules and their textbook rivals on the edge-wise LP, with work counted in sweeps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers

from ...common.models.runs import check_edges
from ..settings import RIVALS, SchedulesScene, entries_of
from .options import cold_paths, entropy_of, inner_options

MOST_EDGES = 1_000
MOST_SWEEPS = 500
_TICKS = 40


@dataclass(frozen=True)
class Racer:
    """`role` is a rival's key, or "schedule 1" and so on. `goal` is the gap to reach."""

    name: str
    role: str
    trace: mx.Trace
    lp_value: float
    goal: float

    @property
    def is_rival(self) -> bool:
        return self.role in RIVALS

    @cached_property
    def work(self) -> Integers:
        """Whole sweeps so far, so that what reads as a tie is one."""
        return np.ceil(self.trace.work.cumsum() - 1e-9).astype(np.intp)

    @cached_property
    def bounds(self) -> Floats:
        """The best so far."""
        return np.minimum.accumulate(self.trace.bounds)

    @cached_property
    def scores(self) -> Floats:
        return self.trace.scores

    @cached_property
    def gaps(self) -> Floats:
        return np.maximum(self.bounds - self.lp_value, 0.0)

    @cached_property
    def cost(self) -> float:
        """The sweeps that it took to reach the goal, or ∞."""
        reached = self.work[self.gaps <= self.goal]
        return int(reached[0]) if len(reached) else math.inf

    @property
    def stuck(self) -> bool:
        """Whether MPLP's messages stopped moving short of the goal."""
        stalled = self.trace.status is mx.Status.STALLED
        return self.role == "mplp" and stalled and self.cost == math.inf

    def row_at(self, sweeps: Any) -> Any:
        """The last step that is finished after so many sweeps. It is −1 before the first."""
        return np.searchsorted(self.work, sweeps, side="right") - 1


def check_size(model: mx.Model) -> None:
    check_edges(model, MOST_EDGES, "Run the methods of maxent_core from Python.")


def racers_of(scene: SchedulesScene, model: mx.Model) -> tuple[list[Racer], dict[str, Any]]:
    """The schedules and then the rivals, with the options of the schedules' inner solver."""
    check_size(model)
    entries = entries_of(scene)
    total = sum(len(entry.schedule.alphas) for entry in entries)
    entropy = entropy_of(scene, model, total, cold_paths(model, entries))
    inner, lp_value = inner_options(scene, entropy, total), entropy.lp_value()
    runs = [
        (entry.label, f"schedule {k}", mx.as_trace(model, entry.follow(model, entropy, inner)))
        for k, entry in enumerate(entries, 1)
    ]
    runs += [(name, key, _rival(model, key)) for key, name in RIVALS.items() if key in scene.rivals]
    return [Racer(*run, lp_value, scene.gap) for run in runs], inner


def _rival(model: mx.Model, key: str) -> mx.Trace:
    if key == "central":
        return mx.central_path(model)
    return (mx.mplp if key == "mplp" else mx.subgradient)(model, max_steps=MOST_SWEEPS)


def clock_of(racers: Sequence[Racer]) -> Integers:
    """The sweeps at each step of the player: ever longer strides, with a stop at each arrival."""
    last = max(racer.work[-1] for racer in racers)
    arrivals = [racer.cost for racer in racers if racer.cost < math.inf]
    return np.unique([*np.geomspace(1, last, _TICKS).round(), *arrivals]).astype(np.intp)


def ranked(racers: Sequence[Racer]) -> list[Racer]:
    """The cheapest first. Those that did not arrive come last, the nearest first."""
    return sorted(racers, key=lambda r: (r.cost, r.gaps[-1] if r.cost == math.inf else 0))
