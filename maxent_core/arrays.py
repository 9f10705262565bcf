"""Names for the array types used throughout."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Booleans = NDArray[np.bool_]
Vector = ArrayLike | Mapping[Any, Any]  # in order, or by label
Seed = int | np.random.Generator

# The sum of the values at each of so many places. NumPy's stubs call it an array of integers.
sums_at: Callable[[Integers, Floats, int], Floats] = np.bincount  # type: ignore[assignment]
