"""How a run ended."""

from enum import Enum


class Status(Enum):
    """Each value completes the sentence "The run ..."."""

    CONVERGED = "reached its tolerance"
    OUT_OF_STEPS = "ran out of steps before reaching its tolerance"
    STALLED = "stopped improving before reaching its tolerance"
    NOISE = "reached the oracle's noise"
    FOUND = "found a point at or below the target value"
    NO_LION = "ruled out any point more than its tolerance below the target value"
    RADIUS_TOO_SMALL = "started from a ball that may miss the optimum, so its gap is not certified"
    INCONSISTENT = "got answers that contradict each other, so it proves no bound"
