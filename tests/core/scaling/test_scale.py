import math

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment, minimize

import maxent_core as mx
from maxent_core.progress import watching

METHODS = ["auto", "newton", "sinkhorn"]


def assert_scales(logs, scaling):
    """Doubly stochastic and of the form D₁AD₂: that determines the scaling."""
    assert scaling.converged
    assert abs(scaling.scaled.sum(axis=0) - 1).max() <= 1.01e-10
    assert abs(scaling.scaled.sum(axis=1) - 1).max() <= 1e-13
    rebuilt = np.exp(logs + scaling.log_row_factors[:, None] + scaling.log_column_factors)
    assert rebuilt == pytest.approx(
        scaling.scaled, abs=1e-14 * (10 + abs(logs[logs > -np.inf]).max())
    )
    factors = scaling.log_row_factors.sum() + scaling.log_column_factors.sum()
    assert scaling.log_capacity == pytest.approx(-factors, rel=1e-12, abs=1e-9)


def cost(kind, rng, size=200):
    if kind == "random":
        return rng.random((size, size))
    sources, targets = rng.random((2, size, 1 if kind == "line" else 2))
    distances = np.linalg.norm(sources[:, None] - targets, axis=2)
    return distances**2 if kind == "squared" else distances


@pytest.mark.parametrize("method", METHODS)
def test_every_method_descends_to_the_capacity(method):
    matrix = np.random.default_rng(0).random((6, 6))

    def f(y):
        return np.log(matrix @ np.exp(y)).sum() - y.sum()

    scaling = mx.scale_matrix(matrix, method)
    assert_scales(np.log(matrix), scaling)
    assert scaling.log_capacity == pytest.approx(minimize(f, np.zeros(6)).fun, abs=1e-8)
    assert np.diff([step.value for step in scaling.steps]).max() < 1e-13
    for k, step in enumerate(scaling.steps):
        assert step.value == pytest.approx(f(step.log_column_factors))
        assert step.value == pytest.approx(scaling.value_at(step.log_column_factors))
        assert step.error == pytest.approx(abs(scaling.matrix_at(k).sum(axis=0) - 1).max())


def test_sinkhorn_takes_the_textbook_steps():
    matrix = np.array([[1.0, 9, 0], [4, 1, 2], [1, 0, 30]])
    scaling = mx.scale_matrix(matrix, "sinkhorn", max_steps=5)
    assert scaling.status is mx.Status.OUT_OF_STEPS
    for step in range(6):
        matrix /= matrix.sum(axis=1, keepdims=True)
        assert scaling.matrix_at(step) == pytest.approx(matrix)
        matrix /= matrix.sum(axis=0)


@pytest.mark.parametrize("kind", ["random", "line", "plane", "squared"])
@pytest.mark.parametrize("temperature", [1, 1e-2, 1e-3, 1e-5])
def test_sharp_kernels(kind, temperature):
    logs = -cost(kind, np.random.default_rng(1), 100) / temperature
    scaling = mx.scale_matrix(logs, log=True)
    assert_scales(logs, scaling)
    best = logs[linear_sum_assignment(logs, maximize=True)].sum()
    assert best - 1e-6 <= scaling.log_capacity <= best + 100 * math.log(100)
    if temperature == 1e-3:  # As plain numbers, some of which underflow to zero.
        plain = mx.scale_matrix(np.exp(logs))
        assert plain.converged
        assert plain.scaled == pytest.approx(scaling.scaled, abs=1e-7)


@pytest.mark.parametrize("size", [1, 2, 3, 5, 10, 30, 200])
def test_entries_from_1e_minus_300_to_1e300(size):
    rng = np.random.default_rng(size)
    for _ in range(2 if size > 30 else 25):
        matrix = 10.0 ** rng.uniform(-300, 300, (size, size))
        assert_scales(np.log(matrix), mx.scale_matrix(matrix))


@pytest.mark.parametrize("method", METHODS)
def test_tiny_entries_do_not_underflow(method):
    scaling = mx.scale_matrix([[1e-300, 2e-300], [2e-300, 1e-300]], method)
    assert scaling.scaled.diagonal() == pytest.approx([1 / 3, 1 / 3], abs=1e-12)


def test_huge_logarithms_with_ties():
    for seed in range(30):
        logs = -cost("line", np.random.default_rng(seed), 30) * 1e8
        assert_scales(logs, mx.scale_matrix(logs, log=True))


def test_triangular_ones_have_the_identity_as_their_limit():
    matrix = np.triu(np.ones((3, 3)))
    scaling = mx.scale_matrix(matrix)
    assert scaling.scaled.tolist() == np.eye(3).tolist()
    assert scaling.log_capacity == pytest.approx(0, abs=1e-14)
    assert (scaling.obstacle.rows, scaling.obstacle.columns) == ((2,), (2,))
    assert "Row 3 is positive only in column 3" in scaling.obstacle.reason
    assert mx.scale_matrix(matrix, "newton").scaled == pytest.approx(np.eye(3), abs=1e-9)
    crawl = mx.scale_matrix(matrix, "sinkhorn")
    assert not crawl.converged and crawl.obstacle and 1e-4 < crawl.error < 1e-2


def test_a_zero_row_or_column_is_named():
    matrix = np.array([[1, 2, 3], [0, 0, 0], [4, 5, 6]])
    with pytest.raises(mx.InputError, match="Row 2 is all zeros"):
        mx.scale_matrix(matrix)
    with pytest.raises(mx.InputError, match="column 2"):
        mx.scale_matrix(matrix.T)


def test_the_arguments_are_left_alone():
    logs = np.array([[0, 0], [-np.inf, 0]])
    mx.scale_matrix(logs, log=True)
    assert logs.tolist() == [[0, 0], [-np.inf, 0]]


def test_a_watcher_can_cancel():
    def cancel(task, fraction):
        raise TimeoutError

    with watching(cancel), pytest.raises(TimeoutError):
        mx.scale_matrix([[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("matrix", "options", "cause"),
    [
        ([[1, 2, 3], [4, 5, 6]], {}, "2 × 3"),
        ([], {}, "not empty"),
        (None, {}, "square"),
        ([[1, 2], [3]], {}, "one length"),
        ([["a"]], {}, "real numbers"),
        ([[1j]], {}, "real numbers"),
        ([[10**400]], {}, "real numbers"),
        ([[1, -2], [3, 4]], {}, "row 1, column 2 is -2"),
        ([[1, 2], [math.nan, 4]], {}, "row 2, column 1 is nan"),
        ([[math.inf]], {}, "finite"),
        ([[math.inf]], {"log": True}, "Logarithms"),
        (np.broadcast_to(1, (10**5, 10**5)), {}, "above the limit"),
        ([[1]], {"method": "fast"}, "method"),
        ([[1]], {"tol": math.nan}, "tolerance"),
        ([[1]], {"max_steps": 10**9}, "above the limit"),
    ],
)
def test_bad_input(matrix, options, cause):
    with pytest.raises(mx.InputError, match=cause):
        mx.scale_matrix(matrix, **options)


def test_a_failed_factorization_gives_no_step(monkeypatch):
    """LAPACK hands back the gradient, which would pass for a step."""
    monkeypatch.setattr("maxent_core.scaling.potential.lapack.dposv", lambda a, b, **_: (a, b, 1))
    run = mx.scale_matrix([[4, 1], [1, 1]], "newton")
    assert run.status is mx.Status.STALLED and len(run.steps) == 1
