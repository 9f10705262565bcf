"""Any family, given as a list of its members."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from scipy.optimize import linprog, nnls
from scipy.spatial import ConvexHull

from ..arrays import Booleans, Floats, Integers
from ..errors import InputError, check_limit
from ..geometry.hull import free_elements, hull_equations, tidy
from ..geometry.polytope import TOUCHING, Rows
from ..progress import report
from .family import MAX_ELEMENTS, MAX_MEMBERS, Family

MAX_TABLE = 10_000_000  # members × elements
_CACHED_ROWS = 1024
_TOLL = 1e-4  # on the size of a mix, beside its distance from the ray


class Subsets(Family):
    """Any `Family`, given as a list of its members. Z is a sum over the list.

    Parameters
    ----------
    sets : iterable of iterables
        The members. One that is repeated counts once.
    elements : iterable, optional
        The ground set, in order. By default all that occur, sorted if they can be.

    Examples
    --------
    >>> family = mx.Subsets([{1, 2}, {2, 3}])
    >>> family.elements, family.marginals([0, 0, 0])
    ((1, 2, 3), array([0.5, 1. , 0.5]))
    """

    noun = "set"

    def __init__(
        self, sets: Iterable[Iterable[Hashable]], elements: Iterable[Hashable] | None = None
    ) -> None:
        try:
            listed = [
                dict.fromkeys(islice(member, MAX_ELEMENTS + 1))
                for member in islice(sets, MAX_MEMBERS + 1)
            ]
            seen: list[Any] = list({element: 0 for member in listed for element in member})
            with suppress(TypeError):
                seen = sorted(seen)
            column = {
                e: k for k, e in enumerate(dict.fromkeys(seen if elements is None else elements))
            }
        except TypeError:
            raise InputError("Expected a list of sets, such as [{1, 2}, {2, 3}].") from None
        if not listed:
            raise InputError("The family is empty. List at least one set.")
        if strangers := [element for element in seen if element not in column]:
            raise InputError(f"A set holds {strangers[0]!r}, which is not among the elements.")
        check_table(len(listed), len(column))
        distinct = dict.fromkeys(frozenset(member) for member in listed)
        table = np.zeros((len(distinct), len(column)), dtype=bool)
        for row, member in zip(table, distinct, strict=True):
            row[[column[element] for element in member]] = True
        self._tabulate(tuple(column), table)

    @staticmethod
    def from_table(elements: tuple[Any, ...], members: Booleans) -> Subsets:
        """The family with these distinct rows, which are not checked."""
        family = Subsets.__new__(Subsets)
        family._tabulate(elements, members)
        return family

    def _tabulate(self, elements: tuple[Any, ...], members: Booleans) -> None:
        self.elements, self.members = elements, members
        self._table = np.asfortranarray(members, dtype=float)
        self.row_cost = len(members)
        self._last_mix = np.arange(1)  # the members on which the last search ended

    def _distribution(self, log_weights: Floats) -> tuple[float, Floats]:
        scores = self._table.dot(log_weights)
        top = scores.max()
        weights = np.exp(scores - top)
        total = weights.sum()
        return float(top + np.log(total)), weights / total

    def log_partition_and_marginals(self, log_weights: Floats) -> tuple[float, Floats]:
        log_partition, probabilities = self._distribution(log_weights)
        return log_partition, probabilities.dot(self._table)

    def raw_log_partitions(self, log_weights: Floats) -> Floats:
        scores = log_weights @ self._table.T
        top = scores.max(axis=1)
        return top + np.log(np.exp(scores - top[:, None]).sum(axis=1))

    def raw_covariance(self, log_weights: Floats) -> Floats:
        return self._covariance(log_weights) if log_weights.any() else self._uniform.copy()

    @cached_property
    def _uniform(self) -> Floats:
        """The covariance at λ = 0, where the polytope and every fit begin."""
        return self._covariance(np.zeros(len(self.elements)))

    def _covariance(self, log_weights: Floats) -> Floats:
        probabilities = self._distribution(log_weights)[1]
        mean, roots = probabilities @ self._table, np.sqrt(probabilities)[:, None]
        covariance = np.zeros((len(mean), len(mean)))
        for start in range(0, len(roots), _CACHED_ROWS):
            spread = self._table[start : start + _CACHED_ROWS] - mean
            spread *= roots[start : start + _CACHED_ROWS]
            covariance += spread.T @ spread
        return covariance

    def raw_sample(self, log_weights: Floats, size: int, rng: np.random.Generator) -> Booleans:
        return self.members[
            rng.choice(len(self._table), size, p=self._distribution(log_weights)[1])
        ]

    def raw_maximize(self, directions: Floats) -> Booleans:
        return self.members[(directions @ self._table.T).argmax(axis=1)]

    @cached_property
    def _free(self) -> Integers:
        """Elements that determine the rest on the hull.

        In these coordinates the equations and facets have small whole coefficients.
        """
        return free_elements(self._uniform)

    def _offsets(self, rows: Integers | slice) -> Floats:
        """Of some members from the centre, in the free elements."""
        return self.members[rows][:, self._free] - self.polytope.centre[self._free]

    def _scores(self, charted: Floats) -> Floats:
        """`_offsets` of all members, times a normal."""
        normal = np.zeros(len(self.elements))
        normal[self._free] = charted
        return self._table.dot(normal) - normal @ self.polytope.centre

    def equations(self) -> Rows:
        return hull_equations(self._uniform, self._table[0])

    def inequalities(self) -> Rows | None:
        if len(self._free) > 6 and len(self.members) > max(20, len(self._free) + 2):
            return None
        return self._supporting(ConvexHull(self._offsets(slice(None))).equations[:, :-1])

    def search(self, point: Floats) -> Rows:
        """The facet that the ray from the centre through `point` meets: an LP over the polar."""
        free = self._free
        ray, none = (point - self.polytope.centre)[free], self._supporting(np.zeros((0, len(free))))
        if _holds(self._offsets(self._last_mix), ray):  # One fit asks about its target often.
            return none
        scores = self._scores(np.linalg.solve(self._uniform[np.ix_(free, free)], ray).astype(float))
        if scores.min() > -0.999:  # Then weights 1 + scores are positive, with `point` as mean.
            return none
        used = _highest(scores, np.arange(len(scores)), 300)
        # Least squares finds the members that matter. Mostly they hold the point, or fix a facet.
        for solve in _nearly_leaving, _leaving:
            while True:
                report("Searching for a violated inequality", 1 - 0.999 ** len(used))
                normal, needed = solve(self._offsets(used), ray / abs(ray).max())
                self._last_mix = used[needed]
                if _holds(self._offsets(self._last_mix), ray):
                    return none
                scores = self._scores(normal)
                scores[used] = 0
                if not len(missed := np.flatnonzero(scores > 1 + 1e-9)):
                    break
                used = np.append(used, _highest(scores, missed, 200))
            if needed.sum() >= len(ray):
                used = used[needed]
        return self._supporting(normal[None])

    def _supporting(self, charted: Floats) -> Rows:
        normals = np.zeros((len(charted), len(self.elements)))
        normals[:, self._free] = charted
        normals = np.unique(tidy(normals), axis=0)
        return normals, (normals @ self._table.T).max(axis=1)

    def face(self, normals: Floats) -> Subsets:
        scores = self._table @ normals.sum(axis=0)
        face = self._uncached_copy()
        face._tabulate(self.elements, self.members[scores > scores.max() - 1e-7])
        return face


def _highest(scores: Floats, among: Integers, count: int) -> Integers:
    return among if len(among) <= count else among[np.argpartition(-scores[among], count)[:count]]


def _holds(offsets: Floats, ray: Floats) -> bool:
    """Whether the ray ends in the hull of the offsets and the centre, to rounding."""
    if not len(offsets):
        return False
    mix, miss = nnls(offsets.T, ray, maxiter=30 * len(offsets))
    return bool(max(miss, mix.sum() - 1) < TOUCHING / 10)


def _nearly_leaving(offsets: Floats, ray: Floats) -> tuple[Floats, Booleans]:
    """`_leaving` to a few digits: the lightest mix of the offsets that nearly makes up the ray."""
    ray, system = ray / np.linalg.norm(ray), np.vstack([offsets.T, np.full(len(offsets), _TOLL)])
    mix = nnls(system, np.append(ray, 0), maxiter=30 * len(offsets))[0]
    return (ray - mix @ offsets) / (_TOLL**2 * (1.001 * mix.sum() + 1e-9)), mix > 0


def _leaving(offsets: Floats, ray: Floats) -> tuple[Floats, Booleans]:
    """The y with offsets @ y ≤ 1 that is furthest along the ray, and the offsets that stop it."""
    if len(offsets) == len(ray):
        with suppress(np.linalg.LinAlgError):
            inverse = np.linalg.inv(offsets)
            if abs(inverse).max() < 1e4 and (mix := ray @ inverse).min() >= 0:
                return inverse.sum(axis=1), mix > 0
    # The large costs make HiGHS tell apart facets that the ray meets almost together.
    found = linprog(-1e6 * ray, offsets, np.ones(len(offsets)), bounds=(-1e7, 1e7))
    if not found.success:
        raise InputError(f"HiGHS could not search the facets: {found.message}")
    return found.x, found.ineqlin.marginals != 0


def check_table(members: int, elements: int) -> None:
    check_limit("Elements", elements, MAX_ELEMENTS, "Use a smaller family.")
    check_limit("Listed sets (at least)", members, MAX_MEMBERS, "Use a smaller family or graph.")
    check_limit("Sets × elements", members * elements, MAX_TABLE, "Use a smaller family or graph.")
