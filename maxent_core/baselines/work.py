"""One unit of work for every method: the sweep.

A sweep visits each entry of each table once for each of the table's variables. That is what
sending all messages takes, or finding all margins. A Newton step also solves a linear system,
whose multiply-adds are counted as visits. Line searches and decoding are free for all.
"""

from __future__ import annotations

import math
from collections import Counter

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from ..errors import InputError
from ..graphical.model import Model
from ..graphical.paths import EntropyPath, check_entropy
from ..graphical.states import Scope, subsets
from .trace import Trace, first_failure


def as_trace(model: Model, path: EntropyPath) -> Trace:
    """An entropy path in the baselines' terms: work in sweeps, and assignments by their rule.

    Each step costs a pass over the entropy's tables, which for the edge-wise entropy of a pairwise
    model is one sweep. Each inner iteration costs another, and a Newton step its solve as well.
    An iteration of a solver of your own is counted as one pass.

    Parameters
    ----------
    model : Model
    path : EntropyPath
        From `regularized_path` or `proximal_path`.

    Returns
    -------
    Trace

    Examples
    --------
    >>> model = mx.Model({(0,): 1.0, (1,): 0.5, (0, 1): -2.0})
    >>> path = mx.regularized_path(model, mx.edgewise_entropy(model), [1, 0.1])
    >>> trace = mx.as_trace(model, path)
    >>> trace.assignment, bool(trace.work.sum() > mx.mplp(model).work.sum())
    ({0: 1, 1: 0}, True)
    """
    if not isinstance(path, EntropyPath):
        raise InputError("Give a path from regularized_path or proximal_path.")
    check_entropy(model, path.entropy)
    sweep, solve = newton_price(model, [clique.scope for clique in path.entropy.cliques])
    work = sweep + (sweep + solve * path.by_newton) * path.work
    rest = path.objectives, path.bounds, work, path.statuses, first_failure(path.statuses)
    return Trace("entropy path", model, path.alphas, path.moments_from_start, *rest)


def newton_price(model: Model, tables: list[Scope]) -> tuple[float, float]:
    """In sweeps: a pass over these tables, and the solve of a Newton step that makes them agree.

    The solve inverts each table's matrix over the m features that it shares, in m³/2
    multiply-adds. It then factorizes one banded matrix over all shared features, in h²/2 for each
    row that reaches h columns back from the diagonal.
    """
    sweep = _visits(model, list({*model.hyperedges, *model.scopes[: len(model.sizes)]}))
    if len(tables) == 1 or max(map(len, tables)) > 12:  # A junction tree, which needs no solve.
        return _visits(model, tables) / sweep, 0.0
    parts = [subsets(scope)[1:] for scope in tables]
    holders = Counter(part for listed in parts for part in listed)
    numbers = {part: n for n, part in enumerate(p for p, held in holders.items() if held > 1)}
    if not numbers:
        return _visits(model, tables) / sweep, 0.0
    features = np.array([math.prod(k - 1 for k in model.shape(part)) for part in numbers], float)
    cells = [(t, numbers[p]) for t, listed in enumerate(parts) for p in listed if p in numbers]
    holds = sparse.csr_array((np.ones(len(cells)), tuple(np.transpose(cells))))
    coupled = (holds.T @ holds).tocsr()
    order = reverse_cuthill_mckee(coupled, True)
    coupled, ends = coupled[order][:, order], features[order].cumsum()
    firsts = np.minimum.reduceat(coupled.indices, coupled.indptr[:-1])
    heights = ends - (ends - features[order])[firsts]
    solve = ((holds @ features) ** 3).sum() + features[order] @ heights**2
    return _visits(model, tables) / sweep, float(solve) / 2 / sweep


def _visits(model: Model, tables: list[Scope]) -> int:
    return sum(len(scope) * math.prod(model.shape(scope)) for scope in tables)
