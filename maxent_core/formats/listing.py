"""What a graph file lists, and the simple undirected graph that it becomes."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import networkx as nx

from ..errors import InputError, check_limit, quoted

MAX_NODES = 100_000
MAX_EDGES = 250_000
MAX_NAME_LENGTH = 1000


def check_graph_size(nodes: int, edges: int) -> None:
    check_limit("Nodes", nodes, MAX_NODES, "Use a part of the graph.")
    check_limit("Edges", edges, MAX_EDGES, "Use a part of the graph.")


def counted(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'s' * (amount != 1)}"


@dataclass
class Listing:
    """Nodes with their attributes, and edges (u, v, weight or None), as a file has them."""

    nodes: dict[str, dict[str, Any]] = field(default_factory=dict)
    edges: list[tuple[str, str, float | None]] = field(default_factory=list)
    directed: bool = False
    notes: list[str] = field(default_factory=list)

    def simplified(self) -> nx.Graph:
        """The graph without directions, self-loops and repeats, with a note on each change."""
        check_graph_size(len(self.nodes), len(self.edges))
        if not self.nodes:
            raise InputError("The file lists no nodes.")
        longest = max(map(len, self.nodes))
        check_limit("Characters in a name", longest, MAX_NAME_LENGTH, "Use shorter names.")
        # An accented letter can be typed as one character or as two.
        names = {name: unicodedata.normalize("NFC", name) for name in self.nodes}
        edges = [(names[u], names[v], weight) for u, v, weight in self.edges]
        weights: defaultdict[tuple[str, str], list[float | None]] = defaultdict(list)
        for u, v, weight in edges:
            if u != v:
                weights[(v, u) if (v, u) in weights else (u, v)].append(weight)
        graph = nx.Graph(notes=list(self.notes))
        graph.add_nodes_from((names[name], fields) for name, fields in self.nodes.items())
        averaged = 0
        for (u, v), listed in weights.items():
            given = [weight for weight in listed if weight is not None]
            if len(set(given)) > 1:
                averaged += 1
                given = [sum(weight / len(given) for weight in given)]
            graph.add_edge(u, v, **{"weight": given[0]} if given else {})

        notes = graph.graph["notes"]
        if self.directed:
            notes.append("The file is directed. Directions were dropped.")
        if loops := sum(u == v for u, v, _ in edges):
            notes.append(f"Removed {counted(loops, 'self-loop')}.")
        if repeated := sum(len(listed) > 1 for listed in weights.values()):
            notes.append(
                f"Kept one copy of {counted(repeated, 'edge')} repeated in either direction."
            )
        if averaged:
            notes.append(f"Took the mean of the differing weights of {counted(averaged, 'edge')}.")
        bare = sum(weight is None for *_, weight in graph.edges(data="weight"))
        if 0 < bare < len(weights):
            notes.append(f"The file gives no weight for {counted(bare, 'edge')}.")
        spellings = Counter(unicodedata.normalize("NFKC", n).casefold().strip(".") for n in graph)
        if alike := [name for name, count in spellings.items() if count > 1 and len(name) > 1]:
            notes.append(f"Different spellings of {quoted(alike[0])} are separate nodes.")
        return graph
