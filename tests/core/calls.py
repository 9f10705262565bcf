"""One good call of each public function and method, and things to put in its arguments' places."""

from fractions import Fraction
from types import SimpleNamespace

import networkx as nx
import numpy as np

import maxent_core as mx

GRAPH = nx.complete_graph(3)
MODEL = mx.max_cut_model(GRAPH)
LOCAL = mx.edgewise_entropy(MODEL)
PATH = mx.regularized_path(MODEL, LOCAL, [1])
TRACE = mx.mplp(MODEL)
TREES, SQUARE = mx.SpanningTrees(GRAPH), mx.PerfectMatchings(nx.cycle_graph(4))
TARGET, MATRIX = [0.8, 0.7, 0.5], [[1, 2], [3, 4]]
COIN = SimpleNamespace(variables=["coin"], values=[1, 1], state_names={"coin": ["heads", "tails"]})
INNER = {"start": PATH.start, "guess": "warm", "solver": "newton", "max_work": 5, "tol": 1e-9}


def call(function, *arguments, **options):
    return function, arguments, options


CALLS = [
    call(mx.Model, {(0, 1): 1}, 0, [{0: 1}], ["a", "b"]),
    call(MODEL.score, {0: 1, 1: 0, 2: 0}),
    call(mx.ising_model, GRAPH, "weight", "field"),
    call(mx.Model.from_factors, {(0,): [0, 1, 2]}, 0, ["a"], {0: ["x", "y", "z"]}),
    call(MODEL.given, {0: 1}),
    call(MODEL.with_theta, MODEL.theta, 1),
    call(PATH.marginal, 0),
    call(mx.potts_model, GRAPH, 3, "weight", "field"),
    call(mx.qubo_model, MATRIX, True),
    call(mx.pgmpy_model, SimpleNamespace(get_cpds=lambda: [COIN]), {"coin": "tails"}),
    call(mx.max_cut_model, GRAPH, "weight"),
    *(call(f, MODEL) for f in (mx.log_partition, mx.exact_entropy, mx.edgewise_entropy)),
    *(call(f, MODEL) for f in (mx.tree_cover, mx.format_uai, mx.Configurations)),
    call(mx.block_entropy, MODEL, [(0, 1)], [1]),
    *(call(f, MODEL, [[(0, 1)]], [1]) for f in (mx.tree_entropy, mx.chordal_entropy)),
    call(LOCAL.maximize, MODEL.theta),
    *(call(f, MODEL, LOCAL, [1], **INNER) for f in (mx.regularized_path, mx.proximal_path)),
    *(call(f, [2, 1]) for f in (mx.equivalent_alphas, mx.equivalent_betas)),
    call(mx.schedule, "power", 5, given="beta", scale=1, exponent=2, ratio=1, text=""),
    *(call(mx.schedule, kind, text="1") for kind in ("list", "formula")),
    call(mx.certify, MODEL, PATH),
    call(mx.belief_propagation, MODEL, 1, damping=0.5, max_steps=3, tol=1e-9),
    call(mx.mean_field, MODEL, [1], start={0: 1, 1: 0, 2: 0}, rng=0, max_steps=3, tol=1e-9),
    call(mx.mplp, MODEL, max_steps=3, tol=1e-9),
    call(mx.subgradient, mx.Model({(0,): 1}), step=1, max_steps=3),
    call(mx.central_path, MODEL, [1], max_steps=3, tol=1e-9),
    call(mx.log_partition_bounds, MODEL, 1, LOCAL, max_work=3),
    call(mx.as_trace, MODEL, PATH),
    *(call(f, 0) for f in (TRACE.marginal, TRACE.realizable)),
    call(mx.exact_map, MODEL, 1),
    call(mx.most_violated_cycle, MODEL, PATH.start),
    call(mx.propose_blocks, MODEL, []),
    call(mx.tighten, MODEL, [], max_steps=1),
    *(call(f, GRAPH) for f in (mx.SpanningTrees, mx.IndependentSets, mx.Matchings)),
    *(call(f, GRAPH) for f in (mx.HamiltonianCycles, mx.format_graphml)),
    call(mx.PerfectMatchings, [(0, 1)]),
    call(mx.Subsets, [{1}], [1]),
    *(call(f, TARGET) for f in (TREES.log_partition, TREES.marginals, TREES.covariance)),
    *(call(f, TARGET) for f in (TREES.entropy, TREES.probabilities, TREES.maximize)),
    *(call(getattr(TREES.polytope, f), TARGET) for f in ("separate", "nearest", "margin", "polar")),
    call(TREES.sample, TARGET, 2, 0),
    call(mx.CountingOracle, "abc", sum, 0, equations=[]),
    call(mx.NoisyOracle, TREES, 0.1, 0),
    call(mx.MarkovChainOracle, SQUARE, 200, 0),
    call(mx.max_entropy, TREES, TARGET, "newton", 1e-9, max_steps=9, pull=0.1),
    call(mx.max_entropy, TREES, TARGET, "ellipsoid", 1e-3, radius=9, level=1),
    call(mx.kl_divergence, TREES, TARGET, TARGET),
    call(mx.extreme_distribution, TREES, TARGET, 0),
    call(mx.count_by_optimization, TREES, 0.1, start=TARGET, max_steps=9),
    call(mx.entropy_landscape, TREES, [TARGET]),
    call(mx.round_tour, MATRIX, 2, 0),
    call(mx.tour_length, MATRIX, [0, 1]),
    call(mx.scale_matrix, MATRIX, "auto", 1e-9, 9),
    *(call(f, MATRIX) for f in (mx.log_permanent, mx.permanent_bounds, mx.gurvits_chain)),
    call(mx.parse_uai, "MARKOV 1 2 1 1 0 2 1 1", "0"),
    *(call(f, "1 2") for f in (mx.parse_graph, mx.parse_matrix)),
    call(mx.parse_tsplib_tour, "TOUR_SECTION 1"),
]

# No argument of any function can mean one of these.
NONSENSE = [np.nan, 1j, object()]

# Each of these suits some arguments, or comes close.
JUNK = [
    *(None, True, -1, 0, 2.5, 10**400, np.inf, 1e-320, Fraction(1, 3), len),
    *("", "ab", b"ab", [], [[]], [None], [[1], [1, 2]], [[[0]]], ["1", "2", "3"], [(None, 1)]),
    *({}, {0: 1}, {(0,): "a"}, {(0,): [1]}, [{0: [1]}], {1, 2}, range(3), [1e308] * 3, [1e12] * 3),
    *(np.array(1.0), np.ones((2, 2)), np.empty((0, 3)), [np.ones(2)], [[np.ones(2)]]),
    *(nx.Graph(), nx.empty_graph(2), nx.DiGraph([(0, 1)]), nx.MultiGraph([(0, 0), (0, 1), (0, 1)])),
    *(nx.Graph([(0, 1, {"weight": "x"})]), MODEL, TREES),
]
