import math

import numpy as np
import pytest

from pages.common.runtime.formats import presets
from pages.common.runtime.migration import with_written
from pages.common.scene.drawing import Drawing, Edge, File, Node
from pages.common.scene.graphs import generate
from pages.common.scene.scene import Action
from pages.paths.settings import PathsScene
from pages.paths.view import VIEW
from tests.pages.checks import check_show, run_code, show_of

EXAMPLES = presets("paths")
EDGE, TRIANGLE = EXAMPLES["One edge"], EXAMPLES["Frustrated triangle"]


def trace(panel, name):
    (found,) = (trace for trace in panel["data"] if trace["name"].startswith(name))
    return np.array([found[key] for key in "xyz" if key in found], dtype=float).T


def tags(panel):
    return sorted(tag for trace in panel["data"] for tag in trace.get("meta", {}).get("tags", []))


def test_one_edge_is_an_exact_tetrahedron_and_the_rings_lie_on_the_curve():
    panel = check_show(EDGE.replace(beta="1"))["panels"]["polytope"]
    assert (panel["kind"], tags(panel)) == ("exact", ["00", "01", "10", "11"])
    rings, curve = trace(panel, "proximal"), trace(panel, "path")
    assert rings[0] == pytest.approx([0.5, 0.5, 0.25])
    assert rings[1] == pytest.approx([0.5566, 0.3775, 0.1015], abs=5e-5)
    assert abs(rings[:, None] - curve).max(axis=2).min(axis=1).max() < 1e-12


def test_the_frustrated_triangle_leaves_the_tetrahedron_for_a_corner_of_the_cube():
    facts, panel = show_of(TRIANGLE).facts, check_show(TRIANGLE)["panels"]["polytope"]
    assert facts["leaves_at"] == pytest.approx(1 / math.log(2), rel=1e-5)
    assert (facts["upper_bound"], facts["best_value"]) == pytest.approx((3, 2))
    assert trace(panel, "impossible by").sum() == pytest.approx(2)
    assert trace(panel, "path")[-1] == pytest.approx([1, 1, 1])
    impossible = {"a ≠ b ≠ c ≠ a", "a ≠ b = c = a", "a = b ≠ c = a", "a = b = c ≠ a"}
    assert {tag for tag in tags(panel) if "≠" in tag} == impossible


def test_picked_axes_give_a_flat_picture_and_stale_ones_are_passed_over():
    panel = check_show(with_written(TRIANGLE, "axes", ["η(a)", "η(z)", "y(bc)"]))["panels"][
        "polytope"
    ]
    assert [panel["layout"][axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == [
        "η(a)",
        "P(b ≠ c)",
    ]
    assert panel["kind"] == "shadow"


def test_the_plane_holds_the_points_that_score_as_much_as_the_current_one():
    scene = EDGE.replace(plane=True, beta="1", steps=1)
    panel = check_show(scene)["panels"]["polytope"]
    plane = np.array([panel["data"][-4][key] for key in "xyz"]).T
    assert len(plane) >= 4
    assert plane @ [1, 0.5, -2] == pytest.approx(show_of(scene).table["score"][1])


@pytest.mark.parametrize("entropy", ["exact", "edgewise"])
@pytest.mark.parametrize(
    "drawing",
    [
        Drawing((Node("a", 0, 0),)),
        Drawing(tuple(Node(name, 0, 0, 0.0) for name in "abcd")),
        Drawing((Node("a", 0, 0, 1e-9), Node("b", 1, 1, 1e8)), (Edge((1, 0), -1e8),)),
        generate("complete", 6, meaning="maxcut"),
        generate("cycle", 13, weighted=False),
    ],
)
def test_odd_drawings_give_a_picture(drawing, entropy):
    assert check_show(PathsScene(drawing=drawing, entropy=entropy))["panels"]


@pytest.mark.parametrize(
    ("beta", "ending"),
    [
        ("2^k", "stall at α = 1 "),
        ("100", "% of the way"),
        ("beta = 0,1", "proved optimal"),
        ("1, .1, .01", "proved"),
    ],
)
def test_the_last_sentence_says_whether_the_iterates_arrived(beta, ending):
    assert ending in check_show(EDGE.replace(beta=beta))["sentence"]


def test_a_corner_of_a_shadow_names_every_state_on_it():
    def labels(*axes):
        scene = with_written(TRIANGLE.replace(entropy="exact"), "axes", axes)
        return tags(check_show(scene)["panels"]["polytope"])

    assert labels("y(ab)", "y(ac)", "y(bc)") == [
        "000 or 111",
        "001 or 110",
        "010 or 101",
        "011 or 100",
    ]
    assert labels("η(ab)", "η(c)") == ["000 or 010 or 100", "001 or 011 or 101", "110", "111"]
    assert labels("η(a)", "y(ab)") == ["00", "01", "10", "11"]
    flat = check_show(presets("relaxations")["Four entropies on a triangle"])["panels"]["polytope"]
    assert {"a ≠ b", "impossible: a ≠ b ≠ c ≠ a", "impossible: a ≠ b = c = a"} < set(tags(flat))


def test_a_wide_graph_is_offered_the_edgewise_entropy():
    scene = PathsScene(drawing=generate("complete", 26))
    (offer,) = show_of(scene).offers
    assert check_show(VIEW.act(scene, Action(offer)))["panels"]


def test_an_empty_drawing_and_a_bad_formula_get_hints():
    assert "Click" in check_show(PathsScene())["notes"][0]
    assert "positive" in check_show(EDGE.replace(beta="2 - k"))["notes"][0]


@pytest.mark.parametrize("title", EXAMPLES)
def test_the_python_reproduces_the_table(title):
    table = show_of(EXAMPLES[title]).table
    moments = np.array([column for name, column in table.items() if name.startswith("eta")]).T
    assert run_code(EXAMPLES[title])["proximal"].moments == pytest.approx(moments[1:], abs=1e-12)


def test_a_uai_file_with_evidence_shows_its_conditional_marginals_at_alpha_one():
    files = [
        File("net.uai", "BAYES 2 2 2 2 1 0 2 0 1 2 .3 .7 4 .9 .1 .2 .8"),
        File("net.evid", "1 1 1"),
    ]
    scene, _ = VIEW.load(EDGE.replace(beta="1"), files[::-1])
    assert show_of(scene).facts["moments"][1, :2] == pytest.approx([0.56 / 0.59, 1])
    assert run_code(scene)["found"].assignment == {0: 1, 1: 1}
    assert check_show(scene)["panels"]


FIRST = next(iter(EXAMPLES.values()))
NETWORK = File(
    "a.uai",
    "BAYES 3  3 2 4  3  1 0  2 0 1  2 1 2  3 .2 .5 .3  6 1 0 .4 .6 .1 .9"
    "  8 .25 .25 .5 0 0 .1 .2 .7",
)


def last_sentence(scene):
    return show_of(scene).sentence["$each"][-1]


def test_a_file_opened_on_the_first_example_is_solved_to_its_end():
    best = "x0 = 1, x1 = 1, x2 = 3 scores −1.56065, and is proved"  # ln(0.5 · 0.6 · 0.7)
    assert best in last_sentence(VIEW.load(FIRST, [NETWORK])[0])
    chosen = VIEW.load(FIRST.replace(beta="3"), [NETWORK])[0]
    assert "of the way" in last_sentence(chosen)
    (offer,) = show_of(chosen).offers
    assert "proved optimal" in last_sentence(VIEW.act(chosen, Action(offer)))


def test_a_bayesian_network_has_ln_z_of_0_and_no_corner_says_1_equals_0():
    shown = check_show(VIEW.load(FIRST.replace(picture="path"), [NETWORK])[0])
    assert shown["readouts"]["ln Z"] == "0"
    assert "x1 = 0, x0 ≠ 1" in tags(shown["panels"]["polytope"])


def test_a_model_too_large_to_slice_leads_to_its_whole_path():
    scene = PathsScene(drawing=generate("complete", 13), picture="why")
    shown = show_of(scene)
    assert shown.panels["polytope"].data and "too large to slice" in shown.notes[0]
    assert "rings" in shown.suggestion and not show_of(EDGE).suggestion
    still = EDGE.replace(picture="why", beta="1e20")
    assert "whole path" in show_of(still).offers
    assert "polytope" in show_of(VIEW.act(still, Action("whole path"))).panels
    locked = VIEW.load(FIRST, [File("b.uai", "MARKOV 1 9 1 1 0 9 1 2 3 4 5 6 7 8 9")])[0]
    assert locked.drawing.file and locked.picture == "path"


def test_a_polytope_too_costly_to_outline_leaves_the_rest_of_the_page(monkeypatch):
    monkeypatch.setattr("pages.common.models.space.MOST_RULES_OUTLINED", 0)
    scene = EXAMPLES["Weighted independent set"].replace(entropy="edgewise", picture="path")
    shown = show_of(scene)
    assert "too many hard rules" in shown.panels["polytope"].message
    assert shown.panels["marginals"].data and "scores" in last_sentence(scene)
