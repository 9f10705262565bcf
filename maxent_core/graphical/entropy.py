"""The entropies of a model: exact, edge-wise, and over blocks, trees or thin subgraphs."""

from __future__ import annotations

from collections.abc import Iterable

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from ..checks import as_list, as_vector
from ..errors import InputError
from ..progress import report
from .factors import Variable
from .inference.elimination import Clique, TooWide, junction_tree, model_tree
from .inference.messages import Messages
from .model import Model, checked
from .regions import Entropy, Region, check_cliques
from .states import Scope, subsets
from .structure import Feature

MAX_WEIGHT_RATIO = 1e6


def exact_entropy(model: Model) -> Entropy:
    """The true entropy, H(η) = −Σ P(x) ln P(x). Its polytope is the marginal polytope.

    The path at temperature α is then the Gibbs distribution of θ/α. It is found on a junction
    tree, which leaves out observed variables and impossible states, and must be thin.

    Parameters
    ----------
    model : Model

    Returns
    -------
    Entropy

    Examples
    --------
    >>> model = mx.Model({(0,): np.log(3)})
    >>> mx.regularized_path(model, mx.exact_entropy(model), [1]).marginal(0)
    array([[0.25, 0.75]])
    """
    tree, domains = model_tree(checked(model))
    return Entropy(model, [tree], [1.0], domains)


def edgewise_entropy(model: Model) -> Entropy:
    """Johnson's Eq. 10, Σ_E H_E(η), with a term for every subset of a hyperedge, nodes included.

    Parameters
    ----------
    model : Model

    Returns
    -------
    Entropy

    Examples
    --------
    >>> mx.edgewise_entropy(mx.potts_model(nx.path_graph(2))).regions
    [[(0,)], [(1,)], [(0, 1)]]
    """
    if max(map(len, checked(model).hyperedges)) > 2:
        check_cliques(model, model.hyperedges)
        advice = "The block entropy, with a term for each hyperedge, is within it."
        check_cliques(model, model.scopes, advice)
    return Entropy(model, [[Clique(s)] for s in model.scopes], [1.0] * len(model.scopes))


def block_entropy(
    model: Model, blocks: Iterable[Iterable[Variable]], weights: ArrayLike | None = None
) -> Entropy:
    """Σ w_B H_B(η) over blocks of variables. Larger blocks make a tighter polytope.

    Parameters
    ----------
    model : Model
    blocks : iterable of iterable
        Sets of variables. A hyperedge that none holds becomes a block of weight 1.
    weights : array_like, optional
        By default 1 each. A block of weight 0 is dropped.

    Returns
    -------
    Entropy

    Examples
    --------
    >>> triangle = mx.max_cut_model(nx.cycle_graph(3))
    >>> round(mx.block_entropy(triangle, [(0, 1, 2)]).lp_value(), 9)
    2.0
    """
    regions = [[Clique(scope)] for scope in block_scopes(model, blocks)]
    return _combine(model, regions, [1.0] * len(regions) if weights is None else weights)


def tree_entropy(
    model: Model, trees: Iterable[Iterable[Feature]] | None = None, weights: ArrayLike | None = None
) -> Entropy:
    """Σ w_T H_T(η) over trees: the tree-reweighted entropy.

    Parameters
    ----------
    model : Model
    trees : iterable of iterable of pairs, optional
        Each is a list of edges with no cycle. By default, `tree_cover(model)`. A hyperedge that
        none holds becomes a block of weight 1.
    weights : array_like, optional
        By default 1/K for each of K trees.

    Returns
    -------
    Entropy

    Examples
    --------
    >>> mx.tree_entropy(mx.potts_model(nx.cycle_graph(4))).weights
    array([0.5, 0.5])
    """
    if trees is None:
        nodes = [(variable,) for variable in checked(model).variables]
        return chordal_entropy(model, [[*tree, *nodes] for tree in tree_cover(model)], weights)
    listed = [as_list(tree, "A tree") for tree in as_list(trees, "The trees")]
    for number, tree in enumerate(listed, 1):
        edges = [checked(model).scope(edge) for edge in tree]
        if any(len(edge) != 2 for edge in edges):
            raise InputError(f"Tree {number} has an edge that is not a pair of variables.")
        if cycles := nx.cycle_basis(nx.Graph(edges)):
            raise InputError(f"Tree {number} has a cycle through {model.describe(cycles[0])}.")
    return chordal_entropy(model, listed, weights)


def chordal_entropy(
    model: Model, subgraphs: Iterable[Iterable[Feature]], weights: ArrayLike | None = None
) -> Entropy:
    """Σ w_G H_G(η) over thin subgraphs. One that is not chordal gains chords.

    Parameters
    ----------
    model : Model
    subgraphs : iterable of iterable of tuple
        Each is a list of edges or cliques. A hyperedge that none holds becomes a block of weight 1.
    weights : array_like, optional
        By default 1/K for each of K subgraphs.

    Returns
    -------
    Entropy

    Examples
    --------
    >>> square = nx.cycle_graph(4)
    >>> mx.chordal_entropy(mx.max_cut_model(square), [square.edges]).regions
    [[(0, 1, 3), (1, 2, 3)]]
    """
    listed, sizes = as_list(subgraphs, "The subgraphs"), checked(model).sizes
    regions = [junction_tree(block_scopes(model, subgraph), sizes) for subgraph in listed]
    return _combine(
        model, regions, [1 / len(listed) for _ in listed] if weights is None else weights
    )


def tree_cover(model: Model) -> list[list[Feature]]:
    """Spanning forests that between them hold every edge. Each prefers the least used edges.

    Parameters
    ----------
    model : Model

    Returns
    -------
    list of list of pairs
        The edges of each forest.

    Examples
    --------
    >>> mx.tree_cover(mx.max_cut_model(nx.cycle_graph(3)))
    [[(0, 1), (0, 2)], [(1, 2), (0, 1)]]
    """
    graph = nx.Graph()
    graph.add_edges_from((scope for scope in checked(model).scopes if len(scope) == 2), weight=0)
    trees: list[list[Feature]] = []
    while not trees or any(uses == 0 for _, _, uses in graph.edges(data="weight")):
        edges = list(nx.minimum_spanning_edges(graph, data=False))
        for u, v in edges:
            graph[u][v]["weight"] += 1
        report("Covering the graph with trees", len(trees) / (len(trees) + 5))
        trees.append([model.labels(sorted(edge)) for edge in edges])
    return trees


def log_partition(model: Model) -> float:
    """ln Z = ln Σ_x exp(score(x)), over the allowed assignments, on a junction tree.

    Parameters
    ----------
    model : Model
        It must be thin. For any other, use `log_partition_bounds`.

    Returns
    -------
    float

    Examples
    --------
    >>> round(np.exp(mx.log_partition(mx.Model({(0, 1): np.log(5)}))))
    8
    """
    try:
        messages = single_pass(checked(model))
    except TooWide as error:
        raise TooWide(f"{error} With them, log_partition_bounds brackets ln Z.") from None
    values, _ = messages.collect(np.append(model.theta, 0.0), hard=False)
    return float(values.sum()) + model.constant


def single_pass(model: Model) -> Messages:
    """Exact inference that is quick to set up, for one θ. Its parameters are θ and then a blank."""
    tree, domains = model_tree(model)
    return Entropy(model, [tree], [1.0], domains, single_pass=True).messages


def block_scopes(model: Model, blocks: Iterable[Iterable[Variable]]) -> list[Scope]:
    """The positions of the variables of each block."""
    scopes = [checked(model).scope(block) for block in as_list(blocks, "The blocks")]
    if not all(scopes):
        raise InputError("A block is empty. Give it at least one variable.")
    check_cliques(checked(model), scopes)
    return scopes


def _combine(model: Model, regions: list[Region], weights: ArrayLike) -> Entropy:
    """Drop regions of weight 0, and make a block of each hyperedge that none of the rest holds."""
    given = as_vector(weights, len(regions), "weights of regions")
    if (given < 0).any():
        raise InputError("The regions' weights cannot be negative: the entropy must be concave.")
    kept = [(r, w) for r, w in zip(regions, given.tolist(), strict=True) if r and w > 0]
    if any(not 1 / MAX_WEIGHT_RATIO <= weight <= MAX_WEIGHT_RATIO for _, weight in kept):
        limits = f"{1 / MAX_WEIGHT_RATIO:g} and {MAX_WEIGHT_RATIO:g}"
        raise InputError(f"A region's weight must be 0, or between the limits {limits}.")
    scopes = {clique.scope for region, _ in kept for clique in region}
    check_cliques(checked(model), scopes)
    covered = {part for scope in scopes for part in subsets(scope)}
    kept += [([Clique(scope)], 1.0) for scope in checked(model).hyperedges if scope not in covered]
    return Entropy(model, [region for region, _ in kept], [weight for _, weight in kept])
