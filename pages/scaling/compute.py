"""What is computed about a square matrix."""

from dataclasses import dataclass

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.errors import check_limit
from maxent_core.scaling.gurvits import ChainLink, PermanentBounds
from maxent_core.scaling.permanent import MAX_SIDE

MOST_ROWS_FOR_PERMANENT = 22
METHODS = ("Sinkhorn", "Newton")

Runs = dict[str, mx.Scaling]  # by method


def runs_of(entries: Floats, most_steps: int) -> Runs:
    return {m: mx.scale_matrix(entries, m.lower(), max_steps=most_steps) for m in METHODS}


def clocks_of(runs: Runs) -> dict[str, list[int]]:
    """Each run's own step at each of the player's. A run that has finished waits at its last."""
    steps = range(max(len(run.steps) for run in runs.values()))
    return {method: [min(k, len(run.steps) - 1) for k in steps] for method, run in runs.items()}


def log_permanent_of(entries: Floats) -> float | None:
    return mx.log_permanent(entries) if len(entries) <= MOST_ROWS_FOR_PERMANENT else None


def log_lower_bounds(bounds: PermanentBounds) -> dict[str, float]:
    """By name, those that are worth drawing."""
    classic = bounds.log_van_der_waerden
    lower = {"lower bound": classic}
    if bounds.log_sparse > classic + 1e-9:
        lower["sparse bound"] = bounds.log_sparse
    if bounds.log_schrijver is not None and bounds.log_schrijver > classic - 5:
        lower["Schrijver"] = bounds.log_schrijver
    return lower


def matching_marginals(entries: Floats) -> Floats:
    """Each entry's chance to be in a perfect matching drawn in proportion to its product."""
    size, cells = len(entries), np.nonzero(entries)
    check_limit("Rows for the matchings' marginals", size, MAX_SIDE, "Use a smaller matrix.")
    family = mx.PerfectMatchings([(i, size + j) for i, j in np.transpose(cells).tolist()])
    marginals = np.zeros_like(entries)
    marginals[cells] = family.marginals(np.log(entries[cells]))
    return marginals


@dataclass(frozen=True)
class Proof:
    """Gurvits' proof, two steps to a variable: differentiate, then set it to zero."""

    chain: tuple[ChainLink, ...]
    sparse: bool  # whether the factors use each variable's degree

    @property
    def log_capacities(self) -> Floats:
        return np.array([link.log_capacity for link in self.chain])

    @property
    def ratios(self) -> Floats:
        """The share of its capacity that each polynomial hands on."""
        return np.exp(np.diff(self.log_capacities))

    @property
    def factors(self) -> Floats:
        """The least share that the lemma allows."""
        return np.array([k.sparse_factor if self.sparse else k.factor for k in self.chain[:-1]])

    @property
    def log_guarantees(self) -> Floats:
        """What the first capacity alone proves of each."""
        return self.log_capacities[0] + np.log(np.append(1, self.factors)).cumsum()

    @property
    def reached(self) -> list[int]:
        """The last polynomial that is complete at each step."""
        return [step // 2 for step in range(2 * len(self.chain) - 1)]
