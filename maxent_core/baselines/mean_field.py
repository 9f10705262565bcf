"""Naive mean field: the best distribution with independent variables, by coordinate ascent."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

from ..arrays import Floats, Integers, Seed
from ..checks import as_generator
from ..errors import InputError
from ..graphical.factors import Variable
from ..graphical.map.certificate import best_certificate
from ..graphical.model import Model
from .driver import as_alphas, in_batches, settle, step_budget
from .graph import NEVER, FactorGraph, colours, softmax
from .membership import products
from .trace import Trace

_BARRED = -1e250  # Outweighs every score, even times eleven marginals of 1e-15.


def mean_field(
    model: Model,
    alphas: ArrayLike = 1.0,
    *,
    start: Mapping[Variable, int] | None = None,
    rng: Seed = 0,
    max_steps: int | None = None,
    tol: float = 1e-9,
) -> Trace:
    """Raise θ·η + α H(η) over product distributions, one variable's marginal at a time.

    `objectives / alphas` is a lower bound on ln Σ exp(score/α) at every step, and it never falls
    during a run. `converged` means that no variable can improve it alone: a better product may
    exist. No forbidden assignment ever gets any probability.

    Parameters
    ----------
    model : Model
    alphas : float or array_like
        One temperature, for a trace of its iterations. Or a list, for a trace of where each
        ended: they run side by side, from the same start.
    start : mapping, optional
        An allowed assignment. By default the marginals start a little off uniform, so that they
        can break a symmetry; or, if that would meet a forbidden entry, at an assignment.
    rng : int or Generator
        Chooses that nudge.
    max_steps : int, optional
        The most sweeps. By default 1,000, or as many as can be recorded.
    tol : float
        The change of a probability that counts as none.

    Returns
    -------
    Trace

    Examples
    --------
    >>> pair = mx.ising_model(nx.path_graph(2))
    >>> np.sort(mx.mean_field(pair, [2, 0.5]).marginal(0)).round(2)
    array([[0.5 , 0.5 ],
           [0.02, 0.98]])
    """
    graph = FactorGraph(model)
    alphas, single = as_alphas(alphas, graph)
    steps = step_budget(max_steps, graph, single)
    run = settle(_iterates(graph, alphas, _start(graph, start, rng)), alphas, single, steps, tol)
    positions, states = model.indicators
    singles = graph.node_tables(run.states)[states, positions]
    moments = in_batches(graph, lambda columns: products(model, columns.T), singles)
    return run.trace("mean field", model, moments, entr(run.states).sum(axis=0))


class _Pull(NamedTuple):
    """Some factors, as one variable of each sees them."""

    tables: Floats
    own: Integers  # That variable's entries.
    others: list[Integers]  # Those of the other variables.
    axes: tuple[int, ...]


def _iterates(graph: FactorGraph, alphas: Floats, start: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The marginals after each sweep, and how far they moved."""
    marginals, turns = start.repeat(len(alphas), axis=1), list(_turns(graph))
    yield marginals, np.zeros(0)
    while True:
        before, marginals = marginals, marginals.copy()
        fields = graph.scores[: graph.node_entries].repeat(len(alphas), axis=1)
        for entries, pulls in turns:
            # A state's field is its expected score, with the other variables as they are now.
            for tables, own, others, axes in pulls:
                for other in others:
                    tables = tables * marginals.take(other, axis=0)
                np.add.at(fields, own, tables.sum(axis=axes, keepdims=True))
            updated = softmax(fields.take(entries, axis=0) / alphas)
            # Without these, a forbidden entry times any product of marginals is 0 or huge.
            marginals[entries] = updated * (updated > 1e-15)
        yield marginals, abs(marginals - before).max(axis=0)


def _turns(graph: FactorGraph) -> Iterator[tuple[Integers, list[_Pull]]]:
    """Variables that share no factor, and so can move at once; and the factors that hold them."""
    count = len(graph.nodes)
    memberships: list[list[int]] = [[] for _ in range(count)]
    for number, scope in enumerate(graph.hyperedges):
        for variable in scope:
            memberships[variable].append(number)
    turn = np.array(colours(memberships))
    for colour in range(turn.max() + 1):
        pulls = []
        for _, tables, links, _ in graph.factors:
            barred = np.where(tables > NEVER / 2, tables, _BARRED)
            for link in links:
                if (chosen := turn[link.states[(0,) * len(links)]] == colour).any():
                    rest = [other.states[..., chosen] for other in links if other is not link]
                    own = link.states[..., chosen]
                    pulls.append(_Pull(barred[..., chosen, :], own, rest, link.others))
        yield np.arange(graph.node_entries).reshape(-1, count)[:, turn == colour], pulls


def _start(graph: FactorGraph, start: Mapping[Variable, int] | None, rng: Seed) -> Floats:
    """Marginals, as a column of the nodes' entries, whose product avoids every forbidden entry."""
    model, possible = graph.model, graph.possible
    generator = as_generator(rng)
    if start is None:
        nodes = graph.node_tables(graph.scores)
        nudges = 0.1 * generator.standard_normal(nodes.shape)
        if all(
            np.all(sum((~possible[link.states] for link in links), 1 * (tables > NEVER / 2)))
            for _, tables, links, _ in graph.factors
        ):
            return softmax(np.where(nodes > NEVER / 2, nudges, NEVER)).reshape(-1, 1)
        positions, states = model.indicators
        start = allowed_assignment(model, products(model, softmax(nodes)[states, positions, 0]))
        if start is None:
            raise InputError("Mean field found no allowed assignment. Give one as its start.")
    if model.score(start) == -np.inf:
        raise InputError("The start is a forbidden assignment. Give an allowed one.")
    chosen = [start[variable] for variable in model.variables]
    return (np.arange(graph.width)[:, None] == chosen).reshape(-1, 1).astype(float)


def allowed_assignment(model: Model, moments: Floats) -> dict[Variable, int] | None:
    """One near these moments if that is easy, or else any that a bounded search can find."""
    for thorough in False, True:
        if (found := best_certificate(model, np.inf, moments, thorough)).value > -np.inf:
            return found.assignment
    return None
