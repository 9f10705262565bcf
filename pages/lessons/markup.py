"""The lessons' HTML. A lesson's text is always escaped, and never goes through Markdown."""

import re
from contextlib import suppress
from html import escape

from maxent_core.errors import InputError

from ..common.display.mathml import mathml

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
_RICH = re.compile(rf"\\\$|(?:{_FORMULA})(?P<stop>[.,;:?!)]*)|{_LINK}")
# Of the web, or relative: with no scheme, and no host after two slashes of either kind.
_SAFE_ADDRESS = re.compile(r"(?i)https?://[^\\]+|(?!//)(?![^/?#]*:)[^\\]+")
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
    """Text with **bold**, *italics*, x_{sub} and x^{sup}. Format 2 has formulas and links too."""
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
    if address := found["address"]:
        if not _SAFE_ADDRESS.fullmatch(address) or not address.isprintable():
            return escape(found[0])
        label = inline(found["label"], 2)
        return tag("a", label, href=address, target="_blank", rel="noopener noreferrer")
    if latex := found["block"] or found["inline"]:
        with suppress(InputError):
            formula = mathml(latex, bool(found["block"])) + found["stop"]
            return tag("span", formula, kind="tight") if found["inline"] else formula
        return escape(found[0])
    return "$"


def check_formulas(text: str) -> None:
    for found in _RICH.finditer(text):
        if latex := found["block"] or found["inline"]:
            mathml(latex, bool(found["block"]))


def paragraphs(text: str, version: int = 1) -> str:
    return "".join(tag("p", inline(part, version)) for part in text.split("\n\n") if part.strip())


def panes(problem: str, problem_first: bool, beat: str) -> str:
    """A switch between the figure and the `problem`, for lessons.css. Each beat resets it."""
    options = (("figure", "Figure", not problem_first), ("problem", problem, problem_first))
    labels = [
        tag("label", tag("input", type="radio", name="pane", value=value, checked=on), label)
        for value, label, on in options
    ]
    return tag("div", *labels, kind="lesson-panes", role="radiogroup", aria_label=f"View of {beat}")
