"""Schedules as they are typed into a field."""

import re
from itertools import pairwise
from typing import Any

from maxent_core.errors import InputError, quoted
from maxent_core.graphical.schedules.schedule import Symbol

SYMBOL = re.compile(r"(?<![a-z])(α|β|alpha|beta|a|b)(?:_?k|ₖ|\(k\))?\s*[=:]", re.IGNORECASE)
_TIGHT_COMMA = re.compile(r"(?<=\d),(?=\d)")
_PAIR = r"\d+,\d+(?:[eE][-+]?\d+)?"
_ONE_DECIMAL = re.compile(r"(\s*\d+),(\d+[\s,;]*)")


def typed_schedule(text: str, given: Symbol, steps: int) -> dict[str, Any]:
    """The arguments of `mx.schedule` for a typed formula or list."""
    if _has_doubtful_commas(text):
        if not re.search(r"(?<!\d)0,\d", text):
            decimals, items = _TIGHT_COMMA.sub(".", text), _TIGHT_COMMA.sub(", ", text)
            raise InputError(
                f"A comma in {quoted(text)} could mark decimals or part a list. "
                f"Write {quoted(decimals)} or {quoted(items)}."
            )
        text = _TIGHT_COMMA.sub(".", text)  # No schedule holds a 0, so these mark decimals.
    listed = re.search(r"[\d.][\s,;]+[\d.]", text) and not re.search("[a-df-zA-DF-Z]", text)
    return {"kind": "list" if listed else "formula", "steps": steps, "given": given, "text": text}


def _has_doubtful_commas(text: str) -> bool:
    """As in "2,1" or "2,5, 1,5". Those of "4,2,1", "2,1, 0.5" and "1; 0,5" are clear."""
    items = re.split(r",\s+", text.strip())
    doubtful = [item for item in items if re.fullmatch(_PAIR, item)]
    return bool(doubtful) and not re.search(r"[.;]|\d,\d+,\d", text)


def schedules_from_version_1(text: str) -> str:
    """Spell out how version 1 read doubtful commas: a lone "2,1" as 2.1, and others as a list."""
    starts = [match.span() for match in SYMBOL.finditer(text)]
    cuts = [0, *(place for span in starts for place in span), len(text)]
    parts = [text[first:last] for first, last in pairwise(cuts)]
    for index, part in enumerate(parts):
        if _has_doubtful_commas(part.strip(" \t\r\n,;")):
            parts[index] = _TIGHT_COMMA.sub("." if _ONE_DECIMAL.fullmatch(part) else ", ", part)
    return "".join(parts)
