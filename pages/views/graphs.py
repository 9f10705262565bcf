"""What the pages on drawn graphs share: opening a graph file, and writing a graph as Python."""

from collections.abc import Sequence
from pprint import pformat

import maxent_core as mx
from pages.figures.text import counted
from pages.scene.drawing import File
from pages.scene.graphs import from_graph
from pages.scene.scene import Scene

GRAPH_FILES = "An edge list, CSV, adjacency matrix, GraphML, GML or DIMACS file"


def load_graph(scene: Scene, files: Sequence[File]) -> tuple[Scene, str]:
    if len(files) > 1:
        raise mx.InputError("Open one graph at a time.")
    graph = mx.parse_graph(files[0].text)
    size = f"Read {counted(len(graph), 'node')} and {counted(len(graph.edges), 'edge')}."
    drawing = from_graph(graph, scene.drawing.meaning)
    return scene.on(drawing), " ".join([size, *graph.graph["notes"]])


def assignment(name: str, value: object) -> str:
    """`name = value` as Python. Users' text only ever enters generated code through `repr`."""
    margin = len(name) + 3
    literal = pformat(value, width=96 - margin, compact=True, sort_dicts=False)
    return f"{name} = " + literal.replace("\n", "\n" + " " * margin)
