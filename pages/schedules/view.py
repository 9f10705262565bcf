"""Schedules compared, the equivalence put to the test, iterative scaling, and a fan of paths."""

from dataclasses import replace
from functools import partial

import numpy as np

import maxent_core as mx

from ..common.display.motion import each
from ..common.display.show import Panel, Show
from ..common.display.text import counted, number
from ..common.display.view import View
from ..common.models.conflicts import conflict_hint
from ..common.models.drawn import feature_label, model_of, shaded
from ..common.models.first_steps import stand_by
from ..common.models.runs import ENTROPY_NAMES, unconverged
from ..common.models.uai import MODEL_FILES, load_model
from ..common.scene.scene import Action
from . import export
from .compute.ends import ends_of
from .compute.fan import fan_of
from .compute.methods import both_methods, start_seen_at
from .compute.options import OnlyOther, backdrop_of, entropy_of, work_unit
from .compute.projections import MOST_PROJECTIONS, projections
from .compute.race import Race, course_of, race_of
from .compute.rivals import clock_of, racers_of
from .figures import ends as ends_figures
from .figures import fan as fan_figures
from .figures import methods as methods_figures
from .figures import race as race_figures
from .figures import rivals as rivals_figures
from .figures.projections import constraints_panel, tables_panel
from .guide import FORMULAS, guide
from .settings import SchedulesScene
from .text import ends as ends_text
from .text import fan as fan_text
from .text import methods as methods_text
from .text import projections as projections_text
from .text import race as race_text
from .text import rivals as rivals_text
from .version_1 import FORMER_NAMES, old_start


def _of_race(scene: SchedulesScene, model: mx.Model, race: Race) -> Show:
    """What the two views of a race have in common."""
    first, legend = race.runs[0], "the first schedule's marginals."
    return Show(
        steps=race.steps,
        readouts=race_text.readouts(race, work_unit(scene)),
        notes=race_text.notes(race.runs),
        paint=shaded(scene.drawing, model, first.path.moments_from_start, legend, race.at(first)),
        **export.race(scene, race),
    )


def _race(scene: SchedulesScene, model: mx.Model) -> Show:
    race = race_of(scene, model)
    course = course_of(race, model)
    panels = {
        "lanes": race_figures.progress_panel(race, course),
        "path": race_figures.path_panel(backdrop_of(scene, model, course.curve), race, course),
    }
    sentence = each([race_text.standing(race.runs, course, step) for step in range(race.steps)])
    shown = replace(_of_race(scene, model, race), sentence=sentence)
    if not scene.details:
        return replace(shown, panels=panels, areas=["lanes path"], columns=(1, 1), readouts={})
    panels |= {"alpha": race_figures.alphas_panel(race), "beta": race_figures.betas_panel(race)}
    areas = ["lanes path alpha", "lanes path beta"]
    return replace(shown, panels=panels, areas=areas, columns=(6, 6, 5))


def _work(scene: SchedulesScene, model: mx.Model) -> Show:
    race, unit, goal = race_of(scene, model), work_unit(scene), number(scene.gap)
    runs, rows = race.runs, race_text.ranking_rows(race.runs, goal, unit)
    return replace(
        _of_race(scene, model, race),
        panels={
            "work": race_figures.gaps_panel(race, scene.gap, unit),
            "steps": race_figures.gaps_panel(race, scene.gap),
            "ranking": Panel("Ranked by work", rows=rows, tab="Ranking"),
        },
        areas=["steps work"] * (14 - len(runs)) + ["ranking ranking"] * max(4, 2 + len(runs)),
        columns=(1, 1),
        sentence=each([race_text.arrivals(runs, step, goal, unit) for step in range(race.steps)]),
    )


def _methods(scene: SchedulesScene, model: mx.Model) -> Show:
    both, unit = both_methods(scene, model), work_unit(scene)
    steps, exact = len(both.distances), both.curve.entropy.exact
    panels = {"path": methods_figures.path_panel(backdrop_of(scene, model, both.curve), both)}
    if not both.same_sum:
        panels["distance"] = methods_figures.distance_panel(both)
    if exact:
        panels["sum"] = methods_figures.sum_panel(both)
    else:
        panels["residuals"] = methods_figures.residuals_panel(both)
    notes = unconverged({"regularization": both.regularized, "the proximal method": both.proximal})
    idle, iterates = exact and scene.cap > 0, both.proximal.moments_from_start
    return Show(
        steps=steps,
        panels=panels,
        areas=[f"path {name}" for name in list(panels)[1:]],
        columns=(3, 2),
        sentence=each([methods_text.sentence(both, step, unit) for step in range(steps)]),
        readouts=methods_text.readouts(both),
        notes=["The exact entropy has no inner solver to cap.", *notes] if idle else notes,
        offers={"edgewise": "Use the edge-wise entropy"} if idle else {},
        paint=shaded(scene.drawing, model, iterates, "the proximal method's marginals."),
        **export.methods(scene, both),
    )


def _projections(scene: SchedulesScene, model: mx.Model) -> Show:
    entropy = entropy_of(scene, model, MOST_PROJECTIONS)
    run, label = (
        projections(model, entropy, scene.temperature),
        partial(feature_label, scene.drawing),
    )
    steps, averages = len(run.sets), entropy.averaged(run.marginals)
    paint = shaded(scene.drawing, model, averages, "the tables' average. Ringed: projected.")
    drawn = range(len(scene.drawing.nodes))
    ringed = [[v for scope in sets for v in scope if v in drawn] for sets in run.sets]
    return Show(
        steps=steps,
        start=0,
        story="projections",
        panels={"constraints": constraints_panel(run, label), "tables": tables_panel(run, label)},
        areas=["constraints tables"],
        columns=(1, 1),
        sentence=each([projections_text.sentence(run, step, label) for step in range(steps)]),
        readouts=projections_text.readouts(run),
        notes=projections_text.notes(run),
        paint=replace(paint, ringed_nodes=each(ringed)),
        **export.projections(scene, run),
    )


def _fan(scene: SchedulesScene, model: mx.Model) -> Show:
    fan = fan_of(scene, model)
    turning = {f"axis{k}": fan_figures.turning_panel(fan, k) for k, _ in fan.named_axes}
    ends = np.array([path.moments[-1] for path in fan.paths])
    return Show(
        steps=len(ends),
        start=0,
        counter=each([f"{turn}°" for turn in fan.degrees]),
        panels={"fan": fan_figures.fan_panel(fan), **turning},
        areas=[f"fan {name}" for name in turning],
        columns=(3, 2),
        sentence=each(fan_text.sentences(fan)),
        readouts=fan_text.readouts(fan),
        notes=fan_text.notes(fan),
        paint=shaded(scene.drawing, model, ends, "the marginals at the path's end."),
        **export.fan(scene, fan),
    )


def _rivals(scene: SchedulesScene, model: mx.Model) -> Show:
    racers, inner = racers_of(scene, model)
    clock, first = clock_of(racers), racers[0]
    rows = each([rivals_text.ranking_rows(racers, sweeps) for sweeps in clock])
    moments, legend = first.trace.moments_from_start, "the first schedule's marginals."
    return Show(
        steps=len(clock),
        counter=each([counted(int(sweeps), "sweep") for sweeps in clock]),
        panels={
            "bounds": rivals_figures.gaps_panel(racers, clock),
            "scores": rivals_figures.scores_panel(racers, clock),
            "ranking": Panel(rivals_text.RANKING, rows=rows, tab="Ranking"),
        },
        areas=["bounds scores"] * (15 - len(racers)) + ["ranking ranking"] * (2 + len(racers)),
        columns=(1, 1),
        sentence=each([rivals_text.sentence(racers, sweeps) for sweeps in clock]),
        readouts={"LP value": number(round(first.lp_value, 9), 6)},
        notes=rivals_text.notes(racers),
        paint=shaded(scene.drawing, model, moments, legend, first.row_at(clock) + 1),
        tables=export.assignments(scene, racers),
        **export.rivals(scene, racers, inner),
    )


def _ends(scene: SchedulesScene, model: mx.Model) -> Show:
    ends = ends_of(model)
    title = f"η({feature_label(scene.drawing, model.features[ends.column])})"
    return Show(
        steps=len(ends.entropic.alphas),
        panels={
            "face": ends_figures.face_panel(ends, title),
            "marginal": ends_figures.marginal_panel(ends, title),
        },
        areas=["face marginal"],
        columns=(3, 2),
        sentence=each(ends_text.sentences(ends, title)),
        readouts=ends_text.readouts(ends),
        notes=ends_text.notes(ends),
        paint=shaded(scene.drawing, model, ends.entropic.moments, "the entropy path's marginals."),
        **export.ends(scene, ends),
    )


_VIEWS = {
    "race": _race,
    "work": _work,
    "twins": _methods,
    "projections": _projections,
    "fan": _fan,
    "rivals": _rivals,
    "ends": _ends,
}


def show(scene: SchedulesScene) -> Show:
    if hint := conflict_hint(scene.drawing):
        return hint
    stand_by(scene.drawing, scene.entropy == "exact")
    try:
        shown = _VIEWS[scene.view](scene, model_of(scene.drawing))
    except OnlyOther as error:
        other = "edgewise" if scene.entropy == "exact" else "exact"
        return Show(notes=[str(error)], offers={other: f"Use {ENTROPY_NAMES[other]}"})
    return replace(shown, formula=FORMULAS[scene.view])


def act(scene: SchedulesScene, action: Action) -> SchedulesScene:
    if action.name == "start":
        moved = "proximal" if scene.moved == "neither" else scene.moved
        return scene.replace(start=start_seen_at(scene, action.point), moved=moved)
    return scene.replace(entropy=action.name) if action.name in ENTROPY_NAMES else scene


VIEW = View(
    SchedulesScene,
    show,
    load_model,
    MODEL_FILES,
    act,
    guide=guide,
    old_start=old_start,
    former_names=FORMER_NAMES,
)
