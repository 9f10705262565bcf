"""An ellipsoid, its cut and a view that follows it, with one row of each array a frame."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from maxent_core.arrays import Booleans, Floats

from ..display import charts, polytope
from ..display.motion import Affine, Each, Positions, each, mapped
from ..display.palette import ALERT
from ..display.specs import Trace

_LEAST_FILL = 0.5  # The view moves in once the ellipsoid is this much smaller.


def circle(count: int) -> Floats:
    turns = np.linspace(0, 2 * np.pi, count + 1)
    return np.column_stack([np.cos(turns), np.sin(turns)])


def globe(latitudes: Floats, around: int) -> Floats:
    """Rings of the unit sphere, at these angles (the last axis) from its first coordinate."""
    rings = np.sin(latitudes)[..., None, None] * circle(around)[:-1]
    poles = np.broadcast_to(np.cos(latitudes)[..., None, None], (*rings.shape[:-1], 1))
    return np.concatenate([poles, rings], axis=-1).reshape(*latitudes.shape[:-1], -1, 3)


_RING = circle(60).round(4)
_BALL = globe(np.linspace(0.05, np.pi - 0.05, 12), 20).round(3)
_BALL_FACES = ConvexHull(_BALL).simplices.T
_CAP_LATITUDES, _CAP_SIDES = np.array([0.2, 0.6, 1]), 16
_CAP_FACES = ConvexHull(globe(_CAP_LATITUDES * 2, _CAP_SIDES)).simplices.T
_HOOPS = np.vstack(  # three great circles in one stroke
    [
        np.insert(circle(32), 2, 0, axis=1),
        np.insert(circle(32), 1, 0, axis=1),
        np.insert(circle(32)[:9], 2, 0, axis=1),
        np.insert(circle(32), 0, 0, axis=1),
    ]
).round(3)


def only(frames: Booleans, traces: Sequence[Trace]) -> list[Trace]:
    """The traces, hidden in the other frames."""
    at = frames.astype(int)
    return [trace | {"opacity": each([0, trace.get("opacity", 1)], at)} for trace in traces]


def square(factors: Floats) -> Floats:
    """Square factors of the same ellipsoids, such as the shadows `plane @ factors`."""
    return np.linalg.qr(factors.mT)[1].mT


def short(values: Floats, grain: Any) -> Floats:
    """Four digits of `grain`, which is one size, or one for each row."""
    scale = 10 ** np.maximum(3 - np.floor(np.log10(grain)), 0)
    return ((values.T * scale).round() / scale).T


def views(
    centres: Floats, factors: Floats, next_centres: Floats, next_factors: Floats, follow: bool
) -> tuple[Floats, Floats]:
    """Each frame's middle and half-width. A view holds still while it can, so shrinking shows."""
    places = np.stack([centres, next_centres])
    reaches = np.linalg.norm([factors, next_factors], axis=3)
    lows, highs = (places - reaches).min(axis=0), (places + reaches).max(axis=0)
    chosen: list[tuple[Floats, float]] = []
    for low, high in zip(lows, highs, strict=True):
        view = (low + high) / 2, 0.54 * (high - low).max()
        if chosen:
            middle, size = chosen[-1]
            holds = abs(np.array([low, high]) - middle).max() <= size
            view = chosen[-1] if not follow or (holds and view[1] > _LEAST_FILL * size) else view
        chosen.append(view)
    return np.array([middle for middle, _ in chosen]), np.array([size for _, size in chosen])


def ellipsoid(
    centres: Floats, factors: Floats, colour: str, name: str, role: str, hollow: bool = False
) -> list[Trace]:
    """Its outline and, unless `hollow`, its inside."""
    flat = centres.shape[1] == 2
    outline = mapped(_RING if flat else _HOOPS, centres, factors)
    dash = "dash" if hollow and flat else ""
    pen = charts.line(outline, colour, name, 2.2 if flat else 1.2, dash, role=role)
    if hollow:
        return [pen]
    surface = outline if flat else mapped(_BALL, centres, factors)
    return [polytope.face(surface, _BALL_FACES, colour, 0.08, role=role), pen]


def cut(
    centres: Floats,
    factors: Floats,
    normals: Floats,
    depths: Floats,
    grain: Floats,
    colour: str = ALERT,
    name: str = "cut",
    role: str = "cut",
) -> list[Trace]:
    """The discarded cap and its fence, made on the unit ball with the gradient as first axis."""
    turns = _axes_along(np.einsum("fi,fij->fj", normals, factors))
    opening = np.arccos(-depths.clip(-1, 1))[:, None]
    if centres.shape[1] == 2:
        angles = opening * np.linspace(-1, 1, 31)
        cap = np.stack([np.cos(angles), np.sin(angles)], axis=2)
        fence = cap[:, [0, -1]] * [1, 1.25]
    else:
        cap = globe(opening * _CAP_LATITUDES, _CAP_SIDES)
        fence = cap[:, np.r_[-_CAP_SIDES:0, -_CAP_SIDES]]
    cap_columns, fence_columns = (
        per_frame(centres[:, None] + unit @ turns @ factors.mT, 4 * grain) for unit in (cap, fence)
    )
    return [
        polytope.face(cap_columns, _CAP_FACES, colour, 0.16, role=role),
        charts.line(fence_columns, colour, name, 2.5, role=role),
    ]


def arrows(tails: Floats, directions: Floats, lengths: Floats) -> list[Affine]:
    """The columns of one arrow a frame."""
    dimension = tails.shape[1]
    barbs = [np.append(0.8, 0.09 * side) for side in np.kron(np.eye(dimension - 1), [[1], [-1]])]
    head = np.eye(dimension)[0]
    unit = np.array([0 * head, head, *(point for barb in barbs for point in (barb, head))])
    maps = _axes_along(directions).mT * lengths[:, None, None]
    return mapped(unit, short(tails, lengths / 10), short(maps, lengths / 10))


def _axes_along(directions: Floats) -> Floats:
    """For each direction, orthonormal rows of which the first points that way."""
    axes = np.linalg.svd(directions[:, None])[2]
    axes[:, 0] *= np.copysign(1, (axes[:, 0] * directions).sum(axis=1))[:, None]
    return axes


def per_frame(points: Floats, grain: Any, at: Positions = None) -> list[Each]:
    """The columns of one set of points a frame."""
    return [each(column, at) for column in short(points, grain).transpose(2, 0, 1)]
