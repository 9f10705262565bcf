"""The public names, called as a lecturer would call them."""

import math
from dataclasses import fields, is_dataclass
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

import maxent_core as mx
from tests.core.calls import CALLS, JUNK, NONSENSE

NAMINGS = [(0, 1, 2), ("a", "b", "c"), ((0, 0), (0, 1), (1, 0)), (1, "b", (3,))]


@pytest.mark.parametrize("names", NAMINGS)
@pytest.mark.parametrize("group", [list, tuple, frozenset])
def test_the_frustrated_triangle(names, group):
    a, b, c = names
    model = mx.Model({(a,): 2, (b,): 2.0, (c,): Fraction(2), (b, a): -2, (a, c): -2, (c, b): -2})
    assert model.features == [(a,), (b,), (c,), (a, b), (a, c), (b, c)]
    assert mx.log_partition(model) == pytest.approx(math.log(2 + 6 * math.e**2))
    trees = group([group([group([a, b]), group([b, c])]), group([group([c, a])])])
    for entropy, bound in [
        (mx.exact_entropy(model), 2),
        (mx.edgewise_entropy(model), 3),
        (mx.block_entropy(model, group([group(names)]), weights=(2,)), 2),
        (mx.tree_entropy(model), 3),
        (mx.tree_entropy(model, trees), 3),
    ]:
        start = (0.5, 0.5, 0.5, 0.2, 0.25, 0.3)
        proximal = mx.proximal_path(model, entropy, betas=range(1, 5), start=start)
        path = mx.regularized_path(model, entropy, mx.equivalent_alphas((1, 2, 3, 4)), list(start))
        assert path.converged is proximal.converged is True and path.moments.shape == (4, 6)
        assert_allclose(path.moments, proximal.moments, atol=1e-9)
        found = mx.certify(model, path)
        assert (found.upper_bound, found.value) == pytest.approx((bound, 2))
        assert found.optimal is (bound == 2) and sum(found.assignment[v] for v in names) in (1, 2)


def test_hyperedges_may_be_sets():
    assert mx.Model({frozenset("ba"): 3}).theta.tolist() == [0, 0, 3]


@pytest.mark.parametrize("names", NAMINGS)
@pytest.mark.parametrize("method", ["newton", "ellipsoid"])
@pytest.mark.parametrize("graph", [list, tuple, set, nx.Graph])
def test_a_triangle_s_trees(names, method, graph):
    a, b, c = names
    wanted = {frozenset((a, b)): 0.8, frozenset((b, c)): 0.7, frozenset((a, c)): 0.5}
    edges = [(a, b), (b, c), (c, a)]
    listed = mx.Subsets(set(edges) - {edge} for edge in edges)
    for family in mx.SpanningTrees(graph(edges)), listed:
        target = tuple(wanted[frozenset(edge)] for edge in family.elements)
        fit = mx.max_entropy(family, target, method=method, tol=1e-10)
        assert fit.converged is True and fit.steps and abs(fit.log_weights.sum()) < 1e-9
        assert fit.entropy == pytest.approx(-sum(p * math.log(p) for p in (0.2, 0.3, 0.5)))
        assert_allclose(family.marginals(list(fit.log_weights)), target, atol=1e-5)
        assert family.sample(fit.log_weights, 7, rng=np.random.default_rng(1)).shape == (7, 3)
        count = mx.count_by_optimization(family, tol=1e-4)
        assert count.lower <= math.log(3) <= count.upper


@pytest.mark.parametrize("as_path", [str, Path])
def test_files(tmp_path, as_path):
    def saved(text):
        (file := tmp_path / f"é {len(text)}").write_text(text, encoding="utf-8")
        return as_path(file)

    model = mx.read_uai(saved("BAYES 2 2 2 2 1 0 2 0 1 2 .3 .7 4 .9 .1 .2 .8"), saved("1 1 1"))
    assert model.features == [(0,), (1,), (0, 1)]
    mx.write_uai(model, copy := saved(""))
    assert mx.log_partition(mx.read_uai(copy)) == pytest.approx(math.log(0.59))
    corner = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 0\n3 3 4"
    found = mx.round_tour(mx.read_tsplib(saved(corner)).distances, samples=1000, rng=0)
    assert (sorted(found.tour), found.length, found.lower_bound) == ([0, 1, 2], 12, 12)
    assert mx.SpanningTrees(mx.read_graph(saved("a b\nb c\nc a"))).members.shape == (3, 3)
    assert mx.log_permanent(mx.read_matrix(saved("1 2\n3 4"))) == pytest.approx(math.log(10))
    for read in mx.read_uai, mx.read_tsplib, mx.read_tsplib_tour, mx.read_graph, mx.read_matrix:
        for wrong in as_path(tmp_path / "absent"), as_path(tmp_path), None:
            with pytest.raises(mx.InputError, match="cannot be opened"):
                read(wrong)


@pytest.mark.parametrize("seed", range(20))
def test_the_permanent_against_exact_fractions(seed):
    rng = np.random.default_rng(seed)
    matrix = 10 ** rng.uniform(-300, 300, (5, 5)) * (
        (rng.random((5, 5)) < 0.6) | np.eye(5, dtype=bool)
    )
    terms = (map(Fraction, matrix[range(5), order]) for order in permutations(range(5)))
    exact = sum(map(math.prod, terms))
    wanted = math.log(exact.numerator) - math.log(exact.denominator)
    assert mx.log_permanent(matrix.tolist()) == pytest.approx(wanted, abs=1e-11)


# NetworkX lets anything name an attribute.
ATTRIBUTE_NAMES = [(mx.ising_model, 1), (mx.max_cut_model, 1), (mx.potts_model, 2)]


def numbers_in(answer):
    """All the numbers that an answer shows, however deep."""
    if is_dataclass(answer):
        answer = [getattr(answer, field.name) for field in fields(answer) if field.repr]
    if isinstance(answer, list | tuple):
        return [number for part in answer for number in numbers_in(part)]
    return np.ravel(answer).tolist() if isinstance(answer, float | np.ndarray) else []


def variations(given, options):
    """Each argument's name or place, and the call with another in its stead."""
    for k in range(len(given)):
        yield k, lambda other, k=k: ((*given[:k], other, *given[k + 1 :]), options)
    for name in options:
        yield name, lambda other, name=name: (given, options | {name: other})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("function", "given", "options"), CALLS, ids=[c[0].__name__ for c in CALLS]
)
def test_nonsense_is_refused_and_whatever_is_accepted_gives_numbers(function, given, options):
    assert not np.isnan(numbers_in(function(*given, **options))).any()
    for place, changed in variations(given, options):
        for junk in NONSENSE + JUNK:
            arguments, keywords = changed(junk)
            try:
                answer = function(*arguments, **keywords)
            except mx.InputError as refusal:
                assert len(str(refusal).split()) > 3, (place, junk)
            else:
                sensible = all(junk is not nonsense for nonsense in NONSENSE)
                assert sensible or (function, place) in ATTRIBUTE_NAMES, (place, junk)
                has_nan = np.isnan(numbers_in(answer)).any()
                assert not has_nan or function is mx.entropy_landscape, (place, junk)
