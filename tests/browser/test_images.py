"""Painting, dragging and uploading on the images page."""

from PIL import Image
from playwright.sync_api import expect

from pages.common.runtime.jobs import show_of
from pages.images.picture import blank
from pages.images.settings import ImagesScene
from tests.browser.visitor import PHONE

EMPTY = ImagesScene(pixels=blank(8), noise=0, smoothing=0.1)


def assert_shows(visitor, scene):
    expect(visitor.settle().sentence).to_have_text(show_of(scene).sentence["$each"][-1])
    expect(visitor.page.locator('[data-readout="score"]')).to_have_text(
        show_of(scene).readouts["score"]["$each"][-1]
    )


def across(element, *shares):
    """Places along the middle of an element."""
    box = element.bounding_box()
    return [(box["x"] + share * box["width"], box["y"] + 0.55 * box["height"]) for share in shares]


def test_paint_drag_undo_and_upload(visitor, tmp_path):
    page, mouse = visitor.open(EMPTY).page, visitor.page.mouse
    start, end = across(visitor.canvas, 0.01, 0.99)
    mouse.move(*start), mouse.down(), mouse.move(*end), mouse.up()
    band = EMPTY.replace(pixels=("0" * 8,) * 3 + ("c" * 8,) * 3 + ("0" * 8,) * 2)
    assert_shows(visitor, band)

    slider = page.get_by_role("slider", name="Smoothing")
    start, end = across(slider, 0.3, 1.2)
    mouse.move(*start), mouse.down(), mouse.move(*end, steps=3)
    expect(visitor.sentence).to_contain_text("changes 24 of 64 pixels. Let go")
    mouse.up()
    assert_shows(visitor, band.replace(smoothing=3))
    page.keyboard.press("Control+z")
    assert_shows(visitor, band)
    slider.press("ArrowRight")
    assert_shows(visitor, band := band.replace(smoothing=0.11))

    visitor.choose("Colours", "4")
    for key in ["2", "b", "b", *["ArrowUp"] * 4, "ArrowLeft", "Space", "Shift+ArrowLeft"]:
        visitor.canvas.press(key)
    dotted = band.replace(labels=4, pixels=("00000440", *band.pixels[1:]))
    assert_shows(visitor, dotted)
    visitor.reload()
    assert_shows(visitor, dotted)

    Image.linear_gradient("L").save(ramp := tmp_path / "ramp.png")
    visitor.switch("Paths").upload(ramp)
    expect(visitor.notice).to_contain_text("shrank them to 32×32")
    expect(visitor.canvas).to_have_attribute("viewBox", "0 0 32 32")
    (junk := tmp_path / "junk.png").write_text("no image")
    visitor.settle().upload(junk)
    expect(visitor.notice).to_contain_text("not an image")
    page.keyboard.press("Escape")
    visitor.button("Undo").click()
    assert_shows(visitor, dotted)


def test_a_finger_paints_beneath_the_picture(arrive, server):
    visitor = arrive(server.url, **PHONE).open(EMPTY)
    visitor.page.locator(".panes").get_by_role("button", name="Drawing").tap()
    expect(visitor.page.get_by_role("slider", name="Smoothing")).to_be_in_viewport(ratio=1)
    visitor.swipe(*across(visitor.canvas, 0.05, 0.95))
    assert_shows(visitor, EMPTY.replace(pixels=("0" * 8,) * 3 + ("c" * 8,) * 3 + ("0" * 8,) * 2))
