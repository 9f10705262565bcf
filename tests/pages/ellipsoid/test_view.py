import json
import math
import random
import re
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import logsumexp

from pages.common.display.steady import holding
from pages.common.families.picture import frame_of
from pages.common.runtime.formats import presets
from pages.common.runtime.jobs import solved
from pages.common.scene.drawing import Drawing, Edge, File, Node
from pages.common.scene.graphs import generate
from pages.common.scene.scene import Action
from pages.ellipsoid.view import VIEW, EllipsoidScene, act
from tests.pages.checks import at_step, check_show, played, run_code, show_of

PRESETS = presets("ellipsoid")
BRIEF = PRESETS["A triangle's three trees"]
TRIANGLE = BRIEF.replace(details=True)
FAMILIES = [
    "trees",
    "perfect-matchings",
    "matchings",
    "independent-sets",
    "cycles",
    "sets",
    "model",
]
# A triangle's tree leaves out one edge, with the probability that its target lacks.
ENTROPY = -sum(p * math.log(p) for p in (0.2, 0.3, 0.5))


def scene_of(edges, **settings):
    """From {"ab": target}."""
    names = sorted({name for edge in edges for name in edge})
    nodes = tuple(Node(name, i / len(names), i % 2) for i, name in enumerate(names))
    drawn = tuple(Edge(tuple(map(names.index, edge)), 1, t) for edge, t in edges.items())
    return EllipsoidScene(drawing=Drawing(nodes, drawn), **settings)


def facts(scene):
    return show_of(scene).facts


def points(panel, name):
    trace = next(trace for trace in panel["data"] if trace["name"] == name)
    return np.array([trace[axis] for axis in "xyz" if axis in trace], dtype=float).T


def gauge(outline, tested):
    """1 on the ellipsoid that is fitted through `outline`, and less inside it."""
    middle, scale = outline.mean(axis=0), np.ptp(outline)

    def monomials(at):
        at = (at - middle) / scale
        return np.column_stack([(at[:, :, None] * at[:, None]).reshape(len(at), -1), at])

    return monomials(tested) @ np.linalg.lstsq(monomials(outline), np.ones(len(outline)))[0]


@pytest.mark.parametrize("title", PRESETS)
def test_each_preset_is_drawn_and_its_code_gives_its_numbers(title):
    scene = PRESETS[title]
    last = check_show(scene)
    assert bool(last["panels"]) != (title == "An impossible target")
    assert len(json.dumps(played(scene), separators=",:")) < 320_000
    if scene.watches_chain:
        assert run_code(scene)["estimate"] == pytest.approx(facts(scene)["estimate"], abs=1e-6)
    elif last["panels"]:
        fit, found = run_code(scene)["fit"], facts(scene)
        assert (fit.entropy, fit.iterations) == (found["entropy"], found["cuts"])


def test_the_numbers_of_the_lesson():
    found = facts(TRIANGLE.replace(shift=2.0))
    assert found["entropy"] == pytest.approx(ENTROPY, abs=1e-6)
    assert found["naive_marginals"] == pytest.approx([0.733, 0.695, 0.573], abs=5e-4)
    assert (
        found["shift_moves"]
        < 1e-12
        < facts(scene_of({"ab": 0.3}, family="matchings", shift=1.0))["shift_moves"]
    )
    assert found["volume_ratio"] == pytest.approx(4 / 27**0.5)
    assert found["promised_ratio"] == pytest.approx(0.779, abs=5e-4)
    assert found["rises"] > 0
    assert (found["lowers"] <= ENTROPY).all() and (found["uppers"] >= ENTROPY).all()
    assert found["cuts"] < found["iteration_bound"]
    assert found["iteration_bound"] == math.ceil(8 * math.log(found["radius"] * 3**0.5 / 1e-6))
    assert found["newton_steps"] <= 4
    square = facts(PRESETS["A square with a diagonal"])
    assert (square["heaviest"], square["weight_ratio"]) == ("ac", pytest.approx(1.5))


def test_the_first_frame_has_the_ball_and_its_centre_but_no_answer():
    first = at_step(played(TRIANGLE), 0)
    shown = {t["name"] for t in first["panels"]["dual"]["data"] if t.get("opacity", 1)}
    assert shown == {"", "ellipsoid", "guess z"}
    radii = np.linalg.norm(points(first["panels"]["dual"], "ellipsoid"), axis=1)
    assert radii == pytest.approx(3 / (0.2 * 1.5**0.5), rel=2e-3)
    assert first["readouts"]["cost of this guess"] == "–"


@pytest.mark.parametrize("cuts", ["central", "deep"])
@pytest.mark.parametrize(
    "title", ["A triangle's three trees", "A square: three dimensions", "A square with a diagonal"]
)
def test_what_is_drawn_is_an_ellipsoid_step(title, cuts):
    show = played(PRESETS[title].replace(cuts=cuts))
    for step in range(1, show["steps"] - 1, 3):
        panel = at_step(show["panels"]["dual"], step)
        now, after, best = (points(panel, name) for name in ("ellipsoid", "next", "answer λ*"))
        cap = panel["data"][[trace["name"] for trace in panel["data"]].index("cut") - 1]
        cap, fence = points({"data": [cap]}, ""), points(panel, "cut")
        normal = np.linalg.svd(fence - fence.mean(axis=0))[2][-1]
        normal *= np.sign((cap.mean(axis=0) - fence.mean(axis=0)) @ normal)
        kept = now[(now - fence.mean(axis=0)) @ normal < 0]
        tail, head = points(panel, "gradient")[:2]
        assert (head - tail) @ normal == pytest.approx(np.linalg.norm(head - tail), rel=1e-3)
        assert tail == pytest.approx(points(panel, "guess z")[0], abs=1e-3 * np.ptp(now))
        assert gauge(now, cap) == pytest.approx(1, abs=0.1)
        assert gauge(after, kept).max() < 1.1
        assert gauge(after, best) < 1
        assert (best - fence.mean(axis=0)) @ normal < 0.01 * np.ptp(now, axis=0).max()
        axes = panel["layout"].get("scene", panel["layout"])
        spans = np.array([axes[f"{letter}axis"]["range"] for letter in "xyz"[: now.shape[1]]])
        assert ((spans[:, 0] <= now) & (now <= spans[:, 1])).all()
        assert (np.ptp(now, axis=0) / np.ptp(spans, axis=1)).max() > 0.35


def test_the_contours_are_level_sets_and_the_lion_is_at_its_level():
    panel = at_step(played(TRIANGLE.replace(goal="hunt", level=1.2, digits=3)), 1)["panels"]["dual"]
    frame = frame_of(np.linalg.svd(np.ones((1, 3)))[2][1:].T)

    def g(at):
        log_weights = at @ frame.T
        return logsumexp(log_weights @ (1 - np.eye(3)), axis=1) - log_weights @ [0.8, 0.7, 0.5]

    assert g(points(panel, "lion: g ≤ τ")) == pytest.approx(1.2, abs=1e-3)
    curves = points(panel, "contours of the cost g").reshape(-1, 98, 2)[:, :-1]
    for curve in curves:
        assert g(curve) - ENTROPY == pytest.approx(np.mean(g(curve) - ENTROPY), rel=0.02)


@pytest.mark.parametrize("cuts", ["central", "deep"])
def test_a_lion_is_found_just_when_there_is_one(cuts):
    hunt = TRIANGLE.replace(goal="hunt", cuts=cuts, digits=4)
    found = facts(hunt.replace(level=ENTROPY + 1e-3))
    assert found["status"] == "found" and found["entropy"] <= ENTROPY + 1e-3
    none = hunt.replace(level=ENTROPY - 1e-3)
    assert facts(none)["status"] == "no_lion"
    assert facts(none)["cuts"] <= facts(none)["iteration_bound"]
    assert ("less volume" if cuts == "central" else "rules out") in check_show(none)["sentence"]


@pytest.mark.parametrize("oracle", ["exact", "counts", "noisy", "chain"])
def test_every_oracle_brackets_the_entropy(oracle):
    scene = PRESETS["Counting by a Markov chain"].replace(oracle=oracle, chains=400)
    found = facts(scene)  # Its three matchings have the probabilities 0.2, 0.3 and 0.5.
    assert found["lower"] <= ENTROPY <= found["upper"]
    assert bool(show_of(scene).notes) == (oracle in ("noisy", "chain"))
    assert run_code(scene)["fit"].upper == found["upper"]


def test_a_drawn_graph_agrees_with_enumeration_edge_by_edge():
    edges = {"cd": 0.6, "ab": 0.7, "bd": 0.4, "ca": 0.5, "bc": 0.35, "ad": 0.45}
    trees = [t for t in combinations(edges, 3) if nx.is_tree(nx.Graph(list(map(tuple, t))))]
    table, wanted = np.array([[e in t for e in edges] for t in trees]), list(edges.values())
    least = minimize(lambda at: logsumexp(table @ at) - at @ wanted, np.zeros(6)).fun
    scene = scene_of(edges, digits=9)
    assert facts(scene)["entropy"] == pytest.approx(least, abs=1e-8)
    last = check_show(scene)
    assert last["paint"]["edges"] == pytest.approx(wanted, abs=1e-4)
    assert {last["panels"][name]["kind"] for name in ("dual", "polytope")} == {"shadow"}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_fresh_drawing_needs_no_targets(family):
    scene = EllipsoidScene(drawing=generate("bipartite", 3), family=family, digits=8)
    found = facts(scene)
    assert found["status"] == "converged" and found["cuts"] > 0
    assert found["marginals"] == pytest.approx(found["targets"], abs=1e-3)
    assert run_code(scene)["fit"].entropy == found["entropy"]


@pytest.mark.parametrize(
    ("edges", "dimension"),
    [
        ({"ab": 0.8, "ac": 0.7, "bc": 0.5, "cd": None}, 2),
        ({"ab": 0.05, "ac": None, "bc": None}, 2),
        ({"ab": 0.8, "ac": 0.7, "bc": 0.5, "bd": None, "cd": None}, 3),
    ],
)
def test_missing_targets_fit_around_the_typed_ones(edges, dimension):
    found = facts(scene_of(edges))
    for label, target in zip(found["labels"], found["targets"], strict=True):
        assert edges[label] in (None, pytest.approx(target, abs=1e-9))
    assert found["dimension"] == dimension


@pytest.mark.parametrize("more", [{}, {"cd": None}])
def test_rounded_targets_are_moved_and_the_change_is_shown(more):
    scene = scene_of({"ab": 0.67, "ac": 0.67, "bc": 0.67} | more)
    assert "ab 0.67 → 0.6666667" in show_of(scene).notes[0]
    assert facts(scene)["entropy"] == pytest.approx(math.log(3))


def test_an_impossible_target_is_marked_and_repaired():
    scene = PRESETS["An impossible target"]
    hint = show_of(scene)
    assert (hint.paint.marked_nodes, hint.paint.marked_edges) == ([0, 1, 2], [0, 1, 3])
    nearest = facts(act(scene, Action("nearest")))["targets"]
    assert nearest == pytest.approx([2 / 3, 2 / 3, 0.5, 2 / 3, 0.5], abs=1e-3)
    assert facts(act(scene, Action("refill")))["dimension"] == 4


def test_both_remedies_on_the_boundary():
    scene = PRESETS["A target on the boundary"]
    face, pulled = facts(scene), facts(scene.replace(boundary="pull"))
    assert (face["dimension"], pulled["dimension"]) == (2, 3)
    assert face["entropy"] == pytest.approx(ENTROPY, abs=1e-6)
    assert pulled["marginals"][0] == pytest.approx(0.9975, abs=1e-4)
    assert "pulled" in show_of(scene.replace(boundary="pull")).notes[0]


def test_a_drag_moves_the_target_and_stops_at_the_boundary():
    inside = act(TRIANGLE, Action("target", point=(-0.1, 0.05)))
    assert show_of(inside).panels["polytope"].handles[0].point == pytest.approx(
        [-0.1, 0.05], abs=1e-3
    )
    assert not show_of(inside).notes
    beyond = act(TRIANGLE, Action("target", point=(0, 3)))
    assert [edge.target for edge in beyond.drawing.edges] == [1, 0.5, 0.5]
    nodes = act(PRESETS["Independent sets of an edge"], Action("target", point=(0, 0)))
    assert nodes.targets == "a: 0.333\nb: 0.333"


@pytest.mark.parametrize(
    ("scene", "cause", "marked"),
    [
        (scene_of({"ab": None, "bc": None, "de": None}), "not connected", [3, 4]),
        (TRIANGLE.replace(family="perfect-matchings"), "not bipartite", [0, 1, 2]),
        (scene_of({"ab": 0.5, "bc": 1}), "exactly 1", [0, 1]),
        (scene_of({"abc": None}), "hyperedge", []),
        (EllipsoidScene(), "empty", []),
        (EllipsoidScene(drawing=generate("grid", 28)), "limit of 200", []),
        (TRIANGLE.replace(oracle="chain"), "perfect matchings", []),
        (TRIANGLE.replace(family="sets", sets="{a b} c"), "braces", []),
        (TRIANGLE.replace(family="sets", targets="a: half"), "a: half", []),
    ],
)
def test_a_hint_names_the_cause(scene, cause, marked):
    hint = show_of(scene)
    assert cause in hint.notes[0] and not hint.panels
    assert list(hint.paint.marked_nodes) == marked


def test_dimensions_zero_and_one():
    assert "entropy is 0" in check_show(scene_of({"ab": None, "bc": None}))["sentence"]
    found = facts(PRESETS["Two matchings: bisection"])
    assert found["volume_ratio"] == pytest.approx(0.5)
    assert found["entropy"] == pytest.approx(-0.2 * math.log(0.2) - 0.8 * math.log(0.8), abs=1e-6)


def test_a_ball_that_misses_the_optimum_certifies_nothing():
    last = check_show(TRIANGLE.replace(radius=0.1))
    assert "not certified" in last["notes"][0]
    assert last["readouts"]["no cost is below"] == "not certified"


@pytest.mark.parametrize("sets", ["x y\nx z\n\ny z", "{x, y}, {x,z} {y z}", "x,y; x,z; y,z"])
def test_typed_subsets_as_people_type_them(sets):
    scene = EllipsoidScene(family="sets", sets=sets, targets="x: 0,8\n\ny = 7/10\nz .5")
    assert facts(scene)["entropy"] == pytest.approx(ENTROPY, abs=1e-6)


def test_a_file_of_edges_and_probabilities_sets_the_targets():
    scene, remark = VIEW.load(TRIANGLE, [File("t.csv", "x,y,0.5\ny,z,0.8\nx,z,0.7")])
    assert "targets" in remark
    assert facts(scene)["entropy"] == pytest.approx(ENTROPY, abs=1e-6)


def test_names_stay_text():
    names = ["<b>x</b>", "'); print(1)", "a: 1"]
    nodes = tuple(
        replace(n, name=name) for n, name in zip(TRIANGLE.drawing.nodes, names, strict=True)
    )
    scene = TRIANGLE.replace(drawing=replace(TRIANGLE.drawing, nodes=nodes))
    assert "<b>" not in json.dumps(check_show(scene)["panels"]["dual"])
    assert run_code(scene)["nodes"] == names
    dragged = act(scene.replace(family="independent-sets"), Action("target", point=(0, 0, 0)))
    assert facts(dragged)["targets"] == pytest.approx([0.25] * 3)


@pytest.mark.parametrize("seed", range(30))
def test_any_scene_gives_a_picture_or_a_hint(seed):
    pick = random.Random(seed).choice
    drawing = generate(*pick([("cycle", 3), ("cycle", 4), ("path", 2), ("random", 5)]), seed)
    edges = tuple(replace(e, target=pick([None] * 6 + [0, 1, 0.5, 1e-9])) for e in drawing.edges)
    scene = EllipsoidScene(
        drawing=replace(drawing, edges=edges),
        family=pick(FAMILIES),
        cuts=pick(["central", "deep"]),
        goal=pick(["minimize", "hunt"]),
        oracle=pick(["exact", "counts", "noisy"]),
        digits=pick([1, 6]),
        radius=pick([0, 0, 0.1, 1e9]),
        boundary=pick(["face", "pull"]),
        **{name: pick([True, False]) for name in ("follow", "newton", "weights", "naive")},
    )
    if "nearest" in check_show(scene, validate=False)["offers"]:
        assert check_show(act(scene, Action("nearest")), validate=False)["panels"]


def test_a_run_too_large_to_finish_says_so_and_leads_to_newton():
    scene = EllipsoidScene(drawing=generate("complete", 16))
    last = check_show(scene, validate=False)
    assert last["readouts"]["no cost is below"] == "0" and "at least 0 and" in last["sentence"]
    assert min(facts(scene)["lowers"]) == 0 and list(last["offers"]) == ["newton"]
    fitted = act(scene, Action("newton"))
    assert fitted.page == "distributions"
    assert f"entropy {facts(fitted)['entropy']:.4g} at once" in last["notes"][0]


def test_the_arrow_is_the_marginals_less_the_targets():
    panel = at_step(played(TRIANGLE)["panels"]["dual"], 1)
    along = np.diff(points(panel, "gradient")[:2], axis=0)[0]
    errors = 2 / 3 - np.array([0.8, 0.7, 0.5])
    along = frame_of(np.linalg.svd(np.ones((1, 3)))[2][1:].T) @ along
    assert along / np.linalg.norm(along) == pytest.approx(errors / np.linalg.norm(errors), abs=1e-3)


def test_the_counter_and_the_bounds_axis_count_cuts_not_frames():
    scene = PRESETS["A square with a diagonal"]
    show, found = played(scene), facts(scene)
    assert show["steps"] == 100 < found["cuts"]
    for step in 20, 70:
        now = at_step(show, step)
        cut, height = points(now["panels"]["bounds"], "best guess")[-1]
        assert now["counter"] == f"cut {cut:.0f} of {found['cuts']}"
        assert f"Guess {cut:.0f} " in now["sentence"]
        assert 10**height == pytest.approx(found["uppers"][step] - found["entropy"], rel=0.05)


@pytest.mark.parametrize("title", ["The Markov chain at work", "Perfect matchings of K₃,₃"])
def test_the_chain_on_the_drawing_makes_only_legal_moves(title):
    scene = PRESETS[title].replace(oracle="chain", watch="chain")
    show, names, before, holes = played(scene), scene.drawing.names, None, 0
    assert show["steps"] > 100
    for step in range(show["steps"]):
        paint, sentence = (at_step(show[part], step) for part in ("paint", "sentence"))
        edges = {e.nodes for e, on in zip(scene.drawing.edges, paint["edges"], strict=True) if on}
        assert sorted([*sum(edges, ()), *paint["marked_nodes"]]) == list(range(6))
        assert ("unmatched" in sentence) == (len(edges) < 3)
        holes += len(edges) < 3
        if before:
            swapped = {names.index(n) for n in re.search(r"Nodes (.) and (.)", sentence).groups()}
            assert edges != before and all(swapped & set(edge) for edge in edges ^ before)
        before = edges
    assert bool(holes) == (len(scene.drawing.edges) < 9)
    assert facts(scene)["estimate"] == pytest.approx(facts(scene)["targets"], abs=0.12)


@pytest.mark.parametrize("title", [title for title in PRESETS if "impossible" not in title])
def test_a_drag_keeps_the_layout_and_runs_only_what_is_quick(title):
    scene = PRESETS[title]
    whole = played(scene)
    with holding({}):
        moved = json.loads(solved(VIEW.show(scene)).played)
    assert (moved["areas"], moved["columns"]) == (whole["areas"], whole["columns"])
    quick = scene.oracle == "exact" and facts(scene)["dimension"] > 1
    assert moved["sentence"] == whole["sentence"] if quick else moved["steps"] == 1


def test_without_a_run_a_drag_shows_the_same_optimum():
    scene = PRESETS["A noisy oracle"]
    with holding({}):
        moved = json.loads(solved(VIEW.show(scene)).played)
    answers = [points(at_step(s["panels"]["dual"], 1), "answer λ*") for s in (moved, played(scene))]
    assert answers[0] == pytest.approx(answers[1], abs=1e-6)


def test_the_opening_names_its_marks_and_draws_one_falling_error():
    dual, error = show_of(BRIEF).panels.values()
    assert not any(mark["showlegend"] for mark in dual.data)
    named = {note.get("name") for note in dual.layout["annotations"]}
    assert named >= {"cut", "next", "gradient", "optimum", "guess"}
    powers = error.data[0]["y"][1:]
    # Equal weights use each edge 2/3 of the time, and the furthest target is 0.5.
    assert 10 ** powers[0] == pytest.approx(1 / 6, rel=0.02)
    assert (np.diff(powers) <= 0).all() and powers[-1] < -2
