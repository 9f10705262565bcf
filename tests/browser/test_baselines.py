"""The bounds on ln Z and the rivals, as a visitor uses them."""

from playwright.sync_api import expect

from pages.common.runtime.formats import presets


def test_damping_settles_the_messages_and_mplp_sticks(visitor):
    visitor.open(presets("relaxations")["Propagation fails to settle"]).assert_fits_the_screen()
    expect(visitor.sentence).to_contain_text("has not settled")
    with visitor.changing():
        visitor.button("Damp the messages").click()
    assert visitor.number("Bethe's guess") > 4.1

    visitor.open(presets("schedules")["MPLP sticks above the LP value"]).assert_fits_the_screen()
    expect(visitor.sentence).to_contain_text("MPLP is stuck")
    visitor.press("Home")
    expect(visitor.sentence).to_contain_text("After 1 sweep, no method has reached the goal")
    visitor.choose("View", "Rivals at a tie")
    expect(visitor.sentence).to_contain_text("the central path")
