"""Opening a UAI model: a small one as a drawing to edit, and a large one locked to its file."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import networkx as nx
import numpy as np
from msgspec.structs import replace

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.formats.uai import parse_evidence, parse_tables

from ..display.text import counted
from ..scene.drawing import MAX_EDGES, MAX_NODES, MAX_STATES, Drawing, Edge, File, Meaning, Node
from ..scene.graphs import layout
from ..scene.scene import Scene
from ..scene.tables import edge_scoring, node_scoring
from .drawn import MAX_WEIGHT, model_of
from .graphs import GRAPH_FILES, load_graph
from .opening import is_model

MODEL_FILES = f"{GRAPH_FILES}, a UAI model (with its evidence file)"
MOST_EDITABLE_VARIABLES = 30
MOST_EDITABLE_ENTRIES = 1_000

Tables = Mapping[tuple[int, ...], Floats]


def load_model(scene: Scene, files: Sequence[File]) -> tuple[Scene, str]:
    """A UAI model with its evidence, evidence for the model already open, or any graph file."""
    evidence = [file for file in files if file.name.lower().endswith(".evid")]
    rest = [file for file in files if file not in evidence]
    models = [file for file in rest if is_model(file)]
    if not models and not evidence:
        return load_graph(scene, files)
    drawing = scene.drawing
    source = models[0] if models else drawing.file
    evidence += [file for file in rest if file is not source]
    if not (source or drawing.nodes) or len(evidence) > 1 or len(models) > 1:
        raise mx.InputError("Open one UAI model, with at most one evidence file.")
    if source is None:
        remark = f"Fixed the nodes that {evidence[0].name} observes, counting the first as 0."
        return scene.replace(drawing=_observed(drawing, evidence[0].text)), remark
    file = File(source.name, source.text, evidence[0].text if evidence else "")
    model = model_of(Drawing(file=file))
    remark = f"Read {counted(len(model.variables), 'variable')} from {file.name}"
    remark += f", with the evidence in {evidence[0].name}." if evidence else ", with no evidence."
    if editable := _editable(file, model, drawing.meaning):
        return scene.with_drawing(editable), f"{remark} Scores are the logarithms of its entries."
    return scene.with_drawing(replace(_picture_of(file, model), meaning=drawing.meaning)), remark


def _observed(drawing: Drawing, evidence: str) -> Drawing:
    seen = parse_evidence(evidence, [node.states for node in drawing.nodes])
    nodes = (replace(node, fixed=seen.get(i)) for i, node in enumerate(drawing.nodes))
    return replace(drawing, nodes=tuple(nodes))


def _editable(file: File, model: mx.Model, meaning: Meaning) -> Drawing | None:
    """The file's own tables on nodes and edges, if it is small enough to edit by hand."""
    counts = model.states.values()
    if len(counts) > MOST_EDITABLE_VARIABLES or not 2 <= min(counts) <= max(counts) <= MAX_STATES:
        return None
    tables = _merged(parse_tables(file.text)[1])
    entries = np.concatenate([table.ravel() for table in tables.values()])
    if len(entries) > MOST_EDITABLE_ENTRIES or abs(entries[entries > -np.inf]).max() > MAX_WEIGHT:
        return None
    nodes = [
        node_scoring(node, tables[v,], meaning) for v, node in enumerate(_nodes(model, [*tables]))
    ]
    edges = [edge_scoring(ends, table, meaning) for ends, table in tables.items() if ends[1:]]
    return _observed(Drawing(tuple(nodes), tuple(edges), meaning), file.extra)


def _merged(factors: Sequence[tuple[tuple[int, ...], Floats]]) -> Tables:
    """One table for each set of variables. A constant goes to the first variable."""
    tables: dict[tuple[int, ...], Floats] = {}
    orders: dict[frozenset[int], tuple[int, ...]] = {}
    for scope, table in factors:
        ends = orders.setdefault(frozenset(scope), scope) or (0,)
        tables[ends] = tables.get(ends, 0.0) + table.transpose(
            [scope.index(v) for v in ends if v in scope]
        )
    # A weight of 2 that was saved as e² comes back as 2.
    tidy = np.vectorize(lambda entry: float(f"{entry:.15g}"))
    return {ends: tidy(table) for ends, table in tables.items()}


def _picture_of(file: File, model: mx.Model) -> Drawing:
    """The file with its variables and the pairs that interact, if they are few enough to draw."""
    pairs = [scope for scope in model.scopes if len(scope) == 2]
    if len(model.variables) > MAX_NODES or len(pairs) > MAX_EDGES:
        return Drawing(file=file)
    return Drawing(_nodes(model, pairs), tuple(Edge(pair, 1.0) for pair in pairs), file=file)


def _nodes(model: mx.Model, scopes: Sequence[tuple[int, ...]]) -> tuple[Node, ...]:
    graph = nx.Graph([pair for scope in scopes for pair in combinations(scope, 2)])
    graph.add_nodes_from(model.variables)
    places = layout(graph)
    return tuple(Node(str(v), *places[v], 0.0) for v in model.variables)
