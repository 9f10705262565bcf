"""The settings of the relaxations page, and its blocks and trees as they apply to the drawing."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

import maxent_core as mx
from pages.figures.text import number
from pages.scene.drawing import MAX_EDGE_SIZE, MAX_NAME_LENGTH, MAX_NODES, Drawing
from pages.scene.scene import Scene, setting

from . import model_space
from .model_space import Feature, Space
from .relaxations_backdrop import Axes, Backdrop, Place

MAX_BLOCKS = 2_000
MAX_TREES = 12
MOST_FEATURES_BY_SCORE = 60

Kind = Literal["exact", "edgewise", "block", "tree"]
LABELS: dict[Kind, str] = {
    "exact": "Exact",
    "edgewise": "Edge-wise",
    "block": "Blocks",
    "tree": "Trees",
}
Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
Weight = Annotated[float, Meta(ge=0.01, le=100)]


class Block(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    nodes: Annotated[tuple[Name, ...], Meta(max_length=MAX_EDGE_SIZE)]
    weight: Weight = 1.0


class Tree(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """The trees' weights are scaled to add up to 1."""

    edges: Annotated[tuple[tuple[Name, Name], ...], Meta(max_length=MAX_NODES)]
    weight: Weight = 1.0


class RelaxationsScene(Scene, frozen=True, tag="relaxations"):
    mode = "weights"

    view: Annotated[
        Literal["paths", "tightening"],
        setting("View", labels={"paths": "Paths", "tightening": "Tightening"}),
    ] = "paths"
    entropy: Annotated[
        Kind,
        setting(
            "Follow",
            "This entropy shades the drawing and gives the verdict. Pick blocks and trees with "
            "the buttons above the drawing.",
            labels=LABELS,
        ),
    ] = "edgewise"
    beside: Annotated[
        tuple[Kind, ...],
        setting("Also draw", labels=LABELS, placeholder="no other entropy", max_length=4),
    ] = tuple(LABELS)
    blocks: Annotated[tuple[Block, ...], Meta(max_length=MAX_BLOCKS)] = ()
    trees: Annotated[tuple[Tree, ...], Meta(max_length=MAX_TREES)] = ()
    start: Place = ()
    axes: Axes = ()
    by_score: Annotated[
        bool,
        setting("Height is the score", "Each polytope's top is then its bound."),
    ] = False
    pace: Annotated[
        Literal["best", "all"],
        setting("Each step repairs", labels={"best": "The best cycle", "all": "Every cycle"}),
    ] = "best"
    rounds: Annotated[int, setting("Most steps", ge=1, le=30)] = 12


def names_of(drawing: Drawing, model: mx.Model) -> list[str]:
    return drawing.names or [str(variable) for variable in model.variables]


def blocks_of(scene: RelaxationsScene, model: mx.Model) -> dict[Feature, float]:
    """The weight of each block whose nodes are all still there."""
    index = {name: v for v, name in enumerate(names_of(scene.drawing, model))}
    return {
        tuple(sorted({index[name] for name in block.nodes})): block.weight
        for block in scene.blocks
        if block.nodes and all(name in index for name in block.nodes)
    }


def trees_of(scene: RelaxationsScene, model: mx.Model) -> tuple[list[list[Feature]], list[float]]:
    """What is left of the picked trees, and their weights. No trees asks for the default cover."""
    index = {name: v for v, name in enumerate(names_of(scene.drawing, model))}
    trees, weights = [], []
    for tree in scene.trees:
        pairs = [tuple(sorted(index.get(name, -1) for name in edge)) for edge in tree.edges]
        if edges := [pair for pair in pairs if pair in model.columns]:
            trees.append(edges)
            weights.append(tree.weight)
    return trees, [weight / sum(weights) for weight in weights]


def score_backdrop(drawing: Drawing, model: mx.Model, cycle: mx.CycleInequality | None) -> Backdrop:
    """The polytopes seen with the score upward, and a violated inequality to the right."""
    if cycle:
        title, across = f"cycle inequality (at most {number(cycle.bound)})", cycle.normal
    else:
        title, across = "expected number of ones", np.array([len(f) == 1 for f in model.features])
    height = "score θ·η" + " without its constant" * bool(model.constant)
    space = Space([title, height], np.array([across, model.theta]), list(model.variables))
    true, local = (
        model_space.entropy_shadow(space, make(model))
        for make in (mx.exact_entropy, mx.edgewise_entropy)
    )
    return Backdrop(drawing, model, space, true, local)


def truth_label(truth: mx.Certificate) -> str:
    return "true MAP" if truth.optimal else "best found"


def verdict(bound: float, proved: bool, best: mx.Certificate) -> str:
    """Says plainly whether a relaxation with this `bound` proves the `best` assignment optimal."""
    bits = "".join(map(str, best.assignment.values()))
    who = f"x = {bits}" if len(bits) <= 12 else "the best assignment"
    if proved:
        return f"Proved optimal: {who} scores {number(best.value, 6)}, which meets the bound."
    if not np.isfinite(best.value):
        return f"Only bounded: no score is above {number(bound, 6)}, but no assignment was found."
    return (
        f"Only bounded: the bound is {number(bound, 6)}, but {who} scores {number(best.value, 6)}."
    )
