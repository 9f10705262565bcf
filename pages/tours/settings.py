"""The settings of the tours page."""

from typing import Annotated, Literal

from maxent_core.tours.rounding import MAX_SAMPLES

from ..common.scene.scene import Scene, setting
from .cities import Travel


class ToursScene(Scene, frozen=True, tag="tours"):
    mode = "cities"

    picture: Annotated[
        Literal["method", "results"],
        setting("View", labels={"method": "Step by step", "results": "Results"}),
    ] = "results"
    travel: Annotated[
        Travel,
        setting(
            "Distances",
            "Asymmetric distances make it cheaper to travel anticlockwise, as in a whirlwind. An "
            "open file brings its own distances.",
            labels={"straight": "Straight", "whirlwind": "Asymmetric"},
        ),
    ] = "straight"
    samples: Annotated[int, setting("Random trees", step=100, ge=1, le=MAX_SAMPLES)] = 1000
    followed: Annotated[
        int,
        setting(
            "Walk through sample",
            "The sample whose tree, matching and shortcuts are shown step by step.",
            ge=1,
            le=MAX_SAMPLES,
        ),
    ] = 1
