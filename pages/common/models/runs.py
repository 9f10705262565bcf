"""Running paths for a picture: their temperatures, their cost, and what to say of them."""

import math

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.graphical.inference.elimination import TooWide, model_tree
from maxent_core.graphical.inner.agreement import Agreement
from maxent_core.graphical.model import typical_weight

from ..display.text import number

MAX_EXACT_WORK = 40_000_000  # junction-tree states × steps
MAX_OPERATIONS = 25e9  # About twenty seconds.
_MANY_HYPEREDGES = 100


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


def operations(entropy: mx.Entropy, solves: float) -> float:
    """Roughly what so many points of a path cost."""
    if entropy.exact:
        return entropy.messages.operations(math.ceil(solves))
    try:
        step = Agreement(entropy).newton_step.operations
    except mx.InputError:  # Even one step is past the core's limit.
        return math.inf
    # A point takes about four Newton steps, but a dozen in a web of hyperedges.
    web = sum(len(scope) > 2 for scope in entropy.model.hyperedges) > _MANY_HYPEREDGES
    return (12 if web else 4) * solves * (step + 2.5 * entropy.messages.operations())


def check_cost(entropy: mx.Entropy, solves: float) -> None:
    """Refuse paths that would keep a visitor waiting too long."""
    if (count := operations(entropy, solves)) > MAX_OPERATIONS:
        raise TooCostly(entropy, count)


def violated(model: mx.Model, moments: Floats) -> mx.CycleInequality | None:
    cycle = mx.most_violated_cycle(model, moments.round(9))  # Rounding must not break ties.
    return cycle if cycle and cycle.violation > 1e-4 else None


def table_size(model: mx.Model) -> int:
    """Σ states × 2^size over the edges, which the cost of a step on their tables follows."""
    return sum(math.prod(model.shape(scope)) << len(scope) for scope in model.hyperedges)


def scale_of(model: mx.Model) -> float:
    return float(abs(model.theta).max()) or 1.0


def fine_scale_of(model: mx.Model) -> float:
    """The scale at which a path still moves, once any huge weights have had their say."""
    return min(scale_of(model), 100 * typical_weight(model))


def whole_path(model: mx.Model, count: int) -> Floats:
    """`count` temperatures from hot to cold, then long strides that stand for α → 0."""
    scale, fine = scale_of(model), fine_scale_of(model)
    return np.append(np.geomspace(6 * scale, 0.002 * fine, count), fine * np.logspace(-3, -7, 5))


def affordable_exact_entropy(
    model: mx.Model, steps: int, moved: bool = False, advice: str = "Use a relaxed entropy."
) -> mx.Entropy:
    """Fitting a `moved` start costs about ten steps for each feature."""
    states = MAX_EXACT_WORK // (max(steps, 100) + 10 * len(model.features) * moved)
    try:
        model_tree(model, states)
    except TooWide as error:
        subject = "The exact entropy from another start" if moved else "The exact entropy"
        raise mx.InputError(
            f"{subject} is limited here to {states:,} "
            f"junction-tree states, and this graph needs more. {advice}".strip()
        ) from error
    return mx.exact_entropy(model)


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
