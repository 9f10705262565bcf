"""Both methods, run on a scene's model."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.graphical.roof import is_cut_problem

from ..common.display.steady import steady
from ..common.models.departure import Departure, departure
from ..common.models.runs import fine_scale_of, operations, scale_of
from ..common.models.typed import typed_schedule
from .settings import PathsScene
from .slices import divergences, entropies

ENTROPIES = {"exact": mx.exact_entropy, "edgewise": mx.edgewise_entropy}
_MOST_FEATURES_SMOOTHED = 400
_MOST_FEATURES_SEARCHED = 20_000
_UNNOTICED = 1e9  # operations
_FIRST_STEPS, USUAL_STEPS = 3, 24


@dataclass(frozen=True)
class Steps:
    """`distances`, `entropies` and `scores` begin with step 0, the start of both methods."""

    model: mx.Model
    betas: Floats  # Of a regularized path, its αs: each point is one step from the start.
    proximal: mx.EntropyPath
    curve: mx.EntropyPath  # Regularization, at the iterates' temperatures and between them.
    leaving: Departure | None

    @property
    def scores(self) -> Floats:
        return self.proximal.moments_from_start @ self.model.theta + self.model.constant

    @cached_property
    def distances(self) -> Floats:
        landings = np.searchsorted(-self.curve.alphas, -self.proximal.alphas)
        return np.append(0, abs(self.curve.moments[landings] - self.proximal.moments).max(axis=1))

    @cached_property
    def entropies(self) -> Floats:
        return entropies(self.proximal)

    @cached_property
    def divergences(self) -> Floats:
        return divergences(self.proximal, self.entropies)


@dataclass(frozen=True)
class Run(Steps):
    """All the steps, and what they come to."""

    schedule: mx.Schedule | None  # If the βs were typed.
    found: mx.Certificate

    @property
    def share_travelled(self) -> float:
        """How much of the curve's length the iterates cover."""
        lengths = _lengths(self.curve)
        covered = lengths[self.curve.alphas >= self.proximal.alphas[-1]].sum()
        return float(covered / lengths.sum()) if lengths.sum() >= 1e-6 else 1.0

    @property
    def falls_short(self) -> bool:
        """Whether the iterates of a typed schedule end well before the curve does."""
        return self.schedule is not None and self.share_travelled <= 0.98


@dataclass(frozen=True)
class Plan:
    """The proximal weights, and the falling temperatures that draw the whole curve."""

    entropy: mx.Entropy
    betas: Floats
    schedule: mx.Schedule | None
    alphas: Floats


def plan_of(scene: PathsScene, model: mx.Model, entropy: mx.Entropy) -> Plan:
    hot, cold = _eventful_range(model, entropy)
    betas, schedule = _betas(scene, hot, cold)
    alphas = _curve_alphas(entropy, mx.equivalent_alphas(betas), hot, cold)
    return Plan(entropy, betas, schedule, alphas)


def first_steps(model: mx.Model, plan: Plan) -> Steps:
    """Both methods, only as far as the first few iterates."""
    betas = plan.betas[:_FIRST_STEPS]
    proximal = mx.proximal_path(model, plan.entropy, betas)
    alphas = plan.alphas[plan.alphas >= proximal.alphas[-1]]
    return Steps(model, betas, proximal, mx.regularized_path(model, plan.entropy, alphas), None)


def run_plan(model: mx.Model, plan: Plan) -> Run:
    proximal = mx.proximal_path(model, plan.entropy, plan.betas)
    return _beside_curve(proximal, plan.schedule, plan.alphas)


def run_both(scene: PathsScene, model: mx.Model, entropy: mx.Entropy) -> Run:
    return run_plan(model, plan_of(scene, model, entropy))


def run_around(path: mx.EntropyPath, start: Floats | None) -> Run:
    """A path that is already solved, in the iterates' place. `start` is its own, if it has one."""
    hot, cold = _eventful_range(path.model, path.entropy)
    return _beside_curve(path, None, _curve_alphas(path.entropy, path.alphas, hot, cold), start)


def _beside_curve(
    proximal: mx.EntropyPath,
    schedule: mx.Schedule | None,
    alphas: Floats,
    start: Floats | None = None,
) -> Run:
    model = proximal.model
    curve = mx.regularized_path(model, proximal.entropy, alphas, start)
    betas = proximal.alphas if proximal.betas is None else proximal.betas
    found = mx.certify(model, None if is_cut(proximal) else proximal)
    return Run(model, betas, proximal, curve, departure(model, curve, start), schedule, found)


def is_slow(entropy: mx.Entropy, steps: int) -> bool:
    """Whether a run of so many steps takes a second or more."""
    return cost_of(entropy, steps) > _UNNOTICED


def cost_of(entropy: mx.Entropy, steps: int, cold: float = 0) -> float:
    """Both methods, the search for their range, and the readouts. Short steps are easy to solve."""
    return operations(
        entropy, 30 + 4 * steps if entropy.exact else 60 + 1.2 * steps, 0.5 + 2 * cold
    )


def is_cut(path: mx.EntropyPath) -> bool:
    """Whether a minimum cut gives this path's bound, and a thorough search would take too long."""
    large = path.model.size > _MOST_FEATURES_SEARCHED and not path.entropy.exact
    pairs = all(len(clique.scope) <= 2 for clique in path.entropy.cliques)
    return large and pairs and is_cut_problem(path.model)


def _lengths(path: mx.EntropyPath) -> Floats:
    return np.linalg.norm(np.diff(path.moments_from_start, axis=0), axis=1)


@steady
def _eventful_range(model: mx.Model, entropy: mx.Entropy) -> tuple[float, float]:
    """The temperatures between which nearly all of the path's movement happens."""
    scale, fine = scale_of(model), fine_scale_of(model)
    alphas = np.geomspace(10 * scale, 1e-3 * fine, 13 + round(3 * math.log10(scale / fine)))
    travelled = _lengths(mx.regularized_path(model, entropy, alphas, tol=1e-4)).cumsum()
    if travelled[-1] < 1e-6:
        return scale, scale / 100
    hot, cold = np.searchsorted(travelled, np.array([0.12, 0.998]) * travelled[-1])
    return alphas[max(hot - 1, 0)], min(alphas[cold], alphas[hot] / 5)


def typed_betas(scene: PathsScene) -> mx.Schedule | None:
    text = re.sub(r"(?i)^\s*(β|beta)\s*=", "", scene.beta).strip()
    return mx.schedule(**typed_schedule(text, "beta", scene.steps)) if text else None


def _betas(scene: PathsScene, hot: float, cold: float) -> tuple[Floats, mx.Schedule | None]:
    """The proximal weights, and their schedule if one was typed."""
    if typed := typed_betas(scene):
        return np.asarray(typed.betas), typed
    # Even steps in log α, placed so that they would pass through α = 1, the model itself.
    ratio = (hot / cold) ** (1 / max(scene.steps - 1, 1))
    alphas = ratio ** (round(math.log(hot, ratio)) - np.arange(scene.steps))
    return mx.equivalent_betas(alphas), None


def _curve_alphas(entropy: mx.Entropy, landings: Floats, hot: float, cold: float) -> Floats:
    """The iterates' temperatures, and enough others to draw the whole curve."""
    count = 4
    if entropy.model.size <= _MOST_FEATURES_SMOOTHED:
        count = 16 if is_slow(entropy, USUAL_STEPS) else 48
    return np.union1d(landings, np.geomspace(3 * max(hot, landings.max()), cold / 1.5, count))[::-1]
