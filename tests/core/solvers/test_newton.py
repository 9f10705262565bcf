from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import logsumexp, softmax

from maxent_core.solvers.newton import DenseExpansion, newton
from maxent_core.status import Status

TARGET = np.array([0.5, 0.3, 0.2])


def fit(target, spoil=lambda step, damping: step):
    """ln Σ exp(x) − target·x, whose Hessian is singular everywhere."""

    def expand(x):
        p = softmax(x)
        hessian, gradient = np.diag(p) - np.outer(p, p), p - target

        def solve(damping):
            step = np.linalg.solve(hessian + max(damping, 1e-15) * np.eye(len(x)), gradient)
            return spoil(step, damping)

        return SimpleNamespace(value=logsumexp(x) - target @ x, gradient=gradient, solve=solve)

    return expand


@pytest.mark.parametrize(("scale", "steps"), [(0, 5), (30, 20), (1000, 40)])
def test_converges_from_far_away(scale, steps):
    run = newton(fit(TARGET), scale * np.array([-1.0, 0.3, 1.0]), 1e-12)
    assert run.status is Status.CONVERGED and run.steps <= steps
    assert softmax(run.point) == pytest.approx(TARGET, abs=1e-12)


def test_stops_on_the_residual_when_the_optimum_is_at_infinity():
    run = newton(fit(np.array([0.6, 0.4, 0.0])), np.zeros(3), 1e-10)
    assert run.status is Status.CONVERGED and softmax(run.point)[2] <= 1e-10


def test_records_every_iterate_and_says_when_it_ran_out():
    values = []
    run = newton(fit(TARGET), np.zeros(3), 1e-14, 2, lambda _, here: values.append(here.value))
    assert run.status is Status.OUT_OF_STEPS and run.steps == 2
    assert len(values) == 3 and values == sorted(values, reverse=True)


def test_an_impossible_tolerance_ends_soon():
    run = newton(fit(TARGET), np.full(3, 1e6), 1e-30)
    assert run.status is Status.STALLED and run.steps < 20 and run.residual < 1e-9


@pytest.mark.parametrize("bad", [-1.0, np.nan])
def test_more_damping_rescues_a_spoilt_solve(bad):
    spoilt = fit(TARGET, lambda step, damping: step * (bad if damping < 1e-7 else 1))
    assert newton(spoilt, np.zeros(3), 1e-11).status is Status.CONVERGED


def test_no_unknowns():
    nothing = SimpleNamespace(value=0.0, gradient=np.zeros(0))
    assert newton(lambda _: nothing, np.zeros(0), 1e-10).status is Status.CONVERGED


def test_a_singular_hessian_that_swallows_the_damping():
    flat = DenseExpansion(0.0, np.ones(2), lambda: np.full((2, 2), 1e6))
    assert np.full((2, 2), 1e6) @ flat.solve(0.0) == pytest.approx([1, 1])
