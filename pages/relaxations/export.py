"""What leaves the relaxations page: facts for lessons, the table, and Python."""

from typing import Any

from ..common.models.answer import assignment_code
from ..common.models.drawn import feature_label, model_code
from ..common.models.graphs import assignment
from ..common.scene.drawing import Drawing
from .compute import Comparison, Tightened, tightening_options
from .settings import RelaxationsScene, arguments_of, blocks_of

_CODE = """
paths = {name: mx.regularized_path(model, e, alphas, start) for name, e in entropies.items()}
found = {name: mx.certify(model, path) for name, path in paths.items()}
for name, path in paths.items():
    print(name, "ends at", path.moments[-1].round(4), found[name])
print("by an exact method:", mx.exact_map(model))
"""


def paths_facts(it: Comparison) -> dict[str, Any]:
    moments, found, leaving = it.moments[it.followed], it.found[it.followed], it.leaving
    return {
        "start": moments[0],
        "end": moments[-1],
        "end_from_uniform": it.plain.moments[-1],
        "ends": {kind: path[-1] for kind, path in it.moments.items()},
        "bounds": {kind: other.upper_bound for kind, other in it.found.items()},
        "upper_bound": found.upper_bound,
        "map_value": it.truth.value,
        "map_is_exact": it.truth.optimal,
        "best_assignment": list(found.assignment.values()),
        "integrality_gap": 0.0 if found.optimal else found.gap,
        "proved": found.optimal,
        "leaves_at": leaving.alpha if leaving else None,
        "paths_compared": len(it.ties(it.followed)),
        "barrier_distance": max(
            (abs(gap).max() for k in it.found for gap in it.ties(k).values()), default=0.0
        ),
    }


def paths_table(drawing: Drawing, it: Comparison) -> dict[str, Any]:
    columns = zip(it.model.features, it.moments[it.followed].T, strict=True)
    return {
        "alpha": it.alphas,
        **{f"{kind} score": it.scores(kind) for kind in it.found},
        **{f"{it.followed} eta({feature_label(drawing, f)})": column for f, column in columns},
    }


def paths_code(scene: RelaxationsScene, it: Comparison) -> str:
    lines = [model_code(scene.drawing), "entropies = {}"]
    for kind in it.paths:
        arguments = arguments_of(scene, it.model, kind)
        names = [f"{kind}s", "weights"][: len(arguments)]
        lines += map(assignment, names, arguments)
        lines.append(f"entropies[{kind!r}] = mx.{kind}_entropy({', '.join(['model', *names])})")
    start = None if it.start is None else it.start.tolist()
    lines += [assignment("alphas", it.plain.alphas.tolist()), assignment("start", start), _CODE]
    return "\n".join(lines) + assignment_code(scene.drawing, it.found[it.followed])


def tightening_facts(run: Tightened) -> dict[str, Any]:
    return {
        "bounds": run.bounds,
        "gaps": run.gaps,
        "upper_bound": run.bounds[-1],
        "map_value": run.truth.value,
        "map_is_exact": run.truth.optimal,
        "integrality_gap": run.gaps[-1],
        "proved": run.found[-1].optimal,
    }


def tightening_table(drawing: Drawing, run: Tightened) -> dict[str, Any]:
    return {
        "step": range(len(run.steps)),
        "added": [" ".join(feature_label(drawing, b) for b in step.added) for step in run.steps],
        "bound": run.bounds,
        "gap": run.gaps,
        "blocks": run.counts,
    }


def tightening_code(scene: RelaxationsScene, run: Tightened) -> str:
    rounds, singly = tightening_options(scene, run.model)
    return f"""{model_code(scene.drawing)}
{assignment("blocks", list(blocks_of(scene, run.model)))}

run = mx.tighten(model, blocks, max_steps={rounds}, one_at_a_time={singly})
for step in run.steps:
    print("bound:", step.bound, "after adding", step.added)
print(run.certificate)
{assignment_code(scene.drawing, run.truth)}"""
