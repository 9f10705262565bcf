"""From a point η(α) of a path to the ellipsoid, which recovers the weights θ/α."""

import math
from collections.abc import Callable
from typing import cast

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.errors import check_limit

from ..display.view import view_of
from ..scene.drawing import Drawing
from .drawn import family_of
from .targets import TargetScene, with_targets

MAX_VARIABLES = 10
MAX_FEATURES = 30
SAME_POINT = 1e-7


def check_bridge(model: mx.Model, entropy_of: Callable[[mx.Model], mx.Entropy]) -> None:
    """The refusals that need no path."""
    instead = "The ellipsoid lists every state, so use a smaller model."
    check_limit("Variables for the ellipsoid", len(model.variables), MAX_VARIABLES, instead)
    check_limit("Weights for the ellipsoid", len(model.features), MAX_FEATURES, instead)
    if not entropy_of(model).exact:
        raise mx.InputError(
            "Only the exact entropy's path has the weights θ/α: a relaxed entropy has another "
            "gradient, and its points may belong to no distribution. Choose the exact entropy."
        )


def bridge(
    drawing: Drawing, model: mx.Model, entropy: mx.Entropy, alpha: float, moments: Floats
) -> TargetScene:
    """The scene that fits the model's family to `moments`, the path's point at `alpha`.

    Raises InputError if θ/α are not that point's weights at all. Where they are but the fit cannot
    tell, the scene shows by how much it misses, and why.
    """
    check_bridge(model, lambda _: entropy)
    if math.isinf(alpha):
        raise mx.InputError("At the start α is infinite and θ/α is 0. Take a step first.")
    scene = cast(TargetScene, view_of("ellipsoid").scene()).replace(
        drawing=drawing, family="model", cuts="deep", digits=10, weights=True, alpha=float(alpha)
    )
    drawn = family_of(scene)
    if abs(drawn.family.marginals(model.theta / alpha) - moments).max() > SAME_POINT:
        raise mx.InputError(
            "The weights of this point are not θ/α: the path did not start from the uniform "
            "distribution, or this step was not solved exactly."
        )
    return with_targets(scene, drawn, moments)
