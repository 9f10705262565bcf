"""Both methods, run on a scene's model."""

import math
import re
from dataclasses import dataclass

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers

from ..common.display.steady import steady
from ..common.models.departure import Departure, departure
from ..common.models.runs import fine_scale_of, scale_of
from ..common.models.typed import typed_schedule
from .settings import PathsScene
from .slices import divergences, entropies

ENTROPIES = {"exact": mx.exact_entropy, "edgewise": mx.edgewise_entropy}
_MOST_FEATURES_SMOOTHED = 400
_MOST_FEATURES_SEARCHED = 20_000


@dataclass(frozen=True)
class Run:
    """`distances`, `entropies` and `scores` begin with step 0, the start of both methods."""

    model: mx.Model
    betas: Floats  # Of a regularized path, its αs: each point is one step from the start.
    schedule: mx.Schedule | None  # If the βs were typed.
    proximal: mx.EntropyPath
    curve: mx.EntropyPath  # Regularization, at the iterates' temperatures and between them.
    distances: Floats
    entropies: Floats
    divergences: Floats
    found: mx.Certificate
    leaving: Departure | None

    @property
    def scores(self) -> Floats:
        return self.proximal.moments_from_start @ self.model.theta + self.model.constant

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


def run_both(scene: PathsScene, model: mx.Model, entropy: mx.Entropy) -> Run:
    hot, cold = _eventful_range(model, entropy)
    betas, schedule = _betas(scene, hot, cold)
    return _beside_curve(mx.proximal_path(model, entropy, betas), schedule, hot, cold)


def run_around(path: mx.EntropyPath, start: Floats | None) -> Run:
    """A path that is already solved, in the iterates' place. `start` is its own, if it has one."""
    return _beside_curve(path, None, *_eventful_range(path.model, path.entropy), start)


def _beside_curve(
    proximal: mx.EntropyPath,
    schedule: mx.Schedule | None,
    hot: float,
    cold: float,
    start: Floats | None = None,
) -> Run:
    model, entropy = proximal.model, proximal.entropy
    filling = 48 if len(model.features) <= _MOST_FEATURES_SMOOTHED else 4
    alphas, landings = _curve_alphas(proximal.alphas, hot, cold, filling)
    curve = mx.regularized_path(model, entropy, alphas, start)
    heights = entropies(proximal)
    return Run(
        model,
        proximal.alphas if proximal.betas is None else proximal.betas,
        schedule,
        proximal,
        curve,
        distances=np.append(0, abs(curve.moments[landings] - proximal.moments).max(axis=1)),
        entropies=heights,
        divergences=divergences(proximal, heights),
        found=mx.certify(model, None if is_cut(proximal) else proximal),
        leaving=departure(model, curve, start),
    )


def is_cut(path: mx.EntropyPath) -> bool:
    """Whether a minimum cut gives this path's bound, and a thorough search would take too long."""
    model = path.model
    pairwise = max(model.sizes) == 2 and all(len(c.scope) <= 2 for c in path.entropy.cliques)
    return pairwise and not path.entropy.exact and model.size > _MOST_FEATURES_SEARCHED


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


def _curve_alphas(landings: Floats, hot: float, cold: float, count: int) -> tuple[Floats, Integers]:
    """Falling temperatures that draw the whole curve, and the places of `landings` among them."""
    filling = np.geomspace(3 * max(hot, landings.max()), cold / 1.5, count)
    rising, places = np.unique(np.append(landings, filling), return_inverse=True)
    return rising[::-1], len(rising) - 1 - places[: len(landings)]
