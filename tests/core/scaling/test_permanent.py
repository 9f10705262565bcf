import itertools
import math

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

import maxent_core as mx


def random_matrix(seed):
    """Dense or sparse, with even or very uneven entries."""
    rng = np.random.default_rng(seed)
    shape = (rng.integers(1, 8),) * 2
    span = rng.choice([0, 1, 10, 300])
    return 10.0 ** rng.uniform(-span, span, shape) * (rng.random(shape) < rng.choice([0.4, 0.7, 1]))


def matchings(matrix):
    orders = np.array(list(itertools.permutations(range(len(matrix)))))
    return orders[(matrix[np.arange(len(matrix)), orders] > 0).all(axis=1)]


def enumerated(matrix):
    terms = np.log(matrix[np.arange(len(matrix)), matchings(matrix)]).sum(axis=1)
    return logsumexp(terms) if len(terms) else -math.inf


@pytest.mark.parametrize("seed", range(200))
def test_the_permanent_lies_between_its_bounds(seed):
    matrix = random_matrix(seed)
    exact, bounds = enumerated(matrix), mx.permanent_bounds(matrix)
    assert mx.log_permanent(matrix) == pytest.approx(exact, rel=1e-13, abs=1e-11)
    chain = [bounds.log_van_der_waerden, bounds.log_sparse, exact, bounds.log_capacity]
    assert bounds.converged
    assert all(low <= high + 1e-8 for low, high in itertools.pairwise(chain))


@pytest.mark.parametrize("seed", range(200))
def test_obstacles_are_true_certificates(seed):
    matrix = random_matrix(seed)
    used = np.zeros(matrix.shape, dtype=bool)
    used[np.arange(len(matrix)), matchings(matrix)] = True
    try:
        obstacle = mx.scale_matrix(matrix).obstacle
    except mx.NoMatchingError as error:
        obstacle = error.obstacle
    assert (obstacle is None) == (used.any() and (used == (matrix > 0)).all())
    if obstacle:
        assert (obstacle.vanishing == (matrix > 0) & ~used).all()
        assert set(matrix[list(obstacle.rows)].nonzero()[1]) == set(obstacle.columns)
        assert np.sign(len(obstacle.rows) - len(obstacle.columns)) == (not used.any())


@pytest.mark.parametrize("size", [1, 2, 3, 7, 13, 20])
def test_the_uniform_matrix_meets_the_lower_bound(size):
    tens = np.full((size, size), 10)
    exact = math.log(math.factorial(size) * 10**size)
    assert mx.log_permanent(tens) == pytest.approx(exact, rel=1e-14)
    assert mx.permanent_bounds(tens).log_van_der_waerden == pytest.approx(exact, rel=1e-14)


def test_derangements_and_logarithms():
    logs = np.where(np.eye(15), -np.inf, 1e4)
    count = round(math.factorial(15) / math.e)
    assert mx.log_permanent(logs, log=True) == pytest.approx(15e4 + math.log(count), abs=1e-9)


def test_schrijver_on_the_heawood_graph():
    fano = sum(np.roll(np.eye(7), shift, axis=1) for shift in (0, 1, 3))
    bounds = mx.permanent_bounds(fano)
    assert math.exp(mx.log_permanent(fano)) == pytest.approx(24)
    assert bounds.degree == 3
    assert math.exp(bounds.log_schrijver) == pytest.approx((4 / 3) ** 7)
    assert math.exp(bounds.log_sparse) == pytest.approx(3**7 * (4 / 9) ** 5 / 2)
    assert mx.permanent_bounds(fano / 3).log_schrijver is None
    assert mx.permanent_bounds([[1, 1], [0, 1]]).log_schrijver is None


@pytest.mark.parametrize("seed", range(120))
def test_each_link_of_the_chain_holds(seed):
    matrix = random_matrix(seed)
    if not len(matchings(matrix)):
        with pytest.raises(mx.NoMatchingError):
            mx.gurvits_chain(matrix)
        return
    chain = mx.gurvits_chain(matrix)
    assert all(link.converged for link in chain)
    assert chain[0].log_capacity == pytest.approx(mx.scale_matrix(matrix).log_capacity, abs=1e-8)
    assert chain[-1].log_capacity == pytest.approx(enumerated(matrix), abs=1e-8)
    for link, after in itertools.pairwise(chain):
        assert link.factor <= link.sparse_factor + 1e-15
        assert math.log(link.sparse_factor) - 1e-8 <= after.log_capacity - link.log_capacity <= 1e-8


def test_the_polynomials_are_the_derivatives():
    rng = np.random.default_rng(0)
    matrix = rng.random((4, 4))
    for link in mx.gurvits_chain(matrix)[:-1]:
        k = link.variables

        def log_q(y, k=k):
            repeated = np.tile(matrix[:, :k] @ np.exp(y), (k, 1)).T
            return enumerated(np.hstack([repeated, matrix[:, k:]])) - math.lgamma(k + 1)

        y = rng.normal(size=k)
        assert logsumexp(link.log_coefficients + link.exponents @ y) == pytest.approx(log_q(y))
        lowest = minimize(lambda y: log_q(y) - y.sum(), np.zeros(k)).fun
        assert link.log_capacity == pytest.approx(lowest, abs=1e-7)


def test_the_uniform_chain_is_tight():
    chain = mx.gurvits_chain(np.full((3, 3), 1 / 3))
    assert np.exp([link.log_capacity for link in chain]) == pytest.approx([1, 4 / 9, 2 / 9, 2 / 9])
    assert [link.factor for link in chain] == pytest.approx([4 / 9, 1 / 2, 1, 1])


@pytest.mark.parametrize(("job", "size"), [(mx.log_permanent, 25), (mx.gurvits_chain, 10)])
def test_limits(job, size):
    with pytest.raises(mx.InputError, match="above the limit"):
        job(np.ones((size, size)))
