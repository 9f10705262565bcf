"""The hill of entropy over the polytope: from the side, from above, or in relief."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from maxent_core.arrays import Floats
from maxent_core.geometry.projection import Projection

from ...common.display import charts, polytope
from ...common.display.motion import each, mapped
from ...common.display.palette import GREY, INK, PATH, PROXIMAL, RELAXED, SKY, TARGET
from ...common.display.show import Paint, Panel
from ...common.display.specs import Layout, Trace
from ...common.display.text import number
from ...common.families.ellipsoid_marks import circle, cut, ellipsoid, only, short, square, views
from ...common.families.picture import without_axes
from ...common.scene.drawing import Drawing
from ..climb import Climb
from ..text import at_least, at_most, whole
from .landscape import Landscape, relief, skyline, survey, terraces
from .progress import KINDS, count_ticks, queries

Outline = tuple[Projection, Sequence[str], Sequence[Paint]]  # with each corner's label and paint
Figure = tuple[list[Trace], Layout]

_MOST_LABELS_IN_SPACE = 4
_MOST_SKETCHED_NODES = 12
_RING = circle(48).round(4)


def hill_panel(
    climb: Climb,
    outline: Outline,
    picture: Literal["side", "map", "hill"] = "side",
    cuts: bool = False,
    follow: bool = False,
    drawing: Drawing | None = None,
) -> Panel:
    """`outline` is the polytope on `climb.axes`. With `cuts` the ellipsoid is drawn."""
    title = f"Entropy of each way to pick one {climb.family.noun}"
    if not climb.dimension:
        words = f"With one {climb.family.noun} the polytope is a point, of entropy ln 1 = 0."
        return Panel(title, message=words, tab="Hill")
    if climb.dimension == 1 or picture == "side":
        kind: Literal["exact", "shadow"] = "exact" if climb.dimension == 1 else "shadow"
        return Panel(title, *_from_the_side(climb, outline, cuts, drawing), kind, tab="Hill")
    detail = (60, 14) if climb.family.row_cost < 5000 else (24, 8)
    landscape = survey(climb.family, climb.axes, *detail)
    if picture == "hill":
        figure = _in_relief(climb, outline, landscape, cuts)
    else:
        figure = _from_above(climb, outline, landscape, cuts, follow)
    if climb.dimension == 2:
        return Panel(title, *figure, "exact", tab="Hill")
    return Panel(title, *figure, "shadow" if outline[0].complete else "partial shadow", tab="Hill")


def _factors(climb: Climb, name: str = "factor") -> Floats:
    """The ellipsoids' projections, as 2×2 matrices."""
    return square(climb.axes.T @ climb.fit.basis @ climb.column(name))


def _from_the_side(climb: Climb, outline: Outline, cuts: bool, drawing: Drawing | None) -> Figure:
    """The bounds are two levels, between which the peak is caught."""
    (polygon, _, paints), places = outline, climb.places[:, 0]
    ridge, peak = skyline(climb.family, climb.axes[:, 0]).round(4), climb.peak
    feet = [int(polygon.corners[:, 0].argmin()), int(polygon.corners[:, 0].argmax())]
    ends = polygon.corners[feet] * [1, 0]
    ridge = np.column_stack([ends[0], ridge, ends[1]])
    span = charts.padded(ends[:, 0], 0.12)
    top = min(climb.uppers.max(), 1.7 * peak)
    data = [
        *_levels(climb, span, top),
        polytope.face(ridge, None, TARGET, 0.22, role="hill"),
        charts.line(ridge, TARGET, "most entropy", role="hill"),
        *polytope.vertices(ends, [], [paints[k] for k in feet]),
        *queries(climb, np.column_stack([places, climb.heights]), cuts),
        charts.dots([[0], [peak]], TARGET, "", 11, "diamond", role="summit"),
        charts.labels([[0], [peak]], [f"peak: ln {whole(math.exp(peak))}"], TARGET, role="summit"),
    ]
    if cuts:
        reach = np.linalg.norm(_factors(climb)[:, 0], axis=1)
        bar = [each((places[:, None] + np.outer(reach, [-1, 1])).round(5)), [-0.06 * top] * 2]
        data.append(charts.line(bar, SKY, "ellipsoid", 5, role="ellipsoid"))
    size, bottom = np.array([0.12 * np.ptp(span), 0.18 * top]), -0.16 * top
    if drawing and 0 < len(drawing.nodes) <= _MOST_SKETCHED_NODES:
        for end, foot in zip(ends, feet, strict=True):
            data += _sketch(drawing, paints[foot], end - [0, 0.19 * top], size)
        bottom *= 2
    ticks, counts = count_ticks(top)
    labels = [f"ln {count}" for count in counts]
    title = f"always one {climb.family.noun.split()[-1]}  ←  random mixes  →  always another"
    return data, {
        "xaxis": charts.axis(title, span, showticklabels=False, showgrid=False),
        "yaxis": charts.axis(
            "entropy", [bottom, 1.1 * top], tickvals=ticks, ticktext=labels, showgrid=False
        ),
    }


def _sketch(drawing: Drawing, member: Paint, middle: Floats, size: Floats) -> list[Trace]:
    """A small picture of a set of edges."""
    used = np.flatnonzero(np.asarray(() if member.edges is None else member.edges, float) > 0.5)
    pairs = [drawing.edges[e].nodes for e in used.tolist()]
    if {len(pair) for pair in pairs} != {2}:
        return []
    points = np.array([(node.x, -node.y) for node in drawing.nodes])
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    points = (middle + size * points / (np.ptp(points, axis=0).max() or 1)).round(4)
    lines = charts.line(charts.segments(points[np.array(pairs)]), INK, width=1.8)
    return charts.with_role("corners", lines, charts.dots(points.T, INK, size=5))


def _levels(climb: Climb, span: Sequence[float], top: float) -> list[Trace]:
    """Each bound as a line, with its count written on the side away from the other."""

    def level(heights: Floats, texts: list[str], colour: str, side: str) -> list[Trace]:
        written = [
            [0.98 * span[0] + 0.02 * span[1]],
            each(np.minimum(heights, top).round(4)[:, None]),
        ]
        label = charts.trace(
            written,
            mode="markers+text",
            marker={"size": 5, "opacity": 0},  # keeps the text off the line
            text=each(texts),
            textposition=f"{side} right",
            textfont={"color": colour},
        )
        in_view = np.where(heights > top, np.nan, heights)
        line = charts.line([span, each(np.outer(in_view, [1, 1]).round(4))], colour, width=2)
        return [line, label]

    most = [f"<b>at most {at_most(h)}</b>{' ↑' if h > top else ''}" for h in climb.uppers]
    least = [_floor_label(h) for h in climb.lowers]
    return [
        *charts.with_role("ceiling", *level(climb.uppers, most, PATH, "top")),
        *charts.with_role("floor", *level(climb.lowers, least, RELAXED, "bottom")),
    ]


def _floor_label(height: float) -> str:
    """A line below ln 8 can prove that there are 8, since a count is whole."""
    count = math.exp(height)
    shown = math.floor(10 * count) / 10 if count < 100 else 0
    if shown % 1 and math.ceil(count) - count > 0.01:
        return f"<b>at least {shown:g},<br>so {at_least(height)}+</b>"
    return f"<b>at least {at_least(height)}</b>"


def _from_above(
    climb: Climb, outline: Outline, landscape: Landscape, cuts: bool, follow: bool
) -> Figure:
    """The polytope fills the view, so an ellipsoid that is larger runs out of it."""
    (polygon, texts, paints), places = outline, climb.places
    to_plane = climb.fit.basis.T @ climb.axes
    afters = places + (climb.column("next_centre") - climb.column("centre")) @ to_plane
    factors, next_factors = _factors(climb), _factors(climb, "next_factor")
    grain = np.linalg.norm(factors, axis=2).max(axis=1)
    data = [*terraces(landscape, follow), *polytope.body(polygon, INK, opacity=0)]
    if cuts:
        rim = mapped(_RING, short(places, grain), short(factors, grain))
        after = short(afters, grain), short(next_factors, grain)
        data.append(charts.line(rim, PATH, "ellipsoid", 2, role="ellipsoid"))
        data += only(climb.cutting, ellipsoid(*after, PROXIMAL, "next ellipsoid", "next", True))
    if cuts and climb.dimension == 2:  # In a projection the two sides of a cut would overlap.
        normals, depths = climb.column("gradient") @ to_plane, climb.column("depth")
        for measured, colour, role, _, _ in KINDS:
            _, line = cut(places, factors, normals, depths, grain, colour, "", role)
            data += only(climb.cutting & (climb.measured == measured), [line])
    data += [
        *polytope.vertices(polygon.corners, texts, paints),
        *queries(climb, places, cuts),
        charts.dots([[0], [0]], TARGET, "peak", 12, "diamond", role="peak"),
        charts.rings(charts.current(places), INK, size=17, role="query"),
    ]
    layout = without_axes(polytope.space(["", ""], 1.15 * polygon.corners, equal=True))
    if follow:
        middles, sizes = views(places, factors, afters, next_factors, follow)
        spans = (middles.T[..., None] + np.outer(sizes, [-1, 1])).round(8)
        layout["xaxis"]["range"], layout["yaxis"]["range"] = map(each, spans)
    layout["margin"] = {"l": 0, "r": 0, "t": 0, "b": 0}
    return data, layout


def _in_relief(climb: Climb, outline: Outline, landscape: Landscape, cuts: bool) -> Figure:
    polygon, texts, paints = outline
    floor, peak = np.pad(polygon.corners, ((0, 0), (0, 1))), climb.peak
    climbed = np.column_stack([climb.places, climb.heights])
    data = [
        charts.line(charts.segments(floor[polygon.edges]), INK, width=1.3, role="polytope"),
        *relief(landscape),
        *polytope.vertices(floor, texts if len(floor) <= _MOST_LABELS_IN_SPACE else [], paints),
        charts.line([[0, 0], [0, 0], [0, peak]], GREY, width=1.2, role="plumb line"),
        charts.labels(
            [[0], [0], [1.06 * peak]], [f"peak at height {number(peak)}"], TARGET, "peak"
        ),
        *queries(climb, climbed, cuts),
    ]
    if cuts:
        flat = np.pad(_factors(climb), ((0, 0), (0, 1), (0, 0))).round(4)
        hoop = mapped(_RING, np.column_stack([climb.places, climb.lowers]).round(4), flat)
        data.append(charts.line(hoop, PATH, "ellipsoid, at the best height", 1.5, role="ellipsoid"))
    extent = np.vstack([floor, climbed if cuts else floor, [0, 0, 1.06 * peak]])
    layout = without_axes(polytope.space([""] * 3, extent, eye=(0.75, -1.2, 0.5)), -0.1)
    layout["scene"]["aspectratio"]["z"] = 0.62
    return data, layout
