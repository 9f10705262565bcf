"""LaTeX as MathML, without the raw text, links and styles of the converter."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from html import escape, unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from maxent_core.errors import InputError, quoted

# Macros that use each other can make a short formula any size.
_REFUSED = re.compile(r"\\(href|style|class|def|let|Declare\w+|(re)?new(command|environment))\b")
_ELEMENTS = re.compile(
    r"m(ath|row|i|n|o|text|space|frac|sqrt|root|sub|sup|subsup|under|over|underover|table|tr|td"
    r"|style|padded|phantom|enclose)"
)
_WORDS, _LENGTH = re.compile(r"[-a-z ]{1,60}"), re.compile(r"-?\d(\.\d+)?(em|ex|pt|px|mu)?")
_ATTRIBUTES = dict.fromkeys(
    [
        "accent",
        "columnalign",
        "display",
        "displaystyle",
        "fence",
        "form",
        "largeop",
        "mathvariant",
        "movablelimits",
        "notation",
        "separator",
        "stretchy",
    ],
    _WORDS,
) | dict.fromkeys(
    ["linethickness", "lspace", "maxsize", "minsize", "rspace", "scriptlevel", "width"], _LENGTH
)
_FENCES = set("|‖()[]{}⟨⟩⌊⌋⌈⌉")
_MATRICES = {"p": "()", "b": "[]", "B": (r"\\{", r"\\}"), "v": "||", "V": (r"\\|", r"\\|")}
# Common LaTeX that the converter would garble, and how to say it to the converter.
_RESPELLED = {
    "−": "-",
    r"(?<!\\)%": r"\\%",  # It would hide the rest of the formula.
    r"\\arg\b": r"\\operatorname{arg}",
    r"\\operatorname\*": r"\\operatorname",
    r"\\operatorname\{(\w+)(?:\\[,; ]| )+(\w+)\}": r"\\operatorname{\1}\\operatorname{\2}",
    r"(\\math[a-z]+) +(\w)": r"\1{\2}",
    r"\\begin\{aligned\}": r"\\begin{array}{rlrl}",
    r"\\begin\{gathered\}": r"\\begin{array}{c}",
    r"\\end\{(aligned|gathered)\}": r"\\end{array}",
}
for _kind, (_left, _right) in _MATRICES.items():
    _RESPELLED[rf"\\begin\{{{_kind}(matrix\*?)\}}"] = rf"\\left{_left}\\begin{{\1}}"
    _RESPELLED[rf"\\end\{{{_kind}(matrix\*?)\}}"] = rf"\\end{{\1}}\\right{_right}"
_PARTS = {"mfrac": 2, "msub": 2, "msup": 2, "mroot": 2, "msubsup": 3}
_BREAKS_AFTER = set("+−±=<>≤≥≈≠,;")
_SHORT = 12  # symbols


@lru_cache(maxsize=2048)
def mathml(latex: str, is_block: bool = False) -> str:
    return _written(_converted(latex, is_block))


@lru_cache(maxsize=2048)
def mathml_pieces(latex: str, is_block: bool = False) -> tuple[str, ...]:
    """A browser never breaks a formula, so a long one is cut after its signs, as TeX would."""
    (row,) = _converted(latex, is_block)
    pieces: list[list[Element]] = [[]]
    for symbol in row:
        has_operand = bool(pieces[-1]) and _sign_of(pieces[-1][-1]) not in list("([{⟨")
        pieces[-1].append(symbol)
        if has_operand and _sign_of(symbol) in _BREAKS_AFTER:
            symbol.set("form", "infix")
            pieces.append([])
    if len(list(row.itertext())) <= _SHORT or not pieces[1:]:
        return (mathml(latex, is_block),)
    formulas = [Element("math", displaystyle=str(is_block).lower()) for _ in pieces]
    for formula, piece in zip(formulas, pieces, strict=True):
        SubElement(formula, "mrow").extend(piece)
    return tuple(map(_written, formulas))


def _converted(latex: str, is_block: bool) -> Element:
    if refused := _REFUSED.search(latex):
        raise InputError(f"A formula cannot use {refused[0]}.")
    braces = re.sub(r"\\.", "", latex)
    if braces.count("{") != braces.count("}"):
        raise InputError(f"The braces of {quoted(latex)} do not match.")
    typed, display = latex, "block" if is_block else "inline"
    for pattern, known in _RESPELLED.items():
        latex = re.sub(pattern, known, latex)
    try:
        formula = convert_to_element(latex, display=display)
        if formula.find("mrow/mspace[@linebreak]") is None:
            return formula
        # Chromium would run the lines together.
        return convert_to_element(rf"\begin{{array}}{{c}}{latex}\end{{array}}", display=display)
    except Exception as error:  # The converter has no error of its own for bad input.
        raise InputError(f"The formula {quoted(typed)} cannot be typeset.") from error


def _sign_of(element: Element) -> str | None:
    return unescape(element.text or "") if element.tag == "mo" else None


def _styled(letter: str, variant: str) -> str:
    """Unicode's own letter in that typeface, if it has one. Chromium ignores `mathvariant`."""
    face = variant.upper().replace("-ITALIC", " ITALIC")
    name = re.sub("LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(letter, ""))
    # A few, such as ℝ and ℭ, are older than the mathematical alphabets, and named otherwise.
    for prefix in f"MATHEMATICAL {face}", face.replace("FRAKTUR", "BLACK-LETTER"):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {name}")
    return letter


def _written(element: Element) -> str:
    name = element.tag if _ELEMENTS.fullmatch(element.tag) else "mrow"
    text = unescape(element.text or "")
    if "minsize" in element.attrib and text.startswith("\\") and (code := convert_symbol(text)):
        text = chr(int(code, 16))  # After \big, the converter leaves a fence's name as typed.
    if name == "mi" and re.match(r"\\.", text):
        raise InputError(f"A formula has {quoted(text)}, which is not known here.")
    if len(element) != _PARTS.get(name, len(element)):
        raise InputError("A fraction or a script in a formula lacks a part.")
    kept = {k: v for k, v in element.items() if k in _ATTRIBUTES and _ATTRIBUTES[k].fullmatch(v)}
    if name in ("mi", "mo") and re.fullmatch("[a-z]{2,}", text) and "mathvariant" not in kept:
        # Browsers put no space round a named function, as in “ln Z”.
        name, kept = "mo", kept | {"lspace": "0.1em", "rspace": "0.15em"}
    if name == "mo" and text in ("|", "‖", "/"):  # Browsers space them as relations. TeX does not.
        kept |= {"lspace": "0", "rspace": "0"}
    if name == "mo" and text in _FENCES and "minsize" not in kept:
        kept.setdefault("stretchy", "false")  # As in TeX, only \left and \right make it grow.
    for before, sign in pairwise(element if name == "mrow" else ()):
        if _sign_of(sign) in list("−+±") and _sign_of(before) in list("=,(<>≤≥["):
            sign.attrib |= {"lspace": "0", "rspace": "0"}  # It is the number's, not a subtraction.
    if name != "mtext" and (variant := kept.get("mathvariant")):  # Words are styled by lab.css.
        text = "".join(_styled(letter, variant) for letter in text)
    attributes = "".join(f' {key}="{value}"' for key, value in kept.items())
    return f"<{name}{attributes}>{escape(text)}{''.join(map(_written, element))}</{name}>"
