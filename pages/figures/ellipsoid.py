"""The space of λ: the ellipsoid, its cut and its successor, over the level sets of g."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from maxent_core.arrays import Floats

from . import charts, polytope
from .ellipsoid_film import Film
from .motion import each, mapped
from .palette import ALERT, GREY, INK, MUTED, PATH, PROXIMAL, RELAXED, TARGET
from .show import Panel, Spec
from .text import literal

_MOST_SLICE_COST = 1500  # of `Family.row_cost`
_MOST_COMPASS_POINTS = 4
_LEAST_FILL = 0.42  # The view moves in once the ellipsoid is this much smaller.


def _circle(count: int) -> Floats:
    turns = np.linspace(0, 2 * np.pi, count + 1)
    return np.column_stack([np.cos(turns), np.sin(turns)])


def _globe(latitudes: Floats, around: int) -> Floats:
    """Rings of the unit sphere, at these angles (the last axis) from its first coordinate."""
    rings = np.sin(latitudes)[..., None, None] * _circle(around)[:-1]
    poles = np.broadcast_to(np.cos(latitudes)[..., None, None], (*rings.shape[:-1], 1))
    return np.concatenate([poles, rings], axis=-1).reshape(*latitudes.shape[:-1], -1, 3)


_RING = _circle(60).round(4)
_BALL = _globe(np.linspace(0.05, np.pi - 0.05, 12), 20).round(3)
_BALL_FACES = ConvexHull(_BALL).simplices.T
_CAP_LATITUDES, _CAP_SIDES = np.array([0.25, 0.5, 0.75, 1]), 16
_CAP_FACES = ConvexHull(_globe(_CAP_LATITUDES * 2, _CAP_SIDES)).simplices.T
_HOOPS = np.vstack(  # three great circles in one stroke
    [
        np.insert(_circle(32), 2, 0, axis=1),
        np.insert(_circle(32), 1, 0, axis=1),
        np.insert(_circle(32)[:9], 2, 0, axis=1),
        np.insert(_circle(32), 0, 0, axis=1),
    ]
).round(3)


def dual_panel(
    film: Film, frame: Floats, names: Sequence[str], level: float | None, follow: bool, newton: bool
) -> Panel:
    """`frame` has the picture's axes in λ as columns. `level` is τ, in a hunt."""
    if film.dimension == 0:
        words = "There is one member only, so g is 0 everywhere and there is nothing to search."
        return Panel("Weights λ", message=words)
    lion = None if level is None or level <= film.newton.entropy else level - film.newton.entropy
    if film.dimension == 1:
        return _interval_panel(film, level, follow, newton)
    exact = film.dimension <= 3
    planes = np.tile(frame.T @ film.fit.basis, (len(film), 1, 1)) if exact else _edge_on(film)
    origin = 0 if exact else film.optimum

    def seen(points: Floats) -> Floats:
        return np.einsum("fij,fj->fi", planes, points - origin)

    def square(factors: Floats) -> Floats:
        return np.linalg.qr((planes @ factors).mT, mode="r").mT

    centres, next_centres = (seen(film.column(name)) for name in ("centre", "next_centre"))
    factors, next_factors = (square(film.column(name)) for name in ("factor", "next_factor"))
    middles, sizes = _views(centres, factors, next_centres, next_factors, follow)
    grain = np.linalg.norm(factors, axis=2).max(axis=1)
    asked, cutting = np.arange(len(film)) > 0, film.cutting

    data = _contours(film, planes[0], grain, lion) if exact else _slices(film, planes, grain, lion)
    data = _only(asked, data)
    data += _ellipsoid(_short(centres, grain), _short(factors, grain), PATH, "ellipsoid")
    normals = np.einsum("fij,fj->fi", planes, film.column("gradient"))
    data += _only(cutting, _cut(centres, factors, normals, film.column("depth"), grain))
    after = _short(next_centres, grain), _short(next_factors, grain)
    data += _only(cutting, _ellipsoid(*after, PROXIMAL, "next", hollow=True))
    if newton and exact:
        data += _only(asked, newton_trail(_short(film.newton_points @ planes[0].T, grain.min())))
    best = planes[0] @ (film.optimum - origin)
    data += _only(asked, [charts.dots(best[:, None], TARGET, "λ*", 11, "diamond")])
    data.append(charts.dots(charts.current(_short(seen(film.points), grain)), PATH, "query z", 10))

    titles = [""] * 3 if exact else ["along the gradient, from λ*", ""]
    layout = polytope.space(titles[: centres.shape[1]], centres, equal=centres.shape[1] == 2)
    for letter, middle in zip("xyz", middles.T, strict=False):
        span = np.column_stack([middle - sizes, middle + sizes])
        layout.get("scene", layout)[f"{letter}axis"] |= _following(span, sizes)
    if film.dimension == 2:
        layout["annotations"] = _compass(frame, names)
    title = "Weights λ" if exact else f"Weights λ: 2 of {film.dimension} dimensions, along each cut"
    return Panel(title, data, layout, "exact" if exact else "shadow")


def newton_trail(points: Floats, name: str = "Newton") -> list[Spec]:
    line = charts.line(points.T, INK, width=1.2)
    return [line, charts.rings(points.T, INK, name, 8)]


def _only(frames: Any, traces: Sequence[Spec]) -> list[Spec]:
    return [trace | {"visible": each([False, True], frames.astype(int))} for trace in traces]


def _short(values: Floats, grain: Any) -> Floats:
    """Four digits of `grain`, which is one size, or one for each row."""
    scale = 10 ** np.maximum(3 - np.floor(np.log10(grain)), 0)
    return ((values.T * scale).round() / scale).T


def _following(spans: Floats, sizes: Floats) -> Spec:
    return {"range": each(_short(spans, sizes)), "showgrid": False, "nticks": 5}


def _edge_on(film: Film) -> Floats:
    """For each frame, the plane through λ* and the query that holds the gradient.

    There the cut's shadow is a line, and the discarded side casts no shadow on the other.
    """
    pairs = np.stack([film.column("gradient"), film.points - film.optimum], axis=2)
    planes, triangles = np.linalg.qr(pairs)
    return (planes * np.copysign(1, triangles.diagonal(axis1=1, axis2=2))[:, None]).mT


def _views(
    centres: Floats, factors: Floats, next_centres: Floats, next_factors: Floats, follow: bool
) -> tuple[Floats, Floats]:
    """Each frame's middle and half-width. A view holds still while it can, so shrinking shows."""
    places = np.stack([centres, next_centres])
    reaches = np.linalg.norm([factors, next_factors], axis=3)
    lows, highs = (places - reaches).min(axis=0), (places + reaches).max(axis=0)
    views: list[tuple[Floats, float]] = []
    for low, high in zip(lows, highs, strict=True):
        view = (low + high) / 2, 0.54 * (high - low).max()
        if views:
            middle, size = views[-1]
            holds = abs(np.array([low, high]) - middle).max() <= size
            view = views[-1] if not follow or (holds and view[1] > _LEAST_FILL * size) else view
        views.append(view)
    return np.array([middle for middle, _ in views]), np.array([size for _, size in views])


def _ellipsoid(
    centres: Floats, factors: Floats, colour: str, name: str, hollow: bool = False
) -> list[Spec]:
    flat = centres.shape[1] == 2
    outline = mapped(_RING if flat else _HOOPS, centres, factors)
    pen = charts.line(outline, colour, name, 2.5 if flat else 1.5, "dash" * (hollow and flat))
    if hollow:
        return [pen]
    surface = outline if flat else mapped(_BALL, centres, factors)
    return [polytope.face(surface, _BALL_FACES, colour, 0.09), pen]


def _cut(
    centres: Floats, factors: Floats, normals: Floats, depths: Floats, grain: Floats
) -> list[Spec]:
    """The discarded cap and its fence, made on the unit ball with the gradient as first axis."""
    images = np.einsum("fi,fij->fj", normals, factors)
    turns = np.linalg.svd(images[:, None])[2]
    turns[:, 0] *= np.copysign(1, (turns[:, 0] * images).sum(axis=1))[:, None]
    opening = np.arccos(-depths.clip(-1, 1))[:, None]
    if centres.shape[1] == 2:
        angles = opening * np.linspace(-1, 1, 31)
        cap = np.stack([np.cos(angles), np.sin(angles)], axis=2)
        fence = cap[:, [0, -1]] * [1, 1.25]
    else:
        cap = _globe(opening * _CAP_LATITUDES, _CAP_SIDES)
        fence = cap[:, np.r_[-_CAP_SIDES:0, -_CAP_SIDES]]
    cap_columns, fence_columns = (
        _frames(centres[:, None] + unit @ turns @ factors.mT, grain) for unit in (cap, fence)
    )
    return [
        polytope.face(cap_columns, _CAP_FACES, ALERT, 0.22),
        charts.line(fence_columns, ALERT, "cut", 2.5),
    ]


def _frames(points: Floats, grain: Any, at: Any = None) -> list[Spec]:
    """The columns of one set of points a frame."""
    return [each(column, at) for column in _short(points, grain).transpose(2, 0, 1)]


def _contours(film: Film, plane: Floats, grain: Floats, lion: float | None) -> list[Spec]:
    """Level sets at every scale of the run: all of them in the plane, one at a time in space."""
    flat = len(plane) == 2
    unit = _circle(96) if flat else _globe(np.linspace(0.1, np.pi - 0.1, 8), 12)
    rays = unit @ film.rounding_maps(plane)
    multiples = np.geomspace(grain.min() / 30, min(8 * grain.max(), 1e11), 48)
    risen = np.median(film.heights(multiples[:, None, None] * (rays[::8] @ plane)), axis=1)
    heights = np.append(risen[4 :: 2 if flat else 3], lion or [])
    radii = film.reach(rays @ plane, multiples, heights).T
    sets = plane @ film.optimum + radii[..., None] * rays
    sizes = radii.min(axis=1) / 10
    faces = None if flat else ConvexHull(unit).simplices.T
    den = [polytope.face(_short(sets, sizes)[-1].T, faces, TARGET, 0.3, "g ≤ τ")] if lion else []
    if flat:
        curves = charts.segments(_short(sets, sizes)[: -1 if lion else None])
        return [charts.line(curves, GREY, "levels of g", 0.8), *den]
    nearest = abs(np.log(np.median(radii, axis=1) / (0.25 * grain[:, None]))).argmin(axis=1)
    return den or [polytope.face(_frames(sets, sizes, nearest), faces, GREY, 0.4, "a level of g")]


def _slices(film: Film, planes: Floats, grain: Floats, lion: float | None) -> list[Spec]:
    """In each frame's plane, the level set through the query, and a higher one or the lion."""
    if getattr(film.newton.problem.counter, "row_cost", 0) > _MOST_SLICE_COST:
        return []
    offsets, maps = film.points - film.optimum, film.rounding_maps(planes)
    first = np.linalg.solve(maps, planes @ offsets[..., None])[..., 0]
    rays = _circle(16) @ np.stack([first, first[:, ::-1] * [-1, 1]], axis=1) @ maps
    heights = film.heights(offsets)[:, None, None] * [1, 4]
    if lion:
        heights[..., 1] = lion
    radii = film.reach(rays @ planes, np.array([0.25, 1, 4]), heights)
    near, other = (_frames(radii[..., k, None] * rays, grain / 10) for k in (0, 1))
    curves = [
        charts.line(near, GREY, "levels of g (slice)", 1),
        charts.line(other, TARGET if lion else GREY, "g ≤ τ" * bool(lion), 2 if lion else 1),
    ]
    return [curve | {"line": curve["line"] | {"shape": "spline"}} for curve in curves]


def _compass(frame: Floats, names: Sequence[str]) -> list[Spec]:
    """In a corner, the direction in which each element's weight grows."""
    ways, first = np.unique(frame.round(6) + 0.0, axis=0, return_index=True)
    corner = {"xref": "paper", "yref": "paper", "x": 1, "y": 1, "xshift": -48, "yshift": -42}
    arrow = {"arrowside": "start", "startarrowhead": 2, "arrowwidth": 1, "arrowcolor": MUTED}
    paper = {"font": {"color": MUTED}, "borderpad": 0}
    return [
        {"text": literal(names[e][:6]), "ax": x, "ay": y, **corner, **arrow, **paper}
        for way, e in zip(ways, first, strict=True)
        if way.any() and len(ways) <= _MOST_COMPASS_POINTS
        for x, y in [way * [34, -34] / np.linalg.norm(way)]
    ]


def _interval_panel(film: Film, level: float | None, follow: bool, newton: bool) -> Panel:
    """In one dimension the ellipsoid is an interval and the method is bisection, so g fits in."""
    centres, afters = film.column("centre"), film.column("next_centre")
    factors, next_factors = film.column("factor"), film.column("next_factor")
    middles, sizes = _views(centres, factors, afters, next_factors, follow)
    grain, least, sides = abs(factors[:, 0, 0]), film.newton.entropy, np.array([-1.0, 1.0])
    spans = middles + sizes[:, None] * sides
    tops = film.heights((spans - film.optimum)[..., None]).max(axis=1)
    rows = least + tops[:, None] * [-0.25, 1.05]
    steps = np.geomspace(grain.min() / 30, min(3 * sizes.max(), 1e11), 300)
    offsets = np.concatenate([-steps[::-1], steps])[:, None]
    curve = [(film.optimum + offsets)[:, 0], least + film.heights(offsets)]
    whole, kept = centres + grain[:, None] * sides, afters + abs(next_factors[:, 0]) * sides
    slopes = film.column("gradient")
    lost = np.where(slopes > 0, np.c_[kept[:, 1], whole[:, 1]], np.c_[whole[:, 0], kept[:, 0]])
    tangents = film.values[:, None] + slopes * (spans - film.points)

    def band(ends: Floats, colour: str, opacity: float) -> Spec:
        corners = [each(ends[:, [0, 1, 1, 0]]), each(rows[:, [0, 0, 1, 1]])]
        return polytope.face(corners, None, colour, opacity)

    def bar(ends: Floats, colour: str, name: str, drop: float) -> Spec:
        return charts.line([each(ends), each(least - np.outer(tops, [drop] * 2))], colour, name, 5)

    graph = [charts.line(curve, MUTED, "g", 2)]
    if level is not None:
        graph.append(charts.line([each(spans), [level] * 2], TARGET, "τ", 1.5, "dash"))
    if newton:
        values = [step.value for step in film.newton.steps]
        graph += newton_trail(np.column_stack([film.newton_points, values]))
    graph.append(charts.dots([film.optimum, [least]], TARGET, "λ*", 11, "diamond"))
    cut = [
        band(lost, ALERT, 0.22),
        bar(lost, ALERT, "cut", 0.17),
        bar(kept, PROXIMAL, "next", 0.17),
    ]
    cut.append(charts.line([each(spans), each(tangents)], RELAXED, "tangent", 1.5))
    data = [band(whole, PATH, 0.09), bar(whole, PATH, "interval", 0.1)]
    data += _only(np.arange(len(film)) > 0, graph) + _only(film.cutting, cut)
    query = charts.current(np.column_stack([film.points, film.values]))
    data.append(charts.dots(query, PATH, "query z", 10))
    layout = {"xaxis": _following(spans, sizes), "yaxis": _following(rows, tops)}
    return Panel("Weights λ: an interval under the graph of g", data, layout, "exact")
