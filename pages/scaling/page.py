"""Matrix scaling and Gurvits' bound."""

from typing import get_args

from ..common.models.matrix import MAX_GENERATED_ROWS, Kind, drawing_of, generate
from ..common.scene.drawing import Drawing
from ..common.widgets.lab import Lab
from ..common.widgets.matrix import matrix_box
from ..common.widgets.opening import opener
from ..common.widgets.tools import generator, tool
from .settings import ScalingScene


def generated(kind: Kind, size: int, seed: int) -> Drawing:
    return drawing_of(generate(kind, size, seed), name=f"{kind} matrix")


def tools(lab: Lab) -> None:
    generator(lab, "Rows", (1, MAX_GENERATED_ROWS, 4), get_args(Kind), generated)
    tool(lab, "Matrix", "grid_on", matrix_box)
    tool(lab, "Open", "folder_open", opener)


lab = Lab("scaling")


def page() -> None:
    with lab.toolbar():
        lab.control("picture")
        scene = lab.scene
        assert isinstance(scene, ScalingScene)
        if scene.picture == "descent":
            lab.control("steps", width=150)
        elif scene.picture == "proof":
            lab.control("sparse")
    lab.stage(tools)
