"""One of each thing that `show` takes."""

import networkx as nx
import numpy as np

import maxent_core as mx

RAIN = mx.Model(
    {("rain",): 1.0, ("wet",): -0.5, ("sun",): 0.3, ("rain", "wet"): 2.0, ("rain", "sun"): -1.5}
)
TRIANGLE = mx.max_cut_model(nx.cycle_graph("abc"))
POTTS = mx.potts_model(nx.path_graph("xyz"), states=3).given({"x": 2})
TREES = mx.SpanningTrees([("d", "a"), ("c", "b"), ("a", "b"), ("c", "a"), ("d", "c")])
TARGETS = [0.7, 0.5, 0.75, 0.45, 0.6]
ALL_SUBSETS = mx.CountingOracle("abc", lambda weights: np.prod(1 + weights))
CITIES = np.random.default_rng(1).random((40, 2))


def proximal(model=RAIN, entropy=mx.exact_entropy, betas=(2, 1, 1, 0.5, 0.25), **options):
    return mx.proximal_path(model, entropy(model), betas, **options)


def tour(cities=CITIES):
    return mx.round_tour(np.linalg.norm(cities[:, None] - cities, axis=2), samples=30)


def ellipsoid(source=TREES, targets=TARGETS, **options):
    return mx.max_entropy(source, targets, method="ellipsoid", **{"tol": 1e-3} | options)


SUBJECTS = {
    "model": lambda: RAIN,
    "many states": lambda: POTTS,
    "one variable": lambda: mx.Model({("a",): 0.0}),
    "hyperedge": lambda: mx.Model(
        {(1, 2, 3): 1.0, (3,): -1.0}, constant=4.0, forbidden=[{1: 0, 2: 0}]
    ),
    "proximal path": proximal,
    "relaxed path": lambda: proximal(TRIANGLE, mx.edgewise_entropy),
    "regularized path": lambda: mx.regularized_path(RAIN, mx.exact_entropy(RAIN), [1, 3, 0.1]),
    "another start": lambda: proximal(start=[0.2, 0.5, 0.5, 0.1, 0.1]),
    "tree entropy": lambda: proximal(TRIANGLE, lambda m: mx.tree_entropy(m, mx.tree_cover(m))),
    "propagation": lambda: mx.belief_propagation(TRIANGLE, [4, 2, 1, 0.5]),
    "mean field": lambda: mx.mean_field(POTTS),
    "mplp": lambda: mx.mplp(RAIN),
    "subgradient": lambda: mx.subgradient(TRIANGLE, max_steps=20),
    "trees": lambda: TREES,
    "parallel edges": lambda: mx.SpanningTrees(nx.MultiGraph([(0, 1), (0, 1), (1, 2)])),
    "independent sets": lambda: mx.IndependentSets(nx.path_graph(4)),
    "matchings": lambda: mx.PerfectMatchings(nx.complete_bipartite_graph(3, 3)),
    "configurations": lambda: mx.Configurations(RAIN),
    "configurations of many states": lambda: mx.Configurations(POTTS),
    "subsets": lambda: mx.Subsets([[], ["a b"], ["a b", 2], [2]]),
    "one member": lambda: mx.SpanningTrees(nx.path_graph(3)),
    "oracle": lambda: ALL_SUBSETS,
    "fit": lambda: mx.max_entropy(TREES, TARGETS),
    "fit on a face": lambda: mx.max_entropy(TREES, [1, 0.5, 0.6, 0.4, 0.5]),
    "fit of an oracle": lambda: mx.max_entropy(ALL_SUBSETS, [0.5, 0.2, 0.9]),
    "ellipsoid": ellipsoid,
    "ellipsoid on a face": lambda: ellipsoid(targets=[1, 0.5, 0.6, 0.4, 0.5]),
    "ellipsoid of an oracle": lambda: ellipsoid(ALL_SUBSETS, [0.5, 0.2, 0.9]),
    "noisy ellipsoid": lambda: ellipsoid(mx.NoisyOracle(TREES, 0.01), tol=0.1),
    "hunt": lambda: ellipsoid(level=2.0),
    "count": lambda: mx.count_by_optimization(TREES, 1e-2),
    "count of an oracle": lambda: mx.count_by_optimization(
        ALL_SUBSETS, 1e-2, start=[0.2, 0.4, 0.9]
    ),
    "tour": tour,
    "small tour": lambda: tour(CITIES[:5]),
    "scaling": lambda: mx.scale_matrix([[1, 2, 0], [3, 4, 5], [0, 6, 1]]),
    "unfinished scaling": lambda: mx.scale_matrix([[1, 1], [0, 1]], "sinkhorn", max_steps=9),
}
