"""The lessons' HTML. A lesson's text is always escaped, and never goes through Markdown."""

import re
from html import escape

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


def tag(name: str, /, *content: str, **attributes: str | bool) -> str:
    """An element around `content`, which is HTML already. Its class is given as `kind`."""
    written = "".join(
        f' {"class" if key == "kind" else key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value
    )
    return f"<{name}{written}>{''.join(content)}</{name}>"


def button(command: str, *content: str, **attributes: str | bool) -> str:
    """Pressing it sends `command` to the server (assets/js/lessons.js)."""
    return tag("button", *content, type="button", data_command=command, **attributes)


def inline(text: str) -> str:
    """Text with **bold**, *italics*, x_{sub} and x^{sup}."""
    markup = escape(_TIGHT.sub("\N{NO-BREAK SPACE}", text))
    for name, pattern in _STYLES.items():
        markup = re.sub(pattern, rf"<{name}>\1</{name}>", markup)
    return markup


def paragraphs(text: str) -> str:
    return "".join(tag("p", inline(part)) for part in text.split("\n\n") if part.strip())


def panes(problem: str, problem_first: bool, beat: str) -> str:
    """A switch between the figure and the `problem`, for lessons.css. Each beat resets it."""
    options = (("figure", "Figure", not problem_first), ("problem", problem, problem_first))
    labels = [
        tag("label", tag("input", type="radio", name="pane", value=value, checked=on), label)
        for value, label, on in options
    ]
    return tag("div", *labels, kind="lesson-panes", role="radiogroup", aria_label=f"View of {beat}")
