"""The settings of the ellipsoid's page."""

from typing import Annotated, Literal

from msgspec import Meta

from ..common.families.patience import Patient
from ..common.families.targets import Shift, TargetScene
from ..common.iterates.setting import OwnIterates
from ..common.scene.scene import setting


class EllipsoidScene(TargetScene, frozen=True, tag="ellipsoid"):
    drawing_scopes = TargetScene.drawing_scopes | {"alpha": "ellipsoid"}

    cuts: Annotated[
        Literal["central", "deep"],
        setting(
            "Cuts",
            "A central cut goes through the centre. A deep one also discards all that the "
            "tangent shows to be worse than the best value so far, or than τ.",
            labels={"central": "Central", "deep": "Deep"},
        ),
    ] = "central"
    goal: Annotated[
        Literal["minimize", "hunt"],
        setting(
            "Goal",
            "Find the weights that minimize g, or any with g(λ) ≤ τ. Singh calls those a lion, "
            "which is hunted by fencing off half of the desert again and again.",
            labels={"minimize": "Minimize g", "hunt": "Reach a level"},
        ),
    ] = "minimize"
    level: Annotated[float, setting("Level τ", ge=-1000, le=1000, step=0.01)] = 1.05
    oracle: Annotated[
        Literal["exact", "counts", "noisy", "chain"],
        setting(
            "Oracle",
            "Counts alone gets each marginal from a second count, without that element. The "
            "Markov chain estimates the perfect matchings of a bipartite graph.",
            labels={
                "exact": "Exact",
                "counts": "Counts alone",
                "noisy": "Noisy counts",
                "chain": "Markov chain",
            },
            widget="menu",
        ),
    ] = "exact"
    watch: Annotated[
        Literal["cuts", "chain"],
        setting(
            "Watch",
            "The search for the weights, or one of the chains with which the oracle counts.",
            labels={"cuts": "The cuts", "chain": "The chain"},
        ),
    ] = "cuts"
    noise: Annotated[
        float, setting("Noise", "A count is off by up to this share.", ge=0, le=0.5, step=0.005)
    ] = 0.01
    chains: Annotated[int, setting("Chains", ge=200, le=2000, step=200)] = 1000
    digits: Annotated[
        int, setting("Digits", "The run stops at a gap in g of ε = 10^−digits.", ge=1, le=10)
    ] = 6
    radius: Annotated[
        float, setting("First radius R", "0 stands for m/η, which holds λ*.", ge=0, le=1e9, step=1)
    ] = 0.0
    patient: Patient = False
    follow: Annotated[bool, setting("Follow the ellipsoid", "Zoom in as it shrinks.")] = True
    newton: Annotated[bool, setting("Newton's steps", "They use the covariance too.")] = False
    details: Annotated[
        bool, setting("Polytope and bounds", "Also the marginals, and the bounds on the cost g.")
    ] = True
    volume: Annotated[bool, setting("Volume", "Why the number of cuts is bounded.")] = True
    weights: Annotated[bool, setting("Table of weights")] = False
    naive: Annotated[bool, setting("Try the targets as weights", "That is, γ = θ.")] = False
    shift: Shift = 0.0
    alpha: Annotated[float, Meta(ge=0, le=1e30)] = 0.0  # of the path's point, if the bridge sent it
    iterates: OwnIterates = ""

    @property
    def sought_level(self) -> float | None:
        """τ, if any λ with g(λ) ≤ τ will do."""
        return self.level if self.goal == "hunt" else None

    @property
    def is_brief(self) -> bool:
        """Whether nothing that is asked for needs more than the search and its error."""
        extras = self.details, self.newton, self.volume, self.weights, self.naive, self.shift
        return not (any(extras) or self.iterates) and self.goal == "minimize"

    @property
    def watches_chain(self) -> bool:
        return self.oracle == "chain" and self.watch == "chain"
