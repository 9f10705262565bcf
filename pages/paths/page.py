"""Two methods, one path."""

from contextlib import suppress

from maxent_core import InputError

from ..common.models.drawn import model_of
from ..common.models.space import axis_choices
from ..common.widgets.iterates import own_iterates
from ..common.widgets.lab import Lab
from ..common.widgets.tools import graph_tools

lab = Lab("paths")


def settings() -> None:
    lab.control("steps")
    if getattr(lab.scene, "picture") == "why":  # noqa: B009
        return
    with suppress(InputError):
        drawing, picked = lab.scene.drawing, getattr(lab.scene, "axes")  # noqa: B009
        lab.control("axes", options=axis_choices(drawing, model_of(drawing), picked))
    lab.control("plane")


def page() -> None:
    with lab.toolbar():
        lab.control("picture")
        lab.control("entropy")
        lab.control("beta", width=230)
        lab.fold("Settings", "tune", settings)
        own_iterates(lab)
    lab.stage(graph_tools)
