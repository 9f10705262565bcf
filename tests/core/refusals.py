"""Input past each limit of docs/api/limits.md. As a script, it prints how each was refused."""

import io
import json
import signal
from itertools import combinations, repeat

import networkx as nx
import numpy as np
import openpyxl

import maxent_core as mx
from maxent_core.formats.text import decode

MEMORY, SECONDS = 1_500_000_000, 5

EDGE = mx.Model({(0, 1): 1.0})
TRIANGLE = mx.SpanningTrees(nx.complete_graph(3))
HUGE = np.broadcast_to(1, (10**6, 10**6))


def clique(size):
    return mx.Model(dict.fromkeys(combinations(range(size), 2), 1.0))


def nodes(count):
    return mx.Model({(v,): 1.0 for v in range(count)})


def path(model, alphas=(1,), entropy=mx.exact_entropy, **options):
    return mx.regularized_path(model, entropy(model), alphas, **options)


def trees(size):
    return mx.SpanningTrees(nx.complete_graph(size))


def matchings(side):
    return mx.PerfectMatchings(nx.complete_bipartite_graph(side, side))


def workbook_with_a_far_cell():
    book = openpyxl.Workbook()
    book.active["XFD9999"] = 1
    book.save(data := io.BytesIO())
    return data.getvalue()


REFUSALS = {
    "Bytes in a file or pasted text": lambda: mx.parse_graph("a b\n" * 2_500_001),
    "Nodes in a graph file": lambda: mx.parse_graph("p edge 9999999999 1\ne 1 2"),
    "Edges in a graph file": lambda: mx.parse_graph("a b\n" * 2_400_000),
    "Characters in a node's name": lambda: mx.parse_graph("a " + "b" * 1001),
    "Rows or columns in a matrix file": lambda: mx.parse_matrix("1\n" * 4_000_000),
    "Cells in a workbook's sheet": lambda: decode(workbook_with_a_far_cell()),
    "Factors in a UAI file": lambda: mx.parse_uai("MARKOV 1 2 9999999999"),
    "Variables": lambda: mx.parse_uai("MARKOV 9999999999"),
    "Features": lambda: mx.Model({tuple(range(v, v + 12)): 1 for v in range(0, 40_000, 12)}),
    "Forbidden states": lambda: mx.Model({}, forbidden=[{0: 1}] * 200_001),
    "Size of a weight θ": lambda: mx.Model({(0,): 2e15}),
    "Variables in a hyperedge or block": lambda: mx.Model({tuple(range(60)): 1}),
    "States of a variable": lambda: mx.potts_model(nx.path_graph(2), 10**9),
    "Entries in the table of a hyperedge or block": lambda: mx.block_entropy(
        mx.potts_model(nx.path_graph(12), 100), [range(12)]
    ),
    "Entries in all of a model's factors": lambda: mx.Model.from_factors(
        [((0, 1), np.zeros((256, 256)))] * 100_000
    ),
    "Variables in a block of a linear program": lambda: mx.tighten(nodes(11), [range(11)]),
    "Entries in a linear program": lambda: mx.tighten(
        nodes(14), list(combinations(range(14), 10))[::10]
    ),
    "Table entries of a junction tree": lambda: mx.exact_entropy(clique(200)),
    "Entries in the covariances of a relaxed entropy": lambda: mx.edgewise_entropy(
        mx.Model({tuple(range(12)): 1})
    ),
    "Multiplications in one Newton step": lambda: path(
        mx.potts_model(nx.gnm_random_graph(4500, 15_000, 0), 5), entropy=mx.edgewise_entropy
    ),
    "A region's weight, or its reciprocal": lambda: mx.block_entropy(EDGE, [(0, 1)], [1e-7]),
    "α and β, or their reciprocals": lambda: path(EDGE, [1e-301]),
    "Steps of a path or schedule": lambda: mx.schedule("harmonic", 10**12),
    "Steps × the regions' parameters": lambda: path(nodes(4000), np.ones(10_000)),
    "Estimated operations in a path": lambda: path(
        mx.max_cut_model(nx.complete_graph(22)), np.ones(10_000), entropy=mx.exact_entropy
    ),
    "`max_work`": lambda: path(EDGE, max_work=100_001),
    "Features, for a start with exact entropy": lambda: path(nodes(2001), start=[0.4] * 2001),
    "Characters in a formula": lambda: mx.schedule("formula", text="k+" * 100 + "1"),
    "Characters in a typed list": lambda: mx.schedule("list", text="1 " * 10**6),
    "A temperature or barrier weight, or its reciprocal": lambda: mx.mean_field(EDGE, 1e-31),
    "Temperatures × table entries": lambda: mx.belief_propagation(nodes(2000), np.ones(10_000)),
    "Steps of a baseline": lambda: mx.mplp(EDGE, max_steps=10**12),
    "Recorded steps × messages or features": lambda: mx.mplp(clique(30), max_steps=100_000),
    "Nodes, edges, features or elements": lambda: trees(100),
    "Nodes of perfect matchings": lambda: matchings(21),
    "Listed members": lambda: mx.Subsets(repeat([1])),
    "Listed members × elements": lambda: mx.IndependentSets(nx.empty_graph(3000)),
    "Members × elements², for `members`": lambda: mx.SpanningTrees(nx.cycle_graph(600)).members,
    "Nodes of Hamiltonian cycles": lambda: mx.HamiltonianCycles(nx.cycle_graph(61)),
    "Partial paths toward Hamiltonian cycles": lambda: mx.HamiltonianCycles(nx.complete_graph(12)),
    "Partial paths × largest degree": lambda: mx.HamiltonianCycles(
        [*nx.complete_graph(30).edges, *[(0, 0)] * 500]
    ),
    "Samples": lambda: TRIANGLE.sample([0] * 3, 10**12),
    "Samples × elements": lambda: trees(30).sample([0] * 435, 10**6),
    "Size of a log-weight": lambda: TRIANGLE.marginals([2e12, 0, 0]),
    "Elements of a `CountingOracle`": lambda: mx.CountingOracle(range(10**12), sum),
    "Nodes a side for the Markov chain": lambda: mx.MarkovChainOracle(matchings(13)),
    "Markov chains": lambda: mx.MarkovChainOracle(matchings(2), 10**12),
    "Dimension of the hull": lambda: mx.count_by_optimization(trees(40)),
    "Steps of a fit or count": lambda: mx.count_by_optimization(TRIANGLE, max_steps=10**12),
    "Cities": lambda: mx.round_tour(HUGE),
    "Size of a distance": lambda: mx.round_tour([[0, 1e101], [1, 0]]),
    "Sampled tours": lambda: mx.round_tour(np.ones((3, 3)), 10**12),
    "Cities × sampled tours": lambda: mx.round_tour(np.ones((101, 101)), 20_000),
    "Rows, for scaling and bounds": lambda: mx.scale_matrix(HUGE),
    "Rows, for the exact permanent": lambda: mx.log_permanent(np.ones((25, 25))),
    "Rows, for Gurvits' chain": lambda: mx.gurvits_chain(np.ones((10, 10))),
    "Size of a logarithm, with `log=True`": lambda: mx.scale_matrix([[2e9]], log=True),
    "`max_steps` × rows": lambda: mx.scale_matrix([[1]], max_steps=10**12),
}


def outcome(attempt):
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        attempt()
    except mx.InputError as error:
        return "InputError", str(error)
    except (MemoryError, TimeoutError) as error:
        return type(error).__name__, str(error)
    return "accepted", ""


def give_up(*_):
    raise TimeoutError


if __name__ == "__main__":
    import resource
    import sys

    if sys.platform == "linux":  # Other systems refuse or ignore a cap on the address space.
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGVTALRM, give_up)
    print(json.dumps({what: outcome(attempt) for what, attempt in REFUSALS.items()}))
