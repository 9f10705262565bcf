"""Terms explain themselves by pointer and by keyboard, and a key lists only what is drawn."""

from playwright.sync_api import expect

from pages.common.display.glossary import BADGES, glossary
from pages.common.runtime.formats import presets
from pages.common.scene.drawing import Drawing

NAMED_AND_DRAWN = """(plot) => [...new Set(plot.data
  .filter(({ showlegend, x }) => showlegend && x.some((value) => value !== null))
  .map(({ name }) => name.replace("&lt;", "<")))]"""


def test_terms_explain_themselves_and_the_question_stays_with_a_hint(visitor):
    scene = presets("paths")["One edge"]
    page, terms = visitor.open(scene).page, glossary("paths", {})
    card = page.get_by_test_id("explanation")
    openers = {
        ".readouts .term:text-is('α')": terms["α"],
        ".legend .term:text-is('marginal polytope')": terms["marginal polytope"],
        ".kind .term": BADGES["exact"][1],
        ".sentence .term:text-is('β')": terms["β"],
        ".axes .term": terms["η"],
        ".st-key-formula button": terms["D"],
    }
    step = visitor.step
    for selector, meaning in openers.items():
        for use in lambda opener: opener.click(), lambda opener: opener.press("Space"):
            use(page.locator(selector).first)
            expect(card).to_contain_text(meaning)
            expect(card).to_be_in_viewport(ratio=1)
            page.keyboard.press("Escape")
            expect(card).to_be_hidden()
    assert visitor.step == step
    page.locator("text.xtitle", has_text="α").first.click()
    expect(card).to_be_visible()
    expect(card).to_contain_text(terms["α"])
    assert visitor.clashes() == []

    visitor.open(scene.replace(drawing=Drawing()))
    expect(page.locator(".notes.hint")).to_be_visible()
    expect(page.get_by_test_id("question")).to_contain_text("?")
    expect(page.get_by_test_id("suggestion")).to_be_hidden()  # There is nothing to play.


def test_a_key_lists_what_is_drawn_at_each_step_and_the_figure_stays_put(visitor):
    panel = visitor.visit("tours").page.locator(".panel").first
    keys, heights = set(), set()
    for step in range(0, int(visitor.player.get_attribute("data-steps")), 2):
        visitor.go_to(step)
        key = panel.locator(".legend > :visible").all_inner_texts()
        assert sorted(key) == sorted(panel.locator(".plot").evaluate(NAMED_AND_DRAWN))
        keys.add(tuple(key))
        heights.add(panel.locator(".legend").bounding_box()["height"])
    assert len(keys) > 2 and len(heights) == 1
