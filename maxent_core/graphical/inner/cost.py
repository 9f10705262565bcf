"""What paths will cost, before any is solved. An operation takes about a nanosecond."""

import math

from ...errors import InputError
from ..regions import Entropy
from .agreement import Agreement

MAX_PATH_OPERATIONS = 200_000_000_000
_SURELY_CHEAP = 1_000  # slots
_COLD = 1e3  # max|θ|/α
_FAR_APART = 100  # Any more points lie so close together that each is easy.


def operations(entropy: Entropy, points: float, cold_paths: float = 0) -> float:
    """Of so many points in all, on paths of which some go on toward α = 0.

    A Newton step's cost is known to a third. Their number, when cold, only to a factor of three.
    """
    if entropy.exact:
        return entropy.messages.operations(math.ceil(points))
    return (4 * points + cold_paths * _cold_steps(entropy)) * _step(entropy)


def check_path(entropy: Entropy, points: int, coldest: float, max_work: int) -> None:
    """Refuse a path that would take many minutes. `coldest` is its largest max|θ|/α."""
    if entropy.exact:
        count = operations(entropy, points)
    elif len(entropy.slot_columns) < _SURELY_CHEAP:
        return
    else:
        hard = min(points, _FAR_APART) + math.log(1 + min(coldest, 10 * _COLD), 3)
        count = operations(entropy, hard + max(points - hard, 0) / 4, coldest > _COLD)
        count = min(count, points * max_work * _step(entropy))
    if count > MAX_PATH_OPERATIONS:
        instead = "a relaxed entropy" if entropy.exact else 'solver="scaling" or mplp'
        raise InputError(
            f"Estimated operations in a path: {int(float(f'{count:.2g}')):,} is above the limit of "
            f"{MAX_PATH_OPERATIONS:,}. Use fewer or warmer temperatures, or else {instead}."
        )


def _step(entropy: Entropy) -> float:
    return Agreement(entropy).newton_step.operations + 2.5 * entropy.messages.operations()


def _cold_steps(entropy: Entropy) -> float:
    """The further Newton steps below α = max|θ|/1,000, which cycles of large tables make many."""
    model, sizes = entropy.model, list(map(len, entropy.model.hyperedges))
    cycles = min(max(sum(sizes) - len(sizes) - len(model.sizes), 0), 100)
    large = sum(size > 3 for size in sizes)
    if max(model.sizes) == 2 and max(sizes) <= 2 and len(entropy.cliques) == len(entropy.weights):
        return cycles / 2
    return 2 * cycles + 6 * min(cycles, 4 * large)
