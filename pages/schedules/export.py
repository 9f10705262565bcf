"""What each view hands over: facts for lessons, a table, and Python that gives its numbers."""

from collections import defaultdict
from typing import Any, TypedDict

import numpy as np

from ..common.models.drawn import model_code
from ..common.models.graphs import assignment
from .compute.fan import Fan
from .compute.methods import BothMethods
from .compute.projections import Projections
from .compute.race import Race, rank_of, ranked
from .settings import SchedulesScene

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
