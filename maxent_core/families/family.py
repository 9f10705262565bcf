"""What every family of subsets offers, given a few kernels of its own."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from copy import copy
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from ..arrays import Booleans, Floats, Seed, Vector
from ..checks import as_count, as_generator, as_vector
from ..errors import InputError, check_limit
from ..geometry.polytope import Polytope, Rows
from ..progress import report
from ..results import prints

MAX_ELEMENTS = 3_000
MAX_MEMBERS = 65_536
MAX_SAMPLES = 1_000_000
MAX_CELLS = 200_000_000  # samples × elements
_WORKSPACE = 2_000_000  # floats in the largest array of one batch


@prints("elements")
class Family(ABC):
    """A family M of subsets of m elements, and the distributions p(S) ∝ exp(λ·1_S) on it.

    This is the base of `SpanningTrees`, `PerfectMatchings`, `Subsets` and the others. Every vector
    follows `elements`, or is a dictionary or series by element, with an edge in either order.
    Moments are accurate for log-weights λ of any spread.

    To fit a family of your own, counting is enough: see `max_entropy`. Subclass this only to supply
    a polytope too. The abstract methods are what solvers call, and skip the checks on their input.

    Attributes
    ----------
    elements : tuple
        The ground set, in the order of every vector.
    members : ndarray of bool
        Every member, one a row, if there are few enough.
    polytope : Polytope
        The convex hull of the members. See `help(family.polytope)`.

    Methods
    -------
    log_partition, marginals, covariance, entropy, probabilities
        Of the distribution with given log-weights.
    sample, maximize
        Random members, and heaviest ones.

    Examples
    --------
    >>> trees = mx.SpanningTrees([("a", "b"), ("b", "c"), ("c", "a")])
    >>> trees.elements, len(trees.members), trees.polytope.dimension
    ((('a', 'b'), ('b', 'c'), ('c', 'a')), 3, 2)
    """

    elements: tuple[Any, ...]
    exact = True
    noun = "member"
    row_cost = 1  # floats of workspace that one row of a batch needs

    def log_partition(self, log_weights: Vector) -> Any:
        """ln Z = ln Σ_S exp(λ·1_S).

        Parameters
        ----------
        log_weights : array_like or dict, shape (..., m)
            λ. Leading axes make a batch.

        Returns
        -------
        float, or ndarray for a batch

        Examples
        --------
        >>> round(np.exp(mx.SpanningTrees(nx.complete_graph(4)).log_partition([0] * 6)))
        16
        """
        values = self._batched(self.raw_log_partitions, log_weights, "log-weights")
        return values if values.ndim else float(values)

    def marginals(self, log_weights: Vector) -> Floats:
        """P(e ∈ S) for each element, which is the gradient of ln Z.

        Parameters
        ----------
        log_weights : array_like or dict, shape (m,)
            λ.

        Returns
        -------
        ndarray, shape (m,)

        Examples
        --------
        >>> mx.Subsets(["a", "b"]).marginals(np.log([3, 1]))
        array([0.75, 0.25])
        """
        return np.clip(self.log_partition_and_marginals(self._checked(log_weights))[1], 0, 1)

    def covariance(self, log_weights: Vector) -> Floats:
        """The covariance of 1_S, which is the Hessian of ln Z.

        Parameters
        ----------
        log_weights : array_like or dict, shape (m,)
            λ.

        Returns
        -------
        ndarray, shape (m, m)

        Examples
        --------
        >>> mx.Subsets(["a", "b"]).covariance([0, 0])
        array([[ 0.25, -0.25], [-0.25,  0.25]])
        """
        return self.raw_covariance(self._checked(log_weights))

    def entropy(self, log_weights: Vector) -> float:
        """H(p) = −Σ_S p(S) ln p(S) = ln Z − λ·marginals.

        Parameters
        ----------
        log_weights : array_like or dict, shape (m,)
            λ.

        Returns
        -------
        float

        Examples
        --------
        >>> round(mx.Subsets(["a", "b"]).entropy([0, 0]), 3)
        0.693
        """
        point = self._checked(log_weights)
        log_partition, marginals = self.log_partition_and_marginals(point)
        return max(log_partition - float(point @ marginals), 0.0)

    def sample(self, log_weights: Vector, size: int, rng: Seed = 0) -> Booleans:
        """Exact independent samples of p(S) ∝ exp(λ·1_S).

        Parameters
        ----------
        log_weights : array_like or dict, shape (m,)
            λ.
        size : int
            How many.
        rng : int or numpy.random.Generator
            A seed or a generator. The same seed, as by default, gives the same draws.

        Returns
        -------
        ndarray of bool, shape (size, m)
            One member a row.

        Examples
        --------
        >>> mx.SpanningTrees(nx.complete_graph(4)).sample([0] * 6, 3).sum(axis=1)
        array([3, 3, 3])
        """
        size = as_sample_size(size, len(self.elements))
        return self.raw_sample(self._checked(log_weights), size, as_generator(rng))

    def maximize(self, directions: Vector) -> Floats:
        """A member of greatest weight: argmax_S c·1_S.

        Parameters
        ----------
        directions : array_like or dict, shape (..., m)
            The weights c. Leading axes make a batch.

        Returns
        -------
        ndarray, shape (..., m)
            Each member as a vector of 0s and 1s.

        Examples
        --------
        >>> mx.SpanningTrees(nx.complete_graph(3)).maximize([3, 1, 2])
        array([1., 0., 1.])
        """
        return self._batched(self.raw_maximize, directions, "weights").astype(float)

    @cached_property
    def members(self) -> Booleans:
        """Every member, one a row, found by deciding one element at a time."""
        size = len(self.elements)
        count = round(np.exp(min(self.log_partition_and_marginals(np.zeros(size))[0], 40)))
        advice = "Draw samples."
        check_limit(f"Number of {self.noun}s (at least)", count, MAX_MEMBERS, advice)
        check_limit(f"{self.noun.capitalize()}s × elements²", count * size**2, MAX_CELLS, advice)
        found = self.maximize(np.zeros((1, size))) > 0
        for decided in range(1, size + 1):
            wanted = found[:, :decided] ^ (np.arange(decided) == decided - 1)
            best = self.maximize(np.pad(2.0 * wanted - 1, ((0, 0), (0, size - decided)))) > 0
            found = np.vstack([found, best[(best[:, :decided] == wanted).all(axis=1)]])
        return found

    def probabilities(self, log_weights: Vector) -> Floats:
        """p(S) = exp(λ·1_S)/Z for every member.

        Parameters
        ----------
        log_weights : array_like or dict, shape (m,)
            λ.

        Returns
        -------
        ndarray
            One for each row of `members`.

        Examples
        --------
        >>> mx.Subsets(["a", "b"]).probabilities(np.log([3, 1]))
        array([0.75, 0.25])
        """
        return softmax(self.members @ self._checked(log_weights))

    @cached_property
    def polytope(self) -> Polytope:
        """The convex hull of the members: all the marginals that a distribution can have."""
        return Polytope(self)

    @property
    def hull_normals(self) -> Floats:
        """Orthonormal columns normal to the affine hull, along which λ changes nothing."""
        return self.polytope.hull_normals

    @abstractmethod
    def log_partition_and_marginals(self, log_weights: Floats) -> tuple[float, Floats]:
        """The counting oracle: the log-partition and the marginals."""

    @abstractmethod
    def raw_log_partitions(self, log_weights: Floats) -> Floats:
        """ln Z for each row."""

    @abstractmethod
    def raw_covariance(self, log_weights: Floats) -> Floats:
        """`covariance`, as a new array."""

    @abstractmethod
    def raw_sample(self, log_weights: Floats, size: int, rng: np.random.Generator) -> Booleans:
        """`sample`, unchecked."""

    @abstractmethod
    def raw_maximize(self, directions: Floats) -> Booleans:
        """`maximize`, for each row."""

    @abstractmethod
    def equations(self) -> Rows:
        """The equations A x = b of the polytope's affine hull."""

    @abstractmethod
    def inequalities(self) -> Rows | None:
        """What A x ≤ b the polytope needs besides 0 ≤ x ≤ 1, or None if too many to list."""

    def evident(self) -> Rows:
        """Where `inequalities` gives none, some that are valid. Each may save a `search`."""
        return np.zeros((0, len(self.elements))), np.zeros(0)

    def coupling(self, target: Floats) -> tuple[Floats, Callable[[Floats], Floats]] | None:
        """A guess of λ*, and from the marginals' errors one of what their odds do not show."""
        return None

    def least_slack(self, log_weights: Floats) -> float:
        """A quick lower bound on b − a·marginals over the facets, with each |aₑ| at most 1."""
        return 0.0

    def search(self, point: Floats) -> Rows:
        """Valid inequalities, with one that `point` breaks if there is any."""
        return self.polytope.listed

    @abstractmethod
    def face(self, normals: Floats) -> Family:
        """The members that maximize every row of `normals`."""

    def name(self, element: Any) -> str:
        """An element as messages write it."""
        return str(element)

    def describe(self, normal: Floats) -> tuple[str, tuple[Hashable, ...]]:
        """The quantity normal·x in words, and the nodes that it is about."""
        used = np.flatnonzero(normal)
        words = ""
        for index in used[:12]:
            size = f"{abs(normal[index]):.4g} " if abs(normal[index]) != 1 else ""
            sign = " − " if normal[index] < 0 else " + "
            words += f"{sign}{size}P({self.name(self.elements[index])})"
        touched = (self.elements[index] for index in used)
        nodes = dict.fromkeys(node for element in touched for node in self.nodes_of(element))
        if len(used) > 12:
            words += " + …"
        return words.removeprefix(" +").strip(), tuple(nodes)

    def nodes_of(self, element: Any) -> tuple[Hashable, ...]:
        """The nodes of the drawing that an element touches."""
        return (element,)

    def _uncached_copy(self) -> Self:
        twin = copy(self)
        for name in list(vars(twin)):
            if isinstance(getattr(type(twin), name, None), cached_property):
                delattr(twin, name)
        return twin

    def _checked(self, log_weights: Vector) -> Floats:
        return as_vector(log_weights, self.elements, "log-weights")

    def _batched(self, kernel: Callable[[Floats], Any], vectors: Vector, what: str) -> Any:
        array = as_vector(vectors, self.elements, what, batch=True)
        rows = array.reshape(int(np.prod(array.shape[:-1])), len(self.elements))
        parts, stride = [], max(_WORKSPACE // max(self.row_cost, 1), 1)
        for start in range(0, max(len(rows), 1), stride):
            if start:
                report(f"Summing over {self.noun}s", start / len(rows))
            parts.append(kernel(rows[start : start + stride]))
        return np.concatenate(parts).reshape(array.shape[:-1] + parts[0].shape[1:])


def as_sample_size(size: int, elements: int) -> int:
    size = as_count(size, "Samples", MAX_SAMPLES)
    check_limit("Samples × elements", size * elements, MAX_CELLS, "Ask for fewer.")
    return size


def check_family(family: Family) -> None:
    if not isinstance(family, Family):
        raise InputError("Expected a family, such as SpanningTrees(graph).")
