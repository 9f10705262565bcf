import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import presets

TRIANGLE = presets("distributions")["A triangle's three trees"]


def test_every_view_of_the_square_shows_its_numbers_and_fits(visitor):
    visitor.visit("distributions").assert_fits_the_screen()
    best = 2.05931  # four trees of probability 0.15, and four of 0.1
    assert (visitor.number("heaviest to lightest"), visitor.number("entropy")) == (1.5, best)
    captions = visitor.page.locator("[data-panel=gallery] .textpoint").filter(has_text="0")
    expect(captions).to_have_text(["0.15"] * 4 + ["0.1"] * 4)
    for view, label, least, most in (
        ("Rounding the weights", "largest error", 0, 1e-7),
        ("Samples", "largest error", 1e-4, 0.03),
        ("Other distributions", "entropy", best, best),
        ("Primal and dual", "H(q)", 2.0593, 2.0593),
        ("Toward a facet", "m/η", 1e4, 1e6),
    ):
        visitor.choose("View", view)
        visitor.press("End").assert_fits_the_screen()
        assert least <= visitor.number(label) <= most, view


def test_targets_as_weights_then_a_drag_toward_a_facet(visitor):
    visitor.open(TRIANGLE).choose("Weights γ", "The targets")
    assert visitor.shades(visitor.edges) == pytest.approx([0.733, 0.695, 0.573], abs=6e-4)
    visitor.choose("View", "Toward a facet")
    assert (visitor.number("η"), visitor.number("m/η")) == (0.2449, 12.25)
    norm = visitor.number("‖λ*‖")
    visitor.drag_handle(0, -24)
    assert visitor.number("η") < 0.15
    assert norm < visitor.number("‖λ*‖") < visitor.number("m/η")
    visitor.choose("View", "Samples")  # A new view, or a new walk, starts its own clock.
    assert visitor.number("samples") == 5000
    visitor.choose("Example", "Toward a facet")
    visitor.press("End").drag_handle(10, 10)
    assert visitor.step == 0 and visitor.number("η") > 0.01
