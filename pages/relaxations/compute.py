"""Each entropy's path from one start and what it proves, and tightening a step at a time."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.graphical.inference.constraints import Impossible
from maxent_core.graphical.inner.cost import step_operations
from maxent_core.graphical.map.certificate import against, proved_by, sought, tied_assignment
from maxent_core.graphical.map.tightening import TighteningStep
from maxent_core.graphical.model import score_tolerance
from maxent_core.graphical.paths import path_within
from maxent_core.graphical.states import Scope
from maxent_core.progress import report

from ..common.display.text import number
from ..common.models.backdrop import Backdrop, backdrop
from ..common.models.departure import Departure, departure
from ..common.models.drawn import model_of
from ..common.models.runs import (
    MAX_OPERATIONS,
    UNASKED_OPERATIONS,
    TooCostly,
    affordable_exact_entropy,
    check_cost,
    operations,
    violated,
    whole_path,
)
from ..common.models.start import Start, can_start
from .settings import LABELS, Kind, RelaxationsScene, arguments_of, blocks_of

MAX_BLOCK_ENTRIES = 300_000  # For the linear programs that outline a relaxed polytope.
MOST_FEATURES_FINELY = 400
APART = 1e-3
_MAP_SECONDS = 2.0
_LP_SECONDS = 10.0
_PATHS_OPERATIONS = 5e9  # As counted while solving. The rest of the limit is for the proofs.
_PROOF_POINTS = 30  # For a path's proof, and for where it leaves the polytope.
_MOST_FEATURES_ONE_AT_A_TIME = 400
_MOST_ROUND_FEATURES = 12_000
_UNUSED_START = (
    "The moved start is not used: with these rules, a relaxed entropy cannot begin there. Draw "
    "only the exact entropy to use it."
)


class NoEntropy(mx.InputError):
    """None of the entropies that were asked for can be had."""


@dataclass(frozen=True)
class Comparison:
    """`alphas` and `moments` have a row for each step of the clock, from α = ∞ to the end."""

    model: mx.Model
    followed: Kind
    start: Floats | None
    plain: mx.EntropyPath  # The followed entropy's path from the uniform start.
    paths: dict[Kind, mx.EntropyPath]
    alphas: Floats
    moments: dict[Kind, Floats]
    found: dict[Kind, mx.Certificate]
    truth: mx.Certificate
    leaving: Departure | None
    scenery: Backdrop
    notes: list[str]
    stopped: bool  # Whether the paths ran out of operations before the coldest temperature.

    def scores(self, kind: Kind) -> Floats:
        scores = self.moments[kind] @ self.model.theta + self.model.constant
        return np.where(abs(scores) < 1e3 * self.tolerance, 0.0, scores)

    @property
    def tolerance(self) -> float:
        return score_tolerance(self.model, self.moments[self.followed][-1])

    def arrived(self, kind: Kind) -> bool:
        """Whether the path's last point scores its own bound, as far as a path can tell."""
        return bool(
            abs(self.found[kind].upper_bound - self.scores(kind)[-1]) <= 1e5 * self.tolerance
        )

    def has_tie(self, *ends: Floats) -> bool:
        """Whether these points lead to a second optimal assignment. If not, it is unknown."""
        return self.truth.optimal and any(
            tied_assignment(self.model, self.truth, end) for end in ends
        )

    @property
    def excess(self) -> Floats:
        """By how much the followed path breaks its cycle inequality at each step, or 0."""
        if not self.leaving:
            return np.zeros(len(self.alphas))
        excess = self.moments[self.followed] @ self.leaving.cycle.normal - self.leaving.cycle.bound
        return np.where(excess > 1e-6, excess, 0.0)

    def ties(self, kind: Kind) -> dict[Kind, Floats]:
        """How the ends of the paths that reach the same bound as `kind` differ from its own."""
        bound, slack = self.found[kind].upper_bound, 100 * self.tolerance
        return {
            other: moments[-1] - self.moments[kind][-1]
            for other, moments in self.moments.items()
            if abs(self.found[other].upper_bound - bound) <= slack
            and self.arrived(kind)
            and self.arrived(other)
        }

    @property
    def parting(self) -> tuple[Kind, int] | None:
        """Another entropy that proves the same optimum but ends elsewhere, and in which feature."""
        for other, difference in self.ties(self.followed).items():
            if self.found[other].optimal and abs(difference).max() > APART:
                return other, int(abs(difference).round(5).argmax())
        return None


def compare(scene: RelaxationsScene) -> Comparison:
    entropies, notes, followed, plain, leaving, scenery, stopped = _setting(scene)
    model, alphas = scenery.model, plain.alphas
    start = None
    if scene.start and scenery.true:
        start = scene.start.point(scene.drawing, model, plain.start)
        if model.allowed and not scene.start.parts:  # Each entropy has its own centre.
            start = None
        elif not all(can_start(entropy, start) for entropy in entropies.values()):
            start, notes = None, [*notes, _UNUSED_START]
    paths = {
        kind: plain
        if kind == followed and start is None
        else mx.regularized_path(model, entropy, alphas, start)
        for kind, entropy in entropies.items()
    }
    found: dict[Kind, mx.Certificate] = {}
    proofs: dict[frozenset[Scope] | None, mx.Certificate] = {}  # One for each polytope.
    for kind, path in paths.items():
        if (added := _added_blocks(path.entropy)) not in proofs:
            proofs[added] = proved_by(model, path, max(found.values(), key=_merit, default=None))
        found[kind] = proofs[added]
    truth = best_known(model, list(found.values()))

    # The clock skips to the end once every path has settled.
    rows = {kind: path.moments_from_start for kind, path in paths.items()}
    moving = np.max([abs(moments - moments[-1]).max(axis=1) for moments in rows.values()], axis=0)
    last = np.flatnonzero(moving > APART / 10).max(initial=len(alphas) // 2) + 2
    kept = [*range(min(last, len(alphas))), -1]
    return Comparison(
        model,
        followed,
        start,
        plain,
        paths,
        plain.alphas_from_start[kept],
        {kind: moments[kept] for kind, moments in rows.items()},
        {kind: against(model, own.upper_bound, truth) for kind, own in found.items()},
        truth,
        leaving if start is None else departure(model, paths[followed], start),
        scenery,
        notes,
        stopped,
    )


def _added_blocks(entropy: mx.Entropy) -> frozenset[Scope] | None:
    """What sets a relaxed entropy's polytope apart from the edge-wise one."""
    if entropy.exact:
        return None
    return frozenset(c.scope for c in entropy.cliques if c.scope not in entropy.model.columns)


def start_seen_at(scene: RelaxationsScene, place: Sequence[float]) -> Start:
    """The start that the scene's paths would show at `place`."""
    scenery, plain = picture_of(scene.replace(start=Start(), step=None))
    return scenery.start_seen_at(place, plain.start) if scenery.true else Start()


@lru_cache(maxsize=8)  # Every move of a drag asks for the same one.
def picture_of(scene: RelaxationsScene) -> tuple[Backdrop, mx.EntropyPath]:
    """With the followed path from the uniform start."""
    setting = _setting(scene)
    return setting.scenery, setting.plain


class _Setting(NamedTuple):
    """All that does not depend on where the start is."""

    entropies: dict[Kind, mx.Entropy]
    notes: list[str]
    followed: Kind
    plain: mx.EntropyPath
    leaving: Departure | None
    scenery: Backdrop
    stopped: bool


def _setting(scene: RelaxationsScene) -> _Setting:
    """The axes show a violated cycle, even once it is repaired."""
    model = model_of(scene.drawing)
    alphas = whole_path(model, 40 if len(model.features) <= MOST_FEATURES_FINELY else 10)
    entropies, notes = entropies_of(scene, model, len(alphas))
    followed = scene.entropy if scene.entropy in entropies else next(iter(entropies))
    step = sum(step_operations(entropy) for entropy in entropies.values() if not entropy.exact)
    plain = path_within(model, entropies[followed], alphas, _PATHS_OPERATIONS / max(step, 1))
    if stopped := len(plain.alphas) < len(alphas):
        several = sum(not entropy.exact for entropy in entropies.values()) > 1
        notes.append(
            f"Cut short: the paths stop at α = {number(plain.alphas[-1], 3)}, as colder steps "
            f"would take over {_PATHS_OPERATIONS / 1e9:g} billion operations. "
            f"{'Draw fewer entropies or use' if several else 'Use'} Python to go further."
        )
    leaving, relaxed = departure(model, plain), list(entropies) != ["exact"]
    cycle = leaving.cycle if leaving else None
    if relaxed and not cycle and followed in ("exact", "block"):
        cycle = violated(model, mx.edgewise_entropy(model).maximize([model.theta])[0])
    scenery = backdrop(
        scene.drawing, model, plain.moments, scene.axes, cycle, scene.picture, relaxed
    )
    return _Setting(entropies, notes, followed, plain, leaving, scenery, stopped)


def best_known(model: mx.Model, found: list[mx.Certificate]) -> mx.Certificate:
    """The true MAP if a relaxation or an exact method proves one, or else the best of each side."""
    if (best := max(found, key=_merit)).optimal:
        return best
    bound = min(certificate.upper_bound for certificate in found)
    searched = sought(model, _MAP_SECONDS, against(model, bound, best))
    best = max(best, searched, key=_merit)
    return best if best.optimal else against(model, min(bound, searched.upper_bound), best)


def is_loose(found: mx.Certificate, truth: mx.Certificate) -> bool:
    """Whether a bound is proved to be above the best score. A search that fails proves nothing."""
    lower = truth.upper_bound < found.upper_bound - 1e-6 * max(abs(truth.upper_bound), 1)
    return not found.optimal and (truth.optimal or lower)


def _merit(found: mx.Certificate) -> tuple[bool, float]:
    return found.optimal, found.value


def entropies_of(
    scene: RelaxationsScene, model: mx.Model, steps: int
) -> tuple[dict[Kind, mx.Entropy], list[str]]:
    """The entropies asked for, and a note for each that this model is too large for."""
    entropies: dict[Kind, mx.Entropy] = {}
    refusals, spent = defaultdict(list), 0.0
    asked = [kind for kind in LABELS if kind in (scene.entropy, *scene.beside)]
    for kind in sorted(asked, key=scene.entropy.__ne__):  # They share one limit.
        report("Preparing the entropies", len(entropies) / len(LABELS))
        try:
            if kind == "exact":
                limit = MAX_OPERATIONS if kind == scene.entropy else UNASKED_OPERATIONS
                advice = "" if kind == scene.entropy else "Choose Exact to raise that limit."
                entropy = affordable_exact_entropy(
                    model, 3 * steps, bool(scene.start), limit, advice
                )
                entropies[kind], spent = entropy, spent + operations(entropy, 3 * steps)
                continue
            _check_tables(model, blocks_of(scene, model) if kind == "block" else ())
            make = getattr(mx, f"{kind}_entropy")
            entropy = make(model, *arguments_of(scene, model, kind))
            paths = 1 + (kind == scene.entropy and bool(scene.start))
            total = spent + operations(entropy, paths * steps + _PROOF_POINTS, paths + 0.5)
            check_cost(entropy, total)
            entropies[kind], spent = entropy, total
        except Impossible:
            raise
        except TooCostly as error:
            reason = (
                f"That would take {error.needs}, and {error.limit}. Use fewer or smaller edges."
            )
            refusals[reason].append(LABELS[kind].lower())
        except mx.InputError as error:
            refusals[str(error)].append(LABELS[kind].lower())
    notes = [f"Left out: {', '.join(kinds)}. {reason}" for reason, kinds in refusals.items()]
    if not entropies:
        raise NoEntropy(" ".join(notes))
    drawn = {kind: entropies[kind] for kind in asked if kind in entropies}
    if scene.entropy not in drawn:
        notes[0] += f" The page follows “{LABELS[next(iter(drawn))]}” instead."
    return drawn, notes


def _check_tables(model: mx.Model, blocks: Iterable[Scope]) -> None:
    scopes = {*model.hyperedges, *blocks}
    entries = sum(math.prod(model.shape(scope)) << len(scope) for scope in scopes)
    if entries > MAX_BLOCK_ENTRIES:
        raise mx.InputError(
            f"The edges and blocks, of up to {max(map(len, scopes))} nodes, need {entries:,} table "
            f"entries, and the limit is {MAX_BLOCK_ENTRIES:,}. Use fewer or smaller ones."
        )


@dataclass(frozen=True)
class Tightened:
    """`found` sets each step's bound against `truth`."""

    model: mx.Model
    steps: tuple[TighteningStep, ...]
    stalled: bool
    found: list[mx.Certificate]
    truth: mx.Certificate

    @property
    def moments(self) -> Floats:
        return np.array([step.moments for step in self.steps])

    @property
    def bounds(self) -> Floats:
        return np.array([found.upper_bound for found in self.found])

    @property
    def gaps(self) -> Floats:
        return np.array([0.0 if found.optimal else found.gap for found in self.found])

    @property
    def counts(self) -> list[int]:
        return [len(step.blocks) for step in self.steps]


def tightening_options(scene: RelaxationsScene, model: mx.Model) -> tuple[int, bool]:
    """The most steps, and whether each takes one cycle: less than asked, on a large model."""
    size = len(model.features)
    rounds = min(scene.rounds, max(1, _MOST_ROUND_FEATURES // size))
    return rounds, scene.pace == "best" and size <= _MOST_FEATURES_ONE_AT_A_TIME


def tightened(scene: RelaxationsScene, model: mx.Model, rounds: int, singly: bool) -> Tightened:
    blocks = list(blocks_of(scene, model))
    run = mx.tighten(model, blocks, max_steps=rounds, one_at_a_time=singly, seconds=_LP_SECONDS)
    truth = best_known(model, [run.certificate])
    found = [against(model, step.bound, truth) for step in run.steps]
    return Tightened(model, run.steps, run.status is mx.Status.STALLED, found, truth)
