"""Drawings to and from NetworkX graphs, and the graphs that can be generated."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from typing import Literal

import networkx as nx
import numpy as np

from maxent_core.arrays import Floats
from maxent_core.errors import InputError

from .drawing import FRESH_WEIGHTS, Drawing, Edge, Meaning, Node, check_drawable, letter_name

Shape = Literal["path", "cycle", "grid", "complete", "bipartite", "random"]
Positions = Mapping[Hashable, Sequence[float]]

_MOST_NODES_BY_STRESS = 60


def to_graph(drawing: Drawing) -> nx.Graph:
    """The graph on the nodes' names. An edge's "index" is its position in the drawing."""
    names = drawing.names
    graph = nx.Graph()
    for node in drawing.nodes:
        graph.add_node(node.name, weight=node.weight, pos=(node.x, node.y))
    for index, edge in enumerate(drawing.edges):
        if len(edge.nodes) > 2:
            members = ", ".join(names[end] for end in edge.nodes)
            raise InputError(f"This needs a plain graph. Delete the hyperedge on {members}.")
        graph.add_edge(*(names[end] for end in edge.nodes), weight=edge.weight, index=index)
    return graph


def from_graph(graph: nx.Graph, meaning: Meaning = "weights") -> Drawing:
    """A drawing of `graph`. A missing weight is 0 on a node and 1 on an edge."""
    check_drawable(len(graph), graph.number_of_edges())
    index = {node: i for i, node in enumerate(graph)}
    places = layout(graph)
    nodes = [Node(str(v), *places[v], float(w)) for v, w in graph.nodes("weight", default=0.0)]
    edges = [
        Edge((index[u], index[v]), float(w)) for u, v, w in graph.edges.data("weight", default=1.0)
    ]
    return Drawing(tuple(nodes), tuple(edges), meaning)


def layout(graph: nx.Graph) -> dict[Hashable, tuple[float, float]]:
    """Positions in the unit square: the graph's own "pos" if every node has one."""
    if not graph:
        return {}
    places: Positions = nx.get_node_attributes(graph, "pos")
    placed = len({tuple(place) for place in places.values()}) == len(graph)
    if not placed:
        bare = nx.Graph(graph.edges)
        bare.add_nodes_from(graph)
        if len(graph) <= _MOST_NODES_BY_STRESS and nx.is_connected(bare):
            places = nx.kamada_kawai_layout(bare)
        else:
            places = nx.spring_layout(bare, seed=0, iterations=40)
    points = np.array([places[node] for node in graph], dtype=float)
    low, high = points.min(axis=0), points.max(axis=0)
    points = 0.5 + 0.9 * (points - (low + high) / 2) / ((high - low).max() or 1.0)
    if not placed and len(graph) <= _MOST_NODES_BY_STRESS:
        points = _spaced(points)
    return {node: (x, y) for node, (x, y) in zip(graph, points.round(3).tolist(), strict=True)}


def _spaced(points: Floats) -> Floats:
    """Nodes pushed apart where they would cover each other, or the number between them."""
    room = min(0.2, 0.7 / len(points) ** 0.5)
    for _ in range(60):
        offsets = points[:, None] - points
        distances = np.linalg.norm(offsets, axis=2, keepdims=True) + 1e-9
        pushes = offsets / distances * np.maximum(room - distances, 0)
        points = (points + pushes.sum(axis=1) / 3).clip(0.05, 0.95)
    return points


def generate(
    shape: Shape, size: int, seed: int = 0, weighted: bool = True, meaning: Meaning = "weights"
) -> Drawing:
    """A graph of `size` nodes (a side, for grids and bipartite graphs).

    If `weighted` its weights are random; if not, they are those of newly drawn nodes and edges.
    """
    count = {"grid": size * size, "bipartite": 2 * size}.get(shape, size)
    check_drawable(count, {"complete": size * (size - 1) // 2, "bipartite": size**2}.get(shape, 0))
    rng = np.random.default_rng(seed)
    graph = _shaped(shape, size, rng)
    places, index = layout(graph), {node: i for i, node in enumerate(graph)}

    def weight(kind: int) -> float:
        return round(rng.normal(0, 1 + kind), 1) if weighted else FRESH_WEIGHTS[meaning][kind]

    nodes = tuple(Node(letter_name(i), *places[node], weight(0)) for node, i in index.items())
    edges = tuple(Edge((index[u], index[v]), weight(1)) for u, v in graph.edges)
    return Drawing(nodes, edges, meaning)


def _shaped(shape: Shape, size: int, rng: np.random.Generator) -> nx.Graph:
    places: dict[Hashable, tuple[float, float]]
    if shape == "grid":
        graph = nx.grid_2d_graph(size, size)
        places = {(row, column): (column, row) for row, column in graph}
    elif shape == "bipartite":
        graph = nx.complete_bipartite_graph(size, size)
        places = {v: (v // size * max(1, size - 1), v % size) for v in graph}
    elif shape == "random":
        # A random tree keeps it connected; half as many edges again give it cycles.
        graph = nx.random_labeled_tree(size, seed=rng)
        absent = [pair for pair in combinations(range(size), 2) if not graph.has_edge(*pair)]
        graph.add_edges_from(absent[i] for i in rng.permutation(len(absent))[: 1 + size // 2])
        return graph
    else:
        makers = {"path": nx.path_graph, "cycle": nx.cycle_graph, "complete": nx.complete_graph}
        graph = makers[shape if size > 2 else "path"](size)
        turns = 2 * np.pi * np.arange(size) / size
        places = dict(enumerate(zip(np.sin(turns), -np.cos(turns), strict=True)))
    nx.set_node_attributes(graph, places, "pos")
    return graph
