import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import presets

EDGE = presets("paths")["One edge"]
CAMERA = "plot => plot._fullLayout.scene._scene.getCamera().eye"


def test_one_clock_moves_every_panel_with_no_message_to_the_server(visitor):
    sent = []
    visitor.page.on("websocket", lambda socket: socket.on("framesent", lambda _: sent.append(1)))
    visitor.open(EDGE.replace(beta="1", step=0)).assert_fits_the_screen()
    assert visitor.shades(visitor.nodes) == [0.5, 0.5]
    before = len(sent)
    visitor.press("ArrowRight")
    assert (visitor.number("α"), visitor.number("β")) == (1, 1)
    assert visitor.shades(visitor.nodes) + visitor.shades(visitor.edges) == [0.5566, 0.3775, 0.1015]
    visitor.go_to(4)
    assert visitor.number("α") == 0.25
    visitor.player.get_by_label("Speed").select_option("4")
    visitor.button("Play").click()
    visitor.wait_for('.player[data-step="24"]')
    expect(visitor.sentence).to_contain_text("only node a to 1 scores 1, and is proved optimal")
    expect(visitor.canvas.locator(".ringed")).to_have_attribute("aria-label", "Node a")
    assert len(sent) == before > 0


@pytest.mark.parametrize("touch", [False, True])
def test_the_camera_stays_where_it_was_put(arrive, server, touch):
    visitor = (arrive(server.url, has_touch=True) if touch else arrive(server.url)).open(EDGE)
    plot, mouse = visitor.page.locator("[data-panel=polytope] .plot"), visitor.page.mouse
    first = plot.evaluate(CAMERA)
    if touch:
        visitor.swipe((480, 220), (600, 250))
    else:
        mouse.move(480, 220)
        mouse.down()
        mouse.move(600, 250, steps=5)
        mouse.up()
    visitor.page.wait_for_timeout(500)
    turned = plot.evaluate(CAMERA)
    assert turned != pytest.approx(first, abs=0.1)
    visitor.press("Home").set_number("e0", "3")
    assert plot.evaluate(CAMERA) == pytest.approx(turned, abs=1e-3)


def test_pointing_at_a_vertex_shows_its_configuration(visitor):
    visitor.open(EDGE.replace(axes=[["η", [0]], ["η", [1]]], step=0))
    corners = visitor.page.locator("[data-panel=polytope] .scatterlayer .points:has(.point)").first
    box = min(
        (point.bounding_box() for point in corners.locator(".point").all()),
        key=lambda b: b["x"] + b["y"],
    )
    visitor.page.mouse.move(box["x"] + 4, box["y"] + 4)
    expect(visitor.nodes.nth(1)).to_have_attribute("data-shade", "1")
    assert visitor.shades(visitor.nodes) == [0, 1]


def test_a_uai_file_opens_and_a_bad_one_leaves_it_alone(visitor, tmp_path):
    good, bad = tmp_path / "net.uai", tmp_path / "three.uai"
    good.write_text("BAYES\n2\n2 2\n2\n1 0\n2 0 1\n2 .3 .7\n4 .9 .1 .2 .8\n")
    bad.write_text("MARKOV\n1\n3\n1\n1 0\n3 1 -1 1\n")
    with visitor.open(EDGE.replace(beta="1")).changing():
        visitor.upload(good)
    visitor.go_to(1)
    assert visitor.shades(visitor.nodes) == [0.7, 0.59]
    visitor.upload(bad)
    expect(visitor.notice).to_contain_text("negative entry")
    assert visitor.shades(visitor.nodes) == [0.7, 0.59]


def test_it_opens_on_figure_1_which_follows_the_steps(visitor):
    visitor.visit("paths").assert_fits_the_screen()
    figure = visitor.page.locator("[data-panel=slice]")
    for words in "slice", "Both methods land", "near the previous point", "new point":
        expect(figure).to_contain_text(words)
    assert (visitor.number("α"), visitor.number("entropy H")) == (1.25, 1.159)
    assert not visitor.clashes()
    visitor.go_to(12)
    expect(figure).to_contain_text("zoom ×")
    visitor.choose("Example", "Frustrated triangle")
    visitor.page.keyboard.press("PageUp")  # The keys still step after a menu is clicked.
    expect(visitor.player).to_have_attribute("data-step", "23")
    visitor.choose("Entropy", "Exact")
    visitor.page.keyboard.press("ArrowLeft")
    expect(visitor.player).to_have_attribute("data-step", "22")
