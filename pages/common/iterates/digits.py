"""How much of a difference the digits that were typed can explain."""

import re
from collections.abc import Sequence

import numpy as np

from maxent_core.arrays import Floats

_WRITTEN = re.compile(r"(\d*)(?:[.,](\d*))?(?:[eE](\D?)(\d{1,3}))?\s?(%?)$")
_BY_MACHINE = 5  # significant digits
_EXACT = 17


def rounding(cells: Sequence[Sequence[str]], values: Floats) -> Floats:
    """Half a unit in each cell's last place.

    Programs drop trailing zeros, so 0.5 among long numbers is as exact as they are. They keep
    either so many decimals or so many significant digits, and both are allowed for.
    """
    written = np.array([[_digits(cell) for cell in row] for row in cells])
    decimals, significant = written[..., 0], max(written[..., 1].max(), 1)
    finest = decimals.max()
    decimals = np.maximum(decimals, finest if significant >= _BY_MACHINE else min(finest, 2))
    leading = np.floor(np.log10(np.maximum(abs(values), 1e-300)))
    return 0.5 * 10.0 ** np.maximum(-decimals, leading + 1 - significant)


def _digits(cell: str) -> tuple[int, int]:
    """The decimal places and the significant digits. A fraction is exact."""
    match = _WRITTEN.search(cell)
    if "/" in cell or not match:
        return _EXACT, 0
    whole, part, sign, power, percent = match.groups("")
    exponent = int(power or 0) * (1 if sign in ("", "+") else -1)
    return len(part) - exponent + 2 * len(percent), len((whole + part).lstrip("0"))
