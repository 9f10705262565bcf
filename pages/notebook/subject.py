"""Something to show, as the app would have it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from maxent_core.arrays import Floats
from maxent_core.checks import as_vector, listing
from maxent_core.errors import InputError, quoted

from ..common.display.show import Show
from ..common.scene.drawing import MAX_NAME_LENGTH
from ..common.scene.graphs import layout
from ..common.scene.scene import Scene

S = TypeVar("S", bound=Scene)
Positions = Mapping[Any, ArrayLike] | ArrayLike | None


@dataclass(frozen=True)
class Options:
    """What `show` or `link` was given besides its subject."""

    positions: Positions = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    mine: Any = None

    def applied(self, scene: S, allowed: Collection[str] | None = None) -> S:
        """A result is already solved, so it is `allowed` only the settings that draw."""
        if allowed is None:
            allowed = set(scene.__struct_fields__) - {"version", "drawing", "step"}
        if unknown := self.settings.keys() - {*allowed, "step"}:
            known = ", ".join(sorted([*allowed, "step"]))
            raise InputError(
                f"There is no setting {quoted(min(unknown))} here. There are: {known}."
            )
        plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in self.settings.items()}
        return scene.replace(**plain)

    def points(self, labels: Sequence[Any]) -> Floats | None:
        """The `positions` of these nodes, with y pointing up."""
        given: Any = self.positions
        if isinstance(given, Mapping):
            if missing := [str(label) for label in labels if label not in given]:
                raise InputError(f"There is no position for {listing(missing)}.")
            given = [given[label] for label in labels]
        if given is None:
            return None
        points = as_vector(given, 2, "coordinates", batch=True)
        if points.shape != (len(labels), 2):
            raise InputError(f"Give {len(labels):,} positions, each an x and a y.")
        return points

    def places(
        self, labels: Sequence[Any], pairs: Sequence[Sequence[int]]
    ) -> list[tuple[float, float]]:
        """Where on the canvas to draw these nodes. `pairs` of their indices are joined."""
        graph = nx.empty_graph(len(labels))
        graph.add_edges_from(pairs)
        if (points := self.points(labels)) is not None:
            nx.set_node_attributes(graph, dict(enumerate((points * [1, -1]).tolist())), "pos")
        return list(layout(graph).values())


@dataclass(frozen=True)
class Subject:
    """`scene` holds the drawing, and chooses the explanations. `show` draws the given result.

    `linked` gives a scene in which the app solves the same problem, or raises InputError.
    `question` and `terms` stand in for the page's own where the picture is not quite the page's.
    """

    scene: Scene
    show: Callable[[], Show]
    linked: Callable[[], Scene]
    question: str = ""
    terms: Mapping[str, str] = field(default_factory=dict)
    compares: bool = False  # whether `show` draws `mine`


def node_names(labels: Sequence[object]) -> list[str]:
    """Distinct names that a drawing accepts."""
    names: dict[str, None] = {}
    for label in labels:
        name = "".join(c if c.isprintable() else " " for c in str(label)).strip()
        name = name[: MAX_NAME_LENGTH - 10] or "?"
        names[f"{name} ({len(names) + 1})" if name in names else name] = None
    return list(names)
