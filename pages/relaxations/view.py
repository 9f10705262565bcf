"""Relaxations of the marginal polytope: their paths compared, and their gap closed."""

import math
from dataclasses import replace

from maxent_core.graphical.polytope import MAX_LP_BLOCK

from ..common.display.early import first_look, meanwhile
from ..common.display.motion import at_step, each
from ..common.display.show import Panel, Show
from ..common.display.steady import steady
from ..common.display.view import Pick, View
from ..common.models.answer import assignment_tables
from ..common.models.backdrop import MOST_FEATURES_BY_SCORE, backdrop
from ..common.models.conflicts import conflict_hint
from ..common.models.drawn import feature_label, model_of
from ..common.models.first_steps import stand_by
from ..common.models.runs import unconverged
from ..common.models.uai import MODEL_FILES, load_model
from . import export, figures, text
from .actions import act
from .bounds import view as bounds
from .compute import (
    MOST_FEATURES_FINELY,
    Comparison,
    NoEntropy,
    Tightened,
    compare,
    tightened,
    tightening_options,
)
from .guide import guide
from .paints import paths_paint, tightening_paint
from .settings import LABELS, RelaxationsScene, blocks_of
from .version_1 import FORMER_NAMES, old_start

_MOST_DRAWN_STATES = 600


def show(scene: RelaxationsScene) -> Show:
    if hint := conflict_hint(scene.drawing):
        return hint
    stand_by(scene.drawing, "exact" in (scene.entropy, *scene.beside))
    views = {"paths": _show_paths, "tightening": _show_tightening, "bounds": bounds.show}
    return views[scene.view](scene)


def _show_paths(scene: RelaxationsScene) -> Show:
    try:
        it = compare(scene)
    except NoEntropy as error:
        return _refusal(scene, error)
    drawn = blocks_of(scene, it.model) and len(it.model.theta) <= MOST_FEATURES_FINELY
    blocks = it.paths["block"].entropy if drawn and "block" in it.paths else None
    rows = text.verdict_rows(it)
    paths = figures.paths_panel(it.scenery, it.moments, it.plain, it.start, blocks, it.leaving)
    verdicts = Panel("What each entropy proves", rows=rows, tab="Verdicts")
    panels = {"polytope": paths, "chart": _chart(scene, it), "verdicts": verdicts}
    areas = ["polytope chart"] * (14 - len(rows)) + ["polytope verdicts"] * (3 + len(rows))
    readouts, narrate = text.paths_readouts(it), text.sentences
    if _is_one_contrast(scene, it) and not blocks:
        # The plainer picture goes first, and a phone opens on it.
        panels = {name: figures.in_plain_words(panels[name]) for name in ("chart", "polytope")}
        title = "The same climbs, on a map: only grey is possible"
        panels["polytope"] = replace(panels["polytope"], title=title)
        narrate = text.contrast_sentences
        areas, readouts = ["chart polytope"], text.gap_readouts([it.found[it.followed]], it.truth)
    return Show(
        steps=len(it.alphas),
        panels=panels,
        areas=areas,
        columns=(3, 2) if "verdicts" in panels else (1, 1),
        sentence=each(narrate(scene.drawing, it)),
        readouts=readouts,
        notes=it.notes + unconverged({f"“{LABELS[k]}”": path for k, path in it.paths.items()}),
        offers=_offers(scene, it),
        paint=paths_paint(scene, it),
        formula=text.paths_formula(it.start is not None),
        facts=export.paths_facts(it),
        table=export.paths_table(scene.drawing, it),
        tables=assignment_tables(scene.drawing, it.found[it.followed]),
        code=export.paths_code(scene, it),
    )


@steady
def _is_one_contrast(scene: RelaxationsScene, it: Comparison) -> bool:
    return bool(scene.plain_key and it.scenery.by_score and it.leaving)


def _chart(scene: RelaxationsScene, it: Comparison) -> Panel:
    """The score, unless the ends differ only in something else."""
    if it.parting is None:
        columns = {kind: it.scores(kind) for kind in it.found}
        return figures.against_alpha(
            "The score, as each method gets less random",
            it.alphas,
            columns,
            it.stopped,
            (text.truth_label(it.truth), it.truth.value),
        )
    column = it.parting[1]
    name = feature_label(scene.drawing, it.model.features[column])
    columns = {kind: moments[:, column] for kind, moments in it.moments.items()}
    return figures.against_alpha(
        f"η({name}), where the ends differ", it.alphas, columns, it.stopped
    )


def _refusal(scene: RelaxationsScene, error: NoEntropy) -> Show:
    """Tightening is offered only if its linear program can be had."""
    largest = max(map(len, model_of(scene.drawing).hyperedges))
    if largest > MAX_LP_BLOCK:
        return Show(notes=[str(error)])
    return Show(notes=[str(error)], offers={"tightening": "Tighten, which needs no entropy"})


def _offers(scene: RelaxationsScene, it: Comparison) -> dict[str, str]:
    offers = {}
    if not it.found[it.followed].optimal:
        closed = "block" in it.found and it.found["block"].optimal
        offers = (
            {"follow blocks": "Follow the blocks"} if closed else {"tighten": "Tighten one step"}
        )
    if scene.start:
        offers["no start"] = "Reset the start"
    return offers


def _show_tightening(scene: RelaxationsScene) -> Show:
    model = model_of(scene.drawing)
    rounds, singly = tightening_options(scene, model)
    if singly and model.size > MOST_FEATURES_BY_SCORE:  # Each step then tries eight programs.
        meanwhile(lambda: _unfinished(_show_steps(scene, tightened(scene, model, 0, singly))))
    return _show_steps(scene, tightened(scene, model, rounds, singly))


def _unfinished(show: Show) -> Show:
    """The LP before any block. How many will be added is not yet known."""
    return first_look(show.panels["bounds"], at_step(show.sentence, 0), show.paint)


def _show_steps(scene: RelaxationsScene, run: Tightened) -> Show:
    drawing, model, steps, truth = scene.drawing, run.model, run.steps, run.truth
    panels = {
        "bounds": figures.bounds_panel(
            run.bounds, text.truth_label(truth), truth.value, truth.optimal
        ),
        "blocks": figures.counts_panel(run.counts),
    }
    areas = ["bounds blocks"]
    states = sum(math.prod(model.shape(block)) for block in steps[-1].blocks)
    if len(model.features) <= MOST_FEATURES_BY_SCORE and states <= _MOST_DRAWN_STATES:
        scenery = backdrop(drawing, model, run.moments, (), steps[0].violated, "score", True)
        panels = {"polytope": figures.shrinking_panel(scenery, steps), **panels}
        areas = ["polytope bounds"] * 3 + ["polytope blocks"] * 2
    hurried = scene.pace == "best" and not tightening_options(scene, model)[1]
    return Show(
        steps=len(steps),
        panels=panels,
        areas=areas,
        columns=(3, 2),
        sentence=each(text.tightening_sentences(drawing, run)),
        readouts={
            "blocks": each([f"{count:,}" for count in run.counts]),
            **text.gap_readouts(run.found, truth),
        },
        notes=text.tightening_notes(run, hurried),
        offers={"keep": "Keep these blocks"} if len(steps) > 1 else {},
        paint=tightening_paint(drawing, run),
        formula=text.TIGHTENING_FORMULA,
        facts=export.tightening_facts(run),
        table=export.tightening_table(drawing, run),
        tables=assignment_tables(drawing, truth),
        code=export.tightening_code(scene, run),
    )


PICKS = (Pick("block", "Block", "n", 2), Pick("tree", "Tree", "e", 1))
VIEW = View(
    RelaxationsScene,
    show,
    load_model,
    MODEL_FILES,
    act,
    PICKS,
    guide=guide,
    old_start=old_start,
    former_names=FORMER_NAMES,
)
