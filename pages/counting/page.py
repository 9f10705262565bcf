"""Counting by optimization."""

from ..common.widgets.families import family_menu, family_settings
from ..common.widgets.lab import Lab
from ..common.widgets.tools import graph_tools

lab = Lab("counting")


def page() -> None:
    with lab.toolbar():
        family_menu(lab)
        lab.control("picture")
        lab.control("cuts")
        family_settings(lab, ["start"], ["digits", "seed"], ["follow"], ["patient"])
    lab.stage(graph_tools)
