"""Tours and scalings."""

import csv
import io
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.display.motion import each
from ..common.display.show import Show
from ..common.display.text import number
from ..common.families.drawn import distinct
from ..common.models.matrix import DrawnMatrix, drawing_of, matrix_of
from ..common.scene.drawing import File, check_drawable
from ..scaling import text
from ..scaling.figures import descent, heatmap
from ..scaling.settings import ScalingScene
from ..tours.cities import drawing_at, estimated_places, straight
from ..tours.settings import ToursScene
from ..tours.view import show_rounding
from .subject import Options, Subject, node_names

_METHODS = {"sinkhorn": "Sinkhorn", "newton": "Newton", "auto": "both rules"}
_SCALING_TERMS = {
    "error": "How far the worst column sum is from 1.",
    "both rules": "The default method: Sinkhorn's steps while they gain much, then Newton's.",
}


def of_tour(found: mx.TourRounding, options: Options) -> Subject:
    size = len(found.tour)
    check_drawable(size, 0)
    named = options.positions if isinstance(options.positions, Mapping) else None
    cities = list(found.labels or named or range(size))
    if size < 2 or len(cities) != size:
        raise mx.InputError(f"A map needs two cities or more, and a position for each of {size}.")
    points, names = options.points(cities), node_names(cities)
    drawing = drawing_at(estimated_places(found.distances) if points is None else points, names)
    blank = ToursScene(drawing=drawing, picture="method", samples=len(found.samples) or 1)
    scene = options.applied(blank, ["picture", "followed"])

    def linked() -> ToursScene:
        file = File("cities.csv", _cities_csv(names, points, found.distances))
        return scene.replace(drawing=replace(drawing, file=file))

    return Subject(scene, lambda: show_rounding(scene, found, points is None), linked)


def _cities_csv(names: Sequence[str], points: Floats | None, distances: Floats) -> str:
    """Their coordinates if those give the distances, and otherwise the distances."""
    head, rows = ["", *names], distances
    if points is not None and np.allclose(straight(points), distances, rtol=1e-12, atol=0):
        head, rows = ["name", "x", "y"], points
    out = io.StringIO()
    named = ([name, *row] for name, row in zip(names, rows.tolist(), strict=True))
    csv.writer(out, lineterminator="\n").writerows([head, *named])
    return out.getvalue()


def of_scaling(scaling: mx.Scaling, options: Options) -> Subject:
    logs = scaling.log_entries
    if abs(logs[np.isfinite(logs)]).max() > 700:
        raise mx.InputError("These entries are too large or too small to be written as numbers.")
    # An entry of 3 comes back from its logarithm as 3.0000000000000004.
    entries = np.char.mod("%.13g", np.exp(logs)).astype(float)
    drawing = drawing_of(entries)
    if all(scaling.labels):
        names = distinct(name for side in scaling.labels for name in node_names(side or ()))
        nodes = (replace(node, name=name) for node, name in zip(drawing.nodes, names, strict=True))
        drawing = replace(drawing, nodes=tuple(nodes))
    scene = options.applied(ScalingScene(drawing=drawing), [])
    return Subject(
        scene,
        lambda: _scaling_show(scaling, matrix_of(scene.drawing)),
        lambda: scene,
        question="How do factors on rows and columns make every sum 1?",
        terms=_SCALING_TERMS,
    )


def _scaling_show(scaling: mx.Scaling, matrix: DrawnMatrix) -> Show:
    method, steps = _METHODS[scaling.method], list(range(len(scaling.steps)))
    errors = [number(step.error, 2) for step in scaling.steps]
    said = [f"At step {k} the worst column sum is {errors[k]} from 1." for k in steps]
    said[-1] = f"Each row and column should sum to 1. The scaling {text.outcome(scaling)}."
    panels = {
        "scaled": heatmap.run_panel(method, scaling, matrix.names, steps),
        "matrix": heatmap.entries_panel(matrix.entries, matrix.names, scaling.obstacle),
    }
    notes = [scaling.obstacle.reason] if scaling.obstacle else []
    if scaling.converged:
        panels["gaps"] = descent.gaps_panel({method: scaling}, scaling.log_capacity)
    else:
        notes.append(f"The scaling {scaling.status.value}: the capacity is only an upper bound.")
    if matrix.drawing.file:
        notes.append("There are too many entries to draw: the graph has only each row's largest.")
    return Show(
        steps=len(steps),
        panels=panels,
        areas=[f"scaled {name}" for name in list(panels)[1:]],
        columns=(1, 1),
        sentence=each(said),
        readouts={"error": each(errors), "capacity": text.from_log(scaling.log_capacity, 6)},
        notes=notes,
        paint=matrix.paint(map(scaling.matrix_at, steps), "Shaded by the rescaled matrix."),
        formula=text.DESCENT_FORMULA,
    )
