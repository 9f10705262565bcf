"""What the page can afford, and the ways out of what it cannot."""

import math
from bisect import bisect_right
from contextlib import suppress

import maxent_core as mx
from maxent_core.graphical.inference.constraints import Impossible
from maxent_core.graphical.inner.cost import coldness
from maxent_core.graphical.polytope import MAX_LP_BLOCK

from ..common.display.show import Show
from ..common.display.text import counted
from ..common.models.runs import (
    ENTROPY_NAMES,
    MAX_OPERATIONS,
    TOO_LARGE,
    UNASKED_OPERATIONS,
    TooCostly,
    check_cost,
)
from .compute import ENTROPIES, USUAL_STEPS, cost_of, typed_betas
from .settings import Kind, PathsScene

FEWER_STEPS = "fewer steps"
_FEWEST_OFFERED = 4


def affordable_entropy(scene: PathsScene, model: mx.Model) -> mx.Entropy:
    check_cost(entropy := ENTROPIES[scene.entropy](model), _cost(scene, entropy))
    return entropy


def _cost(scene: PathsScene, entropy: mx.Entropy) -> float:
    if typed := typed_betas(scene):
        return cost_of(entropy, len(typed.alphas), coldness(entropy.model, typed.alphas))
    # Fewer steps over the same range are longer, and a relaxed entropy finds them as hard.
    return cost_of(entropy, scene.steps if entropy.exact else max(scene.steps, USUAL_STEPS))


def usual_entropy(scene: PathsScene, model: mx.Model) -> Kind:
    """The exact one if it is quick, or if it alone is within the limit."""
    costs: dict[Kind, float] = {"exact": math.inf, "edgewise": math.inf}
    for kind in costs:
        with suppress(mx.InputError):
            costs[kind] = cost_of(ENTROPIES[kind](model), scene.steps)
        if costs["exact"] <= UNASKED_OPERATIONS:
            return "exact"
    return "exact" if costs["exact"] <= MAX_OPERATIONS < costs["edgewise"] else "edgewise"


def most_steps(scene: PathsScene, entropy: mx.Entropy) -> int:
    """How many of the scene's steps are within the limit."""
    counts = range(1, scene.steps + 1)
    return bisect_right(
        counts, MAX_OPERATIONS, key=lambda n: _cost(scene.replace(steps=n), entropy)
    )


def refusal(scene: PathsScene, model: mx.Model, error: mx.InputError) -> Show:
    """Why this entropy cannot be had. Another way is offered only if it is known to be open."""
    if isinstance(error, Impossible):
        raise error
    other, offers = "edgewise" if scene.entropy == "exact" else "exact", {}
    reasons: dict[str, str] = {scene.entropy: _reason(scene.entropy, error)}
    steps = most_steps(scene, error.entropy) if isinstance(error, TooCostly) else 0
    if steps >= _FEWEST_OFFERED and not _is_listed(scene):
        offers[FEWER_STEPS] = f"Take {counted(steps, 'step')}"
    try:
        affordable_entropy(scene.replace(entropy=other), model)
        offers[other] = f"Use {ENTROPY_NAMES[other]}"
    except mx.InputError as second:
        if not offers:
            reasons[other] = _reason(other, second)
    note = f"This model {', and '.join(reasons[x] for x in ENTROPY_NAMES if x in reasons)}."
    if not offers and max(map(len, model.hyperedges)) <= MAX_LP_BLOCK:
        note += " On Relaxations, the Tightening view needs neither to look for a best assignment."
    return Show(notes=[note], offers=offers)


def _reason(kind: str, error: mx.InputError) -> str:
    if isinstance(error, TooCostly):
        return f"would take {error.needs} with {ENTROPY_NAMES[kind]} ({error.limit})"
    return TOO_LARGE[kind]


def _is_listed(scene: PathsScene) -> bool:
    """Whether the βs are a list, which the number of steps does not shorten."""
    typed = typed_betas(scene.replace(steps=1))
    return typed is not None and len(typed.alphas) > 1
