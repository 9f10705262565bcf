"""Fences and typefaces, which Chromium gets right only if they are spelled out."""

from xml.etree import ElementTree

import pytest

from pages.common.display.mathml import mathml, mathml_pieces


def parsed(latex):
    return ElementTree.fromstring(mathml(latex))


@pytest.mark.parametrize(
    ("latex", "growing"),
    [
        (r"\lVert x\rVert_2 \lvert y\rvert \lbrace z\rbrace \frac{a}{b}", ""),
        (r"\left\lVert x\right\rVert", "‖‖"),
        (r"\big\lVert x\big\| \Bigl\{", "‖‖{"),
        (r"\binom{n}{k}", "()"),
        (r"\begin{cases}1\end{cases}", "{"),
        (r"\begin{pmatrix}1\end{pmatrix}^T \begin{Vmatrix}1\end{Vmatrix}", "()‖‖"),
    ],
)
def test_a_fence_grows_only_where_it_would_in_tex(latex, growing):
    fences = parsed(latex).iter("mo")
    assert "".join(x.text for x in fences if x.get("stretchy") != "false") == growing


@pytest.mark.parametrize(
    ("latex", "letters"),
    [
        (r"\boldsymbol\theta", "𝜽"),
        (r"\boldsymbol{\lambda\epsilon+1}", "𝝀𝝐+𝟏"),
        (r"\mathbf{Ax}", "𝐀𝐱"),
        (r"\mathbb{RE}\mathcal{MA}\mathfrak{Cg}", "ℝ𝔼ℳ𝒜ℭ𝔤"),
        (r"\mathrm{ab}\textbf{so}", "abso"),
    ],
)
def test_a_typeface_is_in_the_letters(latex, letters):
    assert "".join(parsed(latex).itertext()) == letters


def test_only_a_long_formula_is_cut_and_only_after_a_sign_between_terms():
    pieces = mathml_pieces(r"s = -2 x + (-3) y - \frac{a + b}{c} \le \left(u + v\right) + 9")
    texts = ["".join(ElementTree.fromstring(piece).itertext()) for piece in pieces]
    assert texts == ["s=", "−2x+", "(−3)y−", "a+bc≤", "(u+v)+", "9"]
    assert len(mathml_pieces(r"\frac{a + b + c + d}{2} = \left(u + v + w\right)")) == 2
    assert mathml_pieces("a + b = c") == (mathml("a + b = c"),)


def test_a_bare_line_break_gives_two_rows():
    rows = parsed(r"a = b \\ c = d").iter("mtr")
    assert ["".join(row.itertext()) for row in rows] == ["a=b", "c=d"]
