"""What the relaxations page says: where a path is, and whether its answer is proved."""

from collections.abc import Sequence

import numpy as np

import maxent_core as mx
from pages.figures.motion import each
from pages.figures.show import Text
from pages.figures.text import number
from pages.scene.drawing import Drawing
from pages.views.models import feature_label

from .comparison import APART, Comparison
from .scene import LABELS, Kind


def bound_text(found: mx.Certificate) -> str:
    """A bound that meets its assignment differs from it only by rounding."""
    return number(found.value if found.optimal else found.upper_bound, 6)


def truth_label(truth: mx.Certificate) -> str:
    return "true MAP" if truth.optimal else "best found"


def gap_readouts(found: Sequence[mx.Certificate], truth: mx.Certificate) -> dict[str, Text]:
    """From one certificate for each step, or one for them all."""
    bounds = [bound_text(certificate) for certificate in found]
    gaps = ["0" if certificate.optimal else number(certificate.gap) for certificate in found]
    return {
        "upper bound": each(bounds) if bounds[1:] else bounds[0],
        truth_label(truth): number(truth.value, 6),
        "integrality gap" if truth.optimal else "gap": each(gaps) if gaps[1:] else gaps[0],
    }


def verdict(found: mx.Certificate) -> str:
    bits, bound = "".join(map(str, found.assignment.values())), bound_text(found)
    best = f"the configuration {bits}" if len(bits) <= 12 else "the best one found"
    best += f" scores {number(found.value, 6)}"
    if found.optimal:
        return f"Proved optimal: {best}, which meets the bound."
    if not np.isfinite(found.value):
        best = "no allowed x was found"
    return f"Only bounded: the bound is {bound}, but {best}."


def cycle_name(drawing: Drawing, inequality: mx.CycleInequality) -> str:
    """From its first node, toward the earlier of that node's neighbours."""
    cycle = np.roll(inequality.cycle, -np.argmin(inequality.cycle)).tolist()
    label = "–".join(feature_label(drawing, [v]) for v in min(cycle, cycle[:1] + cycle[:0:-1]))
    return f"the cycle {label}" if len(label) <= 20 else f"a cycle of {len(cycle)} nodes"


def _path_name(kind: Kind) -> str:
    return f"the {LABELS[kind].lower().removesuffix('s')} path"


def sentences(drawing: Drawing, it: Comparison) -> list[str]:
    said = ["At α = ∞ the objective does not count yet, and each path is at its start."]
    steps = zip(it.alphas, it.scores(it.followed), it.excess, strict=True)
    for alpha, score, excess in list(steps)[1:-1]:
        said.append(f"At α = {number(alpha)} {_path_name(it.followed)} scores {number(score, 5)}.")
        if it.leaving and excess:
            said[-1] += (
                f" It left the marginal polytope at α = {number(it.leaving.alpha)}, and violates "
                f"{cycle_name(drawing, it.leaving.cycle)} by {number(excess, 3)}: "
                "no distribution has these marginals."
            )
    return [*said, f"{_ending(drawing, it)} {verdict(it.found[it.followed])}"]


def _ending(drawing: Drawing, it: Comparison) -> str:
    name, end = _path_name(it.followed), it.moments[it.followed][-1]
    if it.leaving and it.excess[-1]:
        cycle = cycle_name(drawing, it.leaving.cycle)
        return f"{name.capitalize()} ends outside the marginal polytope: it violates {cycle}."
    if not it.found[it.followed].optimal:
        return f"{name.capitalize()} ends at a point that no cycle of the model rules out."
    if it.parting:
        other, column = it.parting
        return (
            "The optimum is not unique, so the barrier picks the end: "
            f"η({feature_label(drawing, it.model.features[column])}) = {end[column]:.3f} on "
            f"{name}, and {it.moments[other][-1, column]:.3f} on {_path_name(other)}."
        )
    moved = abs(end - it.plain.moments[-1]).max() > APART
    if it.start is not None:
        place = "elsewhere, as the optimum is not unique" if moved else "at the same point"
        return f"Another start gives another path, which ends {place}."
    if abs(end - end.round()).max() < APART:
        return f"{name.capitalize()} ends at a vertex of the marginal polytope."
    place = f"at ({', '.join(number(x, 3) for x in end.round(4))}), " * (len(end) <= 3)
    return f"{name.capitalize()} ends {place}between tied vertices, so x cannot be read off η."
