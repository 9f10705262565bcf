"""Random drawings with states, rules and fixed nodes, and their scores worked out afresh."""

import math
from itertools import combinations, product

from pages.common.scene.drawing import Drawing, Edge, Node

KINDS = ["plain", "potts", "table", "must differ", "must agree", "at most one", "at least one"]


def random_drawing(rng, most_nodes=4):
    """Small integers tie often. `rng` is a random.Random."""
    tied, meaning = rng.random() < 0.5, rng.choice(["weights", "weights", "ising", "maxcut"])

    def number():
        return float(rng.randint(-2, 2)) if tied else rng.gauss(0, 1.5)

    def entries(count):
        return (number(), *(None if rng.random() < 0.1 else number() for _ in range(count - 1)))

    nodes, sizes = [], rng.choice([[0, 2], [0, 2, 3, 3, 4], [3]])
    for name in "dcbae"[: rng.randint(1, most_nodes)]:
        size = rng.choice(sizes)
        fixed = rng.randrange(size or 2) if rng.random() < 0.15 else None
        scores = entries(size) if size else ()
        nodes.append(Node(name, rng.random(), rng.random(), number(), scores=scores, fixed=fixed))
    groups = [pair for pair in combinations(range(len(nodes)), 2) if rng.random() < 0.85]
    if len(nodes) > 2 and meaning == "weights" and rng.random() < 0.25:
        groups.append((0, 1, 2))
    edges = []
    for group in groups:
        ends, kind = tuple(rng.sample(group, len(group))), rng.choice(KINDS[:4] * 2 + KINDS)
        table = entries(math.prod(nodes[v].states for v in ends)) if kind == "table" else ()
        edges.append(Edge(ends, number(), kind=kind, table=table))
    return Drawing(tuple(nodes), tuple(edges), meaning)


def score(drawing, x):
    """As the guide defines it."""
    terms, meaning = [], drawing.meaning
    for node, state in zip(drawing.nodes, x, strict=True):
        unit = {"weights": state, "ising": 2 * state - 1, "maxcut": 0}[meaning]
        terms.append(node.scores[state] if node.scores else unit * node.weight)
        terms.append(0 if node.fixed in (None, state) else None)
    for edge in drawing.edges:
        own = tuple(x[v] for v in edge.nodes)
        same, on = len(set(own)) == 1, sum(map(bool, own))
        unit = {"weights": set(own) == {1}, "ising": 1 if same else -1, "maxcut": not same}[meaning]
        every = product(*(range(drawing.nodes[v].states) for v in edge.nodes))
        by_kind = {
            "plain": unit * edge.weight,
            "potts": same * edge.weight,
            "table": dict(zip(every, edge.table, strict=False)).get(own),
            "must differ": 0 if len(set(own)) == len(own) else None,
            "must agree": 0 if same else None,
            "at most one": 0 if on <= 1 else None,
            "at least one": 0 if on >= 1 else None,
        }
        terms.append(by_kind[edge.kind])
    return -math.inf if None in terms else sum(terms)


def allowed_scores(drawing):
    every = product(*(range(node.states) for node in drawing.nodes))
    return {x: value for x in every if (value := score(drawing, x)) > -math.inf}
