"""Optimization implies counting: an outer ellipsoid climbs the entropy to ln|M|."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.errors import check_limit
from maxent_core.geometry.polytope import Inequality

from ..common.display.motion import each
from ..common.display.show import Show
from ..common.display.text import bound, counted, number
from ..common.display.view import View
from ..common.families.drawn import (
    FamilyScene,
    family_of,
    hint,
    load_family,
    on_junction_tree,
    standing_for,
    take_offer,
)
from ..common.families.frames import Frames
from ..common.families.patience import Patient, most_cuts, offer_of_patience
from ..common.families.picture import frame_of, outline_of
from ..common.models.drawn import MODEL_FILES
from ..common.models.graphs import assignment
from ..common.scene.scene import setting
from .figures import Climb
from .progress import bracket_panel, gap_panel

MAX_DIMENSION = 100

_MOST_IN_FULL = 1e12


class CountingScene(FamilyScene, frozen=True, tag="counting"):
    start: Annotated[
        Literal["outside", "inside", "middle"],
        setting(
            "Start",
            "The first ball's centre: a random point outside or inside the polytope, or the point "
            "nearest to (½, …, ½), which on a symmetric graph is already the answer.",
            labels={"outside": "Outside", "inside": "Inside", "middle": "Middle"},
        ),
    ] = "outside"
    picture: Annotated[
        Literal["map", "hill"], setting("View", labels={"map": "Map", "hill": "Hill"})
    ] = "map"
    follow: Annotated[bool, setting("Follow the ellipsoid", "Zoom the map as it shrinks.")] = False
    digits: Annotated[
        int, setting("Digits", "The bounds on ln |M| close to ε = 10^−digits.", ge=1, le=8)
    ] = 4
    patient: Patient = False


def show(scene: CountingScene) -> Show:
    try:
        drawn = family_of(scene)
    except mx.InputError as error:
        return hint(scene, error)
    family, body = drawn.family, drawn.family.polytope
    advice = "Delete some edges, or use maxent_core from Python."
    check_limit("Dimension of the polytope", body.dimension, MAX_DIMENSION, advice)
    start, most = _start(scene, family), most_cuts(_work_of_a_cut(family), scene.patient)
    count = mx.count_by_optimization(family, 10.0**-scene.digits, start=start, max_steps=most)
    frames, truth = Frames(count), family.log_partition(np.zeros(body.size))
    lowers, uppers = frames.column("lower"), frames.column("upper")
    lowers[0], uppers[0] = 0, body.size * math.log(2)  # Nothing has been asked yet.
    frame = _plane(count, family)
    climb = Climb(family, frames, frame, outline_of(drawn, frame))
    # A facet cut breaks no inequality if the query only came too near one.
    broken = [None if step.feasible else body.separate(step.marginals) for step in frames.steps]
    normals = [facet.normal if facet else np.zeros(body.size) for facet in broken]
    facet_cuts = count.iterations + 1 - count.solver_calls
    still = "" if count.status is mx.Status.INCONSISTENT else "; its bounds still hold"
    notes = [] if count.converged else [f"The run {count.status.value}{still}."]
    return Show(
        steps=len(frames),
        start=_opening(frames),
        panels={
            "landscape": climb.panel(scene.picture == "hill", scene.follow),
            "bracket": bracket_panel(frames, lowers, uppers, truth),
            "gap": gap_panel(frames, uppers - lowers, 10.0**-scene.digits),
        },
        areas=["landscape bracket", "landscape gap"],
        columns=(3, 2),
        sentence=each(_sentences(family, count, frames, broken, facet_cuts)),
        readouts={
            "query": each(["–", *(f"{step.index + 1:,}" for step in frames.steps[1:])]),
            "ln |M| ≥": each([bound(value, 6, upper=False) for value in lowers]),
            "ln |M| ≤": each([bound(value, 6, upper=True) for value in uppers]),
            "true ln |M|": number(round(truth, 12), 7),
            "true count": _whole(math.exp(truth)),
        },
        notes=notes,
        offers=offer_of_patience(count.status, scene.patient),
        paint=drawn.paint(
            frames.column("marginals").clip(0, 1),
            numbers=True,
            marked_edges=each([standing_for(drawn.edges, normal) for normal in normals]),
            marked_nodes=each([standing_for(drawn.nodes, normal) for normal in normals]),
            legend="The query θ, clipped to [0, 1].",
        ),
        formula=r"\ln |\mathcal M| = \max\nolimits_{\theta \in P} \min\nolimits_\lambda"
        r" g_\theta(\lambda)",
        key=r"*P* the polytope of the family *M* · θ marginals · $\min g_\theta$ the most entropy "
        "with those marginals, which the solver finds inside *P*",
        facts={
            "lower": count.lower,
            "upper": count.upper,
            "log_count": truth,
            "count": round(math.exp(truth)) if truth < 27 else math.exp(truth),
            "peak": body.centre,
            "cuts": count.iterations,
            "facet_cuts": facet_cuts,
            "solver_calls": count.solver_calls,
            "interior": count.interior,
        },
        table={
            "step": [step.index for step in count.steps],
            "kind": ["entropy" if step.feasible else "facet" for step in count.steps],
            "entropy": [step.value if step.feasible else None for step in count.steps],
            "lower": [step.lower for step in count.steps],
            "upper": [step.upper for step in count.steps],
        }
        | drawn.by_element("theta", np.array([step.marginals for step in count.steps])),
        code=f"""{drawn.code}
{assignment("start", start.tolist())}

count = mx.count_by_optimization(family, 1e-{scene.digits}, start=start, max_steps={most})
print("The run", count.status.value, "after", count.iterations, "cuts.")
print("bounds on ln|M|:", count.lower, count.upper)
""",
    )


def _start(scene: CountingScene, family: mx.Family) -> Floats:
    body = family.polytope
    if scene.start == "middle":
        return body.project(np.full(body.size, 0.5))
    if scene.start == "inside":
        return body.random_point(scene.seed)
    direction = np.random.default_rng(scene.seed).normal(size=body.size)
    top, bottom = body.maximize([direction, -direction])
    return top + 0.1 * (top - bottom)


def _work_of_a_cut(family: mx.Family) -> float:
    body = family.polytope
    work = 150 + 700 * isinstance(family, mx.PerfectMatchings) + len(body.listed[1]) / 20
    if body.complete:
        return work + family.row_cost / 4
    # Separation is then a search, and for lists and models a linear program.
    pace = max(1, body.size / 10) if isinstance(family, mx.Subsets) else 1
    return work + 600 + 10_000 * on_junction_tree(family) + pace * family.row_cost


def _opening(frames: Frames) -> int:
    """The first entropy cut, or the result of a run that needs none."""
    entropy_cuts = np.flatnonzero(frames.cutting * frames.column("feasible"))
    return int(entropy_cuts[0]) if len(entropy_cuts) else -1


def _plane(count: mx.Count, family: mx.Family) -> Floats:
    """Two axes (columns): the hull's own, or those along which the queries spread most."""
    if count.basis.shape[1] <= 2:
        return frame_of(count.basis)
    offsets = np.array([step.marginals for step in count.steps]) - family.polytope.centre
    # The faint usual axes decide where the queries do not.
    wishes = np.vstack([offsets, 1e-6 * frame_of(count.basis).T]) @ count.basis
    return count.basis @ np.linalg.svd(wishes, full_matrices=False)[2][:2].T


def _whole(count: float) -> str:
    return f"{count:,.0f}" if count < _MOST_IN_FULL else number(count, 6)


def _at_least(log_count: float) -> str:
    """A count is whole, so its bounds move inward. Cut to six digits, they must move outward."""
    count = math.exp(log_count)
    return _whole(math.ceil(count) if count < _MOST_IN_FULL else count * (1 - 5e-6))


def _at_most(log_count: float) -> str:
    count = math.exp(log_count)
    return _whole(math.floor(count) if count < _MOST_IN_FULL else count * (1 + 5e-6))


def _sentences(
    family: mx.Family,
    count: mx.Count,
    frames: Frames,
    broken: Sequence[Inequality | None],
    facet_cuts: int,
) -> list[str]:
    size, body = len(family.elements), family.polytope
    too_near = "is within ε/m of" if body.complete else "is not proved to be ε/m from"
    sentences = [
        f"The first ball holds the whole polytope. With {counted(size, 'element')}, we only know "
        f"that there are between 1 and {_at_most(size * math.log(2) + 1e-13)} {family.noun}s."
    ]
    for step, facet in zip(frames.steps[1:-1], broken[1:-1], strict=True):
        if step.feasible:
            sentences.append(
                f"Entropy cut: the solver finds entropy {number(step.value, 6)} at this θ. Its λ* "
                "points downhill, so the peak is not on that side."
            )
        elif facet:
            outside = "θ is outside the polytope, so the solver is not asked"
            hidden = " In the shadow it may look inside." * (frames.dimension > 2)
            rule = body.inequality(facet.normal, facet.bound, body.centre).words
            miss = f"θ misses that by {number(facet.value - facet.bound, 3)}"
            sentences.append(f"Facet cut: {outside}: {rule}, and {miss}.{hidden}")
        else:
            sentences.append(f"Facet cut: θ {too_near} the boundary, so the solver is not asked.")
    least, most = _at_least(count.lower), _at_most(count.upper)
    verdict = f"there are between {least} and {most} {family.noun}s"
    if least == most:
        verdict = f"the count can only be {least}"
    calls = counted(count.solver_calls, "call")
    return [
        *sentences,
        f"After {calls} of the solver and {counted(facet_cuts, 'facet cut')}, the peak's height "
        f"ln |M| is known to {number(count.upper - count.lower, 2)}, so {verdict}.",
    ]


VIEW = View(CountingScene, show, load_family, MODEL_FILES, take_offer)
