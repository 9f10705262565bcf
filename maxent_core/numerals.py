"""The one reader of numbers, for files and for fields."""

import math
import re

from .errors import AmbiguousError, InputError, quoted

_MINUS_SIGNS = "−–—‐‑‒"
_SPACES = " \u00a0\u202f\u2009"
_SIGN = rf"[-+{_MINUS_SIGNS}]"
_GROUPED = (
    rf"[1-9]\d{{0,2}}(?:(?:[{_SPACES}'’]\d{{3}})++(?:[.,]\d++)?"
    r"|(?:,\d{3})++\.\d++|(?:\.\d{3})++,\d++|(?:,\d{3}){2,}+|(?:\.\d{3}){2,}+)"
)
_DECIMAL = rf"(?:{_GROUPED}|\d++(?:[.,]\d++|\.)?|\.\d++)"
_NUMBER = re.compile(
    rf"(?P<sign>{_SIGN})?[{_SPACES}]*+(?P<digits>{_DECIMAL})(?P<exponent>[eE]{_SIGN}?\d++)?"
    rf"(?:/(?P<divisor>{_DECIMAL})|[{_SPACES}]?(?P<percent>%))?"
)
_ORDINARY = re.compile(r"-?\d{1,20}+(?:\.\d{1,20}+)?(?:[eE][-+]?\d{1,2})?")
_ONE_GROUP = re.compile(rf"{_SIGN}?[{_SPACES}]*+[1-9]\d{{0,2}}([.,])\d{{3}}")
_PLAIN = str.maketrans(_MINUS_SIGNS + ",", "-" * len(_MINUS_SIGNS) + ".", _SPACES + "'’")


def is_number(text: str) -> bool:
    """Whether `text` is written as a number. `parse_number` may still find it ambiguous."""
    return _NUMBER.fullmatch(text.strip()) is not None


def doubtful_mark(text: str) -> str | None:
    """The comma of `1,400` or the point of `1.400`, which could also group thousands."""
    match = _ONE_GROUP.fullmatch(text.strip())
    return match[1] if match else None


def parse_number(text: str, where: str = "", decimal: str | None = None) -> float:
    """The finite value of `1.5`, `1,5`, `15e-1`, `3/2`, `150%`, `– 2`, `1 200` or `1,200.5`.

    `decimal` is the decimal mark, if it is known. Without it `1.400` is 1.4, and `1,400` is
    refused as ambiguous. An InputError's message starts with `where`, such as "Line 3".
    """
    if decimal != "," and _ORDINARY.fullmatch(text):  # Most cells of a large file.
        return float(text)
    if not (match := _NUMBER.fullmatch(text.strip())):
        raise _refusal(text, where, "is not a number such as 2, 0.5, 1e-3 or 1/3.")
    digits = match["digits"]
    if mark := doubtful_mark(text):
        if mark == "," and not decimal:
            raise ambiguous_number(text, where)
        if decimal and mark != decimal:
            digits = digits.replace(mark, "")
    digits = _ungrouped(digits)
    value = float(f"{match['sign'] or ''}{digits}{match['exponent'] or ''}".translate(_PLAIN))
    divisor = 100.0 if match["percent"] else float(_ungrouped(match["divisor"] or "1"))
    value = value / divisor if divisor else math.inf
    if not math.isfinite(value) or (value == 0 and float(digits) != 0):
        raise _refusal(text, where, "is outside the range from 1e-323 to 1e308.")
    return value


def ambiguous_number(text: str, where: str) -> AmbiguousError:
    """The refusal of a number whose `doubtful_mark` nothing explains."""
    whole, decimal = (text.strip().replace(doubtful_mark(text) or "", mark) for mark in ("", "."))
    decimal = decimal.rstrip("0").rstrip(".") if decimal.endswith("0") else f"{decimal}0"
    cause = f"could be a decimal or a number of thousands. Write {decimal} or {whole}."
    return AmbiguousError(str(_refusal(text, where, cause)), "decimal", [".", ","])


def _ungrouped(digits: str) -> str:
    """Of two kinds of mark the first groups thousands, and so does a mark that is repeated."""
    if digits.count(".") + digits.count(",") > 1:
        digits = digits.replace(next(mark for mark in digits if mark in ".,"), "")
    return digits.translate(_PLAIN)


def _refusal(text: str, where: str, cause: str) -> InputError:
    message = f"{quoted(text.strip())} {cause}"
    return InputError(f"{where}: {message}" if where else message)
