"""What Johnson's pages share: a drawing as a binary model, as Python, and shaded by marginals."""

from collections.abc import Sequence
from itertools import combinations

import networkx as nx
import numpy as np
from msgspec.structs import replace

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from maxent_core.errors import check_limit

from ..display.motion import each
from ..display.show import Paint
from ..display.text import counted
from ..scene.drawing import MAX_EDGES, MAX_NODES, Drawing, Edge, File, Node, joined
from ..scene.graphs import layout, to_graph
from ..scene.scene import Scene
from .graphs import GRAPH_FILES, assignment, load_graph
from .opening import is_model

MAX_WEIGHT = 1e9
MODEL_FILES = f"{GRAPH_FILES}, a UAI model (with its evidence file)"

_MOST_SHADES = 25_000


def model_of(drawing: Drawing) -> mx.Model:
    """Variable i is the drawing's node i."""
    if drawing.file:
        return _binary(mx.parse_uai(drawing.file.text, drawing.file.extra or None))
    if not drawing.nodes:
        raise mx.InputError("The drawing is empty. Click on it to add a node.")
    theta: dict[tuple[int, ...], float] = {(i,): n.weight for i, n in enumerate(drawing.nodes)}
    theta |= {edge.nodes: edge.weight for edge in drawing.edges}
    largest = max(map(abs, theta.values()))
    check_limit("Size of a weight", largest, MAX_WEIGHT, "Divide every weight by the same number.")
    if drawing.meaning == "weights":
        return mx.Model(theta, names=drawing.names)
    graph = nx.convert_node_labels_to_integers(to_graph(drawing))
    ising = drawing.meaning == "ising"
    model = mx.ising_model(graph, field="weight") if ising else mx.max_cut_model(graph)
    return mx.Model(
        dict(zip(model.features, model.theta, strict=True)), model.constant, names=drawing.names
    )


def _binary(model: mx.Model) -> mx.Model:
    for variable, states in model.states.items():
        if states > 2:
            raise mx.InputError(
                f"Variable {variable} has {states} states, but this page shows only binary models. "
                "In Python, maxent_core.read_uai opens this file."
            )
    return model


def model_code(drawing: Drawing) -> str:
    """Python that imports `mx` and makes `model`."""
    lines = ["import maxent_core as mx", ""]
    if drawing.file:
        lines += [assignment("text", drawing.file.text), assignment("evidence", drawing.file.extra)]
        return "\n".join([*lines, "model = mx.parse_uai(text, evidence or None)"])
    model = model_of(drawing)
    lines += [
        assignment("names", drawing.names),
        assignment("theta", dict(zip(model.features, model.theta.tolist(), strict=True))),
        f"model = mx.Model(theta, constant={model.constant!r}, names=names)",
    ]
    return "\n".join(lines)


def load_model(scene: Scene, files: Sequence[File]) -> tuple[Scene, str]:
    """A UAI model with its evidence, evidence for the model already open, or any graph file."""
    evidence = [file for file in files if file.name.lower().endswith(".evid")]
    rest = [file for file in files if file not in evidence]
    models = [file for file in rest if is_model(file)]
    if not models and not evidence:
        return load_graph(scene, files)
    source = models[0] if models else scene.drawing.file
    evidence += [file for file in rest if file is not source]
    if source is None or len(evidence) > 1 or len(models) > 1:
        raise mx.InputError("Open one UAI model, with at most one evidence file.")
    file = File(source.name, source.text, evidence[0].text if evidence else "")
    model = model_of(Drawing(file=file))
    remark = f"Read {counted(len(model.variables), 'variable')} from {file.name}"
    remark += f", with the evidence in {evidence[0].name}." if evidence else ", with no evidence."
    return scene.with_drawing(
        replace(_picture_of(file, model), meaning=scene.drawing.meaning)
    ), remark


def _picture_of(file: File, model: mx.Model) -> Drawing:
    """The file with its variables and the pairs that interact, if they are few enough to draw."""
    pairs = [feature for feature in model.features if len(feature) == 2]
    if len(model.variables) > MAX_NODES or len(pairs) > MAX_EDGES:
        return Drawing(file=file)
    graph = nx.Graph(pairs)
    graph.add_nodes_from(model.variables)
    places = layout(graph)
    nodes = tuple(Node(str(v), *places[v], 0.0) for v in model.variables)
    return Drawing(nodes, tuple(Edge(pair, 1.0) for pair in pairs), file=file)


def feature_label(drawing: Drawing, feature: Sequence[int]) -> str:
    return joined(drawing.nodes[v].name if drawing.nodes else str(v) for v in feature)


def cycle_label(drawing: Drawing, cycle: Sequence[int]) -> str:
    """From its first node, toward the earlier of that node's neighbours."""
    nodes = np.roll(cycle, -np.argmin(cycle)).tolist()
    label = "–".join(feature_label(drawing, [v]) for v in min(nodes, nodes[:1] + nodes[:0:-1]))
    return f"the cycle {label}" if len(label) <= 20 else f"a cycle of {len(nodes)} nodes"


def drawn_columns(drawing: Drawing, model: mx.Model) -> tuple[list[int], list[int]]:
    """The feature of each drawn node, and of each drawn edge."""
    column = {feature: i for i, feature in enumerate(model.features)}
    nodes = [column[(v,)] for v in range(len(drawing.nodes))]
    return nodes, [column[tuple(sorted(edge.nodes))] for edge in drawing.edges]


def shaded(
    drawing: Drawing, model: mx.Model, moments: Floats, legend: str, at: Integers | None = None
) -> Paint:
    """The drawing shaded by row `at[step]` of `moments`; if they are many, by every few rows."""
    stride, steps = 1 + moments.size // _MOST_SHADES, np.arange(len(moments))
    rows = np.union1d(steps[::stride], steps[-1])
    latest = np.searchsorted(rows, steps if at is None else at, side="right") - 1
    nodes, edges = (
        each(moments[rows][:, c].round(4), latest) for c in drawn_columns(drawing, model)
    )
    if stride > 1:
        legend += f" Shaded every {stride} steps."
    return Paint(nodes=nodes, edges=edges, numbers=True, legend=legend)


def cycle_marks(drawing: Drawing, cycle: Sequence[int]) -> list[int]:
    """The drawn edges that a cycle of variables runs along."""
    sides = {frozenset(pair) for pair in zip(cycle, np.roll(cycle, 1).tolist(), strict=True)}
    return [
        i
        for i, edge in enumerate(drawing.edges)
        if any(frozenset(pair) in sides for pair in combinations(edge.nodes, 2))
    ]
