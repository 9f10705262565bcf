"""The paths as the objective turns in the plane of the picture."""

from dataclasses import dataclass

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers

from ...common.models.backdrop import Backdrop
from ...common.models.runs import scale_of, whole_path
from ...common.models.space import objective
from ..settings import SchedulesScene
from .options import backdrop_of, entropy_of

_CURVE_POINTS = 26
_MOST_FEATURES_FINELY = 150


@dataclass(frozen=True)
class Fan:
    """A path for each turn. `own`, `directions` and `curves` are in the picture's coordinates.

    Only θ's `own` part there turns. If it has none, one is `added`.
    """

    backdrop: Backdrop
    degrees: Integers
    own: Floats
    added: bool
    directions: Floats
    paths: list[mx.EntropyPath]
    curves: Floats

    @property
    def named_axes(self) -> list[tuple[int, str]]:
        return [(k, title) for k, title in enumerate(self.backdrop.space.titles) if title]

    @property
    def distinct_ends(self) -> int:
        """Ends that the eye cannot tell apart count once."""
        ends = self.curves[:, -1]
        near = abs(ends[:, None] - ends).max(axis=2) < 5e-3
        return int((~np.tril(near, -1).any(axis=1)).sum())


def fan_of(scene: SchedulesScene, model: mx.Model) -> Fan:
    degrees = np.arange(0, 360, 15 if len(model.features) <= _MOST_FEATURES_FINELY else 45)
    alphas = whole_path(model, _CURVE_POINTS)
    count = 1 + len(degrees)
    entropy = entropy_of(scene.replace(guess="extrapolated"), model, count * len(alphas), count)
    backdrop = backdrop_of(scene, model, mx.regularized_path(model, entropy, alphas))
    space = backdrop.space
    own = objective(space, model)[0]
    added = bool(abs(own).max() < 1e-9 * scale_of(model))
    turned = (scale_of(model) if added else complex(*own)) * np.exp(1j * np.radians(degrees))
    directions, paths = np.column_stack([turned.real, turned.imag]), []
    for theta in model.theta + (directions - own) @ space.axes:
        paths.append(mx.regularized_path(model.with_theta(theta, 0.0), entropy, alphas))
    curves = np.array([space.of(path.moments_from_start) for path in paths]).round(4)
    return Fan(backdrop, degrees, own, added, directions, paths, curves)
