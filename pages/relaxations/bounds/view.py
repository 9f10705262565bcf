"""The Show of the bounds on ln Z."""

from dataclasses import replace

import numpy as np

from ...common.display.motion import each
from ...common.display.show import Paint, Show
from ...common.models.drawn import cycle_marks, model_of, shaded
from ...common.scene.drawing import Drawing
from ..settings import METHODS, RelaxationsScene
from . import export, figures, text
from .compute import Estimates, backdrop_of, estimates_of

_SHADED = {
    "mean field": "mean field's marginals.",
    "propagation": "propagation's last marginals.",
    "trees": "the upper bound's marginals.",
    "exact": "the true marginals.",
}


def show(scene: RelaxationsScene) -> Show:
    drawing = scene.drawing
    it = estimates_of(model_of(drawing), scene.methods or tuple(METHODS), scene.damping)
    if not any(np.isfinite(column).any() for column in it.values.values()):
        return Show(notes=[*text.notes(it), "No method gave a value. Add one under Settings."])
    steps = len(it.alphas)
    return Show(
        steps=steps,
        start=int(abs(np.log(it.alphas)).argmin()),
        story="bounds",
        panels={
            "values": figures.values_panel(it, scene.errors),
            "polytope": figures.marginals_panel(backdrop_of(scene, it), it),
        },
        areas=["values polytope"],
        columns=(1, 1),
        sentence=each([text.sentence(drawing, it, step) for step in range(steps)]),
        readouts=text.readouts(it),
        notes=text.notes(it),
        offers={"damp": "Damp the messages"} if it.unsettled.any() and not scene.damping else {},
        paint=_paint(drawing, it),
        formula=text.FORMULA,
        facts=export.facts(it),
        table=export.table(scene, it),
        code=export.code(scene, it),
    )


def _paint(drawing: Drawing, it: Estimates) -> Paint:
    name = next((name for name in _SHADED if name in it.moments), None)
    if not name:
        return Paint()
    paint = shaded(drawing, it.model, it.moments[name], _SHADED[name])
    if not it.cycle:
        return paint
    at = it.outside.astype(int)
    return replace(
        paint,
        marked_edges=each([[], cycle_marks(drawing, it.cycle.cycle)], at),
        legend=each([paint.legend, f"{paint.legend} Red: a cycle that no distribution fits."], at),
    )
