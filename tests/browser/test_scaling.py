import pytest
from playwright.sync_api import expect

from pages.common.runtime.formats import presets

EXAMPLES = presets("scaling")


def test_both_methods_step_to_the_same_matrix(visitor):
    visitor.visit("scaling").assert_fits_the_screen()
    assert visitor.number("Newton's error") < 1e-10
    visitor.press("Home")
    assert visitor.shades(visitor.edges)[:2] == pytest.approx([6 / 7, 1 / 7], abs=1e-4)
    assert visitor.number("Sinkhorn's error") == visitor.number("Newton's error") > 0.1
    visitor.go_to(4)
    assert visitor.number("Newton's error") < 1e-6 < visitor.number("Sinkhorn's error")


def test_a_drawn_matrix_is_typed_out_and_a_typed_one_is_drawn(visitor):
    visitor.visit("scaling")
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


def test_the_sandwich_the_proof_and_the_matchings(visitor):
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


def test_a_limit_is_explained_and_repaired(visitor):
    visitor.open(EXAMPLES["Only a limit: triangular ones"]).assert_fits_the_screen()
    expect(visitor.notes).to_contain_text("Row 3 is positive only in column 3")
    expect(visitor.canvas.locator(".edge.marked")).to_have_count(3)
    assert visitor.number("capacity") == 1
    with visitor.changing():
        visitor.button("Remove those entries").click()
    assert visitor.shades(visitor.edges) == [1, 1, 1]


def test_a_spreadsheet_of_tens(visitor, tmp_path):
    (path := tmp_path / "tens.csv").write_text("Tens\n" + ("10,0;" * 20 + "\n") * 20)
    visitor.open(EXAMPLES["The permanent's sandwich"])
    with visitor.changing():
        visitor.upload(path)
    assert visitor.readout("permanent") == visitor.readout("n!/nⁿ · cap") == "2.4329×10³⁸"
