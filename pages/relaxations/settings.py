"""The settings of the relaxations page, and its blocks and trees as they apply to the drawing."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

import maxent_core as mx
from maxent_core.graphical.structure import Feature

from ..common.models.backdrop import Axes, Picture
from ..common.models.space import surviving_axes, variables_by_id
from ..common.models.start import Start
from ..common.scene.drawing import MAX_EDGE_SIZE, MAX_NODES, NodeId
from ..common.scene.scene import Scene, setting

MAX_BLOCKS = 2_000
MAX_TREES = 12

Kind = Literal["exact", "edgewise", "block", "tree"]
LABELS: dict[Kind, str] = {
    "exact": "Exact",
    "edgewise": "Edge-wise",
    "block": "Blocks",
    "tree": "Trees",
}
Method = Literal["mean field", "trees", "propagation"]
METHODS: dict[Method, str] = {
    "mean field": "Mean field",
    "trees": "Trees",
    "propagation": "Belief propagation",
}
Weight = Annotated[float, Meta(ge=0.01, le=100)]


class Block(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    nodes: Annotated[tuple[NodeId, ...], Meta(max_length=MAX_EDGE_SIZE)]
    weight: Weight = 1.0


class Tree(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """The trees' weights are scaled to add up to 1."""

    edges: Annotated[tuple[tuple[NodeId, NodeId], ...], Meta(max_length=MAX_NODES)]
    weight: Weight = 1.0


class RelaxationsScene(Scene, frozen=True, tag="relaxations"):
    mode = "weights"
    drawing_scopes = dict.fromkeys(["blocks", "trees", "start", "axes"], "relaxations")

    view: Annotated[
        Literal["paths", "tightening", "bounds"],
        setting(
            "View",
            labels={"paths": "Paths", "tightening": "Tightening", "bounds": "Bounds on ln Z"},
        ),
    ] = "paths"
    entropy: Annotated[
        Kind,
        setting(
            "Entropy to follow",
            "This entropy shades the drawing and gives the verdict. Pick blocks and trees with "
            "the buttons above the drawing. An edge that none of them holds is a block of its own.",
            labels=LABELS,
        ),
    ] = "edgewise"
    beside: Annotated[
        tuple[Kind, ...],
        setting("Also draw", labels=LABELS, placeholder="no other entropy", max_length=4),
    ] = tuple(LABELS)
    blocks: Annotated[tuple[Block, ...], Meta(max_length=MAX_BLOCKS)] = ()
    trees: Annotated[tuple[Tree, ...], Meta(max_length=MAX_TREES)] = ()
    start: Start | None = None
    axes: Axes = ()
    picture: Annotated[
        Picture,
        setting(
            "Picture",
            "With the score as height, each polytope's top is its bound. That needs a small "
            "model whose score is more than one cycle's inequality; others are drawn flat.",
            labels={"flat": "Flat", "solid": "Solid", "score": "By score"},
        ),
    ] = "solid"
    plain_key: bool = False  # "possible" and "impossible" in place of the polytopes' names
    pace: Annotated[
        Literal["best", "all"],
        setting("Each step repairs", labels={"best": "The best cycle", "all": "Every cycle"}),
    ] = "best"
    rounds: Annotated[int, setting("Most steps", ge=1, le=30)] = 12
    methods: Annotated[
        tuple[Method, ...],
        setting("Methods", labels=METHODS, placeholder="all three", max_length=3),
    ] = tuple(METHODS)
    errors: Annotated[
        bool, setting("Show errors", "Subtract the true ln Z, so that small errors can be seen.")
    ] = False
    damping: Annotated[
        float,
        setting(
            "Damping",
            "The share of each old message that belief propagation keeps. It calms swings.",
            ge=0,
            le=0.9,
            step=0.1,
        ),
    ] = 0.0
    lens: Annotated[
        Literal["automatic", "edge"],
        setting(
            "Marginals of",
            "One edge shows the surface of independent nodes. Automatic shows a cycle instead, if "
            "propagation asks the impossible of one.",
            labels={"automatic": "Automatic", "edge": "One edge"},
        ),
    ] = "automatic"

    def surviving(self) -> dict[str, Any]:
        """A block goes when any of its nodes does. A tree keeps the edges that are left."""
        drawing = self.drawing
        if drawing.file:
            return {}
        nodes, pairs = set(drawing.ids), drawing.joined_pairs() if self.trees else set()
        trees = [
            Tree(tuple(edge for edge in tree.edges if frozenset(edge) in pairs), tree.weight)
            for tree in self.trees
        ]
        return {
            "blocks": tuple(block for block in self.blocks if nodes.issuperset(block.nodes)),
            "trees": tuple(tree for tree in trees if tree.edges),
            "start": self.start and self.start.surviving(drawing),
            "axes": surviving_axes(drawing, self.axes),
        }


def blocks_of(scene: RelaxationsScene, model: mx.Model) -> dict[Feature, float]:
    """The weight of each block that the model has, by its variables."""
    index = variables_by_id(scene.drawing, model)
    return {
        tuple(sorted({index[node] for node in block.nodes})): block.weight
        for block in scene.blocks
        if block.nodes and all(node in index for node in block.nodes)
    }


def trees_of(scene: RelaxationsScene, model: mx.Model) -> tuple[list[list[Feature]], list[float]]:
    """The picked trees, and their weights. No trees asks for the default cover."""
    index = variables_by_id(scene.drawing, model)
    trees, weights = [], []
    for tree in scene.trees:
        pairs = [tuple(sorted(index.get(node, -1) for node in edge)) for edge in tree.edges]
        if edges := [pair for pair in pairs if pair in model.columns]:
            trees.append(edges)
            weights.append(tree.weight)
    return trees, [weight / sum(weights) for weight in weights]


def arguments_of(scene: RelaxationsScene, model: mx.Model, kind: Kind) -> list[Any]:
    """What follows the model in a call of `mx.KIND_entropy`."""
    if kind == "block":
        blocks = blocks_of(scene, model)
        return [list(blocks), list(blocks.values())]
    trees, weights = trees_of(scene, model)
    return [trees, weights] if kind == "tree" and trees else []
