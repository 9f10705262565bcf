"""Travelling salesman tours, rounded from the subtour LP by max-entropy trees."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any

import numpy as np

import maxent_core as mx
from maxent_core.tours.rounding import MAX_SAMPLES

from ..common.display.motion import each
from ..common.display.palette import INK, PROXIMAL, RELAXED, TARGET
from ..common.display.show import Paint, Panel, Show
from ..common.display.text import counted, number, told_apart
from ..common.display.view import View
from ..common.models.graphs import assignment
from ..common.scene.scene import Action, Scene, setting
from .cities import (
    TOUR_FILES,
    Travel,
    distances_code,
    given_length,
    instance_of,
    load_cities,
    places_of,
    with_random_city,
)
from .figures import WEIGHT_LAYERS, Frame, Mark, bounds_panel, histogram, map_panel, moving
from .story import Story, length, mean

_MOST_CITIES_GROWN = 100
_BINS = 24


class ToursScene(Scene, frozen=True, tag="tours"):
    mode = "cities"

    travel: Annotated[
        Travel,
        setting(
            "Distances",
            "A whirlwind makes it cheaper to travel anticlockwise, so distances are asymmetric. "
            "An open file brings its own distances.",
            labels={"straight": "Straight", "whirlwind": "Whirlwind"},
        ),
    ] = "straight"
    samples: Annotated[int, setting("Samples", step=100, ge=1, le=MAX_SAMPLES)] = 1000
    followed: Annotated[
        int,
        setting(
            "Walk through sample",
            "The sample whose tree, matching and shortcuts are shown step by step.",
            ge=1,
            le=MAX_SAMPLES,
        ),
    ] = 1


def show(scene: ToursScene) -> Show:
    drawing = scene.drawing
    if len(drawing.nodes) < 2:
        return Show(notes=["Click on the canvas to place two or more cities, or generate some."])
    instance = instance_of(drawing, scene.travel)
    distances = instance.distances
    found = mx.round_tour(distances, scene.samples, rng=scene.seed)
    given = given_length(drawing, instance)
    story = Story(found, distances, min(scene.followed, scene.samples) - 1)
    frames = story.frames()
    can_grow = found.integral and not drawing.file and len(drawing.nodes) < _MOST_CITIES_GROWN
    solid = ("whole", "fractional", *WEIGHT_LAYERS, "tree", "added", "tour")
    drawn_map = map_panel(places_of(drawing), drawing.names, frames, found.directed)
    return Show(
        steps=len(frames),
        panels={
            "map": replace(drawn_map, kind="shadow") if instance.positions is None else drawn_map,
            "lengths": _lengths_panel(story, frames, given),
            "odd": _odd_panel(story, frames),
            "order": _order_panel(story, drawing.names),
        },
        areas=["map lengths"] * 2 + ["map odd"] * 2 + ["order order"],
        columns=(3, 2),
        sentence=each([frame.sentence for frame in frames]),
        readouts=_readouts(story, frames, given),
        notes=_notes(story, drawing.names),
        offers={"grow": "Add cities until it is fractional"} if can_grow else {},
        paint=Paint(
            links=moving([frame.pairs(*solid) for frame in frames]),
            marked_nodes=each([frame.odd for frame in frames]),
        ),
        formula=_formula(found.directed),
        key="*c* distances · δ the edges that leave a city *v* or a set of cities *S* · "
        "*T* a spanning tree · γ its weights",
        facts=_facts(found, frames),
        table=_table(story, drawing.names),
        code=_code(scene, found),
    )


def _code(scene: ToursScene, found: mx.TourRounding) -> str:
    code = f"""{distances_code(scene.drawing, scene.travel)}
{assignment("names", scene.drawing.names)}

found = mx.round_tour(distances, samples={scene.samples}, rng={scene.seed})

print("LP bound:", found.lower_bound)
print("from the minimum tree:", found.christofides.length)
"""
    if found.samples:
        code += 'print("best sample:", found.best_sample.length)\n'
    if not found.exists:
        return code + 'print("a tour exists (None if unknown):", found.exists)\n'
    return code + 'print("best tour:", found.length, [names[city] for city in found.tour])\n'


def act(scene: ToursScene, action: Action) -> Scene:
    """Add random cities until there is something to round."""
    drawing, rng = scene.drawing, np.random.default_rng([scene.seed, len(scene.drawing.nodes)])
    while action.name == "grow" and not drawing.file and len(drawing.nodes) < _MOST_CITIES_GROWN:
        drawing = with_random_city(drawing, rng)
        if not mx.round_tour(instance_of(drawing, scene.travel).distances, samples=1).integral:
            break
    return scene.replace(drawing=drawing)


def _order_panel(story: Story, names: list[str]) -> Panel:
    found = story.found
    cities = [*found.tour.tolist(), 0]
    words = [names[0]]
    for a, b in pairwise(cities):
        words += ["(no road)" if math.isinf(story.distances[a, b]) else "→", names[b]]
    title = "The best tour, in order" if found.exists else "The attempt, in order"
    return Panel(title, message=" ".join(words))


def _lengths_panel(story: Story, frames: list[Frame], given: float | None) -> Panel:
    found, lengths, steps = story.found, story.found.lengths, len(frames)
    if math.isinf(found.lower_bound):
        return Panel("Tour lengths", message="Every tour would take a missing road.")
    rival = found.christofides.length
    bounds = np.array([step.bound for step in found.rounds])
    marks = [Mark(story.rival.removeprefix("The "), PROXIMAL, [rival] * steps, "dash")]
    if given is not None:
        marks.append(Mark("file's tour", INK, [given] * steps, "dot"))
    marks = [mark for mark in marks if math.isfinite(mark.places[0])]
    if found.integral:
        return bounds_panel(bounds, frames, marks)
    finite = lengths[np.isfinite(lengths)]
    if not len(finite):
        return Panel("Tour lengths", message="Every sample takes a missing road.")
    best = np.array([lengths[: frame.drawn].min(initial=np.inf) for frame in frames])
    best[np.isinf(best)] = np.nan
    bound = bounds[[frame.round for frame in frames]]
    marks = [Mark("LP bound", RELAXED, bound), Mark("best", TARGET, best), *marks]
    if story.shorter(found.length, finite.min()):
        marks.append(Mark("after search", TARGET, [np.nan] * (steps - 1) + [found.length], "dot"))
    width = max(finite.max(), rival if math.isfinite(rival) else 0) - found.lower_bound
    step = (max(width, 0.01 * finite.min()) or 1.0) / _BINS
    bins = finite.min() + step * np.arange(np.ptp(finite) // step + 2)
    title = "Tour lengths"
    if len(finite) < len(lengths):
        title = f"Lengths of the {counted(len(finite), 'sample')} with no missing road"
    return histogram(title, lengths, bins, [frame.drawn for frame in frames], marks)


def _odd_panel(story: Story, frames: list[Frame]) -> Panel:
    found, title = story.found, f"{story.odd.capitalize()} cities in a tree"
    rival = len(found.christofides.odd)
    if math.isinf(found.lower_bound):
        return Panel(title, message="The LP has no solution on these roads to draw trees from.")
    if found.integral:
        message = f"The minimum tree has {rival}. No tree is sampled, since the LP gives a tour."
        return Panel(title, message=message)
    counts = np.array([len(sample.odd) for sample in found.samples], dtype=float)
    spacing = 1 if found.directed else 2
    bins = np.arange(0, counts.max() + 2 * spacing, spacing) - spacing / 2
    marks = [Mark("minimum spanning tree", PROXIMAL, [rival] * len(frames), "dash")]
    return histogram(title, counts, bins, [frame.drawn for frame in frames], marks)


def _readouts(story: Story, frames: list[Frame], given: float | None) -> dict[str, Any]:
    found = story.found
    readouts: dict[str, Any] = {
        "cities": f"{len(found.tour):,}",
        "LP bound": each([length(found.rounds[frame.round].bound) for frame in frames]),
        "best tour": length(found.length) if found.exists else "none found",
    }
    if math.isinf(found.lower_bound):
        return readouts
    if not found.integral:
        readouts["best sample"] = length(found.lengths.min())
        readouts["mean sample"] = number(mean(found, "length"), 5)
    readouts["minimum tree's tour" if found.directed else "Christofides"] = length(
        found.christofides.length
    )
    if given is not None:
        readouts["file's tour"] = length(given)
    return readouts


def _notes(story: Story, names: list[str]) -> list[str]:
    found, notes = story.found, []
    if found.exists is None:
        return ["No tour on these roads was found. Whether one exists is unknown."]
    if not found.exists:
        return ["No tour exists on these roads."]
    if found.integral:
        kind = "an optimal tour" if found.optimal and story.solution_is_best else "a tour"
        notes.append(f"The LP is integral: its solution is {kind}, with nothing to round.")
    if found.fit and not found.fit.converged:
        notes.append(f"The fit {found.fit.status.value}, so the trees' marginals are approximate.")
    claim = "no approximation ratio" if found.directed else "no 3/2 guarantee"
    if missing := int(np.isinf(story.distances).sum()):
        roads = (
            counted(missing, "one-way road") if found.directed else counted(missing // 2, "road")
        )
        notes.append(f"With {roads} missing, the bound holds, but {claim}.")
    elif detour := found.detour:
        start, *between, end = (names[city] for city in detour.route)
        via = ", ".join(between) if len(between) <= 3 else f"{len(between)} others"
        direct, shorter = told_apart(detour.direct, detour.length, 5)
        notes.append(
            f"The triangle inequality fails: city {start} to {end} is {direct}, "
            f"but {shorter} via {via}. The bound holds, but {claim}."
        )
    return notes


def _formula(directed: bool) -> str:
    rules = r"x(\delta(v)) = 2,\ x(\delta(S)) \ge 2"
    if directed:
        rules = r"x(\delta^\pm(v)) = 1,\ x(\delta^+(S)) \ge 1"
    edge = r"(x_{uv} + x_{vu})" if directed else "x_e"
    return (
        rf"\begin{{gathered}} \min\ c \cdot x :\ {rules} \\"
        rf"p(T) \propto \textstyle\prod_{{T}} \gamma_e,\ \ p(e \in T) = \frac{{n-1}}{{n}} {edge}"
        r"\end{gathered}"
    )


def _facts(found: mx.TourRounding, frames: list[Frame]) -> dict[str, Any]:
    rival, last = found.christofides, found.rounds[-1]
    facts = {
        "cities": len(found.tour),
        "stages": [frame.stage for frame in frames],
        "first_bound": found.rounds[0].bound,
        "lower_bound": found.lower_bound,
        "rounds": len(found.rounds),
        "cuts": sum(len(step.cuts) for step in found.rounds),
        "fractional_edges": int((last.values < 1).sum()),
        "integral": found.integral,
        "optimal": found.optimal,
        "metric": found.detour is None,
        "exists": found.exists,
        "best_length": (found.best_sample or found).length,
        "improved_length": found.length,
        "christofides_length": rival.length,
        "christofides_tree": rival.tree_length,
        "christofides_odd": len(rival.odd),
        "christofides_matching": rival.added_length,
    }
    if found.fit:
        facts |= {
            "entropy": found.fit.entropy,
            "samples": len(found.samples),
            "mean_length": mean(found, "length"),
            "mean_tree": mean(found, "tree_length"),
            "mean_odd": mean(found, "odd"),
            "mean_matching": mean(found, "added_length"),
            "share_below_christofides": float((found.lengths < rival.length).mean()),
        }
    return facts


def _table(story: Story, names: list[str]) -> dict[str, Any]:
    found = story.found
    done = [found.christofides, *found.samples]
    return {
        "tree": ["minimum", *range(1, len(done))],
        "tree_length": [one.tree_length for one in done],
        "odd_cities": [len(one.odd) for one in done],
        "added_length": [one.added_length for one in done],
        "tour_length": [one.length for one in done],
        "best_tour_city": [names[city] for city in found.tour],
        "distance_to_next": story.distances[found.tour, np.roll(found.tour, -1)],
    }


VIEW = View(ToursScene, show, load_cities, TOUR_FILES, act)
