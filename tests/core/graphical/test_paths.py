from unittest.mock import Mock

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog

import maxent_core as mx
from maxent_core.graphical.inner import cost, system
from maxent_core.progress import watching
from tests.core.graphical import cases
from tests.core.graphical.cases import ANSWERS, KINDS, TRIANGLE, edge, spin_glass

COOLING = np.geomspace(10, 1e-6, 22)


def both(model, entropy, alphas, start=None, **options):
    return (
        mx.regularized_path(model, entropy, alphas, start, **options),
        mx.proximal_path(model, entropy, mx.equivalent_betas(alphas), start, **options),
    )


def distance(first, second):
    return abs(first.moments - second.moments).max(axis=1)


@pytest.mark.parametrize("case", ANSWERS, ids=lambda case: case["name"])
def test_known_answers(case):
    model, entropy = cases.known_case(case)
    assert model.features == [tuple(feature) for feature in case["features"]]
    assert entropy.lp_value() == pytest.approx(case["relaxation_value"], abs=1e-9)
    for path in both(model, entropy, case["alphas"], case["start"]):
        assert path.converged
        assert abs(path.moments - case["moments"]).max() < 1e-9
        assert path.values == pytest.approx(np.array(case["moments"]) @ model.theta)
        assert (path.bounds >= case["relaxation_value"] - 1e-9).all()
        found = mx.certify(model, path)
        assert found.upper_bound == pytest.approx(case["relaxation_value"], abs=1e-9)
        assert found.value == pytest.approx(case["map_value"])
        assert found.optimal == (case["relaxation_value"] == case["map_value"])


@pytest.mark.parametrize("seed", range(150))
def test_the_methods_agree_and_end_at_the_lp_optimum(seed):
    rng = np.random.default_rng(seed)
    model = cases.random_model(rng, zeros=seed % 3 == 0, ties=seed % 4 == 0, many=seed >= 90)
    entropy = cases.random_entropy(rng, model, KINDS[seed % 5])
    start = cases.interior_point(rng, model) if seed % 2 else None
    alphas = np.array([*np.sort(10 ** rng.uniform(-6, 1, 12))[::-1], 1e-6])
    regularized, proximal = both(model, entropy, alphas, start)
    assert regularized.converged and proximal.converged
    assert (distance(regularized, proximal) < np.where(alphas >= 1e-3, 1e-9, 1e-6)).all()
    if start is not None:
        assert abs(proximal.start - start).max() < 1e-10
    lp = entropy.lp_value()
    assert lp >= cases.best_score(model) - 1e-9
    assert proximal.values[-1] == pytest.approx(lp, abs=1e-4)
    assert lp - 1e-9 <= proximal.bounds[-1] < lp + 1e-3


@pytest.mark.parametrize("seed", range(20))
def test_exact_entropy_gives_the_gibbs_distribution(seed):
    rng = np.random.default_rng(seed)
    model = cases.random_model(rng, zeros=seed % 2, many=seed >= 12)
    entropy = mx.exact_entropy(model)
    log_z, _ = cases.gibbs(model, model.theta)
    assert mx.log_partition(model) == pytest.approx(log_z + model.constant, abs=1e-12)
    tilt = rng.normal(scale=0.5, size=len(model.theta))
    for path in both(model, entropy, [2, 0.5, 0.01], cases.gibbs(model, tilt)[1]):
        expected = [cases.gibbs(model, tilt + model.theta / alpha)[1] for alpha in path.alphas]
        assert abs(path.moments - expected).max() < 1e-9


def test_a_chordal_region_twice_is_the_exact_entropy_twice():
    model = spin_glass(nx.grid_2d_graph(3, 4), 0)
    twice = mx.chordal_entropy(model, [model.features, model.features], [1.5, 0.5])
    exact = mx.regularized_path(model, mx.exact_entropy(model), [4, 1])
    assert distance(mx.regularized_path(model, twice, [2, 0.5]), exact).max() < 1e-10


@pytest.mark.parametrize("build", [mx.edgewise_entropy, mx.tree_entropy])
def test_one_jump_lands_on_the_path(build):
    model = spin_glass(nx.grid_2d_graph(10, 10), 1, field=0.5)
    entropy = build(model)
    slow = mx.regularized_path(model, entropy, np.geomspace(10, 1e-4, 30))
    for jump in both(model, entropy, [1e-4]):
        assert jump.converged and distance(jump, slow)[-1] < 1e-8


def test_a_wide_band_goes_to_the_sparse_solver(monkeypatch):
    monkeypatch.setattr(system, "splu", factorize := Mock(wraps=system.splu))
    model = spin_glass(nx.wheel_graph(1500), 0)
    regularized, proximal = both(model, mx.edgewise_entropy(model), [1, 0.3])
    assert factorize.call_count > 10
    assert regularized.converged and distance(regularized, proximal).max() < 1e-9


@pytest.mark.parametrize("seed", range(6))
def test_the_predicted_fill_is_that_of_a_cholesky_factor(seed):
    graph = nx.gnm_random_graph(60, 40 + 25 * seed, seed)
    matrix = nx.laplacian_matrix(graph).toarray() + np.eye(60)
    order = np.argsort(ranks := np.random.default_rng(seed).permutation(60))
    filled = np.linalg.cholesky(matrix[order][:, order]) != 0
    assert system._heights(sparse.csc_array(matrix), ranks).tolist() == filled.sum(axis=0).tolist()


def test_a_large_hyperedge_is_solved_as_by_iterative_scaling():
    rng = np.random.default_rng(0)
    model = mx.Model.from_factors({(0, 1, 2): rng.normal(size=(5, 5, 4)), (2, 3): np.eye(4)})
    entropy = mx.edgewise_entropy(model)
    scaled = mx.regularized_path(model, entropy, [2, 0.5], solver="scaling")
    for path in both(model, entropy, [2, 0.5, 1e-3]):
        assert path.converged and abs(path.moments[:2] - scaled.moments).max() < 1e-9


def test_the_end_agrees_with_an_lp_written_out_by_hand():
    model = spin_glass(nx.petersen_graph(), 3, field=0.3)
    unit = np.eye(len(model.features))
    edges = [(unit[f[0]], unit[f[1]], unit[i]) for i, f in enumerate(model.features) if len(f) == 2]
    rows = [row for u, v, uv in edges for row in (uv - u, uv - v, u + v - uv)]
    lp = model.constant - linprog(-model.theta, rows, [0, 0, 1] * len(edges), bounds=(0, 1)).fun
    for entropy in mx.edgewise_entropy(model), mx.tree_entropy(model):
        assert entropy.lp_value() == pytest.approx(lp)
        assert mx.regularized_path(model, entropy, [1e-6]).values[0] == pytest.approx(lp, abs=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_a_restart_continues_along_the_same_path(kind):
    rng = np.random.default_rng(5)
    model = cases.random_model(rng)
    entropy = cases.random_entropy(rng, model, kind)
    whole = mx.proximal_path(model, entropy, [3, 2, 1, 4, 0.1])
    rest = mx.proximal_path(model, entropy, [1, 4, 0.1], whole.moments[1])
    assert abs(rest.moments - whole.moments[2:]).max() < 1e-9


@pytest.mark.parametrize("seed", range(25))
def test_iterative_scaling_agrees_with_newton(seed):
    rng = np.random.default_rng(seed)
    model = cases.random_model(rng, zeros=seed % 3 == 0, many=seed >= 15)
    entropy = cases.random_entropy(rng, model, KINDS[seed % 5])
    newton = mx.regularized_path(model, entropy, [4, 2, 1])
    for path in both(model, entropy, [4, 2, 1], solver="scaling"):
        assert path.converged and distance(path, newton).max() < 1e-8


class Descent:
    """A user's inner solver. Its `drift` breaks the constraint on the multipliers."""

    def __init__(self, rate, drift=0.0):
        self.rate, self.drift = rate, drift

    def minimize(self, dual, x, tol, max_work):
        for _ in range(150):
            x = x - self.rate * dual(x).gradient + self.drift
        return dual(x), 150


def test_a_users_solver_is_used_and_checked():
    model = edge(1, 0.5, -2)
    entropy = mx.edgewise_entropy(model)
    newton = mx.regularized_path(model, entropy, [2, 1])
    for path in both(model, entropy, [2, 1], solver=Descent(2, drift=0.1)):
        assert path.converged and path.work.tolist() == [150, 150]
        assert distance(path, newton).max() < 1e-9
    idle = mx.regularized_path(model, entropy, [1], solver=Descent(0))
    assert idle.statuses == (mx.Status.STALLED,)


def test_better_guesses_cost_less_and_change_nothing():
    model = spin_glass(nx.grid_2d_graph(4, 4), 2, field=0.5)
    entropy, alphas = mx.edgewise_entropy(model), np.geomspace(5, 0.05, 40)
    cold, warm, extrapolated = (
        both(model, entropy, alphas, guess=guess) for guess in ("cold", "warm", "extrapolated")
    )
    assert cold[0].work.sum() > warm[0].work.sum() > extrapolated[0].work.sum()
    assert cold[1].work.sum() > warm[1].work.sum() >= extrapolated[1].work.sum()
    assert all(distance(path, cold[0]).max() < 1e-9 for path in (*cold, *warm, *extrapolated))


@pytest.mark.parametrize("seed", range(12))
def test_the_curved_guess_changes_nothing_on_uneven_schedules(seed):
    rng = np.random.default_rng(seed)
    model = cases.random_model(rng, zeros=seed % 3 == 0, ties=seed % 4 == 0, many=seed >= 8)
    entropy = cases.random_entropy(rng, model, KINDS[1 + seed % 4])
    betas = 10 ** rng.choice([-2.0, 0, 0.5, 4, 12, 200], 40) * 0.9 ** np.arange(40)
    straight = mx.proximal_path(model, entropy, betas, guess="extrapolated")
    for path in (
        mx.proximal_path(model, entropy, betas),
        mx.regularized_path(model, entropy, straight.alphas),
    ):
        assert path.converged and distance(path, straight).max() < 1e-9


def test_the_curved_guess_does_not_feed_on_wandering_parameters():
    rng, graph = np.random.default_rng(1), nx.grid_2d_graph(6, 6)
    nx.set_edge_attributes(graph, {edge: rng.normal() for edge in graph.edges}, "weight")
    model = mx.potts_model(graph, 6, field=rng.normal(size=(36, 6)))
    for path in both(model, mx.edgewise_entropy(model), np.geomspace(10, 1e-5, 30)):
        assert path.converged and path.work.sum() < 150


def test_the_curved_guess_needs_fewer_factorizations(monkeypatch):
    monkeypatch.setattr(system, "dpbtrf", factorize := Mock(wraps=system.dpbtrf))
    model, alphas = spin_glass(nx.grid_2d_graph(5, 5), 7), np.geomspace(10, 1e-3, 50)
    straight = mx.regularized_path(model, mx.edgewise_entropy(model), alphas, guess="extrapolated")
    assert factorize.call_count == straight.work.sum()
    factorize.reset_mock()
    mx.regularized_path(model, mx.edgewise_entropy(model), alphas)
    assert 0 < factorize.call_count < 0.75 * straight.work.sum()


@pytest.mark.parametrize("guess", ["cold", "warm", "extrapolated", "curved"])
def test_capped_sweeps_part_the_methods_and_say_so(guess):
    model = spin_glass(nx.complete_graph(5), 2)
    entropy = mx.edgewise_entropy(model)
    paths = both(model, entropy, 1 / np.arange(1, 20), solver="scaling", max_work=1, guess=guess)
    assert distance(*paths).max() > 5e-3
    for path in paths:
        assert not path.converged and mx.Status.OUT_OF_STEPS in path.statuses
        assert path.work.max() == 1
        assert (path.bounds >= entropy.lp_value() - 1e-9).all()


def test_a_cap_is_still_named_as_the_cause_when_cold():
    model = spin_glass(nx.complete_graph(5), 2)
    path = mx.proximal_path(model, mx.edgewise_entropy(model), 0.7 ** np.arange(1, 121), max_work=1)
    assert set(path.statuses) == {mx.Status.OUT_OF_STEPS}


def test_temperatures_may_rise_and_repeat():
    model = spin_glass(nx.complete_graph(4), 0)
    path = mx.regularized_path(model, mx.edgewise_entropy(model), [1, 1e-3, 1e-3, 1])
    assert path.converged and abs(path.moments - path.moments[::-1]).max() < 1e-9


@pytest.mark.parametrize("build", [mx.exact_entropy, mx.edgewise_entropy, mx.tree_entropy])
@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_extreme_temperatures_reach_both_ends(build, scale):
    model = mx.Model(dict(zip(TRIANGLE.features, scale * TRIANGLE.theta, strict=True)))
    entropy = build(model)
    for path in both(model, entropy, [1e300, scale, 1e-30, 1e-300]):
        assert path.converged
        assert path.moments[0] == pytest.approx([0.5] * 3 + [0.25] * 3)
        assert path.moments[-1] == pytest.approx([0.5] * 3 + [entropy.exact / 6] * 3, abs=1e-6)
        assert path.bounds[-1] / scale == pytest.approx(2 if entropy.exact else 3)


@pytest.mark.parametrize("build", [mx.exact_entropy, mx.edgewise_entropy])
def test_a_step_that_rounding_may_have_moved_is_not_called_converged(build):
    model = edge(1e12, 1e12 + 1, -3e12)
    warm, blurred = mx.regularized_path(model, build(model), [1e6, 0.7]).statuses
    assert (warm, blurred) == (mx.Status.CONVERGED, mx.Status.STALLED)


@pytest.mark.parametrize("build", [mx.exact_entropy, mx.edgewise_entropy])
@pytest.mark.parametrize(
    ("theta", "end"),
    [
        ((1e14, 30, -1e14), (1, 0, 0)),
        ((3e3, 1e-3, -1), (1, 0, 0)),
        ((3e3, 1e-3, 0), (1, 1, 1)),
        ((-1e15, 1e-3, 1), (0, 1, 0)),
        ((1, 1 + 1e-10, -2), (0, 1, 0)),
    ],
)
def test_uneven_weights_and_near_ties_are_followed_to_their_end(build, theta, end):
    model = edge(*theta)
    for path in both(model, build(model), [1, 1e-6, 1e-20]):
        assert path.converged and path.moments[-1] == pytest.approx(end, abs=1e-9)


@pytest.mark.parametrize("guess", ["cold", "warm", "extrapolated"])
def test_a_closed_gap_stays_closed(guess):
    model, alphas = edge(1, 1, -2), mx.equivalent_alphas(0.7 ** np.arange(1, 121))
    for path in both(model, mx.edgewise_entropy(model), alphas, guess=guess):
        assert path.converged and abs(path.values[12:] - 1).max() < 1e-10
        assert abs(path.moments[12:] - [0.5, 0.5, 0]).max() < 1e-10
        assert abs(path.gaps[-1]) < 1e-10
        assert path.entropies[12:] == pytest.approx(3 * np.log(2))


@pytest.mark.parametrize("seed", range(90))
def test_every_claim_of_a_long_cold_path(seed):
    rng = np.random.default_rng(seed)
    model = cases.random_model(rng, zeros=seed % 7 == 0, ties=seed % 4 > 0, many=seed >= 60)
    sizes = rng.choice([[1], [0.1], [1e-3, 3e3]][seed % 3], len(model.theta))
    model = model.with_theta(sizes * model.theta, constant=1)
    entropy = cases.random_entropy(rng, model, KINDS[seed % 5])
    start = cases.interior_point(rng, model) if rng.random() < 0.3 else None
    guess = str(rng.choice(["cold", "warm", "extrapolated", "curved"]))
    paths = both(model, entropy, mx.equivalent_alphas(0.7 ** np.arange(120)), start, guess=guess)
    best, scale = cases.best_score(model), abs(model.theta).max()
    lp = best if entropy.exact else entropy.lp_value()
    assert distance(*paths).max() < (1e-6 if seed % 3 == 2 else 1e-9)
    for path in paths:
        assert path.converged and path.residuals.max() <= 1e-11
        assert path.bounds.min() >= max(lp, best) - 1e-12 * scale
        assert np.diff(path.values).min() >= -1e-9 * scale
        assert path.values[-1] == pytest.approx(lp, rel=0, abs=1e-9 * scale)
        assert abs(path.gaps[-1]) <= 1e-9 * scale
        assert min(model.table(scope, path.moments[-1]).min() for scope in model.hyperedges) > -1e-9
    if entropy.exact and start is None:
        points = cases.vertices(model)
        optimal = points[points @ model.theta + 1 > best - 1e-13 * scale]
        assert paths[1].moments[-1] == pytest.approx(optimal.mean(axis=0), abs=1e-6)


@pytest.mark.parametrize(("unit", "penalty"), [(1e-9, 1e15), (1e-5, 1e15)])
def test_a_penalty_that_is_never_paid_does_not_end_a_path_early(unit, penalty):
    weights = {(0,): unit, (1,): -unit, (2,): 2 * unit, (1, 2): 3 * unit, (0, 2): -unit}
    hard = mx.Model(weights, forbidden=[{0: 1, 1: 1}])
    soft = mx.Model(weights | {(0, 1): -penalty})
    alphas = unit * np.array([10, 1, 0.1])
    found, wanted = (mx.regularized_path(m, mx.edgewise_entropy(m), alphas) for m in (soft, hard))
    assert found.converged and abs(found.moments - wanted.moments).max() < 1e-9


def test_the_lesson_numbers():
    model = edge(1, 0.5, -2)
    path = mx.regularized_path(model, mx.exact_entropy(model), [1])
    assert path.start == pytest.approx([0.5, 0.5, 0.25])
    assert path.moments[0] == pytest.approx([0.5566, 0.3775, 0.1015], abs=5e-5)
    alphas = np.array([1.001, 0.999]) / np.log(2)
    inside, outside = mx.regularized_path(TRIANGLE, mx.edgewise_entropy(TRIANGLE), alphas).moments
    assert mx.most_violated_cycle(TRIANGLE, inside) is None
    assert mx.most_violated_cycle(TRIANGLE, outside).violation > 0


def test_correction_a_summable_schedule_stalls():
    model = edge(1, 0.5, -2)
    entropy = mx.exact_entropy(model)
    stalled = mx.proximal_path(model, entropy, 2.0 ** np.arange(1, 60))
    assert stalled.moments[-1] == pytest.approx(cases.gibbs(model, model.theta)[1])


def test_correction_with_ties_the_barrier_changes_the_end():
    model = edge(0, 0, -1)
    for build, end in (mx.exact_entropy, 1 / 3), (mx.edgewise_entropy, (3 - 5**0.5) / 2):
        path = mx.regularized_path(model, build(model), [1e-3])
        assert path.moments[0] == pytest.approx([end, end, 0])


def test_correction_with_ties_the_end_is_no_assignment():
    model = edge(1, 1, -2)
    path = mx.regularized_path(model, mx.edgewise_entropy(model), [1e-3])
    assert path.moments[0] == pytest.approx([0.5, 0.5, 0])
    found = mx.certify(model, path)
    assert found.optimal and found.assignment in ({0: 1, 1: 0}, {0: 0, 1: 1})


@pytest.mark.parametrize(
    ("build", "start", "message"),
    [
        (mx.edgewise_entropy, [0.5] * 3 + [0.6, 0.25, 0.25], r"\{0, 1\} the probability -0.1"),
        (mx.edgewise_entropy, [0.5] * 3 + [0.25, 0.25, 0], r"\{1, 2\} the probability 0"),
        (mx.exact_entropy, [0.5] * 3 + [0.1] * 3, "outside"),
        (mx.exact_entropy, [0.5] * 3 + [1 / 6] * 3, "boundary"),
        (lambda m: mx.block_entropy(m, [(0, 1, 2), (0,)]), [0.5] * 3 + [0.1] * 3, "outside"),
        (mx.exact_entropy, [0.5] * 3, "Expected 6"),
        (mx.exact_entropy, [np.nan] * 6, "finite"),
    ],
)
def test_a_bad_start_is_refused(build, start, message):
    with pytest.raises(mx.InputError, match=message):
        mx.proximal_path(TRIANGLE, build(TRIANGLE), [1], start)


@pytest.mark.parametrize(
    "options",
    [
        *({"alphas": a} for a in ([], [0], [-1], [np.inf], [np.nan], "1", [[1]], 1, [1] * 10_001)),
        *({"max_work": cap} for cap in (0, 1.5, "3", 10**9)),
        {"guess": "hot"},
        {"solver": None},
        {"tol": 0},
        {"entropy": mx.exact_entropy},
        {"model": edge(1, 1, 1)},
        {"model": {}},
    ],
)
def test_bad_options_are_refused(options):
    good = {"model": TRIANGLE, "entropy": mx.edgewise_entropy(TRIANGLE), "alphas": [1]}
    with pytest.raises(mx.InputError):
        mx.regularized_path(**good | options)


def test_one_entropy_serves_any_weights_on_its_graph():
    turned = edge(-1, 2, 0.5)
    entropy = mx.edgewise_entropy(edge(1, 1, 1))
    own = mx.regularized_path(turned, mx.edgewise_entropy(turned), [1, 0.1])
    assert distance(mx.regularized_path(turned, entropy, [1, 0.1]), own).max() == 0


def test_progress_is_reported():
    fractions = []
    with watching(lambda _, fraction: fractions.append(fraction)):
        mx.proximal_path(TRIANGLE, mx.edgewise_entropy(TRIANGLE), [1] * 10)
    assert fractions == sorted(fractions) and fractions[-1] == 0.9


def test_a_100_by_100_grid():
    model = spin_glass(nx.grid_2d_graph(100, 100), 0)
    with pytest.raises(mx.InputError, match="too wide"):
        mx.exact_entropy(model)
    regularized, proximal = both(model, mx.edgewise_entropy(model), [2, 1, 0.5])
    assert regularized.converged and distance(regularized, proximal).max() < 1e-9


@pytest.mark.parametrize("seed", range(4))
def test_a_long_cold_proximal_step_from_a_cold_iterate(seed):
    model = spin_glass(nx.gnm_random_graph(20, 45, seed), seed, field=0.1)
    regularized, proximal = both(model, mx.tree_entropy(model), [1e-4, 1e-6], guess="cold")
    assert proximal.converged and distance(regularized, proximal).max() < 1e-6


def test_entropies_are_those_of_the_tables():
    model = mx.Model({(0,): 1.0, (1,): 0.5, (0, 1): -2.0})
    for make, scopes in (mx.exact_entropy, [(0, 1)]), (mx.edgewise_entropy, model.scopes):
        path = mx.regularized_path(model, make(model), [3, 1, 0.3])
        tables = [np.concatenate([model.table(s, m) for s in scopes]) for m in path.moments]
        assert np.allclose(path.entropies, [-table @ np.log(table) for table in tables])
        assert np.array_equal(path.moments_from_start, [path.start, *path.moments])
        assert path.alphas_from_start.tolist() == [np.inf, 3, 1, 0.3]


def test_a_path_too_long_for_a_page_is_begun_in_python():
    model = spin_glass(nx.grid_2d_graph(14, 14), 0)
    entropy, alphas = mx.exact_entropy(model), np.geomspace(10, 0.1, 1_000)
    assert cost.operations(entropy, len(alphas)) > 40e9
    with pytest.raises(KeyboardInterrupt), watching(Mock(side_effect=KeyboardInterrupt)):
        mx.regularized_path(model, entropy, alphas)
