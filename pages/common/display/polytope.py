"""Polytopes in two or three dimensions, and the space that they are drawn in."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from maxent_core.arrays import Floats
from maxent_core.geometry.projection import Projection

from . import charts
from .motion import each
from .palette import INK
from .show import Paint
from .specs import Layout, Space, Trace

MOST_LABELS = 14
_EYE = (1.8, -0.96, 0.62)


def body(
    shadow: Projection,
    colour: str,
    name: str = "",
    opacity: float = 0.12,
    role: str = "polytope",
    **pen: Any,
) -> list[Trace]:
    """Faces and edges. With no `opacity` it is a wire frame."""
    wire = charts.line(charts.segments(shadow.corners[shadow.edges]), colour, name, 1.3, **pen)
    if shadow.dimension < 2 or not opacity:
        return charts.with_role(role, wire)
    return charts.with_role(role, face(shadow.corners.T, shadow.triangles.T, colour, opacity), wire)


def face(
    columns: Any, triangles: Any, colour: str, opacity: float, name: str = "", role: str = ""
) -> Trace:
    """A filled polygon in the plane, or a mesh of `triangles` (three columns) in space."""
    if len(columns) == 2:
        return charts.line(
            columns, colour, name, 0, fill="toself", fillcolor=colour, opacity=opacity, role=role
        )
    mesh = {"type": "mesh3d", **dict(zip("ijk", triangles, strict=True)), "flatshading": True}
    return charts.trace(columns, name, role, **mesh, color=colour, opacity=opacity)


def vertices(
    corners: Floats,
    texts: Sequence[str],
    paints: Sequence[Paint],
    colour: str = INK,
    role: str = "corners",
) -> list[Trace]:
    """Labelled corners, which paint the drawing when pointed at."""
    marks = charts.dots(corners.T, colour, size=8, hoverinfo="none", meta={"paints": paints})
    labelled = any(texts) and len(corners) <= MOST_LABELS
    named = [k for k, text in enumerate(texts) if text]
    names = [charts.labels(corners[named].T, [texts[k] for k in named], colour)] if labelled else []
    return charts.with_role(role, marks, *names)


def arrow(
    tail: Floats, head: Floats, colour: str, name: str = "", role: str = "objective"
) -> list[Trace]:
    """A shaft with barbs, which cost far less to draw than a cone."""
    along = head - tail
    sideways = np.linalg.svd(along[None])[2][1:] * np.linalg.norm(along) * 0.07
    barbs = [[head, head - 0.2 * along + side] for side in (*sideways, *-sideways)]
    strokes = charts.segments(np.array([[tail, head], *barbs]))
    return [charts.line(strokes, colour, name, 2.2, role=role)]


def level_sets(
    shadow: Projection, normal: Floats, levels: Floats, colour: str, role: str = "plane"
) -> Trace:
    """The section of the polytope where normal·x is `levels[step]`."""
    ends = shadow.corners[shadow.edges]
    heights = ends @ normal
    frame = np.linalg.svd(normal[None])[2][[1, -1]]
    sections = []
    for level in levels:
        crossed = (heights.min(axis=1) < level) & (level <= heights.max(axis=1))
        (low, high), (a, b) = heights[crossed].T, ends[crossed].transpose(1, 0, 2)
        points = a + ((level - low) / (high - low))[:, None] * (b - a)
        turn = np.arctan2(*frame @ (points - points.sum(axis=0) / max(1, len(points))).T)
        sections.append(np.concatenate([points[turn.argsort()], points[turn.argsort()][:1]]))
    columns = [each([section[:, k] for section in sections]) for k in range(len(normal))]
    return charts.line(columns, colour, width=1.5, role=role)


def space(titles: Sequence[str], points: Floats, equal: bool = False, eye: Any = _EYE) -> Layout:
    """A layout that holds `points`. `equal` keeps one scale on every axis."""
    room = 0.04 if len(titles) == 3 else 0.12
    axes = {
        f"{letter}axis": charts.axis(title, charts.padded(column, room))
        for letter, title, column in zip("xyz", titles, points.T, strict=False)
    }
    if len(titles) == 2:
        if equal:
            axes["yaxis"]["scaleanchor"] = "x"
        return cast(Layout, axes)
    for title, axis in zip(titles, axes.values(), strict=True):
        # WebGL text knows no entities, so a zero-width space keeps a name from being read as a tag.
        axis["title"]["text"] = title.replace("<", "<\u200b")
    spans = np.array([np.ptp(charts.padded(column, room)) if equal else 1.0 for column in points.T])
    scene = {
        **axes,
        "aspectmode": "manual",
        "aspectratio": dict(zip("xyz", spans / spans.max(), strict=True)),
        "camera": {"eye": dict(zip("xyz", eye, strict=True)), "center": {"z": -0.16}},
    }
    return {"scene": cast(Space, scene), "margin": {"l": 0, "r": 0, "t": 0, "b": 0}}


def eye_for(points: Floats) -> Floats:
    """A camera position from which `points` spread widely, and no axis is seen end-on."""
    turns = np.radians([-28, -62, 28, 62, -118, -152, 118, 152])
    eyes = np.column_stack([np.cos(turns), np.sin(turns), np.full(len(turns), 0.3)])
    if points.shape[1] == 3:
        hidden = np.ptp(points @ eyes.T, axis=0)
        eyes = eyes[hidden.round(2).argsort(kind="stable")]
    return 2.05 * eyes[0]
