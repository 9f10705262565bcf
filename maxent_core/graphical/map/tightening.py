"""Closing the integrality gap with larger blocks."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

import networkx as nx
import numpy as np

from ...arrays import Floats
from ...checks import as_count, as_number
from ...progress import report
from ...results import prints
from ...status import Status
from ..entropy import block_scopes
from ..factors import MAX_TABLE, Variable
from ..highs import LP_SECONDS
from ..inference.elimination import eliminate
from ..model import Model, checked, score_tolerance
from ..polytope import LocalPolytope
from ..program import MAX_LP_ENTRIES, OutOfReach
from ..states import Scope, at, feature_counts
from ..structure import Feature
from .certificate import Certificate, best_certificate, improved
from .cycles import CycleInequality, most_violated_cycle, violated_cycles

MAX_TIGHTENED_COLUMNS = 6_000
_LARGEST_CLUSTER = 1_024  # In table entries.
_LEAST_LP_SECONDS = 5.0
_CANDIDATES = 8
_CYCLES_A_STEP = 400


@prints("bound blocks cycle")
@dataclass(frozen=True, eq=False)
class Proposal:
    """Blocks to add, and the LP value once they are in.

    They triangulate `cycle`. If it is empty, no cycle is violated and they are larger clusters.
    """

    blocks: tuple[Feature, ...]
    cycle: Feature
    bound: float


@prints("bound blocks added")
@dataclass(frozen=True, eq=False)
class TighteningStep:
    """One relaxation: all of its `blocks`, of which `added` are new and triangulate `cycles`.

    `moments` is an optimal vertex, and `violated` the worst cycle of the model that it breaks.
    """

    blocks: tuple[Feature, ...]
    added: tuple[Feature, ...]
    cycles: tuple[Feature, ...]
    bound: float
    moments: Floats
    violated: CycleInequality | None


@prints("status steps blocks certificate")
@dataclass(frozen=True, eq=False)
class Tightening:
    """The relaxations that `tighten` went through, and what the last of them proves.

    Attributes
    ----------
    steps : tuple of TighteningStep
        The first is the relaxation that was given. Each has its `blocks`, those `added` for its
        `cycles`, its `bound`, an optimal vertex `moments`, and the cycle still `violated`.
    certificate : Certificate
    status : Status
        `CONVERGED` if the certificate is optimal, `STALLED` if there is nothing left to add, and
        `OUT_OF_STEPS` if the steps, the room for new LP columns or the time for one LP ran out.
    blocks : tuple of tuple
        Those of the last step, ready for `block_entropy`.

    Examples
    --------
    >>> run = mx.tighten(mx.max_cut_model(nx.cycle_graph(3)))
    >>> run.blocks, run.certificate.optimal
    (((0, 1, 2),), True)
    """

    steps: tuple[TighteningStep, ...]
    certificate: Certificate
    status: Status

    @property
    def blocks(self) -> tuple[Feature, ...]:
        return self.steps[-1].blocks


def propose_blocks(model: Model, blocks: Iterable[Iterable[Variable]] = ()) -> list[Proposal]:
    """Ways to tighten a relaxation, each tried by solving its linear program.

    The eight most violated cycles are triangulated. If none is violated, the proposal is clusters
    of fractional variables with up to 1,024 states each, or else their short cycles.

    Parameters
    ----------
    model : Model
    blocks : iterable of iterable
        The sets of variables that the relaxation has already, beside the hyperedges.

    Returns
    -------
    list of Proposal
        Each has the `blocks` to add, their `cycle`, and the new `bound`. The lowest is first.

    Examples
    --------
    >>> (proposal,) = mx.propose_blocks(mx.max_cut_model(nx.cycle_graph(3)))
    >>> proposal.blocks, round(proposal.bound, 9)
    (((0, 1, 2),), 2.0)
    """
    relaxation = _Relaxation(checked(model), block_scopes(model, blocks))
    return [
        Proposal(tuple(map(model.labels, repair.blocks)), model.labels(repair.cycle), tighter.bound)
        for repair, tighter in relaxation.ranked_repairs()
    ]


def tighten(
    model: Model,
    blocks: Iterable[Iterable[Variable]] = (),
    *,
    max_steps: int = 50,
    one_at_a_time: bool = False,
    seconds: float = LP_SECONDS,
) -> Tightening:
    """Add blocks until the LP's bound proves an assignment optimal, or nothing more can be added.

    Parameters
    ----------
    model : Model
    blocks : iterable of iterable
        The sets of variables that the relaxation has already, beside the hyperedges.
    max_steps : int
        The most rounds of adding. A large model gets fewer: pass the `blocks` back in to go on.
    one_at_a_time : bool
        Add only the best of `propose_blocks` in a round, and not every violated cycle found.
    seconds : float
        The most time for the first LP, without which there is no bound. Each later one gets at most
        what that leaves.

    Returns
    -------
    Tightening

    Examples
    --------
    >>> run = mx.tighten(mx.max_cut_model(nx.cycle_graph(9)))
    >>> [round(step.bound, 9) for step in run.steps], run.certificate.optimal
    ([9.0, 8.0], True)
    """
    max_steps = as_count(max_steps, "Steps", np.inf)
    seconds, began = as_number(seconds, "The time allowed", 1e-3, 1e9), time.process_time()
    here = _Relaxation(checked(model), block_scopes(model, blocks), seconds)
    left = max(seconds - (time.process_time() - began), min(seconds, 1))
    best = best_certificate(model, here.bound, here.moments)
    steps = [here.step([])]
    room = here.polytope.size + MAX_TIGHTENED_COLUMNS
    if not best.optimal:
        # With many states, a few blocks can make the LP so degenerate that HiGHS takes hours.
        size = min(here.polytope.size, 2 * here.polytope.rows)
        seconds = min(_LEAST_LP_SECONDS + size / 2_000, left)
        max_steps = min(max_steps, max(1, MAX_LP_ENTRIES // here.polytope.entries))
    status = Status.OUT_OF_STEPS
    while not best.optimal and len(steps) <= max_steps and here.polytope.size < room:
        closed = (steps[0].bound - here.bound) / (steps[0].bound - best.value)
        report("Tightening", min(max(closed, 0.0), 1.0))
        if not (repairs := here.repairs()):
            status = Status.STALLED
            break
        try:
            repairs, here = here.tightened(repairs, one_at_a_time, room, seconds)
        except OutOfReach:
            break
        steps.append(here.step(repairs))
        best = improved(model, here.bound, here.moments, best, thorough=False)
    if len(steps) > 1:
        best = improved(model, here.bound, here.moments, best)
    return Tightening(tuple(steps), best, Status.CONVERGED if best.optimal else status)


@dataclass(frozen=True)
class _Repair:
    cycle: Scope
    blocks: list[Scope]


def _fitting(model: Model, repairs: list[_Repair], room: int) -> Iterator[_Repair]:
    """The first repairs, until they have used up about `room` columns."""
    for repair in repairs:
        yield repair
        if (room := room - sum(_new_columns(model, block) for block in repair.blocks)) <= 0:
            return


def _new_columns(model: Model, block: Scope) -> int:
    """About how many a block adds: its own features, and some for its chords."""
    return max(math.prod(model.shape(block)) // 4, feature_counts(model.shape(block))[-1])


class _Relaxation:
    """The linear program with some blocks, solved."""

    def __init__(self, model: Model, blocks: list[Scope], seconds: float = LP_SECONDS) -> None:
        self.model, self.blocks = model, list(dict.fromkeys(blocks))
        self.polytope = LocalPolytope(model, blocks)
        self.bound, self.point = self.polytope.solve(seconds)
        self.moments = self.point[: model.size]

    def step(self, repairs: list[_Repair]) -> TighteningStep:
        labels = self.model.labels
        return TighteningStep(
            blocks=tuple(map(labels, self.blocks)),
            added=tuple(dict.fromkeys(labels(b) for repair in repairs for b in repair.blocks)),
            cycles=tuple(labels(repair.cycle) for repair in repairs if repair.cycle),
            bound=self.bound,
            moments=self.moments,
            violated=most_violated_cycle(self.model, self.moments),
        )

    def tightened(
        self, repairs: list[_Repair], only_best: bool, room: int, seconds: float
    ) -> tuple[list[_Repair], _Relaxation]:
        """The repairs to make, within `room` columns in all, and the relaxation with them."""
        if only_best:
            repair, tighter = self.ranked_repairs(seconds)[0]
            return [repair], tighter
        repairs = list(_fitting(self.model, repairs, room - self.polytope.size))
        return repairs, self.repaired(repairs, seconds)

    def repaired(self, repairs: list[_Repair], seconds: float) -> _Relaxation:
        added = [block for repair in repairs for block in repair.blocks]
        return _Relaxation(self.model, self.blocks + added, seconds)

    def ranked_repairs(self, seconds: float = LP_SECONDS) -> list[tuple[_Repair, _Relaxation]]:
        """The most promising repairs, each tried on its own, the lowest bound first."""
        tried: list[tuple[_Repair, _Relaxation]] = []
        for repair in self.repairs()[:_CANDIDATES]:
            report("Trying blocks", len(tried) / _CANDIDATES)
            tried.append((repair, self.repaired([repair], seconds)))
        # Drops that differ only by rounding keep their order.
        unit = 100 * score_tolerance(self.model, self.moments) or 1.0
        return sorted(tried, key=lambda pair: np.round((pair[1].bound - self.bound) / unit))

    def repairs(self) -> list[_Repair]:
        """Triangles for each violated cycle; failing those, clusters or short cycles."""
        found = violated_cycles(self.model, self.polytope.columns, self.point, _CYCLES_A_STEP)
        if repairs := self._triangulated([tuple(v for v, _ in cycle) for cycle, _ in found]):
            return repairs
        loose = (self.model.marginals(self.point).max(axis=1) < 1 - 1e-7).tolist()
        scopes = [tuple(v for v in scope if loose[v]) for scope in self.model.hyperedges]
        return self._clusters(scopes) or self._triangulated(self._short_cycles(loose))

    def _triangulated(self, cycles: Iterable[Scope]) -> list[_Repair]:
        """Each cycle with those of its triangles that are new, unless it repeats another."""
        repairs: dict[frozenset[Scope], _Repair] = {}
        for cycle in cycles:
            blocks = [b for b in _triangulate(cycle) if b not in self.polytope.columns]
            if blocks and max(map(self._entries, blocks)) <= MAX_TABLE:
                repairs.setdefault(frozenset(blocks), _Repair(cycle, blocks))
        return list(repairs.values())

    def _clusters(self, scopes: list[Scope]) -> list[_Repair]:
        """The junction tree of the fractional variables cuts this vertex off, where it is thin."""
        steps = ((tuple(sorted((v, *around))), around) for v, around in eliminate(scopes))
        cliques = list(takewhile(lambda step: self._entries(step[0]) <= _LARGEST_CLUSTER, steps))
        inner, known = {around for _, around in cliques}, self.polytope.columns
        clusters = [scope for scope, _ in cliques if scope not in known and scope not in inner]
        sizes = np.cumsum([self._entries(scope) for scope in clusters])
        fitting = clusters[: np.searchsorted(sizes, MAX_TIGHTENED_COLUMNS / 2)]
        return [_Repair((), fitting)] if fitting else []

    def _short_cycles(self, loose: list[bool]) -> Iterator[Scope]:
        """With more than two states, a cycle can be frustrated yet break no cycle inequality."""
        sizes = self.model.sizes
        if max(sizes) > 2:
            graph = nx.Graph(s for s in self.model.scopes if len(s) == 2 and all(at(loose, s)))
            for cycle in islice(nx.chordless_cycles(graph, 4), 10 * _CYCLES_A_STEP):
                if max(at(sizes, cycle)) > 2:
                    yield tuple(cycle)

    def _entries(self, scope: Scope) -> int:
        return math.prod(self.model.shape(scope))


def _triangulate(cycle: Scope) -> list[Scope]:
    """A strip of triangles that zigzags across the cycle, so that no node becomes a hub."""
    zigzag = [cycle[(i + 1) // 2 * (1 if i % 2 else -1)] for i in range(len(cycle))]
    return [tuple(sorted({*zigzag[i : i + 3]})) for i in range(len(cycle) - 2)]
