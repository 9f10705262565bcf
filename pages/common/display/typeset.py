"""A page's guide as the player reads it, with its Markdown and mathematics typeset."""

import html
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import mistune

from ..scene.scene import Scene
from .glossary import BADGES, glossary
from .guide import About
from .mathml import mathml
from .view import view_of

# Whatever has no word in it: θ, λ*, g(z), ln Z, MAP.
_SYMBOL = re.compile(r"(?!.*[a-z]{3}).{1,8}")
_WORDS_OF_ONE_LETTER = {"a", "A", "I"}
_MATHEMATICS = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$", re.DOTALL)
_PLAYING = re.compile(r"((?:Press play|Play|Step)\b.*?)(?:[,.] [Tt]hen .*|\.)")
_markdown = mistune.create_markdown()


@dataclass(frozen=True)
class Heading:
    question: str
    suggestion: str
    about: Mapping[str, str]  # HTML, by section title


@dataclass(frozen=True)
class Explanations:
    """`symbols` are the terms that are picked out of running text."""

    heading: Heading | None
    terms: Mapping[str, str]
    symbols: list[str]
    badges: Mapping[str, tuple[str, str]]


def explanations(scene: Scene, headed: bool = True) -> Explanations:
    """Without `headed`, as in a lesson, there are only the terms."""
    describe = view_of(scene.page).guide
    guide = describe(scene) if describe else None
    terms = glossary(scene.page, guide.terms if guide else {})
    # In a sentence, "d" is the visitor's node if they have one of that name.
    taken = _WORDS_OF_ONE_LETTER | {node.name for node in scene.drawing.nodes}
    symbols = [term for term in terms if _SYMBOL.fullmatch(term) and term not in taken]
    heading = None
    if guide and headed:
        heading = Heading(guide.question, guide.suggestion, _sections(guide.about))
    return Explanations(heading, terms, symbols, BADGES)


def without_solver(explained: Explanations) -> Explanations:
    """Where nothing can be dragged or typed, only playing is suggested."""
    if not (heading := explained.heading):
        return explained
    playing = _PLAYING.fullmatch(heading.suggestion)
    words = playing[1] if playing else "Tap anything with a dotted line to see what it means"
    return replace(explained, heading=replace(heading, suggestion=f"{words}."))


def _sections(about: About) -> dict[str, str]:
    sections = {
        "The problem": about.problem,
        "The model": about.model,
        "The idea": about.idea,
        "In the source": about.source,
        "Corrections to the source": "\n\n".join(about.corrections),
    }
    return {title: typeset(text) for title, text in sections.items() if text}


@lru_cache(maxsize=512)
def typeset(text: str) -> str:
    """HTML of the project's own Markdown, with MathML for $…$ and $$…$$."""
    formulas = [
        mathml(block or inline, bool(block)) for block, inline in _MATHEMATICS.findall(text)
    ]
    # A placeholder keeps Markdown from reading a formula's * and _ as emphasis.
    prose = str(_markdown(_MATHEMATICS.sub("\ufffc", text))).split("\ufffc")
    return "".join(words + formula for words, formula in zip(prose, [*formulas, ""], strict=True))


def formula_lines(formula: str) -> str:
    """A Show's formula as MathML, a line at a time, so that each can wrap."""
    bare = re.sub(r"\\(begin|end)\{(aligned|gathered)\}|&", "", formula)
    lines = re.split(r"\\\\(?:\[.*?\])?", bare)
    return "".join(mathml(line) for line in lines if line.strip())


def terms_in(formula: str, terms: Mapping[str, str]) -> list[str]:
    """The terms that stand in a LaTeX formula, in its order."""
    by_letter = {_plain(term): term for term in terms}
    return [by_letter[letter] for letter in _letters(formula) if letter in by_letter]


@lru_cache(maxsize=128)
def _letters(formula: str) -> tuple[str, ...]:
    tokens = re.findall(r"<m[io]\b[^>]*>([^<]+)", mathml(formula))
    return tuple(dict.fromkeys(_plain(html.unescape(token)) for token in tokens))


def _plain(symbol: str) -> str:
    """The same for a letter in any typeface: ℳ is M."""
    return unicodedata.normalize("NFKC", symbol)
