"""What a graph file lists, and the undirected graph that it becomes."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import networkx as nx

from ..errors import InputError, check_limit, counted, quoted

MAX_NODES = 100_000
MAX_EDGES = 250_000
MAX_NAME_LENGTH = 1000

Arcs = dict[tuple[str, str], list[float | None]]


def check_graph_size(nodes: int, edges: int) -> None:
    check_limit("Nodes", nodes, MAX_NODES, "Use a part of the graph.")
    check_limit("Edges", edges, MAX_EDGES, "Use a part of the graph.")


@dataclass
class Listing:
    """Nodes with their attributes, and edges (u, v, weight or None), as a file has them.

    `parallel` is what the format means by a repeated edge. `about` becomes `graph.graph`.
    """

    nodes: dict[str, dict[str, Any]] = field(default_factory=dict)
    edges: list[tuple[str, str, float | None]] = field(default_factory=list)
    directed: bool = False
    notes: list[str] = field(default_factory=list)
    parallel: str | None = None
    about: dict[str, Any] = field(default_factory=dict)

    def keep_loops_as_node_weights(self) -> None:
        loops = [(u, weight) for u, v, weight in self.edges if u == v and weight is not None]
        self.edges = [(u, v, weight) for u, v, weight in self.edges if u != v or weight is None]
        for node, weight in loops:
            self.nodes[node]["weight"] = self.nodes[node].get("weight", 0.0) + weight
        if loops:
            self.notes.append(f"Node weights are from {counted(len(loops), 'diagonal term')}.")

    def graph(self, parallel: str | None = None) -> nx.Graph:
        """The graph without directions and self-loops, with a note on each change."""
        check_graph_size(len(self.nodes), len(self.edges))
        if not self.nodes:
            raise InputError("The file lists no nodes.")
        longest = max(map(len, self.nodes))
        check_limit("Characters in a name", longest, MAX_NAME_LENGTH, "Use shorter names.")
        # An accented letter can be typed as one character or as two.
        names = {name: unicodedata.normalize("NFC", name) for name in self.nodes}
        arcs: Arcs = defaultdict(list)
        for u, v, weight in self.edges:
            u, v = names[u], names[v]
            if u != v:
                arcs[u, v].append(weight)
        notes = list(self.notes)
        if self.directed:
            notes.append("The file is directed. Directions were dropped.")
        if loops := len(self.edges) - sum(map(len, arcs.values())):
            notes.append(f"Removed {counted(loops, 'self-loop')}.")
        edges = _undirected(arcs, parallel or self.parallel, notes)
        multiple = any(len(weights) > 1 for weights in edges.values())
        graph = (nx.MultiGraph if multiple else nx.Graph)(notes=notes, **self.about)
        graph.add_nodes_from((names[name], fields) for name, fields in self.nodes.items())
        for (u, v), weights in edges.items():
            for key, weight in enumerate(weights):
                ends = (u, v, key) if multiple else (u, v)
                graph.add_edge(*ends, **{} if weight is None else {"weight": weight})
        notes += _remarks(graph, edges)
        return graph


def _undirected(arcs: Arcs, parallel: str | None, notes: list[str]) -> Arcs:
    """Unless `parallel` says otherwise, `u v` and `v u` are one edge, and `u v` twice is two."""
    edges: Arcs = {}
    merged = averaged = 0
    for (u, v), forth in arcs.items():
        back = arcs.get((v, u), [])
        if back and (v, u) in edges:
            continue
        if parallel == "keep" or not (parallel or back):
            edges[u, v] = forth + back if back else forth
            continue
        pairs = (forth[k : k + 1] + back[k : k + 1] for k in range(max(len(forth), len(back))))
        groups = [forth + back] if parallel else list(pairs)
        edges[u, v] = [_combined(group, parallel == "sum") for group in groups]
        merged += sum(len(group) > 1 for group in groups)
        averaged += sum(len({*group} - {None}) > 1 for group in groups)
    if merged and parallel == "sum":
        notes.append(f"Added up the weights of {counted(merged, 'repeated edge')}.")
    elif merged:
        notes.append(f"Kept one copy of {counted(merged, 'edge')} repeated in either direction.")
        if averaged:
            notes.append(f"Took the mean of the differing weights of {counted(averaged, 'edge')}.")
    if several := sum(len(weights) > 1 for weights in edges.values()):
        notes.append(f"Kept the parallel edges between {counted(several, 'pair')} of nodes.")
    return edges


def _combined(weights: list[float | None], add: bool) -> float | None:
    if len(weights) == 1:
        return weights[0]
    if add:
        total = sum(1.0 if weight is None else weight for weight in weights)
        if math.isinf(total):
            raise InputError("The weights of a repeated edge add up to more than 1e308.")
        return total
    given = [weight for weight in weights if weight is not None]
    return sum(w / len(given) for w in given) if len({*given}) > 1 else next(iter(given), None)


def _remarks(graph: nx.Graph, edges: Arcs) -> Iterator[str]:
    weights = list(chain.from_iterable(edges.values()))
    if 0 < (bare := weights.count(None)) < len(weights):
        yield f"The file gives no weight for {counted(bare, 'edge')}."
    spellings = Counter(unicodedata.normalize("NFKC", n).casefold().strip(".") for n in graph)
    if alike := [name for name, count in spellings.items() if count > 1 and len(name) > 1]:
        yield f"Different spellings of {quoted(alike[0])} are separate nodes."
