"""What paths will cost, before any is solved. An operation takes about a nanosecond."""

import math

from ...arrays import Floats
from ...errors import InputError
from ..model import Model
from ..regions import Entropy
from .agreement import Agreement

MAX_PATH_OPERATIONS = 200_000_000_000
_SURELY_CHEAP = 1_000  # slots
_COLD = 1e3  # max|θ|/α
_HIDDEN = 3  # points
_FAR_APART = 100  # Any more points lie so close together that each is easy.


def operations(entropy: Entropy, points: float, cold_paths: float = 0) -> float:
    """Of so many points in all, on paths of which some go on toward α = 0.

    A Newton step's cost is known to a third. Their number, when cold, only to a factor of three.
    """
    if entropy.exact:
        return entropy.messages.operations(math.ceil(points))
    cold = _cold_steps(entropy)
    cooling = min(cold / 70, 3) * min(points, _FAR_APART)  # What is hard when cold is so earlier.
    return (4 * points + cooling + cold_paths * cold) * step_operations(entropy)


def coldness(model: Model, alphas: Floats) -> float:
    """How many `cold_paths` these temperatures count as. Past the first few, each adds a little."""
    count = int((alphas < abs(model.theta).max() / _COLD).sum())
    return count and 1 + min(max(count - 5, 0), 200) / 20


def check_path(model: Model, entropy: Entropy, alphas: Floats, max_work: int) -> None:
    """Refuse a path that would take many minutes."""
    points = len(alphas)
    if entropy.exact:
        count = operations(entropy, points)
    elif len(entropy.slot_columns) < _SURELY_CHEAP or not model.theta.any():
        return
    else:
        hard = min(points, _FAR_APART)
        cold = min(coldness(model, alphas), 1)  # Many paths end early, so they get the doubt.
        count = operations(entropy, _HIDDEN + hard + (points - hard) / 4, cold)
        count = min(count, points * max_work * step_operations(entropy))
    if count > MAX_PATH_OPERATIONS:
        instead = "a relaxed entropy" if entropy.exact else 'solver="scaling" or mplp'
        raise InputError(
            f"Estimated operations in a path: {math.ceil(count / 1e9) * 10**9:,} is above the "
            f"limit of {MAX_PATH_OPERATIONS:,}. Use fewer or warmer temperatures, or else "
            f"{instead}."
        )


def step_operations(entropy: Entropy) -> float:
    """Of one Newton step on a relaxed entropy."""
    return Agreement(entropy).newton_step.operations + 2.5 * entropy.messages.operations()


def _cold_steps(entropy: Entropy) -> float:
    """The further Newton steps below α = max|θ|/1,000, which cycles of large tables make many."""
    model, sizes = entropy.model, list(map(len, entropy.model.hyperedges))
    cycles = min(max(sum(sizes) - len(sizes) - len(model.sizes), 0), 100)
    if sum((-1) ** len(scope) for scope in model.scopes) == -1 and max(sizes) > 2:
        cycles = 0  # Euler's characteristic is a junction tree's, however far hyperedges overlap.
    large = sum(size > 3 for size in sizes)
    if max(model.sizes) == 2 and max(sizes) <= 2 and len(entropy.cliques) == len(entropy.weights):
        return cycles / 2
    return 2 * cycles + 6 * min(cycles, 4 * large)
