"""Independent programs agree with both pages, and each planted slip is named."""

import csv
import io

import numpy as np
import pytest
from msgspec.structs import replace

from maxent_core import InputError
from pages.common.display.typeset import explanations
from pages.common.display.view import view_of
from pages.common.iterates.setting import REMOVE
from pages.common.iterates.table import MAX_CHARACTERS, has_headings
from pages.common.runtime.formats import decode_shared, link, presets
from pages.common.runtime.jobs import csv_text, exported
from pages.common.scene.scene import Action
from tests.pages.checks import at_step, check_show, played, show_of
from tests.pages.iterates.students import edgewise_proximal, ellipsoid, givens, proximal, typed
from tests.pages.test_guides import is_explained

PATHS, FITS = presets("paths"), presets("ellipsoid")
EDGE = PATHS["One edge"].replace(beta="4/k", steps=8)
TRIANGLE, DIAGONAL = FITS["A triangle's three trees"], FITS["A square with a diagonal"]
AGREE = "Your iterates agree with the reference at "


def said(scene, rows, spec="%.17g"):
    table = rows if isinstance(rows, str) else typed(rows, spec)
    return show_of(scene.replace(iterates=table)).sentence


@pytest.mark.parametrize("spec", ["%.17g", "%.3f", "%.2f", "%.3g", "%.4e"])
def test_a_right_path_agrees_however_it_is_rounded_and_with_or_without_its_start(spec):
    rows = proximal(EDGE)
    assert said(EDGE, rows, spec).startswith(f"{AGREE}steps 0 to 8")
    assert said(EDGE, rows[1:5], spec).startswith(f"{AGREE}steps 1 to 4")


def test_the_edgewise_entropy_and_many_states_can_be_repeated_from_the_givens():
    frustrated = PATHS["Frustrated triangle"]
    rows = edgewise_proximal(frustrated, 12)
    assert said(frustrated, rows).startswith(f"{AGREE}steps 0 to 12")
    assert "the edge-wise entropy is used" in said(
        frustrated.replace(entropy="exact", beta=", ".join(map(repr, givens(frustrated)["betas"]))),
        rows,
    )
    for title in "One node, three states", "Overlapping hyperedges":
        assert said(PATHS[title], proximal(PATHS[title])).startswith(f"{AGREE}steps 0 to 24")


def test_one_wrong_number_is_named_with_its_step_and_size_and_no_slip_is_blamed():
    rows = proximal(EDGE)
    right = rows[3, 1]
    rows[3, 1] += 0.002
    scene = EDGE.replace(iterates=typed(rows, "%.9f"))
    assert show_of(scene).sentence == (
        f"Your iterates first differ at step 3: η(b) is {right + 0.002:.4g} and should be "
        f"{right:.4g}, off by 0.002. Every other step agrees."
    )
    assert show_of(scene).start == 3
    assert "step 3: η(b)" in said(EDGE, rows, "%.3f")


@pytest.mark.parametrize("spec", ["%.17g", "%.3f"])
@pytest.mark.parametrize("first_row", [0, 1])
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"update": lambda w, theta, beta, alpha: w - theta / beta}, "θ has the wrong sign"),
        ({"update": lambda w, theta, beta, alpha: theta / beta - w}, "previous weights have"),
        ({"update": lambda w, theta, beta, alpha: theta / beta}, "β is used as α"),
        ({"update": lambda w, theta, beta, alpha: w + theta / alpha}, "α is used as β"),
        ({"update": lambda w, theta, beta, alpha: w + theta * beta}, "multiplies θ by β"),
        ({"first": 1}, "uses the β of step k + 1"),
    ],
)
def test_a_slip_on_the_path_is_named_only_if_every_row_bears_it_out(
    options, words, first_row, spec
):
    rows = proximal(EDGE, **options)[first_row:]
    assert words in said(EDGE, rows, spec)
    rows[4, 0] += 0.05
    assert "Likely slip" not in said(EDGE, rows, spec)


@pytest.mark.parametrize("scene", [EDGE, TRIANGLE])
def test_an_offset_of_one_step_is_named(scene):
    rows = proximal(scene) if scene is EDGE else ellipsoid(scene, 8)
    assert "one step behind" in said(scene, rows[[0, *range(8)]])
    assert "one step ahead" in said(scene, rows[[0, *range(2, 8)]])
    header = " ".join(["step", *givens(scene)["coordinates"]])
    for first, part, words in (1, rows[:6], "behind"), (0, rows[1:7], "ahead"):
        numbered = typed(np.column_stack([first + np.arange(6), part]))
        assert f"one step {words}" in said(scene, f"{header}\n{numbered}")


@pytest.mark.parametrize(
    ("title", "members", "cuts"),
    [
        ("A triangle's three trees", None, 50),
        ("Deep cuts against Newton", None, 20),
        ("A lion is found", None, 5),
        ("A square: three dimensions", None, 25),
        ("Independent sets of an edge", np.array([[0.0, 0], [1, 0], [0, 1]]), 10),
    ],
)
def test_the_ellipsoid_can_be_repeated_from_the_givens(title, members, cuts):
    scene = FITS[title]
    rows = ellipsoid(scene, cuts, members, deep=scene.cuts == "deep")
    for spec in "%.17g", "%.3f", "%.4g":
        assert said(scene, rows, spec).startswith(f"{AGREE}steps 0 to {cuts}")


def test_bisection_and_a_face_can_be_repeated_too():
    line = FITS["Two matchings: bisection"]
    names = givens(line)["coordinates"]
    one = np.array([name == names[0] or not {*name} & {*names[0]} for name in names], float)
    assert said(line, ellipsoid(line, 8, np.array([one, 1 - one]))).startswith(AGREE)
    face = FITS["A target on the boundary"].replace(boundary="face")
    theta = np.array(givens(face)["theta"])
    members = (1 - np.eye(4))[theta < 1 - 1e-9]
    assert "members of their face" in show_of(face).exercise().task
    assert said(face, ellipsoid(face, 8, members)).startswith(AGREE)


def test_log_weights_count_as_the_same_along_a_direction_that_changes_nothing():
    rows = ellipsoid(DIAGONAL, 5)
    rows -= rows[:, :1] - 7
    assert said(DIAGONAL, rows, "%.4f").startswith(f"{AGREE}steps 0 to 5")
    rows[4, 2] += 0.5
    assert f"step 4: λ({givens(DIAGONAL)['coordinates'][2]})" in said(DIAGONAL, rows, "%.6f")
    assert f"is {rows[4, 2]:.4g} and should be {rows[4, 2] - 0.5:.4g}," in said(DIAGONAL, rows)
    assert "off by 0.5. Every other step agrees." in said(DIAGONAL, rows, "%.6f")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sign": -1}, "gradient has the wrong sign"),
        ({"deep": True}, "the cuts are deep"),
        ({"in_hull": False}, "dimension to be 3, where it is 2"),
    ],
)
def test_a_slip_in_the_ellipsoid_is_named_only_if_the_rows_bear_it_out(options, words):
    rows = ellipsoid(TRIANGLE, 10, **options)
    assert words in said(TRIANGLE, rows, "%.4f")
    rows[8, 0] += 0.05
    assert "Likely slip" not in said(TRIANGLE, rows, "%.4f")


@pytest.mark.parametrize("title", ["A square: three dimensions", "A square with a diagonal"])
def test_drift_from_rounding_is_neither_blamed_on_a_long_run_nor_hides_its_slips(title):
    scene = FITS[title]
    rows = ellipsoid(scene, 130)
    for spec in "%.17g", "%.3f":
        assert said(scene, rows, spec).startswith("Your iterates agree")
    assert "λ has the opposite sign" in said(scene, -rows)
    assert "one step behind" in said(scene, rows[[0, *range(130)]])
    assert "the cuts are deep" in said(scene, ellipsoid(scene, 60, deep=True))
    rows[3, 0] += 1e-4
    assert "first differ at step 3" in said(scene, rows)


def test_a_late_error_that_does_not_last_is_no_drift():
    table = dict(show_of(DIAGONAL).table)
    table["lambda(ab)"] = table["lambda(ab)"] + 0.01 * (table["cuts_before"] == 30)
    assert "first differ at step 30: λ(ab)" in said(DIAGONAL, csv_text(table))


def test_negated_log_weights_are_named_and_random_counts_are_owned_up_to():
    rows = ellipsoid(TRIANGLE, 10)
    assert "λ has the opposite sign" in said(TRIANGLE, -rows)
    noisy = show_of(FITS["A noisy oracle"].replace(iterates=typed(rows)))
    assert any("counts are random" in note for note in noisy.notes)


@pytest.mark.parametrize(
    "scene",
    [
        *(PATHS[t] for t in ("Why the two methods meet", "Map colouring", "Frustrated triangle")),
        *(FITS[t] for t in ("A square: three dimensions", "Two matchings: bisection")),
        *(FITS[t] for t in ("A target on the boundary", "A noisy oracle", "A lion is found")),
        DIAGONAL,
    ],
)
def test_the_pages_own_csv_agrees_and_all_that_is_drawn_is_explained(scene):
    table = exported(show_of(scene)).csv
    assert has_headings(table)
    scene = scene.replace(iterates=table)
    now, terms = check_show(scene), explanations(scene).terms
    assert now["sentence"].startswith(AGREE)
    assert not any("compared" in note for note in now["notes"])
    keys = {t["name"] for p in now["panels"].values() for t in p["data"] if t.get("showlegend")}
    assert "agrees" in keys
    assert all(is_explained(label, terms) for label in keys | {*now["readouts"]})


def test_the_blank_form_says_that_it_is_blank_and_may_be_filled_in_part():
    form = csv_text(show_of(EDGE).exercise().form)
    assert "still blank" in show_of(EDGE.replace(iterates=form)).notes[-1]
    lines, filled = list(csv.reader(io.StringIO(form))), io.StringIO()
    for step in 1, 2, 5:
        lines[step + 1][3:] = proximal(EDGE)[step].round(4)
    csv.writer(filled).writerows(lines)
    assert said(EDGE, filled.getvalue()).startswith(f"{AGREE}3 steps from 1 to 5")


@pytest.mark.parametrize(("scene", "panel"), [(EDGE, "polytope"), (TRIANGLE, "dual")])
def test_right_iterates_are_drawn_on_the_references(scene, panel):
    rows = proximal(scene) if scene is EDGE else ellipsoid(scene, 8) + 5
    data = at_step(played(scene.replace(iterates=typed(rows))), 4)["panels"][panel]["data"]
    points = {t["meta"].get("role"): [t["x"], t["y"]] for t in data if "meta" in t}
    reference = points["iterates" if scene is EDGE else "guess"]
    assert np.allclose(points["yours"], reference, atol=0.01 if scene is TRIANGLE else 1e-9)


def test_the_table_is_shared_bounded_and_removable_and_outlives_a_change_of_problem():
    scene = EDGE.replace(iterates=typed(proximal(EDGE), "%.4f"))
    assert decode_shared(link(scene, "http://localhost")) == scene
    with pytest.raises(InputError):
        scene.replace(iterates="0" * (MAX_CHARACTERS + 1))
    assert "Not compared: 3 rows" in show_of(scene.replace(steps=5)).notes[-1]
    other = scene.with_drawing(PATHS["Frustrated triangle"].drawing)
    shown = show_of(other)
    assert "9 rows of 3 numbers" in shown.notes[-1]
    assert REMOVE in shown.offers
    assert "weights" in shown.panels
    assert view_of("paths").act(other, Action(REMOVE)).iterates == ""


def test_names_stay_text_and_wild_iterates_are_drawn():
    first, *others = EDGE.drawing.nodes
    name = "<b>'\"=$x$"
    scene = EDGE.replace(drawing=replace(EDGE.drawing, nodes=(replace(first, name=name), *others)))
    assert givens(scene)["coordinates"][0] == name
    assert name not in show_of(scene).exercise().task
    assert said(scene, exported(show_of(scene)).csv).startswith(AGREE)
    for wild in scene, TRIANGLE:
        assert (
            "first differ" in check_show(wild.replace(iterates="1e90 -3 0\n0 0 1e-300"))["sentence"]
        )
