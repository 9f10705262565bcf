"""Numbers and names as they appear on screen."""

import html
import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from maxent_core.errors import counted as counted

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 4, in_full: float = 1e7) -> str:
    """`value` to `digits` significant figures, or with all its whole digits if below `in_full`."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10**digits <= abs(value) < in_full:
        return f"{value:,.0f}".replace("-", "−")
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    mantissa = mantissa.replace("-", "−")
    return f"{mantissa}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}" if exponent else mantissa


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


def told_apart(first: float, second: float, digits: int = 4) -> tuple[str, str]:
    """Two numbers to `digits` significant figures, or as many more as show that they differ."""
    while digits < 17 and first != second and number(first, digits) == number(second, digits):
        digits += 1
    return number(first, digits), number(second, digits)


def shortened(labels: Sequence[str], room: int) -> list[str]:
    """Names of nodes or edges ("Oslo–Rome") in about `room` characters, or more to differ."""

    def cut(label: str, length: int, from_end: int) -> str:
        names = label.split("–")
        kept = max(2, length // len(names) - 1)
        head, tail = kept - from_end * (kept // 2), from_end * (kept // 2)
        short = (n if len(n) <= kept + 1 else f"{n[:head]}…{n[len(n) - tail :]}" for n in names)
        return label if len(label) <= length else "–".join(short)

    lengths = range(room, 3 * room)
    tries = ([cut(label, n, end) for label in labels] for n in lengths for end in (0, 1))
    numbered = [f"{k}: {cut(label, room, 0)}" for k, label in enumerate(labels, start=1)]
    return next((names for names in tries if len(set(names)) == len(set(labels))), numbered)


def literal(text: str) -> str:
    """Users' text for a Plotly spec, which would otherwise read tags in it."""
    return html.escape(text, quote=False)
