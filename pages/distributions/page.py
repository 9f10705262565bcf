"""Max-entropy distributions: from marginals to weights."""

from typing import cast

from ..common.widgets.families import family_menu, family_settings
from ..common.widgets.lab import Lab
from ..common.widgets.tools import graph_tools
from .settings import DistributionsScene

lab = Lab("distributions")


def page() -> None:
    scene = cast(DistributionsScene, lab.scene)
    with lab.toolbar():
        family_menu(lab)
        lab.control("view", width=195)
        if scene.view == "weights":
            lab.control("weights")
        elif scene.view == "samples":
            lab.control("samples", width=170)
        family_settings(lab, ["shift", "seed"] if scene.view == "weights" else ["seed"])
    lab.stage(graph_tools)
