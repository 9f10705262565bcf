"""Targets for only some elements, with NaN for the rest: what they break, and the least repair."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import nnls

from ..arrays import Floats
from ..progress import report
from .polytope import TOUCHING, Inequality, Polytope

_LARGEST_COEFFICIENT = 12


def nearest_to_given(polytope: Polytope, targets: Floats) -> Floats:
    """A point of the polytope that is nearest to `targets`, counting only the given entries."""
    return _nearest(polytope.maximize, targets)


def nearest_keeping(polytope: Polytope, targets: Floats, kept: int) -> Floats | None:
    """`nearest_to_given` among the points that meet target `kept`, if there is one."""
    share, axis = targets[kept], 1.0 * (np.arange(polytope.size) == kept)
    least, most = polytope.maximize([-axis, axis])[:, kept]
    if not least <= share <= most:
        return None

    def maximize(direction: Floats) -> Floats:
        # The slice mixes the members with the element and those without, in fixed shares.
        push = (1 + abs(direction).sum()) * axis
        return np.array([share, 1 - share]) @ polytope.maximize(direction + np.array([push, -push]))

    return _nearest(maximize, targets)


def _nearest(maximize: Callable[[Floats], Floats], targets: Floats) -> Floats:
    """Fully corrective Frank–Wolfe: add the best vertex, and project onto those in use."""
    given = ~np.isnan(targets)
    point = maximize(np.nan_to_num(targets - 0.5))
    vertices, goal = point[None], np.append(np.zeros(given.sum()), 1.0)
    # A new vertex always changes the set in use, unless only rounding error recommends it.
    seen: set[bytes] = set()
    while (distance := np.linalg.norm(miss := np.nan_to_num(targets - point))) > 1e-14:
        vertex = maximize(miss / distance)
        if miss @ (vertex - point) <= 1e-14 * distance or vertices.tobytes() in seen:
            break
        seen.add(vertices.tobytes())
        report("Finding the nearest feasible point", 1 - 0.998 ** len(seen))
        vertices = np.vstack([vertices, vertex])
        offsets = (vertices - targets)[:, given] / (1 + distance)
        system = np.vstack([offsets.T, np.ones(len(vertices))])
        shares = nnls(system, goal, maxiter=30 * len(vertices))[0]
        point, vertices = shares @ vertices / shares.sum(), vertices[shares > 0]
    return point.clip(0, 1)


def broken_by_given(polytope: Polytope, targets: Floats, nearest: Floats) -> Inequality:
    """An inequality on given entries alone that they break, as plain as can be found.

    `nearest` is from `nearest_to_given`. The way from it to the targets is the normal of such an
    inequality, but may blend several, so its level sets and its roundings are tried first.
    """
    point, miss = np.nan_to_num(targets), np.nan_to_num(targets - nearest)
    miss = (miss / abs(miss).max()).round(7)
    single = np.diag(np.sign(miss))[miss != 0]
    levels = np.sign(miss) * (abs(miss) >= np.unique(abs(miss[miss != 0]))[:, None])
    sums = np.vstack([levels.clip(min=0), levels.clip(max=0), levels])
    rounded = [(size * miss).round()[None] for size in range(2, _LARGEST_COEFFICIENT + 1)]
    normal = miss
    for normals in single, sums, *rounded:
        excess = _excess(polytope, normals, point)
        if excess.max() > TOUCHING:
            normal = _pruned(polytope, normals[excess.argmax()], point)
            break
    least, most = polytope.maximize([-normal, normal]) @ normal
    return polytope.inequality(normal, most, point, exact=bool(least == most))


def _excess(polytope: Polytope, normals: Floats, point: Floats) -> Floats:
    """By how much `point` goes further along each normal than any member does."""
    return (normals * (point - polytope.maximize(normals))).sum(axis=1)


def _pruned(polytope: Polytope, normal: Floats, point: Floats) -> Floats:
    """`normal` without the terms that the point can break it without."""
    while True:
        shorter = (normal * (1 - np.eye(len(normal))))[normal != 0]
        excess = _excess(polytope, shorter, point)
        if excess.max() <= TOUCHING:
            return normal
        normal = shorter[excess.argmax()]
