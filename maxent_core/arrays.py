"""Names for the array types used throughout."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Booleans = NDArray[np.bool_]
Vector = ArrayLike | Mapping[Any, Any]  # in order, or by label
Seed = int | np.random.Generator
