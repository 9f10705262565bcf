import math

import networkx as nx
import numpy as np
import pytest

import maxent_core as mx
from pages.common.families.picture import frame_of
from pages.common.runtime.formats import presets
from pages.common.runtime.jobs import show_of
from pages.common.scene.drawing import Drawing
from pages.common.scene.graphs import from_graph, generate
from pages.common.scene.scene import Action
from pages.counting.landscape import survey
from pages.counting.view import VIEW
from tests.pages.checks import at_step, check_show, played, run_code

PRESETS = presets("counting")
TRIANGLE, SQUARE, _, PETERSEN, *_ = PRESETS.values()


@pytest.mark.parametrize(
    ("title", "count"), list(zip(PRESETS, (3, 8, 6, 2000, 10, 2000), strict=True))
)
def test_each_preset_brackets_its_count_and_its_code_agrees(title, count):
    scene = PRESETS[title]
    last, facts = check_show(scene), show_of(scene).facts
    assert facts["lower"] <= math.log(count) <= facts["upper"] <= facts["lower"] + 1e-4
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
        assert now["sentence"].startswith(f"{kind.capitalize()} cut")
        assert bool(now["paint"]["marked_edges"]) == (kind == "facet")
        marks = [t for t in now["panels"]["landscape"]["data"] if t["name"].endswith(" cut")]
        assert [t["name"] for t in marks if t["x"][-1] is not None] == [f"{kind} cut"]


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
    for picture in "map", "hill":
        last = check_show(
            TRIANGLE.replace(drawing=drawing, family=family, picture=picture, follow=True)
        )
        assert words in (last["sentence"] or last["notes"][0])


def test_a_symmetric_graph_is_solved_by_its_middle():
    assert show_of(PETERSEN.replace(start="middle")).facts["solver_calls"] == 1
    assert show_of(PETERSEN).facts["solver_calls"] > 500


@pytest.mark.parametrize("title", list(PRESETS)[:-1])
def test_the_page_opens_on_a_cut(title):
    show = played(PRESETS[title])
    assert at_step(show["sentence"], show["start"]).startswith("Entropy cut")


@pytest.mark.parametrize("picture", ["map", "hill"])
def test_each_kind_of_cut_has_one_shape_in_every_panel(picture):
    panels = check_show(SQUARE.replace(picture=picture))["panels"]
    traces = panels["landscape"]["data"] + panels["gap"]["data"]
    shapes = {(t["name"], t["marker"]["symbol"]) for t in traces if t["name"].endswith(" cut")}
    assert shapes == {("entropy cut", "circle"), ("facet cut", "square")}


def test_a_facet_cut_says_by_how_much_it_is_broken_in_few_digits():
    sentences, table = played(TRIANGLE)["sentence"], show_of(TRIANGLE).table
    excess = max(table[f"theta({edge})"][0] for edge in ("ab", "ac", "bc")) - 1
    assert at_step(sentences, 1).endswith(f"at most 1, and θ misses that by {excess:.3g}.")
