from dataclasses import dataclass

import numpy as np

from ..families.checks import as_vector
from ..status import Status
from .dual import BelowZero, Dual
from .interior import Face, feasible, smallest_face


@dataclass(frozen=True)
class Fit:
    log_weights: np.ndarray
    marginals: np.ndarray
    entropy: float
    status: Status
    steps: tuple

    @property
    def converged(self):
        return self.status is Status.CONVERGED


def max_entropy(family, marginals, method="newton", tol=1e-10):
    wanted = as_vector(marginals, len(family.elements), "marginals")
    face = Face((family,), family.polytope.project(wanted))
    try:
        run, steps = Dual(family, family.polytope.across, face.point).minimize(tol, 40)
        inside = abs(face.point - wanted).max(initial=0) < 1e-7 and run.expansion.proves_inside()
    except BelowZero:
        inside = False
    if not inside:
        face = smallest_face(family, feasible(family.polytope, wanted))
        last = face.chain[-1]
        run, steps = Dual(last, last.polytope.across, face.point).minimize(tol, 200)
    return Fit(
        face.lift(run.point), run.expansion.marginals, run.expansion.value, run.status, steps
    )
