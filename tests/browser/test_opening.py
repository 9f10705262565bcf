from pathlib import Path

from playwright.sync_api import expect

INPUTS = Path(__file__).parents[1] / "inputs"


def test_open_asks_shows_and_corrects_and_generate_refuses(visitor):
    page, reading = visitor.page, visitor.page.locator(".st-key-reading")
    visitor.visit("paths").upload(INPUTS / "excel_german_thousands.csv")
    expect(reading).to_contain_text("“1.400” could be a decimal")
    visitor.choose("Decimal mark", "A comma: 1.234,5")
    expect(reading).to_contain_text("Köln – Rom: 1400")
    visitor.choose("Weight", "None")
    expect(reading).to_contain_text("4 nodes and 4 edges, with no weights")

    visitor.button("Open another").click()
    page.get_by_label("Or paste its text").fill("0 1 3\n1 2\n2 3\n3")
    visitor.button("Open the pasted text").click()
    expect(visitor.edges).to_have_count(3)
    visitor.settle().choose("Format", "Adjacency list")
    expect(visitor.edges).to_have_count(4)
    visitor.button("Done").click()
    expect(reading).to_be_hidden()

    visitor.fold("Generate")
    page.get_by_label("Size", exact=True).fill("5000")
    visitor.button("Path").click()
    expect(visitor.notice).to_contain_text("Size must be from 1 to 1,000, not 5,000")
    expect(visitor.edges).to_have_count(4)


def test_open_takes_another_attribute_for_weights_and_asks_about_cities(visitor):
    reading = visitor.page.locator(".st-key-reading")
    visitor.visit("paths").upload(INPUTS / "graphml_edge_cost.graphml")
    expect(reading).to_contain_text("a – b: -2.5")
    visitor.settle().choose("Weight", "None")
    expect(reading).to_contain_text("with no weights")

    visitor.visit("tours").fold("Open")
    visitor.page.get_by_label("Or paste its text").fill("x;y\n0;0\n3.000;0\n3.000;4.000")
    visitor.button("Open the pasted text").click()
    expect(reading).to_contain_text("“3.000” could be a decimal")
    visitor.choose("Decimal mark", "A comma: 1.234,5")
    expect(visitor.sentence).to_contain_text("It costs 12000")
