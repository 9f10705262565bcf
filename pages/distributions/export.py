"""What each view hands over: facts for lessons, a table, and Python that gives its numbers."""

import math
from typing import Any, TypedDict

import numpy as np

from ..common.families.drawn import Drawn
from ..common.families.targets import Targets
from ..common.models.graphs import assignment
from .compute import (
    DIGITS,
    POOL_SCALES,
    SHARES,
    Meeting,
    Rivals,
    Rounded,
    Sampled,
    Walk,
    Weighted,
    pool_size,
)
from .fitted import Fitted


class Exports(TypedDict):
    """These fields of a Show."""

    facts: dict[str, Any]
    table: dict[str, Any]
    code: str


def program(targets: Targets, body: str) -> str:
    """Python that makes `family` and `fit`, and then runs a view's `body`."""
    fit = "fit = mx.max_entropy(family, targets, pull=pull)"
    return f"import numpy as np\n{targets.code}\n\n{fit}\n{body}\n"


def weights(drawn: Drawn, fitted: Fitted, given: Weighted, naive: bool, shift: float) -> Exports:
    log_weights = given.log_weights
    with np.errstate(over="ignore"):
        gamma = np.exp(log_weights)
    source = "np.log(np.maximum(fit.target, 1e-30))" if naive else "fit.log_weights"
    return {
        "facts": {
            "log_weights": log_weights,
            "marginals": given.marginals,
            "largest_miss": given.error,
            "moved_by_shift": given.moved_by_shift,
            "heaviest": drawn.labels[int(log_weights.argmax())],
            "weight_ratio": math.exp(min(np.ptp(log_weights), 700)),
        },
        "table": {
            "element": drawn.labels,
            "target": fitted.fit.target,
            "lambda": log_weights,
            "gamma": gamma,
            "marginal": given.marginals,
        },
        "code": f"""log_weights = {source} + {shift!r}
marginals = family.marginals(log_weights)
print("weights:", dict(zip(family.elements, np.exp(log_weights).tolist())))
print("marginals:", marginals, "entropy:", family.entropy(log_weights))""",
    }


def rounding(drawn: Drawn, run: Rounded) -> Exports:
    return {
        "facts": {"misses": run.errors, "divergences": run.divergences},
        "table": {"digits": DIGITS, "largest_miss": run.errors, "kl": run.divergences}
        | drawn.by_element("lambda", run.log_weights),
        "code": f"""power, rest = np.divmod(fit.log_weights, np.log(10))
rounded = [power * np.log(10) + np.log(np.exp(rest).round(k)) for k in range({len(DIGITS)})]
misses = [abs(family.marginals(row) - fit.target).max() for row in rounded]
divergences = [mx.kl_divergence(family, fit.log_weights, row) for row in rounded]
print("largest error and KL, by digits:", np.column_stack([misses, divergences]))""",
    }


def samples(drawn: Drawn, run: Sampled, seed: int) -> Exports:
    return {
        "facts": {"frequencies": run.frequencies[-1], "largest_miss": run.errors[-1]},
        "table": {"samples": run.sizes, "largest_miss": run.errors}
        | drawn.by_element("frequency", run.frequencies),
        "code": f"""samples = family.sample(fit.log_weights, {len(run.samples)}, rng={seed})
frequencies = samples.mean(axis=0)
print("frequencies:", frequencies, "largest error:", abs(frequencies - fit.target).max())""",
    }


def _rivals_code(fitted: Fitted, tries: int) -> str:
    pool, seed, count = "pool = family", fitted.seed, pool_size(fitted.fit)
    if not fitted.listed:
        pool = f"""scales = {POOL_SCALES}
drawn = [family.sample(t * fit.log_weights, {count}, {seed}) for t in scales]
pool = mx.Subsets(map(np.flatnonzero, np.vstack(drawn)), range(len(targets)))"""
    return f"""{pool}
rivals = [mx.extreme_distribution(pool, fit.target, rng={seed} + k) for k in range({tries})]
entropies = sorted(-p[p > 0] @ np.log(p[p > 0]) for p in rivals)
print("entropy of the rivals:", np.array(entropies), "maximum:", fit.entropy)"""


def entropy(fitted: Fitted, rivals: Rivals, tries: int) -> Exports:
    mixed = rivals.mixture_entropies
    return {
        "facts": {"rival_entropies": rivals.entropies, "mixture_entropies": mixed},
        "table": {"share_of_best": SHARES, "entropy": mixed},
        "code": _rivals_code(fitted, tries),
    }


def duality(fitted: Fitted, run: Meeting) -> Exports:
    return {
        "facts": {"duals": run.duals, "primals": run.primals}
        | {"gaps": run.gaps, "divergences": run.from_optimum},
        "table": {"share": SHARES, "dual": run.duals, "primal": run.primals, "gap": run.gaps}
        | {"kl_from_optimum": run.from_optimum, "kl_to_optimum": run.to_optimum},
        "code": f"""{_rivals_code(fitted, 1)}

points = np.outer(np.linspace(0, 1, {len(SHARES)}), fit.log_weights)
duals = family.log_partition(points) - points @ fit.target
divergences = [mx.kl_divergence(family, fit.log_weights, point) for point in points]
print("gap in g, and KL:", np.column_stack([duals - fit.entropy, divergences]))""",
    }


def boundary(drawn: Drawn, walk: Walk) -> Exports:
    return {
        "facts": {"margins": walk.margins, "norms": walk.norms, "bounds": walk.bounds},
        "table": {"margin": walk.margins, "norm": walk.norms, "bound": walk.bounds}
        | drawn.by_element("target", walk.points),
        "code": f"""{assignment("start", walk.points[0].tolist())}
{assignment("end", walk.end.tolist())}
points = end + np.outer(0.5 ** np.arange({len(walk.points)}), np.subtract(start, end))
fits = [mx.max_entropy(family, point) for point in points]
norms, bounds = [each.norm for each in fits], [each.norm_bound for each in fits]
print("norm and bound:", np.column_stack([norms, bounds]))""",
    }
