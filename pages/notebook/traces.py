"""The course of a textbook method, in the same polytope as the paths."""

from functools import partial
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.display import charts
from ..common.display.motion import each
from ..common.display.palette import PATH, PROXIMAL, RELAXED, TARGET
from ..common.display.show import Panel, Show
from ..common.display.specs import Layout, Text
from ..common.display.text import counted, number
from ..common.iterates.compare import compare
from ..common.iterates.overlay import overlaid, trail
from ..common.iterates.table import Columns, iterates_of
from ..common.models.backdrop import backdrop
from ..common.models.drawn import feature_label, has_many_states, shaded
from ..common.models.runs import violated
from ..common.scene.drawing import Drawing
from ..common.scene.scene import Scene
from ..paths.settings import PathsScene
from ..relaxations.settings import RelaxationsScene
from ..schedules.settings import RIVALS, SchedulesScene
from .models import drawing_of, moments_in, numbered, numbering_notes, openable
from .subject import Options, Subject

_RIVALS = {name: key for key, name in RIVALS.items()}
_VARIATIONAL = {"mean field": "mean field", "belief propagation": "propagation"}
_TERMS = {
    "objective": "What the method optimizes, in units of score.",
    "best score": "That of the best assignment so far, giving each variable its likeliest state.",
    "sweeps": "The work so far. A sweep sends a message from every edge to each of its ends.",
}


def of_trace(trace: mx.Trace, options: Options) -> Subject:
    scene = options.applied(PathsScene(drawing=drawing_of(trace.model, options)), [])

    def linked() -> Scene:
        """The view in which the app runs this method, with options of its own."""
        drawing = openable(scene.drawing, trace.model)
        if rival := _RIVALS.get(trace.method):
            return SchedulesScene(drawing=drawing).replace(view="rivals", rivals=[rival])
        if method := _VARIATIONAL.get(trace.method):
            return RelaxationsScene(drawing=drawing).replace(view="bounds", methods=[method])
        raise mx.InputError("The app has no view of this trace. Link the path that it came from.")

    question = f"Where does {trace.method} take the marginals?"
    terms = _TERMS | {trace.method: "The method's marginals at each step so far."}
    show = partial(_show, trace, scene.drawing, moments_in(options.mine, trace.model))
    return Subject(scene, show, linked, question, terms, compares=True)


def _show(trace: mx.Trace, drawing: Drawing, mine: Any) -> Show:
    model, moments = numbered(trace.model), trace.moments_from_start
    scenery = backdrop(drawing, model, moments, (), violated(model, moments[-1]), "solid", True)
    points = scenery.space.of(moments)
    data = [
        charts.line(charts.so_far(points), PROXIMAL, trace.method, 3, role="iterates"),
        charts.dots(charts.current(points), PROXIMAL, size=13, role="iterates"),
    ]
    legend = "each state's chance." if has_many_states(model) else "the chance of being 1."
    notes = [] if trace.converged else [f"Not converged: {trace.method} {trace.status.value}."]
    shown = Show(
        steps=len(moments),
        panels={
            "polytope": scenery.panel("The steps in the polytope", data, points),
            "progress": _progress_panel(trace),
        },
        areas=["polytope progress"],
        columns=(3, 2),
        sentence=each(_sentences(trace)),
        readouts=_readouts(trace),
        notes=notes + numbering_notes(drawing, trace.model),
        paint=shaded(drawing, model, moments.clip(0, 1), legend),
        formula=r"\text{score} = \theta^{\mathsf T}\eta + \text{constant}",
    )
    if mine is None:
        return shown
    columns = Columns("η", [feature_label(drawing, feature) for feature in model.features])
    found, steps = compare(iterates_of(mine, columns), columns, moments), np.arange(len(moments))
    marks = {"polytope": trail(scenery.space.of(found.at(steps)))}
    return overlaid(shown, found, steps, marks, spare="progress")


def _series(trace: mx.Trace) -> dict[str, tuple[Floats, str]]:
    """What the method reports, by name, with its colour."""
    series = {"upper bound": (trace.bounds, RELAXED), "best score": (trace.scores, TARGET)}
    if not np.array_equal(trace.objectives, trace.bounds):
        series = {"objective": (trace.objectives, PATH)} | series
    return {name: pair for name, pair in series.items() if np.isfinite(pair[0]).any()}


def _progress_panel(trace: mx.Trace) -> Panel:
    steps, series, data = np.arange(len(trace.moments_from_start)), _series(trace), []
    for name, (values, colour) in series.items():
        points = np.column_stack([steps, np.append(np.nan, values)])
        data.append(charts.line(points.T, colour, name, role=name))
        data.append(charts.dots(charts.current(points), colour, role=name))
    layout: Layout = {
        "xaxis": charts.axis("step", charts.padded(steps)),
        "yaxis": charts.axis("", charts.padded([values for values, _ in series.values()])),
        "shapes": [charts.cursor(steps)],
    }
    return Panel("What the method reports", data, layout, tab="Progress")


def _readouts(trace: mx.Trace) -> dict[str, Text]:
    columns = {"α": trace.alphas} if trace.alphas.any() else {}
    columns |= {name: values for name, (values, _) in _series(trace).items()}
    columns["sweeps"] = trace.work.cumsum()
    return {name: each(["–", *(number(v, 6) for v in row)]) for name, row in columns.items()}


def _sentences(trace: mx.Trace) -> list[str]:
    said = [
        f"At step {k} the marginals have the score θ·η = {number(value, 6)}."
        for k, value in enumerate(trace.values, 1)
    ]
    ending = "converged" if trace.converged else trace.status.value
    said[-1] += f" After {counted(len(said), 'step')}, {trace.method} {ending}."
    if trace.realizable() is False:
        said[-1] += " No distribution has these marginals: they are outside the marginal polytope."
    return [f"The marginals from which {trace.method} starts.", *said]
