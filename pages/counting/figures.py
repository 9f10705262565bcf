"""The outer ellipsoid on the landscape of entropy."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.geometry.projection import Projection

from ..common.display import charts, polytope
from ..common.display.motion import each, mapped, upto
from ..common.display.palette import GREY, INK, PATH, PROXIMAL, TARGET
from ..common.display.show import Paint, Panel, Spec
from ..common.display.text import number
from ..common.families.ellipsoid_marks import circle, cut, ellipsoid, only, short, square, views
from ..common.families.frames import Frames
from .landscape import Landscape, hill, survey, terraces
from .progress import KINDS, queries

_TITLE = "Entropy over the polytope"
_MOST_GHOSTS = 14
_MOST_LABELS_IN_SPACE = 4
_RING = circle(48).round(4)


class Climb:
    """A run, seen in the plane whose axes are the columns of `frame`. The peak is the origin.

    `polygon` is the polytope there, with each corner's label and paint.
    """

    def __init__(
        self,
        family: mx.Family,
        frames: Frames,
        frame: Floats,
        polygon: tuple[Projection, Sequence[str], Sequence[Paint]],
    ) -> None:
        self.family, self.frames, self.frame = family, frames, frame
        self.outline, self.texts, self.paints = polygon
        self.plane = frame.T @ family.polytope.basis
        self.places = ((frames.column("marginals") - family.polytope.centre) @ frame).round(7)
        self.heights = (frames.column("value") * frames.column("feasible")).round(5)

    def panel(self, relief: bool, follow: bool) -> Panel:
        dimension = self.frames.dimension
        if not dimension:
            words = f"With one {self.family.noun} the polytope is a point, of entropy ln 1 = 0."
            return Panel(_TITLE, message=words)
        if dimension == 1:
            return Panel(f"{_TITLE}, a segment", *self._ridge(), "exact")
        figure = self._hill() if relief else self._map(follow)
        if dimension == 2:
            return Panel(_TITLE, *figure, "exact")
        title = f"Highest entropy over 2 of the {dimension} dimensions"
        return Panel(title, *figure, "shadow" if self.outline.complete else "partial shadow")

    @cached_property
    def _landscape(self) -> Landscape:
        detail = (60, 14) if self.family.row_cost < 5000 else (24, 8)
        return survey(self.family, self.frame, *detail)

    def _shapes(self, name: str) -> Floats:
        """The shadows of a column of factors, as 2×2 matrices."""
        return square(self.plane @ self.frames.column(name))

    def _map(self, follow: bool) -> tuple[list[Spec], Spec]:
        frames, places, corners = self.frames, self.places, self.outline.corners
        afters = places + (frames.column("next_centre") - frames.column("centre")) @ self.plane.T
        factors, next_factors = self._shapes("factor"), self._shapes("next_factor")
        reaches = np.linalg.norm(factors, axis=2)
        grain = reaches.max(axis=1)
        after = short(afters, grain), short(next_factors, grain)
        data = [
            *terraces(self._landscape, follow),
            *polytope.body(self.outline, INK, opacity=0),
            *ellipsoid(short(places, grain), short(factors, grain), PATH, "ellipsoid"),
            *only(frames.cutting, ellipsoid(*after, PROXIMAL, "next", hollow=True)),
        ]
        if frames.dimension == 2:  # In a shadow, the discarded side would lie over the kept one.
            rims = (places[:, None] + _RING @ factors.mT)[1 : _MOST_GHOSTS + 1]
            passed = np.clip(np.arange(len(frames)) - 1, 0, _MOST_GHOSTS) * (len(_RING) + 1) - 1
            ghosts = [upto(column, passed) for column in charts.segments(rims).round(4)]
            data.append(charts.line(ghosts, PATH, width=1, opacity=0.3))
            normals, depths = frames.column("gradient") @ self.plane.T, frames.column("depth")
            for kind, colour, _, _ in KINDS:
                marks = cut(places, factors, normals, depths, grain, colour, "")
                data += only(frames.cutting & (frames.column("feasible") == kind), marks)
        data += [
            *polytope.vertices(corners, self.texts, self.paints),
            *queries(frames, places),
            charts.dots([[0], [0]], TARGET, "peak", 11, "diamond"),
            charts.rings(charts.current(places), INK, size=17),
        ]
        if follow:
            middles, sizes = views(places, factors, afters, next_factors, follow)
            lows, highs = middles - sizes[:, None], middles + sizes[:, None]
        else:
            room = 0.1 * np.ptp(corners, axis=0).max()
            lows = np.minimum(places - 1.04 * reaches, corners.min(axis=0) - room)
            highs = np.maximum(places + 1.04 * reaches, corners.max(axis=0) + room)
        across, up = np.stack([lows.T, highs.T], axis=2).round(8)
        return data, {
            "xaxis": charts.axis("", each(across), visible=False),
            "yaxis": charts.axis("", each(up), visible=False, scaleanchor="x"),
            "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        }

    def _hill(self) -> tuple[list[Spec], Spec]:
        floor, peak = np.pad(self.outline.corners, ((0, 0), (0, 1))), self._landscape.peak
        levels = np.append(0, self.frames.column("lower")[1:])
        flat = np.pad(self._shapes("factor"), ((0, 0), (0, 1), (0, 0))).round(4)
        hoop = mapped(_RING, np.column_stack([self.places, levels]).round(4), flat)
        climbed = np.column_stack([self.places, self.heights])
        texts = self.texts if len(floor) <= _MOST_LABELS_IN_SPACE else []
        data = [
            charts.line(charts.segments(floor[self.outline.edges]), INK, width=1.3),
            *hill(self._landscape),
            *polytope.vertices(floor, texts, self.paints),
            charts.line([[0, 0], [0, 0], [0, peak]], GREY, width=1.2),
            charts.labels([[0], [0], [1.06 * peak]], [f"peak at height {number(peak)}"], TARGET),
            charts.line(hoop, PATH, "ellipsoid, at the best height so far"),
            *queries(self.frames, climbed),
        ]
        extent = np.vstack([floor, climbed, [0, 0, 1.06 * peak]])
        layout = polytope.space([""] * 3, extent, eye=(0.75, -1.2, 0.5))
        layout["scene"]["aspectratio"]["z"] = 0.62
        layout["scene"]["camera"]["center"]["z"] = -0.1
        for letter in "xyz":
            layout["scene"][f"{letter}axis"]["visible"] = False
        return data, layout

    def _ridge(self) -> tuple[list[Spec], Spec]:
        """In one dimension the ellipsoid is an interval, and the landscape a curve."""
        shares = (1 - np.cos(np.linspace(0, np.pi, 41)))[:, None] / 2
        mixes, places = np.hstack([1 - shares, shares]), self.places[:, :1]
        heights = mx.entropy_landscape(self.family, mixes @ self.outline.sources)
        ridge = [mixes @ self.outline.corners[:, 0], heights]
        ends = places + abs(self.frames.column("factor")[:, 0]) * [-1, 1]
        data = [
            polytope.face(ridge, None, TARGET, 0.25),
            charts.line(ridge, TARGET, "entropy"),
            charts.line([each(ends), [-0.08, -0.08]], PATH, "interval", 5),
            *polytope.vertices(self.outline.corners, self.texts, self.paints),
            *queries(self.frames, np.column_stack([places, self.heights])),
        ]
        across = charts.axis("", charts.padded(np.append(places, ridge[0]), 0.15), visible=False)
        return data, {"xaxis": across, "yaxis": charts.axis("", [-0.12, 0.76])}
