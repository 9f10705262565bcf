"""The polytopes behind a picture of several paths, and a start that is dragged within them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from scipy.optimize import linprog

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.geometry.projection import Projection

from ..display import polytope
from ..display.show import Handle, Panel
from ..display.specs import Trace
from ..display.text import number
from ..scene.drawing import Drawing
from ..scene.scene import setting
from . import space as model_space
from .corners import MOST_LABELLED_VARIABLES, polytope_traces
from .drawn import cycle_label, feature_label, has_many_states
from .objective import Arrow, objective_arrow, objective_handle
from .runs import scale_of
from .start import Part, Start, realizable_centre

MOST_FEATURES_BY_SCORE = 60
_ROOM = np.array([[[-0.1, 0]], [[0.1, 0]]])
_REACH = 0.94  # How far toward the boundary a start may go.

Picture = Literal["solid", "flat", "score"]
Axes = Annotated[
    tuple[model_space.Axis, ...],
    setting(
        "Axes",
        "Pick two for a flat picture or three for a solid one. η is a marginal, and y the "
        "probability that an edge's ends disagree.",
        placeholder="automatic",
        max_length=3,
    ),
]


@dataclass(frozen=True)
class Backdrop:
    """`true` is None for a model too wide to tell; `relaxed`, if no relaxation is in play."""

    drawing: Drawing
    model: mx.Model
    space: model_space.Space
    true: Projection | None
    relaxed: Projection | None
    by_score: bool

    @property
    def outer(self) -> Projection:
        outer = self.relaxed or self.true
        assert outer
        return outer

    def start_seen_at(self, place: Sequence[float], centre: Floats) -> Start:
        """The start that is seen at `place`, or else pulled inside toward `centre`."""
        if self.true:
            centre = realizable_centre(self.model, centre)
        body, origin = self.true or self.outer, self.space.of(centre)
        spokes = (body.corners - origin).T
        offset = np.append(place, origin[len(place) :])[: len(origin)] - origin
        offset = spokes @ np.linalg.lstsq(spokes, offset, rcond=1e-9)[0]
        length = float(np.linalg.norm(offset)) or 1.0
        mixture = linprog(np.ones(spokes.shape[1]), A_eq=spokes, b_eq=offset / length)
        if not mixture.success or not mixture.fun:
            return Start()
        shares = (min(length, _REACH / mixture.fun) * mixture.x).round(12)
        if not self.true:
            return Start(moments=tuple((centre + shares @ (body.sources - centre)).tolist()))
        states = self.model.marginals(body.sources).argmax(axis=-1).tolist()
        parts = [Part(float(shares[k]), tuple(states[k])) for k in np.flatnonzero(shares > 0)]
        return Start(tuple(model_space.ids_of(self.drawing, self.model)), tuple(parts))

    def arrow(self, end: Floats) -> Arrow | None:
        """θ, for a path that ends at `end`. In a picture by score, up is the objective."""
        return None if self.by_score else objective_arrow(self.space, self.model, self.outer, end)

    def turned(self, end: Floats, point: Sequence[float]) -> Drawing:
        """The drawing after θ's arrow is dragged to `point`."""
        arrow = self.arrow(end)
        return arrow.dragged(self.drawing, point) if arrow else self.drawing

    def panel(
        self,
        title: str,
        data: Sequence[Trace],
        points: Floats,
        start: Floats | None = None,
        end: Floats | None = None,
    ) -> Panel:
        """`data` over the polytopes, in a view that holds and spreads `points`.

        A `start` can be dragged. Given the path's `end`, so can an arrow that shows θ.
        """
        drawing, model, space, outer = self.drawing, self.model, self.space, self.outer
        as_sets = self.by_score and not has_many_states(model)
        traces = polytope_traces(drawing, model, space, self.true, self.relaxed, as_sets)
        extent, equal = outer.corners, len(space.titles) == 3
        handles = [] if start is None else [Handle("start", "Start η₀", space.of(start).tolist())]
        if self.by_score:  # Its labels are long.
            extent = np.vstack(extent + np.ptp(extent[:, 0]) * _ROOM)
        elif end is not None:
            equal = True
        if end is not None and (arrow := self.arrow(end)):
            traces, extent = traces + arrow.traces(model), np.vstack([extent, arrow.head(model)])
            if not drawing.file:
                handles.append(objective_handle(arrow.head(model).tolist()))
        shown = ", ".join(feature_label(drawing, [v]) for v in space.variables)
        labelled = len(space.variables) <= MOST_LABELLED_VARIABLES
        corners = "the nodes set to 1" if as_sets else f"values of {shown}"
        return Panel(
            f"{title} (corners: {corners})" if labelled and len(shown) <= 13 else title,
            [*traces, *data],
            polytope.space(
                space.titles, np.vstack([extent, points]), equal, polytope.eye_for(points)
            ),
            kind="exact" if space.exact else "shadow" if outer.complete else "partial shadow",
            handles=handles,
            tab="Polytope",
        )


def backdrop(
    drawing: Drawing,
    model: mx.Model,
    moments: Floats,
    axes: Sequence[model_space.Axis],
    cycle: mx.CycleInequality | None,
    picture: Picture,
    relaxed: bool,
) -> Backdrop:
    """On the picked `axes`, or else on those that show the `cycle` or the path of `moments`."""
    if picture == "score" and len(axes) < 2 and (space := _score_space(drawing, model, cycle)):
        exact, local = mx.exact_entropy(model), mx.edgewise_entropy(model)
        outer = model_space.entropy_projection(space, local) if relaxed else None
        return Backdrop(
            drawing, model, space, model_space.entropy_projection(space, exact), outer, True
        )
    dimension = 3 if picture == "solid" else 2
    space = model_space.choose_space(drawing, model, moments, axes, cycle, dimension)
    try:
        true = model_space.polytope_projection(space, model, exact=True)
    except mx.InputError:  # Too wide for a junction tree. The local polytope can still be drawn.
        true = None
    outer = model_space.polytope_projection(space, model, exact=False) if relaxed else None
    return Backdrop(drawing, model, space, true, outer, False)


def _score_space(
    drawing: Drawing, model: mx.Model, cycle: mx.CycleInequality | None
) -> model_space.Space | None:
    """The score upward and the inequality to the right, if that is affordable and not a line."""
    title, sideways = "expected number of ones", np.array([len(f) == 1 for f in model.features])
    if has_many_states(model):
        title = "expected number of nodes not in state 0"
    if cycle:
        name, sideways = cycle_label(drawing, cycle.cycle), cycle.normal
        title = f"the inequality of {name} (at most {number(cycle.bound)})"
        if len(cycle.odd_edges) == len(cycle.cycle) and not has_many_states(model):
            title = f"disagreeing pairs on {name} (at most {len(cycle.cycle) - 1} can)"
    flat = np.linalg.matrix_rank(np.array([sideways, model.theta / scale_of(model)]), 1e-6) < 2
    if flat or len(sideways) > MOST_FEATURES_BY_SCORE or not 1e-3 < scale_of(model) < 1e3:
        return None
    height = "average score less its constant" if model.constant else "average score"
    axes = np.array([sideways, model.theta])
    return model_space.Space([title, height], axes, list(model.variables))
