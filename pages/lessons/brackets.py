"""Brackets round a number that is put into a text, where its place would change its meaning."""

import re

from .lesson import QUOTE

_NEAR = 80  # characters
_SPACE = r"(?:\s|~|\\[,;:! ])*"
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_ARGUMENT = re.compile(
    rf"(?:[_^]|\\(?:[dt]?frac|binom)(?:{_GROUP})?|\\(?:sqrt|boldsymbol|math\w+|text\w*))\{{\Z"
)
_OPENING = re.compile(
    r"(?:\A|\\[dt]?frac|[$=<>≤≥≈(\[,;:&|.]|\\\\|\\\{"
    r"|\\(?:[lgn]eq?|[lg]t|approx|equiv|sim|to|in|mapsto|q?quad|langle|lvert))\Z"
)
_OPERATOR = re.compile(r"\S *[-+−·×/÷] *\Z|[\w)]\Z")


def bracketed(number: str, before: str, after: str, is_latex: bool) -> str:
    """As in (−1)², 1 − (−1), 2(3) and 1/(1/4). Between dollar signs a text is LaTeX too."""
    is_latex = is_latex or len(re.findall(r"(?<!\\)\$+", before)) % 2 == 1
    before = QUOTE.sub("1", before)[-_NEAR:]
    is_negative, is_fraction = number.startswith("−"), "/" in number
    if is_latex:
        if _ARGUMENT.search(before) and after.startswith("}"):
            return number
        before = re.sub(rf"(?:{_SPACE}(?<![\\_^])\{{)?{_SPACE}\Z", "", before, count=1)
        after = re.sub(rf"\A{_SPACE}\}}?{_SPACE}", "", after)
        is_operand = not (_OPENING.search(before) or before.endswith("{"))
        is_factor = bool(re.match(r"[a-zA-Z(]", after))
    else:
        is_operand, is_factor = bool(_OPERATOR.search(before)), False
    is_raised = after.startswith(("^", "²", "³"))
    is_divisor = before.rstrip().endswith(("/", "÷", "\\div"))
    needs_them = (
        before[-1:].isdigit()
        or (is_negative and (is_raised or is_operand))
        or (is_fraction and (is_raised or is_divisor or is_factor))
    )
    return f"({number})" if needs_them else number
