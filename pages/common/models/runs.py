"""Running paths for a picture: their temperatures, their cost, and what to say of them."""

import math
from contextlib import suppress

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.graphical.inference.elimination import TooWide, model_tree
from maxent_core.graphical.inner import cost
from maxent_core.graphical.model import typical_weight

from ..display.text import number

MAX_OPERATIONS = 15e9  # About ten seconds.
UNASKED_OPERATIONS = 2e9  # For an exact answer that is only set beside what was asked for.
ENTROPY_NAMES = {"exact": "the exact entropy", "edgewise": "the edge-wise entropy"}
TOO_LARGE = {
    "exact": "is too wide for the exact entropy",
    "edgewise": "has edges with too many nodes or states for the edge-wise entropy",
}
_PLAIN_EDGE = 16  # its `table_size`


class TooCostly(mx.InputError):
    """The paths of an `entropy` would take more operations than a page may."""

    limit = f"a page's limit is {MAX_OPERATIONS / 1e9:g} billion"

    def __init__(self, entropy: mx.Entropy, count: float) -> None:
        self.entropy, self.needs = entropy, "too many operations"
        if count < math.inf:
            self.needs = f"about {math.ceil(count / 1e9):,} billion operations"
        super().__init__(
            f"These paths would take {self.needs}, and {self.limit}. "
            "Use fewer steps, or a smaller model."
        )


def operations(entropy: mx.Entropy, points: float, cold_paths: float = 0) -> float:
    """The core's estimate, or ∞ if even one step is past its limit."""
    try:
        return cost.operations(entropy, points, cold_paths)
    except mx.InputError:
        return math.inf


def check_cost(entropy: mx.Entropy, count: float) -> None:
    """Refuse paths of so many operations that they would keep a visitor waiting too long."""
    if count > MAX_OPERATIONS:
        raise TooCostly(entropy, count)


def affordable_exact_entropy(
    model: mx.Model, points: float, starts: int = 0, limit: float = MAX_OPERATIONS, advice: str = ""
) -> mx.Entropy:
    """Fitting each of the moved `starts` costs about fifteen points for each feature."""
    points += 15 * model.size * starts
    with suppress(TooWide):
        model_tree(model, int(limit / points / 5))  # Gives up sooner than building the entropy.
        if operations(entropy := mx.exact_entropy(model), points) <= limit:
            return entropy
    subject = "the exact entropy from another start" if starts else "the exact entropy"
    raise mx.InputError(
        f"This graph is too wide for {subject}, whose limit here is {limit / 1e9:g} billion "
        f"operations. {advice}".strip()
    )


def violated(model: mx.Model, moments: Floats) -> mx.CycleInequality | None:
    cycle = mx.most_violated_cycle(model, moments.round(9))  # Rounding must not break ties.
    return cycle if cycle and cycle.violation > 1e-4 else None


def table_size(model: mx.Model) -> int:
    """Σ states × 2^size over the edges, which the cost of a step on their tables follows."""
    return sum(math.prod(model.shape(scope)) << len(scope) for scope in model.hyperedges)


def check_edges(model: mx.Model, most: int, advice: str) -> None:
    """Refuse a model whose tables cost more than `most` edges between two-state nodes would."""
    if (count := math.ceil(table_size(model) / _PLAIN_EDGE)) > most:
        raise mx.InputError(
            f"This view takes up to {most:,} edges, and this model counts as {count:,}. An edge "
            f"counts for more if it joins over two nodes, or nodes of over two states. {advice}"
        )


def scale_of(model: mx.Model) -> float:
    return float(abs(model.theta).max()) or 1.0


def fine_scale_of(model: mx.Model) -> float:
    """The scale at which a path still moves, once any huge weights have had their say."""
    return min(scale_of(model), 100 * typical_weight(model))


def whole_path(model: mx.Model, count: int) -> Floats:
    """`count` temperatures from hot to cold, then long strides that stand for α → 0."""
    scale, fine = scale_of(model), fine_scale_of(model)
    return np.append(np.geomspace(6 * scale, 0.002 * fine, count), fine * np.logspace(-3, -7, 5))


def unconverged(paths: dict[str, mx.EntropyPath]) -> list[str]:
    """One note on the paths, by name, whose inner solves fell short."""
    short = {name: path for name, path in paths.items() if not path.converged}
    if not short:
        return []
    name, path = next(iter(short.items()))
    step = next(k for k, status in enumerate(path.statuses) if status is not mx.Status.CONVERGED)
    others = f" Also inexact: {', '.join(list(short)[1:])}." if len(short) > 1 else ""
    return [
        f"Approximate: the inner solver of {name} {path.statuses[step].value}, "
        f"first at α = {number(path.alphas[step], 3)}.{others}"
    ]
