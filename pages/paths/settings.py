"""The settings of the paths page."""

from typing import Annotated, Any, Literal

from ..common.iterates.setting import OwnIterates
from ..common.models.backdrop import Axes
from ..common.models.space import surviving_axes
from ..common.scene.scene import Scene, setting

Kind = Literal["exact", "edgewise"]


class PathsScene(Scene, frozen=True, tag="paths"):
    mode = "weights"
    drawing_scopes = dict.fromkeys(["axes"], "paths")

    picture: Annotated[
        Literal["why", "path"],
        setting("Picture", labels={"why": "Why they meet", "path": "Whole path"}),
    ] = "path"
    entropy: Annotated[
        Kind,
        setting(
            "Entropy",
            "The exact entropy keeps the path inside the marginal polytope. The edge-wise one "
            "(Eq. 10) is cheap on any graph, and lives on the larger relaxed polytope.",
            labels={"exact": "Exact", "edgewise": "Edge-wise"},
        ),
    ] = "exact"
    beta: Annotated[
        str,
        setting(
            "Proximal weights β",
            "A smaller β takes a longer step. Type a number, a list, or a formula in k = 1, 2, … "
            "such as 1/k. Left empty, α falls evenly.",
            placeholder="automatic, or a formula in k",
            max_length=2_400,
        ),
    ] = ""
    steps: Annotated[int, setting("Proximal steps", ge=1, le=200)] = 24
    axes: Axes = ()
    plane: Annotated[
        bool,
        setting("Objective's plane", "The points that score as much as the current one."),
    ] = False
    iterates: OwnIterates = ""

    def surviving(self) -> dict[str, Any]:
        return {"axes": surviving_axes(self.drawing, self.axes)}
