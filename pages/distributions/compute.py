"""The numbers behind each view, from one fit."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.special import entr

import maxent_core as mx
from maxent_core.arrays import Booleans, Floats, Integers

from .fitted import Fitted, how_many

DIGITS = range(1, 9)
SHARES = np.linspace(0, 1, 21)
POOL_SCALES = (1, 0.5, 0)  # Flatter weights add rare members, which widen a sample's hull.
_SAMPLE_STEPS = 40
_MOST_ROUNDED = 120
_HALVINGS = 12
_LEAST_MARGIN = 1e-8


@dataclass(frozen=True)
class Weighted:
    """What some weights give. `error` is the furthest that a marginal is from its target."""

    log_weights: Floats
    marginals: Floats
    error: float
    moved_by_shift: float
    members: Booleans
    probabilities: Floats


def weighted(fitted: Fitted, naive: bool, shift: float, most: int) -> Weighted:
    """The fitted weights, or if `naive` the targets as weights, with `shift` added to each λ."""
    family, fit = fitted.family, fitted.fit
    unshifted = np.log(np.maximum(fit.target, 1e-30)) if naive else fit.log_weights
    log_weights = unshifted + shift
    marginals = family.marginals(log_weights)
    moved = abs(marginals - family.marginals(unshifted)).max() if shift else 0.0
    members = fitted.ranked(log_weights, most)
    error, chances = abs(marginals - fit.target).max(), fitted.probabilities(members, log_weights)
    return Weighted(log_weights, marginals, error, moved, members, chances)


@dataclass(frozen=True)
class Rounded:
    """One row for each of `DIGITS`. `exact` is what the fit itself gives the `members`."""

    log_weights: Floats
    marginals: Floats
    errors: Floats
    divergences: Floats
    probabilities: Floats
    members: Booleans
    exact: Floats


def rounded(fitted: Fitted) -> Rounded:
    family, best = fitted.family, fitted.fit.log_weights
    power, rest = np.divmod(best, np.log(10))  # γ itself may overflow.
    rows = np.array([power * np.log(10) + np.log(np.exp(rest).round(d - 1)) for d in DIGITS])
    marginals = np.array([family.marginals(row) for row in rows])
    members = fitted.ranked(best, _MOST_ROUNDED)
    members = members[fitted.probabilities(members, best) > 1e-200]
    return Rounded(
        log_weights=rows,
        marginals=marginals,
        errors=abs(marginals - fitted.fit.target).max(axis=1),
        divergences=np.array([mx.kl_divergence(family, best, row) for row in rows]),
        probabilities=np.array([fitted.probabilities(members, row) for row in rows]),
        members=members,
        exact=fitted.probabilities(members, best),
    )


@dataclass(frozen=True)
class Sampled:
    """`samples`, and one row of the rest for each of the growing `sizes`."""

    samples: Booleans
    sizes: Integers
    frequencies: Floats
    errors: Floats
    standard_errors: Floats


def sampled(fitted: Fitted, count: int) -> Sampled:
    target = fitted.fit.target
    samples = fitted.family.sample(fitted.fit.log_weights, count, fitted.seed)
    sizes = np.unique(np.geomspace(1, count, _SAMPLE_STEPS).round().astype(int))
    uses = [batch.sum(axis=0, dtype=np.int32) for batch in np.split(samples, sizes[:-1])]
    frequencies = np.cumsum(uses, axis=0) / sizes[:, None]
    standard_errors = np.sqrt(abs(target * (1 - target)).max() / sizes)
    return Sampled(samples, sizes, frequencies, abs(frequencies - target).max(1), standard_errors)


@dataclass(frozen=True)
class Rivals:
    """Sparse distributions over `members` with the target's marginals, least entropy first.

    The mixtures, one for each of `SHARES`, lead from the first rival to the fit.
    """

    members: Booleans
    probabilities: Floats
    entropies: Floats
    mixtures: Floats
    mixture_entropies: Floats
    mixture_marginals: Floats


def pool_size(fit: mx.Fit) -> int:
    """How many samples at each of `POOL_SCALES` stand for a family too large to list."""
    return 100 + 3 * len(fit.target)


def rivals(fitted: Fitted, tries: int) -> Rivals:
    family, fit, seed = fitted.family, fitted.fit, fitted.seed
    pool, found = family, []
    if not fitted.listed:
        drawn = [family.sample(t * fit.log_weights, pool_size(fit), seed) for t in POOL_SCALES]
        pool = mx.Subsets(map(np.flatnonzero, np.vstack(drawn)), range(len(fit.target)))
    with suppress(mx.OutsideError):
        found = [mx.extreme_distribution(pool, fit.target, seed + k) for k in range(tries)]
    if not found or abs(np.array(found) @ pool.members - fit.target).max() > 1e-6:
        raise mx.InputError(
            f"The {how_many(family)} are too many to list, and a sample of them cannot meet "
            "targets this near the boundary. Move the targets inward, or use a smaller graph."
        )
    rows = np.array(found)[np.unique(np.round(found, 7), axis=0, return_index=True)[1]]
    rows = rows[np.argsort(entr(rows).sum(axis=1), kind="stable")]
    best = fitted.probabilities(pool.members, fit.log_weights)
    mixtures = np.linspace(rows[0], best, len(SHARES))
    # Members beyond the pool have probability t·p*, and p*'s entropy is known.
    beyond = SHARES * (family.entropy(fit.log_weights) - entr(best).sum())
    beyond += entr(SHARES) * (1 - best.sum())
    return Rivals(
        members=pool.members,
        probabilities=rows,
        entropies=entr(rows).sum(axis=1),
        mixtures=mixtures,
        mixture_entropies=entr(mixtures).sum(axis=1) + beyond,
        mixture_marginals=np.linspace(rows[0] @ pool.members, fit.marginals, len(SHARES)),
    )


@dataclass(frozen=True)
class Meeting:
    """λ goes straight from 0 to λ*, and q from a rival to p*: one row for each of `SHARES`."""

    duals: Floats
    primals: Floats
    gaps: Floats
    from_optimum: Floats  # KL(p* ‖ p)
    to_optimum: Floats  # KL(p ‖ p*)
    marginals: Floats


def meeting(fitted: Fitted) -> Meeting:
    family, best = fitted.family, fitted.fit.log_weights
    primals = rivals(fitted, 1).mixture_entropies
    points, count = np.outer(SHARES, best), family.log_partition_and_marginals
    log_partitions, marginals = map(np.array, zip(*map(count, points), strict=True))
    duals, rises = log_partitions - points @ fitted.fit.target, log_partitions - log_partitions[-1]
    return Meeting(
        duals=duals,
        primals=primals,
        gaps=np.maximum(duals - duals[-1], 0),
        from_optimum=np.maximum(rises - (points - best) @ marginals[-1], 0),
        to_optimum=np.maximum(((points - best) * marginals).sum(axis=1) - rises, 0),
        marginals=marginals.clip(0, 1),
    )


@dataclass(frozen=True)
class Walk:
    """Targets that halve their distance to `end`, on the boundary, with the λ* of each."""

    points: Floats
    end: Floats
    pulled: bool  # Whether the target left no room, so that the walk starts further inside.
    margins: Floats
    log_weights: Floats
    norms: Floats
    bounds: Floats
    converged: bool


def walk(fitted: Fitted, pull: float) -> Walk:
    """Toward the nearest facet if the facets are listed, and otherwise toward a vertex."""
    body, start = fitted.family.polytope, fitted.fit.target
    if not body.dimension:
        raise mx.InputError(
            f"There is only one {fitted.family.noun}, so the polytope is a point with no facet. "
            "Add an edge."
        )
    if pulled := body.margin(start) < _LEAST_MARGIN:
        start, end = start + pull * (body.centre - start), start
    elif body.complete:
        polar = body.polar(start)
        furthest = polar[np.linalg.norm(polar, axis=1).argmax()]
        end = start + body.basis @ furthest / (furthest @ furthest)
    else:
        end = body.maximize(start - body.centre)
    points = end + np.outer(0.5 ** np.arange(_HALVINGS + 1), start - end)
    margins = np.array([body.margin(point) for point in points])
    kept = margins >= min(_LEAST_MARGIN, margins[0])
    points, margins = points[kept], margins[kept]
    fits = [mx.max_entropy(fitted.family, point) for point in points]
    solutions, converged = np.array([f.log_weights for f in fits]), all(f.converged for f in fits)
    norms = np.linalg.norm(solutions, axis=1)
    return Walk(points, end, pulled, margins, solutions, norms, len(end) / margins, converged)
