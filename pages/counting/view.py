"""Optimization implies counting: an outer ellipsoid climbs the entropy to ln|M|."""

from dataclasses import replace

import numpy as np

import maxent_core as mx

from ..common.display.early import meanwhile
from ..common.display.motion import each
from ..common.display.show import Paint, Show
from ..common.display.view import View
from ..common.families.bars import stand_by
from ..common.families.drawn import Drawn, family_of, hint, load_family, standing_for, take_offer
from ..common.families.patience import offer_of_patience
from ..common.families.picture import outline_of
from ..common.models.uai import MODEL_FILES
from . import export, text
from .climb import Climb
from .compute import climb_of, plan, slow
from .figures.hill import hill_panel
from .figures.progress import bracket_panel, gap_panel
from .guide import FORMULA, guide
from .settings import CountingScene
from .version_1 import FORMER_NAMES


def show(scene: CountingScene) -> Show:
    try:
        drawn = family_of(scene)
    except mx.InputError as error:
        return hint(scene, error)
    family = drawn.family
    start, max_steps = plan(scene, family)
    if not family.polytope.complete and isinstance(family, mx.Subsets | mx.Configurations):
        sentence = f"The climb first asks whether a mix of {family.noun}s has these marginals."
        title = "The first point's marginals, kept within 0 and 1"
        stand_by(drawn, title, start.clip(0, 1), np.nan * start, sentence)
    if slow(scene, family):
        meanwhile(lambda: show_climb(scene, drawn, climb_of(scene, family, start, None)))
    climb = climb_of(scene, family, start, max_steps)
    code = export.code(drawn, scene.digits, start, max_steps)
    return replace(show_climb(scene, drawn, climb), code=code)


def show_climb(scene: CountingScene, drawn: Drawn, climb: Climb) -> Show:
    count, outline = climb.fit, outline_of(drawn, climb.axes)
    panels = {
        "bracket": bracket_panel(climb),  # A phone opens on the count, and the hill is a tap away.
        "landscape": hill_panel(
            climb, outline, scene.picture, scene.cuts, scene.follow, drawn.drawing
        ),
    }
    if scene.cuts:
        panels["gap"] = gap_panel(climb, 10.0**-scene.digits)
    measurements = np.flatnonzero(climb.cutting & climb.measured)
    still = "" if count.status is mx.Status.INCONSISTENT else "; its bounds still hold"
    stopped_short = not (count.converged or climb.provisional)
    return Show(
        steps=climb.shown,
        provisional=climb.provisional,
        start=int(measurements[0]) if len(measurements) else 0 if climb.provisional else -1,
        counter=each(climb.counter("point")),
        panels=panels,
        areas=[f"landscape {name}" for name in panels if name != "landscape"],
        columns=(3, 2),
        sentence=each(text.sentences(climb)[: climb.shown]),
        readouts=text.readouts(climb, logarithms=scene.cuts),
        notes=[f"The run {count.status.value}{still}."] if stopped_short else [],
        offers=offer_of_patience(count.status, scene.patient) if stopped_short else {},
        paint=_paint(drawn, climb),
        formula=FORMULA,
        facts=export.facts(climb),
        table=export.table(drawn, climb),
    )


def _paint(drawn: Drawn, climb: Climb) -> Paint:
    normals = [facet.normal if facet else np.zeros(len(drawn.labels)) for facet in climb.broken]
    return drawn.paint(
        climb.column("marginals").clip(0, 1),
        numbers=True,
        marked_edges=each([standing_for(drawn.edges, normal) for normal in normals]),
        marked_nodes=each([standing_for(drawn.nodes, normal) for normal in normals]),
        legend="Blue: each one's chance of use at the point tried, kept within 0 and 1.",
    )


VIEW = View(
    CountingScene,
    show,
    load_family,
    MODEL_FILES,
    take_offer,
    guide=guide,
    former_names=FORMER_NAMES,
)
