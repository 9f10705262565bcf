"""Loopy belief propagation (sum-product), with every message sent at once."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

from ..arrays import Floats
from ..checks import as_number
from ..graphical.model import Model
from .driver import as_alphas, in_batches, settle, step_budget
from .graph import FactorGraph, softmax
from .trace import Trace


def belief_propagation(
    model: Model,
    alphas: ArrayLike = 1.0,
    *,
    damping: float = 0.0,
    max_steps: int | None = None,
    tol: float = 1e-9,
) -> Trace:
    """Estimate the marginals of P(x) ∝ exp(score(x)/α) by passing messages.

    It is exact on trees. With loops it may settle outside the marginal polytope, or not at all,
    and there may be other fixed points. `objectives / alphas` is Bethe's estimate of ln Z, which
    is no bound. `converged` means only that the messages stopped moving.

    Parameters
    ----------
    model : Model
    alphas : float or array_like
        One temperature, for a trace of its iterations. Or a list, for a trace of where each
        ended: they run side by side, each from uniform messages.
    damping : float
        The share of each old log-message that is kept. 0.5 calms most oscillations.
    max_steps : int, optional
        The most sweeps. By default 1,000, or as many as can be recorded.
    tol : float
        The change of a log-message, before damping, that counts as none.

    Returns
    -------
    Trace

    Examples
    --------
    >>> chain = mx.potts_model(nx.path_graph(3), states=3).given({0: 2})
    >>> trace = mx.belief_propagation(chain)
    >>> trace.converged, trace.marginal(2)[-1].round(3)
    (True, array([0.289, 0.289, 0.422]))
    >>> bool(np.isclose(trace.objectives[-1], mx.log_partition(chain)))
    True
    """
    graph = FactorGraph(model)
    alphas, single = as_alphas(alphas, graph)
    iterates = _iterates(graph, alphas, as_number(damping, "The damping", 0, 0.99))
    run = settle(iterates, alphas, single, step_budget(max_steps, graph, single), tol)
    read = in_batches(graph, partial(_read, graph), run.states, np.append(alphas[0], run.alphas))
    return run.trace("belief propagation", model, read[:, :-1], read[:, -1])


def _iterates(
    graph: FactorGraph, alphas: Floats, damping: float
) -> Iterator[tuple[Floats, Floats]]:
    """The log-messages after each sweep, and how far they moved."""
    own = graph.scores[: graph.node_entries] / alphas
    stacks = [(factors.tables / alphas, factors.links) for factors in graph.factors]
    # No message on a tree is this low. Round a loop of zeros they can fall without end.
    floor = -1e3 - len(graph.scores) - 2 * abs(graph.model.theta).sum() / alphas
    messages = np.zeros((len(graph.receivers), len(alphas)))
    yield messages, np.zeros(0)
    while True:
        # What each node tells a factor: all that it has heard, but for that factor's own message.
        cavities = (own + graph.inbox @ messages).take(graph.receivers, axis=0) - messages
        sent = np.empty_like(messages)
        for tables, links in stacks:
            for axis, link in enumerate(links):
                joint = sum((other.of(cavities) for other in links if other is not link), tables)
                top = joint.max(axis=link.others, keepdims=True)
                message = top + np.log(np.exp(joint - top).sum(axis=link.others, keepdims=True))
                link.of(sent)[:] = np.maximum(message - message.max(axis, keepdims=True), floor)
        changes = abs(sent - messages) / (1 - 1e-5 * sent)  # Large ones carry more rounding.
        messages = sent + damping * (messages - sent) if damping else sent
        yield messages, changes.max(axis=0, initial=0.0)


def _read(graph: FactorGraph, messages: Floats, alphas: Floats) -> Floats:
    """The beliefs' moments, and in a last column their Bethe entropy."""
    beliefs = graph.beliefs(messages * alphas) / alphas
    for tables in graph.tables(beliefs):
        tables[:] = softmax(tables)
    # Each factor counts its nodes' entropy again, so that is taken off.
    counts = 1 - np.bincount(graph.receivers, minlength=len(beliefs))
    return np.column_stack([graph.moments(beliefs), counts @ entr(beliefs)])
