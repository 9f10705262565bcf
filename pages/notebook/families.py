"""A user's family as the pages take one: on a drawing, in its own order of elements."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, TypeVar

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.families.drawn import MAX_ELEMENTS, Drawn, FamilyScene, distinct, family_of
from ..common.families.notation import as_element
from ..common.families.targets import TargetScene, with_targets
from ..common.models.drawn import drawn_columns, feature_label, has_many_states
from ..common.scene.drawing import Drawing, Edge, Node, joined
from .models import drawing_of, numbered, openable
from .subject import Options, node_names

F = TypeVar("F", bound=FamilyScene)
T = TypeVar("T", bound=TargetScene)

_ON_EDGES = {
    mx.SpanningTrees: "trees",
    mx.PerfectMatchings: "perfect-matchings",
    mx.Matchings: "matchings",
    mx.HamiltonianCycles: "cycles",
}
_MOST_TYPED_CHARACTERS = 20_000


def drawn_of(family: Any, options: Options) -> tuple[Drawn, str]:
    """The family on a drawing, which may be empty, and the pages' name for its kind."""
    elements = list(family.elements)
    if len(elements) <= MAX_ELEMENTS:
        if isinstance(family, mx.Configurations) and not has_many_states(family.model):
            drawing, model = drawing_of(family.model, options), numbered(family.model)
            labels = distinct(feature_label(drawing, feature) for feature in model.features)
            return Drawn(drawing, family, labels, *drawn_columns(drawing, model), ""), "model"
        if type(family) is mx.IndependentSets:
            together = family.members.T @ family.members
            pairs = [pair for pair in combinations(range(len(elements)), 2) if not together[pair]]
            drawing = _drawing(elements, pairs, options)
            columns = range(len(elements)), [None] * len(pairs)
            return Drawn(drawing, family, drawing.names, *columns, ""), "independent-sets"
        if type(family) in _ON_EDGES and (drawn := _on_edges(family, options)):
            return drawn, _ON_EDGES[type(family)]
        pairs_only = all(isinstance(e, tuple) and len(e) == 2 for e in elements)
        if pairs_only and options.positions is not None and (drawn := _on_edges(family, options)):
            return drawn, "sets"
    labels = node_names(list(map(getattr(family, "name", _name), elements)))
    return Drawn(Drawing(), family, labels, [], [], ""), "sets"


def has_pictures(drawn: Drawn) -> bool:
    """Whether its members and its polytope can be drawn, and not only its weights."""
    family = drawn.family
    bare = isinstance(family, mx.CountingOracle) or not isinstance(family, mx.Family)
    return not bare and len(drawn.labels) <= MAX_ELEMENTS


def _name(element: Any) -> str:
    return joined(map(str, element)) if isinstance(element, tuple) else str(element)


def _on_edges(family: Any, options: Options) -> Drawn | None:
    """None for parallel edges and loops, which a drawing cannot hold."""
    ends = [element[:2] for element in family.elements]
    index = {node: i for i, node in enumerate(dict.fromkeys(v for pair in ends for v in pair))}
    pairs = [(index[u], index[v]) for u, v in ends]
    if not pairs or len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) < len(pairs):
        return None
    drawing = _drawing(list(index), pairs, options)
    labels = distinct(joined(drawing.nodes[v].name for v in pair) for pair in pairs)
    return Drawn(drawing, family, labels, [None] * len(index), range(len(pairs)), "")


def _drawing(labels: Sequence[Any], pairs: Sequence[tuple[int, int]], options: Options) -> Drawing:
    placed = zip(node_names(labels), options.places(labels, pairs), strict=True)
    return Drawing(tuple(Node(name, x, y) for name, (x, y) in placed), tuple(map(Edge, pairs)))


def with_family(scene: F, drawn: Drawn) -> F:
    """The scene in which the app builds this family, if it can."""
    family = drawn.family
    if isinstance(family, mx.Configurations) and scene.family == "model":
        scene = scene.replace(drawing=openable(drawn.drawing, family.model))
    elif scene.family == "sets":
        if not isinstance(family, mx.Subsets | mx.Configurations | mx.SpanningTrees):
            raise mx.InputError(
                "The app cannot run your counting function. To open a small family there, list "
                "its members with Subsets."
            )
        if not family.members.any(axis=0).all():
            raise mx.InputError("The app's typed subsets have no element that is in no member.")
        words = np.array([as_element(label) for label in drawn.labels])
        sets = "\n".join(" ".join(words[member]) or "{}" for member in family.members)
        if len(sets) > _MOST_TYPED_CHARACTERS:
            raise mx.InputError("This family has too many members for the app's typed subsets.")
        scene = scene.replace(sets=sets)
    family_of(scene)  # Raises if it is past one of the app's limits.
    return scene


def with_marginals(scene: T, drawn: Drawn, marginals: Floats) -> T:
    """`with_family`, and these targets, which the app keeps in an order of its own."""
    scene = with_family(scene, drawn)
    theirs = family_of(scene)
    if scene.family in _ON_EDGES.values():
        order = np.argsort(np.array(theirs.edges))
    else:
        order = np.array([list(drawn.labels).index(label) for label in theirs.labels])
    return with_targets(scene, theirs, marginals[order].round(12))
