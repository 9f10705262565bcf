"""How well the ellipsoid recovers θ/α from a point that a path has sent."""

from dataclasses import dataclass

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.display.text import number
from ..common.families.bridge import SAME_POINT
from ..common.families.drawn import family_of
from ..common.families.targets import Targets, with_targets
from .run import Run
from .settings import EllipsoidScene

_FLAT = 1e-3  # the most that the marginals move for a unit of weight, where g is called flat
_RECOVERED = 1e-3  # of the largest weight, or of 1


@dataclass(frozen=True)
class Comparison:
    """The fitted log-weights are at most `error` from `expected` = θ/α."""

    expected: Floats
    error: float
    recovered: bool
    words: str


def comparison(scene: EllipsoidScene, targets: Targets, run: Run) -> Comparison | None:
    """None, unless the targets are still the point that the bridge sent."""
    family, fit = targets.drawn.family, run.fit
    if not scene.alpha or not isinstance(family, mx.Configurations):
        return None
    if abs(family.model.theta).max() > 1e11 * scene.alpha:
        return None
    expected = family.model.theta / scene.alpha
    if abs(family.marginals(expected) - targets.values).max() > SAME_POINT:
        return None
    error = float(abs(run.log_weights[-1] - expected).max())
    if error <= _RECOVERED * max(1, abs(expected).max()):
        words = (
            f"From the path's point at α = {number(scene.alpha)} alone, {fit.iterations:,} cuts "
            f"recover the weights θ/α, to within {number(error, 2)}."
        )
        return Comparison(expected, error, True, words)
    if family.polytope.dimension < len(expected):
        reason = "The model forbids some states, so many weights give this one distribution."
    elif run.newton.tight and targets.pull:
        reason = "The point is on the boundary, to rounding, and was pulled inside."
    elif abs(run.marginals[-1] - targets.values).max() < _FLAT * min(error, 1):
        reason = (
            f"At α = {number(scene.alpha)} the point is too near the boundary: g is so flat there "
            "that different weights give nearly the same marginals."
        )
    else:
        reason = "The run stopped short of the minimum."
    return Comparison(expected, error, False, f"The fit is off θ/α by {number(error, 2)}. {reason}")


def warm_alpha(model: mx.Model) -> float:
    """A temperature at which the path is well inside the polytope."""
    return float(f"{abs(model.theta).max() / 2:.1g}") or 1.0


def warmed(scene: EllipsoidScene) -> EllipsoidScene:
    """The scene for the path's point at `warm_alpha`."""
    drawn = family_of(scene)
    if not isinstance(drawn.family, mx.Configurations):
        return scene
    alpha = warm_alpha(drawn.family.model)
    moments = drawn.family.marginals(drawn.family.model.theta / alpha)
    return with_targets(scene.replace(alpha=alpha), drawn, moments)
