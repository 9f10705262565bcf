"""Fences and typefaces, which Chromium gets right only if they are spelled out."""

from xml.etree import ElementTree

import pytest

from pages.common.display.mathml import mathml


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
