"""What the pages on drawn graphs share: opening a graph file, and writing a graph as Python."""

from collections.abc import Sequence
from pprint import pformat

import networkx as nx

import maxent_core as mx
from maxent_core.errors import AmbiguousError, quoted
from maxent_core.formats.graphs import declared_format

from ..display.text import counted
from ..scene.drawing import File, Meaning, check_drawable
from ..scene.graphs import from_graph
from ..scene.scene import Scene
from .opening import options_of

GRAPH_FILES = "A graph as text, CSV, Excel, GraphML, GEXF, GML, Pajek or DIMACS"

_LONGEST_WRAPPED = 50_000  # characters. Wrapping deeply nested tables takes seconds.
_MODELS: dict[str, tuple[Meaning, str]] = {
    "ising": ("ising", "It is an Ising model, whose score Σ h s + Σ J s s′ is maximized."),
    "qubo": ("weights", "A QUBO is minimized, so its signs are reversed: the score is −cost."),
}


def graph_of(file: File) -> nx.Graph:
    """The graph in a file, if a drawing can hold it."""
    options = dict(options_of(file))
    options.setdefault("format", declared_format(file.text, file.name))
    graph = mx.parse_graph(file.text, **options)
    if graph.is_multigraph():
        check_drawable(len(graph), nx.Graph(graph).number_of_edges())
        u, v = next(edge for edge in graph.edges() if graph.number_of_edges(*edge) > 1)
        raise AmbiguousError(
            f"It has parallel edges, such as those between {quoted(u)} and {quoted(v)}. A drawing "
            "holds one edge for each pair of nodes, and merging them changes the number of trees "
            "and matchings. In Python, read_graph keeps them all.",
            "parallel",
            ["sum", "mean"],
        )
    return graph


def load_graph(scene: Scene, files: Sequence[File]) -> tuple[Scene, str]:
    if len(files) > 1:
        raise mx.InputError("Open one graph at a time.")
    graph = graph_of(files[0])
    format = graph.graph["format"]
    weights = "weights" if nx.get_edge_attributes(graph, "weight") else "no weights"
    size = f"{counted(len(graph), 'node')} and {counted(len(graph.edges), 'edge')}"
    meaning, advice = scene.drawing.meaning, ""
    if format in _MODELS:
        meaning, advice = _MODELS[format]
    elif scene.mode == "weights":
        advice = "Under Edges, choose plain weights, Ising or max-cut."
    if format == "qubo":
        for *_, fields in [*graph.nodes(data=True), *graph.edges(data=True)]:
            fields["weight"] = 0.0 - fields.get("weight", 0.0)
    remarks = [f"Read {size}, with {weights}.", *graph.graph["notes"], advice]
    return scene.with_drawing(from_graph(graph, meaning)), " ".join(remarks).strip()


def assignment(name: str, value: object) -> str:
    """`name = value` as Python. Users' text only ever enters generated code through `repr`."""
    margin = len(name) + 3
    if isinstance(value, dict) and len(repr(value)) > _LONGEST_WRAPPED:
        literal = "{" + ",\n ".join(f"{key!r}: {item!r}" for key, item in value.items()) + "}"
    else:
        literal = pformat(value, width=96 - margin, compact=True, sort_dicts=False)
    return f"{name} = " + literal.replace("\n", "\n" + " " * margin)
