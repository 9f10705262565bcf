"""Bounds on ln Z that hold on any graph."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError
from ..graphical.entropy import block_entropy, tree_entropy
from ..graphical.model import Model
from ..graphical.paths import EntropyPath, check_entropy, regularized_path
from ..graphical.regions import Entropy
from ..results import prints
from .driver import as_alphas
from .graph import FactorGraph
from .mean_field import allowed_assignment, mean_field
from .mplp import mplp
from .trace import Trace, first_failure

_SWEEPS = 200  # Mean field slows down near a critical temperature, where its value is flat.
_COVERING_WORK = 3_000_000  # Edges times the trees that it takes to cover them.


@prints("lower upper alphas relaxation converged")
@dataclass(frozen=True, eq=False)
class LogPartitionBounds:
    """`lower` ≤ ln Z ≤ `upper`, whether or not the runs behind them converged.

    Attributes
    ----------
    alphas : float or ndarray
        The temperatures. Z is Σ exp(score/α).
    lower : float or ndarray
        Mean field's value. It is −∞ if no allowed assignment was found.
    upper : float or ndarray
        The dual value of an entropy that is never below the true one.
    relaxation : str
        Which entropy that is: "trees", "blocks", "given", or "states" for a model too large for
        those. That is MPLP's bound over α, plus the logarithm of the number of assignments.
    mean_field : Trace or None
        The product distribution behind `lower`, for each temperature.
    path : EntropyPath or None
        The maximizer behind `upper`, for each temperature. None with "states".
    converged : bool
        Whether both runs did. If not, more work might bring the bounds closer.

    Examples
    --------
    >>> mx.log_partition_bounds(mx.max_cut_model(nx.cycle_graph(3)))
    LogPartitionBounds
      lower       3.5794...
      upper       4.1333...
      alphas      1
      relaxation  trees
      converged   True
    """

    alphas: Any
    lower: Any
    upper: Any
    relaxation: str
    mean_field: Trace | None
    path: EntropyPath | None

    @property
    def converged(self) -> bool:
        return all(run is not None and run.converged for run in (self.mean_field, self.path))


def log_partition_bounds(
    model: Model,
    alphas: ArrayLike = 1.0,
    entropy: Entropy | None = None,
    *,
    max_work: int | None = None,
) -> LogPartitionBounds:
    """Bracket ln Z = ln Σ_x exp(score(x)/α), on a graph of any width.

    The lower bound is mean field's: the better of a start near uniform and one at a good
    assignment. The upper bound is the tree-reweighted one or, with hyperedges, Shearer's: each
    hyperedge is a block, weighted by 1 over the fewest blocks that hold any of its variables.

    Parameters
    ----------
    model : Model
    alphas : float or array_like
        A temperature, or a list of them for arrays of bounds.
    entropy : Entropy, optional
        Your own for the upper bound. The regions that hold a variable must weigh 1 or more in all.
    max_work : int, optional
        The most Newton steps, and the most sweeps of mean field, for one temperature.

    Returns
    -------
    LogPartitionBounds

    Examples
    --------
    >>> grid = mx.ising_model(nx.grid_2d_graph(4, 4))
    >>> bounds = mx.log_partition_bounds(grid)
    >>> bounds.lower < mx.log_partition(grid) < bounds.upper
    True
    """
    graph = FactorGraph(model)
    listed, single = as_alphas(alphas, graph)
    path, relaxation = _overestimate(model, listed, entropy, max_work)
    if path:
        upper, moments = _dual_values(model, path), path.moments[listed.argmin()]
    else:
        trace = mplp(model, max_steps=max_work)
        assignments = np.log(graph.node_tables(graph.possible.astype(float)).sum(axis=0)).sum()
        upper, moments = trace.bounds.min() / listed + assignments, trace.moments[-1]
    product, lower = _best_product(model, listed, moments, max_work), np.full(len(listed), -np.inf)
    if product:
        paid = product.moments @ abs(model.theta) + abs(model.constant) + abs(product.objectives)
        lower = (product.objectives - 1e-14 * paid) / listed
    ends = [float(row[0]) if single else row for row in (listed, lower, upper)]
    return LogPartitionBounds(ends[0], ends[1], ends[2], relaxation, product, path)


def _overestimate(
    model: Model, alphas: Floats, given: Entropy | None, max_work: int | None
) -> tuple[EntropyPath | None, str]:
    """The path of the tightest of the entropies that the limits on size allow."""
    follow = partial(regularized_path, model, alphas=alphas, max_work=max_work)
    if given is not None:
        return follow(_checked(model, given)), "given"
    edges = len(model.hyperedges)
    if max(map(len, model.hyperedges)) <= 2 and edges**2 / len(model.sizes) <= _COVERING_WORK:
        with suppress(InputError):
            return follow(tree_entropy(model)), "trees"
    holders = Counter(variable for scope in model.hyperedges for variable in scope)
    weights = [1 / min(holders[variable] for variable in scope) for scope in model.hyperedges]
    with suppress(InputError):
        return follow(block_entropy(model, map(model.labels, model.hyperedges), weights)), "blocks"
    return None, "states"


def _checked(model: Model, entropy: Entropy) -> Entropy:
    """By Shearer's inequality, an entropy that covers every variable is at least the true one."""
    check_entropy(model, entropy)
    cover = np.bincount(entropy.slot_columns, entropy.slot_weights)[: len(model.indicators[0])]
    if cover.min() < 1 - 1e-15 * len(entropy.weights):
        name = model.name(model.variables[model.indicators[0][cover.argmin()]])
        raise InputError(
            f"The regions that hold {name} weigh {cover.min():g} in all, so this entropy gives no "
            "bound on ln Z. Raise their weights to a total of 1."
        )
    return entropy


def _dual_values(model: Model, path: EntropyPath) -> Floats:
    """Σ w_r ln Z_r, for the regions' shares of θ/α. Whatever these miss is shared out again."""
    entropy, parameters = path.entropy, path.parameters[1:]
    missing = -entropy.totals(parameters * entropy.slot_weights)
    missing[:, : model.size] += model.theta / path.alphas[:, None]
    parameters = parameters + entropy.share(missing)
    values = np.empty(len(parameters))
    for rows in entropy.batches(len(parameters)):
        values[rows] = entropy.root_weights @ entropy.messages.collect(parameters[rows].T, False)[0]
    constant = model.constant / path.alphas
    sizes = abs(parameters) @ entropy.slot_weights + abs(values) + abs(constant)
    return values + constant + 1e-14 * sizes


def _best_product(model: Model, alphas: Floats, moments: Floats, steps: int | None) -> Trace | None:
    """At each temperature, the better of two runs of mean field."""
    if (start := allowed_assignment(model, moments)) is None:
        return None
    first = second = mean_field(model, alphas, start=start, max_steps=steps or _SWEEPS)
    with suppress(InputError):  # Its own search for a start may fail.
        second = mean_field(model, alphas, max_steps=steps or _SWEEPS)
    better = second.objectives > first.objectives + 1e-9 * abs(first.objectives)
    rows = np.append(True, better)[:, None]
    statuses = tuple((second if b else first).statuses[row] for row, b in enumerate(better))
    return replace(
        first,
        moments_from_start=np.where(rows, second.moments_from_start, first.moments_from_start),
        objectives=np.where(better, second.objectives, first.objectives),
        work=first.work + second.work,
        statuses=statuses,
        status=first_failure(statuses),
    )
