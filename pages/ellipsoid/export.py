"""What leaves the page: the facts that lessons quote, the CSV file, and Python."""

import math
from typing import Any

import numpy as np

from ..common.families.targets import Targets
from .compute import LEFT_OUT, NEWTON_TOLERANCE, WALK_CHAINS, WALK_PROPOSALS, Search, Walk
from .settings import EllipsoidScene
from .text import newton_steps, share_kept

_COUNTS_ALONE = f"""face = newton.problem.counter  # the family, or the face that the target is on
oracle = mx.CountingOracle(
    family.elements, lambda at: face.log_partition(at.clip(min={LEFT_OUT:g})), log=True
)"""


def code(scene: EllipsoidScene, search: Search) -> str:
    oracle = {
        "exact": "oracle = family",
        "counts": _COUNTS_ALONE,
        "noisy": f"oracle = mx.NoisyOracle(family, {scene.noise!r}, rng={scene.seed})",
        "chain": f"oracle = mx.MarkovChainOracle(family, {scene.chains}, rng={scene.seed})",
    }[scene.oracle]
    given = "newton.target" if scene.oracle == "counts" else "targets, pull=pull"
    return f"""{search.asked.code}

newton = mx.max_entropy(family, targets, tol={NEWTON_TOLERANCE}, pull=pull)
{oracle}
options = {search.options!r}
fit = mx.max_entropy(oracle, {given}, method="ellipsoid", **options)

print("The run", fit.status.value, "after", fit.iterations, "cuts.")
print("bounds on the entropy:", fit.lower, fit.upper)
log_weights = newton.problem.lift(fit.solution)  # on a face, these shut the other members out
print("log-weights:", dict(zip(family.elements, log_weights.tolist())))
print("Newton's method took", newton.iterations, "steps to", newton.entropy)
"""


def facts(scene: EllipsoidScene, search: Search) -> dict[str, Any]:
    """Vectors follow `labels`. `values`, `uppers` and `lowers` have an entry for each frame."""
    run, labels, compared = search.run, search.asked.drawn.labels, search.compared
    fit, newton, first = run.fit, run.newton, run.steps[0]
    return {
        "labels": list(labels),
        "targets": search.asked.values,
        "dimension": run.dimension,
        "status": fit.status.name.lower(),
        "entropy": fit.entropy,
        "lower": fit.lower,
        "upper": fit.upper,
        "log_weights": run.log_weights[-1],
        "weights": np.exp(run.log_weights[-1].clip(max=700)),
        "marginals": run.marginals[-1],
        "heaviest": labels[int(newton.log_weights.argmax())],
        "weight_ratio": math.exp(min(np.ptp(newton.log_weights), 700)),
        "radius": fit.radius,
        "margin": newton.margin,
        "first_marginals": first.marginals,
        "first_gradient": fit.basis @ first.gradient,
        "volume_ratio": share_kept(first),
        "promised_ratio": math.exp(-0.5 / max(run.dimension, 1)),
        "cuts": fit.iterations,
        "iteration_bound": fit.iteration_bound,
        "newton_steps": newton_steps(scene, run),
        "values": run.values,
        "uppers": run.column("upper"),
        "lowers": run.lowers,
        "rises": int((np.diff(run.values[1:-1]) > 0).sum()),
        "expected": compared and compared.expected,
        "recovery_error": compared and compared.error,
        "naive_marginals": search.naive,
        "shift_moves": search.shift_moves,
    }


def table(search: Search) -> dict[str, Any]:
    run = search.run
    columns = {
        "cuts_before": run.column("index").astype(int),
        "g": run.values,
        "upper": run.column("upper"),
        **({"lower": run.lowers} if run.certified else {}),
        "log_volume": run.column("log_volume"),
    }
    for name, rows in ("lambda", run.log_weights), ("marginal", run.marginals):
        columns |= search.asked.drawn.by_element(name, rows)
    return {name: column[1:] for name, column in columns.items()}


def walk_code(scene: EllipsoidScene, asked: Targets) -> str:
    return f"""{asked.code}

fit = mx.max_entropy(family, targets, pull=pull)
oracle = mx.MarkovChainOracle(family, {WALK_CHAINS}, rng={scene.seed})
partners, weights = oracle.walk(fit.log_weights, {WALK_PROPOSALS})
used = partners[:, family.rows] == family.columns
estimate = weights @ used / weights.sum()
print("one chain's marginals:", dict(zip(family.elements, estimate.tolist())))
"""


def walk_table(asked: Targets, walk: Walk) -> dict[str, Any]:
    by_element = asked.drawn.by_element
    moves = {"move": np.arange(len(walk.states))}
    return (
        moves
        | by_element("used", walk.states.astype(float))
        | by_element("average", walk.estimates)
    )
