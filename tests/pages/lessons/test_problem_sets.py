"""Every variant of every problem, worked from the numbers that its student is shown."""

import itertools
import math
import re

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import minimize

from pages.lessons.answers import Answer
from pages.lessons.course import PROBLEM_SETS
from pages.lessons.questions import right_answer
from tests.pages.lessons.constructions import built_in

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 1]])
SPINS = np.array(list(itertools.product([-1, 1], repeat=3)))
RING = np.array(list(itertools.product([-1, 1], repeat=4)))
TREES = 1 - np.eye(3)


def softmax(scores):
    weights = np.exp(scores)
    return weights / weights.sum()


def entropy(chances):
    return -sum(p * math.log(p) for p in chances)


def proximal(a, t):
    chances, rows = np.full(4, 0.25), []
    for _ in range(4):
        chances = softmax(np.log(chances) + CORNERS @ [a, 0.8, -1.5] / t)
        rows.append(chances @ CORNERS)
    return rows


def ellipsoid(p, q, r, R):
    centre, shape, rows = np.zeros(3), R**2 * (np.eye(3) - 1 / 3), []
    for _ in range(3):
        gradient = softmax(TREES @ centre) @ TREES - [p, q, r]
        step = shape @ gradient / math.sqrt(gradient @ shape @ gradient)
        centre, shape = centre - step / 3, 4 / 3 * (shape - 2 / 3 * np.outer(step, step))
        rows.append(centre)
    return rows


def cities(X, Y):
    return [(10, 10), (90, 10), (80, 70), (10, 90), (X, Y)]


def cheapest_tree(X, Y, **_):
    graph = nx.Graph()
    pairs = itertools.combinations(cities(X, Y), 2)
    graph.add_weighted_edges_from((u, v, math.dist(u, v)) for u, v in pairs)
    return nx.minimum_spanning_tree(graph).size("weight")


def shortest_tour(X, Y, **_):
    orders = itertools.permutations(cities(X, Y))
    return min(sum(map(math.dist, order, order[1:] + order[:1])) for order in orders)


def three_by_three(a, b):
    return np.array([[a, 1, 2], [3, b, 1], [1, 2, 5]])


def capacity(matrix):
    found = minimize(lambda y: np.log(matrix @ np.exp(y)).sum() - y.sum(), np.zeros(len(matrix)))
    return math.exp(found.fun)


def permanent(a, b):
    orders = itertools.permutations(range(3))
    return sum(three_by_three(a, b)[range(3), order].prod() for order in orders)


def mean_field(t, **_):
    means = np.linspace(0, 1, 100_001)[:-1]
    up, down = (1 + means) / 2, (1 - means) / 2
    return (4 * means**2 / t - 4 * (up * np.log(up) + down * np.log(down))).max()


def chain(h, J):
    a, b, c = SPINS.T
    return softmax(h * a + J * a * b + b * c)[c > 0].sum()


WORKED = {
    "The winning corner": lambda a, b, w: "ABCD"[(CORNERS @ [a, b, w]).argmax()],
    "A point on the path": lambda a, w, t: softmax(CORNERS @ [a, 0.5, w] / t) @ CORNERS[:, 0],
    "The steps add up": lambda c, n: 1 / sum(1 / (c * k) for k in range(1, int(n) + 1)),
    "Where it stalls": lambda c, r: 1 / sum(1 / (c * r**k) for k in range(1, 200)),
    "Run the proximal method": proximal,
    "An integrality gap": lambda b, c: (2 + b + c) / 2 - 2,
    "Targets as weights": lambda p, q, r: p * (q + r) / (p * q + p * r + q * r),
    "The right weights": lambda p, q, r: (1 - min(p, q, r)) / (1 - max(p, q, r)),
    "The least value of g": lambda p, q, r: entropy([1 - p, 1 - q, 1 - r]),
    "A favoured diagonal": lambda t, s: entropy([t / 4, (1 - t) / 4] * 4),
    "Three cuts": ellipsoid,
    "What the method asks for": lambda: "C",
    "The cheapest tree": cheapest_tree,
    "The subtour bound": shortest_tour,
    "Scale a matrix": lambda a, b: 1 / (1 + math.sqrt(2 * b / (3 * a))),
    "Its capacity": lambda a, b: capacity(np.array([[a, b], [2, 3]])),
    "A permanent": permanent,
    "Gurvits' bound": lambda a, b: 2 / 9 * capacity(three_by_three(a, b)),
    "The truth": lambda t, **_: np.log(np.exp((RING * np.roll(RING, 1, 1)).sum(1) / t).sum()),
    "Mean field": mean_field,
    "Bethe's guess": lambda t, **_: 4 * math.log(2 * math.cosh(1 / t)),
    "A mixture of trees": lambda t, **_: math.log(16 * math.cosh(1 / t) ** 2 * math.cosh(2 / t)),
    "Beliefs on a chain": chain,
    "What is certain?": lambda: "B",
}
PROBLEMS = [beat for name in PROBLEM_SETS for beat in built_in(name).beats]


def worked(beat):
    numbers = {name: float(x) for name, x in re.findall(r"(\w+) = ([^,]+)", beat.numbers)}
    found = WORKED[beat.title](**numbers)
    if isinstance(found, str):
        return Answer(found)
    return Answer(text="\n".join(" ".join(f"{x:.5f}" for x in row) for row in np.atleast_2d(found)))


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda beat: beat.title)
def test_each_variant_takes_its_own_answer_and_no_other(problem):
    variants = problem.every_variant()
    answers = [worked(beat) for beat in variants]
    for beat, own in zip(variants, answers, strict=True):
        right = right_answer(beat)
        assert right.judge(own)[0], (beat.numbers, right.judge(own)[1])
        assert not any(right.judge(other)[0] for other in answers if other != own), beat.numbers
    assert len({answer.text or answer.choice for answer in answers}) in (len(variants), 4)
