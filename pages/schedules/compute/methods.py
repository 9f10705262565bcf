"""One schedule run by both methods, with the equivalence's hypotheses kept or broken."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ...common.models.backdrop import Backdrop
from ...common.models.drawn import model_of
from ...common.models.runs import whole_path
from ...common.models.start import Start, can_start
from ..settings import Entry, SchedulesScene, entries_of
from .options import backdrop_of, cold_paths, entropy_of, inner_options

_CURVE_POINTS = 40
_LEAN = 0.6  # How far toward the assignment with most ones a start lies, until it is dragged.
_INWARD = 0.01  # How far a start on the wall of a relaxed polytope moves toward its centre.
_SAME_START = 1e-9


@dataclass(frozen=True)
class BothMethods:
    """`curve` is the whole path from the usual start, and `other_curve` from a moved one."""

    entry: Entry
    betas: Floats
    inner: dict[str, Any]
    starts: tuple[Floats | None, Floats | None]
    regularized: mx.EntropyPath
    proximal: mx.EntropyPath
    distances: Floats
    curve: mx.EntropyPath
    other_curve: mx.EntropyPath | None

    @property
    def share_start(self) -> bool:
        return bool(self.distances[0] <= _SAME_START)

    @property
    def same_sum(self) -> bool:
        """Whether both evaluate one formula, so that their distance measures nothing."""
        return self.curve.entropy.exact and self.share_start


def both_methods(scene: SchedulesScene, model: mx.Model) -> BothMethods:
    entry = entries_of(scene)[0]
    alphas, betas = entry.schedule.alphas, entry.schedule.betas
    if betas is None:
        raise mx.InputError(f"“{entry.label}”: {entry.schedule.no_twin}")
    paths = 2 + 2 * cold_paths(model, [entry])
    entropy = entropy_of(scene, model, 2 * (len(alphas) + _CURVE_POINTS), paths)
    inner = inner_options(scene, entropy, 2 * len(alphas))
    curve = mx.regularized_path(model, entropy, whole_path(model, _CURVE_POINTS))
    start = _other_start(scene, model, curve)
    starts = start if scene.moved == "both" else None, start
    regularized = mx.regularized_path(model, entropy, alphas, starts[0], **inner)
    proximal = mx.proximal_path(model, entropy, betas, starts[1], **inner)
    distances = abs(regularized.moments_from_start - proximal.moments_from_start).max(axis=1)
    other = None if start is None else mx.regularized_path(model, entropy, curve.alphas, start)
    return BothMethods(entry, betas, inner, starts, regularized, proximal, distances, curve, other)


def _other_start(scene: SchedulesScene, model: mx.Model, curve: mx.EntropyPath) -> Floats | None:
    if scene.moved == "neither":
        return None
    if scene.start:
        point = scene.start.point(scene.drawing, model, curve.start)
        return point if can_start(curve.entropy, point) else point + _INWARD * (curve.start - point)
    fullest = curve.entropy.maximize([np.ones(len(model.features))])[0]
    return curve.start + _LEAN * (fullest - curve.start)


def start_seen_at(scene: SchedulesScene, place: Sequence[float]) -> Start:
    """The start that the view of both methods shows at `place`."""
    backdrop, centre = _picture(scene.replace(view="twins", moved="both", start=None, step=None))
    return backdrop.start_seen_at(place, centre)


@lru_cache(maxsize=8)  # Every move of a drag asks for the same one.
def _picture(scene: SchedulesScene) -> tuple[Backdrop, Floats]:
    model = model_of(scene.drawing)
    entropy = entropy_of(scene, model, _CURVE_POINTS)
    curve = mx.regularized_path(model, entropy, whole_path(model, _CURVE_POINTS))
    return backdrop_of(scene, model, curve), curve.start
