"""Tours from max-entropy trees."""

from typing import get_args

from ..common.scene.drawing import MAX_NODES
from ..common.widgets.lab import Lab
from ..common.widgets.opening import opener
from ..common.widgets.tools import generator, tool
from .cities import Pattern, generate_cities


def tools(lab: Lab) -> None:
    generator(lab, "Cities", (2, MAX_NODES, 50), get_args(Pattern), generate_cities)
    tool(lab, "Open", "folder_open", opener)


lab = Lab("tours")


def settings() -> None:
    for name in "samples", "followed", "seed":
        lab.control(name)


def page() -> None:
    with lab.toolbar():
        lab.control("picture")
        lab.control("travel", disabled=bool(lab.scene.drawing.file))
        lab.fold("Settings", "tune", settings)
    lab.stage(tools)
