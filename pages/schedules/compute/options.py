"""What a scene asks of the core, within what a page can afford."""

from collections.abc import Sequence
from typing import Any

import maxent_core as mx
from maxent_core.graphical.inference.constraints import Impossible
from maxent_core.graphical.inner.cost import coldness
from maxent_core.graphical.inner.projections import IterativeScaling

from ...common.display.steady import steady
from ...common.models.backdrop import Backdrop, backdrop
from ...common.models.runs import (
    MAX_OPERATIONS,
    TOO_LARGE,
    affordable_exact_entropy,
    check_cost,
    operations,
    violated,
)
from ..settings import Entry, SchedulesScene

_MOST_SWEEPS = 400
_SWEEP_BUDGET = 8_000_000  # sweeps × features, with a sweep's overhead counted as 150 features
_COLD_COST = 24  # A cold guess follows the whole path again for each point.


class OnlyOther(mx.InputError):
    """The scene's entropy is refused, and the other one is within the limit."""


def entropy_of(scene: SchedulesScene, model: mx.Model, steps: int, paths: float = 1) -> mx.Entropy:
    """The scene's entropy, if `steps` steps in all, on so many cold `paths`, are affordable."""

    def exact() -> mx.Entropy:
        starts = 3 * (scene.view == "twins" and scene.moved != "neither")
        return affordable_exact_entropy(model, steps, starts, advice="Use a relaxed entropy.")

    def edgewise() -> mx.Entropy:
        return _affordable_edgewise(
            model, steps * (_COLD_COST if scene.guess == "cold" else 1), paths
        )

    if scene.view in ("projections", "rivals"):
        return edgewise()
    own, other = (exact, edgewise) if scene.entropy == "exact" else (edgewise, exact)
    try:
        return own()
    except Impossible:
        raise
    except mx.InputError as error:
        try:
            other()
        except mx.InputError:
            raise error from None
        raise OnlyOther(str(error)) from error


def _affordable_edgewise(model: mx.Model, steps: int, paths: float) -> mx.Entropy:
    try:
        entropy = mx.edgewise_entropy(model)
    except Impossible:
        raise
    except mx.InputError as error:
        raise mx.InputError(f"This model {TOO_LARGE['edgewise']}.") from error
    check_cost(entropy, operations(entropy, steps, paths))
    return entropy


def cold_paths(model: mx.Model, entries: Sequence[Entry]) -> float:
    return sum(coldness(model, entry.schedule.alphas) for entry in entries)


def inner_options(scene: SchedulesScene, entropy: mx.Entropy, steps: int) -> dict[str, Any]:
    """Iterative scaling can crawl, so it always has a cap that keeps the page answering."""
    options = {"guess": scene.guess, "solver": scene.solver, "max_work": scene.cap or None}
    if scene.solver == "newton":
        return options
    sweeps = _SWEEP_BUDGET // (steps * (entropy.model.size + 150))
    if not entropy.exact:
        check_cost(entropy, one_each := steps * IterativeScaling(entropy).operations)
        sweeps = min(sweeps, int(MAX_OPERATIONS / 4 / max(one_each, 1)))
    tol = 1e-8 if scene.view == "twins" else 1e-5
    return options | {"max_work": min(scene.cap or _MOST_SWEEPS, max(sweeps, 1)), "tol": tol}


def work_unit(scene: SchedulesScene) -> str:
    if scene.entropy == "exact":
        return "exact solve"
    return "Newton step" if scene.solver == "newton" else "sweep"


@steady
def backdrop_of(scene: SchedulesScene, model: mx.Model, curve: mx.EntropyPath) -> Backdrop:
    axes = scene.axes[:2] if scene.view == "fan" else scene.axes
    cycle, relaxed = violated(model, curve.moments[-1]), not curve.entropy.exact
    return backdrop(scene.drawing, model, curve.moments, axes, cycle, "flat", relaxed)
