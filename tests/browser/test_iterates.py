from playwright.sync_api import expect

from pages.common.runtime.formats import presets
from tests.pages.iterates.students import proximal, typed


def test_a_student_takes_the_form_is_told_of_a_slip_and_removes_the_table(visitor, tmp_path):
    page, scene = visitor.page, presets("paths")["Why the two methods meet"]
    dialog = page.get_by_role("dialog").filter(has_text="Write either method")
    visitor.visit("paths").fold("Open")
    page.get_by_role("button", name="Compare your own iterates").click()
    with page.expect_download() as download:
        dialog.get_by_role("button", name="Blank form").click()
    assert "step,alpha,beta,eta(a),eta(b),eta(ab)" in download.value.path().read_text("utf-8")

    dialog.get_by_label("Or paste it").fill("0.5 0.5\n0.6 0.4")
    visitor.button("Compare").click()
    expect(dialog).to_contain_text("Your table has 2 rows of 2 numbers")
    slipped = proximal(scene, lambda weights, theta, beta, alpha: theta / beta)
    dialog.get_by_label("Or paste it").fill(typed(slipped, "%.4f"))
    visitor.button("Compare").click()
    expect(visitor.sentence).to_contain_text("β is used as α")
    expect(dialog).to_be_hidden()
    assert visitor.settle().step == 2
    visitor.assert_fits_the_screen()

    (right := tmp_path / "mine.txt").write_text(typed(proximal(scene)))
    page.get_by_role("button", name="Yours").click()
    dialog.locator("input[type=file]").set_input_files(right)
    expect(visitor.sentence).to_contain_text("Your iterates agree")
    visitor.reload()
    expect(visitor.sentence).to_contain_text("Your iterates agree")
    page.get_by_role("button", name="Yours").click()
    dialog.get_by_role("button", name="Remove my iterates").click()
    expect(visitor.sentence).not_to_contain_text("Your iterates")

    (filled := tmp_path / "form.csv").write_text("step,eta(ab),eta(a),eta(b)\n0,0.25,0.5,0.5")
    visitor.settle().upload(filled)
    expect(visitor.sentence).to_contain_text("agree with the reference at step 0")
