"""Counting by optimization."""

from typing import cast

from pages.views.counting import CountingScene
from pages.widgets.lab import Lab
from pages.widgets.tools import graph_tools

lab = Lab("counting")
scene = cast(CountingScene, lab.scene)


def settings() -> None:
    if scene.family == "sets":
        lab.control("sets")
    for name in "follow", "digits", "seed", "patient":
        lab.control(name)


with lab.toolbar():
    lab.control("family", width=185)
    lab.control("start")
    lab.control("picture")
    lab.fold("Settings", "tune", settings)
lab.stage(graph_tools)
