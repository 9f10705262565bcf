"""A varied number in its place in a text, with brackets where that place would change it."""

import re

from .lesson import QUOTE

_NEAR = 80  # characters
_SPACE = r"(?:\s|~|(?<!\\)\\[,;:! ])*"
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_ARGUMENT = re.compile(
    rf"(?:[_^]|\\(?:[dt]?frac|binom)(?:{_GROUP})?|\\(?:sqrt|boldsymbol|math\w+|text\w*))\{{\Z"
)
_RELATION = r"[$=<>≤≥≈,;:&.]|\\\\|\\(?:[lgn]eq?|[lg]t|approx|equiv|sim|to|in|mapsto|q?quad)"
_SIGN = r"[-+−·×]|\\(?:cdot|times|pm|mp)"
_TABLE = r"\\begin(?:\{[a-zA-Z*|]+\})+"
_OPENING = re.compile(rf"(?:\A|{_RELATION}|{_TABLE}|[(\[{{]|\\(?:[dt]?frac|langle|lvert))\Z")
_AFTER_A_SIGN = re.compile(rf"(?:{_SIGN})\Z")
_CLOSING = re.compile(rf"\Z|{_RELATION}|{_SIGN}|[)\]}}|]|\\(?:[}}|]|r(?:ight|angle|vert)|end|text)")
_OPERATOR = re.compile(r"\S *[-+−·×/÷] *\Z|[\w)√]\Z")
_RAISED = re.compile(r"[\^²³]|\*\*[\d(]")
_ADDRESS = re.compile(r"\]\(\S*\Z")
_SCHEDULE = re.compile(r'(?i)\A\s*(?:beta|schedules)\s*=|"(?:beta|schedules)"\s*:\s*"[^"]*\Z')


def in_scene(number: str, before: str) -> str:
    """So that a formula means in a setting what it does in the words."""
    follows_digit = QUOTE.sub("1", before)[-1:].isdigit()
    is_operand = number.startswith("-") and _SCHEDULE.search(before)
    return f"({number})" if follows_digit or is_operand else number


def in_words(number: str, before: str, after: str, is_latex: bool) -> str:
    """As in (−1)², 1 − (−1), 2(3) and 1/(1/4). Between dollar signs a text is LaTeX too."""
    before, after = QUOTE.sub("1", before), QUOTE.sub("(1)", after)
    is_latex = is_latex or len(re.findall(r"(?<!\\)\$+", before)) % 2 == 1
    if is_latex:
        number = re.sub(r"(?i)e\+?(−?\d+)", r"\\times 10^{\1}", number)
    elif (address := _ADDRESS.search(before)) and address[0].count("(") > address[0].count(")"):
        return number.replace("−", "-")
    needs_them = (_is_changed_in_latex if is_latex else _is_changed)(number, before, after)
    if not is_latex and before.count("`") % 2:  # Code is there to be copied.
        number = number.replace("−", "-")
    return f"({number})" if needs_them else number


def _is_changed(number: str, before: str, after: str) -> bool:
    tighter = ("/", "÷", "√", "^", "**") if before.count("`") % 2 else ("/", "÷", "√", "^")
    before = before[-_NEAR:]
    is_raised = bool(_RAISED.match(after))
    is_bound = before.rstrip().endswith(tighter) or after[:1].isalpha() or after[:1] == "("
    return (
        before[-1:].isdigit()
        or (number.startswith("−") and (is_raised or bool(_OPERATOR.search(before))))
        or ("/" in number and (is_raised or is_bound))
        or ("e" in number.lower() and is_raised)
    )


def _is_changed_in_latex(number: str, before: str, after: str) -> bool:
    """A number of several parts goes bare only where that is known to be safe."""
    opens_bars = before.rpartition("$")[2].count("|") % 2 == 1
    before = before[-_NEAR:]
    if _ARGUMENT.search(before) and after.startswith("}"):
        return False
    before = re.sub(rf"(?:{_SPACE}(?<![\\_^])\{{)?{_SPACE}\Z", "", before, count=1)
    after = re.sub(rf"\A{_SPACE}\}}?{_SPACE}", "", after)
    is_first = bool(_OPENING.search(before)) or (opens_bars and before.endswith("|"))
    if before[-1:].isdigit() or re.match(r"\d|\\[dt]?frac", after):
        return True
    if number.startswith("−") and (not is_first or after.startswith(("^", "²", "³", "!"))):
        return True
    is_term = (is_first or _AFTER_A_SIGN.search(before)) and _CLOSING.match(after)
    return ("/" in number or "\\times" in number) and not is_term
