"""Every example says what it asks, and explains all that it names."""

import html
import re

import pytest
from msgspec.structs import replace

from pages.common.display.glossary import BADGES
from pages.common.display.typeset import explanations, terms_in, typeset, without_solver
from pages.common.display.view import PAGES
from pages.common.runtime.assets import ASSETS
from pages.common.runtime.formats import presets
from pages.common.runtime.groups import GROUPS
from pages.common.runtime.workspace import LESSON
from tests.pages.checks import show_of

EXAMPLES = [(page, title) for page in PAGES for title in presets(page)]


def is_explained(label, terms):
    return any(re.match(re.escape(term) + "(?![A-Za-z])", label) for term in terms)


@pytest.mark.parametrize(("page", "title"), EXAMPLES)
def test_an_example_has_a_question_and_explains_its_readouts_keys_and_formula(page, title):
    scene = presets(page)[title]
    show, guide = show_of(scene), explanations(scene)
    traces = [trace for panel in show.panels.values() for trace in panel.data]
    keys = {html.unescape(trace["name"]) for trace in traces if trace.get("showlegend")}
    assert {
        label for label in keys | {*show.readouts} if not is_explained(label, guide.terms)
    } == set()
    assert {panel.kind for panel in show.panels.values()} <= {"", *BADGES}
    assert set(re.findall("[α-ω]", typeset_text(show.formula))) <= set("".join(guide.terms))
    assert not show.formula or terms_in(show.formula, guide.terms)

    assert guide.heading.question.endswith("?")
    assert max(len(guide.heading.question), len(guide.heading.suggestion)) <= 90
    offline = without_solver(guide).heading.suggestion
    assert not re.search(r"(?i)\b(drag|type|paint|change|choose|move|ask)\b", offline)
    assert len(guide.heading.about) >= 4
    assert re.findall(r"\\[a-zA-Z]+|\$", "".join(guide.heading.about.values())) == []


def typeset_text(formula):
    return html.unescape(re.sub("<[^>]*>", "", typeset(f"${formula}$"))) if formula else ""


def test_markdown_leaves_mathematics_alone_and_markup_stays_text():
    page = typeset(r"**Best**: $x^* = \arg\max_x a_1$ and $y^*$ <i>")
    assert page.count("<math") == 2
    assert "<strong>Best</strong>" in page
    assert not re.search(r"<em>|<i>|\\", page)


def test_a_formula_names_its_own_terms_in_order():
    terms = dict.fromkeys(["α", "β", "ℳ", "x", "H", "a"], "")
    assert terms_in(r"\max_{\mathcal M} \alpha H(\eta)", terms) == ["ℳ", "α", "H"]


def test_a_node_named_like_a_symbol_is_not_explained_as_one():
    scene = next(iter(presets("paths").values()))
    assert "H" in explanations(scene).symbols
    first, *others = scene.drawing.nodes
    drawing = replace(scene.drawing, nodes=(replace(first, name="H"), *others))
    assert "H" not in explanations(scene.replace(drawing=drawing)).symbols


def test_home_has_every_page_once_with_its_pictures():
    pages = [page for group in GROUPS for page in group.pages]
    assert sorted(pages) == sorted([*PAGES, LESSON])
    pictures = {f"{page}-{theme}.webp" for page in pages for theme in ("light", "dark")}
    assert {path.name for path in (ASSETS / "pictures").iterdir()} == pictures
