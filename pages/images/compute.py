"""Noise, the Potts model of a noisy picture, and its entropy path."""

from dataclasses import dataclass
from functools import lru_cache

import networkx as nx
import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats, Integers

ALPHAS = np.geomspace(1, 0.02, 21)
TOLERANCE = 1e-8
_QUICK_TOLERANCE = 1e-3  # finer than a screen's steps of colour
DECIDED = 0.9  # the chance from which a pixel counts as having chosen its label


@dataclass(frozen=True)
class Denoising:
    """Arrays have a row for each of `ALPHAS`, after `original` and `noisy`.

    An assignment gives each pixel its likeliest label. The last one, with its score and bound, is
    the certificate's, if that was sought.
    """

    original: Integers
    noisy: Integers
    marginals: Floats  # steps × height × width × labels
    assignments: Integers
    scores: Floats
    bounds: Floats
    original_score: float
    converged: bool
    optimal: bool | None  # None if no certificate was sought

    @property
    def changed(self) -> int:
        return int((self.noisy != self.original).sum())

    @property
    def wrong(self) -> Integers:
        return (self.assignments != self.original).sum(axis=(1, 2))

    @property
    def undecided(self) -> Integers:
        return (self.marginals.max(axis=-1) < DECIDED).sum(axis=(1, 2))


def with_noise(original: Integers, labels: int, noise: float, seed: int) -> Integers:
    """The draws do not depend on the picture or on `noise`, so specks stay put as those change."""
    rng = np.random.default_rng(seed)
    changed = rng.random(original.shape) < noise
    return (original + changed * rng.integers(1, labels, original.shape)) % labels


def denoise(
    original: Integers, noisy: Integers, labels: int, smoothing: float, quick: bool = False
) -> Denoising:
    """If `quick`, the marginals are only good enough to draw, and no certificate is sought."""
    model, entropy = _model(noisy, labels, smoothing)
    path = mx.regularized_path(model, entropy, ALPHAS, tol=_QUICK_TOLERANCE if quick else TOLERANCE)
    marginals = model.marginals(path.moments).reshape(len(ALPHAS), *noisy.shape, labels)
    # Between labels that are equally likely, rounding error must not choose.
    assignments, bounds = marginals.round(6).argmax(axis=-1), path.bounds.copy()
    scores = np.array([model.score_of(assignment.ravel()) for assignment in assignments])
    certificate = None if quick else mx.certify(model, path)
    if certificate:
        assignments[-1].flat = list(certificate.assignment.values())
        scores[-1], bounds[-1] = certificate.value, certificate.upper_bound
    return Denoising(
        original=original,
        noisy=noisy,
        marginals=marginals,
        assignments=assignments,
        scores=scores,
        bounds=bounds,
        original_score=model.score_of(original.ravel()),
        converged=path.converged,
        optimal=certificate.optimal if certificate else None,
    )


def _model(noisy: Integers, labels: int, smoothing: float) -> tuple[mx.Model, mx.Entropy]:
    """A pixel scores 1 for keeping its label, and two neighbours `smoothing` for agreeing."""
    grid, entropy = _grid(*noisy.shape, labels)
    positions, states = grid.indicators
    seen = noisy.ravel()[positions]
    theta = smoothing * grid.theta
    # The first label has no indicator, so the others' weights are measured from it.
    theta[: len(states)] += (seen == states).astype(float) - (seen == 0)
    return grid.with_theta(theta, smoothing * grid.constant + (noisy == 0).sum()), entropy


@lru_cache(maxsize=2)
def _grid(height: int, width: int, labels: int) -> tuple[mx.Model, mx.Entropy]:
    """Building these takes longer than a path, and strokes and drags leave them as they are."""
    grid = mx.potts_model(nx.grid_2d_graph(height, width), states=labels)
    return grid, mx.edgewise_entropy(grid)
