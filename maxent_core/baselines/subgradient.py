"""Dual decomposition by subgradient descent."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

import numpy as np

from ..checks import as_number
from ..graphical.model import Model, typical_weight
from .driver import DualStep, descend, step_budget
from .graph import FactorGraph
from .trace import Trace


def subgradient(model: Model, *, step: float | None = None, max_steps: int | None = None) -> Trace:
    """Lower the edge-wise LP's dual bound: each table picks alone, and pays for disagreeing.

    The bound may rise at a step, but it never sticks: the best so far tends to the LP value.
    `moments` are the average of the picks so far, which tends to the LP's solutions. `converged`
    means that an assignment met the bound, so a run on an LP with a gap ends `OUT_OF_STEPS`.

    Parameters
    ----------
    model : Model
    step : float, optional
        Step k moves a message by step/√k. By default, 0.3 of the mean size of a table's entry.
    max_steps : int, optional
        The most sweeps. By default 1,000, or as many as can be recorded.

    Returns
    -------
    Trace

    Examples
    --------
    >>> trace = mx.subgradient(mx.Model({(0,): 1.0, (1,): 0.5, (0, 1): -2.0}))
    >>> trace.converged, trace.assignment
    (True, {0: 1, 1: 0})
    """
    graph = FactorGraph(model, overlaps=True)
    if step is None:  # Huge penalties must not set it.
        step = 0.3 * abs(graph.scores[graph.possible]).clip(max=100 * typical_weight(model)).mean()
        step = float(step) or 1.0
    else:
        step = as_number(step, "The step", 1e-30, 1e30)
    run = descend(model, _iterates(graph, step), step_budget(max_steps, graph), 0.0)
    averages = run.states.cumsum(axis=1) / np.arange(1, run.states.shape[1] + 1)
    return run.trace("subgradient", model, averages.T)


def _iterates(graph: FactorGraph, step: float) -> Iterator[DualStep]:
    messages, transfers = np.zeros((len(graph.receivers), 1)), graph.disagreement.T.tocsr()
    for k in count(1):
        # Messages move score from the factors to the nodes, and leave every total as it was.
        scores = graph.scores - transfers @ messages
        picks, best = np.zeros_like(scores), []
        for tables, picked in zip(graph.tables(scores), graph.tables(picks), strict=True):
            chosen = tables.argmax(axis=0).ravel(), np.arange(tables.shape[1])
            picked[chosen] = 1.0
            best.append(tables[chosen])
        bound = graph.bound(np.concatenate(best), messages)
        move = step / np.sqrt(k) * (graph.disagreement @ picks)
        change = abs(move).max(initial=0.0)
        yield DualStep(graph.moments(picks).T, bound, graph.decode(scores), change)
        messages = messages + move
