import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import presets

EXAMPLES = presets("scaling")


def test_both_methods_step_on_a_matrix_that_is_drawn_or_typed(visitor):
    visitor.visit("scaling").assert_fits_the_screen()
    assert visitor.number("Newton's error") < 1e-10
    visitor.press("Home")
    assert visitor.shades(visitor.edges)[:2] == pytest.approx([6 / 7, 1 / 7], abs=1e-4)
    assert visitor.number("Sinkhorn's error") == visitor.number("Newton's error") > 0.1
    visitor.go_to(4)
    assert visitor.number("Newton's error") < 1e-6 < visitor.number("Sinkhorn's error")

    visitor.draw([(0.2, 0.2), (0.2, 0.8), (0.8, 0.2), (0.8, 0.8)], [(0, 2), (0, 3)])
    expect(visitor.notes).to_contain_text("Row 2 is all zeros")
    visitor.fold("Matrix")
    field = visitor.page.get_by_label("One row a line", exact=True)
    expect(field).to_have_value("1  1\n0  0")
    visitor.fill("One row a line", "1e-300 2e-300\n2e-300 1e-300")
    assert visitor.shades(visitor.edges) == [0.3333, 0.6667, 0.6667, 0.3333]
    assert visitor.readout("capacity") == "9×10⁻⁶⁰⁰"
    expect(field).to_be_hidden()
    visitor.fold("Matrix")
    field.fill("1 -2\n3 4")
    field.blur()
    expect(visitor.notice).to_contain_text("row 1, column 2")
    assert visitor.readout("capacity") == "9×10⁻⁶⁰⁰"


def test_the_other_views_a_repair_and_a_spreadsheet(visitor, tmp_path):
    visitor.open(EXAMPLES["Schrijver: a 3-regular graph"]).assert_fits_the_screen()
    assert visitor.number("capacity") == pytest.approx(3**15, rel=1e-5)
    assert visitor.number("permanent") == 288
    assert visitor.number("Schrijver") == pytest.approx((4 / 3) ** 15, rel=1e-5)
    visitor.fold("Matrix")
    visitor.fill("One row a line", "1 1 1; 1 1 1; 1 1 1")
    visitor.choose("View", "Gurvits' proof")
    visitor.press("End").assert_fits_the_screen()
    assert visitor.number("capacity now") == visitor.number("proved at least") == 6
    visitor.choose("Example", "Scaling is not sampling")
    visitor.assert_fits_the_screen()
    expect(visitor.sentence).to_contain_text("0.333 against 0.236")

    visitor.choose("Example", "Only a limit: triangular ones")
    visitor.assert_fits_the_screen()
    expect(visitor.notes).to_contain_text("Row 3 is positive only in column 3")
    expect(visitor.canvas.locator(".edge.marked")).to_have_count(3)
    assert visitor.number("capacity") == 1
    with visitor.changing():
        visitor.button("Remove those entries").click()
    assert visitor.shades(visitor.edges) == [1, 1, 1]

    (path := tmp_path / "tens.csv").write_text("Tens\n" + ("10,0;" * 20 + "\n") * 20)
    visitor.choose("Example", "The permanent's sandwich")
    with visitor.changing():
        visitor.upload(path)
    assert visitor.readout("permanent") == visitor.readout("lower bound") == "2.4329×10³⁸"
