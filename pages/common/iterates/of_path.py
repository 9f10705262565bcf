"""A student's marginals against a path's, and the slips that are made with Johnson's methods."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from .compare import Comparison, Slip, compare, offsets
from .table import Columns, iterates_of


def compare_with_path(path: mx.EntropyPath, mine: Any, names: Sequence[str]) -> Comparison:
    """`mine` is a table's text, a frame or rows of η. `names` are those of the model's features."""
    columns = Columns("η", names)
    iterates = iterates_of(mine, columns)
    return compare(iterates, columns, path.moments_from_start, lambda step: _slips(path))


def _slips(path: mx.EntropyPath) -> Iterator[Slip]:
    yield from offsets(path.moments_from_start)
    # Each of these stays on the curve of θ or of −θ, and only reaches other values of 1/α.
    reached = 1 / path.alphas
    lengths = np.diff(reached, prepend=0) if path.betas is None else 1 / path.betas
    signs = (-1.0) ** np.arange(len(lengths))
    slips = {
        "θ has the wrong sign, so that the score is minimized": -reached,
        "β is used as α, so that no step builds on the one before": lengths,
        "α is used as β, so that each step adds θ/α where it should add θ/β": reached.cumsum(),
        "step k uses the β of step k + 1": lengths[1:].cumsum(),
        "the previous weights have the wrong sign: they are −∇H, and are added to θ/β": signs
        * (signs * lengths).cumsum(),
        "each step multiplies θ by β, where it should divide": (
            1 / np.where(lengths, lengths, 1)
        ).cumsum(),
    }
    usual = mx.regularized_path(path.model, path.entropy, path.alphas[:1]).start
    start = None if np.allclose(usual, path.start, rtol=0, atol=1e-9) else path.start
    for words, inverses in slips.items():
        with suppress(mx.InputError):
            yield words, _moments(path, inverses, start)
    other = mx.edgewise_entropy if path.entropy.exact else mx.exact_entropy
    with suppress(mx.InputError):
        rival = mx.regularized_path(path.model, other(path.model), path.alphas, start)
        kind = "edge-wise" if path.entropy.exact else "exact"
        yield f"the {kind} entropy is used, and not this one", rival.moments_from_start


def _moments(path: mx.EntropyPath, inverses: Floats, start: Floats | None) -> Floats:
    """The start, and then the curve's points at these values of 1/α, of either sign."""
    rows = np.tile(path.start, (len(inverses) + 1, 1))
    for sign in 1, -1:
        if (chosen := sign * inverses > 1e-12 * abs(inverses[:1])).any():
            model = path.model.with_theta(sign * path.model.theta)
            rising, places = np.unique(abs(inverses[chosen]), return_inverse=True)
            curve = mx.regularized_path(model, path.entropy, 1 / rising, start)
            rows[1:][chosen] = curve.moments[places]
    return rows
