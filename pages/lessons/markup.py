"""The lessons' HTML. A lesson's text is always escaped, and never goes through Markdown."""

import re
from contextlib import suppress
from html import escape
from itertools import dropwhile

from maxent_core.errors import InputError

from ..common.display.mathml import mathml, mathml_pieces
from .lesson import QUOTE

SIGNS = {True: "✓", False: "✗", None: "–"}
TONES = {True: "right", False: "wrong", None: "open"}

# No line breaks inside a short formula or a vector.
_TIGHT = re.compile(r" (?=[=<>≤≥+−·] )|(?<= [=<>≤≥+−·]) |(?<=\d,) (?=[−\d])")
_STYLES = {
    "strong": r"\*\*(\S[^*]*)\*\*",
    "em": r"(?<!\w)\*(\w[^*]*)(?<=\S)\*(?!\w)",
    "sub": r"_\{([^{}]*)\}",
    "sup": r"\^\{([^{}]*)\}",
}
# As in Pandoc, “$5 and $6” has no formula: none begins or ends with a space, or before a digit.
_FORMULA = (
    r"\$\$(?P<block>[^$]+)\$\$"
    r"|\$(?![\s$])(?P<inline>(?:[^$\\]|\\[\s\S])+?)(?<!\s)\$(?!\d)"
)
_LINK = r"(?<![\w\]])\[(?P<label>[^][]+)\]\((?P<address>(?:[^\s()]|\([^\s()]*\))+)\)"
_RICH = re.compile(rf"\\\$|`(?P<code>[^`\n]+)`|(?:{_FORMULA})(?P<stop>[.,;:?!)]*)|{_LINK}")
# Of the web, or relative: with no scheme, and no host after two slashes of either kind.
_SAFE_ADDRESS = re.compile(r"(?i)https?://[^\\]+|(?!//)(?![^/?#]*:)[^\\]+")
_ITEM = re.compile(r"(?m)^(?:[-*•]|(\d\d?)[.)]) +")
_SCRIPT = re.compile(rf"(?P<code>`[^`\n]+`)|(?<=[_^]){QUOTE.pattern}")
_SPACED = re.compile(
    rf"([_^]|\\sqrt|\\(?:[dt]?frac|binom)(?: *(?:{QUOTE.pattern}|\{{[^{{}}]*\}}))?) +(?=\{{\{{)"
)
_ARGUMENT = re.compile(rf"(\\[a-zA-Z]+|(?<=[]_^}}]))({QUOTE.pattern})")
_PLACE = "\ufffc"  # stands for a formula or a link, so that no emphasis is found inside it


def tag(name: str, /, *content: str, **attributes: str | bool) -> str:
    """An element around `content`, which is HTML already. Its class is given as `kind`."""
    written = "".join(
        f' {"class" if key == "kind" else key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value
    )
    return f"<{name}{written}>{''.join(content)}" + ("" if name == "input" else f"</{name}>")


def button(command: str, *content: str, **attributes: str | bool) -> str:
    """Pressing it sends `command` to the server (assets/js/lessons.js)."""
    return tag("button", *content, type="button", data_command=command, **attributes)


def inline(text: str, version: int = 1) -> str:
    """Text with **bold**, *italics*, x_{sub} and x^{sup}. Format 2 has formulas, links and code."""
    pieces = []

    def set_aside(found: re.Match[str]) -> str:
        pieces.append(_piece(found))
        return _PLACE

    if version > 1:
        text = _RICH.sub(set_aside, text.replace(_PLACE, ""))
    markup = escape(_TIGHT.sub("\N{NO-BREAK SPACE}", text))
    for name, pattern in _STYLES.items():
        markup = re.sub(pattern, rf"<{name}>\1</{name}>", markup)
    return re.sub(_PLACE, lambda _: pieces.pop(0), markup) if pieces else markup


def _piece(found: re.Match[str]) -> str:
    """What is not a sound formula or a safe link is shown as it was typed."""
    if found["code"]:
        return tag("code", escape(found["code"]))
    if address := found["address"]:
        if not _SAFE_ADDRESS.fullmatch(address) or not address.isprintable():
            return escape(found[0])
        label = inline(found["label"], 2)
        return tag("a", label, href=address, target="_blank", rel="noopener noreferrer")
    if latex := found["block"] or found["inline"]:
        with suppress(InputError):
            return _formula(latex, bool(found["block"]), found["stop"])
        return escape(found[0])
    return "$"


def _formula(latex: str, is_block: bool, stop: str) -> str:
    *pieces, last = mathml_pieces(latex, is_block)
    if is_block and not pieces:
        return last + stop
    line = "<wbr/>".join(tag("span", piece, kind="tight") for piece in (*pieces, last + stop))
    return tag("span", line, kind="displayed") if is_block else line


def has_formula_or_link(text: str) -> bool:
    return any(x["block"] or x["inline"] or x["address"] for x in _RICH.finditer(text))


def check_formulas(text: str) -> None:
    for found in _RICH.finditer(text):
        if latex := found["block"] or found["inline"]:
            mathml(latex, bool(found["block"]))


def grouped(text: str, is_latex: bool = False) -> str:
    """With braces round a quote that is a script or an argument, or e^{{w}} would be e^0.5."""
    if is_latex:
        # Twice, for a fraction's two arguments.
        return _ARGUMENT.sub(r"\1{\2}", _SPACED.sub(r"\1", _SPACED.sub(r"\1", text)))
    text = _RICH.sub(lambda x: grouped(x[0], True) if x["block"] or x["inline"] else x[0], text)
    return _SCRIPT.sub(lambda x: x[0] if x["code"] else f"{{{x[0]}}}", text)


def paragraphs(text: str, version: int = 1) -> str:
    return "".join(_paragraph(part, version) for part in text.split("\n\n") if part.strip())


def _paragraph(text: str, version: int) -> str:
    """In format 2 it may end in a list. As in Markdown, only a 1 can begin one in mid-paragraph."""
    plain = _RICH.sub(lambda found: _PLACE * len(found[0]), text) if version > 1 else ""
    marks = list(dropwhile(lambda x: x.start() and x[1] not in (None, "1"), _ITEM.finditer(plain)))
    ends = [*(mark.start() for mark in marks), len(text)]
    words = tag("p", inline(text[: ends[0]], version)) if text[: ends[0]].strip() else ""
    if not marks:
        return words
    items = (text[mark.end() : end].strip() for mark, end in zip(marks, ends[1:], strict=True))
    listed = (tag("li", inline(item, version)) for item in items)
    return words + tag("ol" if marks[0][1] else "ul", *listed, start=marks[0][1])


def panes(problem: str, problem_first: bool, beat: str) -> str:
    """A switch between the figure and the `problem`, for lessons.css. Each beat resets it."""
    options = (("figure", "Figure", not problem_first), ("problem", problem, problem_first))
    labels = [
        tag("label", tag("input", type="radio", name="pane", value=value, checked=on), label)
        for value, label, on in options
    ]
    return tag("div", *labels, kind="lesson-panes", role="radiogroup", aria_label=f"View of {beat}")
