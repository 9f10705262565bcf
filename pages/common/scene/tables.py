"""What a drawing's nodes and edges score, as tables with one axis for each node. −∞ forbids."""

from collections.abc import Sequence
from functools import lru_cache
from typing import get_args

import numpy as np
from msgspec.structs import replace

from maxent_core.arrays import Floats
from maxent_core.errors import InputError

from .drawing import Drawing, Edge, EdgeKind, Entries, Meaning, Node

_NODE_UNITS: dict[Meaning, tuple[int, int]] = {
    "weights": (0, 1),
    "ising": (-1, 1),
    "maxcut": (0, 0),
}


def node_table(node: Node, meaning: Meaning) -> Floats:
    """Whether or not the node is fixed."""
    return _floats(node.scores) if node.scores else node.weight * np.array(_NODE_UNITS[meaning])


def edge_table(edge: Edge, shape: tuple[int, ...], meaning: Meaning) -> Floats:
    if edge.kind == "table":
        return _floats(edge.table).reshape(shape)
    pattern = _pattern(edge.kind, shape, meaning)
    return pattern if edge.is_rule else edge.weight * pattern


def factors_of(drawing: Drawing) -> dict[tuple[int, ...], Floats]:
    """A table for each node and each edge, by the nodes' positions."""
    meaning = drawing.meaning
    factors: dict[tuple[int, ...], Floats] = {
        (i,): node_table(node, meaning) for i, node in enumerate(drawing.nodes)
    }
    # Sums round by their order, and a version 1 scene's picture can depend on the last bit.
    for edge in sorted(drawing.edges, key=lambda edge: min(edge.nodes)):
        if edge.kind == "plain" and meaning != "weights" and len(edge.nodes) > 2:
            members = ", ".join(drawing.nodes[end].name for end in edge.nodes)
            raise InputError(
                "An Ising model or a cut needs a plain graph. Choose “Plain weights θ” under "
                f"Edges, or delete the hyperedge on {members}."
            )
        factors[edge.nodes] = edge_table(edge, drawing.shape(edge), meaning)
    return factors


def node_scoring(node: Node, table: Floats, meaning: Meaning) -> Node:
    """The node with these scores: as one weight, if that says the same."""
    if np.isfinite(table).all():
        weighted = replace(node, weight=float(table[1]), scores=())
        if np.array_equal(node_table(weighted, meaning), table):
            return weighted
    return replace(node, scores=_entries(table))


def edge_scoring(ends: Sequence[int], table: Floats, meaning: Meaning) -> Edge:
    """The simplest edge that has this table."""
    weights = [float(w) for w in table.ravel()[[-1, 0, 1]] if np.isfinite(w)] or [1.0]
    is_binary, is_pair = max(table.shape) == 2, table.ndim == 2
    for kind in get_args(EdgeKind):
        if kind == "table" or (kind == "plain" and not (is_binary and is_pair)):
            continue
        for edge in (Edge(tuple(ends), weight, kind=kind) for weight in weights):
            if np.array_equal(edge_table(edge, table.shape, meaning), table):
                return edge
    return Edge(tuple(ends), 1.0, kind="table", table=_entries(table))


@lru_cache(maxsize=256)
def _pattern(kind: EdgeKind, shape: tuple[int, ...], meaning: Meaning) -> Floats:
    """A rule's table, or that of a weight of 1."""
    states = np.indices(shape)
    agree, on = (states == states[0]).all(axis=0), (states > 0).sum(axis=0)
    if kind == "plain":
        paid = {"weights": (states == 1).all(axis=0), "ising": 2 * agree - 1, "maxcut": ~agree}
        return np.array(paid[meaning], float)
    if kind == "potts":
        return np.array(agree, float)
    allowed = {
        "must differ": np.diff(np.sort(states, axis=0), axis=0).all(axis=0),
        "must agree": agree,
        "at most one": on <= 1,
        "at least one": on >= 1,
    }
    return np.where(allowed[kind], 0.0, -np.inf)


def _floats(entries: Entries) -> Floats:
    return np.array([-np.inf if entry is None else entry for entry in entries], float)


def _entries(table: Floats) -> Entries:
    return tuple(None if entry == -np.inf else entry for entry in table.ravel().tolist())
