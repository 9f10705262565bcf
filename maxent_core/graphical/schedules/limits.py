"""Where a typed schedule ends up. Whether it stalls is proved; where it does is estimated."""

import numpy as np
from scipy.integrate import simpson

from ...arrays import Floats
from . import growth
from .formula import Formula

_FIRST_STEPS = np.arange(1.0, 10_001)

Fate = tuple[bool | None, float | None]  # Whether it stalls, and α's limit. None is unknown.


def fate_of_alphas(formula: Formula) -> Fate:
    """A schedule of αs stalls if they stay clear of 0."""
    try:
        alpha = _checked_growth(formula)
        trend = growth.trend(alpha)
        if trend < 0:
            return False, 0.0
        if growth.sign(alpha) < 0:
            return None, None
        if trend > 0 or isinstance(alpha, growth.Exponential):
            return True, np.inf
        return True, float((alpha.low + alpha.high) / 2) if _is_sharp(alpha) else None
    except ArithmeticError:
        return None, None


def fate_of_betas(formula: Formula) -> Fate:
    """A schedule of βs stalls if Σ 1/β is finite."""
    try:
        beta = _checked_growth(formula)
        if not growth.has_finite_sum(growth.divide(growth.ONE, beta)):
            return False, 0.0
        if not formula(_FIRST_STEPS).all():
            return None, None
        total = _sum_of_reciprocals(formula, beta)
        return True, 1 / total if total else None
    except ArithmeticError:
        return None, None


def _checked_growth(formula: Formula) -> growth.Growth:
    """A formula that turns negative cannot go on for ever."""
    if (formula(_FIRST_STEPS) < 0).any():
        raise growth.Undecided
    return formula.growth()


def _is_sharp(f: growth.Power) -> bool:
    return f.high - f.low <= f.low / 10**9


def _sum_of_reciprocals(formula: Formula, beta: growth.Growth) -> float | None:
    """A finite Σ 1/β: the first terms are added, and the rest integrated over ln k."""
    head = _until_overflow(1 / formula(_FIRST_STEPS))
    total = float(head.sum())
    if len(head) < len(_FIRST_STEPS):
        return total if head[-1] * len(head) <= 1e-6 * total else None
    logs = np.linspace(np.log(len(head) + 0.5), np.log(1e150), 4001)
    tail = _until_overflow(np.exp(logs) / formula(np.exp(logs)))
    if len(tail) < 3:
        return total if head[-1] * len(head) <= 1e-6 * total else None
    far, density = float(logs[len(tail) - 1]), float(tail[-1])
    integral = float(simpson(tail, x=logs[: len(tail)]))
    if isinstance(beta, growth.Power) and not _is_sharp(beta) and integral > 1e-3 * total:
        return None  # Samples of a formula that oscillates do not give its integral.
    rest = 0.0 if density * far <= 1e-6 * total else _rest(beta, far, density)
    return None if rest is None else total + integral + rest


def _until_overflow(terms: Floats) -> Floats:
    return terms[np.logical_and.accumulate(np.isfinite(terms) & (terms > 0))]


def _rest(beta: growth.Growth, far: float, density: float) -> float | None:
    """∫ dk/β from ln k = `far`, where k/β is `density`, if β is c·k^p or c·k·(ln k)^q by then."""
    if isinstance(beta, growth.Exponential):
        return None
    p, q, *others = map(float, beta.exponents)
    leading = np.exp((1 - p) * far - q * np.log(far)) / float(beta.low)
    if any(others) or not np.isclose(density, leading, rtol=1e-4, atol=0):
        return None
    if p == 1:
        return density * far / (q - 1)
    return None if q else density / (p - 1)
