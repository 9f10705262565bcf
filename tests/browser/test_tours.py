import numpy as np
import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import presets
from pages.tours.view import show
from tests.core.tours.instances import prism
from tests.pages.tours.test_view import matrix_file


def test_stepping_from_the_lp_to_the_best_tour(visitor):
    shown = show(presets("tours")["Forty cities"].replace(picture="results"))
    facts = shown.facts
    visitor.visit("tours").assert_fits_the_screen()
    assert visitor.step == facts["stages"].index("lp")
    assert visitor.number("LP bound") == pytest.approx(facts["lower_bound"], abs=0.01)
    expect(visitor.sentence).to_contain_text(f"{facts['fractional_edges']} roads (dotted) are")
    visitor.press("Home")
    assert visitor.number("LP bound") == pytest.approx(facts["first_bound"], abs=0.01)
    visitor.go_to(facts["stages"].index("best"))
    expect(visitor.sentence).to_contain_text(f"odd cities against {facts['christofides_odd']}")

    visitor.choose("View", "Results")
    for label, fact in ("best tour", "improved_length"), ("best sample", "best_length"):
        assert visitor.number(label) == pytest.approx(facts[fact], abs=0.01)
    order = visitor.page.locator("[data-panel=order]")
    expect(order).to_contain_text(shown.panels["order"].message)
    visitor.choose("Distances", "Asymmetric")
    assert visitor.number("best tour") < facts["lower_bound"]
    visitor.assert_fits_the_screen()


def test_placing_generating_and_opening_cities(visitor, tmp_path):
    visitor.visit("tours").draw([(0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)])
    expect(visitor.notes).to_contain_text("The LP is integral")
    assert visitor.number("best tour") == visitor.number("LP bound") > 0
    with visitor.changing():
        visitor.button("Add cities until it is fractional").click()
    expect(visitor.notes).to_be_hidden()
    assert visitor.number("cities") == visitor.nodes.count() > 4

    visitor.fold("Generate")
    visitor.page.get_by_role("spinbutton", name="Cities").fill("16")
    with visitor.changing():
        visitor.button("Grid").click()
    assert (visitor.number("cities"), visitor.number("LP bound")) == (16, 16 * 32)

    path = tmp_path / "prism.tsp"
    path.write_text(matrix_file(np.where(prism() == 3, 50, prism())).text)
    with visitor.changing():
        visitor.upload(path)
    assert (visitor.number("LP bound"), visitor.number("best tour")) == (9, 10)
    expect(visitor.notes).to_contain_text("is 50, but only 3 through city 2")
    visitor.assert_fits_the_screen()
