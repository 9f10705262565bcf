"""The menu of axes that Johnson's pages share."""

from contextlib import suppress

from maxent_core.errors import InputError

from ..runtime.jobs import axes
from ..runtime.solving import ask
from .lab import Lab


def axes_menu(lab: Lab) -> None:
    with suppress(InputError):  # A drawing that is no model has no axes.
        choices = ask(axes, lab.scene.drawing, getattr(lab.scene, "axes"))  # noqa: B009
        lab.control("axes", options=dict(choices))
