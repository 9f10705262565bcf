"""No work is lost: to a download, to Escape, to a closed tab or to another tab."""

import copy
import math

import pytest
from playwright.sync_api import expect

import maxent_core as mx
from pages.common.runtime.formats import decode_scene, presets
from tests.browser.test_editor import SIDES, TRIANGLE

EDGE = presets("paths")["One edge"]
COPIES = "() => Object.keys(localStorage).filter((key) => key.startsWith('maxent-kept-')).length"


def downloaded(visitor, name, delay=0):
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name=name).click(delay=delay)
    return download.value.path()


def new_tab(visitor):
    tab = copy.copy(visitor)
    tab.watch(visitor.context.new_page())
    return tab


def kept_rows(tab):
    tab.button("Kept work").click()
    return tab.page.get_by_role("dialog").get_by_role("listitem")


def test_a_download_has_the_text_that_its_click_left(visitor):
    visitor.visit("paths").fold("Edges")
    box = visitor.page.locator("textarea")
    for weight, delay in enumerate([0, 5, 20, 80], start=2):
        box.fill(f"a b: {weight}")
        graph = mx.read_graph(downloaded(visitor, "GraphML", delay))
        assert graph.edges["a", "b"]["weight"] == weight
        visitor.settle()
        box.fill(f"a b: -{weight}")
        assert mx.read_uai(downloaded(visitor, "UAI", delay)).theta[-1] == pytest.approx(-weight)
        visitor.settle()

    box.fill("a b: much")
    visitor.page.get_by_role("button", name="GraphML").click()
    expect(visitor.notice).to_contain_text("Nothing was saved")
    box.press("Escape")
    expect(box).to_have_count(0)
    visitor.settle().fold("Edges")
    expect(box).to_have_value("a b: much")
    box.fill("a b\nb c")
    box.press("Escape")
    expect(visitor.nodes).to_have_count(3)


def test_a_long_list_is_applied_however_soon_the_next_click_comes(visitor):
    visitor.visit("paths").fold("Edges")
    for size, delay in enumerate([10, 25, 40, 60], start=150):
        edges = [f"{size}_{k} {size}_{k + 1}" for k in range(size - 1)]
        visitor.page.locator("textarea").fill("\n".join(edges))
        visitor.button("Apply").click(delay=delay)
        expect(visitor.nodes).to_have_count(size)
        visitor.settle()


def test_share_has_the_last_field_copies_over_plain_http_and_closes_on_escape(visitor):
    visitor = new_tab(visitor)
    # Browsers give a page no clipboard over plain HTTP, except on loopback.
    visitor.page.add_init_script("delete Navigator.prototype.clipboard")
    field = visitor.visit("paths").page.get_by_label("Proximal weights β", exact=True)
    field.fill("k + 7")
    visitor.button("Share").click()
    assert "k + 7" in repr(decode_scene(downloaded(visitor, "Scene file").read_bytes()))
    visitor.page.keyboard.press("Escape")
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)

    visitor.settle().button("Share").click()
    address = visitor.page.locator(".st-key-link code").inner_text()
    visitor.page.locator(".st-key-link button").click()
    visitor.page.keyboard.press("Escape")
    field.fill("")
    field.press("ControlOrMeta+v")
    expect(field).to_have_value(address)


def test_escape_keeps_a_matrix_pasted_text_and_a_settings_text(visitor):
    box = visitor.page.locator("textarea").first

    def type_and_escape(tool, text):
        visitor.settle().fold(tool)
        box.fill(text)
        box.press("Escape")
        expect(box).to_have_count(0)

    visitor.visit("scaling")
    type_and_escape("Matrix", "1 2\n3 4")
    expect(visitor.edges).to_have_count(4)
    visitor.open(next(iter(presets("distributions").values())).replace(family="sets"))
    for tool in ("Settings", "Open"):
        type_and_escape(tool, "x y\ny z")
        visitor.settle().fold(tool)
        expect(box).to_have_value("x y\ny z")
        box.press("Escape")
        expect(box).to_have_count(0)


def test_a_large_model_saves_a_scene_that_opens(visitor, tmp_path):
    size = 12_000
    scopes = "".join(f"1 {i}\n" for i in range(size))
    tables = "".join(f"2\n1 {1 + math.sin(i) / 2}" + "\n" * 180 for i in range(size))
    (model := tmp_path / "large.uai").write_text(
        f"MARKOV\n{size}\n{'2 ' * size}\n{size}\n{scopes}{tables}"
    )
    with visitor.visit("paths").changing():
        visitor.upload(model)
    visitor.button("Share").click()
    (scene := tmp_path / "scene.json").write_bytes(downloaded(visitor, "Scene file").read_bytes())
    assert model.stat().st_size < 3e6 < 4e6 < scene.stat().st_size
    sentence = visitor.sentence.inner_text()
    expect(visitor.open(EDGE).sentence).not_to_have_text(sentence)
    visitor.upload(scene)
    expect(visitor.sentence).to_have_text(sentence)


def test_work_outlives_its_tab_and_tabs_keep_apart_until_all_is_forgotten(visitor):
    first = new_tab(visitor).visit("paths").draw(TRIANGLE, SIDES)
    first.page.close()

    second = new_tab(visitor).open(EDGE)
    expect(second.edges).to_have_count(1)
    expect(second.page.get_by_test_id("offer")).to_contain_text("3 nodes")
    second.assert_fits_the_screen()
    second.button("Continue my work").click()
    expect(second.edges).to_have_count(3)
    assert second.settle().page.evaluate(COPIES) == 1

    # A third tab goes on from the second, which is still open and is then closed untouched.
    visitor.visit("tours").button("Continue my work").click()
    expect(visitor.edges).to_have_count(3)
    visitor.settle().draw(TRIANGLE[:1])
    second.page.close()
    expect(visitor.reload().nodes).to_have_count(1)
    rows = kept_rows(visitor)
    expect(rows).to_contain_text(["1 node", "3 nodes"])
    expect(rows).to_have_count(2)

    # A link replaces this tab's drawing, but not the copy of it.
    visitor.open(EDGE).draw(TRIANGLE[:2])
    expect(kept_rows(visitor)).to_contain_text(["2 nodes", "1 node", "3 nodes"])

    visitor.button("Forget all work").click()
    expect(visitor.edges).to_have_count(1)
    assert visitor.settle().page.evaluate(COPIES) == 0
    expect(visitor.button("Kept work")).to_be_hidden()


def test_homework_outlives_its_tab_and_a_lesson_link_goes_on_top(visitor):
    first = new_tab(visitor)
    first.page.goto(f"{first.url}/lessons")
    for delay, name in zip([0, 5, 20, 80] * 2, [*"BCDEFGH", "Ada"], strict=True):
        first.page.get_by_label("Your name").fill(name)
        assert f'"name":"{name}"' in downloaded(first, "My answers", delay).read_text()
    first.page.close()
    visitor.visit("lessons?lesson=curve&beat=2")
    with visitor.page.expect_event("load"):
        visitor.button("Continue my work").click()
    assert visitor.settle().page.url.endswith("lesson=curve&beat=which-corner-wins")
    visitor.page.goto(f"{visitor.url}/lessons")
    visitor.page.get_by_role("button", name="All lessons").click()
    expect(visitor.page.get_by_label("Your name")).to_have_value("Ada")


def test_a_full_device_says_so_and_unreadable_work_is_not_written_over(visitor):
    visitor.visit("paths").page.evaluate("""() => {
      const items = { "maxent-workspace": '{"session": "old", "workspace": "damaged"}' };
      for (let saved = 0; saved < 50; saved++) {
        const copy = { saved, path: "/paths", contents: "settings", items };
        localStorage.setItem(`maxent-kept-${saved}`, JSON.stringify(copy));
      }
    }""")
    visitor.draw(TRIANGLE)
    warning = visitor.page.get_by_test_id("unkept")
    expect(warning).to_contain_text("will go when this tab closes")
    rows = kept_rows(visitor)
    expect(rows).to_have_count(50)
    rows.last.get_by_role("button", name="Forget").click()
    expect(warning).to_be_hidden()
    expect(rows.first).to_contain_text("3 nodes")

    rows.last.get_by_role("button", name="Continue").click()
    expect(visitor.notice).to_contain_text("could not be restored")
    visitor.settle().draw(TRIANGLE[:1])
    expect(kept_rows(visitor).filter(has_text="settings")).to_have_count(49)


def test_text_still_being_typed_outlives_its_tab_and_applied_text_is_not_shown_again(visitor):
    first = new_tab(visitor).visit("paths")
    first.fill("Proximal weights β", "k + 7")
    first.fold("Edges")
    first.page.locator("textarea").fill("p q: 3\nq r: <b>")
    first.page.close()

    visitor.visit("paths").button("Continue my work").click()
    typed = visitor.page.get_by_test_id("typed")
    expect(typed.get_by_role("textbox")).to_have_value("p q: 3\nq r: <b>")
    visitor.settle().button("Discard").click()
    visitor.fill("Proximal weights β", "k + 8")
    visitor.reload()
    expect(visitor.page.get_by_label("Proximal weights β", exact=True)).to_have_value("k + 8")
    expect(typed).to_have_count(0)

    visitor.fold("Edges")
    visitor.page.locator("textarea").fill("p q: much")
    visitor.button("Apply").click()
    expect(visitor.notice).to_contain_text("much")
    visitor.settle().reload()
    expect(typed.get_by_role("textbox")).to_have_value("p q: much")
