"""Tightening a step at a time: blocks go in, and the bound comes down to the true MAP."""

from dataclasses import replace

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.graphical.map.certificate import against
from maxent_core.graphical.map.tightening import TighteningStep

from ..common.display import charts, polytope
from ..common.display.motion import each
from ..common.display.show import Paint, Panel, Show
from ..common.display.text import counted
from ..common.models import space as model_space
from ..common.models.answer import assignment_code, assignment_tables, ringed
from ..common.models.backdrop import MOST_FEATURES_BY_SCORE, backdrop
from ..common.models.drawn import cycle_marks, feature_label, model_code, model_of, shaded
from ..common.models.graphs import assignment
from ..common.scene.drawing import Drawing
from .comparison import best_known
from .figures import PENS, bounds_panel, counts_panel
from .settings import RelaxationsScene, blocks_of
from .text import cycle_name, gap_readouts, truth_label, verdict

_MOST_OUTLINED_BLOCKS = 60
_MOST_DRAWN_STATES = 600
_MOST_FEATURES_ONE_AT_A_TIME = 400
_MOST_ROUND_FEATURES = 12_000


def tightening_options(scene: RelaxationsScene, model: mx.Model) -> tuple[int, bool]:
    """The most steps, and whether each takes one cycle: less than asked, on a large model."""
    size = len(model.features)
    rounds = min(scene.rounds, max(1, _MOST_ROUND_FEATURES // size))
    return rounds, scene.pace == "best" and size <= _MOST_FEATURES_ONE_AT_A_TIME


def show_tightening(scene: RelaxationsScene) -> Show:
    drawing, model = scene.drawing, model_of(scene.drawing)
    given, (rounds, singly) = list(blocks_of(scene, model)), tightening_options(scene, model)
    run = mx.tighten(model, given, max_steps=rounds, one_at_a_time=singly)
    steps, truth = run.steps, best_known(model, [run.certificate])
    found = [against(model, step.bound, truth) for step in steps]
    bounds = np.array([certificate.upper_bound for certificate in found])
    gaps = np.array([0.0 if certificate.optimal else certificate.gap for certificate in found])
    moments, proved = np.array([step.moments for step in steps]), found[-1].optimal
    counts = np.array([len(step.blocks) for step in steps])
    panels = {
        "bounds": bounds_panel(bounds, truth_label(truth), truth.value),
        "blocks": counts_panel("The price: blocks in the relaxation", counts),
    }
    areas = ["bounds blocks"]
    states = sum(2 ** len(block) for block in steps[-1].blocks)
    if len(model.features) <= MOST_FEATURES_BY_SCORE and states <= _MOST_DRAWN_STATES:
        panels["polytope"] = _polytope_panel(scene, model, steps, moments)
        areas = ["polytope bounds"] * 3 + ["polytope blocks"] * 2
    notes = []
    if scene.pace == "best" and not singly and steps[1:]:
        notes.append("On a model this large, each step repairs every violated cycle that it finds.")
    if not proved:
        stuck = run.status is mx.Status.STALLED
        reason = "found no more blocks to add" if stuck else "reached its limit of steps or blocks"
        notes.append(f"Tightening {reason} before the gap closed.")
    return Show(
        steps=len(steps),
        panels=panels,
        areas=areas,
        columns=(1, 1) if "polytope" in panels else (3, 2),
        sentence=each(
            [
                f"{_change(scene, step)} {verdict(drawing, certificate)}"
                for step, certificate in zip(steps, found, strict=True)
            ]
        ),
        readouts={"blocks": each([f"{count:,}" for count in counts]), **gap_readouts(found, truth)},
        notes=notes,
        offers={"keep": "Keep these blocks"} if len(steps) > 1 else {},
        paint=ringed(_paint(drawing, model, steps), drawing, truth, len(steps), first=0),
        formula=r"\max_{\mathcal M} \theta^{\mathsf T}\eta \le \dots \le \max_{\hat{\mathcal M}_1}"
        r" \theta^{\mathsf T}\eta \le \max_{\hat{\mathcal M}_0} \theta^{\mathsf T}\eta",
        key=r"$\mathcal M$ is the marginal polytope. Each block $E$ cuts $\hat{\mathcal M}$ down "
        r"to the points whose $\eta[E]$ is realizable.",
        facts={
            "bounds": bounds,
            "gaps": gaps,
            "upper_bound": bounds[-1],
            "map_value": truth.value,
            "map_is_exact": truth.optimal,
            "integrality_gap": gaps[-1],
            "proved": proved,
        },
        table={
            "step": range(len(steps)),
            "added": [" ".join(feature_label(drawing, b) for b in step.added) for step in steps],
            "bound": bounds,
            "gap": gaps,
            "blocks": counts,
        },
        tables=assignment_tables(drawing, truth),
        code=f"""{model_code(drawing)}
{assignment("blocks", given)}

run = mx.tighten(model, blocks, max_steps={rounds}, one_at_a_time={singly})
for step in run.steps:
    print("bound:", step.bound, "after adding", step.added)
print(run.certificate)
{assignment_code(drawing, truth)}""",
    )


def _paint(drawing: Drawing, model: mx.Model, steps: tuple[TighteningStep, ...]) -> Paint:
    marks = [cycle_marks(drawing, step.violated.cycle) if step.violated else [] for step in steps]
    outlined = drawing.nodes and len(steps[-1].blocks) <= _MOST_OUTLINED_BLOCKS
    legend = "Blue: η. Red: violated cycle." + (" Green: blocks." if outlined else "")
    return replace(
        shaded(drawing, model, np.array([step.moments for step in steps]), legend),
        marked_edges=each(marks),
        groups=each([step.blocks if outlined else () for step in steps]),
    )


def _polytope_panel(
    scene: RelaxationsScene, model: mx.Model, steps: tuple[TighteningStep, ...], moments: Floats
) -> Panel:
    scenery = backdrop(scene.drawing, model, moments, (), steps[0].violated, "score", True)
    colour = PENS["block"].colour
    shadows = [
        model_space.entropy_shadow(scenery.space, mx.block_entropy(model, step.blocks))
        if step.blocks
        else scenery.outer
        for step in steps
    ]
    outlines = [np.vstack([shadow.corners, shadow.corners[:1]]).round(6) for shadow in shadows]
    columns = [each([outline[:, k] for outline in outlines]) for k in (0, 1)]
    points = scenery.space.of(moments)
    data = [
        polytope.face(columns, None, colour, 0.12),
        charts.line(columns, colour, "with the blocks"),
        charts.dots(charts.current(points), colour, "its optimum", 15),
    ]
    return scenery.panel("The polytope shrinks", data, points)


def _change(scene: RelaxationsScene, step: TighteningStep) -> str:
    """What a step added, and what its optimum still violates."""
    if not step.added:
        opening = "An optimum of the LP"
    elif len(step.added) == 1:
        opening = f"With the block {feature_label(scene.drawing, step.added[0])[:30]}, an optimum"
    else:
        opening = f"With {counted(len(step.added), 'more block')}, an optimum"
    if step.violated:
        return f"{opening} violates {cycle_name(scene.drawing, step.violated)}."
    return f"{opening} violates no cycle of the model."
