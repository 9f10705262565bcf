"""What each view hands over: facts for lessons, a table, and Python that gives its numbers."""

from collections import defaultdict
from typing import Any, TypedDict

import numpy as np

from ..common.models.drawn import feature_label, model_code
from ..common.models.graphs import assignment
from .compute.ends import Ends
from .compute.fan import Fan
from .compute.methods import BothMethods
from .compute.projections import Projections
from .compute.race import Race, rank_of, ranked
from .compute.rivals import MOST_SWEEPS, Racer
from .settings import SchedulesScene, entries_of

_RACE = """
lp_value = entropy.lp_value()
gaps, work = [], []
for arguments in schedules:
    schedule = mx.schedule(**arguments)
    if arguments["given"] == "beta":
        path = mx.proximal_path(model, entropy, schedule.betas, **inner)
    else:
        path = mx.regularized_path(model, entropy, schedule.alphas, **inner)
    gaps.append(abs(lp_value - path.values))
    work.append(path.work.cumsum())
    print(arguments["text"], "gap:", gaps[-1][-1], "work:", work[-1][-1], "limit:", schedule.limit)
"""
_METHODS = """
schedule = mx.schedule(**arguments)
regularized = mx.regularized_path(model, entropy, schedule.alphas, starts[0], **inner)
proximal = mx.proximal_path(model, entropy, schedule.betas, starts[1], **inner)
distances = abs(regularized.moments - proximal.moments).max(axis=1)
print("distance at each step:", distances)
"""
_PROJECTIONS = """
marginals = []
for sweep in range(1, sweeps + 1):
    path = mx.regularized_path(model, entropy, [alpha], solver="scaling", max_work=sweep)
    marginals.append(path.moments[0])
    print("after sweep", sweep, "the tables' average marginals are", marginals[-1])
print("solution:", mx.regularized_path(model, entropy, [alpha]).moments[0])
"""
_FAN = """
import numpy as np

ends = []
for degrees, change in changes.items():
    weights = model.theta + np.array(change) @ axes
    turned = model.with_theta(weights)
    ends.append(mx.regularized_path(turned, entropy, alphas).moments[-1])
    print(f"{degrees}°:", ends[-1].round(3))
"""
_RIVALS = """
traces = []
for arguments in schedules:
    schedule = mx.schedule(**arguments)
    if arguments["given"] == "beta":
        path = mx.proximal_path(model, entropy, schedule.betas, **inner)
    else:
        path = mx.regularized_path(model, entropy, schedule.alphas, **inner)
    traces.append(mx.as_trace(model, path))
{rivals}
lp_value = entropy.lp_value()
for trace in traces:
    sweeps = trace.work.cumsum()[trace.bounds - lp_value <= gap]
    print(trace, "bound:", trace.bounds.min(), "sweeps to the gap:", sweeps[:1])
"""
_RIVAL_CALLS = {
    "mplp": f"mx.mplp(model, max_steps={MOST_SWEEPS})",
    "subgradient": f"mx.subgradient(model, max_steps={MOST_SWEEPS})",
    "central": "mx.central_path(model)",
}
_ENDS = """
entropic = mx.regularized_path(model, entropy, alphas)
central = mx.central_path(model, alphas)
print("the entropy path ends at", entropic.moments[-1].round(4), "scoring", entropic.values[-1])
print("the central path ends at", central.moments[-1].round(4), "scoring", central.values[-1])
"""


class Exports(TypedDict):
    """These fields of a Show."""

    facts: dict[str, Any]
    table: dict[str, Any]
    code: str


def _program(scene: SchedulesScene, body: str, **values: object) -> str:
    """Python that makes `model`, `entropy` and the `values`, and then runs `body`."""
    lines = [model_code(scene.drawing), f"entropy = mx.{scene.entropy}_entropy(model)"]
    return "\n".join([*lines, *(assignment(*pair) for pair in values.items()), body])


def race(scene: SchedulesScene, race: Race) -> Exports:
    runs, entries = race.runs, [run.entry for run in race.runs]
    table: dict[str, list[Any]] = defaultdict(list)
    for run in runs:
        betas, count = run.entry.schedule.betas, len(run.gaps)
        table["schedule"] += [run.entry.name] * count
        table["step"] += range(count)
        table["alpha"] += run.path.alphas_from_start.tolist()
        table["beta"] += [None] * count if betas is None else [None, *betas]
        table["gap"] += run.gaps.tolist()
        table["work"] += run.work.tolist()
    facts = {
        "schedules": [entry.label for entry in entries],
        "alphas": runs[0].path.alphas_from_start,
        "end": runs[0].path.moments[-1],
        "lp_value": race.lp_value,
        "stalls": [entry.schedule.stalls for entry in entries],
        "stalls_at": [entry.stall for entry in entries],
        "has_twin": [entry.schedule.betas is not None for entry in entries],
        "last_gaps": [run.gaps[-1] for run in runs],
        "work_to_gap": [None if run.arrival is None else run.cost for run in runs],
        "ranks": [rank_of(run, runs) for run in runs],
        "ranking": [run.entry.label for run in ranked(runs)],
    }
    code = _program(scene, _RACE, schedules=[e.arguments for e in entries], inner=race.inner)
    return {"facts": facts, "table": table, "code": code}


def methods(scene: SchedulesScene, both: BothMethods) -> Exports:
    starts = [None if point is None else point.tolist() for point in both.starts]
    arguments = both.entry.arguments
    return {
        "facts": {
            "start": both.proximal.start,
            "end": both.proximal.moments[-1],
            "distances": both.distances,
            "largest_distance": both.distances.max(),
        },
        "table": {
            "step": range(len(both.distances)),
            "alpha": both.regularized.alphas_from_start,
            "beta": [None, *both.betas],
            "distance": both.distances,
            "regularization residual": np.append(0.0, both.regularized.residuals),
            "proximal residual": np.append(0.0, both.proximal.residuals),
        },
        "code": _program(scene, _METHODS, arguments=arguments, starts=starts, inner=both.inner),
    }


def projections(scene: SchedulesScene, run: Projections) -> Exports:
    numbers = {"disagreements": run.disagreements, "moved": run.moved, "remaining": run.remaining}
    values = {"alpha": scene.temperature, "sweeps": int(run.sweeps[-1])}
    return {
        "facts": numbers | {"sweeps": run.sweeps, "solution": run.solution.moments[0]},
        "table": {"step": range(len(run.sets)), "sweep": run.sweeps} | numbers,
        "code": _program(scene.replace(entropy="edgewise"), _PROJECTIONS, **values),
    }


def fan(scene: SchedulesScene, fan: Fan) -> Exports:
    ends, degrees = fan.curves[:, -1], fan.degrees
    values = {
        "alphas": fan.paths[0].alphas.tolist(),
        "axes": fan.backdrop.space.axes.tolist(),
        "changes": dict(zip(degrees.tolist(), (fan.directions - fan.own).tolist(), strict=True)),
    }
    return {
        "facts": {"degrees": degrees, "ends": ends, "distinct_ends": fan.distinct_ends},
        "table": {"degrees": degrees} | {title: ends[:, k] for k, title in fan.named_axes},
        "code": _program(scene, _FAN, **values),
    }


def rivals(scene: SchedulesScene, racers: list[Racer], inner: dict[str, Any]) -> Exports:
    table: dict[str, list[Any]] = defaultdict(list)
    for racer in racers:
        table["method"] += [racer.name] * len(racer.work)
        table["sweeps"] += racer.work.tolist()
        table["upper bound"] += racer.bounds.tolist()
        table["best score"] += racer.scores.tolist()
    facts = {
        "methods": [racer.name for racer in racers],
        "lp_value": racers[0].lp_value,
        "sweeps_to_gap": [racer.cost if racer.cost < np.inf else None for racer in racers],
        "last_bounds": [racer.bounds[-1] for racer in racers],
        "best_scores": [racer.scores[-1] for racer in racers],
    }
    calls = [f"traces.append({_RIVAL_CALLS[r.role]})\n" for r in racers if r.is_rival]
    values = {"schedules": [e.arguments for e in entries_of(scene)], "inner": inner}
    body = _RIVALS.format(rivals="".join(calls))
    code = _program(scene.replace(entropy="edgewise"), body, **values, gap=scene.gap)
    return {"facts": facts, "table": table, "code": code}


def assignments(scene: SchedulesScene, racers: list[Racer]) -> dict[str, dict[str, list[Any]]]:
    """A Show's further table: the state of each node in each method's best assignment."""
    nodes = [feature_label(scene.drawing, [v]) for v in racers[0].trace.model.variables]
    found = {r.name: list(best.values()) for r in racers if (best := r.trace.assignment)}
    return {"Best assignments": {"node": nodes, **found}} if found else {}


def ends(scene: SchedulesScene, ends: Ends) -> Exports:
    alphas, paths = ends.entropic.alphas, ends.paths
    labels = [feature_label(scene.drawing, feature) for feature in ends.model.features]
    table: dict[str, Any] = {"alpha": alphas}
    for name, path in paths.items():
        table[f"{name} score"] = path.values
        table |= {f"{name} eta({a})": b for a, b in zip(labels, path.moments.T, strict=True)}
    return {
        "facts": {f"{name}_end": path.moments[-1] for name, path in paths.items()},
        "table": table,
        "code": _program(scene.replace(entropy="edgewise"), _ENDS, alphas=alphas.tolist()),
    }
