"""Keeps the elements that a typed text names with their nodes, while the drawing changes.

Beside the text, a scene holds the ids of the nodes that each name stood for when it was typed.
"""

from collections.abc import Sequence

from ..scene.drawing import Drawing, NodeId, joined

Anchors = tuple[tuple[str, tuple[NodeId, ...]], ...]


def anchored(labels: Sequence[str], drawing: Drawing) -> Anchors:
    """The labels that name a node, or nodes that share an edge, each with those nodes."""
    ids = dict(zip(drawing.names, drawing.ids, strict=True))
    found: list[tuple[str, tuple[int, ...]]] = []
    for label in labels:
        bare = label.rstrip("′")
        names = bare.split("–") if "–" in bare else list(bare)
        if label in ids:
            found.append((label, (ids[label],)))
        elif len(set(names)) > 1 and ids.keys() >= set(names):
            nodes = tuple(ids[name] for name in names)
            if _label(nodes, drawing) == label:
                found.append((label, nodes))
    return tuple(found)


def renaming(labels: Sequence[str], anchors: Anchors, drawing: Drawing) -> dict[str, str]:
    """The labels that must change. One whose name a node has taken gets a prime, to stay apart."""
    now = {old: _label(nodes, drawing) for old, nodes in anchors if old in labels}
    following = {old: new for old, new in now.items() if new is not None}
    taken = {*following.values(), *labels}
    changes = {old: new for old, new in following.items() if new != old}
    for label in labels:
        if label not in following and label in following.values():
            changes[label] = label
            while changes[label] in taken:
                changes[label] += "′"
            taken.add(changes[label])
    return changes


def deleted(anchors: Anchors, drawing: Drawing) -> list[str]:
    """The labels whose node or edge is gone."""
    return [label for label, nodes in anchors if _label(nodes, drawing) is None]


def _label(ids: Sequence[int], drawing: Drawing) -> str | None:
    """What the drawing now calls these nodes, or None if no node or edge has them."""
    positions = {node.id: i for i, node in enumerate(drawing.nodes)}
    if not ids or not positions.keys() >= set(ids):
        return None
    ends, names = [positions[node] for node in ids], drawing.names
    if len(ends) == 1:
        return names[ends[0]]
    if not any(map(set(ends).issubset, (edge.nodes for edge in drawing.edges))):
        return None
    label = joined(names[end] for end in ends)
    while label in names:
        label += "′"
    return label
