"""The entropy path and the central path of one LP, followed to their ends."""

from dataclasses import dataclass, replace

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.geometry.projection import Projection, project

from ...common.display.steady import steady
from ...common.models.backdrop import MOST_FEATURES_BY_SCORE
from ...common.models.runs import fine_scale_of, scale_of
from .rivals import check_size

APART = 1e-3


@dataclass(frozen=True)
class Ends:
    """Both paths have the same `alphas`. They are drawn by one feature, `column`, and the score.

    `outline` is the LP's polytope on those axes, if it is small enough to find.
    """

    model: mx.Model
    entropic: mx.EntropyPath
    central: mx.Trace
    column: int
    outline: Projection | None = None

    @property
    def paths(self) -> dict[str, mx.EntropyPath | mx.Trace]:
        return {"entropy": self.entropic, "central": self.central}

    @property
    def curves(self) -> dict[str, Floats]:
        """For each path: the feature and the score, at each temperature."""
        return {
            name: np.column_stack([path.moments[:, self.column], path.values])
            for name, path in self.paths.items()
        }

    @property
    def distance(self) -> float:
        return float(abs(self.entropic.moments[-1] - self.central.moments[-1]).max())

    @property
    def face(self) -> Floats | None:
        """The two ends of the outline's flat top, if it has one."""
        if not self.outline:
            return None
        corners = self.outline.corners
        top = corners[corners[:, 1] >= corners[:, 1].max() - 1e-12 * scale_of(self.model)]
        return top[top[:, 0].argsort()[[0, -1]]] if np.ptp(top[:, 0]) > APART else None


def ends_of(model: mx.Model) -> Ends:
    check_size(model)
    entropy, small = mx.edgewise_entropy(model), model.size <= MOST_FEATURES_BY_SCORE
    alphas = _temperatures(model, 30 if small else 8)
    entropic, central = mx.regularized_path(model, entropy, alphas), mx.central_path(model, alphas)
    column = _telling_column(entropic.moments, central.moments)
    if not small:
        return Ends(model, entropic, central, column)
    axes = np.array([np.eye(1, model.size, column)[0], model.theta / scale_of(model)])
    outline = project(entropy.maximize, axes)
    scores = outline.sources @ model.theta + model.constant
    corners = np.column_stack([outline.sources[:, column], scores])
    return Ends(model, entropic, central, column, replace(outline, corners=corners))


@steady
def _temperatures(model: mx.Model, count: int) -> Floats:
    scale, fine = (float(np.clip(f(model), 1e-9, 1e12)) for f in (scale_of, fine_scale_of))
    return np.append(np.geomspace(10 * scale, 0.002 * fine, count), fine * np.logspace(-3, -6, 4))


@steady
def _telling_column(first: Floats, second: Floats) -> int:
    """The feature in which the ends differ most, or else the one that travels furthest."""
    apart = abs(first[-1] - second[-1])
    return int((apart if apart.max() > APART else np.ptp(first, axis=0)).round(4).argmax())
