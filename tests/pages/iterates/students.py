"""Both methods as a student would write them, from what the dialog gives and nothing else."""

import itertools

import networkx as nx
import numpy as np
from scipy.linalg import null_space
from scipy.special import logsumexp, softmax

from tests.pages.checks import show_of


def givens(scene):
    names = {}
    exec(show_of(scene).exercise().givens, names)
    return names


def features(scene, coordinates):
    """A row for each assignment: whether it has each event, such as ab or a=1,b=2."""
    nodes = scene.drawing.nodes
    events = [
        [term.split("=") for term in name.split(",")] if "=" in name else [(n, 1) for n in name]
        for name in coordinates
    ]
    rows = []
    for states in itertools.product(*(range(len(node.scores) or 2) for node in nodes)):
        state = {node.name: s for node, s in zip(nodes, states, strict=True)}
        rows.append([all(state[n] == int(s) for n, s in event) for event in events])
    return np.array(rows, float)


def proximal(scene, update=lambda weights, theta, beta, alpha: weights + theta / beta, first=0):
    """With the exact entropy, by enumeration. Step 0 is included."""
    given = givens(scene)
    phi, theta = features(scene, given["coordinates"]), np.array(given["theta"])
    weights = [0 * theta]
    for beta, alpha in zip(given["betas"][first:], given["alphas"][first:], strict=True):
        weights.append(update(weights[-1], theta, beta, alpha))
    return softmax(np.array(weights) @ phi.T, axis=1) @ phi


def edgewise_proximal(scene, steps):
    """Newton's method on each step's problem, in the probabilities of nodes and of edges."""
    given = givens(scene)
    names, theta = given["coordinates"], np.array(given["theta"])
    unit = dict(zip([*names, "1"], np.eye(len(names) + 1), strict=True))
    cells = []
    for name in names:
        a, b, ab, one = unit[name[0]], unit[name[-1]], unit[name], unit["1"]
        cells += [a, one - a] if len(name) == 1 else [ab, a - ab, b - ab, one - a - b + ab]
    slopes, offsets = np.array(cells)[:, :-1], np.array(cells)[:, -1]
    rows = [np.array([0.5 ** len(name) for name in names])]
    for beta in given["betas"][:steps]:
        eta, before = rows[-1], slopes @ rows[-1] + offsets
        for _ in range(60):
            p = slopes @ eta + offsets
            gradient = theta / beta - np.log(p / before) @ slopes
            move = np.linalg.solve(slopes.T / p @ slopes, gradient)
            eta = eta + move / max(1, 2 * (-(slopes @ move) / p).max())
        rows.append(eta)
    return np.array(rows)


def trees(coordinates):
    nodes = len(set("".join(coordinates)))
    chosen = itertools.combinations(coordinates, nodes - 1)
    found = [edges for edges in chosen if nx.is_forest(nx.Graph(map(tuple, edges)))]
    return np.array([[edge in tree for edge in coordinates] for tree in found], float)


def ellipsoid(scene, cuts, members=None, deep=False, sign=1, in_hull=True):
    """The textbook update of the matrix A, in a basis of its own. Step 0 is included."""
    given = givens(scene)
    members = trees(given["coordinates"]) if members is None else members
    theta = np.array(given["theta"])
    basis = null_space(null_space(members - members[0]).T) if in_hull else np.eye(len(theta))
    d = basis.shape[1]
    z, shape, best, rows = np.zeros(d), given["R"] ** 2 * np.eye(d), np.inf, []
    for _ in range(cuts + 1):
        rows.append(basis @ z)
        scores = members @ rows[-1]
        g = logsumexp(scores) - rows[-1] @ theta
        h = sign * (softmax(scores) @ members - theta) @ basis
        best, width = min(best, g), np.sqrt(h @ shape @ h)
        a, b = max(g - given.get("tau", best), 0) / width if deep else 0, shape @ h / width
        z = z - (1 + d * a) / (d + 1) * b
        if d == 1:
            shape = shape * (1 - a) ** 2 / 4
        else:
            shape = shape - 2 * (1 + d * a) / ((d + 1) * (1 + a)) * np.outer(b, b)
            shape = shape * d * d * (1 - a * a) / (d * d - 1)
    return np.array(rows)


def typed(rows, spec="%.17g"):
    return "\n".join(" ".join(spec % value for value in row) for row in rows)
