"""Max-entropy distributions: from marginals to weights."""

from typing import cast

from pages.views.distributions.fitted import DistributionsScene
from pages.widgets.families import family_menu, family_settings
from pages.widgets.lab import Lab
from pages.widgets.tools import graph_tools

lab = Lab("distributions")
scene = cast(DistributionsScene, lab.scene)

with lab.toolbar():
    family_menu(lab)
    lab.control("view", width=195)
    if scene.view == "weights":
        lab.control("weights")
        lab.control("shift", width=170)
    elif scene.view == "samples":
        lab.control("samples", width=170)
    family_settings(lab, ["seed"])
lab.stage(graph_tools)
