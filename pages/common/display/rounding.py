"""Numbers that plain rounding would misstate: bounds, and weights too large for a float."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from .text import number


def bound(value: float, decimals: int, upper: bool) -> str:
    """A lower or an `upper` bound to `decimals` places, rounded outward so that it still holds."""
    if not value or abs(value) > 1e9:
        return number(value + (1 if upper else -1) * 1e-3 * abs(value))
    outward = ROUND_CEILING if upper else ROUND_FLOOR
    return f"{Decimal(value).quantize(Decimal(10) ** -decimals, outward):f}".replace("-", "−")


def exponential(logarithm: float, digits: int = 4) -> str:
    """exp(`logarithm`), even if no float can hold it."""
    if abs(logarithm) > 700:
        return f"exp({number(logarithm, digits + int(math.log10(abs(logarithm))) + 1)})"
    return number(math.exp(logarithm), digits)
