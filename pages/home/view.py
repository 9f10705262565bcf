"""The Home page's moving picture: the first example of the paths page, pared down."""

from dataclasses import replace

from ..common.display.show import Show
from ..common.display.view import view_of
from ..common.scene.scene import Scene

_SENTENCE = (
    "The line is entropy regularization, cooling. The rings are proximal steps, computed "
    "separately. Every ring lands on the line. Drag the picture to turn it."
)


def overture(scene: Scene) -> Show:
    whole = view_of(scene.page).show(scene)
    return replace(
        whole,
        panels={"polytope": whole.panels["polytope"]},
        areas=["polytope"],
        columns=(1,),
        offers={},
        sentence=_SENTENCE,
        readouts={label: whole.readouts[label] for label in ("α", "β", "distance")},
    )
