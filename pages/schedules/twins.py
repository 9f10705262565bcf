"""One schedule run by both methods, with the equivalence's hypotheses kept or broken."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.display import charts
from ..common.display.motion import each
from ..common.display.palette import GREY, INK, PATH, PROXIMAL
from ..common.display.show import Show
from ..common.display.text import counted, number
from ..common.models.backdrop import Backdrop
from ..common.models.drawn import model_of, shaded
from ..common.models.runs import unconverged, whole_path
from ..common.models.start import Start
from .figures import errors_panel
from .settings import (
    SchedulesScene,
    backdrop_of,
    code_for,
    entries_of,
    entropy_of,
    inner_options,
    work_unit,
)

_CURVE_POINTS = 40
_LEAN = 0.6  # How far toward the assignment with most ones a start lies, until it is dragged.
_TOGETHER = 1e-6
_SAME_START = 1e-9
_OTHER_START = "only the proximal method sets out from η₀, so it follows another path"
_CODE = """
schedule = mx.schedule(**arguments)
regularized = mx.regularized_path(model, entropy, schedule.alphas, starts[0], **inner)
proximal = mx.proximal_path(model, entropy, schedule.betas, starts[1], **inner)
distances = abs(regularized.moments - proximal.moments).max(axis=1)
print("distance at each step:", distances)
"""


def show_twins(scene: SchedulesScene) -> Show:
    model, entry = model_of(scene.drawing), entries_of(scene)[0]
    alphas, betas = entry.schedule.alphas, entry.schedule.betas
    if betas is None:
        raise mx.InputError(f"“{entry.label}”: {entry.schedule.no_twin}")
    entropy = entropy_of(scene, model, 2 * (len(alphas) + _CURVE_POINTS))
    inner = inner_options(scene, model, 2 * len(alphas))
    curve = mx.regularized_path(model, entropy, whole_path(model, _CURVE_POINTS))
    scenery = backdrop_of(scene, model, curve)
    start = _other_start(scene, model, curve)
    starts = [start if scene.moved == "both" else None, start]
    regularized = mx.regularized_path(model, entropy, alphas, starts[0], **inner)
    proximal = mx.proximal_path(model, entropy, betas, starts[1], **inner)
    cooled, stepped = (np.vstack([path.start, path.moments]) for path in (regularized, proximal))
    distances = abs(cooled - stepped).max(axis=1)
    residuals = [np.append(0.0, path.residuals) for path in (regularized, proximal)]

    seen = scenery.space.of
    points = seen(np.vstack([curve.start, curve.moments]))
    data = [charts.line(points.T, PATH, "path η(α)", 2)]
    if start is not None:
        other = mx.regularized_path(model, entropy, curve.alphas, start)
        columns = seen(np.vstack([start, other.moments])).T
        data.append(charts.line(columns, GREY, "path from η₀", 2, "dash"))
    pairs = np.stack([seen(cooled), seen(stepped)], axis=1)
    data += [
        charts.line([each(pairs[:, :, k]) for k in range(pairs.shape[2])], INK, width=1.5),
        charts.dots(charts.so_far(seen(cooled)), PATH, "regularization", 7),
        charts.rings(charts.so_far(seen(stepped)), PROXIMAL, "proximal", 13),
    ]
    points = np.vstack([points, *pairs])
    paths = {"regularization": regularized, "the proximal method": proximal}
    idle = entropy.exact and scene.cap > 0
    return Show(
        steps=len(distances),
        panels={
            "path": scenery.panel(f"“{entry.label}” by both methods", data, points, proximal.start),
            "distance": errors_panel("Distance between the two methods", [("", INK, distances)]),
            "residuals": errors_panel(
                "Error left by each inner solve",
                [("regularization", PATH, residuals[0]), ("proximal", PROXIMAL, residuals[1])],
            ),
        },
        areas=["path distance", "path residuals"],
        columns=(3, 2),
        sentence=each(
            [_opening(distances[0])]
            + [
                _sentence(scene, k, distances, (regularized, proximal), inner["max_work"])
                for k in range(1, len(distances))
            ]
        ),
        readouts={
            "α": each(["∞", *map(number, alphas)]),
            "β": each(["–", *map(number, betas)]),
            "distance": each([number(distance, 3) for distance in distances]),
            "largest distance": number(distances.max(), 3),
        },
        notes=(["The exact entropy has no inner solver to cap."] if idle else [])
        + unconverged(paths),
        offers={"edgewise": "Use the edge-wise entropy"} if idle else {},
        paint=shaded(scene.drawing, model, stepped, "Blue: the proximal η."),
        formula=r"\begin{aligned} \eta(\alpha) &= \arg\max\ \theta^{\mathsf T}\eta"
        r" - \alpha D(\eta, \eta_0) \\ \eta_k &= \arg\max\ \theta^{\mathsf T}\eta"
        r" - \beta_k D(\eta, \eta_{k-1}) \end{aligned}",
        key=r"*D* relative entropy. $\eta_k = \eta(\alpha_k)$ if both share the start $\eta_0$ "
        "and every maximum is exact.",
        facts={
            "start": proximal.start,
            "end": stepped[-1],
            "distances": distances,
            "largest_distance": distances.max(),
        },
        table={
            "step": range(len(distances)),
            "alpha": [np.inf, *alphas],
            "beta": [None, *betas],
            "distance": distances,
            "regularization residual": residuals[0],
            "proximal residual": residuals[1],
        },
        code=code_for(
            scene,
            _CODE,
            arguments=entry.arguments,
            starts=[None if point is None else point.tolist() for point in starts],
            inner=inner,
        ),
    )


def _other_start(scene: SchedulesScene, model: mx.Model, curve: mx.EntropyPath) -> Floats | None:
    if scene.moved == "neither":
        return None
    if scene.start:
        return scene.start.point(scene.drawing, model, curve.start)
    fullest = curve.entropy.maximize([np.ones(len(model.features))])[0]
    return curve.start + _LEAN * (fullest - curve.start)


def start_seen_at(scene: SchedulesScene, place: Sequence[float]) -> Start:
    """The start that Twins shows at `place`."""
    scenery, centre = _picture(scene.replace(view="twins", moved="both", start=None, step=None))
    return scenery.start_seen_at(place, centre)


@lru_cache(maxsize=8)  # Every move of a drag asks for the same one.
def _picture(scene: SchedulesScene) -> tuple[Backdrop, Floats]:
    model = model_of(scene.drawing)
    entropy = entropy_of(scene, model, _CURVE_POINTS)
    curve = mx.regularized_path(model, entropy, whole_path(model, _CURVE_POINTS))
    return backdrop_of(scene, model, curve), curve.start


def _opening(distance: float) -> str:
    if distance > _SAME_START:
        return f"At step 0 the methods are {number(distance, 3)} apart: {_OTHER_START}."
    return "Both methods set out from the same point. Drag it, or cap the inner solves."


def _sentence(
    scene: SchedulesScene,
    step: int,
    distances: Floats,
    paths: Sequence[mx.EntropyPath],
    cap: int | None,
) -> str:
    """A hypothesis is called broken only if the starts differ or this step fell short."""
    broken = [_OTHER_START] if distances[0] > _SAME_START else []
    statuses = {path.statuses[step - 1] for path in paths}
    if mx.Status.OUT_OF_STEPS in statuses:
        stopped = f"after {counted(cap, work_unit(scene))}" if cap else "early"
        residual = max(path.residuals[step - 1] for path in paths)
        broken.append(
            f"the inner solves stop {stopped}, while nodes and edges still disagree by "
            f"{number(residual, 2)}, so each method misses the path in its own way"
        )
    opening = f"At step {step} the methods are {number(distances[step], 3)} apart"
    apart = distances[step] > _TOGETHER
    if broken and apart:
        return f"{opening}: {'; and '.join(broken)}."
    if broken:
        return f"{opening}. A hypothesis is broken, so nothing promises that, yet here they meet."
    if mx.Status.STALLED in statuses:
        return f"{opening}. A solve stalled at this step, so it is no test of the theorem."
    if apart:
        return f"{opening}, although they share a start and both solves met their tolerance."
    return f"{opening}: they share a start and this step is solved in full, so they coincide."
