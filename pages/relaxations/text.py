"""What the relaxations page says: where a path is, and whether its answer is proved."""

from collections.abc import Sequence

import numpy as np

import maxent_core as mx

from ..common.display.motion import each
from ..common.display.show import Text
from ..common.display.text import number
from ..common.models.answer import bound_text, scoring, value_text
from ..common.models.drawn import feature_label
from ..common.scene.drawing import Drawing
from .comparison import APART, Comparison
from .settings import LABELS, Kind


def truth_label(truth: mx.Certificate) -> str:
    return "true MAP" if truth.optimal else "best found"


def gap_readouts(found: Sequence[mx.Certificate], truth: mx.Certificate) -> dict[str, Text]:
    """From one certificate for each step, or one for them all."""
    bounds = [bound_text(certificate) for certificate in found]
    gaps = ["0" if certificate.optimal else number(certificate.gap) for certificate in found]
    return {
        "upper bound": each(bounds) if bounds[1:] else bounds[0],
        truth_label(truth): value_text(found[-1]),
        "integrality gap" if truth.optimal else "gap": each(gaps) if gaps[1:] else gaps[0],
    }


def verdict(drawing: Drawing, found: mx.Certificate) -> str:
    if found.optimal:
        return f"Proved optimal: {scoring(drawing, found)}, which meets the bound."
    return f"Only bounded: the bound is {bound_text(found)}, but {scoring(drawing, found)}."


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
                f" It had left the marginal polytope by α = {number(it.leaving.alpha)}, and "
                f"violates {cycle_name(drawing, it.leaving.cycle)} by {number(excess, 3)}: "
                "no distribution has these marginals."
            )
    return [*said, f"{_ending(drawing, it)} {verdict(drawing, it.found[it.followed])}"]


def _ending(drawing: Drawing, it: Comparison) -> str:
    name, end = _path_name(it.followed), it.moments[it.followed][-1]
    if it.leaving and it.excess[-1]:
        cycle = cycle_name(drawing, it.leaving.cycle)
        return f"{name.capitalize()} ends outside the marginal polytope: it violates {cycle}."
    if not it.arrived(it.followed):
        coldest = number(it.plain.alphas[-1])
        return f"{name.capitalize()} is cut off at α = {coldest}, short of its end."
    if not it.found[it.followed].optimal:
        return f"{name.capitalize()} ends at a point that no cycle of the model rules out."
    if it.parting:
        return _parting(drawing, it, *it.parting)
    if it.start is not None:
        place = "at the same point"
        if abs(end - it.plain.moments[-1]).max() > APART:
            tied = it.has_tie(end, it.plain.moments[-1])
            place = "elsewhere, as the optimum is not unique" if tied else "elsewhere"
        return f"Another start gives another path, which ends {place}."
    if abs(end - end.round()).max() < APART:
        return f"{name.capitalize()} ends at a vertex of the marginal polytope."
    place = "between tied vertices" if it.has_tie(end) else "on no vertex of the marginal polytope"
    if len(end) <= 3:
        place = f"at ({', '.join(number(x, 3) for x in end.round(4))}), {place}"
    return f"{name.capitalize()} ends {place}, so x cannot be read off η."


def _parting(drawing: Drawing, it: Comparison, other: Kind, column: int) -> str:
    """Two ends may differ because assignments tie, or only because a relaxation's vertices do."""
    end, elsewhere = it.moments[it.followed][-1], it.moments[other][-1]
    opening = "Two paths meet the same bound, but end apart"
    if it.has_tie(end, elsewhere):
        opening = "The optimum is not unique, so the barrier picks the end"
    return (
        f"{opening}: η({feature_label(drawing, it.model.features[column])}) = {end[column]:.3f} on "
        f"{_path_name(it.followed)}, and {elsewhere[column]:.3f} on {_path_name(other)}."
    )
