import itertools
import re

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import rel_entr, softmax

import maxent_core as mx
from pages.common.runtime.formats import presets
from pages.common.scene.drawing import Drawing, Edge, File, Node
from pages.common.scene.graphs import generate
from pages.schedules.compute.projections import projections
from tests.pages.checks import at_step, check_show, played

EDGE = presets("schedules")["Iterative scaling on one edge"]
GRAPHS = [[(0, 1)], [(0, 1), (1, 2), (0, 2)], [(0, 1), (1, 2), (2, 3)], [(0, 1, 2), (2, 3)]]


def states(scope):
    return [dict(zip(scope, x, strict=True)) for x in itertools.product([0, 1], repeat=len(scope))]


def parts(scope):
    return [p for size in range(len(scope)) for p in itertools.combinations(scope, size + 1)]


def features(scope):
    return np.array([[all(x[v] for v in part) for x in states(scope)] for part in parts(scope)])


def tables(run, step, scopes):
    """Each table's probabilities, from its marginals."""
    found = []
    for scope in scopes:
        marginals = [run.marginals[step, run.copies(part)[scope]] for part in parts(scope)]
        matrix = np.vstack([np.ones(2 ** len(scope)), features(scope)])
        found.append(np.linalg.solve(matrix, [1, *marginals]))
    return found


def nearest_agreeing(before, scopes, sets):
    """The tables of least relative entropy to `before` that agree on `sets`, by SLSQP."""
    cuts = np.cumsum([len(table) for table in before])[:-1]

    def constraints(flat):
        now = dict(zip(scopes, np.split(flat, cuts), strict=True))
        found = [table.sum() - 1 for table in now.values()]
        for shared in sets:
            holders = [scope for scope in scopes if set(shared) <= set(scope)]
            for part in parts(shared):
                values = [features(s)[parts(s).index(part)] @ now[s] for s in holders]
                found += np.diff(values).tolist()
        return np.array(found)

    start = np.concatenate(before)
    offset = constraints(0 * start)
    matrix = np.array([constraints(unit) - offset for unit in np.eye(len(start))]).T
    return minimize(
        lambda flat: (rel_entr(flat, start).sum(), np.log(flat / start) + 1),
        start,
        jac=True,
        method="SLSQP",
        bounds=[(1e-9, 1)] * len(start),
        constraints={"type": "eq", "fun": lambda x: matrix @ x + offset, "jac": lambda _: matrix},
        tol=1e-14,
    )


@pytest.mark.parametrize("edges", GRAPHS)
def test_each_step_is_the_solver_s_own_and_a_true_projection(edges):
    rng = np.random.default_rng(len(edges))
    scopes = sorted({part for edge in edges for part in parts(edge)})
    theta = dict(zip(scopes, rng.normal(0, 1.5, len(scopes)), strict=True))
    model, alpha = mx.Model(theta), 0.8
    entropy = mx.edgewise_entropy(model)
    run = projections(model, entropy, alpha)
    for scope, table in zip(scopes, tables(run, 0, scopes), strict=True):
        shares = [theta[p] / sum(set(p) <= set(s) for s in scopes) for p in parts(scope)]
        assert table == pytest.approx(softmax(shares @ features(scope) / alpha))
    for step in range(1, 5):
        best = nearest_agreeing(tables(run, step - 1, scopes), scopes, run.sets[step])
        assert np.concatenate(tables(run, step, scopes)) == pytest.approx(best.x, abs=1e-5)
        assert run.moved[step] == pytest.approx(best.fun, abs=1e-9)
    assert -np.diff(run.remaining) == pytest.approx(run.moved[1:], abs=1e-10)  # Pythagoras
    assert run.disagreements[-1] < 1e-4 and run.remaining[-1] < 1e-6
    for sweeps in 1, 2:
        path = mx.regularized_path(model, entropy, [alpha], solver="scaling", max_work=sweeps)
        last = run.marginals[run.sweeps == sweeps][-1:]
        assert entropy.averaged(last) == pytest.approx(path.moments, abs=1e-12)


def test_the_point_lands_on_each_line_in_turn_and_at_last_at_right_angles():
    show = played(EDGE)
    data = at_step(show["panels"]["constraints"]["data"], show["steps"] - 1)
    *lines, points = (np.column_stack([trace["x"], trace["y"]]) for trace in data[:3])
    for step in range(1, 6):
        along = lines[(step - 1) % 2][1] / np.linalg.norm(lines[(step - 1) % 2][1])
        assert points[step] == pytest.approx(along * (along @ points[step]), abs=2e-5)
        assert f"tables agree on {'ba'[step % 2]}." in at_step(show["sentence"], step)
    move = points[step] - points[step - 1]
    assert abs(along @ move) < 0.02 * np.linalg.norm(move)


def test_the_sentence_gives_the_largest_difference_between_bars():
    show = played(EDGE)
    for step in range(3):
        rest, fresh = at_step(show["panels"]["tables"]["data"][:2], step)
        bars = np.fmax(*np.array([rest["y"], fresh["y"]], dtype=float)).reshape(2, 2)
        said = float(re.search(r"([\d.]+)\.$", at_step(show["sentence"], step))[1])
        assert said == pytest.approx(np.ptp(bars, axis=1).max(), rel=5e-3)


def test_a_step_that_is_no_projection_or_a_run_that_falls_short_says_so():
    cold = played(EDGE.replace(temperature=0.001))
    assert "only part of the way" in at_step(cold["sentence"], 1)
    assert "still disagree" in cold["notes"][0]
    lone = EDGE.replace(drawing=Drawing((Node("a", 0, 0, 1), Node("b", 1, 1, 1))))
    assert "nothing to agree on" in check_show(lone)["notes"][0]


@pytest.mark.parametrize(
    "drawing",
    [
        Drawing((Node("<b>", 0, 0, 0), Node("b", 1, 1, 0)), (Edge((0, 1), 0),)),
        Drawing(generate("path", 4).nodes, (Edge((0, 1, 2)),)),
        Drawing(file=File("parity.uai", "MARKOV 3 2 2 2 1 3 0 1 2 8 0 1 2 0 3 0 0 1")),
        generate("grid", 4, meaning="ising"),
        generate("complete", 16),
    ],
)
def test_any_drawing_with_an_edge_gets_a_picture(drawing):
    last = check_show(EDGE.replace(drawing=drawing, entropy="exact"))
    assert last["panels"] and "<b>" not in str(last["panels"]["tables"]["layout"])
