"""The settings of the counting page."""

from typing import Annotated, Literal

from ..common.families.drawn import FamilyScene
from ..common.families.patience import Patient
from ..common.scene.scene import setting


class CountingScene(FamilyScene, frozen=True, tag="counting"):
    start: Annotated[
        Literal["outside", "inside", "middle"],
        setting(
            "Start",
            "The first ball's centre: a random point outside or inside the polytope, or the point "
            "nearest to (½, …, ½), which on a symmetric graph is already the answer.",
            labels={"outside": "Outside", "inside": "Inside", "middle": "Middle"},
        ),
    ] = "outside"
    picture: Annotated[
        Literal["side", "map", "hill"],
        setting(
            "See the hill", labels={"side": "From the side", "map": "From above", "hill": "In 3-D"}
        ),
    ] = "map"
    cuts: Annotated[
        bool,
        setting("Show the ellipsoid", "The region that is known to hold the peak, and its cuts."),
    ] = True
    follow: Annotated[
        bool, setting("Follow the ellipsoid", "From above, zoom in as it shrinks.")
    ] = False
    digits: Annotated[
        int, setting("Digits", "The bounds on ln |M| close to ε = 10^−digits.", ge=1, le=8)
    ] = 4
    patient: Patient = False
