"""Entropy regularization and the proximal method, tracing one path."""

import math
import re
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers
from maxent_core.graphical.polytope import IMPOSSIBLE, MAX_LP_BLOCK

from ..common.display import charts, polytope
from ..common.display.motion import each
from ..common.display.palette import ALERT, PATH, PROXIMAL, TARGET
from ..common.display.show import Panel, Show
from ..common.display.text import number
from ..common.display.view import View
from ..common.families.bridge import bridge
from ..common.models.answer import (
    assignment_code,
    assignment_tables,
    bound_text,
    ringed,
    scoring,
    value_text,
)
from ..common.models.backdrop import Axes, backdrop
from ..common.models.charts import distance_panel, marginals_panel
from ..common.models.departure import Departure, departure
from ..common.models.drawn import (
    MODEL_FILES,
    cycle_marks,
    feature_label,
    load_model,
    model_code,
    model_of,
    shaded,
)
from ..common.models.graphs import assignment
from ..common.models.runs import fine_scale_of, scale_of, unconverged
from ..common.models.space import objective, surviving_axes
from ..common.models.typed import typed_schedule
from ..common.scene.drawing import Drawing
from ..common.scene.scene import Action, Scene, setting

_MOST_FEATURES_SMOOTHED = 400
_ENTROPIES = {"exact": mx.exact_entropy, "edgewise": mx.edgewise_entropy}
_TOO_LARGE = {
    "exact": "is too wide for the exact entropy",
    "edgewise": "has too many large hyperedges for the edge-wise entropy",
}


class PathsScene(Scene, frozen=True, tag="paths"):
    mode = "weights"
    drawing_scopes = dict.fromkeys(["axes"], "paths")

    entropy: Annotated[
        Literal["exact", "edgewise"],
        setting(
            "Entropy",
            "The exact entropy keeps the path inside the marginal polytope. The edge-wise one "
            "(Eq. 10) is cheap on any graph, and lives on the larger local polytope.",
            labels={"exact": "Exact", "edgewise": "Edge-wise"},
        ),
    ] = "exact"
    beta: Annotated[
        str,
        setting(
            "Proximal weights β",
            "A formula in k = 1, 2, …, such as 1/k or 2^k, or a list. Left empty, α falls evenly.",
            placeholder="automatic, or a formula in k",
            max_length=200,
        ),
    ] = ""
    steps: Annotated[int, setting("Proximal steps", ge=1, le=200)] = 24
    axes: Axes = ()
    plane: Annotated[
        bool,
        setting("Objective's plane", "The points that score as much as the current one."),
    ] = False

    def surviving(self) -> dict[str, Any]:
        return {"axes": surviving_axes(self.drawing, self.axes)}


def show(scene: PathsScene) -> Show:
    drawing, model = scene.drawing, model_of(scene.drawing)
    try:
        entropy = _ENTROPIES[scene.entropy](model)
    except mx.InputError as error:
        return _refusal(model, scene.entropy, error)
    hot, cold = _eventful_range(model, entropy)
    betas, typed = _betas(scene, hot, cold)
    proximal = mx.proximal_path(model, entropy, betas)
    filling = 48 if len(model.features) <= _MOST_FEATURES_SMOOTHED else 4
    alphas, landings = _curve_alphas(proximal.alphas, hot, cold, filling)
    curve = mx.regularized_path(model, entropy, alphas)
    found, leaving = mx.certify(model, proximal), departure(model, curve)

    # Step 0 is the start, which both methods share.
    iterates = np.vstack([proximal.start, proximal.moments])
    distances = np.append(0, abs(curve.moments[landings] - proximal.moments).max(axis=1))
    step_alphas = np.append(alphas[0], proximal.alphas)
    scores = iterates @ model.theta + model.constant
    names = [feature_label(drawing, feature) for feature in model.features]
    outside = [
        bool(leaving and point @ leaving.cycle.normal > leaving.cycle.bound + 1e-9)
        for point in iterates
    ]
    cycle = cycle_marks(drawing, leaving.cycle.cycle) if leaving else []
    leaves_at = leaving.alpha if leaving else None
    said = _sentences(model, proximal, betas, distances, leaving)
    ending = (typed and _shortfall(curve, proximal, typed)) or _verdict(drawing, found)
    paint = replace(
        shaded(drawing, model, iterates, "Blue: marginals η."),
        marked_edges=each([[], cycle], list(map(int, outside))),
    )
    return Show(
        steps=len(iterates),
        panels={
            "polytope": _polytope_panel(scene, model, curve, iterates, leaving),
            "marginals": marginals_panel(
                alphas, curve.moments, names, len(model.variables), step_alphas, iterates, leaves_at
            ),
            "distance": distance_panel(alphas, step_alphas, distances),
        },
        areas=["polytope marginals"] * 4 + ["polytope distance"] * 3,
        columns=(3, 2),
        sentence=each([*said[:-1], f"{said[-1]} {ending}"]),
        readouts={
            "α": each(["∞", *map(number, proximal.alphas)]),
            "β": each(["–", *map(number, betas)]),
            "score θ·η": each([number(score, 6) for score in scores]),
            "distance": each([number(distance, 2) for distance in distances]),
            "upper bound": bound_text(found),
            "proved optimum" if found.optimal else "best found": value_text(found),
            **(
                {"ln Z": number(mx.log_partition(model), 8)}
                if entropy.exact and drawing.file
                else {}
            ),
        },
        notes=unconverged({"regularization": curve, "the proximal method": proximal}),
        offers={"bridge": "Send to the ellipsoid"},
        paint=ringed(paint, drawing, found, len(iterates)),
        formula=_formula(scene.entropy),
        key="θ weights · η marginals · *y* chance that an edge's ends differ · *H* entropy · "
        r"*D* relative entropy · $1/\alpha_k = \sum 1/\beta_i$",
        facts={
            "start": proximal.start,
            "end": curve.moments[-1],
            "alphas": np.append(np.inf, proximal.alphas),
            "moments": iterates,
            "largest_distance": distances.max(),
            "upper_bound": found.upper_bound,
            "best_value": found.value,
            "best_assignment": list(found.assignment.values()),
            "leaves_at": leaves_at,
        },
        table={
            "step": range(len(iterates)),
            "alpha": np.append(np.inf, proximal.alphas),
            "beta": [None, *betas],
            "score": scores,
            "distance": distances,
            **{f"eta({name})": column for name, column in zip(names, iterates.T, strict=True)},
        },
        tables=assignment_tables(drawing, found),
        code=_code(scene, betas) + assignment_code(drawing, found),
    )


def _refusal(model: mx.Model, kind: str, error: mx.InputError) -> Show:
    """Why this entropy cannot be had. Another way is offered only if it is known to be open."""
    if str(error).startswith(IMPOSSIBLE):
        raise error
    other = "edgewise" if kind == "exact" else "exact"
    with suppress(mx.InputError):
        _ENTROPIES[other](model)
        offer = "Use the edge-wise entropy" if other == "edgewise" else "Use the exact entropy"
        return Show(notes=[f"This model {_TOO_LARGE[kind]}."], offers={other: offer})
    note = f"This model {_TOO_LARGE['exact']}, and {_TOO_LARGE['edgewise']}."
    if max(map(len, model.hyperedges)) <= MAX_LP_BLOCK:
        note += " On Relaxations, the Tightening view needs neither to look for a best assignment."
    return Show(notes=[note])


def act(scene: PathsScene, action: Action) -> Scene:
    if action.name in _ENTROPIES:
        return scene.replace(entropy=action.name)
    # The bridge: hand the current point to the ellipsoid, which should recover θ/α.
    model = model_of(scene.drawing)
    entropy = _ENTROPIES[scene.entropy](model)
    path = mx.proximal_path(model, entropy, _betas(scene, *_eventful_range(model, entropy))[0])
    step = min(action.step, len(path.alphas))
    alpha, point = [math.inf, *path.alphas][step], [path.start, *path.moments][step]
    return bridge(scene.drawing, model, entropy, alpha, point)


def _eventful_range(model: mx.Model, entropy: mx.Entropy) -> tuple[float, float]:
    """The temperatures between which nearly all of the path's movement happens."""
    scale, fine = scale_of(model), fine_scale_of(model)
    alphas = np.geomspace(10 * scale, 1e-3 * fine, 13 + round(3 * math.log10(scale / fine)))
    scout = mx.regularized_path(model, entropy, alphas, tol=1e-4)
    travelled = np.linalg.norm(np.diff([scout.start, *scout.moments], axis=0), axis=1).cumsum()
    if travelled[-1] < 1e-6:
        return scale, scale / 100
    hot, cold = np.searchsorted(travelled, np.array([0.12, 0.998]) * travelled[-1])
    return alphas[max(hot - 1, 0)], min(alphas[cold], alphas[hot] / 5)


def _betas(scene: PathsScene, hot: float, cold: float) -> tuple[Floats, mx.Schedule | None]:
    """The proximal weights, and their schedule if one was typed."""
    if text := re.sub(r"(?i)^\s*(β|beta)\s*=", "", scene.beta).strip():
        typed = mx.schedule(**typed_schedule(text, "beta", scene.steps))
        return np.asarray(typed.betas), typed
    # Even steps in log α, placed so that they would pass through α = 1, the model itself.
    ratio = (hot / cold) ** (1 / max(scene.steps - 1, 1))
    alphas = ratio ** (round(math.log(hot, ratio)) - np.arange(scene.steps))
    return mx.equivalent_betas(alphas), None


def _curve_alphas(landings: Floats, hot: float, cold: float, count: int) -> tuple[Floats, Integers]:
    """Falling temperatures that draw the whole curve, and the places of `landings` among them."""
    filling = np.geomspace(3 * max(hot, landings[0]), cold / 1.5, count)
    rising, places = np.unique(np.append(landings, filling), return_inverse=True)
    return rising[::-1], len(rising) - 1 - places[: len(landings)]


def _polytope_panel(
    scene: PathsScene,
    model: mx.Model,
    curve: mx.EntropyPath,
    iterates: Floats,
    leaving: Departure | None,
) -> Panel:
    cycle, relaxed = leaving.cycle if leaving else None, not curve.entropy.exact
    scenery = backdrop(scene.drawing, model, curve.moments, scene.axes, cycle, "solid", relaxed)
    space, data = scenery.space, []
    points, line = space.of(iterates), space.of(np.vstack([curve.start, curve.moments]))
    direction, whole = objective(space, model, curve.moments[-1])
    if scene.plane and whole and direction.any():
        data.append(polytope.level_sets(scenery.outer, direction, points @ direction, TARGET))
    data += [
        charts.line(line.T, PATH, "path η(α)", 3),
        charts.rings(charts.so_far(points), PROXIMAL, "proximal iterates"),
        charts.dots(charts.current(points), PROXIMAL, size=13),
    ]
    if leaving:
        name = f"leaves by α = {number(leaving.alpha)}"
        data.append(charts.dots(space.of(leaving.moments[None]).T, ALERT, name, 9, "diamond"))
    return scenery.panel("The path in the polytope", data, line, end=curve.moments[-1])


def _sentences(
    model: mx.Model,
    proximal: mx.EntropyPath,
    betas: Floats,
    distances: Floats,
    leaving: Departure | None,
) -> list[str]:
    start = "the most even marginals allowed" if model.forbidden else "the uniform distribution"
    sentences = [f"Both methods start from {start}, where α is infinite and only entropy counts."]
    for alpha, beta, distance in zip(proximal.alphas, betas, distances[1:], strict=True):
        sentence = (
            f"The proximal step with β = {number(beta)} lands {number(distance, 2)} from the "
            f"path's point at α = {number(alpha)}."
        )
        if leaving and alpha < leaving.alpha:
            sentence += f" The path had left the marginal polytope by α = {number(leaving.alpha)}."
        sentences.append(sentence)
    return sentences


def _shortfall(curve: mx.EntropyPath, proximal: mx.EntropyPath, schedule: mx.Schedule) -> str:
    """What to say if the iterates end well before the curve does."""
    travelled = np.linalg.norm(np.diff([curve.start, *curve.moments], axis=0), axis=1)
    share = travelled[curve.alphas >= proximal.alphas[-1]].sum() / (travelled.sum() or 1.0)
    if share > 0.98 or travelled.sum() < 1e-6:
        return ""
    if schedule.stalls:
        place = f" at α = {number(schedule.limit)}" if schedule.limit else ""
        return f"Σ 1/β is finite, so the iterates stall{place} and never arrive."
    gone = f"The iterates have gone {share:.0%} of the way"
    if schedule.stalls is None:
        return f"{gone}. Whether more steps would arrive is unknown; smaller β would go further."
    return f"{gone}: the rest takes more steps or smaller β."


def _verdict(drawing: Drawing, found: mx.Certificate) -> str:
    clause = scoring(drawing, found)
    best = clause[0].upper() + clause[1:]
    if found.optimal:
        return f"{best}, and is proved optimal."
    return f"{best}; the relaxation only proves that none beats {bound_text(found)}."


def _formula(entropy: str) -> str:
    m, h, d = (
        symbol if entropy == "exact" else rf"\hat{{{symbol}}}"
        for symbol in (r"\mathcal M", "H", "D")
    )
    best = rf"\arg\max\nolimits_{{{m}}}\ \theta^{{\mathsf T}}\eta"
    return (
        rf"\begin{{aligned}} \eta(\alpha) &= {best} + \alpha {h}(\eta) \\"
        rf"\eta_k &= {best} - \beta_k {d}(\eta, \eta_{{k-1}}) \end{{aligned}}"
    )


def _code(scene: PathsScene, betas: Floats) -> str:
    return f"""{model_code(scene.drawing)}
entropy = mx.{_ENTROPIES[scene.entropy].__name__}(model)
{assignment("betas", betas.tolist())}

proximal = mx.proximal_path(model, entropy, betas)
regularized = mx.regularized_path(model, entropy, mx.equivalent_alphas(betas))
found = mx.certify(model, proximal)

print("last marginals:", dict(zip(model.features, proximal.moments[-1].tolist())))
print("largest distance:", abs(proximal.moments - regularized.moments).max())
print("upper bound:", found.upper_bound, "proved optimal:", found.optimal)
"""


VIEW = View(PathsScene, show, load_model, MODEL_FILES, act)
