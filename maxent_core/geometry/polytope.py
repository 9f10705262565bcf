"""A family's polytope: affine hull, separation, linear optimization, margin and nearest point."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import nnls

from ..arrays import Floats, Seed, Vector
from ..checks import as_generator, as_vector
from ..errors import InputError
from ..progress import report
from ..results import prints

Rows = tuple[Floats, Floats]  # A and b, of A x ≤ b or A x = b

TOUCHING = 1e-11  # A point this close to a hyperplane is on it.
_FEW = 20  # elements. Small symmetric examples break their ties by the last bits of the hull.


class Members(Protocol):
    """What a polytope asks of the family whose members are its vertices. See `Family`."""

    elements: tuple[Any, ...]
    noun: str

    def log_partition_and_marginals(self, log_weights: Floats) -> tuple[float, Floats]: ...
    def raw_covariance(self, log_weights: Floats) -> Floats: ...
    def maximize(self, directions: Vector) -> Floats: ...
    def equations(self) -> Rows: ...
    def inequalities(self) -> Rows | None: ...
    def evident(self) -> Rows: ...
    def search(self, point: Floats) -> Rows: ...
    def describe(self, normal: Floats) -> tuple[str, tuple[Hashable, ...]]: ...


@prints("words normal bound value")
@dataclass(frozen=True)
class Inequality:
    """An inequality normal·x ≤ bound that holds on the whole polytope.

    Attributes
    ----------
    normal : ndarray
    bound : float
    value : float
        normal·x at the point that was asked about.
    words : str
        The same as a clause.
    nodes, elements : tuple
        What it is about.

    Examples
    --------
    >>> broken = mx.SpanningTrees(nx.complete_graph(3)).polytope.separate([1, 1, 1])
    >>> broken.bound, broken.value
    (2.0, 3.0)
    """

    normal: Floats
    bound: float
    value: float
    words: str
    nodes: tuple[Hashable, ...]
    elements: tuple[Any, ...]


@prints("size dimension")
class Polytope:
    """The convex hull of a family's members: all the marginals that a distribution can have.

    Get it as `family.polytope`. Distances are measured within its affine hull.

    Facets are listed for all perfect matchings, for trees while 2ⁿ·m ≤ 2,000,000, and for lists of
    dimension at most 6 or with at most 20 members. Beyond that, trees separate by minimum cuts, and
    lists and models by a linear program.

    Attributes
    ----------
    dimension : int
        Of the affine hull.
    basis : ndarray, shape (m, dimension)
        Orthonormal columns along the hull.
    centre : ndarray
        The marginals of the uniform distribution.
    listed : (A, b)
        Inequalities A x ≤ b.
    complete : bool
        Whether they include every facet.

    Methods
    -------
    project, nearest
        The nearest point of the hull, and of the polytope.
    maximize, separate
        Linear optimization and separation.
    margin, polar, random_point
        About points inside.

    Examples
    --------
    >>> triangle = mx.SpanningTrees(nx.complete_graph(3)).polytope
    >>> triangle.dimension, triangle.complete
    (2, True)
    """

    def __init__(self, family: Members) -> None:
        self.family = family
        self.size = len(family.elements)
        self.equations = matrix, values = family.equations()
        self.hull_normals, self._anchor = _hull(matrix, values)
        self.dimension = self.size - self.hull_normals.shape[1]

    @cached_property
    def basis(self) -> Floats:
        """Orthonormal columns along the hull: hull coordinates z stand for the vector basis @ z."""
        return complement(self.hull_normals)

    @cached_property
    def centre(self) -> Floats:
        """The marginals of the uniform distribution."""
        return self.family.log_partition_and_marginals(np.zeros(self.size))[1]

    @cached_property
    def listed(self) -> Rows:
        """Inequalities A x ≤ b, among them every facet if `complete`. None is constant."""
        free = np.flatnonzero(
            np.einsum("ij,ij->i", self.hull_normals, self.hull_normals) < 1 - 1e-12
        )
        walls = np.zeros((2, len(free), self.size))
        walls[:, np.arange(len(free)), free] = [[-1], [1]]
        normals, bounds = walls.reshape(2 * len(free), self.size), np.repeat([0.0, 1.0], len(free))
        others, limits = self._varying(self._beyond_cube or self.family.evident())
        return np.vstack([normals, others]), np.append(bounds, limits)

    @property
    def complete(self) -> bool:
        """Whether every facet is listed, which makes `margin` exact."""
        return self._beyond_cube is not None

    def along(self, vectors: Floats) -> Floats:
        """The part of each vector that is parallel to the hull."""
        return vectors - vectors @ self.hull_normals @ self.hull_normals.T

    def project(self, point: Vector) -> Floats:
        """The nearest point of the affine hull.

        Parameters
        ----------
        point : array_like, shape (m,)

        Returns
        -------
        ndarray, shape (m,)

        Examples
        --------
        >>> mx.Subsets(["a", "b"]).polytope.project([2, 0])
        array([ 1.5, -0.5])
        """
        return self._anchor + self.along(self._checked(point))

    def maximize(self, directions: Vector) -> Floats:
        """The vertex that lies furthest in each direction.

        Parameters
        ----------
        directions : array_like, shape (..., m)

        Returns
        -------
        ndarray, shape (..., m)

        Examples
        --------
        >>> mx.Subsets(["a", "b"]).polytope.maximize([[2, 1], [0, 1]])
        array([[1., 0.], [0., 1.]])
        """
        return self.family.maximize(directions)

    def random_point(self, rng: Seed = 0) -> Floats:
        """A point inside, between the centre and a few random vertices.

        Parameters
        ----------
        rng : int or numpy.random.Generator
            A seed or a generator.

        Returns
        -------
        ndarray, shape (m,)

        Examples
        --------
        >>> polytope = mx.SpanningTrees(nx.complete_graph(4)).polytope
        >>> polytope.margin(polytope.random_point()) > 0
        True
        """
        vertices = self.maximize(as_generator(rng).normal(size=(3, self.size)))
        return 0.3 * self.centre + np.array([0.45, 0.15, 0.1]) @ vertices

    def separate(self, point: Vector) -> Inequality | None:
        """An inequality that the point breaks.

        Parameters
        ----------
        point : array_like, shape (m,)

        Returns
        -------
        Inequality or None
            None if the point is in the polytope.

        Examples
        --------
        >>> mx.SpanningTrees(nx.complete_graph(3)).polytope.separate([1, 1, 1]).words
        'the sum over all edges must be exactly 2, but is 3'
        """
        point = self._checked(point)
        if abs(point - 0.5).max(initial=0) > 0.5 + TOUCHING:
            index = abs(point - 0.5).argmax()
            normal = np.sign(point[index]) * (np.arange(self.size) == index)
            return self.inequality(normal, float(point[index] > 1), point)
        matrix, values = self.equations
        misses = matrix @ point - values
        if abs(misses).max(initial=0) > TOUCHING:
            row = (abs(misses) / abs(matrix).sum(axis=1)).argmax()
            sign = np.sign(misses[row])
            return self.inequality(sign * matrix[row], sign * values[row], point, exact=True)
        normals, bounds = self.within(point, -TOUCHING)
        return self.inequality(normals[0], bounds[0], point) if len(bounds) else None

    def within(self, point: Floats, distance: float) -> Rows:
        """Inequalities that a point of the hull breaks or nearly meets, the worst first.

        There are none only if the point is at least `distance` inside.
        """
        normals, bounds = self.listed
        gaps = (bounds - normals @ point) / self._lengths
        if gaps.min(initial=np.inf) >= distance and not self.complete:
            if np.linalg.norm(point - self.centre) + distance < self._inradius:
                return normals[:0], bounds[:0]
            # If the stretched point is in the polytope, so is a ball around the point itself.
            share = min(max(distance, 0) / self._inradius, 0.999)
            outer = point + share / (1 - share) * (point - self.centre)
            normals, bounds = self._varying(self.family.search(outer))
            gaps = (bounds - normals @ outer) / self._norms(normals)
        near = np.flatnonzero(gaps < distance)
        near = near[np.argsort(gaps[near], kind="stable")]
        return normals[near], bounds[near]

    def margin(self, point: Vector) -> float:
        """η, the distance from a point to the boundary.

        Parameters
        ----------
        point : array_like, shape (m,)

        Returns
        -------
        float
            Exact if `complete`, and otherwise a certified lower bound. It is 0 on the boundary or
            outside, and ∞ if the polytope is a single vertex.

        Examples
        --------
        >>> round(mx.Subsets(["a", "b"]).polytope.margin([0.5, 0.5]), 3)
        0.707
        """
        point = self._checked(point)
        if abs(point - self.project(point)).max(initial=0) > TOUCHING:
            return 0.0
        normals, bounds = self.listed
        if self.complete:
            margin = ((bounds - normals @ point) / self._lengths).min(initial=np.inf)
        else:
            margin = (1 - self._gauge(point - self.centre)) * self._inradius
        return float(margin) if margin > TOUCHING else 0.0

    def polar(self, point: Vector) -> Floats:
        """The polar body {λ : λ·(x − point) ≤ 1 for all x of the polytope}, if `complete`.

        Parameters
        ----------
        point : array_like, shape (m,)
            Strictly inside.

        Returns
        -------
        ndarray, shape (k, dimension)
            Points, in hull coordinates, whose convex hull it is.

        Examples
        --------
        >>> print(abs(mx.Subsets(["a", "b"]).polytope.polar([0.5, 0.5])).max().round(3))
        1.414
        """
        if not self.complete or not self.margin(point):
            raise InputError("The polar body needs a point strictly inside a small polytope.")
        normals, bounds = self.listed
        return normals @ self.basis / (bounds - normals @ self._checked(point))[:, None]

    def nearest(self, point: Vector) -> Floats:
        """The nearest point of the polytope.

        Parameters
        ----------
        point : array_like, shape (m,)

        Returns
        -------
        ndarray, shape (m,)

        Examples
        --------
        >>> mx.Subsets(["a", "b"]).polytope.nearest([2, 0]).round(9)
        array([1., 0.])
        """
        point, unlimited = self._checked(point), np.full(self.size, np.inf)
        nearest = self.nearest_within(point, unlimited)
        if nearest is not None and abs(point).max(initial=0) > 10:  # A far point loses digits.
            nearest = self.nearest_within(nearest, unlimited)
        assert nearest is not None, "a polytope is never empty"
        return nearest

    def nearest_within(self, point: Floats, reach: Floats) -> Floats | None:
        """The nearest point that moves no entry by more than its `reach`, if there is one.

        Least-distance programming (Lawson and Hanson), adding inequalities as they are broken.
        """
        here = base = self.project(point)
        scale = 1 + np.linalg.norm(base)
        normals, bounds = np.zeros((0, self.size)), np.zeros(0)
        while True:
            far = np.flatnonzero(abs(here - point) > reach + TOUCHING / 10)
            walls = np.sign(here - point)[far, None] * (far[:, None] == np.arange(self.size))
            broken, limits = self.within(here, -TOUCHING / 10)
            if not len(far) + len(limits):
                return np.clip(here, 0, 1)
            report("Finding the nearest feasible point", 1 - 0.99 ** len(bounds))
            normals = np.vstack([normals, walls, broken[: self.size]])
            bounds = np.concatenate([bounds, walls @ point + reach[far], limits[: self.size]])
            room = (bounds + 1e-13 - normals @ base) / scale
            system = -np.vstack([self.along(normals).T, room])
            goal = np.append(np.zeros(self.size), 1.0)
            residual = system @ nnls(system, goal, maxiter=30 * len(bounds))[0] - goal
            if residual[-1] > -0.1 / (1 + self.size):
                return None
            before, here = here, base - scale * residual[:-1] / residual[-1]
            if abs(here - before).max() < 1e-14 * scale:
                return np.clip(here, 0, 1)

    def inequality(
        self, normal: Floats, bound: float, point: Floats, exact: bool = False
    ) -> Inequality:
        """normal·x ≤ bound with its words. `exact` marks one side of an equation."""
        sign = -1 if normal.max() <= 0 else 1
        quantity, nodes = self.family.describe(sign * normal)
        relation = "exactly" if exact else "at most" if sign > 0 else "at least"
        words = f"{quantity} must be {relation} {_written(sign * bound)}"
        value = float(normal @ point)
        if value > bound + TOUCHING:
            words += f", but is {_written(sign * value)}"
        if exact and np.count_nonzero(normal) == 1:
            words += f" (it is in {'every' if bound else 'no'} {self.family.noun})"
        elements = tuple(self.family.elements[index] for index in np.flatnonzero(normal))
        return Inequality(normal + 0, float(bound) + 0, value, words, nodes, elements)

    def _gauge(self, offset: Floats) -> float:
        """The share of the way to the boundary that `offset` goes from the centre."""
        gauge, (normals, bounds) = 0.0, self.listed
        while True:
            found = (normals @ offset / (bounds - normals @ self.centre)).max(initial=0)
            if found <= gauge + 1e-14:
                return gauge
            gauge = float(found)
            normals, bounds = self._varying(self.family.search(self.centre + offset / gauge))

    @cached_property
    def _inradius(self) -> float:
        """A lower bound on the centre's margin: a variance is at most (reach up)·(reach down)."""
        covariance = self.basis.T @ self.family.raw_covariance(np.zeros(self.size)) @ self.basis
        reach = self.maximize(1 - 2 * self.centre) - self.centre  # to the furthest vertex
        return float(np.linalg.eigvalsh(covariance)[0] / np.linalg.norm(reach))

    @cached_property
    def _beyond_cube(self) -> Rows | None:
        if self.dimension <= 1:
            return np.zeros((0, self.size)), np.zeros(0)
        return self.family.inequalities()

    @cached_property
    def _lengths(self) -> Floats:
        return self._norms(self.listed[0])

    def _norms(self, normals: Floats) -> Floats:
        """The length of each normal along the hull, without a second array of their size."""
        squares = np.einsum("ij,ij->i", normals, normals)
        along = squares - np.square(normals @ self.hull_normals).sum(axis=1)
        return np.sqrt(np.where(along > 1e-12 * squares, along, 0))

    def _varying(self, rows: Rows) -> Rows:
        keep = self._norms(rows[0]) > 0
        return rows[0][keep], rows[1][keep]

    def _checked(self, point: Vector) -> Floats:
        return as_vector(point, self.family.elements, "marginals")


def _hull(matrix: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Orthonormal columns normal to {x : matrix @ x = values}, and its point nearest to 0."""
    size = matrix.shape[1]
    apart = size > _FEW and np.count_nonzero(matrix) == np.count_nonzero(matrix.any(axis=0))
    if apart and matrix.any(axis=1).all():
        # The rows share no element, so they are orthogonal already.
        squares = np.square(matrix).sum(axis=1)
        return matrix.T / np.sqrt(squares), (values / squares).dot(matrix)
    # A face fixes most elements outright. Only the other equations need a factorization.
    single = np.count_nonzero(matrix, axis=1) == 1
    rows, columns = np.nonzero(matrix[single])
    fixed, anchor = np.zeros(size, dtype=bool), np.zeros(size)
    fixed[columns], anchor[columns] = True, values[single] / matrix[single][rows, columns]
    tilted, lengths, turns = np.linalg.svd((matrix[~single] * ~fixed).T, full_matrices=False)
    rank = np.count_nonzero(lengths > 2.3e-16 * max(matrix.shape) * lengths.max(initial=0))
    tilted, left = tilted[:, :rank], (values - matrix @ anchor)[~single]
    anchor += ~fixed * (tilted @ (turns[:rank] @ left / lengths[:rank]))
    return np.hstack([tilted, np.arange(size)[:, None] == np.flatnonzero(fixed)]), anchor


def complement(columns: Floats) -> Floats:
    """Orthonormal columns that span all that is orthogonal to these."""
    return null_space(columns.T) if columns.size else np.eye(len(columns))


def _written(number: float) -> str:
    return f"{'−' if number < 0 else ''}{abs(number):.8g}"
