import itertools
import math
import re

import numpy as np
import pytest
from msgspec.structs import replace

import maxent_core as mx
from pages.common.display.steady import holding
from pages.common.models.answer import score_text
from pages.common.models.drawn import model_of
from pages.common.runtime.formats import presets
from pages.common.scene.drawing import Drawing, Edge, File, Node
from pages.common.scene.graphs import generate
from pages.common.scene.scene import Action
from pages.relaxations import compute
from pages.relaxations.view import VIEW
from tests.pages.checks import at_step, check_show, played, run_code, show_of

EXAMPLES = presets("relaxations")
TRIANGLE, BOWTIE = EXAMPLES["A frustrated triangle"], EXAMPLES["Tighten a step at a time"]
MOVED = EXAMPLES["Another start, the same end"]
PARITY = Drawing(file=File("parity.uai", "MARKOV 3 2 2 2 1 3 0 1 2 8 0 1 2 0 3 0 0 1"))


def facts(scene, **changes):
    return show_of(scene.replace(**changes)).facts


def best_by_enumeration(drawing):
    model = model_of(drawing)
    states = itertools.product([0, 1], repeat=len(model.variables))
    return max(model.score(dict(enumerate(bits))) for bits in states)


@pytest.mark.parametrize("title", [t for t in EXAMPLES if EXAMPLES[t].view != "bounds"])
def test_every_example_is_drawn_and_its_code_gives_its_numbers(title):
    scene = EXAMPLES[title]
    assert check_show(scene)["notes"] == []
    shown, made = facts(scene), run_code(scene)
    if scene.view == "tightening":
        assert [step.bound for step in made["run"].steps] == pytest.approx(shown["bounds"])
        assert shown["proved"]
        assert shown["upper_bound"] == pytest.approx(mx.exact_map(made["model"]).value)
    else:
        for kind, path in made["paths"].items():
            assert path.moments[-1] == pytest.approx(shown["ends"][kind], abs=1e-7)
            assert path.entropy.lp_value() == pytest.approx(shown["bounds"][kind], abs=1e-7)


def test_the_frustrated_triangle_is_not_tight():
    found, last = facts(TRIANGLE), check_show(TRIANGLE)
    assert (found["upper_bound"], found["map_value"]) == pytest.approx((3, 2))
    assert found["leaves_at"] == pytest.approx(1 / math.log(2), rel=1e-4)
    assert "the cycle a–b–c. Not tight" in last["sentence"]
    assert last["paint"]["marked_edges"] == [0, 1, 2]
    assert at_step(played(TRIANGLE), 0)["paint"]["marked_edges"] == []


@pytest.mark.parametrize("action", [Action("block", nodes=(2, 0, 1)), Action("tighten")])
def test_the_triangle_as_a_block_closes_the_gap(action):
    scene = VIEW.act(TRIANGLE, action)
    found, last = facts(scene), check_show(scene)
    assert (found["upper_bound"], found["integrality_gap"]) == pytest.approx((2, 0))
    assert "Proved optimal" in last["sentence"]
    assert (last["paint"]["groups"], last["paint"]["marked_edges"]) == ([[0, 1, 2]], [])


def test_with_a_tie_the_barrier_changes_the_end():
    scene = EXAMPLES["The barrier can move the end"]
    ends, golden = facts(scene)["ends"], (3 - math.sqrt(5)) / 2
    assert ends["exact"] == pytest.approx([1 / 3, 1 / 3, 0], abs=1e-7)
    assert ends["edgewise"] == pytest.approx([golden, golden, 0], abs=1e-7)
    assert facts(scene)["barrier_distance"] == pytest.approx(golden - 1 / 3, abs=1e-7)
    assert facts(EXAMPLES["Four entropies on a triangle"])["barrier_distance"] < 1e-6


def test_with_a_tie_the_end_is_no_vertex_but_an_optimum_is_still_proved():
    scene = EXAMPLES["A tie: x cannot be read off η"]
    found = facts(scene)
    assert found["end"] == pytest.approx([0.5, 0.5, 0], abs=1e-7)
    assert (found["proved"], sum(found["best_assignment"])) == (True, 1)
    assert "ends at (0.5, 0.5, 0), between tied vertices" in check_show(scene)["sentence"]


def test_another_start_keeps_the_end_unless_there_is_a_tie():
    found = facts(MOVED)
    assert found["start"][:2] == pytest.approx([0.8, 0.85])
    assert found["end"] == pytest.approx([1, 0, 0]) == found["end_from_uniform"]
    tie = MOVED.replace(drawing=EXAMPLES["A tie: x cannot be read off η"].drawing)
    tie = VIEW.act(tie, Action("start", point=(0.8, 0.3)))
    assert "ends elsewhere" in check_show(tie)["sentence"]


@pytest.mark.parametrize("picture", ["flat", "solid", "score"])
@pytest.mark.parametrize("drawing", [MOVED.drawing, BOWTIE.drawing, PARITY])
def test_a_start_dropped_anywhere_is_pulled_inside_every_polytope(drawing, picture):
    scene = EXAMPLES["Four entropies on a triangle"].replace(drawing=drawing, picture=picture)
    for point in np.random.default_rng(0).normal(0.5, 3, (3, 3)).tolist():
        show = show_of(VIEW.act(scene, Action("start", point=tuple(point))))
        assert (list(show.notes), len(show.facts["ends"])) == ([], 4)


def test_the_tops_of_the_nested_polytopes_are_their_bounds():
    scene = EXAMPLES["Three nested polytopes"]
    traces = {trace["name"]: trace for trace in check_show(scene)["panels"]["polytope"]["data"]}
    names = ["marginal polytope", "blocks' polytope", "relaxed polytope"]
    tops = [np.nanmax(np.array(traces[name]["y"], dtype=float)) for name in names]
    assert tops == pytest.approx(
        [facts(scene)["bounds"][k] for k in ("exact", "block", "edgewise")]
    )
    assert best_by_enumeration(scene.drawing) == pytest.approx(tops[0])
    assert tops[0] < tops[1] < tops[2]


def test_trees_are_picked_by_their_edges_and_a_cycle_is_refused():
    scene = VIEW.act(VIEW.act(TRIANGLE, Action("tree", edges=(0, 1))), Action("tree", edges=(2,)))
    made = run_code(scene)
    assert (made["trees"], made["weights"]) == ([[(0, 1), (1, 2)], [(0, 2)]], [0.5, 0.5])
    with pytest.raises(mx.InputError, match="cycle"):
        VIEW.act(TRIANGLE, Action("tree", edges=(0, 1, 2)))


def test_blocks_and_trees_pass_over_what_is_no_longer_drawn():
    scene = EXAMPLES["Two trees, reweighted"].replace(drawing=MOVED.drawing, beside=["block"])
    made = run_code(scene.replace(blocks=[[[0, 1, 2], 1], [[1, 0], 2]]))
    assert (made["blocks"], made["trees"]) == ([(0, 1)], [[(0, 1)]])


def test_the_blocks_of_a_tightening_step_can_be_kept():
    kept = VIEW.act(BOWTIE, Action("keep", step=1))
    assert (kept.view, kept.entropy, len(kept.blocks)) == ("paths", "block", 1)
    assert facts(kept)["upper_bound"] == pytest.approx(facts(BOWTIE)["bounds"][1])


def test_tightening_that_is_cut_short_says_so():
    last = check_show(BOWTIE.replace(rounds=1))
    assert "before the gap closed" in last["notes"][0]
    assert "Not tight" in last["sentence"]


@pytest.mark.parametrize("seed", range(6))
def test_the_verdict_agrees_with_enumeration(seed):
    drawing = generate("complete", 5, seed, meaning="ising")
    best = best_by_enumeration(drawing)
    for found in facts(TRIANGLE, drawing=drawing), facts(BOWTIE, drawing=drawing):
        assert found["map_value"] == pytest.approx(best)
        assert found["upper_bound"] >= best - 1e-9
        assert found["proved"] == (found["upper_bound"] < best + 1e-7)


@pytest.mark.parametrize("view", ["paths", "tightening"])
@pytest.mark.parametrize(
    "drawing",
    [
        Drawing((Node("<b>x</b>", 0, 0),)),
        Drawing((Node("a", 0, 0, 0), Node("b", 1, 1, 0)), (Edge((0, 1), 0),)),
        Drawing(generate("path", 4).nodes, (Edge((0, 1, 2)),)),
        PARITY,
    ],
)
def test_any_drawing_gets_a_picture(view, drawing):
    scene = EXAMPLES["Three nested polytopes"].replace(view=view, drawing=drawing)
    assert check_show(scene, validate=False)["panels"]


def test_a_graph_too_wide_for_the_exact_entropy_keeps_its_relaxations():
    wide = generate("complete", 24, meaning="ising")
    wide = replace(wide, edges=tuple(replace(edge, weight=1.0) for edge in wide.edges))
    show = show_of(TRIANGLE.replace(drawing=wide, entropy="exact", beside=["tree"]))
    assert list(show.facts["ends"]) == ["tree"]
    assert "Left out: exact" in show.notes[0]


def test_several_paths_get_an_arrow_only_where_the_axes_hold_all_of_theta():
    def arrows(title):
        data = check_show(presets("relaxations")[title])["panels"]["polytope"]["data"]
        return [trace["name"] for trace in data if "θ" in trace["name"]]

    assert arrows("Four entropies on a triangle") == []
    assert arrows("A frustrated triangle") == ["objective θ"]


def test_the_page_opens_on_one_contrast_with_a_colour_for_each_thing():
    title, opening = next(iter(EXAMPLES.items()))
    found = facts(opening)
    assert found["bounds"] == pytest.approx({"exact": 3.5, "edgewise": 4}), title
    assert best_by_enumeration(opening.drawing) == 3.5
    for scene in opening, EXAMPLES["Three nested polytopes"]:
        keyed = [t for t in check_show(scene)["panels"]["polytope"]["data"] if t["showlegend"]]
        colours = [trace.get("marker", trace.get("line"))["color"] for trace in keyed]
        assert len(set(colours)) == len(colours) > 4


def test_under_the_hand_the_departure_is_the_first_step_seen_outside():
    with holding({}):
        dragged = VIEW.show(TRIANGLE).facts
    assert 0.7 < dragged["leaves_at"] * math.log(2) < 1


def test_an_entropy_that_would_take_too_long_is_left_out_with_the_limit(monkeypatch):
    monkeypatch.setattr("pages.common.models.runs.MAX_OPERATIONS", 1e8)
    nodes = tuple(Node(f"n{i}", i / 7, i % 2, 1.0, i) for i in range(7))
    (note,) = show_of(VIEW.scene(drawing=Drawing(nodes, (Edge(tuple(range(7)), -2.0),)))).notes
    assert note.startswith("Left out: edge-wise.") and "limit is 15 billion" in note


@pytest.mark.parametrize("view", ["paths", "tightening"])
def test_a_proved_bound_is_not_rounded_to_below_the_best_score(view):
    weights = {"a": 0.002, "b": 0.002, "c": 0.002, "d": 100_000}
    nodes = tuple(Node(name, k / 4, k % 2, w) for k, (name, w) in enumerate(weights.items()))
    edges = tuple(Edge(pair, -0.004) for pair in itertools.combinations(range(3), 2))
    last = check_show(TRIANGLE.with_drawing(Drawing(nodes, edges)).replace(view=view))
    assert last["readouts"]["true best"] == "100000.002"
    assert "'100000'" not in str([last["readouts"], [p["rows"] for p in last["panels"].values()]])


@pytest.mark.parametrize("view", ["paths", "tightening"])
def test_a_search_that_fails_does_not_make_a_bound_loose(view, monkeypatch):
    """The bound of a chain is met, by an assignment that nothing here is allowed to find."""
    nodes = tuple(Node(name, k / 4, 0.5, 1.0) for k, name in enumerate("abc"))
    scene = VIEW.scene(drawing=Drawing(nodes, (Edge((0, 1), 1.0), Edge((1, 2), 1.0))), view=view)
    poor = mx.Certificate(5.0, 0.0, False, dict.fromkeys(range(3), 0))
    run = mx.Tightening(mx.tighten(model_of(scene.drawing)).steps, poor, mx.Status.STALLED)
    monkeypatch.setattr(mx, "tighten", lambda *_, **__: run)
    for name in "proved_by", "sought":
        monkeypatch.setattr(compute, name, lambda *_: poor)
    said = str(check_show(scene.replace(entropy="edgewise", beside=["edgewise"], plain_key=False)))
    assert "Not proved: the bound is 5" in said
    assert not re.search("(?i)not tight|integrality gap|best answer", said)
    assert view == "tightening" or "'up to 5', 'not proved'" in said
    assert compute.is_loose(mx.Certificate(5.1, 0.0, False, poor.assignment), poor)


def test_a_score_is_not_rounded_to_above_its_bound():
    found = mx.Certificate(72.67171, 45.5, False, {})
    assert [score_text(x, found) for x in (72.6717, 70.12345)] == ["72.6717", "70.123"]
