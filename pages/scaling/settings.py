"""The settings of the scaling page."""

from typing import Annotated, Literal

from ..common.scene.scene import Scene, setting


class ScalingScene(Scene, frozen=True, tag="scaling"):
    mode = "matrix"

    picture: Annotated[
        Literal["descent", "sandwich", "proof", "marginals"],
        setting(
            "View",
            labels={
                "descent": "Sinkhorn and Newton",
                "sandwich": "Permanent",
                "proof": "Gurvits' proof",
                "marginals": "Matchings",
            },
        ),
    ] = "descent"
    steps: Annotated[int, setting("Steps at most", ge=1, le=200, step=10)] = 50
    sparse: Annotated[
        bool,
        setting("Use degrees", "A variable of degree d below k costs only G(d), not G(k)."),
    ] = False
