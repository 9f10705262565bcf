"""The ellipsoid method finds the max-entropy weights."""

from typing import cast

from pages.views.ellipsoid.run import EllipsoidScene
from pages.widgets.families import family_menu, family_settings
from pages.widgets.lab import Lab
from pages.widgets.tools import graph_tools

lab = Lab("ellipsoid")
scene = cast(EllipsoidScene, lab.scene)


def view() -> None:
    for name in "follow", "newton", "weights", "naive", "shift":
        lab.control(name)


with lab.toolbar():
    family_menu(lab)
    lab.control("cuts")
    lab.control("goal")
    if scene.goal == "hunt":
        lab.control("level", width=100)
    lab.fold("View", "visibility", view)
    noise = {"noisy": ["noise", "seed"], "chain": ["chains", "seed"]}.get(scene.oracle, [])
    family_settings(lab, ["oracle", *noise], ["digits", "radius"], ["patient"])
lab.stage(graph_tools)
