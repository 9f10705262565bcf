"""The first look at a model whose view takes long."""

import math

import numpy as np

import maxent_core as mx

from ..display import charts
from ..display.early import first_look, if_slow, meanwhile
from ..display.palette import PATH
from ..display.show import Panel, Show
from ..display.specs import Layout
from ..scene.drawing import Drawing
from .charts import alpha_axis
from .drawn import model_of, shaded
from .runs import scale_of

_NEVER_SLOW, _QUICK = 90, 5_000  # Σ states × 2^size of edges
DENSE = 160  # edges
_SENTENCE = (
    "This is how the edge-wise entropy's path begins: as α falls, the weights count for more."
)


def stand_by(drawing: Drawing, exact: bool) -> None:
    """Only where this look is itself quick. A dense graph's `exact` entropy is never so."""
    entries = sum(math.prod(drawing.shape(edge)) << len(edge.nodes) for edge in drawing.edges)
    if not drawing.file and _NEVER_SLOW < entries <= _QUICK:
        (meanwhile if exact and len(drawing.edges) > DENSE else if_slow)(lambda: _hot_end(drawing))


def _hot_end(drawing: Drawing) -> Show:
    model = model_of(drawing)
    alphas = scale_of(model) * np.geomspace(3, 0.1, 7)
    moments = mx.regularized_path(model, mx.edgewise_entropy(model), alphas, tol=1e-4).moments
    of_nodes = moments[:, : len(model.indicators[0])].T.round(4)
    lines = np.stack([np.broadcast_to(alphas, of_nodes.shape), of_nodes], axis=2)
    layout: Layout = {
        "xaxis": alpha_axis(alphas),
        "yaxis": charts.axis("chance", [-0.06, 1.06], dtick=0.5),
    }
    data = [charts.line(charts.segments(lines), PATH, width=1.5)]
    panel = Panel("The nodes' marginals against α", data, layout, tab="Marginals")
    paint = shaded(drawing, model, moments[-1:], "the marginals at the lowest α so far.")
    return first_look(panel, _SENTENCE, paint)
