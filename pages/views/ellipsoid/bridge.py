"""From a point η(α) of a path to the ellipsoid, which recovers the weights θ/α."""

import math
from dataclasses import dataclass

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.errors import check_limit
from pages.figures.ellipsoid.film import Film
from pages.figures.text import number
from pages.scene.drawing import Drawing
from pages.views.families import family_of
from pages.views.families.targets import Targets, with_targets

from .run import EllipsoidScene

MAX_VARIABLES = 10
MAX_FEATURES = 30

_SAME_POINT = 1e-7
_FLAT = 1e-3  # the most that the marginals move for a unit of weight, where g is called flat
_RECOVERED = 1e-3  # of the largest weight, or of 1


def bridge(
    drawing: Drawing, model: mx.Model, entropy: mx.Entropy, alpha: float, moments: Floats
) -> EllipsoidScene:
    """The scene that fits the model's family to `moments`, the path's point at `alpha`.

    Raises InputError if θ/α are not that point's weights at all. Where they are but the fit cannot
    tell, the scene shows by how much it misses, and why.
    """
    if not entropy.exact:
        raise mx.InputError(
            "Only the exact entropy's path has the weights θ/α: a relaxed entropy has another "
            "gradient, and its points may belong to no distribution. Choose the exact entropy."
        )
    if math.isinf(alpha):
        raise mx.InputError("At the start α is infinite and θ/α is 0. Take a step first.")
    instead = "The ellipsoid lists every state, so use a smaller model."
    check_limit("Variables for the ellipsoid", len(model.variables), MAX_VARIABLES, instead)
    check_limit("Weights for the ellipsoid", len(model.features), MAX_FEATURES, instead)
    scene = EllipsoidScene(
        drawing=drawing, family="model", cuts="deep", digits=10, weights=True, alpha=float(alpha)
    )
    drawn = family_of(scene)
    if abs(drawn.family.marginals(model.theta / alpha) - moments).max() > _SAME_POINT:
        raise mx.InputError(
            "The weights of this point are not θ/α: the path did not start from the uniform "
            "distribution, or this step was not solved exactly."
        )
    return with_targets(scene, drawn, moments)


@dataclass(frozen=True)
class Comparison:
    """The fitted log-weights are at most `error` from `expected` = θ/α."""

    expected: Floats
    error: float
    recovered: bool
    words: str


def comparison(scene: EllipsoidScene, targets: Targets, film: Film) -> Comparison | None:
    """None, unless the targets are still the point that the bridge sent."""
    family, fit = targets.drawn.family, film.fit
    if not scene.alpha or not isinstance(family, mx.Configurations):
        return None
    if abs(family.model.theta).max() > 1e11 * scene.alpha:
        return None
    expected = family.model.theta / scene.alpha
    if abs(family.marginals(expected) - targets.values).max() > _SAME_POINT:
        return None
    error = float(abs(film.log_weights[-1] - expected).max())
    if error <= _RECOVERED * max(1, abs(expected).max()):
        words = (
            f"From the path's point at α = {number(scene.alpha)} alone, {fit.iterations:,} cuts "
            f"recover the weights θ/α, to within {number(error, 2)}."
        )
        return Comparison(expected, error, True, words)
    if family.polytope.dimension < len(expected):
        reason = "The model forbids some states, so many weights give this one distribution."
    elif film.newton.tight and targets.pull:
        reason = "The point is on the boundary, to rounding, and was pulled inside."
    elif abs(film.marginals[-1] - targets.values).max() < _FLAT * min(error, 1):
        reason = (
            f"At α = {number(scene.alpha)} the point is too near the boundary: g is so flat there "
            "that different weights give nearly the same marginals."
        )
    else:
        reason = "The run stopped short of the minimum."
    return Comparison(expected, error, False, f"The fit misses θ/α by {number(error, 2)}. {reason}")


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
    return with_targets(scene.but(alpha=alpha), drawn, moments)
