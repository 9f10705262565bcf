"""The polytopes behind a picture of several paths, and a start that is dragged within them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from scipy.optimize import linprog

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.errors import check_limit
from maxent_core.shadows import Shadow
from pages.figures import polytope
from pages.figures.show import Handle, Panel, Spec
from pages.figures.text import number
from pages.scene.drawing import Drawing
from pages.scene.scene import setting

from . import model_space
from .models import feature_label

MAX_EXACT_WORK = 40_000_000
_REACH = 0.94  # How far toward the boundary a start may go.

# The start's place on the picture's axes. Any place gives a start, whatever the drawing.
Place = Annotated[tuple[Annotated[float, Meta(ge=-1e15, le=1e15)], ...], Meta(max_length=3)]
Axes = Annotated[
    tuple[Annotated[str, Meta(max_length=1100)], ...],
    setting(
        "Axes",
        "η is a marginal, and y the probability that an edge's ends disagree.",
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
    true: Shadow | None
    relaxed: Shadow | None

    @property
    def outer(self) -> Shadow:
        outer = self.relaxed or self.true
        assert outer
        return outer

    def start_at(self, place: Sequence[float], centre: Floats) -> Floats:
        """A mixture of `centre` and assignments, which is seen at `place` or else pulled inside."""
        shadow, origin = self.true or self.outer, self.space.of(centre)
        spokes = (shadow.corners - origin).T
        offset = np.append(place, origin[len(place) :])[: len(origin)] - origin
        offset = spokes @ np.linalg.lstsq(spokes, offset, rcond=1e-9)[0]
        length = float(np.linalg.norm(offset)) or 1.0
        mixture = linprog(np.ones(spokes.shape[1]), A_eq=spokes, b_eq=offset / length)
        if not mixture.success or not mixture.fun:
            return centre
        return centre + min(length, _REACH / mixture.fun) * mixture.x @ (shadow.sources - centre)

    def panel(
        self,
        title: str,
        data: Sequence[Spec],
        points: Floats,
        start: Floats | None = None,
        arrow: bool = False,
        equal: bool = True,
    ) -> Panel:
        """`data` over the polytopes, seen so that `points` spread. A `start` can be dragged."""
        drawing, model, space, outer = self.drawing, self.model, self.space, self.outer
        traces = model_space.polytope_traces(drawing, model, space, self.true, self.relaxed)
        objective, extent = (
            model_space.objective_arrow(space, model, outer) if arrow else ([], outer.corners)
        )
        shown = ", ".join(feature_label(drawing, [v]) for v in space.variables)
        return Panel(
            title + f" (labels: {shown})" * (len(shown) <= 13),
            [*traces, *objective, *data],
            polytope.space(space.titles, extent, equal, polytope.eye_for(points)),
            kind="exact" if space.exact else "shadow" if outer.complete else "partial shadow",
            handle=None if start is None else Handle("start", "Start η₀", space.of(start).tolist()),
        )


def backdrop(
    drawing: Drawing, model: mx.Model, space: model_space.Space, relaxed: bool
) -> Backdrop:
    try:
        true = model_space.true_shadow(space, model)
    except mx.InputError:  # Too wide for a junction tree. The local polytope can still be drawn.
        true = None
    local = model_space.local_shadow(space, model) if relaxed else None
    return Backdrop(drawing, model, space, true, local)


def scale_of(model: mx.Model) -> float:
    return float(abs(model.theta).max()) or 1.0


def whole_path(model: mx.Model, count: int) -> Floats:
    """`count` temperatures from hot to cold, and one more that stands for α → 0."""
    return scale_of(model) * np.append(np.geomspace(6, 0.008, count), 1e-5)


def affordable_exact_entropy(model: mx.Model, steps: int, moved: bool = False) -> mx.Entropy:
    """Fitting a `moved` start costs about ten steps for each feature."""
    entropy = mx.exact_entropy(model)
    work = entropy.messages.states * (steps + 10 * len(model.features) * moved)
    check_limit("Exact entropy's states × steps", work, MAX_EXACT_WORK, "Use a relaxed entropy.")
    return entropy


def unconverged(paths: dict[str, mx.EntropyPath]) -> list[str]:
    """One note on the paths, by name, whose inner solves fell short."""
    short = {name: path for name, path in paths.items() if not path.converged}
    if not short:
        return []
    name, path = next(iter(short.items()))
    step = next(k for k, status in enumerate(path.statuses) if status is not mx.Status.CONVERGED)
    others = f" So did {len(short) - 1} more." * (len(short) > 1)
    return [
        f"Approximate: the inner solver of {name} {path.statuses[step].value} "
        f"at α = {number(path.alphas[step], 3)}.{others}"
    ]
