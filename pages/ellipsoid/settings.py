"""The settings of the ellipsoid's page, and the run that they ask for, also as Python."""

from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

import maxent_core as mx
from maxent_core.errors import check_limit
from maxent_core.fitting.fit import Source

from ..common.families.drawn import on_junction_tree
from ..common.families.patience import Patient, most_cuts
from ..common.families.targets import Shift, Targets, TargetScene
from ..common.scene.scene import setting

MAX_CHAIN_NODES = 8
MAX_COUNTED_ELEMENTS = 50

_CHAIN_CUTS = 100
_NEWTON_TOLERANCE = 1e-13
_LEFT_OUT = -1e11  # a log-weight that is as good as −∞, which families do not take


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
            "Close the bounds on the minimum of g, or hunt a lion: any λ with g(λ) ≤ τ.",
            labels={"minimize": "Minimize g", "hunt": "Hunt a lion"},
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
    weights: Annotated[bool, setting("Table of weights")] = False
    naive: Annotated[bool, setting("Try the targets as weights", "That is, γ = θ.")] = False
    shift: Shift = 0.0
    alpha: Annotated[float, Meta(ge=0, le=1e30)] = 0.0  # of the path's point, if the bridge sent it


def run(scene: EllipsoidScene, targets: Targets) -> tuple[mx.Fit, mx.Fit, str]:
    """The ellipsoid's fit, Newton's as the reference, and Python that makes both."""
    family = targets.drawn.family
    newton = targets.fit(tol=_NEWTON_TOLERANCE)
    options: dict[str, Any] = {"tol": 10.0**-scene.digits, "deep_cuts": scene.cuts == "deep"}
    options["max_steps"] = _most_cuts(scene, family)
    if scene.goal == "hunt":
        options["level"] = scene.level
    if scene.radius or scene.oracle == "counts":  # Bare counts do not show the margin.
        options["radius"] = min(max(scene.radius or newton.norm_bound or 1.0, 1e-6), 1e10)

    source: Source = family
    marginals, pull = targets.values, targets.pull
    oracle, given = "oracle = family", "targets, pull=pull"
    if scene.oracle == "counts":
        check_limit("Elements", len(family.elements), MAX_COUNTED_ELEMENTS, "Use the exact oracle.")
        face, marginals, pull = newton.problem.counter, newton.target, None
        source = mx.CountingOracle(
            family.elements, lambda at: face.log_partition(np.maximum(at, _LEFT_OUT)), log=True
        )
        oracle = f"""face = newton.problem.counter  # the family, or the face that the target is on
oracle = mx.CountingOracle(
    family.elements, lambda at: face.log_partition(at.clip(min={_LEFT_OUT:g})), log=True
)"""
        given = "newton.target"
    elif scene.oracle == "noisy":
        source = mx.NoisyOracle(family, scene.noise, scene.seed)
        oracle = f"oracle = mx.NoisyOracle(family, {scene.noise!r}, rng={scene.seed})"
    elif scene.oracle == "chain":
        if not isinstance(family, mx.PerfectMatchings):
            raise mx.InputError(
                "The Markov chain counts perfect matchings. Choose that family, or another oracle."
            )
        check_limit(
            "Nodes for the chain", len(scene.drawing.nodes), MAX_CHAIN_NODES, "Delete some."
        )
        source = mx.MarkovChainOracle(family, scene.chains, scene.seed)
        oracle = f"oracle = mx.MarkovChainOracle(family, {scene.chains}, rng={scene.seed})"
    code = f"""{targets.code}

newton = mx.max_entropy(family, targets, tol={_NEWTON_TOLERANCE}, pull=pull)
{oracle}
options = {options!r}
fit = mx.max_entropy(oracle, {given}, method="ellipsoid", **options)

print("The run", fit.status.value, "after", fit.iterations, "cuts.")
print("bounds on the entropy:", fit.lower, fit.upper)
log_weights = newton.problem.lift(fit.solution)  # on a face, these shut the other members out
print("log-weights:", dict(zip(family.elements, log_weights.tolist())))
print("Newton's method took", newton.iterations, "steps to", newton.entropy)
"""
    return mx.max_entropy(source, marginals, "ellipsoid", pull=pull, **options), newton, code


def _most_cuts(scene: EllipsoidScene, family: mx.Family) -> int:
    if scene.oracle == "chain":
        return _CHAIN_CUTS * (1 + scene.patient)
    calls = {"counts": 2 * len(family.elements) + 2, "noisy": 3}.get(scene.oracle, 1)
    pace = len(family.elements) / 100 if isinstance(family, mx.Subsets) else 1
    work = 20 + 60 * on_junction_tree(family) + pace * family.row_cost / 20
    return most_cuts(calls * work, scene.patient)
