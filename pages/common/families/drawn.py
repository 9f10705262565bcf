"""What Singh's pages share: a drawing as a family of subsets, as Python, and shaded by a vector."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar, cast

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.errors import check_limit

from ..display.motion import Positions, each
from ..display.show import Paint, Show
from ..models.conflicts import conflict_hint
from ..models.drawn import drawn_columns, feature_label, has_many_states, model_code, model_of
from ..models.graphs import assignment
from ..models.opening import is_model
from ..models.uai import load_model
from ..scene.drawing import EMPTY, MAX_NAME_LENGTH, Drawing, File, joined
from ..scene.graphs import to_graph
from ..scene.scene import LASTING, Action, Mode, Scene, setting
from .anchors import Anchors, anchored, renaming
from .notation import elements_in, parse_sets, renamed_sets

MAX_ELEMENTS = 200
MAX_MATCHED_NODES = 24
MAX_JUNCTION_STATES = 2_000

SETTING_OFFERS: dict[str, dict[str, Any]] = {
    "model": {"family": "model"},
    "patient": {"patient": True},
}

_USE_PYTHON = "Use a smaller drawing, or maxent_core from Python."
_ON_GRAPHS: dict[str, Callable[[Any], mx.Family]] = {
    "trees": mx.SpanningTrees,
    "perfect-matchings": mx.PerfectMatchings,
    "matchings": mx.Matchings,
    "independent-sets": mx.IndependentSets,
    "cycles": mx.HamiltonianCycles,
}


class FamilyScene(Scene, frozen=True):
    # The subsets outlast their drawing, and then find their nodes by name again.
    drawing_scopes = dict.fromkeys(["family", "sets"], LASTING) | {"set_nodes": "sets"}

    family: Annotated[
        Literal[
            "trees", "perfect-matchings", "matchings", "independent-sets", "cycles", "sets", "model"
        ],
        setting(
            "Family",
            "The subsets to choose among. A graphical model has one for each state: the nodes and "
            "edges that are all on.",
            labels={
                "trees": "Spanning trees",
                "perfect-matchings": "Perfect matchings",
                "matchings": "All matchings",
                "independent-sets": "Independent sets",
                "cycles": "Hamiltonian cycles",
                "sets": "Typed subsets",
                "model": "Graphical model",
            },
        ),
    ] = "trees"
    sets: Annotated[
        str,
        setting(
            "Subsets",
            "One set a line, or each in brackets; {} is the empty set. An element named like a "
            "node or an edge of the drawing is shown there.",
            widget="area",
            placeholder="a b\nb c\n{}",
            max_length=20_000,
        ),
    ] = "{}\na\nb\nc\na b\nb c"
    set_nodes: Anchors = ()

    def surviving(self) -> dict[str, Any]:
        sets = renamed_sets(self.sets, self._renamed_elements())
        return {"sets": sets, "set_nodes": anchored(elements_in(sets), self.drawing)}

    def _renamed_elements(self) -> dict[str, str]:
        return renaming(elements_in(self.sets), self.set_nodes, self.drawing)

    @property
    def mode(self) -> Mode:  # type: ignore[override]
        return "plain"


F = TypeVar("F", bound=FamilyScene)


@dataclass(frozen=True)
class Drawn:
    """A family on a drawing. Every vector follows `labels`, which are distinct.

    `nodes` and `edges` give the element that each drawn item stands for, if any. `code` is Python
    that imports `mx` and makes `family`.
    """

    drawing: Drawing
    family: mx.Family
    labels: Sequence[str]
    nodes: Sequence[int | None]
    edges: Sequence[int | None]
    code: str

    def paint(self, vectors: Floats, at: Positions = None, **more: Any) -> Paint:
        """The drawing shaded by one vector, or by one row a step."""

        def shades(columns: Sequence[int | None]) -> Any:
            picked = _spread(vectors, columns)
            return picked if picked is None or picked.ndim == 1 else each(picked, at)

        ruled = isinstance(self.family, mx.Configurations)
        return Paint(nodes=shades(self.nodes), edges=shades(self.edges), ruled=ruled, **more)

    def aims(self, targets: Floats) -> dict[str, Any]:
        """The fields of a Paint that write targets on the drawing."""
        return {
            "targets": _spread(targets, self.edges),
            "node_targets": _spread(targets, self.nodes),
        }

    def member(self, indicator: Any) -> str:
        """A member's label, such as "ab bc", or a model's state "011" as on Johnson's pages."""
        if isinstance(self.family, mx.Configurations):
            return "".join(str(round(x)) for x in 1.0 * indicator[: len(self.nodes)])
        return " ".join(self.labels[e] for e in np.flatnonzero(indicator).tolist()) or "∅"

    def by_element(self, name: str, rows: Floats) -> dict[str, Floats]:
        """CSV columns, one for each element."""
        return {f"{name}({e})": column for e, column in zip(self.labels, rows.T, strict=True)}


def standing_for(columns: Sequence[int | None], chosen: Floats) -> list[int]:
    """The drawn items whose elements are not 0 in `chosen`."""
    return [i for i, e in enumerate(columns) if e is not None and chosen[e]]


def _spread(vectors: Floats, columns: Sequence[int | None]) -> Floats | None:
    """The entries that drawn items stand for, with NaN for the others; None if none does."""
    if all(column is None for column in columns):
        return None
    picked = np.asarray(vectors, dtype=float)[..., [column or 0 for column in columns]]
    return np.where([column is None for column in columns], np.nan, picked.round(4) + 0.0)


def nouns_of(scene: FamilyScene) -> tuple[str, str]:
    """What the members are called, and what one element is, before the family is built."""
    members = {"trees": "spanning trees", "cycles": "Hamiltonian cycles", "model": "states"}
    element = {"independent-sets": "node", "sets": "element", "model": "node and edge"}
    return members.get(scene.family, scene.family.replace("-", " ")), element.get(
        scene.family, "edge"
    )


def family_of(scene: FamilyScene) -> Drawn:
    if scene.family == "sets":
        return _typed(scene.drawing, scene.sets)
    if scene.family == "model":
        return _configurations(scene.drawing)
    drawing, on_nodes = scene.drawing, scene.family == "independent-sets"
    if not drawing.nodes:
        raise mx.InputError(EMPTY)
    if not drawing.edges and not on_nodes:
        raise mx.InputError("The drawing has no edge. Click two nodes to join them.")
    if _hyperedges(scene):
        raise mx.InputError(
            "This family needs a plain graph, and the drawing has a hyperedge. A graphical model "
            "can use it."
        )
    check_limit("Nodes", len(drawing.nodes), MAX_ELEMENTS, _USE_PYTHON)
    check_limit("Edges", len(drawing.edges), MAX_ELEMENTS, _USE_PYTHON)
    if scene.family == "perfect-matchings":
        check_limit("Nodes to match", len(drawing.nodes), MAX_MATCHED_NODES, _USE_PYTHON)
    graph = to_graph(drawing)
    family = _ON_GRAPHS[scene.family](graph)
    code = f"""import networkx as nx

import maxent_core as mx

{assignment("nodes", drawing.names)}
{assignment("edges", list(graph.edges))}
graph = nx.empty_graph(nodes)
graph.add_edges_from(edges)
family = mx.{type(family).__name__}(graph)"""
    if on_nodes:
        nodes = range(len(drawing.nodes))
        return Drawn(drawing, family, drawing.names, nodes, [None] * len(drawing.edges), code)
    edges = np.argsort([graph.edges[edge]["index"] for edge in family.elements]).tolist()
    labels = distinct(map(joined, family.elements))
    return Drawn(drawing, family, labels, [None] * len(drawing.nodes), edges, code)


def _hyperedges(scene: FamilyScene) -> list[int]:
    """Those that the scene's family cannot use."""
    edges = scene.drawing.edges if scene.family in _ON_GRAPHS else ()
    return [i for i, edge in enumerate(edges) if len(edge.nodes) > 2]


def _configurations(drawing: Drawing) -> Drawn:
    if conflict := conflict_hint(drawing):
        raise mx.InputError(f"{conflict.notes[0]} Rules are edited on Paths.")
    model = model_of(drawing)
    if has_many_states(model):
        node = int(np.argmax(model.sizes))
        raise mx.InputError(
            f"Node {feature_label(drawing, [node])} has {model.sizes[node]} states, but here each "
            "node is either in a set or out of it. Choose another family, which uses only the "
            "graph, or see this model on Paths."
        )
    check_limit("Nodes, edges and their subsets", len(model.features), MAX_ELEMENTS, _USE_PYTHON)
    labels = distinct(feature_label(drawing, feature) for feature in model.features)
    code = f"{model_code(drawing)}\nfamily = mx.Configurations(model)"
    family = mx.Configurations(model)
    if on_junction_tree(family):
        check_limit(
            "States of the junction tree", family.row_cost, MAX_JUNCTION_STATES, _USE_PYTHON
        )
    return Drawn(drawing, family, labels, *drawn_columns(drawing, model), code)


def on_junction_tree(family: mx.Family) -> bool:
    """Whether it is a model with too many states to list."""
    return isinstance(family, mx.Configurations) and not isinstance(family, mx.Subsets)


def _typed(drawing: Drawing, text: str) -> Drawn:
    sets = parse_sets(text)
    labels = list(dict.fromkeys(element for member in sets for element in member))
    if not labels:
        raise mx.InputError("Type some subsets under Settings, one a line, such as “a b”.")
    check_limit("Elements", len(labels), MAX_ELEMENTS, _USE_PYTHON)
    check_limit("Characters in a name", max(map(len, labels)), MAX_NAME_LENGTH, "Shorten it.")
    column, names = {label: e for e, label in enumerate(labels)}, drawing.names
    ends = [[names[end] for end in edge.nodes] for edge in drawing.edges]
    edges = [column.get(joined(pair), column.get(joined(pair[::-1]))) for pair in ends]
    code = f"""import maxent_core as mx

{assignment("elements", labels)}
{assignment("sets", sets)}
family = mx.Subsets(sets, elements)"""
    return Drawn(drawing, mx.Subsets(sets, labels), labels, [*map(column.get, names)], edges, code)


def distinct(labels: Iterable[str]) -> list[str]:
    """The edge between a and b must not be taken for a node called ab."""
    found: list[str] = []
    for label in labels:
        while label in found:
            label += "′"
        found.append(label)
    return found


def load_family(scene: F, files: Sequence[File]) -> tuple[F, str]:
    """Open a graph, or a UAI model as the family of its states."""
    opened, remark = load_model(scene, files)
    return cast(F, opened.replace(family="model") if any(map(is_model, files)) else opened), remark


def hint(scene: FamilyScene, error: mx.InputError) -> Show:
    """The error as a hint, with the nodes that it names marked."""
    at_fault = set(getattr(error, "nodes", ()))  # names, or a model's variables
    marked = [i for i, name in enumerate(scene.drawing.names) if at_fault & {i, name}]
    hyperedges = _hyperedges(scene)
    return Show(
        notes=[str(error)],
        offers={"model": "Use the graphical model"} if hyperedges else {},
        paint=Paint(marked_nodes=marked, marked_edges=hyperedges),
    )


def take_offer(scene: F, action: Action) -> F:
    """Answer an offer that only changes a setting."""
    return scene.replace(**SETTING_OFFERS.get(action.name, {}))


def same_size(family: mx.Family) -> bool:
    """Whether all members have as many elements, so that a common factor of the weights cancels."""
    return bool(abs(family.polytope.along(np.ones(len(family.elements)))).max(initial=0) < 1e-9)
