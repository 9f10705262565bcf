"""Schedules of temperatures α or proximal weights β, linked by 1/α_k = 1/β_1 + … + 1/β_k."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import zeta

from ...arrays import Floats
from ...checks import as_count, as_floats, as_vector, check_choice
from ...errors import InputError, check_limit
from ...numerals import parse_number
from ...results import prints
from .formula import read_formula
from .limits import fate_of_alphas, fate_of_betas

MAX_STEPS = 10_000
MAX_TEMPERATURE = 1e300

Kind = Literal["constant", "harmonic", "power", "geometric", "list", "formula"]
Symbol = Literal["alpha", "beta"]


@prints("alphas betas no_twin stalls limit")
@dataclass(frozen=True, eq=False)
class Schedule:
    """One schedule in both forms, linked by 1/α_k = 1/β_1 + … + 1/β_k.

    Attributes
    ----------
    alphas : ndarray
        The temperatures.
    betas : ndarray or None
        The proximal weights. None if α does not decrease, so that there is no proximal twin.
    no_twin : str or None
        Why there is no twin.
    stalls : bool or None
        Whether α stays clear of 0 if the schedule goes on for ever; for βs, whether Σ 1/β is
        finite. It is proved from the formula's leading order, never from sample values. None for
        a list, a formula that turns negative, or one whose leading terms cancel or oscillate.
    limit : float or None
        Where α ends: 0 if it does not stall. For a formula of βs it is a numerical sum. None if
        `stalls` is, if α has no limit, or if the sum converges too slowly to estimate.

    Examples
    --------
    >>> doubling = mx.schedule("formula", 30, given="beta", text="2^k")
    >>> doubling.stalls, round(doubling.limit, 6)
    (True, 1.0)
    """

    alphas: Floats
    betas: Floats | None
    no_twin: str | None  # Why there is no twin.
    limit: float | None
    stalls: bool | None


def schedule(
    kind: Kind,
    steps: int = 50,
    *,
    given: Symbol = "alpha",
    scale: float = 1.0,
    exponent: float = 2.0,
    ratio: float = 0.5,
    text: str = "",
) -> Schedule:
    """A schedule of temperatures α or proximal weights β, for k = 1, 2, …, `steps`.

    Parameters
    ----------
    kind : {"constant", "harmonic", "power", "geometric", "list", "formula"}
        The value at step k is scale, scale/k, scale/k^exponent, scale·ratio^k, or is in `text`.
    steps : int
        How many values. A list has as many as it holds.
    given : {"alpha", "beta"}
        Which of the two the values are.
    scale, exponent, ratio : float
        The numbers in the formulas above.
    text : str
        A list has numbers or fractions, separated by commas, semicolons or spaces. A formula has
        k, e, pi, + - * / // % ^, sqrt, exp, ln, log (natural), log2, log10, sin, cos, floor, ceil,
        abs, min and max. "2k" is a product; the ambiguous "1/2k" and "2^2k" are refused.

    Returns
    -------
    Schedule

    Examples
    --------
    >>> mx.schedule("harmonic", 4).betas.round(6)
    array([1., 1., 1., 1.])
    >>> mx.schedule("formula", given="beta", text="k^1.01").stalls
    True
    """
    check_choice(kind, "A schedule's kind", Kind)
    check_choice(given, "What is given", Symbol)
    steps = as_count(steps, "Steps", MAX_STEPS, low=1)
    if not isinstance(text, str):
        raise InputError("Give a list or a formula as text.")
    settings = [scale, exponent, ratio]
    scale, exponent, ratio = as_vector(settings, 3, "settings", largest=MAX_TEMPERATURE)
    k = np.arange(1.0, steps + 1)
    symbol = "α" if given == "alpha" else "β"
    stalls: bool | None = None
    limit: float | None = None
    with np.errstate(all="ignore"):
        if kind == "list":
            values = temperatures(_read_list(text), symbol)
        elif kind == "formula":
            formula = read_formula(text)
            values = temperatures(formula(k), symbol)
            stalls, limit = (fate_of_alphas if given == "alpha" else fate_of_betas)(formula)
        else:
            exponent = {"power": exponent, "harmonic": 1.0}.get(kind, 0.0)
            ratio = ratio if kind == "geometric" else 1.0
            values = temperatures(scale * ratio**k / k**exponent, symbol)
            limit = float(scale * _known_limit(given, exponent, ratio))
            stalls = limit > 0
    alphas = values if given == "alpha" else equivalent_alphas(values)
    try:
        betas = values if given == "beta" else equivalent_betas(values)
    except InputError as error:
        return Schedule(alphas, None, str(error), limit, stalls)
    return Schedule(alphas, betas, None, limit, stalls)


def equivalent_alphas(betas: ArrayLike) -> Floats:
    """The temperatures at which the proximal iterates land: α_k = 1/(1/β_1 + … + 1/β_k).

    Parameters
    ----------
    betas : array_like
        Positive proximal weights.

    Returns
    -------
    ndarray

    Examples
    --------
    >>> mx.equivalent_alphas([1, 1, 2])
    array([1. , 0.5, 0.4])
    """
    return 1 / np.cumsum(1 / temperatures(betas, "β"))


def equivalent_betas(alphas: ArrayLike) -> Floats:
    """The proximal weights that land at these temperatures: 1/β_k = 1/α_k − 1/α_(k−1).

    Parameters
    ----------
    alphas : array_like
        Positive temperatures, each below the one before.

    Returns
    -------
    ndarray

    Examples
    --------
    >>> mx.equivalent_betas([1, 0.5, 0.4])
    array([1., 1., 2.])
    """
    values = temperatures(alphas, "α")
    drops = values[:-1] - values[1:]
    if (drops <= 0).any():
        step = int(np.argmax(drops <= 0)) + 1
        raise InputError(
            f"α does not decrease at step {step + 1} (from {values[step - 1]:g} to "
            f"{values[step]:g}), so it has no proximal twin: every proximal step lowers α."
        )
    with np.errstate(over="ignore"):
        return np.append(values[0], np.minimum(values[1:] * (values[:-1] / drops), MAX_TEMPERATURE))


def temperatures(values: ArrayLike, symbol: str) -> Floats:
    """A checked sequence of αs or βs."""
    array = as_floats(values, f"values of {symbol}").copy()
    if array.ndim != 1 or not len(array):
        raise InputError(f"Give a list with at least one value of {symbol}.")
    check_limit("Steps", len(array), MAX_STEPS, "Use fewer steps.")
    if (wrong := ~((array >= 1 / MAX_TEMPERATURE) & (array <= MAX_TEMPERATURE))).any():
        step = int(wrong.argmax())
        raise InputError(
            f"{symbol} must be positive, within the limits {1 / MAX_TEMPERATURE:g} and "
            f"{MAX_TEMPERATURE:g}, but at step {step + 1} it is {array[step]:g}."
        )
    return array


def _known_limit(given: Symbol, exponent: float, ratio: float) -> float:
    """Where α goes when α or β is ratio^k / k^exponent, with one of the two factors constant."""
    if given == "alpha":
        return 0.0 if exponent > 0 or ratio < 1 else 1.0 if (exponent, ratio) == (0, 1) else np.inf
    return 1 / zeta(-exponent) if exponent < -1 else max(ratio - 1, 0.0)


def comma_role(text: str) -> Literal["decimal", "separator"] | None:
    """What the commas between digits do in a list. None if they could do either, as in "2,1"."""
    if ";" in text:
        return "decimal"
    if "." in text or re.search(r"\d,\d+,\d", text) or not re.search(r"\d,\d", text):
        return "separator"
    # Spaces separate the numbers of "1 2,5", and no schedule holds the 0 of "0,5".
    if (re.search(r"\d\s+\d", text) and ", " not in text) or re.search(r"(?<!\d)0,\d", text):
        return "decimal"
    return "separator" if re.search(r"[/[({]", text) else None


def _read_list(text: str) -> Floats:
    """Numbers or fractions. The text is known to be a list, so a doubtful comma separates."""
    check_limit("Characters in a list", len(text), 30 * MAX_STEPS, "Use fewer steps.")
    item = r"(?:[^\s,;]|(?<=\d),(?=\d))+" if comma_role(text) == "decimal" else r"[^\s,;]+"
    words = re.findall(item, text.strip().strip("[](){}"))
    return np.array([parse_number(word, "The list") for word in words])
