import json
import math
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.stats import entropy

from pages.common.families.drawn import family_of
from pages.common.families.targets import with_targets
from pages.common.runtime.formats import presets
from pages.common.scene.drawing import Drawing
from pages.common.scene.graphs import from_graph, generate, to_graph
from pages.common.scene.scene import Action
from pages.distributions import fitted as distributions_fitted
from pages.distributions.view import VIEW
from tests.pages.checks import at_step, check_show, played, run_code, show_of

PRESETS = presets("distributions")
SQUARE, TRIANGLE = PRESETS["A square with a diagonal"], PRESETS["A triangle's three trees"]
VIEWS = ("weights", "rounding", "samples", "entropy", "duality", "boundary")


def facts(scene, **changes):
    return show_of(scene.replace(**changes)).facts


def aiming(scene, targets):
    return with_targets(scene, family_of(scene), np.array(targets, dtype=float))


def trees(scene):
    graph = to_graph(scene.drawing)
    subsets = combinations(graph.edges, len(graph) - 1)
    found = [edges for edges in subsets if nx.is_forest(nx.Graph(edges))]
    return np.array([[edge in tree for edge in graph.edges] for tree in found], dtype=float)


def chances(members, log_weights):
    weights = np.exp(members @ log_weights)
    return weights / weights.sum()


@pytest.mark.parametrize("title", PRESETS)
def test_each_preset_draws(title):
    assert bool(check_show(PRESETS[title])["notes"]) == ("face" in title.split())


@pytest.mark.parametrize("drawing", [generate("complete", 4), generate("complete", 7)])
@pytest.mark.parametrize(
    ("view", "names"),
    [
        ("weights", ["log_weights", "marginals"]),
        ("rounding", ["misses", "divergences"]),
        ("samples", ["frequencies"]),
        ("duality", ["duals", "divergences"]),
        ("boundary", ["norms", "bounds"]),
    ],
)
def test_the_code_reproduces_the_numbers(drawing, view, names):
    scene = SQUARE.replace(drawing=drawing, view=view, shift=0.5, weights="targets", seed=3)
    variables, shown = run_code(scene), facts(scene)
    for name in names:
        assert variables[name] == pytest.approx(shown[name], rel=1e-6, abs=1e-12)


def test_targets_do_not_work_as_weights():
    found = facts(TRIANGLE, weights="targets")
    assert dict(zip(found["labels"], found["marginals"], strict=True)) == pytest.approx(
        {"ab": 0.733, "bc": 0.695, "ac": 0.573}, abs=5e-4
    )


def test_a_shift_changes_nothing_unless_members_differ_in_size():
    plain, shifted = facts(TRIANGLE), facts(TRIANGLE, shift=2)
    assert shifted["log_weights"] == pytest.approx(plain["log_weights"] + 2)
    assert shifted["marginals"] == pytest.approx(plain["targets"], abs=1e-10)
    assert "no probability changes" in show_of(TRIANGLE.replace(shift=2)).sentence
    assert (
        "differ in size" in show_of(TRIANGLE.replace(shift=2, family="independent-sets")).sentence
    )


def test_the_diagonal_needs_half_as_much_again():
    assert (facts(SQUARE)["heaviest"], facts(SQUARE)["weight_ratio"]) == ("ac", pytest.approx(1.5))


def test_the_gallery_paints_each_tree_beside_its_probability():
    *_, captions, cells = check_show(TRIANGLE)["panels"]["gallery"]["data"]
    left_out = [paint["edges"].index(0) for paint in cells["meta"]["paints"]]
    targets = [TRIANGLE.drawing.edges[edge].target for edge in left_out]
    assert list(map(float, captions["text"])) == pytest.approx([1 - t for t in targets])


def test_the_rounded_weights_in_the_table_give_the_marginals_beside_them():
    scene = aiming(SQUARE.replace(view="rounding"), [0.9, 0.6, 0.3, 0.45, 0.75])
    show, members = played(scene), trees(scene)
    for step in range(show["steps"]):
        _, *rows = at_step(show["panels"]["weights"]["rows"], step)
        weights, marginals = np.array([row[1:3] for row in rows], dtype=float).T
        assert chances(members, np.log(weights)) @ members == pytest.approx(marginals, abs=6e-6)
        assert all(len(row[1].replace(".", "").strip("0")) <= step + 1 for row in rows)


def test_samples_come_within_four_standard_errors():
    found = facts(PRESETS["Samples find the targets"], samples=20_000)
    assert 0 < abs(found["frequencies"] - found["targets"]).max() < 4 * 0.5 / math.sqrt(20_000)


@pytest.mark.parametrize("most_listed", [2000, 1])
def test_rivals_and_their_mixtures_against_enumeration(monkeypatch, most_listed):
    monkeypatch.setattr(distributions_fitted, "MOST_LISTED", most_listed)
    scene = SQUARE.replace(drawing=generate("complete", 6), view="entropy")
    found, variables, members = facts(scene), run_code(scene), trees(scene)
    pool, best = variables["pool"], chances(members, variables["fit"].log_weights)
    rival = min(variables["rivals"], key=entropy) @ (pool.members @ members.T == 5)
    assert rival @ members == pytest.approx(found["targets"], abs=1e-7)
    mixtures = [entropy((1 - t) * rival + t * best) for t in np.linspace(0, 1, 21)]
    assert found["mixture_entropies"] == pytest.approx(mixtures, abs=1e-7)
    assert (np.diff(mixtures) > 0).all()  # The sentences say that it has risen.
    assert max(found["rival_entropies"]) < found["entropy"] == pytest.approx(entropy(best))


def test_a_simplex_has_no_rival():
    assert check_show(TRIANGLE.replace(view="entropy"))["sentence"].startswith(
        "No other distribution"
    )


def test_the_values_meet_and_the_gap_is_the_divergence_from_the_optimum():
    scene = PRESETS["Primal meets dual"]
    show, members = show_of(scene), trees(scene)
    optimum, table = facts(scene, view="weights")["log_weights"], show.table
    best, others = (
        chances(members, optimum),
        [chances(members, t * optimum) for t in table["share"]],
    )
    assert table["gap"] == pytest.approx([entropy(best, p) for p in others], abs=1e-9)
    assert table["kl_to_optimum"] == pytest.approx([entropy(p, best) for p in others], abs=1e-9)
    assert table["kl_to_optimum"][0] > table["gap"][0] + 0.1
    assert max(table["primal"][:-1]) < entropy(best) < min(table["dual"][:-1])
    assert [table["primal"][-1], table["dual"][-1]] == pytest.approx([entropy(best)] * 2)


def test_the_norm_grows_like_a_logarithm_and_its_bound_like_a_reciprocal():
    found = facts(TRIANGLE, view="boundary")
    assert found["margins"] == pytest.approx(0.2 * math.sqrt(1.5) / 2 ** np.arange(13))
    assert found["bounds"] == pytest.approx(3 / found["margins"])
    assert np.diff(found["norms"])[-1] == pytest.approx(math.sqrt(2 / 3) * math.log(2), rel=1e-2)


@pytest.mark.parametrize("scene", [TRIANGLE, SQUARE])
def test_the_polar_body_touches_its_ball_and_holds_the_weights(scene):
    scene = scene.replace(view="boundary")
    show = played(scene)
    for step, margin in enumerate(facts(scene)["margins"]):
        _, polar, _, _, point = at_step(show["panels"]["polar"]["data"], step)
        assert np.hypot(polar["x"], polar["y"]).max() == pytest.approx(1 / margin, rel=1e-3)
        x, y = (np.subtract(polar[axis], point[axis]) for axis in "xy")
        assert (x[:-1] * y[1:] > x[1:] * y[:-1]).all()


def test_dragging_past_a_facet_stops_on_it():
    scene = VIEW.act(TRIANGLE.replace(view="boundary"), Action("target", point=(0.0, 5.0)))
    assert "λ* is infinite" in check_show(scene)["notes"][-1]


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "scene",
    [
        PRESETS["A target on a face"],
        PRESETS["A target on a face"].replace(boundary="pull", pull=1e-6),
        aiming(SQUARE, [1, 1, 1, 0, 0]).replace(weights="targets"),
        aiming(SQUARE, [1, 0.5, 1, 0, 0.5]),
        aiming(TRIANGLE, [1 - 1e-9, 0.5, 0.5 + 1e-9]),
        aiming(TRIANGLE, [0.67, 0.67, 0.67]),
        SQUARE.replace(drawing=from_graph(nx.lollipop_graph(3, 2)), samples=10),
        SQUARE.replace(drawing=generate("cycle", 4), family="perfect-matchings"),
        SQUARE.replace(drawing=generate("path", 2), family="model"),
        SQUARE.replace(drawing=generate("random", 20)),
        SQUARE.replace(drawing=Drawing(), family="sets"),
    ],
)
def test_hard_targets_and_odd_families_get_a_picture(scene, view):
    assert check_show(scene.replace(view=view), validate=False)["panels"]


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (aiming(SQUARE, [0.9, 0.15, 0.9, 0.9, 0.15]), "among a, b, c must be at most 2"),
        (SQUARE.replace(drawing=from_graph(nx.Graph([(0, 1), (2, 3)]))), "not connected"),
        (TRIANGLE.replace(family="perfect-matchings"), "not bipartite"),
        (
            SQUARE.replace(drawing=generate("path", 3), family="perfect-matchings"),
            "no perfect matching",
        ),
        (SQUARE.replace(drawing=generate("path", 3), view="boundary"), "only one spanning tree"),
    ],
)
def test_a_hint_names_the_cause(scene, words):
    assert words in check_show(scene)["notes"][0]


@pytest.mark.parametrize("view", VIEWS)
def test_names_stay_text(view):
    graph = nx.cycle_graph(["<b>x</b>", "$a$", "'); print(1)"])
    scene = TRIANGLE.replace(drawing=from_graph(graph), view=view)
    for panel in check_show(scene)["panels"].values():
        plotted = [{k: v for k, v in trace.items() if k != "meta"} for trace in panel["data"]]
        assert "<b>" not in json.dumps([plotted, panel["layout"]])
    assert list(run_code(scene)["graph"]) == list(graph)


@pytest.mark.parametrize("view", ["weights", "rounding"])
def test_on_a_face_the_sentence_counts_only_its_members(view):
    scene = PRESETS["A target on a face"].replace(view=view)
    used = (chances(trees(scene), facts(scene, view="weights")["log_weights"]) > 1e-9).sum()
    assert used == 6 and "the face's 6 spanning trees" in check_show(scene)["sentence"]


def test_a_logarithm_and_a_reciprocal_are_drawn_as_different_shapes():
    panels = check_show(TRIANGLE.replace(view="boundary"))["panels"]
    halfway = {}
    for name in "norm", "bound":
        assert panels[name]["layout"]["yaxis"]["type"] == "linear"
        heights = panels[name]["data"][0]["y"]
        halfway[name] = heights[6] / heights[-1]
    assert halfway["norm"] > 0.5 and halfway["bound"] == pytest.approx(1 / 64)


@pytest.mark.parametrize(("size", "key"), [(3, ["ab", "ac", "bc"]), (5, ["frequency of one edge"])])
def test_frequencies_and_their_targets_are_in_the_key(size, key):
    scene = SQUARE.replace(drawing=generate("complete", size), view="samples", samples=10)
    data = check_show(scene, validate=False)["panels"]["frequencies"]["data"]
    assert [trace["name"] for trace in data if trace["showlegend"]] == [*key, "targets θ"]


def test_the_question_follows_the_family():
    assert VIEW.guide(SQUARE).question == (
        "Which weights make random trees use each edge as often as asked?"
    )
    assert "sets use each node" in VIEW.guide(SQUARE.replace(family="independent-sets")).question


@pytest.mark.parametrize(
    ("names", "ticks"),
    [
        (["New York", "Boston", "Chicago"], ["New …–Bost…", "New …–Chic…", "Bost…–Chic…"]),
        (["Station1", "Station2", "Station3"], ["St…n1–St…n2", "St…n1–St…n3", "St…n2–St…n3"]),
    ],
)
def test_bars_with_long_names_can_be_told_apart(names, ticks):
    scene = aiming(TRIANGLE.with_drawing(from_graph(nx.complete_graph(names))), [0.7, 0.7, 0.6])
    assert check_show(scene)["panels"]["weights"]["layout"]["xaxis"]["ticktext"] == ticks


@pytest.mark.parametrize("view", ["weights", "entropy", "duality"])
def test_one_sure_tree_has_an_entropy_of_zero_and_not_of_rounding(view):
    for scene in (SQUARE.with_drawing(generate("path", 3)), aiming(TRIANGLE, [1, 1, 0])):
        last = check_show(scene.replace(view=view))
        entropies = {last["readouts"].get(name) for name in ("entropy", "maximum", "H(q)")}
        assert entropies - {None} == {"0"}
        assert "×10" not in last["sentence"]
