"""Seeded models, and answers by enumeration that share nothing with the solvers."""

import json
from itertools import combinations, product
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.special import logsumexp

import maxent_core as mx

ANSWERS = json.loads((Path(__file__).parents[2] / "answers" / "paths.json").read_text())
TRIANGLE = mx.Model({(0,): 2, (1,): 2, (2,): 2, (0, 1): -2, (0, 2): -2, (1, 2): -2})


def edge(a, b, ab):
    return mx.Model({(0,): a, (1,): b, (0, 1): ab})


def known_case(case):
    model = mx.Model({tuple(scope): weight for scope, weight in case["theta"]})
    build = {
        "exact": mx.exact_entropy,
        "edgewise": mx.edgewise_entropy,
        "blocks": mx.block_entropy,
        "trees": mx.tree_entropy,
    }
    settings = dict(case["entropy"])
    return model, build[settings.pop("kind")](model, **settings)


def spin_glass(graph, seed, field=1.0, signs=False):
    rng = np.random.default_rng(seed)
    graph = nx.convert_node_labels_to_integers(graph)
    for u, v in graph.edges:
        graph[u][v]["weight"] = rng.choice([-1.0, 1.0]) if signs else rng.normal()
    for v in graph:
        graph.nodes[v]["field"] = field * rng.normal()
    return mx.ising_model(graph)


def random_factors(rng, zeros=False, ties=False):
    """Tables on 3 to 5 variables of 1 to 4 states. Forbidden entries spare a planted assignment."""
    sizes = rng.choice([1, 2, 3, 4], rng.integers(3, 6), p=[0.05, 0.25, 0.45, 0.25])
    n, planted, factors = len(sizes), rng.integers(sizes), []
    scopes = [(v,) for v in range(n)] + [p for p in combinations(range(n), 2) if rng.random() < 0.7]
    for scope in scopes + [tuple(rng.permutation(n)[:3].tolist())] * (n % 2):
        shape = sizes[list(scope)]
        table = 1.0 * rng.integers(-2, 3, shape) if ties else rng.normal(0, 1.5, shape)
        barred = rng.random(shape) < 0.2 * zeros
        barred[tuple(planted[list(scope)])] = False
        factors.append((scope, np.where(barred, -np.inf, table)))
    return factors


def joint_scores(factors):
    """The sum of the tables, with an axis for each variable."""
    sizes = {v: size for scope, t in factors for v, size in zip(scope, np.shape(t), strict=True)}
    states = np.indices([sizes[v] for v in sorted(sizes)])
    return sum(np.asarray(table)[tuple(states[list(scope)])] for scope, table in factors)


def random_model(rng, zeros=False, ties=False, many=False):
    """A hypergraph on 3 to 7 variables. Any forbidden states spare one planted assignment."""
    if many:
        return mx.Model.from_factors(random_factors(rng, zeros, ties), rng.normal())
    n = int(rng.integers(3, 8))
    scopes = [(v,) for v in range(n)]
    scopes += [pair for pair in combinations(range(n), 2) if rng.random() < 0.6]
    scopes += [tuple(rng.permutation(n)[: rng.integers(3, 5)].tolist()) for _ in range(n % 3)]
    theta = {s: float(rng.integers(-2, 3)) if ties else rng.normal(scale=1.5) for s in scopes}
    planted = rng.integers(2, size=n)
    states = [{v: int(rng.integers(2)) for v in s} for s in scopes if zeros and rng.random() < 0.3]
    forbidden = [s for s in states if any(planted[v] != value for v, value in s.items())]
    return mx.Model(theta, rng.normal(), forbidden)


def random_entropy(rng, model, kind):
    def groups(count, largest):
        return [
            rng.permutation(model.variables)[: rng.integers(2, largest + 1)] for _ in range(count)
        ]

    if kind == "blocks":
        return mx.block_entropy(model, groups(3, 4), rng.uniform(0.3, 2, 3))
    if kind == "chordal":
        return mx.chordal_entropy(model, [groups(4, 3), groups(4, 3)], rng.uniform(0.3, 2, 2))
    return {"exact": mx.exact_entropy, "edgewise": mx.edgewise_entropy, "trees": mx.tree_entropy}[
        kind
    ](model)


KINDS = ["exact", "edgewise", "blocks", "trees", "chordal"]


def vertices(model):
    """φ(x) for every allowed assignment."""
    rows = []
    for states in product(*map(range, model.states.values())):
        x = dict(zip(model.variables, states, strict=True))
        if not any(state.items() <= x.items() for state in model.forbidden):
            on = {mx.Indicator(*pair) for pair in x.items()} | {v for v in x if x[v] == 1}
            rows.append([on.issuperset(feature) for feature in model.features])
    return np.array(rows, dtype=float)


def gibbs(model, theta):
    """ln Z, without the constant, and the moments."""
    points = vertices(model)
    scores = points @ theta
    return logsumexp(scores), np.exp(scores - logsumexp(scores)) @ points


def best_score(model):
    return (vertices(model) @ model.theta).max() + model.constant


def interior_point(rng, model):
    points = vertices(model)
    return rng.dirichlet(np.ones(len(points))) @ points
