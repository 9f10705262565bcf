"""What the page cannot afford is refused before any path is solved, with a way out."""

from ast import literal_eval
from itertools import count
from unittest.mock import Mock

import networkx as nx
import numpy as np
import pytest

import maxent_core as mx
from maxent_core.graphical import highs, polytope
from maxent_core.graphical.inner import cost
from maxent_core.graphical.map import tightening
from maxent_core.graphical.map.certificate import sought
from pages.common.models import departure, runs, space
from pages.common.models.drawn import model_of
from pages.common.models.graphs import assignment
from pages.common.runtime.jobs import show_of
from pages.common.scene.drawing import Drawing, Edge, File, Node
from pages.common.scene.scene import Action
from pages.paths import budget, compute
from pages.paths.settings import PathsScene
from pages.paths.view import act, show
from pages.relaxations.settings import RelaxationsScene
from pages.schedules.compute.options import entropy_of
from pages.schedules.settings import SchedulesScene


def drawn(graph, states=2):
    scores, kind = ((0.0,) * states, "potts") if states > 2 else ((), "plain")
    nodes = tuple(Node(str(v), 0.5, 0.5, 1.0, v, scores) for v in graph)
    return Drawing(nodes, tuple(Edge(edge, -2.0, None, kind) for edge in graph.edges))


@pytest.fixture
def unsolved(monkeypatch):
    monkeypatch.setattr(mx, "regularized_path", Mock(side_effect=AssertionError))


def test_too_many_steps_are_refused_and_the_most_that_fit_are_offered(unsolved):
    scene = PathsScene(drawing=drawn(nx.complete_graph(22)), steps=200)
    refused, model = show(scene), model_of(scene.drawing)
    assert "limit is 15 billion" in refused.notes[0]
    fewer = act(scene, Action(budget.FEWER_STEPS))
    assert refused.offers == {
        budget.FEWER_STEPS: f"Take {fewer.steps} steps",
        "edgewise": "Use the edge-wise entropy",
    }
    assert budget.affordable_entropy(fewer, model).exact
    with pytest.raises(runs.TooCostly):
        budget.affordable_entropy(fewer.replace(steps=fewer.steps + 1), model)
    assert list(show(scene.replace(steps=1, beta="1 " * 200)).offers) == ["edgewise"]


def test_a_tangled_graph_of_many_states_is_offered_nothing_that_would_run_away(unsolved):
    drawing = drawn(nx.gnm_random_graph(400, 2000, 0), states=8)
    for entropy in "exact", "edgewise":
        refused = show(PathsScene(drawing=drawing, entropy=entropy))
        assert not refused.offers and not refused.panels
        assert "too wide" in refused.notes[0] and "billion operations" in refused.notes[0]


@pytest.mark.parametrize("kind", [PathsScene, RelaxationsScene, SchedulesScene])
@pytest.mark.parametrize("entropy", ["exact", "edgewise"])
def test_a_file_that_allows_nothing_is_told_so_and_offered_nothing(kind, entropy):
    file = File("none.uai", "MARKOV 2 2 2 2 1 0 2 0 1 2 1 0 4 0 0 1 1")
    refused = show_of(kind(drawing=Drawing(file=file), entropy=entropy))
    assert refused.notes[0].startswith("The zero entries") and not refused.offers


def test_a_web_of_hyperedges_is_refused():
    rng = np.random.default_rng(0)
    model = mx.Model({tuple(rng.choice(14, 5, replace=False).tolist()): 1.0 for _ in range(700)})
    with pytest.raises(runs.TooCostly):
        budget.affordable_entropy(PathsScene(entropy="edgewise"), model)


def test_many_cold_steps_through_a_web_are_refused_and_fewer_are_offered(unsolved):
    rng = np.random.default_rng(0)
    ends = {tuple(sorted(rng.choice(30, 5, replace=False).tolist())) for _ in range(100)}
    drawing = Drawing(drawn(nx.empty_graph(30)).nodes, tuple(Edge(e, -1.0) for e in sorted(ends)))
    scene = PathsScene(drawing=drawing, entropy="edgewise", steps=200, beta="0.9^k")
    assert budget.FEWER_STEPS in show(scene).offers
    assert 40 < act(scene, Action(budget.FEWER_STEPS)).steps < 120
    assert budget.affordable_entropy(scene.replace(beta="1"), model_of(drawing))
    cooled = SchedulesScene(drawing=drawing, steps=200, schedules="α = 0.9^k")
    assert "15 billion" in show_of(cooled).notes[0]


def test_python_refuses_a_long_path_through_a_web_at_once(monkeypatch):
    rng = np.random.default_rng(0)
    model = mx.Model({tuple(rng.choice(40, 4, replace=False).tolist()): 1.0 for _ in range(60)})
    entropy = mx.edgewise_entropy(model)
    monkeypatch.setattr(cost, "MAX_PATH_OPERATIONS", int(cost.operations(entropy, 20)))
    assert mx.regularized_path(model, entropy, [1, 0.1]).converged
    assert mx.regularized_path(model, entropy, [1, 1e-5], max_work=2).work.max() == 2
    for follow in mx.regularized_path, mx.proximal_path:
        with pytest.raises(mx.InputError, match=r"operations in a path.*warmer"):
            follow(model, entropy, [1, 1e-5])


def test_a_notebook_takes_the_exact_entropy_if_it_is_quick_or_the_only_way():
    wide = dict.fromkeys(nx.complete_graph(21).edges, 1.0)
    thetas = [{(0, 1): 1.0}, wide, wide | {tuple(range(10)): 1.0}]
    usual = [budget.usual_entropy(PathsScene(), mx.Model(theta)) for theta in thetas]
    assert usual == ["exact", "edgewise", "exact"]


def test_schedules_have_the_same_limit():
    model = mx.max_cut_model(nx.gnm_random_graph(4000, 20_000, 0))
    with pytest.raises(mx.InputError, match="15 billion"):
        entropy_of(SchedulesScene(), model, 68)


def test_tables_too_large_to_outline_leave_the_other_panels(monkeypatch):
    scene = PathsScene(drawing=drawn(nx.complete_graph(3), states=5), entropy="edgewise")
    for name in "_MOST_FEATURES_PROJECTED_WHOLE", "_MOST_FEATURES_ON_AXES":
        monkeypatch.setattr(space, name, 20)
    panels = show(scene).panels
    assert "too large to outline" in panels["polytope"].message and panels["marginals"].data


def test_a_large_models_shortcuts_keep_the_bound_and_a_true_departure(monkeypatch):
    scene = PathsScene(drawing=drawn(nx.wheel_graph(6)), entropy="edgewise")
    thorough = show(scene)
    for module in compute, departure:
        monkeypatch.setattr(module, "_MOST_FEATURES_SEARCHED", 0)
    quick = show(scene)
    assert "mx.certify(model)" in quick.code
    assert quick.facts["upper_bound"] == pytest.approx(thorough.facts["upper_bound"])
    assert thorough.facts["leaves_at"] / 3 < quick.facts["leaves_at"] <= thorough.facts["leaves_at"]


def web(nodes, tries, size):
    rng = np.random.default_rng(0)
    ends = {tuple(sorted(rng.choice(nodes, size, replace=False).tolist())) for _ in range(tries)}
    edges = tuple(Edge(scope, round(rng.normal(), 2)) for scope in sorted(ends))
    return Drawing(drawn(nx.empty_graph(nodes)).nodes, edges)


def test_thousands_of_triples_are_refused_with_a_way_on(unsolved):
    (note,) = show(PathsScene(drawing=web(1000, 3500, 3), entropy="edgewise")).notes
    assert "limit is 15 billion" in note and "Tightening" in note


def test_hyperedges_in_a_row_are_not_charged_for_cycles():
    row = {tuple(range(i, i + 4)): 1.0 for i in range(6)}
    thin, ring = (mx.edgewise_entropy(mx.Model(t)) for t in (row, row | {(0, 8, 9): 1.0}))
    assert cost.operations(thin, 10, 1) == cost.operations(thin, 10)
    assert cost.operations(ring, 10, 1) > 2 * cost.operations(ring, 10)


def test_relaxations_cut_short_say_so_and_keep_their_bounds(monkeypatch):
    drawing = web(8, 14, 4)
    scene = RelaxationsScene(drawing=drawing, entropy="edgewise", beside=["block", "tree"])
    whole = show_of(scene)
    step = cost.step_operations(mx.edgewise_entropy(model := model_of(drawing)))
    monkeypatch.setattr("pages.relaxations.compute._PATHS_OPERATIONS", 80 * step)
    short = show_of(scene)
    assert "Cut short" in short.notes[-1] and "Cut short" not in str(whole.notes)
    assert "short of its end" in str(short.sentence) and "→ 0" not in str(short.readouts["α"])
    assert short.table["alpha"][-1] > 1e-3 > whole.table["alpha"][-1]
    for bound in short.facts["bounds"].values():
        assert bound == pytest.approx(mx.certify(model).upper_bound)


def test_the_search_after_a_relaxation_does_not_solve_its_program_again(monkeypatch):
    model = model_of(web(60, 400, 3))
    known = mx.certify(model)
    monkeypatch.setattr(polytope.LocalPolytope, "solve", Mock(side_effect=AssertionError))
    found = sought(model, 1e-3, known)
    assert known.value <= found.value <= found.upper_bound <= known.upper_bound


def test_tightening_gives_large_tables_no_more_time_for_their_unshared_features(monkeypatch):
    monkeypatch.setattr(polytope, "minimize", spy := Mock(wraps=polytope.minimize))
    rng = np.random.default_rng(0)
    tables = {(i, (i + 1) % 3, *range(3 + 6 * i, 9 + 6 * i)): -9.0 * np.eye(2) for i in range(3)}
    for scope, table in tables.items():
        tables[scope] = table.reshape(2, 2, *[1] * 6) + rng.random((2,) * 8)
    monkeypatch.setattr(tightening, "time", Mock(process_time=count().__next__))
    for seconds in 10, 4:
        assert mx.tighten(mx.Model.from_factors(tables), seconds=seconds).certificate.optimal
    first, later, *hurried = (call.args[2] for call in spy.call_args_list)
    assert first == 10 and 5 < later < 5.1 and hurried == [4, 3]


@pytest.mark.parametrize(("spent", "allowed"), [(1, 9), (0.25, 36)])
def test_a_busy_machine_gives_a_program_as_much_of_its_processor(monkeypatch, spent, allowed):
    monkeypatch.setattr(highs, "time", Mock(process_time=count(0, spent).__next__))
    monkeypatch.setattr(highs, "_solve", solve := Mock(return_value=(1, None, None)))
    with pytest.raises(mx.InputError, match="limit of 10 seconds"):
        mx.tighten(mx.Model({(0, 1, 2): 1.0}), seconds=10)
    assert solve.call_args.args[3] == pytest.approx(allowed, rel=1e-3)


def test_huge_tables_are_written_a_line_each_and_read_back():
    tables = {(i, "a b"): np.arange(1024.0).reshape((2,) * 10).tolist() for i in range(8)}
    lines = assignment("factors", tables)
    assert lines.count("\n") == 7 and literal_eval(lines.removeprefix("factors = ")) == tables
