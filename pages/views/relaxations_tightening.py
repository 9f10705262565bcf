"""Tightening a step at a time: blocks go in, and the bound comes down to the true MAP."""

from dataclasses import replace

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.graphical.tightening import TighteningStep
from pages.figures import charts, polytope
from pages.figures.motion import each
from pages.figures.relaxations import PENS, bounds_panel, counts_panel
from pages.figures.show import Panel, Show
from pages.figures.text import counted, number

from . import model_space
from .graphs import assignment
from .models import cycle_marks, feature_label, model_code, model_of, shading
from .relaxations_paths import best_known, cycle_name
from .relaxations_scene import (
    MOST_FEATURES_BY_SCORE,
    RelaxationsScene,
    blocks_of,
    score_backdrop,
    truth_label,
    verdict,
)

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
    steps, proved, truth = run.steps, run.certificate.optimal, best_known(model, [run.certificate])
    bounds = np.array([step.bound for step in steps])
    gaps = np.maximum(bounds - truth.value, 0)
    if proved:
        bounds[-1], gaps[-1] = truth.value, 0
    moments = np.array([step.moments for step in steps])
    fractional = (abs(moments[:, : len(model.variables)] - 0.5) < 0.5 - 1e-6).sum(axis=1)
    panels = {
        "bounds": bounds_panel(bounds, truth_label(truth), truth.value),
        "fractional": counts_panel("Fractional nodes at the LP's optimum", fractional),
    }
    areas = ["bounds fractional"]
    if len(model.features) <= MOST_FEATURES_BY_SCORE:
        panels["polytope"] = _polytope_panel(scene, model, steps, moments)
        areas = ["polytope bounds"] * 3 + ["polytope fractional"] * 2
    notes = []
    if scene.pace == "best" and not singly:
        notes.append("On a model this large, each step repairs every violated cycle that it finds.")
    if not proved:
        stuck = run.status is mx.Status.STALLED
        reason = "found no more blocks to add" if stuck else "reached its limit of steps or blocks"
        notes.append(f"Tightening {reason} before the gap closed.")
    marks = [cycle_marks(drawing, step.violated.cycle) if step.violated else [] for step in steps]
    return Show(
        steps=len(steps),
        panels=panels,
        areas=areas,
        columns=(1, 1) if "polytope" in panels else (3, 2),
        sentence=each(
            [
                f"{_change(scene, step)} {verdict(bound, proved and step is steps[-1], truth)}"
                for step, bound in zip(steps, bounds, strict=True)
            ]
        ),
        readouts={
            "blocks": each([f"{len(step.blocks):,}" for step in steps]),
            "upper bound": each([number(bound, 6) for bound in bounds]),
            truth_label(truth): number(truth.value, 6),
            "integrality gap" if truth.optimal else "gap": each(list(map(number, gaps))),
        },
        notes=notes,
        offers={"keep": "Draw the path with this step's blocks"} if len(steps) > 1 else {},
        paint=replace(
            shading(drawing, model, moments),
            marked_edges=each(marks),
            groups=each([step.blocks if drawing.nodes else () for step in steps]),
            legend="Blue: η. Red: violated cycle. Green: blocks.",
        ),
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
            "fractional nodes": fractional,
        },
        code=f"""{model_code(drawing)}
{assignment("blocks", given)}

run = mx.tighten(model, blocks, max_steps={rounds}, one_at_a_time={singly})
for step in run.steps:
    print("bound:", step.bound, "after adding", step.added)
print(run.certificate)
""",
    )


def _polytope_panel(
    scene: RelaxationsScene, model: mx.Model, steps: tuple[TighteningStep, ...], moments: Floats
) -> Panel:
    scenery, colour = score_backdrop(scene.drawing, model, steps[0].violated), PENS["block"].colour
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
    return scenery.panel("The polytope shrinks", data, points, equal=False)


def _change(scene: RelaxationsScene, step: TighteningStep) -> str:
    """What a step added, and what its optimum still violates."""
    if not step.added:
        opening = "The LP's optimum"
    elif len(step.added) == 1:
        opening = f"With the block {feature_label(scene.drawing, step.added[0])[:30]}, the optimum"
    else:
        opening = f"With {counted(len(step.added), 'more block')}, the optimum"
    if step.violated:
        return f"{opening} violates {cycle_name(scene, step.violated)}."
    return f"{opening} violates no cycle of the model."
