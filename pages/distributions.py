"""Max-entropy distributions: from marginals to weights."""

from typing import cast

from pages.views.distributions.fitted import DistributionsScene
from pages.widgets.lab import Lab
from pages.widgets.tools import graph_tools

lab = Lab("distributions")
scene = cast(DistributionsScene, lab.scene)


def settings() -> None:
    if scene.family == "sets":
        lab.control("sets")
    if scene.family in ("sets", "independent-sets", "model"):
        lab.control("targets")
    for name in "boundary", "pull", "seed":
        lab.control(name)


with lab.toolbar():
    lab.control("family", width=180)
    lab.control("view", width=195)
    if scene.view == "weights":
        lab.control("weights")
        lab.control("shift", width=170)
    elif scene.view == "samples":
        lab.control("samples", width=170)
    lab.fold("Settings", "tune", settings)
lab.stage(graph_tools)
