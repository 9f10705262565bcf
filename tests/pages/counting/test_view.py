import math
import re

import networkx as nx
import numpy as np
import pytest
from scipy.special import entr

import maxent_core as mx
from pages.common.families.picture import frame_of
from pages.common.runtime.formats import presets
from pages.common.scene.drawing import Drawing
from pages.common.scene.graphs import from_graph, generate
from pages.common.scene.scene import Action
from pages.counting.figures.landscape import skyline, survey
from pages.counting.view import VIEW
from tests.pages.checks import at_step, check_show, played, run_code, show_of

KINDS = {"height measured": "entropy", "off the hill": "facet"}
PRESETS = presets("counting")
OPENING, _, TRIANGLE, _, PETERSEN, *_ = PRESETS.values()
SQUARE = OPENING.replace(cuts=True, start="outside", digits=4)


@pytest.mark.parametrize(
    ("title", "count"), list(zip(PRESETS, (8, 3, 3, 6, 2000, 10, 2000), strict=True))
)
def test_each_preset_brackets_its_count_and_its_code_agrees(title, count):
    scene = PRESETS[title]
    last, facts = check_show(scene), show_of(scene).facts
    assert (
        facts["lower"] <= math.log(count) <= facts["upper"] <= facts["lower"] + 10.0**-scene.digits
    )
    assert facts["count"] == count
    assert last["sentence"].endswith(f"can only be {count:,}.")
    assert not last["notes"]
    found = run_code(scene)["count"]
    assert (found.lower, found.upper) == (facts["lower"], facts["upper"])


@pytest.mark.parametrize("start", ["outside", "inside", "middle"])
@pytest.mark.parametrize("seed", range(3))
def test_the_bounds_on_screen_hold_at_every_step(start, seed):
    graph = nx.connected_watts_strogatz_graph(5 + seed, 4, 0.5, seed=seed)
    truth = math.log(nx.number_of_spanning_trees(graph))
    show = played(TRIANGLE.replace(drawing=from_graph(graph), start=start, seed=seed))
    for step in range(show["steps"]):
        readouts = at_step(show["readouts"], step)
        assert float(readouts["ln |M| ≥"]) <= truth <= float(readouts["ln |M| ≤"])


def test_the_two_kinds_of_cut_are_told_apart():
    show, table = played(TRIANGLE), show_of(TRIANGLE).table
    queries = np.array([table[f"theta({edge})"] for edge in ("ab", "ac", "bc")]).T
    assert table["kind"] == ["facet" if max(query) > 1 else "entropy" for query in queries]
    assert table["kind"].count("facet") == show_of(TRIANGLE).facts["facet_cuts"] > 0
    for step, kind in enumerate(table["kind"][:-1], start=1):
        now = at_step(show, step)
        assert now["sentence"].startswith(f"Point {step} is outside") == (kind == "facet")
        assert bool(now["paint"]["marked_edges"]) == (kind == "facet")
        marks = [t for t in now["panels"]["landscape"]["data"] if t["name"] in KINDS]
        assert [KINDS[t["name"]] for t in marks if t["x"][-1] is not None] == [kind]


@pytest.mark.parametrize("scene", [TRIANGLE, SQUARE.replace(picture="map")])
def test_every_drawn_ellipsoid_holds_the_peak(scene):
    show = played(scene)
    for step in range(show["steps"]):
        data = at_step(show["panels"]["landscape"]["data"], step)
        x, y = next((t["x"], t["y"]) for t in data if t["name"] == "ellipsoid")
        winding = np.diff(np.unwrap(np.arctan2(y, x))).sum()
        assert abs(winding) == pytest.approx(2 * np.pi)


def test_contours_lie_at_their_level():
    family = mx.SpanningTrees(nx.cycle_graph(3))
    frame = frame_of(family.polytope.basis)
    landscape = survey(family, frame, 60, 14)
    for level in 0.75, 0.9, 1.09:
        # A tree is the edge that it leaves out.
        chances = 1 / 3 - (frame @ landscape.contour(level)).T
        assert -(chances * np.log(chances)).sum(axis=1) == pytest.approx(level, abs=0.01)


def test_a_long_list_has_the_landscape_of_its_members_one_by_one(monkeypatch):
    family = mx.Matchings(nx.gnm_random_graph(14, 24, seed=1))
    frame = frame_of(family.polytope.basis)
    assert len(family.members) > 2000
    by_cells = survey(family, frame, 24, 8).points, skyline(family, frame[:, 0])
    monkeypatch.setattr("pages.counting.figures.landscape._MOST_SUMMED", math.inf)
    summed = survey(family, frame, 24, 8).points, skyline(family, frame[:, 0])
    assert by_cells[0][..., :2] == pytest.approx(summed[0][..., :2], abs=0.02)
    assert by_cells[0][:, :6] == pytest.approx(summed[0][:, :6], abs=0.02)
    assert by_cells[1][:, 10:-10] == pytest.approx(summed[1][:, 10:-10], abs=0.02)


def test_a_run_out_of_steps_says_so_and_can_go_on():
    scene = TRIANGLE.replace(drawing=generate("complete", 9), digits=8)
    show = show_of(scene)
    assert "ran out of steps" in show.notes[0]
    assert show.facts["lower"] <= 7 * math.log(9) <= show.facts["upper"]
    assert VIEW.act(scene, Action(*show.offers)).patient


@pytest.mark.parametrize(
    ("graph", "family", "words"),
    [
        (nx.path_graph(4), "trees", "can only be 1."),
        (nx.lollipop_graph(3, 2), "trees", "can only be 3."),
        (nx.cycle_graph(4), "perfect-matchings", "can only be 2."),
        (nx.cycle_graph(4), "matchings", "can only be 7."),
        (nx.complete_graph(5), "cycles", "can only be 12."),
        (nx.path_graph(2), "model", "can only be 4."),
        (nx.Graph([(0, 1), (2, 3)]), "trees", "not connected"),
        (nx.cycle_graph(3), "perfect-matchings", "not bipartite"),
        (nx.star_graph(3), "perfect-matchings", "no perfect matching"),
        (nx.complete_graph(16), "trees", "Dimension of the polytope"),
        (nx.Graph(), "trees", "empty"),
    ],
)
def test_any_drawing_gets_the_count_or_the_cause(graph, family, words):
    drawing = from_graph(graph) if graph else Drawing()
    for picture in "side", "map", "hill":
        last = check_show(
            TRIANGLE.replace(drawing=drawing, family=family, picture=picture, follow=True)
        )
        assert words in (last["sentence"] or last["notes"][0])


def test_a_symmetric_graph_is_solved_by_its_middle():
    assert show_of(PETERSEN.replace(start="middle")).facts["solver_calls"] == 1
    assert show_of(PETERSEN).facts["solver_calls"] > 500


@pytest.mark.parametrize("title", list(PRESETS)[:-1])
def test_the_page_opens_by_saying_what_is_counted(title):
    show = played(PRESETS[title])
    sentence = at_step(show["sentence"], PRESETS[title].step or show["start"])
    assert re.search(r"peaks at ln of the number of \w+ \w+s\. Point", sentence)


@pytest.mark.parametrize("picture", ["side", "map", "hill"])
def test_each_kind_of_cut_has_one_shape_in_every_panel(picture):
    panels = check_show(SQUARE.replace(picture=picture))["panels"]
    traces = panels["landscape"]["data"] + panels["gap"]["data"]
    shapes = {(t["name"], t["marker"]["symbol"]) for t in traces if t["name"] in KINDS}
    assert shapes == {("height measured", "circle"), ("off the hill", "square")}


def test_a_facet_cut_says_by_how_much_it_is_broken_in_few_digits():
    sentences, table = played(TRIANGLE)["sentence"], show_of(TRIANGLE).table
    excess = max(table[f"theta({edge})"][0] for edge in ("ab", "ac", "bc")) - 1
    assert f"at most 1, and it is off by {excess:.3g}." in at_step(sentences, 1)


def test_the_skyline_is_the_most_entropy_over_each_place():
    family = mx.SpanningTrees(nx.cycle_graph(3))
    places, heights = skyline(family, np.array([2, -1, -1]) / 6**0.5)
    # At best, the two trees that have the first edge are equally likely.
    without = (1 / 3 - places * 2 / 6**0.5).clip(0, 1)
    assert heights == pytest.approx(entr(without) + 2 * entr((1 - without) / 2), abs=1e-7)


def test_from_the_side_the_points_are_under_the_hill_and_its_peak_between_the_bounds():
    show = played(OPENING)
    for step in range(show["steps"]):
        now = at_step(show, step)
        traces = {}
        for trace in now["panels"]["landscape"]["data"]:
            traces.setdefault(trace["meta"]["role"], []).append(trace)
        (floor, least), (ceiling, most), ridge = (
            traces["floor"],
            traces["ceiling"],
            traces["hill"][1],
        )
        assert floor["y"][0] - 1e-4 <= math.log(8) <= ceiling["y"][0] + 1e-4
        assert max(ridge["y"]) == pytest.approx(math.log(8), abs=1e-4)
        assert int(now["readouts"]["at least"]) <= 8 <= int(now["readouts"]["at most"])
        assert re.search(rf"(at least|so) {now['readouts']['at least']}\+?<", least["text"])
        assert f"at most {now['readouts']['at most']}<" in most["text"]
    x, y = (np.array(traces["entropy cut"][0][axis], dtype=float) for axis in "xy")
    assert np.nanmax(y - np.interp(x, ridge["x"], ridge["y"])) < 0.01
