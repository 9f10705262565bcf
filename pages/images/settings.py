"""The settings of the images page."""

from typing import Annotated, ClassVar, Literal

from ..common.scene.scene import Scene, setting
from .picture import Rows, blank, check_rows

SLIDERS = {"noise": 0.5, "smoothing": 3.0}  # what can be dragged from 0, and how far


class ImagesScene(Scene, frozen=True, tag="images"):
    mode = "picture"
    drawn = "pixels"
    # The painter holds all four, so each stroke, drag or change is one step of its undo.
    drawing_scopes: ClassVar = dict.fromkeys(("pixels", "labels", *SLIDERS), "picture")

    pixels: Rows = blank(32)
    labels: Annotated[
        Literal[2, 3, 4],
        setting(
            "Colours",
            "How many labels a pixel can take. With fewer, close colours merge, and part again "
            "when you come back.",
            labels={2: "2", 3: "3", 4: "4"},
        ),
    ] = 2
    noise: Annotated[
        float,
        setting(
            "Noise",
            "The chance that a pixel is changed to another colour.",
            step=0.01,
            ge=0,
            le=SLIDERS["noise"],
        ),
    ] = 0.15
    smoothing: Annotated[
        float,
        setting(
            "Smoothing",
            "What two neighbours score by agreeing. A pixel scores 1 by keeping its noisy colour.",
            step=0.01,
            ge=0,
            le=SLIDERS["smoothing"],
        ),
    ] = 0.7

    def __post_init__(self) -> None:
        check_rows(self.pixels)
