"""The space of λ: the ellipsoid, its cut and its successor, over the level sets of g."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from scipy.spatial import ConvexHull

import maxent_core as mx
from maxent_core.arrays import Floats

from ...common.display import charts, polytope
from ...common.display.motion import Each, each
from ...common.display.palette import ALERT, GREY, MUTED, PAPER, PATH, PROXIMAL, RELAXED, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Annotation, Layout, Trace
from ...common.display.steady import dragging
from ...common.display.text import literal, number
from ...common.families.ellipsoid_marks import (
    arrows,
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
from ...common.families.picture import axes_of, frame_of, without_axes
from ..run import Run
from .interval import interval_panel
from .marks import LION, guess, newton_iterates, optimum

OPENING_FRAME = 2

_MOST_SLICE_COST = 1500  # of `Family.row_cost`
_MOST_COMPASS_POINTS = 4
_CLOSE_UP = 3


def dual_panel(
    run: Run,
    names: Sequence[str],
    level: float | None = None,
    follow: bool = True,
    newton: bool = False,
    labelled: bool = False,
) -> Panel:
    """`names` are the elements'. `level` is τ, if any λ with g(λ) ≤ τ is sought.

    If `labelled`, a picture of two dimensions names its marks in place of a key.
    """
    if run.dimension == 0:
        words = "There is one member only, so g is 0 everywhere and there is nothing to search."
        return Panel("Log-weights λ", message=words, tab="Search")
    if run.dimension == 1:
        return interval_panel(run, level, follow, newton)
    frame, exact = frame_of(run.fit.basis), run.dimension <= 3
    planes, origin = planes_of(run)
    centres, next_centres = (
        _seen(planes, run.column(c) - origin) for c in ("centre", "next_centre")
    )
    queries, normals = _seen(planes, run.points - origin), _seen(planes, run.column("gradient"))
    factors, next_factors = (square(planes @ run.column(c)) for c in ("factor", "next_factor"))
    middles, sizes = views(centres, factors, next_centres, next_factors, follow)
    grain, asked = np.linalg.norm(factors, axis=2).max(axis=1), np.arange(len(run)) > 0
    rise = level - run.newton.entropy if level is not None and level > run.newton.entropy else None

    levels = _contours(run, planes[0], grain, rise) if exact else _slices(run, planes, grain, rise)
    after = short(next_centres, grain), short(next_factors, grain)
    arrow = arrows(queries, normals, 0.4 * grain)
    gradient = charts.line(arrow, RELAXED, "gradient", 3, role="gradient")
    data = [
        *only(asked, levels),
        *ellipsoid(short(centres, grain), short(factors, grain), PATH, "ellipsoid", "ellipsoid"),
        *only(run.cutting, cut(centres, factors, normals, run.column("depth"), grain)),
        *only(run.cutting, ellipsoid(*after, PROXIMAL, "next", "next", hollow=True)),
        *only(run.cutting & (run.column("feasible") > 0), [gradient]),
    ]
    if newton and exact:
        data += only(asked, newton_iterates(short(run.newton_points @ planes[0].T, grain.min())))
    data += only(asked, [optimum(planes[0] @ (run.optimum - origin))])
    data.append(guess(short(queries, grain)))

    layout = _layout(middles, sizes, normals[min(OPENING_FRAME, len(run) - 1)])
    if run.dimension == 2:
        layout["annotations"] = _compass(frame, names)
        if labelled:
            data = [trace | {"showlegend": False} for trace in data]
            layout["annotations"] = [*_compass(frame, names), *_names(run, planes[0], grain)]
    title = _title(run.dimension, sizes[0] / sizes)
    return Panel(title, data, layout, "exact" if exact else "shadow", tab="Search")


def planes_of(run: Run) -> tuple[Floats, Floats]:
    """The axes (rows) of each frame's picture, and the point at their origin."""
    if run.dimension > 3:
        return _edge_on(run), run.optimum
    axes = frame_of(run.fit.basis).T @ run.fit.basis
    return np.tile(axes, (len(run), 1, 1)), np.zeros(run.dimension)


def _names(run: Run, plane: Floats, grain: Floats) -> list[Annotation]:
    """Each stands on the side of its mark that the cut leaves free."""

    def seen(column: str) -> Floats:
        return run.column(column) @ plane.T

    def unit(rows: Floats) -> Floats:
        return np.nan_to_num(rows) / np.fmax(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)

    def rim(column: str, directions: Floats) -> Floats:
        """From each ellipse's centre to its furthest point in that direction."""
        factors = plane @ run.column(column)
        return _seen(factors, unit(_seen(factors.mT, directions)))

    def name(role: str, text: str, colour: str, at: Floats, away: Floats, when: Any) -> Annotation:
        x, y = short(np.nan_to_num(at), grain).T
        return {
            "name": role,
            "text": f"<b>{text}</b>",
            "x": each(x),
            "y": each(y),
            "xshift": each((away[:, 0] * (14 + 3.5 * len(text))).round()),
            "yshift": each((away[:, 1] * 21).round()),
            "visible": each(np.asarray(when, bool).tolist()),
            "font": {"color": colour},
            "bgcolor": PAPER,
            "showarrow": False,
        }

    uphill, guesses, asked = unit(seen("gradient")), run.points @ plane.T, np.arange(len(run)) > 0
    along = uphill @ [[0, 1], [-1, 0]]
    answer = np.tile(plane @ run.optimum, (len(run), 1))
    apart = np.linalg.norm(answer - guesses, axis=1) > 0.12 * grain
    # The cap's label takes the side of the arrow on which the cap is longer.
    along *= np.copysign(1, (rim("factor", uphill) * along).sum(axis=1, keepdims=True))
    lost = seen("centre") + 0.7 * rim("factor", unit(uphill + 0.5 * along))
    kept = seen("next_centre") + rim("next_factor", -uphill)
    tip, sloped = guesses + 0.4 * grain[:, None] * uphill, run.column("feasible") > 0
    # The guess's label keeps off the answer, which is somewhere in the half that is kept.
    aside = np.copysign(1, ((guesses - answer) * along).sum(axis=1, keepdims=True)) * along
    return [
        name("cut", "discarded", ALERT, lost, 0 * uphill, run.cutting),
        name("next", "next", PROXIMAL, kept, -uphill, run.cutting),
        name("gradient", "gradient", RELAXED, tip, unit(uphill - along), run.cutting & sloped),
        name("optimum", "answer", TARGET, answer, unit(answer - guesses), asked & apart),
        name("guess", "guess", PATH, guesses, unit(aside - 0.4 * uphill), np.ones(len(run))),
    ]


def _seen(planes: Floats, vectors: Floats) -> Floats:
    return np.einsum("fij,fj->fi", planes, vectors)


def _title(dimension: int, zooms: Floats) -> Each:
    title = "A map of weights (rings: equally wrong)" if dimension == 2 else "A map of weights"
    if dimension > 3:
        title = f"Log-weights λ, 2 of {dimension} dimensions"
    return each([f"{title} · zoom ×{number(zoom, 2)}" if zoom > 1.2 else title for zoom in zooms])


def optimum_panel(newton: mx.Fit, axes: Floats, names: Sequence[str], reach: float) -> Panel:
    """λ* and the levels of g round it, with no ellipsoid. `axes` are two columns in λ."""
    run, place = Run(newton, newton), newton.log_weights @ axes
    data = [charts.dots([[0], [0]], PATH, "equal weights", 11, role="guess"), optimum(place)]
    if run.dimension > 1 and not newton.problem.face and _cheap(run):
        plane = axes.T @ newton.basis
        rays = circle(40) @ run.rounding_maps(plane)
        radii = run.reach(rays @ plane, np.geomspace(0.1, 30, 7), np.array([0.02, 0.1, 0.3, 0.7]))
        curves = charts.segments(place + radii.T[..., None] * rays).round(3)
        name = "contours of the cost g" if run.dimension == 2 else "contours of the cost g (slice)"
        data.insert(0, charts.line(curves, GREY, name, 1, role="levels"))
    layout = without_axes(polytope.space(["", ""], reach * circle(4), equal=True))
    layout["annotations"] = _compass(axes, names)
    kind: Literal["exact", "shadow"] = "exact" if run.dimension <= 2 else "shadow"
    return Panel("The log-weights λ* that meet the targets", data, layout, kind, tab="Answer")


def _cheap(run: Run) -> bool:
    """Whether g can be sampled for level sets."""
    return bool(getattr(run.newton.problem.counter, "row_cost", 0) <= _MOST_SLICE_COST)


def _layout(middles: Floats, sizes: Floats, normal: Floats) -> Layout:
    """One scale on every axis, so that the gradient is at right angles to the cut."""
    flat = len(normal) == 2
    layout = polytope.space([""] * len(normal), middles, flat, None if flat else _eye(normal))
    for axis, middle in zip(axes_of(layout), middles.T, strict=True):
        axis["range"] = each(short(np.column_stack([middle - sizes, middle + sizes]), sizes))
        if dragging():  # It holds an axis whose title stays, and a close-up would then go blank.
            axis["title"] = {
                "text": each(["", "close-up"], (sizes[0] > _CLOSE_UP * sizes).astype(int))
            }
    return without_axes(layout)


def _edge_on(run: Run) -> Floats:
    """For each frame, the plane through λ* and the query that holds the gradient.

    There the cut's shadow is a line, and the discarded side casts no shadow on the other.
    """
    pairs = np.stack([run.column("gradient"), run.points - run.optimum], axis=2)
    planes, triangles = np.linalg.qr(pairs)
    return (planes * np.copysign(1, triangles.diagonal(axis1=1, axis2=2))[:, None]).mT


def _contours(run: Run, plane: Floats, grain: Floats, rise: float | None) -> list[Trace]:
    """Level sets at every scale of the run: all of them in the plane, one at a time in space.

    The one that lies `rise` above the minimum is filled.
    """
    flat = len(plane) == 2
    unit = circle(96) if flat else globe(np.linspace(0.1, np.pi - 0.1, 8), 12)
    rays = unit @ run.rounding_maps(plane)
    multiples = np.geomspace(grain.min() / 30, 8 * grain.max(), 48)
    risen = np.median(run.heights(multiples[:, None, None] * (rays[::8] @ plane)), axis=1)
    heights = np.append(risen[4 :: 2 if flat else 3], rise or [])
    radii = run.reach(rays @ plane, multiples, heights).T
    sets = plane @ run.optimum + radii[..., None] * rays
    sizes = radii.min(axis=1) / 10
    faces = None if flat else ConvexHull(unit).simplices.T
    sought = []
    if rise:
        sought = [polytope.face(short(sets, sizes)[-1].T, faces, TARGET, 0.3, LION, "lion")]
    if flat:
        curves = charts.segments(short(sets, sizes)[: -1 if rise else None])
        return [charts.line(curves, GREY, "contours of the cost g", 0.8, role="levels"), *sought]
    nearest = abs(np.log(np.median(radii, axis=1) / (0.25 * grain[:, None]))).argmin(axis=1)
    surface = per_frame(sets, sizes, nearest)
    return sought or [polytope.face(surface, faces, GREY, 0.4, "contours of the cost g", "levels")]


def _slices(run: Run, planes: Floats, grain: Floats, rise: float | None) -> list[Trace]:
    """In each frame's plane, the level set through the query, and another or that of τ."""
    if not _cheap(run):
        return []
    maps = run.rounding_maps(planes)

    def curve(through: Floats, multiples: Floats, height: float | None = None) -> list[Each]:
        first = np.linalg.solve(maps, planes @ through[..., None])[..., 0]
        rays = circle(28) @ np.stack([first, first[:, ::-1] * [-1, 1]], axis=1) @ maps
        heights = np.full(len(run), height) if height else run.heights(through)
        radii = run.reach(rays @ planes, multiples, heights[:, None, None])
        return per_frame(radii * rays, 4 * grain)

    nearby, wide = np.array([0.4, 1, 2.5]), 0.6 * grain[:, None] * planes[:, 0]
    own = curve(run.points - run.optimum, nearby)
    return [
        charts.line(own, GREY, "contours of the cost g (slice)", 1, role="levels"),
        charts.line(curve(wide, np.geomspace(1e-3, 4, 8), rise), TARGET, LION, 2, role="lion")
        if rise
        else charts.line(curve(wide, nearby), GREY, "", 1, role="levels"),
    ]


def _compass(frame: Floats, names: Sequence[str]) -> list[Annotation]:
    """On the rim, roughly the direction in which an element's weight grows."""
    octants = np.round(np.arctan2(frame[:, 1], frame[:, 0]) * 4 / np.pi).astype(int) % 8
    pointing = {octants[e]: name for e, name in enumerate(names) if abs(frame[e]).max() > 1e-6}
    style: Annotation = {
        "xref": "paper",
        "yref": "paper",
        "showarrow": False,
        "font": {"color": MUTED},
        "bgcolor": PAPER,
    }
    places = (circle(8).round() + 1) / 2
    return [
        style | {"text": f"{'→↗↑↖←↙↓↘'[k]} heavier {literal(name[:10])}", "x": x, "y": y}
        for k, name in pointing.items()
        for x, y in [places[k]]
        if len(pointing) <= _MOST_COMPASS_POINTS
    ]


def _eye(normal: Floats) -> Floats:
    """A camera that sees the cut with this normal almost edge-on."""
    eye, unit = np.array([1, -0.55, 0.45]), normal / (np.linalg.norm(normal) or 1)
    eye += (0.3 - eye @ unit) * unit
    return (1.45 * eye / np.linalg.norm(eye)).round(2)
