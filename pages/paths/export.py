"""What leaves the paths page: facts for lessons, the table, and Python."""

from collections.abc import Sequence
from typing import Any

from ..common.models.answer import assignment_code
from ..common.models.drawn import model_code
from ..common.models.graphs import assignment
from .compute import ENTROPIES, Run, is_cut
from .settings import PathsScene


def facts(run: Run) -> dict[str, Any]:
    return {
        "start": run.proximal.start,
        "end": run.curve.moments[-1],
        "alphas": run.proximal.alphas_from_start,
        "moments": run.proximal.moments_from_start,
        "entropies": run.entropies,
        "divergences": [0.0, *run.divergences],
        "scores": run.scores,
        "largest_distance": run.distances.max(),
        "upper_bound": run.found.upper_bound,
        "best_value": run.found.value,
        "best_assignment": list(run.found.assignment.values()),
        "leaves_at": run.leaving.alpha if run.leaving else None,
    }


def table(run: Run, names: Sequence[str]) -> dict[str, Any]:
    columns = zip(names, run.proximal.moments_from_start.T, strict=True)
    return {
        "step": range(len(run.scores)),
        "alpha": run.proximal.alphas_from_start,
        "beta": [None, *run.betas],
        "score": run.scores,
        "distance": run.distances,
        **{f"eta({name})": column for name, column in columns},
        "entropy": run.entropies,
        "divergence": [None, *run.divergences],
    }


def code(scene: PathsScene, run: Run) -> str:
    return f"""{model_code(scene.drawing)}
entropy = mx.{ENTROPIES[scene.entropy].__name__}(model)
{assignment("betas", run.betas.tolist())}

proximal = mx.proximal_path(model, entropy, betas)
regularized = mx.regularized_path(model, entropy, mx.equivalent_alphas(betas))
found = mx.certify(model{"" if is_cut(run.proximal) else ", proximal"})

print("last marginals:", dict(zip(model.features, proximal.moments[-1].tolist())))
print("largest distance:", abs(proximal.moments - regularized.moments).max())
print("upper bound:", found.upper_bound, "proved optimal:", found.optimal)
{assignment_code(scene.drawing, run.found)}"""
