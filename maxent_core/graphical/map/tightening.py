"""Closing the integrality gap with larger blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from ...arrays import Floats
from ...checks import as_count
from ...progress import report
from ...status import Status
from ..entropy import block_scopes
from ..inference.elimination import eliminate
from ..model import Feature, Model, Variable, checked, score_tolerance
from ..polytope import LocalPolytope
from ..states import Scope
from .certificate import Certificate, best_certificate, improved
from .cycles import CycleInequality, most_violated_cycle, violated_cycles

MAX_TIGHTENED_COLUMNS = 6_000
_LARGEST_CLUSTER = 10
_CANDIDATES = 8
_CYCLES_A_STEP = 400


@dataclass(frozen=True, eq=False)
class Proposal:
    """Blocks to add, and the LP value once they are in.

    They triangulate `cycle`. If it is empty, no cycle is violated and they are larger clusters.
    """

    blocks: tuple[Feature, ...]
    cycle: Feature
    bound: float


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


@dataclass(frozen=True, eq=False)
class Tightening:
    """The relaxations in turn, from the one given, and what the last of them proves."""

    steps: tuple[TighteningStep, ...]
    certificate: Certificate
    status: Status

    @property
    def blocks(self) -> tuple[Feature, ...]:
        return self.steps[-1].blocks


def propose_blocks(model: Model, blocks: Iterable[Iterable[Variable]] = ()) -> list[Proposal]:
    """Ways to tighten the relaxation that has these blocks, the lowest bound first."""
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
) -> Tightening:
    """Add blocks until the bound proves an assignment optimal, or nothing more can be added.

    A step adds every violated cycle that it finds, or with `one_at_a_time` the best proposal.
    """
    max_steps = as_count(max_steps, "Steps", np.inf)
    here = _Relaxation(checked(model), block_scopes(model, blocks))
    best = best_certificate(model, here.bound, here.moments)
    steps = [here.step([])]
    room = len(here.polytope.columns) + MAX_TIGHTENED_COLUMNS
    status = Status.OUT_OF_STEPS
    while not best.optimal and len(steps) <= max_steps and len(here.polytope.columns) < room:
        closed = (steps[0].bound - here.bound) / (steps[0].bound - best.value)
        report("Tightening", min(max(closed, 0.0), 1.0))
        if not (repairs := here.repairs()):
            status = Status.STALLED
            break
        if one_at_a_time:
            repair, here = here.ranked_repairs()[0]
            repairs = [repair]
        else:
            repairs = list(_fitting(repairs, room - len(here.polytope.columns)))
            here = here.repaired(repairs)
        steps.append(here.step(repairs))
        best = improved(model, here.bound, here.moments, best, thorough=False)
    if len(steps) > 1:
        best = improved(model, here.bound, here.moments, best)
    return Tightening(tuple(steps), best, Status.CONVERGED if best.optimal else status)


@dataclass(frozen=True)
class _Repair:
    cycle: Scope
    blocks: list[Scope]


def _fitting(repairs: list[_Repair], room: int) -> Iterator[_Repair]:
    """The first repairs, until they have used up about `room` columns."""
    for repair in repairs:
        yield repair
        if (room := room - sum(1 << len(block) - 2 for block in repair.blocks)) <= 0:
            return


class _Relaxation:
    """The linear program with some blocks, solved."""

    def __init__(self, model: Model, blocks: list[Scope]) -> None:
        self.model, self.blocks = model, list(dict.fromkeys(blocks))
        self.polytope = LocalPolytope(model, blocks)
        self.bound, self.point = self.polytope.solve()
        self.moments = self.point[: len(model.features)]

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

    def repaired(self, repairs: list[_Repair]) -> "_Relaxation":
        return _Relaxation(self.model, self.blocks + [b for r in repairs for b in r.blocks])

    def ranked_repairs(self) -> list[tuple[_Repair, "_Relaxation"]]:
        """The most promising repairs, each tried on its own, the lowest bound first."""
        tried: list[tuple[_Repair, _Relaxation]] = []
        for repair in self.repairs()[:_CANDIDATES]:
            report("Trying blocks", len(tried) / _CANDIDATES)
            tried.append((repair, self.repaired([repair])))
        # Drops that differ only by rounding keep their order.
        unit = 100 * score_tolerance(self.model, self.moments) or 1.0
        return sorted(tried, key=lambda pair: np.round((pair[1].bound - self.bound) / unit))

    def repairs(self) -> list[_Repair]:
        """Triangles for each violated cycle, chords included; failing those, larger clusters."""
        known, nodes = self.polytope.columns, len(self.model.variables)
        repairs = [
            _Repair(cycle, [triangle for triangle in _triangulate(cycle) if triangle not in known])
            for cycle, _ in violated_cycles(nodes, known, self.point, _CYCLES_A_STEP)
        ]
        if repairs := [repair for repair in repairs if repair.blocks]:
            return repairs
        # The junction tree of the fractional variables cuts this vertex off, as far as it is thin.
        loose = abs(self.point[:nodes] - 0.5) < 0.5 - 1e-7
        scopes = [tuple(v for v in scope if loose[v]) for scope in self.model.hyperedges]
        thin = takewhile(lambda step: len(step[1]) < _LARGEST_CLUSTER, eliminate(scopes))
        cliques = [(tuple(sorted((v, *around))), around) for v, around in thin]
        inner = {around for _, around in cliques}
        clusters = [scope for scope, _ in cliques if scope not in known and scope not in inner]
        sizes = np.cumsum([1 << len(scope) for scope in clusters])
        fitting = clusters[: np.searchsorted(sizes, MAX_TIGHTENED_COLUMNS / 2)]
        return [_Repair((), fitting)] if fitting else []


def _triangulate(cycle: Scope) -> list[Scope]:
    """A strip of triangles that zigzags across the cycle, so that no node becomes a hub."""
    zigzag = [cycle[(i + 1) // 2 * (1 if i % 2 else -1)] for i in range(len(cycle))]
    return [tuple(sorted(zigzag[i : i + 3])) for i in range(len(cycle) - 2)]
