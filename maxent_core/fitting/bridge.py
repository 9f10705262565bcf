"""The bridge between the two theories: fitting a point η(α) of a path gives back θ/α."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..families.configurations import Configurations
from ..graphical.paths import EntropyPath
from .fit import max_entropy
from .interior import OutsideError
from .result import Fit

_CLOSE = 1e-3  # of the largest weight, or of 1


@dataclass(frozen=True)
class Recovery:
    """`error` is the largest difference between the fitted log-weights and `expected` = θ/α.

    `reasons` say why it is not small. A point outside the marginal polytope has no `fit`.
    """

    family: Configurations
    expected: Floats
    fit: Fit | None
    error: float
    reasons: tuple[str, ...]

    @property
    def recovered(self) -> bool:
        return not self.reasons


def recover_weights(
    path: EntropyPath,
    step: int = -1,
    method: Literal["newton", "ellipsoid"] = "ellipsoid",
    tol: float = 1e-10,
    max_steps: int | None = None,
) -> Recovery:
    """Hand one point of a path to `max_entropy`, and compare its log-weights with θ/α."""
    if not isinstance(path, EntropyPath):
        raise InputError("Expected a path, from regularized_path or proximal_path.")
    if not isinstance(step, Integral) or not -len(path.alphas) <= int(step) < len(path.alphas):
        raise InputError(f"The path has steps 0 to {len(path.alphas) - 1}, and no step {step!r}.")
    family = Configurations(path.entropy.model)
    expected = path.entropy.model.theta / path.alphas[step]
    try:
        fit = max_entropy(family, path.moments[step], method, tol, max_steps=max_steps)
    except OutsideError as outside:
        reason = (
            "This point is outside the marginal polytope, so no weights give it: "
            f"{outside.inequality.words}."
        )
        return Recovery(family, expected, None, np.inf, (*_broken_premises(path, family), reason))
    error = float(abs(fit.log_weights - expected).max())
    close = _CLOSE * max(1.0, abs(expected).max())
    if error <= close:
        return Recovery(family, expected, fit, error, ())
    reasons = _broken_premises(path, family)
    if not fit.converged:
        reasons.append(f"The fit {fit.status.value}.")
    if path.residuals[step] > 1e-7:
        reasons.append("This step of the path was not solved exactly.")
    if fit.tight or not reasons:
        reasons.append(
            f"The point is too near the boundary for a tolerance of {tol:g}: g is so flat there "
            "that very different weights give nearly the same marginals. Try a larger α."
        )
    return Recovery(family, expected, fit, error, tuple(reasons))


def _broken_premises(path: EntropyPath, family: Configurations) -> list[str]:
    reasons = []
    if not path.entropy.exact:
        reasons.append("The path uses a relaxed entropy, whose gradient is not the true one's.")
    elif path.entropy.weights[0] != 1:
        reasons.append(f"The entropy has weight {path.entropy.weights[0]:g}, which scales α.")
    # A relaxed entropy's own start differs from the uniform marginals if states are forbidden.
    comparable = path.entropy.exact or not family.model.allowed
    if comparable and abs(path.start - family.polytope.centre).max() > 1e-9:
        reasons.append("The path's start is not uniform, so its weights are added to θ/α.")
    if family.polytope.dimension < len(family.elements):
        reasons.append("The model forbids some states, so many weights give this distribution.")
    return reasons
