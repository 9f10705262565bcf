"""How the relaxations page colours the drawing."""

from dataclasses import replace

import maxent_core as mx

from ..common.display.motion import each
from ..common.display.show import Paint
from ..common.models.answer import ringed
from ..common.models.drawn import cycle_marks, shaded
from ..common.scene.drawing import Drawing
from .compute import Comparison, Tightened
from .settings import LABELS, RelaxationsScene, blocks_of, trees_of

_MOST_OUTLINED_BLOCKS = 60


def paths_paint(scene: RelaxationsScene, it: Comparison) -> Paint:
    drawing, legend, marks = scene.drawing, "the path's chances.", []
    if it.leaving:
        marks = cycle_marks(drawing, it.leaving.cycle.cycle)
        legend += " Red: violated cycle."
    if groups := _groups(scene, it):
        legend += f" Green: {LABELS[it.followed].lower()}."
    paint = replace(
        shaded(drawing, it.model, it.moments[it.followed], legend),
        marked_edges=each([[], marks], (it.excess > 0).astype(int)),
        groups=groups,
    )
    return ringed(paint, drawing, it.found[it.followed], len(it.alphas))


def _groups(scene: RelaxationsScene, it: Comparison) -> list[tuple[int, ...]]:
    """The followed entropy's blocks, or its trees' edges: darker where more trees hold one."""
    if not scene.drawing.nodes or it.followed not in ("block", "tree"):
        return []
    if it.followed == "block":
        return list(blocks_of(scene, it.model))
    trees = trees_of(scene, it.model)[0] or mx.tree_cover(it.model)
    return [edge for tree in trees for edge in tree]


def tightening_paint(drawing: Drawing, run: Tightened) -> Paint:
    steps = run.steps
    marks = [cycle_marks(drawing, step.violated.cycle) if step.violated else [] for step in steps]
    outlined = drawing.nodes and run.counts[-1] <= _MOST_OUTLINED_BLOCKS
    legend = "marginals. Red: violated cycle." + (" Green: blocks." if outlined else "")
    paint = replace(
        shaded(drawing, run.model, run.moments, legend),
        marked_edges=each(marks),
        groups=each([step.blocks if outlined else () for step in steps]),
    )
    return ringed(paint, drawing, run.truth, len(steps), first=0)
