"""What each view says: its sentences, readouts and notes."""

import math
from collections.abc import Iterable, Sequence
from typing import TypedDict

import numpy as np

from ..common.display.motion import each
from ..common.display.specs import Text
from ..common.display.text import counted, exponential, number, told_apart
from ..common.families.drawn import same_size
from .compute import DIGITS, SHARES, Meeting, Rivals, Rounded, Sampled, Walk, Weighted
from .fitted import Fitted, how_many


class Words(TypedDict, total=False):
    """These fields of a Show."""

    sentence: Text
    readouts: dict[str, Text]
    notes: list[str]


def _numbers(values: Iterable[float], digits: int = 4) -> Text:
    return each([number(value, digits) for value in values])


def _in_use(fitted: Fitted) -> str:
    """ "8 spanning trees", or "the face's 6 spanning trees"."""
    count = how_many(fitted.support)
    return f"the face's {count}" if fitted.fit.problem.face else count


def _entropy(value: float, digits: int = 4) -> str:
    """That of one sure member is 0, and not what rounding leaves of it."""
    return number(value if abs(value) > 1e-10 else 0, digits)


def weights(
    fitted: Fitted, labels: Sequence[str], given: Weighted, naive: bool, shift: float
) -> Words:
    family, log_weights = fitted.family, given.log_weights
    if shift:
        effect = f"marginals move by up to {number(given.moved_by_shift, 3)}: sets differ in size"
        if same_size(family):
            effect = "no probability changes, since the factor cancels against Z"
        times = f"multiplies every weight by {exponential(shift, 3)}"
        sentence = f"Adding {number(shift)} to every λ {times}, and {effect}."
    else:
        sentence = (
            f"One of {_in_use(fitted)} is picked, in proportion to the product of its weights. "
            f"{_outcome(fitted, labels, given, naive)}."
        )
    readouts: dict[str, Text] = {
        "entropy": _entropy(family.entropy(log_weights), 6),
        "largest error": number(round(given.error, 9), 2),
        "heaviest to lightest": exponential(np.ptp(log_weights), 4),
        "ln Z": number(round(family.log_partition(log_weights), 12), 6),
    }
    return {"sentence": sentence, "readouts": readouts}


def _outcome(fitted: Fitted, labels: Sequence[str], given: Weighted, naive: bool) -> str:
    fit, worst = fitted.fit, int(abs(given.marginals - fitted.fit.target).argmax())
    if given.error >= 1e-8:
        digits = max(3, 1 - math.floor(math.log10(given.error)))
        gets, wanted = (number(values[worst], digits) for values in (given.marginals, fit.target))
        which = "Used as weights, the targets" if naive else "These weights"
        return f"{which} fail: {labels[worst]} gets {gets}, not {wanted}"
    if naive:
        return "Used as weights, the targets happen to work"
    top, bottom = (int(find(given.log_weights.round(7))) for find in (np.argmax, np.argmin))
    if fit.problem.face:
        remark = "on a face the exact ones are 0 or ∞"
    elif top == bottom:
        remark = "they are all equal"
    else:
        ratio = exponential(np.ptp(given.log_weights), 3)
        remark = (
            f"{labels[top]} turns up with chance {number(given.marginals[top], 3)}, and "
            f"weighs {ratio} times as much as {labels[bottom]}"
        )
    target = "pulled target" if fit.tight and not fit.problem.face else "target"
    return f"These weights meet every {target}; {remark}"


def rounding(fitted: Fitted, run: Rounded) -> Words:
    size, members = len(fitted.fit.target), _in_use(fitted)
    sentences = [
        f"{counted(size, 'weight')} of {counted(digits, 'digit')} can stand for the probabilities "
        f"of {members}. The largest error in a marginal is then {number(error, 2)}."
        for digits, error in zip(DIGITS, run.errors, strict=True)
    ]
    readouts: dict[str, Text] = {
        "digits in all": each([f"{digits * size:,}" for digits in DIGITS]),
        "largest error": _numbers(run.errors, 2),
        "KL divergence": _numbers(run.divergences, 2),
    }
    return {"sentence": each(sentences), "readouts": readouts}


def samples(fitted: Fitted, labels: Sequence[str], run: Sampled) -> Words:
    target = fitted.fit.target
    furthest = abs(run.frequencies - target).argmax(axis=1)
    sentences = [
        f"In {counted(size, fitted.family.noun)} picked at random with the fitted weights, "
        f"{labels[e]} is furthest from its target: its frequency is {number(row[e], 3)}, against "
        f"{number(target[e], 3)}."
        for size, row, e in zip(run.sizes, run.frequencies, furthest, strict=True)
    ]
    readouts: dict[str, Text] = {
        "samples": each([f"{size:,}" for size in run.sizes]),
        "largest error": _numbers(run.errors, 2),
        "standard error": _numbers(run.standard_errors, 2),
    }
    return {"sentence": each(sentences), "readouts": readouts}


def entropy(fitted: Fitted, rivals: Rivals) -> Words:
    family, maximum = fitted.family, fitted.fit.entropy
    own, best = told_apart(rivals.entropies[0], maximum)
    heights = rivals.mixture_entropies.round(12)
    sentences = [
        f"Rival 1, shown here, is one of many distributions that meet the targets. It uses "
        f"{(rivals.probabilities[0] > 1e-13).sum()} of the {how_many(family)}, and its entropy "
        f"{own} is below the maximum, {best}.",
        *(
            f"With {share:.0%} of the max-entropy distribution mixed into rival 1, the marginals "
            f"have not moved, and the entropy has risen to {_entropy(height)}."
            for share, height in zip(SHARES[1:-1], heights[1:-1], strict=True)
        ),
        f"This is the max-entropy distribution: the same marginals as every rival, and chances as "
        f"evenly spread as they allow. Its entropy is {_entropy(maximum)}.",
    ]
    alone = f"No other distribution over these {family.noun}s has these marginals."
    readouts: dict[str, Text] = {
        "entropy": _numbers(heights, 6),
        "maximum": _entropy(maximum, 6),
        "maximum with no targets": _entropy(family.entropy(0 * fitted.fit.target), 6),
    }
    return {"sentence": alone if fitted.is_alone else each(sentences), "readouts": readouts}


def duality(fitted: Fitted, run: Meeting) -> Words:
    sentences = [
        f"Any weights λ put a ceiling g(λ) on the entropy, here {_entropy(dual)}. Any "
        f"distribution q that meets the targets is a floor, here {_entropy(primal)}. The maximum "
        "lies between."
        for dual, primal in np.round([run.duals, run.primals], 11).T
    ]
    if fitted.fit.converged and abs(run.duals - run.primals)[-1] < 1e-7:
        sentences[-1] = (
            f"The ceiling g(λ) and the floor H(q) meet at {_entropy(fitted.fit.entropy)}. So the "
            "weights λ* prove that no distribution with these marginals has more entropy."
        )
    stand_in = (
        "On a face λ* is infinite, and so is KL(p ‖ p*) for any finite λ. The numbers here are "
        "those of finite weights that stand in for λ*."
    )
    values = {"g(λ)": run.duals, "H(q)": run.primals, "gap in g": run.gaps}
    values |= {"KL(p* ‖ p)": run.from_optimum, "KL(p ‖ p*)": run.to_optimum}
    return {
        "sentence": each(sentences),
        "readouts": {
            name: each([_entropy(value, 5) for value in row.round(11)])
            for name, row in values.items()
        },
        "notes": [stand_in] if fitted.fit.problem.face else [],
    }


def boundary(fitted: Fitted, walk: Walk, pull: float) -> Words:
    listed, norms, notes = fitted.family.polytope.complete, walk.norms.round(9), []
    if not listed:
        notes.append("There are too many facets to list, so η is a certified lower bound.")
    if walk.pulled:
        why = "The target leaves too little room for a walk"
        if fitted.fit.problem.face:
            why = "On the boundary λ* is infinite"
        notes.append(f"{why}. The walk starts {number(pull)} of the way inside.")
    if not walk.converged:
        notes.append("Some fits did not reach their tolerance, so their ‖λ*‖ is approximate.")
    sentences = [
        f"The target is {'' if listed else 'at least '}η = {number(margin, 3)} from the boundary "
        f"of what is possible. That limits the size of the log-weights: ‖λ*‖ ≤ {number(bound, 3)}; "
        f"in fact ‖λ*‖ = {number(norm, 3)}."
        for margin, norm, bound in zip(walk.margins, norms, walk.bounds, strict=True)
    ]
    readouts = {"η": _numbers(walk.margins), "‖λ*‖": _numbers(norms), "m/η": _numbers(walk.bounds)}
    return {"sentence": each(sentences), "readouts": readouts, "notes": notes}
