"""Max-product linear programming (MPLP): block coordinate descent on the LP's dual."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..arrays import Floats
from ..graphical.model import Model, typical_weight
from .driver import DualStep, descend, in_batches, step_budget
from .graph import FactorGraph
from .trace import Trace


def mplp(model: Model, *, max_steps: int | None = None, tol: float = 1e-9) -> Trace:
    """Lower the edge-wise LP's dual bound, by the best change to each hyperedge's messages in turn.

    The bound never rises, but it can stick above the LP value: the status is then `STALLED`, as it
    is if rounding hides the answer, or a hyperedge is too large for HiGHS to give it.

    `converged` means that the bound is the LP value. Either an assignment meets it, or the
    messages stopped and HiGHS confirmed it to 1e-6 of a typical weight for each variable.

    MPLP has no primal point. Its `moments` show each table's best entries, ties shared evenly,
    and these need not agree with each other.

    Parameters
    ----------
    model : Model
    max_steps : int, optional
        The most sweeps. By default 1,000, or as many as can be recorded.
    tol : float
        The change of a message that counts as none, as a share of a typical weight.

    Returns
    -------
    Trace

    Examples
    --------
    >>> trace = mx.mplp(mx.max_cut_model(nx.cycle_graph(3)))
    >>> trace.converged, trace.bounds[-1].round(6).item(), trace.moments[-1]
    (True, 3.0, array([0.5, 0.5, 0.5, 0. , 0. , 0. ]))
    """
    graph = FactorGraph(model, overlaps=True, disjoint=True)
    run = descend(model, _iterates(graph), step_budget(max_steps, graph), tol)
    moments = in_batches(graph, partial(_best_entries, graph, typical_weight(model)), run.states)
    return run.trace("MPLP", model, moments)


def _iterates(graph: FactorGraph) -> Iterator[DualStep]:
    messages = np.zeros((len(graph.receivers), 1))
    possible = graph.possible[graph.receivers].astype(float)

    stacks = [
        (tables, [(link, link.of(messages), link.of(possible)) for link in links])
        for _, tables, links, _ in graph.factors
    ]
    own = graph.scores[: graph.node_entries]
    beliefs = own.copy()
    yield DualStep(messages.copy(), np.inf, graph.decode(beliefs), np.inf)
    while True:
        before = messages.copy()
        for tables, links in stacks:
            cavities = [beliefs.take(link.states, axis=0) - sent for link, sent, _ in links]
            joint = sum(cavities, tables) / len(links)
            # Each node's belief becomes an equal share of the factor's best score for its state.
            for (link, sent, free), cavity in zip(links, cavities, strict=True):
                np.multiply(joint.max(axis=link.others, keepdims=True) - cavity, free, out=sent)
                beliefs[link.states] = cavity + sent
        # Every factor has now given all that it had, so the bound is the nodes' alone.
        beliefs = own + graph.inbox @ messages
        best = graph.node_tables(beliefs).max(axis=0)
        bound = graph.bound(best, messages)
        change = abs(messages - before).max(initial=0.0)
        yield DualStep(messages.copy(), bound, graph.decode(beliefs), change)


def _best_entries(graph: FactorGraph, typical: float, messages: Floats) -> Floats:
    beliefs = graph.beliefs(messages)
    for tables in graph.tables(beliefs):
        best = tables >= tables.max(axis=0) - 1e-6 * typical
        tables[:] = best / best.sum(axis=0)
    return graph.moments(beliefs)
