import csv
import math
import re
from itertools import permutations
from typing import get_args

import numpy as np
import pytest

import maxent_core as mx
from pages.common.models.matrix import Kind, drawing_of, format_matrix, generate, matrix_of
from pages.common.runtime.formats import decode_scene, encode_scene, presets
from pages.common.runtime.jobs import csv_text
from pages.common.scene.drawing import Drawing, Edge, File, Node
from pages.common.scene.scene import Action
from pages.scaling.settings import ScalingScene
from pages.scaling.text import from_log
from pages.scaling.view import VIEW
from tests.pages.checks import at_step, check_show, played, run_code, show_of

EXAMPLES = presets("scaling")
PICTURES = ["descent", "sandwich", "proof", "marginals"]


def scene_of(matrix, **settings):
    return ScalingScene(drawing=drawing_of(np.array(matrix, dtype=float)), **settings)


@pytest.mark.parametrize("title", EXAMPLES)
def test_each_example_has_every_picture(title):
    for picture in PICTURES:
        scene = EXAMPLES[title].replace(picture=picture)
        last = check_show(scene, validate=picture == EXAMPLES[title].picture)
        assert bool(last["panels"]) == (picture != "proof" or len(scene.drawing.nodes) <= 18)


def test_the_landscape_holds_the_function_that_both_methods_descend():
    scene = EXAMPLES["A small matrix"]
    entries, panels = matrix_of(scene.drawing).entries, check_show(scene)["panels"]
    contour, star, *trails = panels["landscape"]["data"]

    def height(x, y):
        value = np.log(entries @ np.exp([x, y, 0])).sum() - x - y
        return value - show_of(scene).facts["log_capacity"]

    assert height(star["x"][0], star["y"][0]) == pytest.approx(0, abs=1e-12)
    corners = height(contour["x"][-1], contour["y"][0]) / height(contour["x"][0], contour["y"][0])
    assert (contour["z"][0][-1] / contour["z"][0][0]) ** 2 == pytest.approx(corners, rel=1e-3)
    for trail, gaps in zip(trails[::3], panels["gaps"]["data"][::3], strict=True):
        assert height(trail["x"][1], trail["y"][1]) == pytest.approx(gaps["y"][1])
        assert [trail["x"][-1], trail["y"][-1]] == pytest.approx(star["x"] + star["y"], abs=1e-3)


def test_the_uniform_matrix_meets_the_lower_bound():
    show = show_of(scene_of(np.full((3, 3), 1 / 3), picture="sandwich"))
    numbers = [show.facts[name] for name in ("permanent", "lower_bound", "uniform_permanent")]
    assert numbers == pytest.approx([2 / 9] * 3)
    assert show.facts["line_sum_error"] < 1e-15
    assert "meets the lower bound" in show.sentence


def test_the_proof_differentiates_and_then_sets_to_zero():
    show = played(scene_of([[1, 2], [3, 4]], picture="proof"))
    derived, zeroed = (at_step(show, step)["panels"]["terms"] for step in (1, 2))
    labels = ["10 x₁x₂ → 10 x₁", "8 x₂² → 16 x₂", "3 x₁² → 0"]
    assert derived["layout"]["yaxis"]["ticktext"] == labels
    assert zeroed["layout"]["yaxis"]["ticktext"] == [labels[0], "8 x₂² → 0", labels[2]]
    assert [bars["x"] for bars in derived["data"]] == [[1], [0.8], [0.3]]
    assert [bars["y"] for bars in zeroed["data"]] == [[0], [], [1, 2]]
    assert at_step(show, 0)["readouts"]["capacity of A"] == f"{10 + 2 * math.sqrt(24):.6g}"
    assert "q₀ = 10 is the permanent" in at_step(show, 4)["sentence"]


def test_degrees_sharpen_the_proof():
    scene = EXAMPLES["The proof for a sparse matrix"]
    assert show_of(scene).facts["factors"].prod() == pytest.approx(2 / 16)
    assert show_of(scene.replace(sparse=False)).facts["factors"].prod() == pytest.approx(24 / 256)


def test_scaling_gives_the_golden_ratio_where_the_matchings_give_thirds():
    facts = show_of(EXAMPLES["Scaling is not sampling"]).facts
    assert facts["scaled"][0, 0] == pytest.approx((math.sqrt(5) - 1) / 2)
    assert 3 * facts["marginals"] == pytest.approx(np.array([[2, 1, 0], [1, 1, 1], [0, 1, 2]]))


def test_faults_are_marked_and_the_offer_removes_them():
    scene = EXAMPLES["Only a limit: triangular ones"]
    paint = check_show(scene)["paint"]
    assert [scene.drawing.names[node] for node in paint["marked_nodes"]] == ["r3", "c3"]
    assert paint["marked_edges"] == [1, 2, 4]
    pruned = VIEW.act(scene, Action("prune"))
    assert (matrix_of(pruned.drawing).entries == np.eye(3)).all()
    assert not show_of(pruned).notes
    unmatched = show_of(scene_of([[1, 1], [0, 0]]))
    assert (unmatched.facts["permanent"], unmatched.paint.marked_nodes) == (0, [1])
    assert "Row 2 is all zeros" in unmatched.notes[0]


def test_rows_and_columns_are_read_from_the_top_down_and_names_stay_text():
    nodes = (Node("<b>x", 0.9, 0.8), Node("b", 0.1, 0.9), Node("a", 0.2, 0.1), Node("w", 0.7, 0.2))
    drawing = Drawing(nodes, (Edge((0, 2), 5), Edge((1, 3), 7)))
    assert matrix_of(drawing).entries.tolist() == [[0, 5], [7, 0]]
    layout = check_show(ScalingScene(drawing=drawing))["panels"]["matrix"]["layout"]
    assert layout["xaxis"]["ticktext"] == ["w", "&lt;b&gt;x"]
    assert drawing_of(np.eye(2), drawing).names == ["a", "b", "w", "<b>x"]


@pytest.mark.parametrize(
    ("drawing", "hint"),
    [
        (Drawing(), "Click on the left"),
        (drawing_of(np.ones((3, 1))), "Add 2 columns on the right"),
        (Drawing((Node("a", 0, 0), Node("b", 1, 0)), (Edge((0, 1), -1),)), "not negative"),
        (Drawing((Node("a", 0, 0), Node("b", 0, 1)), (Edge((0, 1), 1),)), "a row on the left"),
        (Drawing(file=File("m", "1")), "does not fit"),
    ],
)
def test_a_half_drawn_matrix_gets_a_hint(drawing, hint):
    assert hint in check_show(ScalingScene(drawing=drawing))["notes"][0]


@pytest.mark.parametrize("seed", range(40))
def test_random_matrices(seed):
    rng = np.random.default_rng(seed)
    shape, span = (rng.integers(1, 10),) * 2, rng.choice([0, 2, 300])
    matrix = 10.0 ** rng.uniform(-span, span, shape) * (rng.random(shape) < rng.choice([0.4, 1]))
    assert np.array_equal(mx.parse_matrix(format_matrix(matrix)), matrix)
    for picture in PICTURES:
        assert check_show(scene_of(matrix, picture=picture, steps=9), validate=False)["panels"]


@pytest.mark.parametrize("kind", get_args(Kind))
@pytest.mark.parametrize("size", [1, 2, 60])
def test_generated_matrices_can_be_opened_and_saved(kind, size):
    matrix = generate(kind, size, seed=1)
    scene, _ = VIEW.load(ScalingScene(), [File("m.csv", format_matrix(matrix))])
    assert np.array_equal(matrix_of(decode_scene(encode_scene(scene)).drawing).entries, matrix)
    assert "sinkhorn" in check_show(scene, validate=False)["panels"]
    assert "sandwich" in check_show(scene.replace(picture="sandwich"), validate=False)["panels"]
    if size == 60:
        assert "limit of 20" in check_show(scene.replace(picture="marginals"))["notes"][0]


def test_the_python_reproduces_the_numbers():
    scene = EXAMPLES["A small matrix"]
    ran = {picture: run_code(scene.replace(picture=picture)) for picture in PICTURES}
    facts = {picture: show_of(scene.replace(picture=picture)).facts for picture in PICTURES}
    assert ran["descent"]["sinkhorn"].error == facts["descent"]["sinkhorn_error"]
    assert ran["sandwich"]["log_permanent"] == facts["sandwich"]["log_permanent"]
    assert ran["proof"]["chain"][0].factor == facts["proof"]["factors"][0]
    assert ran["marginals"]["marginals"] == pytest.approx(facts["marginals"]["marginals"])
    assert run_code(EXAMPLES["No perfect matching"])["matrix"][2] == [4, 1, 0, 0]


def test_numbers_beyond_the_range_of_a_float():
    assert from_log(900 * math.log(10)) == "1×10⁹⁰⁰"
    assert from_log(math.log(2.5) - 900 * math.log(10)) == "2.5×10⁻⁹⁰⁰"


@pytest.mark.parametrize(
    "text",
    [
        "1 2; 3 4",
        "1,2;3,4",
        "1 2;\n3 4;",
        "1, 2; 3, 4\n",
        "[1 2; 3 4]",
        "1;2\n3;4",
        "1,0;2,0\n3,0;4,0",
    ],
)
def test_a_semicolon_ends_a_row_or_a_cell(text):
    scene, _ = VIEW.load(ScalingScene(), [File("pasted text", text)])
    assert matrix_of(scene.drawing).entries.tolist() == [[1, 2], [3, 4]]


def test_schrijvers_example_beats_van_der_waerden():
    scene = EXAMPLES["Schrijver: a 3-regular graph"]
    facts = show_of(scene).facts
    assert facts["lower_bound"] < facts["schrijver_bound"] == pytest.approx((4 / 3) ** 15)
    assert (
        f"{facts['schrijver_bound'] / facts['lower_bound']:.3g} times"
        in check_show(scene)["sentence"]
    )
    small = scene_of(generate("regular", 7, 0), picture="sandwich")
    assert "only on larger graphs" in check_show(small)["sentence"]


@pytest.mark.parametrize("matrix", [[[5]], np.eye(2), np.ones((3, 3)), [[1, 2], [4, 2]]])
def test_a_matrix_that_needs_no_step_gets_words_and_no_empty_chart(matrix):
    last = check_show(scene_of(matrix))
    assert "neither method" in last["sentence"] and "landscape" not in last["panels"]
    assert "no descent" in last["panels"]["gaps"]["message"]


def test_a_row_of_zeros_is_not_said_to_lie_in_no_columns():
    message = check_show(scene_of([[1, 1], [0, 0]]))["panels"]["count"]["message"]
    assert message.startswith("A row of zeros")


@pytest.mark.parametrize("picture", PICTURES[:3])
def test_the_script_prints_the_capacity_as_the_page_does(picture, capsys):
    shown = show_of(EXAMPLES["Gurvits' proof, step by step"].replace(picture=picture))
    exec(shown.code, {})
    printed = re.search(r"capacity:? (\S+)", capsys.readouterr().out)[1]
    assert float(printed) == pytest.approx(shown.facts["capacity"], rel=1e-5)


def test_a_dense_matrix_is_drawn_by_its_largest_entries_and_solved_whole():
    entries = generate("random", 25, 0)
    drawing = drawing_of(entries)
    assert len(drawing.edges) == 25 and (matrix_of(drawing).entries == entries).all()


@pytest.mark.parametrize("picture", PICTURES)
def test_the_csv_holds_the_scaled_matrix(picture):
    text = csv_text(show_of(scene_of([[4, 1], [1, 1]], picture=picture)).table)
    rows = [row for row in csv.DictReader(text[1:].splitlines()) if row["row"]]
    scaled = {(row["row"], row["column"]): float(row["scaled"]) for row in rows}
    assert scaled == pytest.approx(
        {("r1", "c1"): 2 / 3, ("r1", "c2"): 1 / 3, ("r2", "c1"): 1 / 3, ("r2", "c2"): 2 / 3}
    )


def test_a_nearly_uniform_matrix_is_not_called_uniform():
    assert "uniform" not in show_of(scene_of([[1.00001, 1], [1, 1]], picture="sandwich")).sentence
    sentence = show_of(scene_of([[1.00001, 1], [1, 1]], picture="marginals")).sentence
    assert len(set(re.search(r"(\S+) against (\S+)\.$", sentence).groups())) == 2


def awkward_matrix(seed):
    """Ties, zeros, and entries of very different sizes."""
    rng = np.random.default_rng(seed)
    shape = (rng.integers(1, 6),) * 2
    entries = rng.integers(1, rng.choice([2, 4]), shape) * (
        rng.random(shape) < rng.uniform(0.5, 1.2)
    )
    return entries * 10.0 ** (rng.choice([0, 0, 3, 12, 50]) * rng.integers(-1, 2, shape))


def check_claims(entries):
    size = len(entries)
    orders = np.array(list(permutations(range(size))))
    terms = entries[range(size), orders].prod(axis=1)
    shows = {picture: show_of(scene_of(entries, picture=picture, steps=5)) for picture in PICTURES}
    facts, notes = shows["sandwich"].facts, " ".join(shows["sandwich"].notes)
    assert ("no perfect matching" in notes) == (terms.sum() == 0)
    if terms.sum() == 0:
        return
    chances = np.einsum("k,kij->ij", terms / terms.sum(), np.eye(size)[orders])
    assert ("only a limit" in notes) == ((entries > 0) & (chances == 0)).any()
    exact, scaled = math.log(terms.sum()), facts["scaled"]
    assert facts["log_permanent"] == pytest.approx(exact, abs=1e-9)
    assert facts["log_lower_bound"] - 1e-9 <= facts["log_sparse_bound"] <= exact + 1e-7
    assert (facts["log_schrijver_bound"] or -np.inf) - 1e-9 <= exact <= facts["log_capacity"] + 1e-9
    assert np.append(scaled.sum(axis=0), scaled.sum(axis=1)) == pytest.approx(1, abs=1e-9)
    if "B is uniform" in shows["sandwich"].sentence:
        assert exact == pytest.approx(facts["log_lower_bound"], abs=1e-9)
    assert shows["marginals"].facts["marginals"] == pytest.approx(chances, abs=1e-9)
    assert ("agree" in shows["marginals"].sentence) == (abs(chances - scaled).max() <= 1e-8)
    proof = shows["proof"]
    assert not any("converge" in note for note in proof.notes)
    assert (proof.facts["ratios"] >= proof.facts["factors"] * (1 - 1e-7)).all()
    assert proof.table["log_capacity"][-1] == pytest.approx(exact, abs=1e-7)
    ending = shows["descent"].sentence["$each"][-1]
    for method in "Newton", "Sinkhorn":
        run = mx.scale_matrix(entries, method.lower(), max_steps=5)
        error = abs(run.scaled.sum(axis=0) - 1).max()
        assert (f"{method} has not converged" in ending) == (error > 1e-10)


def test_every_claim_holds_against_enumeration():
    for seed in range(40):
        check_claims(awkward_matrix(seed))


def test_large_entries_are_written_briefly_and_long_capacities_are_left_to_the_readouts():
    scene = scene_of([[1e-9, 2, 3, 0], [4e8, 5, 6, 1], [7, 0.001, 9, 1], [1, 1, 0, 1e6]])
    panels = check_show(scene)["panels"].values()
    cells = next(panel for panel in panels if panel["title"] == "The matrix A")["data"][0]["text"]
    assert (cells[1][0], cells[3][3]) == ("4×10⁸", "10⁶")
    for matrix, labelled in ((scene, False), (scene_of([[1, 2], [3, 4]]), True)):
        panels = check_show(matrix.replace(picture="proof"))["panels"].values()
        chain = next(panel for panel in panels if panel["tab"] == "Capacity")
        assert any("text" in trace for trace in chain["data"]) == labelled


def test_only_entries_that_are_drawn_are_said_to_be_draggable():
    for size in (3, 20):
        scene = scene_of(np.ones((size, size)), picture="sandwich")
        assert ("Drag" in VIEW.guide(scene).suggestion) == (size == 3)
