"""A polytope's projection in two or three dimensions, from its linear-optimization oracle alone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from ..arrays import Floats, Integers

MAX_CORNERS = 400
_FLAT = 1e-7

Oracle = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Projection:
    """`corners[i]` is the image of the polytope's vertex `sources[i]`.

    A projection of dimension 2 lists its corners in order around it. One that is not `complete` had
    too many corners to list, and is the hull of some of them.
    """

    corners: Floats
    sources: Floats
    edges: Integers
    triangles: Integers
    dimension: int
    complete: bool


def project(maximize: Oracle, axes: Floats) -> Projection:
    """The image of a polytope under x ↦ axes·x.

    `maximize` maps directions, one a row, to vertices that are furthest along them. Each facet of
    the hull found so far is pushed outward until none moves.
    """
    sources, frame = _spanning_vertices(maximize, axes)
    flat = frame @ axes
    if len(frame) < 2:
        sources = maximize(np.vstack([flat, -flat])) if len(frame) else sources[:1]
        edges = np.array([[0, 1]])[: len(frame)]
        return Projection(sources @ axes.T, sources, edges, np.empty((0, 3), int), len(frame), True)

    settled: set[bytes] = set()
    while True:
        # Merging nearly coplanar facets keeps points on a side from passing as corners.
        hull = ConvexHull(sources @ flat.T, qhull_options="C-1e-9")
        planes = {(plane.round(7) + 0.0).tobytes(): plane for plane in hull.equations}
        fresh = np.array([plane for key, plane in planes.items() if key not in settled])
        if not len(fresh) or len(hull.vertices) > MAX_CORNERS:
            break
        settled.update(planes)
        directions = fresh[:, :-1] @ flat
        found = maximize(directions)
        beyond = (found * directions).sum(axis=1) + fresh[:, -1] > _FLAT
        sources = np.vstack([sources[hull.vertices], found[beyond]])

    renumbered = np.zeros(len(sources), int)
    renumbered[hull.vertices] = ring = np.arange(len(hull.vertices))
    if len(frame) == 2:
        edges = renumbered[hull.simplices]
        triangles = np.column_stack([0 * ring[2:], ring[1:-1], ring[2:]])
    else:
        edges, triangles = renumbered[_creases(hull)], renumbered[hull.simplices]
    sources = sources[hull.vertices]
    return Projection(sources @ axes.T, sources, edges, triangles, len(frame), not len(fresh))


def _spanning_vertices(maximize: Oracle, axes: Floats) -> tuple[Floats, Floats]:
    """Vertices whose images span the projection, and an orthonormal frame of its affine hull."""
    sources, unexplored = np.empty((0, axes.shape[1])), np.eye(len(axes))
    while True:
        sources = np.vstack([sources, maximize(np.vstack([unexplored, -unexplored]) @ axes)])
        _, spread, frame = np.linalg.svd((sources - sources[0]) @ axes.T)
        rank = int((spread > _FLAT).sum())
        if len(axes) - rank in (0, len(unexplored)):
            return sources, frame[:rank]
        unexplored = frame[rank:]


def _creases(hull: ConvexHull) -> Integers:
    """The sides of the hull's triangles where two different planes meet."""
    triangle, side = np.nonzero(hull.neighbors > np.arange(len(hull.neighbors))[:, None])
    bend = abs(hull.equations[triangle] - hull.equations[hull.neighbors[triangle, side]]).max(
        axis=1
    )
    ends = hull.simplices[triangle[:, None], (side[:, None] + [1, 2]) % 3]
    return ends[bend > _FLAT]
