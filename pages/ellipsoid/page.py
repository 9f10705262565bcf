"""The ellipsoid method finds the max-entropy weights."""

from typing import cast

from ..common.widgets.families import family_menu, family_settings
from ..common.widgets.iterates import own_iterates
from ..common.widgets.lab import Lab
from ..common.widgets.tools import graph_tools
from .settings import EllipsoidScene

lab = Lab("ellipsoid")


def view() -> None:
    for name in "details", "follow", "newton", "volume", "weights", "naive", "shift":
        lab.control(name)


def page() -> None:
    scene = cast(EllipsoidScene, lab.scene)
    with lab.toolbar():
        family_menu(lab)
        if scene.oracle == "chain":
            lab.control("watch")
        if not scene.watches_chain:
            lab.control("cuts")
            if scene.goal == "hunt":
                lab.control("level", width=100)
            lab.fold("View", "visibility", view)
        noise = {"noisy": ["noise", "seed"], "chain": ["chains", "seed"]}.get(scene.oracle, [])
        family_settings(lab, ["goal"], ["oracle", *noise], ["digits", "radius"], ["patient"])
        own_iterates(lab)
    lab.stage(graph_tools)
