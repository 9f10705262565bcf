"""What a scene asks of the core, within what a page can afford."""

from typing import Any

import maxent_core as mx
from maxent_core.errors import check_limit

from ...common.display.steady import steady
from ...common.models.backdrop import Backdrop, backdrop
from ...common.models.runs import affordable_exact_entropy, check_cost, violated
from ..settings import SchedulesScene

MAX_STEP_FEATURES = 700_000
_MOST_SWEEPS = 400
_SWEEP_BUDGET = 8_000_000  # sweeps × features, with a sweep's overhead counted as 150 features
_COLD_COST = 8


def entropy_of(scene: SchedulesScene, model: mx.Model, steps: int) -> mx.Entropy:
    """The scene's entropy, if `steps` steps in all are affordable with it."""
    if scene.entropy == "exact" and scene.view != "projections":
        moved = scene.view == "twins" and scene.moved != "neither"
        return affordable_exact_entropy(model, steps, moved)
    entropy = mx.edgewise_entropy(model)
    size = steps * max(len(model.features), sum(4 ** len(f) for f in model.features) // 100)
    limit = MAX_STEP_FEATURES // (_COLD_COST if scene.guess == "cold" else 1)
    advice = "Use fewer steps, or a smaller model."
    if max(map(len, model.hyperedges)) > 5 and scene.view not in ("projections", "rivals"):
        advice = "Large hyperedges count for most. Split them, or use the exact entropy."
    check_limit("Steps × the model's size", size, limit, advice)
    check_cost(entropy, steps * (_COLD_COST if scene.guess == "cold" else 1))
    return entropy


def inner_options(scene: SchedulesScene, model: mx.Model, steps: int) -> dict[str, Any]:
    """Iterative scaling can crawl, so it always has a cap that keeps the page answering."""
    options = {"guess": scene.guess, "solver": scene.solver, "max_work": scene.cap or None}
    if scene.solver == "newton":
        return options
    affordable = max(1, _SWEEP_BUDGET // (steps * (len(model.features) + 150)))
    tol = 1e-8 if scene.view == "twins" else 1e-5
    return options | {"max_work": min(scene.cap or _MOST_SWEEPS, affordable), "tol": tol}


def work_unit(scene: SchedulesScene) -> str:
    if scene.entropy == "exact":
        return "exact solve"
    return "Newton step" if scene.solver == "newton" else "sweep"


@steady
def backdrop_of(scene: SchedulesScene, model: mx.Model, curve: mx.EntropyPath) -> Backdrop:
    axes = scene.axes[:2] if scene.view == "fan" else scene.axes
    cycle, relaxed = violated(model, curve.moments[-1]), not curve.entropy.exact
    return backdrop(scene.drawing, model, curve.moments, axes, cycle, "flat", relaxed)
