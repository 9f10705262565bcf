"""The student's own iterates over the path, and what they need to compute them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.display.exercise import MARKED_STEPS, Exercise
from ..common.display.motion import each
from ..common.display.show import Show
from ..common.display.specs import Trace
from ..common.iterates.of_path import compare_with_path
from ..common.iterates.overlay import crosses, overlaid, trail
from ..common.iterates.table import Columns
from ..common.models.graphs import assignment
from .figures.path import MOST_NAMED_LINES, plotted

_TASK = """**Write either method**, and give the marginals $\\eta_k$ after each step.

- Proximal: $\\eta_k$ maximizes $\\theta\\cdot\\eta - \\beta_k D(\\eta, \\eta_{{k-1}})$, and
  $\\eta_0$ has the greatest entropy.
- Cooling: $\\eta_k$ maximizes $\\theta\\cdot\\eta + \\alpha_k H(\\eta)$.

{entropy} A coordinate is the chance that {event}.{rules}"""
_EXACT = "$H$ is the entropy of the whole distribution, in nats."
_EDGEWISE = (
    "$H$ is the sum of the entropies of every node, every edge and every part of a hyperedge, "
    "in nats."
)


def with_mine(
    show: Show,
    path: mx.EntropyPath,
    mine: Any,
    names: Sequence[str],
    place: Callable[[Floats], Floats] | None = None,
) -> Show:
    """`names` are the features'. `place` takes rows of η into the polytope's panel."""
    found = compare_with_path(path, mine, names)
    steps = np.arange(len(path.alphas) + 1)
    rows = found.at(steps)
    marks = {
        "marginals": _on_marginals(path, rows),
        "polytope": trail(place(rows)) if place else [],
    }
    return overlaid(show, found, steps, marks, spare="weights")


def _on_marginals(path: mx.EntropyPath, rows: Floats) -> list[Trace]:
    """The current row. The start has no place on the axis of α."""
    events, _, _, heights = plotted(path.model)
    if len(events) > MOST_NAMED_LINES:
        return []
    places = np.repeat(np.append(np.nan, path.alphas)[:, None], len(events), axis=1)
    return [crosses([each(places), each(heights(rows))], "", 7)]


def exercise(path: mx.EntropyPath, betas: Floats, names: Sequence[str]) -> Exercise:
    model = path.model
    event = "its nodes are in the states named" if max(model.sizes) > 2 else "its nodes are all 1"
    rules = " What the drawing forbids has no chance." if model.allowed else ""
    entropy = _EXACT if path.entropy.exact else _EDGEWISE
    givens = {
        "coordinates": list(names),
        "theta": model.theta.tolist(),
        "betas": betas.tolist(),
        "alphas": path.alphas.tolist(),
    }
    return Exercise(
        task=_TASK.format(entropy=entropy, event=event, rules=rules),
        givens="\n".join(assignment(name, values) for name, values in givens.items()),
        symbol="η",
        names=names,
        reference=path.moments_from_start[: MARKED_STEPS + 1].tolist(),
        form={
            "step": list(range(len(betas) + 1)),
            "alpha": [None, *givens["alphas"]],
            "beta": [None, *givens["betas"]],
            **dict.fromkeys(Columns("η", names).headings, ()),
        },
    )
