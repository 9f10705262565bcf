from playwright.sync_api import expect

from tests.pages.ellipsoid.test_view import scene_of


def test_typed_text_follows_its_nodes_through_edits_and_undo(visitor):
    scene = scene_of({"ab": None, "bc": None}, family="sets", targets="a: 0.25\nc: 0.125")
    page = visitor.open(scene.replace(sets="[a, b], [b, c], [b], []")).page
    targets = page.get_by_label("Targets of nodes and other elements", exact=True)

    def settings_hold(sets, listed):
        visitor.settle().fold("Settings")
        expect(page.get_by_label("Subsets", exact=True)).to_have_value(sets)
        expect(targets).to_have_value(listed)
        visitor.fold("Settings")
        expect(targets).to_have_count(0)

    visitor.nodes.first.press("F2")
    page.keyboard.type("apex\n")
    visitor.nodes.last.press("Delete")
    settings_hold("[apex, b], [b, c], [b], []", "apex: 0.25")
    visitor.button("Undo").click()
    settings_hold("[apex, b], [b, c], [b], []", "apex: 0.25\nc: 0.125")
