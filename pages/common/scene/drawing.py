"""What the editor holds: named nodes, and edges or hyperedges between them."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations, count
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import force_setattr, replace

from maxent_core.errors import InputError, check_limit

MAX_NODES = 1_000
MAX_EDGES = 5_000
MAX_EDGE_SIZE = 10
MAX_STATES = 8
MAX_TABLE = 1_024  # the product of an edge's numbers of states
MAX_ENTRIES = 50_000  # in all the edges that are tables
MAX_NAME_LENGTH = 100
MAX_FILE_CHARACTERS = 3_000_000


EMPTY = (
    "The drawing is empty. Start where it says “Click here”: at the side, or under Drawing on a "
    "phone."
)

Meaning = Literal["weights", "ising", "maxcut"]
Coordinate = Annotated[float, Meta(ge=-4, le=5)]
Number = Annotated[float, Meta(ge=-1e308, le=1e308)]
Entries = tuple[Number | None, ...]  # None forbids
FORBIDDEN = "x"
# scene/tables.py says what each kind scores.
EdgeKind = Literal[
    "plain", "potts", "table", "must differ", "must agree", "at most one", "at least one"
]
NodeId = Annotated[int, Meta(ge=0, le=10**15)]
NEW = -1  # the id of a node that no drawing has numbered yet

# The weights of a new node and a new edge. Each pair makes an odd cycle frustrated.
FRESH_WEIGHTS: dict[Meaning, tuple[float, float]] = {
    "weights": (1.0, -1.0),
    "ising": (0.0, -1.0),
    "maxcut": (0.0, 1.0),
}


class Node(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """The canvas shows the unit square, with y pointing down.

    Settings refer to a node by its `id`, which lasts through every edit and is never used again.
    A node has one state for each of its `scores`. With none, it has two states and a `weight`.
    """

    name: str
    x: Coordinate
    y: Coordinate
    weight: Number = FRESH_WEIGHTS["weights"][0]
    id: Annotated[int, Meta(ge=NEW, le=10**15)] = NEW
    scores: Entries = ()
    fixed: Annotated[int, Meta(ge=0)] | None = None

    @property
    def states(self) -> int:
        return len(self.scores) or 2


class Edge(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """`nodes` are positions in the list of nodes. `target` is the marginal asked of the edge.

    Only the kind "table" has a `table`, in which the last node's state changes fastest.
    """

    nodes: tuple[int, ...]
    weight: Number = FRESH_WEIGHTS["weights"][1]
    target: Number | None = None
    kind: EdgeKind = "plain"
    table: Entries = ()

    @property
    def is_rule(self) -> bool:
        return self.kind not in ("plain", "potts", "table")


class File(Struct, frozen=True, forbid_unknown_fields=True):
    """An uploaded file. `extra` is the text of its companion, such as a model's evidence."""

    name: str
    text: str
    extra: str = ""
    decimal: Literal[".", ","] | None = None  # the user's answer, if a number had two readings

    def __post_init__(self) -> None:
        size = len(self.text) + len(self.extra)
        check_limit("Characters in a file", size, MAX_FILE_CHARACTERS, _USE_PYTHON)


class Drawing(Struct, frozen=True, forbid_unknown_fields=True):
    """With a `file`, that file is the problem, and the nodes and edges only picture it.

    New nodes are numbered from `next_id`. Alter a drawing with `replace`, which carries that on.
    """

    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    meaning: Meaning = "weights"
    file: File | None = None
    typed: Annotated[int, Meta(ge=0)] | None = None  # the edge whose target was typed last
    next_id: NodeId = 0

    def __post_init__(self) -> None:
        check_drawable(len(self.nodes), len(self.edges))
        self._number_new_nodes()
        if len(set(self.ids)) < len(self.nodes):
            raise InputError("Two nodes have the same id.")
        for name in self.names:
            check_limit("Characters in a name", len(name), MAX_NAME_LENGTH, "Shorten it.")
            if not name.strip() or not name.isprintable():
                raise InputError(f"The name {name!r} is blank or has a control character.")
        if len(set(self.names)) < len(self.nodes):
            raise InputError("Two nodes have the same name.")
        for ends in (edge.nodes for edge in self.edges):
            check_limit("Nodes in a hyperedge", len(ends), MAX_EDGE_SIZE, "Split it.")
            if len(set(ends)) < max(2, len(ends)) or min(ends) < 0 or max(ends) >= len(self.nodes):
                raise InputError("An edge must join two or more different nodes of the drawing.")
        if len({frozenset(edge.nodes) for edge in self.edges}) < len(self.edges):
            raise InputError("Two edges join the same nodes.")
        if not self.is_plain:
            self._check_tables()

    def _check_tables(self) -> None:
        for node in self.nodes:
            check_node(node)
        entries = sum(len(edge.table) for edge in self.edges)
        check_limit("Entries in a drawing's tables", entries, MAX_ENTRIES, _USE_PYTHON)
        for edge in self.edges:
            check_table(shape := self.shape(edge))
            if len(edge.table) != (size := math.prod(shape) if edge.kind == "table" else 0):
                label = joined(self.nodes[end].name for end in edge.nodes)
                raise InputError(f"The table on {label} needs {size} entries.")

    def shape(self, edge: Edge) -> tuple[int, ...]:
        return tuple(self.nodes[end].states for end in edge.nodes)

    @property
    def is_plain(self) -> bool:
        """Whether each node and edge has one weight and no more, so that a graph can hold it."""
        return not (
            self.file
            or any(node.scores or node.fixed is not None for node in self.nodes)
            or any(edge.kind != "plain" or edge.table for edge in self.edges)
        )

    def _number_new_nodes(self) -> None:
        unused = count(max(self.next_id, max(self.ids, default=NEW) + 1))
        nodes = [replace(node, id=next(unused)) if node.id == NEW else node for node in self.nodes]
        force_setattr(self, "nodes", tuple(nodes))
        force_setattr(self, "next_id", next(unused))

    @property
    def ids(self) -> list[int]:
        return [node.id for node in self.nodes]

    def holds(self, ids: Iterable[int]) -> bool:
        """Whether none of these nodes has been deleted. Those of a file never are."""
        return bool(self.file) or set(ids) <= set(self.ids)

    def joined_pairs(self) -> set[frozenset[int]]:
        """The ids of every two nodes that share an edge or a hyperedge."""
        ids = self.ids
        pairs = (pair for edge in self.edges for pair in combinations(edge.nodes, 2))
        return {frozenset((ids[u], ids[v])) for u, v in pairs}

    @property
    def names(self) -> list[str]:
        return [node.name for node in self.nodes]


_USE_PYTHON = "Use maxent_core from Python for larger problems."


def check_drawable(nodes: int, edges: int) -> None:
    check_limit("Nodes in a drawing", nodes, MAX_NODES, _USE_PYTHON)
    check_limit("Edges in a drawing", edges, MAX_EDGES, _USE_PYTHON)


def check_states(count: int) -> None:
    check_limit("States of a drawn node", count, MAX_STATES, _USE_PYTHON)
    if count < 2:
        raise InputError("A node has at least two states. To leave it only one, fix it.")


def check_node(node: Node) -> None:
    check_states(node.states)
    if (node.fixed or 0) >= node.states:
        raise InputError(
            f"{node.name} cannot be fixed to {node.fixed}: its states are 0 to {node.states - 1}."
        )


def check_table(shape: Sequence[int]) -> None:
    check_limit("Joint states of an edge's nodes", math.prod(shape), MAX_TABLE, "Split it.")


def joined(names: Iterable[str]) -> str:
    """The label of an edge or a group of nodes: "ab" from single letters, else "u1–u2"."""
    names = list(names)
    return ("" if all(len(name) == 1 and name.isalpha() for name in names) else "–").join(names)


def letter_name(index: int) -> str:
    """a to z, then a1 to z1, and so on, as the editor names new nodes."""
    return chr(ord("a") + index % 26) + (str(index // 26) if index >= 26 else "")
