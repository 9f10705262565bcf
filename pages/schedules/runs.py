"""Each schedule's run along the path, and the runs ranked by what a small gap costs them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers

from .settings import Entry


@dataclass(frozen=True)
class Run:
    """One schedule's path. Its arrays begin with the start, as step 0; `work` is cumulative."""

    entry: Entry
    path: mx.EntropyPath
    alphas: Floats
    moments: Floats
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


def run_of(
    entry: Entry,
    model: mx.Model,
    entropy: mx.Entropy,
    inner: dict[str, Any],
    lp_value: float,
    goal: float,
) -> Run:
    if entry.proximal:
        path = mx.proximal_path(model, entropy, np.asarray(entry.schedule.betas), **inner)
    else:
        path = mx.regularized_path(model, entropy, entry.schedule.alphas, **inner)
    moments = np.vstack([path.start, path.moments])
    gaps = abs(lp_value - model.constant - moments @ model.theta)
    work = np.arange(len(gaps)) if entropy.exact else np.append(0, path.work.cumsum())
    settled = int(np.flatnonzero(gaps > goal).max(initial=-1)) + 1
    arrival = settled if settled < len(gaps) else None
    hopeless = False
    if arrival is None and entry.stall:
        end = mx.regularized_path(model, entropy, [entry.stall])
        hopeless = end.converged and lp_value - end.values[0] > goal
    return Run(entry, path, np.append(np.inf, path.alphas), moments, gaps, work, arrival, hopeless)


def ranked(runs: list[Run]) -> list[Run]:
    """The cheapest first. Those that did not arrive come last, the nearest first."""
    return sorted(runs, key=lambda r: (r.cost, r.gaps[-1] if r.arrival is None else r.arrival))


def rank_of(run: Run, runs: list[Run]) -> int | None:
    """Equal work gets equal rank."""
    return None if run.arrival is None else 1 + sum(other.cost < run.cost for other in runs)
