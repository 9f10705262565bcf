"""The target in its polytope, and as it walks to a facet: ‖λ*‖, its bound and the polar body."""

from dataclasses import replace

import numpy as np
from scipy.spatial import ConvexHull

import maxent_core as mx
from maxent_core.arrays import Floats

from ...common.display import charts, polytope
from ...common.display.motion import each, mapped
from ...common.display.palette import GREY, INK, PATH, PROXIMAL, RELAXED, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Layout
from ...common.families.drawn import Drawn
from ...common.families.ellipsoid_marks import circle
from ...common.families.picture import frame_of, place, polytope_panel
from ..compute import Walk

_CIRCLE = circle(48).round(4)


def target_panel(drawn: Drawn, target: Floats, marginals: Floats) -> Panel:
    given = charts.rings(place(drawn, marginals)[:, None], PATH, "given by γ", 16, role="given")
    panel = polytope_panel(drawn, target, [given], "All possible marginals: drag the target")
    return replace(panel, tab="Target")


def walk_panel(drawn: Drawn, target: Floats, walk: Walk) -> Panel:
    places, route = place(drawn, walk.points), place(drawn, np.array([walk.points[0], walk.end]))
    more = [
        charts.line(route.T, TARGET, width=1.5, dash="dot", role="route"),
        charts.dots(charts.current(places), PATH, "θ on its way", 9, role="walker"),
    ]
    if places.shape[1] == 2:
        ball = mapped(_CIRCLE, places, walk.margins[:, None, None] * np.eye(2))
        more.append(charts.line(ball, RELAXED, "ball of radius η", 2, role="margin"))
    panel = polytope_panel(drawn, target, more, "The target walks to the boundary")
    return replace(panel, tab="Target")


def norm_panel(walk: Walk) -> Panel:
    return _growth_panel("‖λ*‖ creeps up like ln(1/η)", walk, walk.norms, PROXIMAL, "actual size")


def bound_panel(walk: Walk) -> Panel:
    return _growth_panel("Its bound m/η soars like 1/η", walk, walk.bounds, RELAXED, "size bound")


def _growth_panel(title: str, walk: Walk, heights: Floats, colour: str, role: str) -> Panel:
    """`heights` on a plain scale, so that adding the same each step looks unlike doubling."""
    points = np.column_stack([walk.margins, heights])
    data = [
        charts.line(points.T, colour, width=3, role=role),
        charts.dots(charts.current(points), colour, size=13, role=role),
    ]
    span = [max(1, 2 * walk.margins[0]), walk.margins.min() / 2]
    decades = 1 + np.log10(span[0] / span[1]) // 7
    layout: Layout = {
        "xaxis": charts.axis("distance η to the boundary", span, log=True, dtick=decades),
        "yaxis": charts.axis("", charts.padded([0, heights.max()], 0.1), nticks=4),
    }
    return Panel(title, data, layout, tab=role.capitalize())


def polar_panel(family: mx.Family, walk: Walk) -> Panel:
    body, title = family.polytope, "Why: the polar body holds λ*/m"
    if not body.complete:
        too_many = "It has a vertex for each facet: too many to draw."
        return Panel(title, message=too_many, tab="Proof")
    frame, (normals, bounds) = frame_of(body.basis), body.listed
    if body.dimension > 2:  # The plane of the nearest facet's normal and λ*, if they span one.
        polar = body.polar(walk.points[0])
        normal = body.basis @ polar[np.linalg.norm(polar, axis=1).argmax()]
        wishes = np.column_stack([normal, walk.log_weights[0] + 1e-6 * frame.sum(axis=1)])
        frame = np.linalg.qr(wishes)[0]
    outlines, seen = [], normals @ body.along(frame.T).T
    for slacks in bounds - walk.points @ normals.T:
        corners = seen / slacks[:, None]  # the polar's, in the plane
        ring = ConvexHull(corners).vertices if body.dimension > 1 else corners[:, 0].argsort()
        outlines.append(corners[np.append(ring, ring[0])].round(4))
    columns = [each([outline[:, k] for outline in outlines]) for k in range(2)]
    ball = mapped(_CIRCLE, np.zeros((len(outlines), 2)), np.eye(2) / walk.margins[:, None, None])
    scaled = charts.current(walk.log_weights @ frame / body.size)
    data = [
        polytope.face(columns, None, GREY, 0.25, role="polar body"),
        charts.line(columns, GREY, "polar body", 2, role="polar body"),
        charts.line(ball, RELAXED, "ball of radius 1/η", 2, role="polar ball"),
        charts.dots([[0], [0]], INK, size=7, symbol="cross", role="origin"),
        charts.dots(scaled, PROXIMAL, "λ*/m", role="scaled weights"),
    ]
    span = each(np.outer(1.05 / walk.margins, (-1, 1)))
    layout: Layout = {
        "xaxis": charts.axis("", span, nticks=5),
        "yaxis": charts.axis("", span, scaleanchor="x", showticklabels=False, showgrid=False),
    }
    return Panel(title, data, layout, "exact" if body.dimension <= 2 else "shadow", tab="Proof")
