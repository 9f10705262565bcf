"""What the solvers ask of a way to count, and how the rest is derived from the least of it.

A user supplies an `Oracle`. `as_oracle` completes it, and from then on solvers ask what it can do:

    exact      whether its counts are right to rounding, as Newton's method needs
    polytope   the convex hull of its members, or None if counts are all that is known
    estimate   counts with their errors, which the ellipsoid prefers if there are such
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from copy import copy
from typing import Any, Protocol, Self

import numpy as np

from ..arrays import Floats, Seed
from ..checks import as_generator, as_vector
from ..errors import InputError
from ..families.family import Family
from ..geometry.polytope import Polytope
from ..labels import aligned
from .counting import CountingOracle
from .estimate import Estimate


class Oracle(Protocol):
    """The least that can be fitted. Its `marginals`, `covariance` and `separate` are used too."""

    @property
    def elements(self) -> Iterable[Hashable]: ...

    def log_partition(self, log_weights: Floats) -> float:
        """ln Σ_S exp(λ·1_S), exactly. A log-weight of −∞ leaves its element out."""


class RandomOracle:
    """An approximate count of `family`, which is itself known exactly."""

    exact = False
    estimate: Callable[[Floats], Estimate]

    def __init__(self, family: Source, rng: Seed) -> None:
        self.family = as_exact(family, "Adding noise")
        self.elements = self.family.elements
        self._seed, self.rng = rng, as_generator(rng)

    @property
    def polytope(self) -> Polytope | None:
        return self.family.polytope

    def for_face(self, face: Family | CountingOracle) -> Self:
        """This oracle for a face of its family, started again from its seed."""
        twin = copy(self)
        twin.family, twin.rng = face, as_generator(self._seed)
        return twin


Complete = Family | CountingOracle | RandomOracle
Source = Complete | Oracle


def as_oracle(source: Any) -> Complete:
    """`source` with all that the solvers call, derived from its counts where it lacks them.

    Parameters
    ----------
    source : object
        With `elements` and an exact `log_partition(log_weights)`, in which −∞ leaves an element
        out. Its `marginals(log_weights)`, `covariance(log_weights)` and `separate(marginals)` are
        used if it has them.

    Returns
    -------
    CountingOracle
        Or `source` itself, if it is a family or one of the package's oracles.

    Examples
    --------
    >>> class OneOfTwo:
    ...     elements = ["a", "b"]
    ...     def log_partition(self, log_weights):
    ...         return np.logaddexp(*log_weights)
    >>> mx.as_oracle(OneOfTwo()).sample([0, 0], 3).sum(axis=1)
    array([1, 1, 1])
    """
    if hasattr(source, "elements"):
        if hasattr(source, "raw_covariance") or hasattr(source, "for_face"):
            return source
        if hasattr(source, "log_partition"):
            return _Completed(source)
    raise InputError(
        "Expected a family, such as SpanningTrees(graph), or an oracle: any object with "
        "`elements` and a method `log_partition(log_weights)`."
    )


def as_exact(source: Any, purpose: str) -> Family | CountingOracle:
    oracle: Any = as_oracle(source)
    if not (oracle.exact and hasattr(oracle, "log_partition_and_marginals")):
        raise InputError(f"{purpose} needs exact counts.")
    return oracle


class _Completed(CountingOracle):
    """A user's oracle. What it can do itself saves the counts that would derive it."""

    def __init__(self, own: Any) -> None:
        marginals, separate = (getattr(own, name, None) for name in ("marginals", "separate"))
        super().__init__(own.elements, own.log_partition, marginals, separate, log=True)
        self.own = own

    def raw_covariance(self, log_weights: Floats) -> Floats:
        if not hasattr(self.own, "covariance"):
            return super().raw_covariance(log_weights)
        size, what = len(self.elements), "covariances from the oracle"
        given = self.own.covariance(log_weights.copy())
        rows = aligned(given, self.elements, what, axis=0)
        covariance = as_vector(rows, self.elements, what, batch=True)
        if np.shape(covariance) != (size, size):
            raise InputError(f"The oracle's covariance must be a {size} × {size} matrix.")
        return covariance
