"""What the solvers ask of a way to count, and how the rest is derived from the least of it.

A user supplies an `Oracle`. `as_oracle` completes it, and from then on solvers ask what it can do:

    exact      whether its counts are right to rounding, as Newton's method needs
    polytope   the convex hull of its members, or None if counts are all that is known
    estimate   counts with their errors, which the ellipsoid prefers if there are such
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any, Protocol

import numpy as np

from ..arrays import Floats
from ..checks import as_vector
from ..errors import InputError
from ..families.family import Family
from .counting import CountingOracle
from .noisy import RandomOracle


class Oracle(Protocol):
    """The least that can be fitted. `marginals(λ)` and `covariance(λ)` are used if it has them."""

    @property
    def elements(self) -> Iterable[Hashable]: ...

    def log_partition(self, log_weights: Floats) -> float:
        """ln Σ_S exp(λ·1_S), exactly. A log-weight of −∞ leaves its element out."""


Complete = Family | CountingOracle | RandomOracle
Source = Complete | Oracle


def as_oracle(source: Any) -> Complete:
    """`source` with all that the solvers call, derived from its counts where it lacks them."""
    if hasattr(source, "elements"):
        if hasattr(source, "raw_covariance") or hasattr(source, "for_face"):
            return source
        if hasattr(source, "log_partition"):
            return _Completed(source)
    raise InputError(
        "Expected a family, such as SpanningTrees(graph), or an oracle: any object with "
        "`elements` and a method `log_partition(log_weights)`."
    )


class _Completed(CountingOracle):
    """A user's oracle. What it can do itself saves the counts that would derive it."""

    def __init__(self, own: Any) -> None:
        super().__init__(own.elements, own.log_partition, log=True)
        self.own = own

    def log_partition_and_marginals(self, log_weights: Floats) -> tuple[float, Floats]:
        if not hasattr(self.own, "marginals"):
            return super().log_partition_and_marginals(log_weights)
        marginals = self.own.marginals(log_weights.copy())
        checked = as_vector(marginals, len(self.elements), "marginals from the oracle")
        return self._log_count(log_weights), checked

    def raw_covariance(self, log_weights: Floats) -> Floats:
        if not hasattr(self.own, "covariance"):
            return super().raw_covariance(log_weights)
        size, what = len(self.elements), "covariances from the oracle"
        covariance = as_vector(self.own.covariance(log_weights.copy()), size, what, batch=True)
        if np.shape(covariance) != (size, size):
            raise InputError(f"The oracle's covariance must be a {size} × {size} matrix.")
        return covariance
