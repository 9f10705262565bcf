"""What the relaxations page's buttons, picks and handles do."""

from collections.abc import Iterable, Sequence

import maxent_core as mx
from maxent_core.errors import check_limit

from ..common.models.drawn import model_of
from ..common.models.space import ids_of
from ..common.scene.drawing import MAX_EDGE_SIZE
from ..common.scene.scene import Action
from .compute import picture_of, start_seen_at, tightening_options
from .settings import MAX_BLOCKS, MAX_TREES, Block, RelaxationsScene, Tree, blocks_of


def act(scene: RelaxationsScene, action: Action) -> RelaxationsScene:
    model = model_of(scene.drawing)
    match action.name:
        case "start":
            return scene.replace(start=start_seen_at(scene, action.point))
        case "objective":
            scenery, plain = picture_of(scene)
            return scene.replace(drawing=scenery.turned(plain.moments[-1], action.point))
        case "no start":
            return scene.replace(start=None)
        case "block":
            check_limit("Nodes in a block", len(action.nodes), MAX_EDGE_SIZE, "Pick fewer.")
            scene = scene.replace(view="paths") if scene.view == "bounds" else scene
            return _with_blocks(scene, model, [model.scope(action.nodes)])
        case "tree":
            return _with_tree(scene, model, action.edges)
        case "tighten":
            return _tightened(scene, model)
        case "follow blocks":
            return scene.replace(entropy="block")
        case "damp":
            return scene.replace(damping=0.5)
        case "tightening":
            return scene.replace(view="tightening")
        case "keep":
            rounds, singly = tightening_options(scene, model)
            steps = min(rounds, max(0, action.step))
            run = mx.tighten(model, blocks_of(scene, model), max_steps=steps, one_at_a_time=singly)
            return _with_blocks(scene, model, run.blocks).replace(view="paths")
    return scene


def _tightened(scene: RelaxationsScene, model: mx.Model) -> RelaxationsScene:
    """Follow the picked blocks, with the best further ones if any is found."""
    picked = blocks_of(scene, model)
    if proposals := mx.propose_blocks(model, picked):
        return _with_blocks(scene, model, proposals[0].blocks)
    if picked and scene.entropy != "block":
        return scene.replace(entropy="block")
    raise mx.InputError("No further block was found that cuts this optimum off.")


def _with_blocks(
    scene: RelaxationsScene, model: mx.Model, added: Iterable[tuple[int, ...]]
) -> RelaxationsScene:
    ids, weights = ids_of(scene.drawing, model), blocks_of(scene, model)
    weights |= {block: weights.get(block, 1.0) for block in added}
    check_limit("Blocks", len(weights), MAX_BLOCKS, "Use maxent_core from Python for more.")
    blocks = [Block(tuple(ids[v] for v in block), weight) for block, weight in weights.items()]
    return scene.replace(blocks=blocks, entropy="block")


def _with_tree(scene: RelaxationsScene, model: mx.Model, picked: Sequence[int]) -> RelaxationsScene:
    check_limit("Trees", len(scene.trees) + 1, MAX_TREES, "Remove one under Blocks and trees.")
    ids = scene.drawing.ids
    edges = [edge.nodes for i, edge in enumerate(scene.drawing.edges) if i in picked]
    mx.tree_entropy(model, [edges])  # Refuses a cycle or a hyperedge, by name.
    tree = Tree(tuple((ids[u], ids[v]) for u, v in edges))
    return scene.replace(trees=[*scene.trees, tree], entropy="tree", view="paths")
