"""Formulas and links in a lesson's text."""

import random
from xml.etree import ElementTree

import pytest

from pages.lessons.markup import inline

ATTRIBUTES = {"class", "display", "stretchy", "lspace", "rspace", "width", "form", "fence"}


def parsed(text):
    return ElementTree.fromstring(f"<p>{inline(text, 2)}</p>")


def test_a_formula_is_typeset_apart_from_emphasis():
    tree = parsed(r"**So $a*b*c_{1} < \frac{1}{2}$**, and $$\ln Z$$")
    assert "".join(tree.find("strong//math").itertext()).replace("∗", "*") == "a*b*c1<12"
    assert [x.get("display") for x in tree.iter("math")] == ["inline", "block"]
    assert not [*tree.iter("em"), *tree.iter("sub")]


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $6",
        "from $5,$6",
        "a $ sign or $ two",
        "x[0](y)",
        "[a](javascript:alert(1))",
        "[a](JaVaScRiPt:x)",
        "[a](data:text/html,x)",
        "[a](//example.org)",
        "[a](/\\example.org)",
        r"$\href{javascript:x}{y}$",
        r"$\style{color:red}{y}$",
        r"$\def\a{\a\a}\a$",
    ],
)
def test_this_stays_text(text):
    assert (len(parsed(text)), parsed(text).text) == (0, text)


@pytest.mark.parametrize(
    "address", ["https://example.org/a_(b)?c=1&d=*e*", "notes.pdf", "../a#b:c", "?lesson=curve"]
)
def test_a_link_is_of_the_web_or_relative(address):
    (link,) = parsed(f"See [$x$ *here*]({address}).")
    assert (link.get("href"), link.get("rel")) == (address, "noopener noreferrer")
    assert [child.tag for child in link] == ["span", "em"]


def test_format_1_has_neither():
    text = r"$x$, \$ and [a](https://example.org)"
    assert inline(text) == text
    assert inline(r"\$x\$", 2) == "$x$"


def test_no_formula_brings_markup_of_its_own():
    rng, typeset = random.Random(0), 0
    pieces = ["<img src=x>", "</mtext>", "&lt;b&gt;", '"', "x", "url(//a)", "9999em", "\ufffc"]
    commands = [r"\text", r"\color", r"\hspace", r"\mbox", r"\operatorname", r"\textbf", "", "^"]
    for _ in range(1500):
        parts = [f"{rng.choice(commands)}{{{rng.choice(pieces)}}}" for _ in range(3)]
        tree = parsed(f"${''.join(parts)}$")
        typeset += len(tree)
        for element in tree.iter():
            assert element.tag in ("p", "span") or element.tag[0] == "m"
            assert set(element.keys()) <= ATTRIBUTES | {
                "mathvariant",
                "scriptlevel",
                "displaystyle",
            }
            assert not {*"".join(element.attrib.values())} & {*'<"(9'}
    assert typeset > 500
