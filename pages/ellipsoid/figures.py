"""The space of λ: the ellipsoid, its cut and its successor, over the level sets of g."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from maxent_core.arrays import Floats

from ..common.display import charts, polytope
from ..common.display.motion import each
from ..common.display.palette import ALERT, GREY, INK, MUTED, PATH, PROXIMAL, RELAXED, TARGET
from ..common.display.show import Panel, Spec
from ..common.display.text import literal, number
from ..common.families.ellipsoid_marks import (
    circle,
    cut,
    ellipsoid,
    globe,
    only,
    per_frame,
    short,
    square,
    views,
)
from ..common.families.frames import Film

OPENING_FRAME = 2

_MOST_SLICE_COST = 1500  # of `Family.row_cost`
_MOST_COMPASS_POINTS = 4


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

    centres, next_centres = (seen(film.column(name)) for name in ("centre", "next_centre"))
    factors, next_factors = (
        square(planes @ film.column(name)) for name in ("factor", "next_factor")
    )
    middles, sizes = views(centres, factors, next_centres, next_factors, follow)
    grain = np.linalg.norm(factors, axis=2).max(axis=1)
    asked, cutting = np.arange(len(film)) > 0, film.cutting

    data = _contours(film, planes[0], grain, lion) if exact else _slices(film, planes, grain, lion)
    data = only(asked, data)
    data += ellipsoid(short(centres, grain), short(factors, grain), PATH, "ellipsoid")
    normals = np.einsum("fij,fj->fi", planes, film.column("gradient"))
    data += only(cutting, cut(centres, factors, normals, film.column("depth"), grain))
    after = short(next_centres, grain), short(next_factors, grain)
    data += only(cutting, ellipsoid(*after, PROXIMAL, "next", hollow=True))
    if newton and exact:
        data += only(asked, newton_trail(short(film.newton_points @ planes[0].T, grain.min())))
    best = planes[0] @ (film.optimum - origin)
    data += only(asked, [charts.dots(best[:, None], TARGET, "λ*", 11, "diamond")])
    data.append(charts.dots(charts.current(short(seen(film.points), grain)), PATH, "z", 10))

    eye = _eye(normals[min(OPENING_FRAME, len(film) - 1)]) if film.dimension == 3 else None
    layout = polytope.space([""] * centres.shape[1], centres, centres.shape[1] == 2, eye)
    for letter, middle in zip("xyz", middles.T, strict=False):
        span = each(short(np.column_stack([middle - sizes, middle + sizes]), sizes))
        layout.get("scene", layout)[f"{letter}axis"] |= {"range": span, "visible": False}
    if film.dimension == 2:
        layout["annotations"] = _compass(frame, names)
    elif film.dimension == 3:
        layout["scene"]["camera"]["center"] = {"z": 0}
    what = "Weights λ" if exact else f"λ, 2 of {film.dimension} dimensions, edge-on to the cut"
    zooms = [what + f" · zoom ×{number(zoom, 2)}" * int(zoom > 1.2) for zoom in sizes[0] / sizes]
    return Panel(each(zooms) if follow else what, data, layout, "exact" if exact else "shadow")


def newton_trail(points: Floats, name: str = "Newton") -> list[Spec]:
    line = charts.line(points.T, INK, width=1.2)
    return [line, charts.rings(points.T, INK, name, 8)]


def _following(spans: Floats, sizes: Floats) -> Spec:
    return {"range": each(short(spans, sizes)), "showgrid": False, "nticks": 5}


def _edge_on(film: Film) -> Floats:
    """For each frame, the plane through λ* and the query that holds the gradient.

    There the cut's shadow is a line, and the discarded side casts no shadow on the other.
    """
    pairs = np.stack([film.column("gradient"), film.points - film.optimum], axis=2)
    planes, triangles = np.linalg.qr(pairs)
    return (planes * np.copysign(1, triangles.diagonal(axis1=1, axis2=2))[:, None]).mT


def _contours(film: Film, plane: Floats, grain: Floats, lion: float | None) -> list[Spec]:
    """Level sets at every scale of the run: all of them in the plane, one at a time in space."""
    flat = len(plane) == 2
    unit = circle(96) if flat else globe(np.linspace(0.1, np.pi - 0.1, 8), 12)
    rays = unit @ film.rounding_maps(plane)
    multiples = np.geomspace(grain.min() / 30, 8 * grain.max(), 48)
    risen = np.median(film.heights(multiples[:, None, None] * (rays[::8] @ plane)), axis=1)
    heights = np.append(risen[4 :: 2 if flat else 3], lion or [])
    radii = film.reach(rays @ plane, multiples, heights).T
    sets = plane @ film.optimum + radii[..., None] * rays
    sizes = radii.min(axis=1) / 10
    faces = None if flat else ConvexHull(unit).simplices.T
    den = [polytope.face(short(sets, sizes)[-1].T, faces, TARGET, 0.3, "g ≤ τ")] if lion else []
    if flat:
        curves = charts.segments(short(sets, sizes)[: -1 if lion else None])
        return [charts.line(curves, GREY, "levels of g", 0.8), *den]
    nearest = abs(np.log(np.median(radii, axis=1) / (0.25 * grain[:, None]))).argmin(axis=1)
    return den or [polytope.face(per_frame(sets, sizes, nearest), faces, GREY, 0.4, "level of g")]


def _slices(film: Film, planes: Floats, grain: Floats, lion: float | None) -> list[Spec]:
    """In each frame's plane, the level set through the query, and another or the lion."""
    if getattr(film.newton.problem.counter, "row_cost", 0) > _MOST_SLICE_COST:
        return []
    maps = film.rounding_maps(planes)

    def curve(through: Floats, multiples: Floats, height: float | None, *pen: Any) -> Spec:
        first = np.linalg.solve(maps, planes @ through[..., None])[..., 0]
        rays = circle(28) @ np.stack([first, first[:, ::-1] * [-1, 1]], axis=1) @ maps
        heights = np.full(len(film), height) if height else film.heights(through)
        radii = film.reach(rays @ planes, multiples, heights[:, None, None])
        return charts.line(per_frame(radii * rays, 4 * grain), *pen)

    nearby, wide = np.array([0.4, 1, 2.5]), 0.6 * grain[:, None] * planes[:, 0]
    return [
        curve(film.points - film.optimum, nearby, None, GREY, "levels of g (slice)", 1),
        curve(wide, np.geomspace(1e-3, 4, 8), lion, TARGET, "g ≤ τ", 2)
        if lion
        else curve(wide, nearby, None, GREY, "", 1),
    ]


def _compass(frame: Floats, names: Sequence[str]) -> list[Spec]:
    """On the rim, roughly the direction in which an element's weight grows."""
    octants = np.round(np.arctan2(frame[:, 1], frame[:, 0]) * 4 / np.pi).astype(int) % 8
    pointing = {octants[e]: name for e, name in enumerate(names) if abs(frame[e]).max() > 1e-6}
    style = {"xref": "paper", "yref": "paper", "showarrow": False, "font": {"color": MUTED}}
    places = (circle(8).round() + 1) / 2
    return [
        {"text": f"{'→↗↑↖←↙↓↘'[k]} λ({literal(name[:10])})", "x": x, "y": y, **style}
        for k, name in pointing.items()
        for x, y in [places[k]]
        if len(pointing) <= _MOST_COMPASS_POINTS
    ]


def _eye(normal: Floats) -> Floats:
    """A camera that sees the cut with this normal almost edge-on."""
    eye, across = np.array([1, -0.55, 0.45]), normal / (np.linalg.norm(normal) or 1)
    eye += (0.3 - eye @ across) * across
    return (1.45 * eye / np.linalg.norm(eye)).round(2)


def _interval_panel(film: Film, level: float | None, follow: bool, newton: bool) -> Panel:
    """In one dimension the ellipsoid is an interval and the method is bisection, so g fits in."""
    centres, afters = film.column("centre"), film.column("next_centre")
    factors, next_factors = film.column("factor"), film.column("next_factor")
    middles, sizes = views(centres, factors, afters, next_factors, follow)
    grain, least, sides = abs(factors[:, 0, 0]), film.newton.entropy, np.array([-1.0, 1.0])
    spans = middles + sizes[:, None] * sides
    tops = film.heights((spans - film.optimum)[..., None]).max(axis=1)
    rows = least + tops[:, None] * [-0.25, 1.05]
    steps = np.geomspace(grain.min() / 30, 3 * sizes.max(), 300)
    offsets = np.concatenate([-steps[::-1], steps])[:, None]
    curve = [(film.optimum + offsets)[:, 0], least + film.heights(offsets)]
    whole, kept = centres + grain[:, None] * sides, afters + abs(next_factors[:, 0]) * sides
    slopes = film.column("gradient")
    lost = np.where(slopes > 0, whole[:, ::-1], whole)  # from the uphill end
    lost[:, 1] = np.where(slopes[:, 0] > 0, kept[:, 1], kept[:, 0])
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
    fence = [
        band(lost, ALERT, 0.22),
        bar(lost, ALERT, "cut", 0.17),
        bar(kept, PROXIMAL, "next", 0.17),
    ]
    fence.append(charts.line([each(spans), each(tangents)], RELAXED, "tangent", 1.5))
    data = [band(whole, PATH, 0.09), bar(whole, PATH, "interval", 0.1)]
    data += only(np.arange(len(film)) > 0, graph) + only(film.cutting, fence)
    query = charts.current(np.column_stack([film.points, film.values]))
    data.append(charts.dots(query, PATH, "z", 10))
    layout = {"xaxis": _following(spans, sizes), "yaxis": _following(rows, tops)}
    return Panel("Weights λ: an interval under the graph of g", data, layout, "exact")
