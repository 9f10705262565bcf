"""Exact samples of a projection determinantal process, many at once."""

import numpy as np

from ..arrays import Booleans, Floats
from ..progress import report

_CACHE = 100_000  # floats that one batch should work on


def sample_projection(frame: Floats, size: int, rng: np.random.Generator) -> Booleans:
    """Sets S of rows of the orthonormal columns `frame`, with probability det(frame[S])²."""
    rows, rank = frame.shape
    if 2 * rank > rows:  # The rows left out are such a process too, and there are fewer.
        rest = np.linalg.qr(frame, mode="complete")[0][:, rank:]
        return ~sample_projection(rest, size, rng)
    chosen = np.zeros((size, rows), dtype=bool)
    frame = np.ascontiguousarray(frame)
    stride = max(_CACHE // (1 + rows + rank**2), 16)
    for start in range(0, size, stride):
        report("Sampling", start / size)
        _fill(chosen[start : start + stride], frame, rng)
    return chosen


def _fill(chosen: Booleans, frame: Floats, rng: np.random.Generator) -> None:
    """Pick each row in proportion to its squared distance from the span of those picked."""
    size, rank = len(chosen), frame.shape[1]
    samples = np.arange(size)
    chances = np.tile(np.square(frame).sum(axis=1), (size, 1))
    span = np.empty((size, rank, rank))
    for step in range(rank):
        totals = chances.cumsum(axis=1)
        picks = (totals > rng.random((size, 1)) * totals[:, -1:]).argmax(axis=1)
        chosen[samples, picks] = True
        fresh, earlier = frame[picks][:, None], span[:, :step]
        fresh = (fresh - fresh @ earlier.mT @ earlier)[:, 0]
        span[:, step] = fresh = fresh / np.linalg.norm(fresh, axis=1, keepdims=True)
        chances -= np.square(fresh @ frame.T)
