"""Entropy regularization and the proximal method, tracing one path."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers

from ..common.display.early import meanwhile
from ..common.display.motion import each
from ..common.display.show import Paint, Panel, Show
from ..common.display.specs import Layout
from ..common.display.text import number
from ..common.display.view import View
from ..common.families.bridge import bridge, check_bridge
from ..common.iterates.setting import REMOVE, compared
from ..common.models.answer import assignment_tables, ringed
from ..common.models.backdrop import Backdrop, backdrop
from ..common.models.charts import alpha_axis
from ..common.models.conflicts import conflict_hint
from ..common.models.drawn import (
    cycle_marks,
    feature_label,
    has_many_states,
    model_of,
    shaded,
)
from ..common.models.first_steps import DENSE, stand_by
from ..common.models.objective import objective_handle, with_theta_moved
from ..common.models.runs import unconverged
from ..common.models.space import NoOutline
from ..common.models.uai import MODEL_FILES, load_model
from ..common.runtime.formats import first_example
from ..common.scene.drawing import Drawing, File
from ..common.scene.scene import Action, Scene
from . import export, text
from .budget import FEWER_STEPS, affordable_entropy, most_steps, refusal
from .compute import (
    ENTROPIES,
    Run,
    Steps,
    first_steps,
    is_slow,
    plan_of,
    run_both,
    run_plan,
    typed_betas,
)
from .figures.path import marginals_panel, polytope_panel
from .figures.why import largest_two, slice_panel, weights_panel
from .guide import PLAY, guide
from .mine import exercise, with_mine
from .settings import PathsScene
from .slices import Slices, fits_slices, slices, weights_of
from .version_1 import FORMER_NAMES


def show(scene: PathsScene) -> Show:
    if hint := conflict_hint(scene.drawing):
        return hint
    model = model_of(scene.drawing)
    typed_betas(scene)  # A fault in these is no fault of the entropy.
    if scene.entropy == "exact" and len(scene.drawing.edges) > DENSE:  # Even one step is slow.
        stand_by(scene.drawing, exact=True)
    try:
        entropy = affordable_entropy(scene, model)
    except mx.InputError as error:
        return refusal(scene, model, error)
    plan = plan_of(scene, model, entropy)
    if unsliced := scene.picture == "why" and not fits_slices(entropy, len(plan.betas)):
        scene = scene.replace(picture="path")

    def explained(shown: Show) -> Show:
        note = "This model is too large to slice at every step, so the whole path is shown."
        return replace(shown, notes=[*shown.notes, note], suggestion=PLAY) if unsliced else shown

    if is_slow(entropy, len(plan.betas)) and not scene.iterates:
        meanwhile(lambda: explained(_show_first(scene, first_steps(model, plan), plan.alphas)))
    run = run_plan(model, plan)
    return replace(explained(show_run(scene, run)), code=export.code(scene, run))


def _show_steps(scene: PathsScene, steps: Steps, cuts: Slices | None = None) -> Show:
    """What a whole run and its first steps have in common."""
    why, model, iterates = scene.picture == "why", steps.model, steps.proximal.moments_from_start
    legend = "each state's chance." if has_many_states(model) else "the chance of being 1."
    return Show(
        steps=len(iterates),
        areas=["slice weights"] if why else ["polytope marginals", "polytope weights"],
        columns=(3, 2),
        sentence=each(text.sentences(scene.drawing, steps, cuts)),
        readouts=text.readouts(steps, why),
        notes=unconverged({"regularization": steps.curve, "the proximal method": steps.proximal}),
        paint=shaded(scene.drawing, model, iterates, legend),
        formula=text.formula(scene.entropy == "exact"),
    )


def _show_first(scene: PathsScene, steps: Steps, alphas: Floats) -> Show:
    """The large picture has to wait, since the whole path chooses its axes."""
    label = partial(feature_label, scene.drawing)
    waiting = "The rest of the path is being computed."
    if scene.picture == "why":
        panels = {"slice": Panel("Why the methods meet", message=waiting, tab="Why")}
    else:
        lines = marginals_panel(steps.curve, steps.proximal, label)
        layout: Layout = {**lines.layout, "xaxis": alpha_axis(alphas), "annotations": []}
        panels = {
            "polytope": Panel("The path in the polytope", message=waiting, tab="Polytope"),
            "marginals": replace(lines, layout=layout),
        }
    panels["weights"] = _weights(steps, list(map(label, steps.model.features)))
    # A phone opens on the first panel.
    panels = dict(sorted(panels.items(), key=lambda item: not item[1].data))
    counter = each([f"step {step}, computing more…" for step in range(len(steps.scores))])
    return replace(_show_steps(scene, steps), panels=panels, counter=counter, provisional=True)


def show_run(scene: PathsScene, run: Run) -> Show:
    drawing, model, entropy = scene.drawing, run.model, run.proximal.entropy
    names = [feature_label(drawing, feature) for feature in model.features]
    cuts = slices(model, run.proximal, run.curve) if scene.picture == "why" else None
    shown = _show_steps(scene, run, cuts)
    readouts = dict(shown.readouts)
    if entropy.exact and not drawing.is_plain:
        readouts["ln Z"] = number(round(mx.log_partition(model), 12), 8)
    shown = replace(
        shown,
        panels=_panels(scene, run, cuts, names),
        readouts=readouts,
        offers=_offers(run, cuts),
        paint=_marked(shown.paint, drawing, run),
        facts=export.facts(run),
        table=export.table(run, names),
        tables=assignment_tables(drawing, run.found),
        exercise=partial(exercise, run.proximal, run.betas, names),
    )
    place = None if cuts else lambda rows: backdrop_of(scene, run).space.of(rows)
    overlay = partial(with_mine, shown, run.proximal, scene.iterates, names, place)
    return compared(shown, scene.iterates, overlay)


def _offers(run: Run, cuts: Slices | None) -> dict[str, str]:
    offers = {}
    if cuts and not any(cuts.steps):
        offers["whole path"] = "Show the whole path"
    if run.falls_short:
        offers["automatic"] = "Go all the way"
    if not has_many_states(run.model):
        offers["bridge"] = "Send to the ellipsoid"
    return offers


def _panels(scene: PathsScene, run: Run, cuts: Slices | None, names: list[str]) -> dict[str, Panel]:
    curve, proximal, leaving = run.curve, run.proximal, run.leaving
    weights = _weights(run, names)
    if weights.data and not scene.drawing.file and len(names) > 1:
        weights = replace(weights, handles=[objective_handle(each(_tips(run)), "ray")])
    label = partial(feature_label, scene.drawing)
    if cuts:
        exact = proximal.entropy.exact
        return {"slice": slice_panel(cuts, run.model.constant, exact), "weights": weights}
    try:
        polytope = polytope_panel(backdrop_of(scene, run), curve, proximal, leaving, scene.plane)
    except NoOutline as error:
        polytope = Panel("The path in the polytope", message=str(error), tab="Polytope")
    return {
        "polytope": polytope,
        "marginals": marginals_panel(curve, proximal, label, leaving.alpha if leaving else None),
        "weights": weights,
    }


def _weights(steps: Steps, names: list[str]) -> Panel:
    return weights_panel(steps.model.theta, weights_of(steps.proximal), names, _weight_axes(steps))


def _weight_axes(run: Steps) -> Integers:
    return largest_two(run.model.theta, run.proximal.start)


def _tips(run: Run) -> list[Floats | None]:
    """Where θ/α is seen in weight space at each step. At the start it has no direction."""
    return [None, *np.outer(1 / run.proximal.alphas, run.model.theta[_weight_axes(run)])]


def backdrop_of(scene: PathsScene, run: Run) -> Backdrop:
    cycle, relaxed = run.leaving.cycle if run.leaving else None, not run.curve.entropy.exact
    return backdrop(
        scene.drawing, run.model, run.curve.moments, scene.axes, cycle, "solid", relaxed
    )


def _marked(paint: Paint, drawing: Drawing, run: Run) -> Paint:
    iterates = run.proximal.moments_from_start
    if run.leaving:
        cycle = run.leaving.cycle
        outside = (iterates @ cycle.normal > cycle.bound + 1e-9).astype(int)
        paint = replace(paint, marked_edges=each([[], cycle_marks(drawing, cycle.cycle)], outside))
    return ringed(paint, drawing, run.found, len(iterates))


def with_iterates(scene: PathsScene, table: str) -> Scene:
    """A new table is drawn on the whole path, since a slice holds none but the right points."""
    return scene.replace(iterates=table, picture="path" if table else scene.picture)


def load(scene: PathsScene, files: Sequence[File]) -> tuple[Scene, str]:
    """The first example's β suits only its own weights, and a locked model is seldom sliceable."""
    first = first_example("paths")
    if isinstance(first, PathsScene) and (scene.drawing, scene.beta) == (first.drawing, first.beta):
        scene = scene.replace(beta="")
    opened, remark = load_model(scene, files)
    return (opened.replace(picture="path") if opened.drawing.file else opened), remark


def act(scene: PathsScene, action: Action) -> Scene:
    if action.name == REMOVE:
        return with_iterates(scene, "")
    if action.name in ENTROPIES:
        return scene.replace(entropy=action.name)
    if action.name == FEWER_STEPS:
        steps = most_steps(scene, ENTROPIES[scene.entropy](model_of(scene.drawing)))
        return scene.replace(steps=max(steps, 1))
    if action.name == "whole path":
        return scene.replace(picture="path")
    if action.name == "automatic":
        return scene.replace(beta="")
    if action.name == "bridge":
        check_bridge(model_of(scene.drawing), ENTROPIES[scene.entropy])
    run = _run_of(scene)
    model, path = run.model, run.proximal
    step = min(action.step, len(path.alphas))
    if action.name == "objective":
        turned = backdrop_of(scene, run).turned(run.curve.moments[-1], action.point)
        return scene.replace(drawing=turned)
    if action.name == "ray":
        return scene.replace(drawing=_with_tip_at(scene.drawing, run, step, action.point))
    # The bridge: hand the current point to the ellipsoid, which should recover θ/α.
    alpha, point = path.alphas_from_start[step], path.moments_from_start[step]
    return bridge(scene.drawing, model, path.entropy, float(alpha), point)


@lru_cache(maxsize=2)  # Every move of a drag asks for the same one.
def _run_of(scene: PathsScene) -> Run:
    model = model_of(scene.drawing)
    return run_both(scene, model, affordable_entropy(scene, model))


def _with_tip_at(drawing: Drawing, run: Run, step: int, point: tuple[float, ...]) -> Drawing:
    theta, columns = run.model.theta, _weight_axes(run)
    if step < 1 or len(point) != len(columns):
        return drawing
    change = np.zeros_like(theta)
    change[columns] = run.proximal.alphas[step - 1] * np.array(point) - theta[columns]
    return with_theta_moved(drawing, change)


VIEW = View(
    PathsScene,
    show,
    load,
    MODEL_FILES,
    act,
    guide=guide,
    with_iterates=with_iterates,
    former_names=FORMER_NAMES,
)
