"""Why the fit is the best: other distributions with its marginals, and the dual."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.special import entr

import maxent_core as mx
from maxent_core.arrays import Booleans, Floats

from ..common.display.motion import each
from ..common.display.show import Show
from ..common.display.text import number
from . import figures
from .settings import Fitted, chance, how_many

_SHARES = np.linspace(0, 1, 21)
_RIVALS = 4


@dataclass(frozen=True)
class Rivals:
    """Sparse distributions over `members` with the target's marginals, least entropy first.

    `best` is what p* gives those members. The mixtures lead from the first rival to p*.
    """

    members: Booleans
    rows: Floats
    best: Floats
    mixtures: Floats
    entropies: Floats
    code: str


def _rivals(fitted: Fitted, tries: int) -> Rivals:
    family, fit, seed = fitted.family, fitted.fit, fitted.scene.seed
    size, pool, code = len(fit.target), family, "pool = family"
    if not fitted.listed:
        # A few samples hold the target in their hull, once flatter weights have added rare members.
        count, scales = 100 + 3 * size, (1, 0.5, 0)
        drawn = np.vstack([family.sample(t * fit.log_weights, count, seed) for t in scales])
        pool = mx.Subsets(map(np.flatnonzero, drawn), range(size))
        code = f"""drawn = [family.sample(t * fit.log_weights, {count}, {seed}) for t in {scales}]
pool = mx.Subsets(map(np.flatnonzero, np.vstack(drawn)), range({size}))"""
    found = []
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
    mixtures = np.outer(1 - _SHARES, rows[0]) + np.outer(_SHARES, best)
    # Members beyond the pool have probability t·p*, and p*'s entropy is known.
    beyond = _SHARES * (family.entropy(fit.log_weights) - entr(best).sum()) + entr(_SHARES) * (
        1 - best.sum()
    )
    code += f"""
rivals = [mx.extreme_distribution(pool, fit.target, rng={seed} + k) for k in range({tries})]
entropies = sorted(-p[p > 0] @ np.log(p[p > 0]) for p in rivals)
print("entropy of the rivals:", np.array(entropies), "maximum:", fit.entropy)"""
    return Rivals(pool.members, rows, best, mixtures, entr(mixtures).sum(axis=1) + beyond, code)


def entropy(fitted: Fitted) -> Show:
    fit, rivals, noun = fitted.fit, _rivals(fitted, _RIVALS), fitted.family.noun
    heights, mixed = entr(rivals.rows).sum(axis=1), rivals.entropies
    shown = np.argsort(-(rivals.rows[0] + rivals.best).round(9), kind="stable")[: fitted.room]
    marginals = np.outer(1 - _SHARES, rivals.rows[0] @ rivals.members)
    marginals += np.outer(_SHARES, fit.marginals)
    probabilities = rivals.mixtures[:, shown].round(15)
    whole = fitted.is_all(rivals.members[shown])
    some = "Every probability" if whole else f"{len(shown)} of the probabilities"
    sentences = [
        f"With {share:.0%} of the max-entropy distribution mixed in, the marginals have not moved "
        f"and the entropy is {number(height, 5)}."
        for share, height in zip(_SHARES, mixed, strict=True)
    ]
    sentences[0] = (
        f"Rival 1 meets the same targets with only {(rivals.rows[0] > 1e-13).sum()} of the "
        f"{how_many(fitted.family)}, and has entropy {number(heights[0], 5)}, below the maximum "
        f"{number(fit.entropy, 5)}."
    )
    if fitted.is_alone:
        lone = f"No other distribution over these {noun}s has these marginals."
        sentences = [lone] * len(_SHARES)
    return Show(
        steps=len(_SHARES),
        start=0,
        panels={
            "gallery": fitted.gallery(
                f"{some}, as rival 1 is mixed into the max-entropy distribution",
                rivals.members[None, shown],
                [list(map(chance, row)) for row in probabilities],
                probabilities,
            ),
            "entropies": figures.entropies_panel(heights, np.maximum(mixed, 0), fit.entropy),
            "marginals": figures.marginals_panel(
                "The marginals stay put", fitted.drawn.labels, marginals, fit.target
            ),
        },
        areas=["gallery gallery", "entropies marginals"],
        columns=(3, 2),
        sentence=each(sentences),
        readouts={
            "entropy": each([number(height, 6) for height in mixed.round(12)]),
            "maximum": number(fit.entropy, 6),
            "ln |M|, with no targets": number(fitted.family.entropy(0 * fit.target), 6),
        },
        paint=fitted.targets.paint(marginals, numbers=True, legend="The mixture's marginals."),
        formula=r"\max\ H(p) \quad \text{s.t.} \ \sum\nolimits_{S \ni e} p_S = \theta_e",
        key="θ target marginals · *p* a distribution over the members *S* of *M* · *H* entropy",
        facts={"rival_entropies": heights, "mixture_entropies": mixed},
        table={"share_of_best": _SHARES, "entropy": mixed},
        code=rivals.code,
    )


def duality(fitted: Fitted) -> Show:
    family, fit, rivals = fitted.family, fitted.fit, _rivals(fitted, 1)
    points, primals = np.outer(_SHARES, fit.log_weights), rivals.entropies
    duals = family.log_partition(points) - points @ fit.target
    gaps = np.maximum(duals - duals[-1], 0)
    forward = np.array([mx.kl_divergence(family, fit.log_weights, point) for point in points])
    backward = np.array([mx.kl_divergence(family, point, fit.log_weights) for point in points])
    sentences = [
        f"No g(λ) is below any H(q): here {number(dual, 5)} and {number(primal, 5)}. g is "
        f"{number(gap)} above its minimum, which is KL(p* ‖ p); the reverse, KL(p ‖ p*), is "
        f"{number(reverse)}."
        for dual, primal, gap, reverse in zip(
            *np.round([duals, primals, gaps, backward], 11), strict=True
        )
    ]
    if fit.converged and max(abs(duals - primals)[-1], *abs(gaps - forward)) < 1e-7:
        sentences[-1] = (
            f"The two meet at {number(fit.entropy, 6)}: λ* proves that no distribution with these "
            "marginals has more entropy. All the way, the gap in g was KL(p* ‖ p)."
        )
    stand_in = (
        "On a face λ* is infinite, and so is KL(p ‖ p*) for any finite λ. The numbers here are "
        "those of finite weights that stand in for λ*."
    )
    values = {"g(λ)": duals, "H(q)": primals, "gap in g": gaps}
    values |= {"KL(p* ‖ p)": forward, "KL(p ‖ p*)": backward}
    marginals = np.array([family.marginals(point) for point in points])
    return Show(
        steps=len(_SHARES),
        panels={
            "values": figures.meeting_panel(_SHARES, duals, primals),
            "divergence": figures.divergence_panel(_SHARES, gaps, forward, backward),
        },
        areas=["values divergence"],
        columns=(1, 1),
        sentence=each(sentences),
        notes=[stand_in] if fit.problem.face else [],
        readouts={
            name: each([number(v, 5) for v in row.round(11)]) for name, row in values.items()
        },
        paint=fitted.targets.paint(marginals, numbers=True, legend="The marginals of p."),
        formula=r"H(q) \le g(\lambda) = \ln \sum\nolimits_S e^{\lambda \cdot 1_S}"
        r" - \lambda \cdot \theta",
        key=r"λ walks from 0 to λ\*, and gives $p \propto e^{\lambda \cdot 1_S}$ · "
        r"*q* keeps the marginals θ, and walks from a sparse distribution to *p*\*",
        facts={"duals": duals, "primals": primals, "gaps": gaps, "divergences": forward},
        table={"share": _SHARES, "dual": duals, "primal": primals, "gap": gaps}
        | {"kl_from_optimum": forward, "kl_to_optimum": backward},
        code=f"""{rivals.code}

points = np.outer(np.linspace(0, 1, {len(_SHARES)}), fit.log_weights)
duals = family.log_partition(points) - points @ fit.target
divergences = [mx.kl_divergence(family, fit.log_weights, point) for point in points]
print("gap in g, and KL:", np.column_stack([duals - fit.entropy, divergences]))""",
    )
