"""The scene of the distributions page."""

from typing import Annotated, Literal

from ..common.families.targets import Shift, TargetScene
from ..common.scene.scene import setting


class DistributionsScene(TargetScene, frozen=True, tag="distributions"):
    view: Annotated[
        Literal["weights", "rounding", "samples", "entropy", "duality", "boundary"],
        setting(
            "View",
            labels={
                "weights": "Weights",
                "entropy": "Other distributions",
                "duality": "Primal and dual",
                "samples": "Samples",
                "rounding": "Rounding the weights",
                "boundary": "Toward a facet",
            },
        ),
    ] = "weights"
    weights: Annotated[
        Literal["fitted", "targets"],
        setting(
            "Weights γ",
            "Those that give the targets, or the targets themselves used as weights.",
            labels={"fitted": "Fitted", "targets": "The targets"},
        ),
    ] = "fitted"
    shift: Shift = 0.0
    samples: Annotated[int, setting("Samples", ge=10, le=20_000, step=1000)] = 5_000
