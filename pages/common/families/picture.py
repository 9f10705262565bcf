"""A family's polytope as a panel: its axes, its labelled corners, and the target to drag."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from maxent_core.arrays import Floats
from maxent_core.geometry.projection import Projection, project

from ..display import charts, polytope
from ..display.palette import GREY, TARGET
from ..display.show import Handle, Paint, Panel
from ..display.specs import Axis, Layout, Trace
from .drawn import Drawn

_LONGEST_VERTEX_LABEL = 14
_EYE = (1.3, -0.5, 0.45)


def frame_of(basis: Floats) -> Floats:
    """Orthonormal axes (columns) in which to draw a hull with this basis.

    Three for three dimensions, else two, with the elements' directions spread around a circle.
    Axes that a hull of fewer dimensions lacks are zero.
    """
    size, dimension = basis.shape
    turns = 2 * np.pi * np.arange(size) / size
    if dimension > 3:
        # Even spacing lets elements cancel, and two members would share a corner and its label.
        turns = np.pi * ((np.arange(size) + 0.5) / size) ** 1.1
    frame, found = np.zeros((size, 3 if dimension == 3 else 2)), 0
    for wish in np.sin(turns), np.cos(turns), *np.eye(size):
        axis = basis @ (wish @ basis) - frame @ (wish @ frame)
        if found < frame.shape[1] and np.linalg.norm(axis) > 1e-4:
            frame[:, found] = axis / np.linalg.norm(axis)
            found += 1
    return frame


def place(drawn: Drawn, marginals: Floats) -> Floats:
    """Where marginals (the last axis) fall in the polytope's panel."""
    body = drawn.family.polytope
    return ((marginals - body.centre) @ frame_of(body.basis)).round(5)


def outline_of(drawn: Drawn, frame: Floats) -> tuple[Projection, list[str], list[Paint]]:
    """The polytope's shadow about its centre, with each corner's label and paint."""
    body = drawn.family.polytope
    outline = project(body.maximize, frame.T)
    texts = [drawn.member(source) for source in outline.sources]
    texts = texts if max(map(len, texts)) <= _LONGEST_VERTEX_LABEL else [""] * len(texts)
    paints = [drawn.paint(s, legend=f"One {drawn.family.noun}.") for s in outline.sources]
    corners = (outline.corners - body.centre @ frame).round(5)
    return replace(outline, corners=corners), texts, paints


def without_axes(layout: Layout, height: float = 0) -> Layout:
    """For a picture whose coordinates mean nothing. In space the camera looks at this `height`."""
    if "scene" in layout:
        layout["scene"]["camera"]["center"] = {"z": height}
    for axis in axes_of(layout):
        axis["visible"] = False
    return layout


def axes_of(layout: Layout) -> list[Axis]:
    if "scene" in layout:
        return [layout["scene"]["xaxis"], layout["scene"]["yaxis"], layout["scene"]["zaxis"]]
    return [layout["xaxis"], layout["yaxis"]]


def polytope_panel(
    drawn: Drawn, target: Floats | None, more: Sequence[Trace] = (), title: str = "Marginals"
) -> Panel:
    """The polytope with labelled vertices, `more` traces (see `place`) and the target to drag."""
    body = drawn.family.polytope
    frame = frame_of(body.basis)
    outline, texts, paints = outline_of(drawn, frame)
    data = polytope.body(outline, GREY, opacity=0.16)
    corners = polytope.vertices(outline.corners, texts, paints)
    if len(texts) > polytope.MOST_LABELS:
        corners[0]["marker"]["size"] = 4 if frame.shape[1] == 2 else 2.4
    data += [*corners, *more]
    handles = []
    if target is not None:
        point = place(drawn, target)
        data.append(charts.dots(point[:, None], TARGET, "target θ", 11, role="target"))
        handles = [Handle("target", "Target θ", point.tolist())] if body.dimension else []
    layout = without_axes(polytope.space([""] * frame.shape[1], 1.1 * outline.corners, True, _EYE))
    kind: Literal["exact", "shadow", "partial shadow"]
    kind = "exact" if body.dimension <= 3 else "shadow" if outline.complete else "partial shadow"
    return Panel(title, data, layout, kind, handles, tab="Marginals")
