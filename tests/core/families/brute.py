"""Families by plain enumeration, sharing no code with the core."""

import json
import sys
from itertools import combinations, product
from pathlib import Path
from unittest.mock import patch

import networkx as nx
import numpy as np
from scipy.optimize import linprog, minimize
from scipy.special import logsumexp, softmax

import maxent_core as mx

ANSWERS = json.loads((Path(__file__).parents[2] / "answers" / "families.json").read_text())
TRIANGLE = [(0, 1), (0, 2), (1, 2)]
DIAMOND = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)]


def family_of(answer):
    return {"trees": mx.SpanningTrees, "matchings": mx.PerfectMatchings}[answer["family"]](
        answer["edges"]
    )


def table(elements, size, test):
    sizes = range(len(elements) + 1) if size is None else [size]
    chosen = (set(c) for k in sizes for c in combinations(range(len(elements)), k))
    rows = [
        [i in c for i in range(len(elements))] for c in chosen if test([elements[i] for i in c])
    ]
    return np.array(rows, dtype=float)


def spanning(graph, edges):
    part = nx.MultiGraph([edge[:2] for edge in edges])
    part.add_nodes_from(graph)
    return part


def disjoint(edges):
    return len({node for edge in edges for node in edge[:2]}) == 2 * len(edges)


def trees(graph):
    family = mx.SpanningTrees(graph)
    return family, table(family.elements, len(graph) - 1, lambda s: nx.is_tree(spanning(graph, s)))


def perfect_matchings(graph):
    family = mx.PerfectMatchings(graph)
    return family, table(family.elements, len(graph) // 2, disjoint)


def matchings(graph):
    family = mx.Matchings(graph)
    return family, table(family.elements, None, disjoint)


def independent_sets(graph):
    family = mx.IndependentSets(graph)
    return family, table(family.elements, None, lambda s: not graph.subgraph(s).edges)


def cycles(graph):
    def is_cycle(edges):
        part = spanning(graph, edges)
        return all(degree == 2 for _, degree in part.degree) and nx.is_connected(part)

    family = mx.HamiltonianCycles(graph)
    return family, table(family.elements, len(graph), is_cycle)


def configurations(model, thin=False):
    states = (
        dict(zip(model.variables, x, strict=True))
        for x in product((0, 1), repeat=len(model.variables))
    )
    allowed = [x for x in states if not any(f.items() <= x.items() for f in model.forbidden)]
    rows = [[all(x[v] for v in feature) for feature in model.features] for x in allowed]
    with patch.object(sys.modules[mx.Configurations.__module__], "MAX_MEMBERS", 0 if thin else 999):
        return mx.Configurations(model), np.array(rows, dtype=float)


def subsets(sets):
    family = mx.Subsets(sets)
    return family, np.array([[e in s for e in family.elements] for s in sets], dtype=float)


def cases():
    """Name -> (family, its members)."""
    gappy = nx.complete_bipartite_graph(4, 4)
    gappy.remove_edges_from([(0, 6), (0, 7), (1, 6), (1, 7)])
    ring = {(v, (v + 1) % 5): 1.0 for v in range(5)}
    return {
        "trees of K5": trees(nx.complete_graph(5)),
        "trees with a bridge": trees(nx.barbell_graph(3, 0)),
        "trees with a loop and twins": trees(nx.MultiGraph([*DIAMOND, (1, 1), (0, 1)])),
        "trees of a tree": trees(nx.star_graph(3)),
        "trees of one node": trees(nx.empty_graph(1)),
        "matchings of K4,4": perfect_matchings(nx.complete_bipartite_graph(4, 4)),
        "matchings with unused edges": perfect_matchings(gappy),
        "matchings of a hexagon": perfect_matchings(nx.cycle_graph(6)),
        "matchings of a path": perfect_matchings(nx.path_graph(4)),
        "matchings with twins": perfect_matchings(
            nx.MultiGraph([*nx.complete_bipartite_graph(3, 3).edges, (0, 3), (3, 0), (1, 5)])
        ),
        "matchings of twins alone": perfect_matchings(nx.MultiGraph(["ab", "ab", "bc", "cd"])),
        "all matchings with twins": matchings(nx.MultiGraph([*DIAMOND, (0, 1)])),
        "Hamiltonian cycles with twins": cycles(nx.MultiGraph([*DIAMOND, (0, 1)])),
        "all matchings": matchings(nx.wheel_graph(5)),
        "independent sets": independent_sets(nx.cycle_graph(7)),
        "Hamiltonian cycles": cycles(nx.complete_graph(5)),
        "a ring model": configurations(mx.Model(ring)),
        "a constrained model": configurations(mx.Model({(0, 1, 2): 1.0}, forbidden=[{0: 1, 2: 0}])),
        "a ring on its junction tree": configurations(mx.Model(ring), thin=True),
        "constraints on a junction tree": configurations(
            mx.Model({(0, 1, 2): 1, (2, 3): 1, (0, 3): 1}, 0, [{0: 1, 2: 0}, {3: 1, 4: 1}]),
            thin=True,
        ),
        "listed sets": subsets(["ab", "bc", "acd", "d", ""]),
        "one set": subsets(["ab"]),
    }


def distribution(members, log_weights):
    scores = members @ log_weights
    return logsumexp(scores), softmax(scores)


def contains(members, point):
    sums = np.vstack([members.T, np.ones(len(members))])
    return linprog(np.zeros(len(members)), A_eq=sums, b_eq=[*point, 1]).status == 0


def max_entropy(members, target):
    """The dual's infimum, by BFGS over the listed members."""

    def dual(point):
        log_partition, probabilities = distribution(members, point)
        return log_partition - point @ target, probabilities @ members - target

    return minimize(dual, 0 * target, jac=True, tol=1e-11).fun if len(target) else 0.0
