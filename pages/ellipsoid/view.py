"""Counting implies optimization: the ellipsoid method finds the max-entropy weights."""

from dataclasses import replace
from functools import partial

import numpy as np

import maxent_core as mx

from ..common.display.early import meanwhile
from ..common.display.motion import each
from ..common.display.show import Panel, Show
from ..common.display.steady import dragging, steady
from ..common.display.text import number
from ..common.display.view import View, view_of
from ..common.families import editing
from ..common.families.patience import offer_of_patience
from ..common.families.picture import frame_of, place, polytope_panel
from ..common.families.targets import Targets
from ..common.iterates.setting import REMOVE, compared
from ..common.models.uai import MODEL_FILES
from ..common.scene.scene import Action, Scene
from . import bridge, compute, export, text
from .figures.dual import OPENING_FRAME, dual_panel, optimum_panel
from .figures.marginals import (
    corners_title,
    estimates_panel,
    marginals_panel,
    walk_panel,
    weights_panel,
)
from .figures.progress import bounds_panel, error_panel, volume_panel
from .guide import FORMULA, guide
from .mine import exercise, with_mine
from .settings import EllipsoidScene
from .version_1 import FORMER_NAMES

_MOST_SHADES = 8_000  # frames × drawn items, above which a shade has two decimals


@editing.explained
def show(scene: EllipsoidScene, asked: Targets) -> Show:
    if dragging() and not compute.quick(scene, asked):
        return _show_optimum(scene, asked)
    if scene.watches_chain:
        return _show_chain(scene, asked)
    newton = asked.fit(tol=compute.NEWTON_TOLERANCE)
    if compute.slow(scene, asked.drawn.family) and not scene.iterates:
        meanwhile(lambda: show_search(scene, compute.search(scene, asked, newton, True)))
    return show_search(scene, compute.search(scene, asked, newton))


def show_search(scene: EllipsoidScene, search: compute.Search) -> Show:
    asked, run, marginals = search.asked, search.run, search.marginals
    shades = marginals if marginals.size <= _MOST_SHADES else marginals.round(2)
    shown = Show(
        steps=run.shown,
        provisional=run.provisional,
        start=-1 if search.compared else min(OPENING_FRAME, len(run) - 1),
        counter=each(run.counter("cut")),
        panels=_panels(scene, search),
        areas=_areas(scene) if run.dimension else ["dual polytope polytope"],
        columns=_columns(scene) if run.dimension else (3, 1, 1),
        sentence=each(text.sentences(scene, search)),
        readouts=text.readouts(scene, run),
        notes=text.notes(scene, search),
        offers={} if run.provisional else _offers(scene, search),
        paint=asked.paint(
            search.naive if scene.naive else shades, numbers=True, legend=text.legend(scene)
        ),
        formula=FORMULA,
        facts=export.facts(scene, search),
        table=export.table(search),
        code=export.code(scene, search),
    )
    labels, deep = asked.drawn.labels, scene.cuts == "deep"
    if run.dimension:
        shown = replace(shown, exercise=partial(exercise, run, labels, deep))
        seen = partial(place, asked.drawn)
        return compared(
            shown,
            scene.iterates,
            partial(with_mine, shown, run, scene.iterates, labels, seen, deep),
        )
    only = f"Only one {asked.drawn.family.noun} has these marginals, so the entropy is 0."
    return replace(shown, steps=1, start=0, counter="", sentence=only, readouts={"entropy": "0"})


def _areas(scene: EllipsoidScene) -> list[str]:
    if scene.watches_chain:
        return ["polytope estimates"]
    if scene.is_brief:
        return ["dual error"]
    if scene.weights or scene.shift:
        return ["dual weights weights", "dual polytope bounds"]
    return [
        "dual polytope polytope",
        "dual bounds volume" if scene.volume else "dual bounds bounds",
    ]


def _columns(scene: EllipsoidScene) -> tuple[float, ...]:
    if scene.watches_chain or scene.is_brief:
        return 3, 2
    return (2, 1, 1) if scene.weights or scene.shift or scene.volume else (3, 1, 1)


def _panels(scene: EllipsoidScene, search: compute.Search) -> dict[str, Panel]:
    run, drawn, level = search.run, search.asked.drawn, scene.sought_level
    if scene.is_brief and run.dimension:
        dual = dual_panel(run, drawn.labels, follow=scene.follow, labelled=True)
        return {"dual": dual, "error": error_panel(run)}
    newton = np.array([step.marginals for step in run.newton.steps]) if scene.newton else None
    naive, tolerance = search.naive if scene.naive else None, 10.0**-scene.digits
    panels = {
        "dual": dual_panel(run, drawn.labels, level, scene.follow, scene.newton),
        "polytope": marginals_panel(drawn, search.asked.values, search.marginals, newton, naive),
    }
    if not run.dimension:
        return panels
    panels["bounds"] = bounds_panel(run, tolerance, level, scene.newton)
    if scene.weights or scene.shift:
        expected = search.compared.expected if search.compared else None
        panels["weights"] = weights_panel(
            drawn.labels, search.log_weights, search.marginals, run.newton.target, expected
        )
    elif scene.volume:
        panels["volume"] = volume_panel(run, None if level is None else tolerance)
    return panels


def _offers(scene: EllipsoidScene, search: compute.Search) -> dict[str, str]:
    family, fit, offers = search.asked.drawn.family, search.run.fit, {}
    if search.compared and not search.compared.recovered and isinstance(family, mx.Configurations):
        warm = bridge.warm_alpha(family.model)
        offers = {"warm": f"Try α = {number(warm)}"} if warm > 2 * scene.alpha else {}
    if text.hopeless(scene, fit):
        return offers | {"newton": "Fit on Distributions"}
    return offers | offer_of_patience(fit.status, scene.patient)


def _show_chain(scene: EllipsoidScene, asked: Targets) -> Show:
    walk, drawn = compute.walk(scene, asked), asked.drawn
    exact, steps = walk.newton.marginals, len(walk.states)
    errors = abs(walk.estimates - exact).max(axis=1)
    legend = "Blue: the chain's matching. Red: unmatched nodes."
    return Show(
        steps=steps,
        start=0,
        story="chain",
        counter=each([f"move {move} of {steps - 1}" for move in range(steps)]),
        panels={
            "polytope": walk_panel(drawn, asked.values, walk.states, walk.estimates),
            "estimates": estimates_panel(drawn.labels, exact, walk.estimates),
        },
        areas=_areas(scene),
        columns=_columns(scene),
        sentence=each(text.walk_sentences(drawn, walk, scene.chains)),
        readouts={"largest error": each([f"{error:.3f}" for error in errors])},
        notes=asked.notes(walk.newton),
        paint=asked.paint(
            walk.states.astype(float), marked_nodes=each(walk.unmatched), legend=legend
        ),
        formula=FORMULA,
        facts={
            "labels": list(drawn.labels),
            "targets": asked.values,
            "estimate": walk.estimates[-1],
        },
        table=export.walk_table(asked, walk),
        code=export.walk_code(scene, asked),
    )


def _show_optimum(scene: EllipsoidScene, asked: Targets) -> Show:
    """If there is no time for a run under the hand, Newton's method shows where it would end."""
    drawn, newton, areas = asked.drawn, asked.fit(), _areas(scene)
    axes = frame_of(drawn.family.polytope.basis)[:, :2]
    panels = {
        "dual": optimum_panel(newton, axes, drawn.labels, _reach(newton)),
        "polytope": polytope_panel(drawn, asked.values, title=corners_title(drawn)),
        "weights": weights_panel(
            drawn.labels, newton.log_weights[None], newton.marginals[None], newton.target
        ),
    }
    waiting = Panel("", message="This is computed when you let go.")
    return Show(
        panels={name: panels.get(name, waiting) for name in " ".join(areas).split()},
        areas=areas,
        columns=_columns(scene),
        sentence=text.optimum_sentence(newton),
        readouts={"entropy": number(newton.entropy)},
        paint=asked.paint(newton.marginals, numbers=True),
    )


@steady
def _reach(newton: mx.Fit) -> float:
    return max(3, 1.5 * newton.norm)


def with_iterates(scene: EllipsoidScene, table: str) -> Scene:
    """The differences need the room of the volume."""
    return scene.replace(iterates=table, volume=scene.volume and not table)


def act(scene: EllipsoidScene, action: Action) -> Scene:
    if action.name == REMOVE:
        return with_iterates(scene, "")
    if action.name == "newton":
        fresh = view_of("distributions").scene(seed=scene.seed)
        return fresh.with_drawing(scene.drawing, scene.drawing_settings())
    return bridge.warmed(scene) if action.name == "warm" else editing.act(scene, action)


VIEW = View(
    EllipsoidScene,
    show,
    editing.load,
    MODEL_FILES,
    act,
    guide=guide,
    with_iterates=with_iterates,
    former_names=FORMER_NAMES,
)
