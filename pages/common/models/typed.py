"""Schedules as they are typed into a field."""

import re
from itertools import pairwise
from typing import Any

from maxent_core.errors import InputError, quoted
from maxent_core.graphical.schedules.schedule import Symbol, comma_role
from maxent_core.numerals import ambiguous_number, doubtful_mark

SYMBOL = re.compile(r"(?<![a-z])(α|β|alpha|beta|a|b)(?:_?k|ₖ|\(k\))?\s*[=:]", re.IGNORECASE)
_TIGHT_COMMA = re.compile(r"(?<=\d),(?=\d)")
_WORDED = re.compile("[a-df-zA-DF-Z]")  # An e may begin an exponent.
_ONE_DECIMAL = re.compile(r"\s*\d+,\d+[\s,;]*")


def typed_schedule(text: str, given: Symbol, steps: int) -> dict[str, Any]:
    """The arguments of `mx.schedule` for a typed formula or list."""
    worded = _WORDED.search(text)
    if not worded and comma_role(text) is None:
        decimals, items = _TIGHT_COMMA.sub(".", text), _TIGHT_COMMA.sub(", ", text)
        raise InputError(
            f"A comma in {quoted(text)} could mark decimals or part a list. "
            f"Write {quoted(decimals)} or {quoted(items)}."
        )
    takes_arguments = re.search("min|max", text, re.IGNORECASE)
    if not takes_arguments and (worded or comma_role(text) == "decimal"):
        text = _with_decimal_points(text)
    listed = not worded and re.search(r"[\d.][\s,;]+[\d.]", text)
    return {"kind": "list" if listed else "formula", "steps": steps, "given": given, "text": text}


def _with_decimal_points(text: str) -> str:
    for number in re.findall(r"\d+,\d+", text):
        if doubtful_mark(number):
            raise ambiguous_number(number, "")
    return _TIGHT_COMMA.sub(".", text)


def schedules_from_version_1(text: str) -> str:
    """Spell out how version 1 read commas: a lone "2,1" as 2.1, and doubtful ones as a list."""
    starts = [match.span() for match in SYMBOL.finditer(text)]
    cuts = [0, *(place for span in starts for place in span), len(text)]
    parts = [text[first:last] for first, last in pairwise(cuts)]
    for index, part in enumerate(parts):
        role = comma_role(part.strip(" \t\r\n,;"))
        if role != "separator" and not _WORDED.search(part):
            is_decimal = role == "decimal" or _ONE_DECIMAL.fullmatch(part)
            parts[index] = _TIGHT_COMMA.sub("." if is_decimal else ", ", part)
    return "".join(parts)
