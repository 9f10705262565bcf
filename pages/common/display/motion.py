"""Values that move with the player's clock. Any value in a Show may be one of these.

`at` gives, for each step, the position to use in place of the step itself.
"""

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import Any, TypedDict

import numpy as np

from maxent_core.arrays import Floats, Integers

Positions = Sequence[int] | Integers | None
Each = TypedDict("Each", {"$each": Any, "at": Positions})
Upto = TypedDict("Upto", {"$upto": Any, "at": Positions})
Affine = TypedDict("Affine", {"$affine": Floats, "rows": Floats, "at": Positions})
Moving = Each | Upto | Affine


def each(values: Any, at: Positions = None) -> Each:
    """`values[step]`."""
    return {"$each": values, "at": at}


def lasting(values: Sequence[Any]) -> Each:
    """`each`, sending an array that lasts for several steps only once."""
    fresh = [True, *(not np.array_equal(a, b, equal_nan=True) for a, b in pairwise(values))]
    return each(list(compress(values, fresh)), np.cumsum(fresh) - 1)


def upto(values: Any, at: Positions = None) -> Upto:
    """`values[: step + 1]`."""
    return {"$upto": values, "at": at}


def mapped(unit: Floats, centres: Floats, matrices: Floats, at: Positions = None) -> list[Affine]:
    """The points `centres[step] + matrices[step] @ u` for u in `unit`, one coordinate an item.

    That is how an ellipsoid travels: one unit mesh, and a dozen numbers a step.
    """
    rows = np.concatenate([centres[:, :, None], matrices], axis=2)
    return [{"$affine": unit, "rows": rows[:, k], "at": at} for k in range(centres.shape[1])]


def at_step(spec: Any, step: int) -> Any:
    """A spec in plain lists, as the player resolves it (assets/js/player/motion.js)."""
    if isinstance(spec, list):
        return [at_step(item, step) if isinstance(item, (list, dict)) else item for item in spec]
    if not isinstance(spec, dict):
        return spec
    position = step if spec.get("at") is None else spec["at"][step]
    if "$each" in spec:
        return at_step(spec["$each"][position], step)
    if "$upto" in spec:
        return spec["$upto"][: position + 1]
    if "$affine" in spec:
        offset, *row = spec["rows"][position]
        return (offset + np.array(spec["$affine"]) @ row).tolist()
    return {key: at_step(value, step) for key, value in spec.items()}
