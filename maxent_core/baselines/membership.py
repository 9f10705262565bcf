"""Whether some distribution has given moments: proved, refuted or unknown."""

import math

import networkx as nx
import numpy as np
from scipy.optimize import nnls

from ..arrays import Floats
from ..graphical.map.cycles import most_violated_cycle
from ..graphical.model import Model
from ..graphical.states import digits

_LISTED = 4_096
_TOL = 1e-6


def realizable(model: Model, moments: Floats) -> bool | None:
    """None unless the model is small or a tree, or the moments a product or plainly outside."""
    if any(tables.min() < -_TOL for _, tables in model.tables(moments)) or any(
        model.table(scope, moments)[~free].sum() > _TOL for scope, free in model.allowed.items()
    ):
        return False
    links = nx.Graph((scope, v) for scope in model.hyperedges for v in scope)
    if nx.is_forest(links) or abs(products(model, moments) - moments).max() <= _TOL / 100:
        return True
    if math.prod(model.sizes) <= _LISTED:
        states = digits(tuple(model.sizes)).T
        if model.allowed:
            states = states[[model.score_of(row) > -np.inf for row in states]]
        vertices = np.vstack([model.vertex(states).T, np.ones(len(states))])
        return bool(len(states) and nnls(vertices, np.append(moments, 1.0))[1] <= _TOL)
    cycle = most_violated_cycle(model, moments)
    return False if cycle and cycle.violation > _TOL else None


def products(model: Model, moments: Floats) -> Floats:
    """The moments of independent variables, from those of single ones. Acts on the last axis."""
    holds = model.incidence
    return np.multiply.reduceat(moments[..., holds.indices], holds.indptr[:-1], axis=-1)
