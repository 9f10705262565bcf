"""How a formula behaves as k → ∞, proved from its parts. No value at any large k is consulted.

A formula is either between two multiples of k^p (ln k)^q (ln ln k)^r …, or ± the exponential of
something unbounded. Multiples are intervals of fractions, so terms that cancel or oscillate leave
an interval around 0. Whatever needs more than that to be known raises `Undecided`.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

_FLAT = (Fraction(0),) * 6  # The exponents of k, ln k, ln ln k and so on, in a constant.
_MARGIN = Fraction(1, 10**12)  # Covers the rounding of one call to `math`.
_MOST_BITS = 4000


class Undecided(ArithmeticError):
    """The leading terms do not settle the question."""


class Power(NamedTuple):
    """f / (k^p (ln k)^q …) has all its limit points in [low, high]."""

    low: Fraction
    high: Fraction
    exponents: tuple[Fraction, ...] = _FLAT
    constant: bool = False  # Whether f is the same for every k.


class Exponential(NamedTuple):
    """f = sign · exp(logarithm), where the logarithm tends to ∞ or to −∞."""

    sign: int
    logarithm: "Growth"


Growth = Power | Exponential


def constant(value: Fraction | int) -> Power:
    return Power(Fraction(value), Fraction(value), constant=True)


def _iterated_log(depth: int, factor: Fraction = Fraction(1)) -> Power:
    """`factor` times k, ln k, ln ln k, … for a `depth` of 0, 1, 2, …"""
    if depth >= len(_FLAT):
        raise Undecided
    return Power(factor, factor, tuple(Fraction(place == depth) for place in range(len(_FLAT))))


K = _iterated_log(0)
ONE = constant(1)


def sign(f: Growth) -> int:
    """The sign that f keeps from some k on."""
    if isinstance(f, Exponential):
        return f.sign
    if f.low <= 0 <= f.high:
        raise Undecided
    return 1 if f.low > 0 else -1


def trend(f: Growth) -> int:
    """−1 if f tends to 0, 1 if |f| tends to ∞, and 0 if f is bounded but not known to vanish."""
    if isinstance(f, Exponential):
        return sign(f.logarithm)
    if f.exponents > _FLAT:
        return abs(sign(f))
    return -1 if f.exponents < _FLAT or f.low == f.high == 0 else 0


def has_finite_sum(f: Growth) -> bool:
    """Whether Σ f(k) converges, for a positive f, by comparison with Bertrand's series."""
    if sign(f) < 0:
        raise Undecided
    if isinstance(f, Power):
        return f.exponents < (Fraction(-1),) * len(_FLAT)
    return sign(add(f.logarithm, log(K))) < 0  # Then k·f is below, or above, a power of k.


def negate(f: Growth) -> Growth:
    if isinstance(f, Exponential):
        return f._replace(sign=-f.sign)
    return f._replace(low=-f.high, high=-f.low)


def absolute(f: Growth) -> Growth:
    if isinstance(f, Exponential):
        return f._replace(sign=1)
    return f._replace(low=max(f.low, -f.high, Fraction(0)), high=max(f.high, -f.low))


def add(f: Growth, g: Growth) -> Growth:
    if isinstance(f, Power) and isinstance(g, Power) and f.exponents == g.exponents:
        return Power(f.low + g.low, f.high + g.high, f.exponents, f.constant and g.constant)
    return _dominant(f, g)


def subtract(f: Growth, g: Growth) -> Growth:
    return add(f, negate(g))


def _dominant(f: Growth, g: Growth) -> Growth:
    """The one whose scale dwarfs the other's."""
    if isinstance(f, Power) and isinstance(g, Power):
        return max(f, g, key=lambda term: term.exponents)._replace(constant=False)
    scales = [
        term if isinstance(term, Exponential) else ONE._replace(exponents=term.exponents)
        for term in (f, g)
    ]
    if not (lead := trend(divide(*scales))):
        raise Undecided
    winner = f if lead > 0 else g
    return winner._replace(constant=False) if isinstance(winner, Power) else winner


def multiply(f: Growth, g: Growth) -> Growth:
    if isinstance(f, Power) and isinstance(g, Power):
        corners = [x * y for x in (f.low, f.high) for y in (g.low, g.high)]
        exponents = tuple(p + q for p, q in zip(f.exponents, g.exponents, strict=True))
        return Power(min(corners), max(corners), exponents, f.constant and g.constant)
    size = exp(add(log(absolute(f)), log(absolute(g))))
    return size if sign(f) == sign(g) else negate(size)


def divide(f: Growth, g: Growth) -> Growth:
    return multiply(f, power(g, constant(-1)))


def power(f: Growth, g: Growth) -> Growth:
    if not (isinstance(g, Power) and g.constant and g.low == g.high):
        return exp(multiply(g, log(f)))
    exponent = g.low
    if sign(f) < 0:
        if exponent.denominator > 1:
            raise Undecided
        size = power(negate(f), g)
        return negate(size) if exponent % 2 else size
    if isinstance(f, Exponential):
        return exp(multiply(g, f.logarithm))
    exponents = tuple(exponent * p for p in f.exponents)
    bits = max(abs(part).bit_length() for end in f[:2] for part in end.as_integer_ratio())
    if exponent.denominator == 1 and bits * abs(exponent) <= _MOST_BITS:
        low, high = sorted([f.low ** int(exponent), f.high ** int(exponent)])
    else:
        low, high = _bounded(exp(multiply(g, log(f._replace(exponents=_FLAT)))))[:2]
    return Power(low, high, exponents, f.constant)


def exp(f: Growth) -> Growth:
    if trend(f) > 0:
        return Exponential(1, f)
    f = _bounded(f)
    if max(-f.low, f.high) > 700:
        raise Undecided
    return f._replace(low=_exp(f.low, -1), high=_exp(f.high, 1))


def log(f: Growth) -> Growth:
    if sign(f) < 0:
        raise Undecided
    if isinstance(f, Exponential):
        return f.logarithm
    for depth, exponent in enumerate(f.exponents):
        if exponent:
            return _iterated_log(depth + 1, exponent)
    return f._replace(low=_log(f.low, -1), high=_log(f.high, 1))


def _exp(x: Fraction, side: int) -> Fraction:
    """A bound on eˣ, from above if `side` is 1 and from below if it is −1."""
    return Fraction(math.exp(x)) * (1 + side * _MARGIN) if x else Fraction(1)


def _log(x: Fraction, side: int) -> Fraction:
    if not 1e-300 < x < 1e300:
        raise Undecided
    value = Fraction(math.log1p(x - 1) if x > 0.5 else math.log(x))
    return value if x == 1 else value + side * _MARGIN * (abs(value) + Fraction(1e-290))


def _bounded(f: Growth) -> Power:
    """The limit points of an f that does not grow."""
    if trend(f) < 0:
        return constant(0)._replace(constant=isinstance(f, Power) and f.constant)
    if isinstance(f, Exponential) or trend(f) > 0:
        raise Undecided
    return f


def wave(function: Callable[[float], float], f: Growth) -> Growth:
    """The sine or cosine of f. Neither leaves [−1, 1], or moves faster than its argument."""
    if function is math.sin and trend(f) < 0:
        return f
    if trend(f) > 0:
        return Power(Fraction(-1), Fraction(1))
    f = _bounded(f)
    value = Fraction(function(float(f.low)))
    reach = f.high - f.low + _MARGIN * (1 + abs(f.low))
    return f._replace(low=max(value - reach, -ONE.low), high=min(value + reach, ONE.low))


def floor(f: Growth) -> Growth:
    if isinstance(f, Power) and f.constant:
        return f._replace(low=Fraction(math.floor(f.low)), high=Fraction(math.floor(f.high)))
    return add(f, Power(Fraction(-1), Fraction(0)))


def remainder(f: Growth, g: Growth) -> Growth:
    return multiply(g, Power(Fraction(0), Fraction(1)))


def maximum(f: Growth, g: Growth) -> Growth:
    if isinstance(f, Power) and isinstance(g, Power) and f.exponents == g.exponents:
        return Power(max(f.low, g.low), max(f.high, g.high), f.exponents, f.constant and g.constant)
    return f if sign(subtract(f, g)) > 0 else g


PI = Power(Fraction(math.pi) - _MARGIN, Fraction(math.pi) + _MARGIN, constant=True)
