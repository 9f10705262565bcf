"""Models from graphs, matrices and other libraries' networks."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..arrays import Floats
from ..checks import as_count, as_floats, as_square, as_vector
from ..errors import InputError, check_limit, listing
from ..labels import aligned, aligned_square, axis_labels, is_pandas
from .factors import MAX_VARIABLE_STATES, MAX_WEIGHT, Variable
from .model import Model
from .structure import MAX_FEATURES, MAX_VARIABLES, SMALLER_MODEL, Feature

_Edges = list[tuple[Variable, Variable, float]]


def ising_model(
    graph: nx.Graph | ArrayLike, coupling: str = "weight", field: str | ArrayLike = "field"
) -> Model:
    """The model with score Σ_{u<v} J_uv s_u s_v + Σ h_v s_v, where the spins are s = 2x − 1.

    Parameters
    ----------
    graph : networkx.Graph or array_like
        A graph, or the matrix J, dense or sparse. A matrix is symmetric or triangular, with zeros
        on its diagonal. Either way each pair counts once.
    coupling : str
        The edge attribute that holds J, which is 1 where it is missing.
    field : str or array_like
        The node attribute that holds h, which is 0 where it is missing; or h, in the nodes' order.

    Returns
    -------
    Model

    Examples
    --------
    >>> model = mx.ising_model([[0, -1], [-1, 0]], field=[0.5, 0])
    >>> best = mx.exact_map(model)
    >>> best.assignment, best.value
    ({0: 1, 1: 0}, 1.5)
    """
    graph = _as_graph(graph, coupling)
    edges = _weighted_edges(graph, coupling)
    fields = as_vector(_fields(graph, field, 0), len(graph), "fields", largest=MAX_WEIGHT)
    theta = {(v,): 2 * h for v, h in zip(graph, fields, strict=True)}
    _add_cuts(theta, [(u, v, -2 * weight) for u, v, weight in edges])
    return Model(theta, sum(weight for _, _, weight in edges) - fields.sum())


def max_cut_model(graph: nx.Graph | ArrayLike, weight: str = "weight") -> Model:
    """The binary model with score Σ w_uv [x_u ≠ x_v], the weight of a cut.

    Parameters
    ----------
    graph : networkx.Graph or array_like
        A graph, or its matrix as for `ising_model`.
    weight : str
        The edge attribute that holds w, which is 1 where it is missing.

    Returns
    -------
    Model

    Examples
    --------
    >>> mx.max_cut_model(nx.cycle_graph(3)).theta
    array([ 2.,  2.,  2., -2., -2., -2.])
    """
    graph = _as_graph(graph, weight)
    theta: dict[Feature, float] = {(v,): 0.0 for v in graph}
    _add_cuts(theta, _weighted_edges(graph, weight))
    return Model(theta)


def potts_model(
    graph: nx.Graph | ArrayLike,
    states: int = 3,
    weight: str = "weight",
    field: str | ArrayLike = "field",
) -> Model:
    """The model with score Σ w_uv [x_u = x_v] + Σ h_v(x_v).

    Parameters
    ----------
    graph : networkx.Graph or array_like
        A graph, or its matrix as for `ising_model`.
    states : int
        How many states each node has.
    weight : str
        The edge attribute that holds w, which is 1 where it is missing. −inf means that the two
        ends must differ, as in a colouring.
    field : str or array_like
        The node attribute that holds h, a number for each state, which is 0 where it is missing;
        or h itself, with a row for each node.

    Returns
    -------
    Model

    Examples
    --------
    >>> ring = nx.cycle_graph(5)
    >>> nx.set_edge_attributes(ring, -np.inf, "weight")
    >>> round(np.exp(mx.log_partition(mx.potts_model(ring, states=3))))  # Its colourings.
    30
    """
    states = as_count(states, "States of one variable", MAX_VARIABLE_STATES, low=1)
    graph = _as_graph(graph, weight)
    fields = as_floats(_fields(graph, field, np.zeros(states)), "fields")
    if len(graph) and fields.shape != (len(graph), states):
        raise InputError(
            f"Give each of the {len(graph)} nodes {states} fields, one for each state."
        )
    edges = list(graph.edges(data=str(weight), default=1))
    weights = as_floats([w for _, _, w in edges], "edge weights")
    if weights.ndim != 1:
        raise InputError("Give each edge one number as its weight.")
    same = np.eye(states, dtype=bool)
    factors: list[Any] = [((v,), row) for v, row in zip(graph, fields, strict=True)]
    # Tables are made as they are read, so that a model past a limit is refused first.
    pairs = (
        ((u, v), np.where(same, w, 0.0)) if u != v else ((u,), np.full(states, w))
        for (u, v, _), w in zip(edges, weights.tolist(), strict=True)
    )
    return Model.from_factors(chain(factors, pairs))


def qubo_model(
    qubo: Mapping[tuple[Variable, Variable], float] | ArrayLike, maximize: bool = False
) -> Model:
    """The binary model whose best assignment minimizes xᵀQx. Its score is −xᵀQx.

    Parameters
    ----------
    qubo : mapping or array_like
        Q as a square matrix, dense or sparse, or as a dictionary {(u, v): Q_uv} with the linear
        terms on its diagonal. Q_uv and Q_vu both count.
    maximize : bool
        Make the score +xᵀQx instead.

    Returns
    -------
    Model

    Examples
    --------
    >>> model = mx.qubo_model({("a", "a"): -1, ("b", "b"): -2, ("a", "b"): 4})
    >>> best = mx.exact_map(model)
    >>> best.assignment, -best.value
    ({'a': 0, 'b': 1}, -2.0)
    """
    if not isinstance(maximize, bool | np.bool_):
        raise InputError(f"`maximize` must be True or False, not {maximize!r}.")
    theta: dict[Feature, float] = defaultdict(float)
    if not isinstance(qubo, Mapping) or sparse.issparse(qubo):
        nodes, entries = _entries(qubo)
        qubo = {(v, v): 0.0 for v in nodes} | {
            (nodes[u], nodes[v]): w for (u, v), w in entries.items()
        }
    if not all(isinstance(key, tuple) and len(key) == 2 for key in qubo):
        raise InputError("Give a QUBO by pairs, as in {(0, 0): -1.0, (0, 1): 2.0}.")
    weights = as_vector(list(qubo.values()), len(qubo), "weights", largest=MAX_WEIGHT)
    for (u, v), weight in zip(qubo, weights.tolist(), strict=True):
        theta[(u,) if u == v else (u, v)] += weight if maximize else -weight
    return Model(theta)


def pgmpy_model(network: Any, evidence: Mapping[Variable, Any] | None = None) -> Model:
    """The model of a discrete pgmpy network, with its variables' and states' names.

    Parameters
    ----------
    network : object
        A Bayesian network, a Markov network or a factor graph. pgmpy is not imported: anything
        serves whose `get_cpds()` or `get_factors()` have `variables`, `values` and `state_names`.
    evidence : mapping, optional
        The name of each observed variable's state.

    Returns
    -------
    Model
        Its score is the logarithm of the factors' product. States are numbered in the order of
        `model.state_names`.

    Examples
    --------
    >>> from types import SimpleNamespace
    >>> sky = SimpleNamespace(
    ...     variables=["sky"], values=[0.2, 0.5, 0.3], state_names={"sky": ["sun", "rain", "fog"]}
    ... )
    >>> model = mx.pgmpy_model(SimpleNamespace(get_cpds=lambda: [sky]))
    >>> model.state_names["sky"][mx.exact_map(model).assignment["sky"]]
    'rain'
    """
    names: dict[Variable, list[Any]] = {}
    factors = [(tuple(f.variables), _aligned(f, names)) for f in _pgmpy_factors(network)]
    model = Model.from_factors(factors, state_names=names)
    if not isinstance(evidence := {} if evidence is None else evidence, Mapping):
        raise InputError('Give the evidence by variable, as in {"sky": "rain"}.')
    for variable, state in evidence.items():
        if state not in (known := names[model.labels(model.scope([variable]))[0]]):
            raise InputError(f"{variable!r} has no state {state!r}. It has {listing(known)}.")
    return model.given({v: names[v].index(state) for v, state in evidence.items()})


def _pgmpy_factors(network: Any) -> list[Any]:
    bayesian = hasattr(network, "get_cpds")
    if not bayesian and not hasattr(network, "get_factors"):
        raise InputError("Give a pgmpy Bayesian network, Markov network or factor graph.")
    factors = list(network.get_cpds() if bayesian else network.get_factors())
    if not all(hasattr(factor, "state_names") for factor in factors):
        raise InputError("The network's factors must all be discrete tables.")
    if bayesian and isinstance(network, nx.Graph):
        described = {factor.variables[0] for factor in factors}
        if missing := [node for node in network if node not in described]:
            raise InputError(f"The network has no CPD for {listing(missing)}.")
    return factors


def _aligned(factor: Any, names: dict[Variable, list[Any]]) -> Floats:
    """A factor's logarithms, with each variable's states in the order in which they first came."""
    table = as_floats(factor.values, "entries of a table")
    if not (table >= 0).all():
        raise InputError(f"The factor on {listing(factor.variables)} has a negative entry.")
    for axis, variable in enumerate(factor.variables):
        own = list(factor.state_names[variable])
        if set(known := names.setdefault(variable, own)) != set(own):
            raise InputError(
                f"{variable!r} has the states {listing(known)} in one factor, but {listing(own)} "
                "in another."
            )
        table = table.take([own.index(state) for state in known], axis)
    with np.errstate(divide="ignore"):
        return np.log(table)


def _entries(matrix: Any) -> tuple[Sequence[Any], dict[tuple[int, int], float]]:
    """A square matrix's labels, and by position the entries that are not zero."""
    labels = axis_labels(matrix := aligned_square(matrix, "matrix"), 0)
    if labels and len(set(labels)) < len(labels):
        raise InputError("The matrix has two rows with the same label.")
    if not sparse.issparse(matrix):
        matrix = as_square(matrix, "matrix's entries", MAX_VARIABLES)
    if matrix.shape != (size := matrix.shape[0], size):
        raise InputError(f"The matrix must be square, but its shape is {matrix.shape}.")
    check_limit("Variables", size, MAX_VARIABLES, SMALLER_MODEL)
    count = matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)
    check_limit("Features", int(count) // 2, MAX_FEATURES, SMALLER_MODEL)
    rows, columns, values = (part.tolist() for part in sparse.find(matrix))
    return labels or range(size), dict(zip(zip(rows, columns, strict=True), values, strict=True))


def _as_graph(given: nx.Graph | ArrayLike, key: str) -> nx.Graph:
    if isinstance(given, nx.Graph):
        return given
    if not sparse.issparse(given) and not isinstance(given, list | tuple) and np.ndim(given) != 2:
        raise InputError("Give a NetworkX graph, or a square matrix of weights.")
    nodes, entries = _entries(given)
    if any(u == v for u, v in entries):
        raise InputError("The matrix must have zeros on its diagonal. Give any fields apart.")
    if len({u < v for u, v in entries}) == 2:  # It is not triangular.
        for (u, v), weight in entries.items():
            if not math.isclose(weight, entries.get((v, u), 0.0), rel_tol=1e-9):
                raise InputError(
                    f"The matrix must be symmetric or triangular, but its entries at ({u}, {v}) "
                    f"and ({v}, {u}) differ."
                )
    graph = nx.empty_graph(nodes)
    graph.add_edges_from((nodes[u], nodes[v], {str(key): w}) for (u, v), w in entries.items())
    return graph


def _fields(graph: nx.Graph, field: str | ArrayLike, default: Any) -> Any:
    if isinstance(field, str):
        return [value for _, value in graph.nodes(data=field, default=default)]
    in_order = aligned(field, list(graph), "fields", axis=0)
    return in_order.to_numpy() if is_pandas(in_order) else in_order


def _weighted_edges(graph: nx.Graph, key: str) -> _Edges:
    edges = list(graph.edges(data=str(key), default=1))
    weights = as_vector([w for _, _, w in edges], len(edges), "edge weights", largest=MAX_WEIGHT)
    return [(u, v, weight) for (u, v, _), weight in zip(edges, weights.tolist(), strict=True)]


def _add_cuts(theta: dict[Feature, float], edges: _Edges) -> None:
    """Add each weight times x_u + x_v − 2 x_u x_v, which is 1 where the two ends differ."""
    for u, v, weight in edges:
        if u != v:
            theta[(u,)] += weight
            theta[(v,)] += weight
            theta[u, v] = theta.get((u, v), 0.0) - 2 * weight
