"""Formulas and links in a lesson's text."""

import random
from xml.etree import ElementTree

import pytest

from pages.common.display.mathml import mathml
from pages.lessons.facts import Facts
from pages.lessons.markup import inline, paragraphs
from pages.lessons.reading import parse_lesson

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


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("$e^{{w}} + x_{{nodes:1}}$", "$e^{0.25} + x_{2.0}$"),
        (r"$\frac{{w}}{{w}} \sqrt[3]{{w}}$", r"$\frac{0.25}{0.25} \sqrt[3]{0.25}$"),
        (r"$e^{{{w}}} \text{at {{w}}} = {{w}}$", r"$e^{0.25} \text{at 0.25} = 0.25$"),
        ("e^{{w}} and {{w}}{{nodes}}", "e^{0.25} and 0.252"),
    ],
)
def test_a_quoted_number_is_a_whole_script_or_argument(typed, meant):
    text = f"# L\nformat: 2\n## B\nscene: paths, One edge\nvary: w = 0.25\n{typed}"
    (beat,) = parse_lesson(text).beats
    assert Facts(beat.scene).fill(beat["prose"]) == meant


def test_a_percent_sign_hides_nothing_of_a_formula():
    assert "".join(parsed(r"$25% + 5\% = x$").itertext()) == "25%+5%=x"


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("Two:\n- one\nmore\n* *two*", "p ul li li em"),
        ("Do:\n1. this\n2) that\n\n3. last", "p ol li li ol li"),
        ("It equals\n2. Then stop.", "p"),
        ("Run `a*b*<i> $x$`.", "p code"),
        ("$$a\n- b$$", "p math mrow mi mo mi"),
    ],
)
def test_lists_and_code(text, tags):
    tree = ElementTree.fromstring(f"<div>{paragraphs(text, 2)}</div>")
    assert [element.tag for element in tree.iter()][1:] == tags.split()


def test_format_1_has_none_of_these():
    assert paragraphs("a\n1. b") == "<p>a\n1. b</p>"
    text = r"$x$, \$, `y` and [a](https://example.org)"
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


def test_bars_and_slashes_sit_close_as_in_tex():
    assert mathml(r"\ln|M| / \|x\|").count('lspace="0" rspace="0"') == 5
    assert "lspace" not in mathml(r"P(a \mid b)")
