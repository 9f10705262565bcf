"""How a run ended."""

from enum import Enum


class Status(Enum):
    """How a run ended. Each `value` completes the sentence "The run ...".

    A run that falls short returns what it has, so read its `converged` or `status`.

    Attributes
    ----------
    CONVERGED
        It reached its tolerance.
    OUT_OF_STEPS
        It used up its budget.
    STALLED
        It stopped improving, at rounding or with nothing left to add.
    NOISE
        It could make no cut that the oracle's error cannot spoil.
    FOUND
        A search for a `level` τ found a point with g ≤ τ.
    NO_LION
        It ruled out any point with g < τ − tol. Singh calls that search hunting a lion.
    RADIUS_TOO_SMALL
        Its first ball may miss the optimum, so its gap is not certified.
    INCONSISTENT
        It got answers that contradict each other, so it proves no bound.

    Examples
    --------
    >>> trees = mx.SpanningTrees(nx.complete_graph(3))
    >>> mx.max_entropy(trees, [0.8, 0.7, 0.5], max_steps=1).status.value
    'ran out of steps before reaching its tolerance'
    """

    CONVERGED = "reached its tolerance"
    OUT_OF_STEPS = "ran out of steps before reaching its tolerance"
    STALLED = "stopped improving before reaching its tolerance"
    NOISE = "reached the oracle's noise"
    FOUND = "found a point at or below the target value"
    NO_LION = "ruled out any point more than its tolerance below the target value"
    RADIUS_TOO_SMALL = "started from a ball that may miss the optimum, so its gap is not certified"
    INCONSISTENT = "got answers that contradict each other, so it proves no bound"
