"""Two methods, one path."""

from ..common.widgets.axes import axes_menu
from ..common.widgets.iterates import own_iterates
from ..common.widgets.lab import Lab
from ..common.widgets.tools import graph_tools

lab = Lab("paths")


def settings() -> None:
    lab.control("steps")
    if getattr(lab.scene, "picture") == "why":  # noqa: B009
        return
    axes_menu(lab)
    lab.control("plane")


def page() -> None:
    with lab.toolbar():
        lab.control("picture")
        lab.control("entropy")
        lab.control("beta", width=230)
        lab.fold("Settings", "tune", settings)
        own_iterates(lab)
    lab.stage(graph_tools)
