"""Travelling salesman tours, rounded from the subtour LP by max-entropy trees."""

import numpy as np

import maxent_core as mx

from ..common.display.early import first_look, if_slow
from ..common.display.motion import each
from ..common.display.show import Paint, Show
from ..common.display.view import View
from ..common.scene.drawing import EMPTY
from ..common.scene.scene import Action, Scene
from . import export
from .cities import TOUR_FILES, given_length, instance_of, load_cities, places_of, with_random_city
from .compute import steps_of
from .figures import results
from .figures.map import map_panel
from .guide import guide
from .settings import ToursScene
from .text import Narrator, formula
from .version_1 import FORMER_NAMES

_MOST_CITIES_GROWN = 100
_MOST_CITIES_SOLVED_TWICE = 30
_FEW_SAMPLES = 1_000
_MOST_NAMED = {"method": 12, "results": 60}
_AREAS = {
    "method": ["map method"],
    "results": ["map lengths"] * 2 + ["map odd"] * 2 + ["order order"],
}


def show(scene: ToursScene) -> Show:
    drawing, names = scene.drawing, scene.drawing.names
    if len(names) < 2:
        return Show(notes=["Place a second city, or generate some." if names else EMPTY])
    instance = instance_of(drawing, scene.travel)
    estimated = instance.positions is None
    if scene.samples > _FEW_SAMPLES and len(names) <= _MOST_CITIES_SOLVED_TWICE:
        if_slow(lambda: _show_program(scene, mx.round_tour(instance.distances, 1), estimated))
    found = mx.round_tour(instance.distances, scene.samples, rng=scene.seed)
    return show_rounding(scene, found, estimated, given_length(drawing, instance))


def _show_program(scene: ToursScene, found: mx.TourRounding, estimated: bool) -> Show:
    """The LP's last round, which does not depend on the samples."""
    drawing, steps = scene.drawing, steps_of(found, found.distances)
    last = [step for step in steps if step.stage in ("cuts", "lp")][-1:] or steps[-1:]
    panel = map_panel(found, last, places_of(drawing), drawing.names, estimated)
    return first_look(panel, Narrator(found, found.distances).sentence(last[0]), Paint())


def show_rounding(
    scene: ToursScene, found: mx.TourRounding, estimated: bool, given: float | None = None
) -> Show:
    """`estimated` says that the cities' places are. `given` is the length of a tour to beat."""
    drawing, names, distances = scene.drawing, scene.drawing.names, found.distances
    steps = steps_of(found, distances, min(scene.followed, scene.samples) - 1)
    narrator, stages = Narrator(found, distances), [step.stage for step in steps]
    readouts, start = narrator.readouts(steps, given), -1
    places = places_of(drawing)
    panels = {"map": map_panel(found, steps, places, names, estimated, _MOST_NAMED[scene.picture])}
    if scene.picture == "method":
        panels["method"] = results.method_panel(found, steps)
        readouts = {label: readouts[label] for label in ("cities", "LP bound", "best tour")}
        start = stages.index("lp") if "lp" in stages else -1
    else:
        panels["lengths"] = results.lengths_panel(found, steps, given)
        panels["odd"] = results.odd_panel(found, steps)
        panels["order"] = results.order_panel(found, distances, names)
    can_grow = found.integral and not drawing.file and len(names) < _MOST_CITIES_GROWN
    return Show(
        steps=len(steps),
        start=start,
        story=scene.picture,
        panels=panels,
        areas=_AREAS[scene.picture],
        columns=(2, 1) if scene.picture == "method" else (3, 2),
        sentence=each([narrator.sentence(step) for step in steps]),
        readouts=readouts,
        notes=narrator.notes(names),
        offers={"grow": "Add cities until it is fractional"} if can_grow else {},
        formula=formula(found.directed),
        facts=export.facts_of(found, steps),
        table=export.table(found, distances, names),
        code=export.python(scene, found),
    )


def act(scene: ToursScene, action: Action) -> Scene:
    """Add random cities until there is something to round."""
    drawing, rng = scene.drawing, np.random.default_rng([scene.seed, len(scene.drawing.nodes)])
    while action.name == "grow" and not drawing.file and len(drawing.nodes) < _MOST_CITIES_GROWN:
        drawing = with_random_city(drawing, rng)
        if not mx.round_tour(instance_of(drawing, scene.travel).distances, samples=1).integral:
            break
    return scene.replace(drawing=drawing)


VIEW = View(ToursScene, show, load_cities, TOUR_FILES, act, guide=guide, former_names=FORMER_NAMES)
