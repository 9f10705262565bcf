"""Where a path ends. Cooling it any further would add nothing but rounding.

The parameters grow like 1/α, and so does their rounding, while tied states differ by O(1). But
once a split of θ scores all the states still in use alike, and no other state higher, adding any
multiple of it changes no moment. The regions then still agree, which solves every colder problem.
"""

import numpy as np

from ...arrays import Floats
from ...status import Status
from ..regions import Entropy
from .agreement import Solution

_EPSILON = float(np.finfo(float).eps)
_TIED = 64 * _EPSILON  # Scores count as equal within this share of the terms that they sum.
_MOST_TIED = 1e-9  # Of the largest weight that is paid. Past it, a penalty's traces hide real gaps.
_COLD = 4e3  # Below this value of max|θ|/α, rounding is far under any tolerance.
_COLD_IF_EXACT = 1e5  # With no solver to amplify it, rounding matters later.
_MOST_ERROR = 1e-6  # How far rounding may have moved the moments of a converged step.


class Ending:
    """Watches the solutions of one path as it cools. `split` is set once the path has ended."""

    def __init__(self, entropy: Entropy, share: Floats, scale: float, tol: float) -> None:
        self.entropy, self.share = entropy, share
        self.cold = (_COLD_IF_EXACT if entropy.exact else _COLD) / scale
        self.negligible = _TIED if entropy.exact else 10 * tol
        self.inverse_temperature = 0.0
        self.split: Floats | None = None
        self._anchor: Solution | None = None
        self._anchored_at = 0.0

    @property
    def stride(self) -> float:
        """How far the path may go before it must be looked at again."""
        return max(3 * self.inverse_temperature, 1.5 * self.cold)

    def judge(self, length: float, solution: Solution) -> Solution:
        """Take the solution `length` further on. If rounding may have spoilt it, it is STALLED."""
        self.inverse_temperature += length
        if self.inverse_temperature < self.cold:
            return solution
        if solution.moments is None:
            moments = self.entropy.messages.infer(solution.parameters)[1]
            solution = solution._replace(moments=moments)
        assert solution.moments is not None
        # Scores that are off by `noise` move a moment by this much of its variance, at most.
        noise = 2 * _EPSILON * _largest_term(solution.parameters, solution.moments)
        variance = float(np.maximum.reduce(solution.moments * (1 - solution.moments)))
        blurred = noise > 1 or (variance + _EPSILON) * np.expm1(noise) > _MOST_ERROR
        if blurred and solution.status is Status.CONVERGED:
            solution = solution._replace(status=Status.STALLED)
        if self.inverse_temperature >= 2 * self._anchored_at:
            split = self._slope(solution)
            agreed = solution.residual <= self.negligible
            if split is not None and (noise > 1 or (agreed and self._is_end(split, solution))):
                self.split = split
            self._anchor, self._anchored_at = solution, self.inverse_temperature
        return solution

    def beyond(self, length: float) -> Solution:
        """The solution `length` further on, once the path has ended."""
        assert self._anchor is not None and self.split is not None
        self.inverse_temperature += length
        parameters = (
            self._anchor.parameters + (self.inverse_temperature - self._anchored_at) * self.split
        )
        return self._anchor._replace(parameters=parameters, work=0, settled=self._anchor.parameters)

    def _slope(self, solution: Solution) -> Floats | None:
        """The split of θ that the parameters have followed since the path was last looked at."""
        if self.entropy.exact:
            return self.share
        if self._anchor is None:
            return None
        return (solution.parameters - self._anchor.parameters) / (
            self.inverse_temperature - self._anchored_at
        )

    def _is_end(self, split: Floats, solution: Solution) -> bool:
        assert solution.moments is not None
        best, losses = self.entropy.messages.collect(split, hard=True)
        chances = self.entropy.messages.probabilities(solution.parameters)
        tied = _TIED * max(_largest_term(split, solution.moments), float(abs(best).max()))
        if not self.entropy.exact:  # Balancing the regions leaves traces even of unpaid penalties.
            tied += 1e-19 * float(abs(split).max())
            if paid := abs(self.share[solution.moments > self.negligible]).max(initial=0):
                tied = min(tied, _MOST_TIED * paid)
        return not any(
            ((chance > self.negligible) & (loss < -tied)).any()
            for chance, loss in zip(chances, losses, strict=True)
        )


def _largest_term(parameters: Floats, moments: Floats) -> float:
    """The size of the terms in a good state's score. A penalty that none pays is not among them."""
    return float(np.maximum.reduce(np.maximum(parameters, -parameters * moments)))
