"""What the relaxations page says: where a path is, and whether its answer is proved."""

from collections.abc import Sequence

import maxent_core as mx
from maxent_core.graphical.map.tightening import TighteningStep

from ..common.display.motion import each
from ..common.display.specs import Text
from ..common.display.text import counted, number
from ..common.models.about import words_for
from ..common.models.answer import bound_text, score_text, scoring, value_text
from ..common.models.drawn import cycle_label, feature_label, has_many_states
from ..common.scene.drawing import Drawing
from .compute import APART, Comparison, Tightened, is_loose
from .settings import LABELS, Kind


def truth_label(truth: mx.Certificate) -> str:
    return "true best" if truth.optimal else "best found"


def gap_readouts(found: Sequence[mx.Certificate], truth: mx.Certificate) -> dict[str, Text]:
    """From one certificate for each step, or one for them all."""
    bounds = [bound_text(certificate) for certificate in found]
    gaps = ["0" if certificate.optimal else number(certificate.gap) for certificate in found]
    return {
        "upper bound": each(bounds) if bounds[1:] else bounds[0],
        truth_label(truth): value_text(found[-1]),
        "integrality gap" if truth.optimal else "gap": each(gaps) if gaps[1:] else gaps[0],
    }


def verdict(drawing: Drawing, model: mx.Model, found: mx.Certificate, truth: mx.Certificate) -> str:
    clause = scoring(drawing, model, found)
    if found.optimal:
        return f"Proved optimal: {clause}, which meets the bound."
    if is_loose(found, truth):
        return f"Not tight: the bound is {bound_text(found)}, but {clause}."
    return f"Not proved: the bound is {bound_text(found)}, and {clause}. A better one may exist."


def _no_cycle(model: mx.Model) -> str:
    """With more than two states, only some of a cycle's inequalities are searched."""
    return (
        "no cycle inequality on single states"
        if has_many_states(model)
        else "no cycle of the model"
    )


def _path_name(kind: Kind) -> str:
    return f"the {LABELS[kind].lower().removesuffix('s')} path"


def sentences(drawing: Drawing, it: Comparison) -> list[str]:
    said = [
        f"{words_for(drawing).each_node}, and we seek the best score. At α = ∞ the score does not "
        "count yet, and each path is at its start."
    ]
    steps = zip(it.alphas, it.scores(it.followed), it.excess, strict=True)
    for alpha, score, excess in list(steps)[1:-1]:
        said.append(f"At α = {number(alpha)} {_path_name(it.followed)} scores {number(score)}.")
        if it.leaving and excess:
            said[-1] += (
                f" It had left the marginal polytope by α = {number(it.leaving.alpha)}, and "
                f"violates {cycle_label(drawing, it.leaving.cycle.cycle)} by {number(excess, 3)}: "
                "no distribution has these marginals."
            )
    outcome = verdict(drawing, it.model, it.found[it.followed], it.truth)
    return [*said, f"{_ending(drawing, it)} {outcome}"]


def contrast_sentences(drawing: Drawing, it: Comparison) -> list[str]:
    """`sentences`, with a last one that begins from the rule for scoring, if that is simple."""
    said, found = sentences(drawing, it), it.found[it.followed]
    if not (scores_its_numbers(drawing) and it.leaving and it.excess[-1] and not found.optimal):
        return said
    last = (
        "A node set to 1 earns its number, and so does an edge with all ends at 1. The shortcut "
        "checks small pieces alone, and ends at something impossible. "
        f"{verdict(drawing, it.model, found, it.truth)}"
    )
    return [*said[:-1], last]


def scores_its_numbers(drawing: Drawing) -> bool:
    return drawing.is_plain and drawing.meaning == "weights"


def _ending(drawing: Drawing, it: Comparison) -> str:
    name, end = _path_name(it.followed), it.moments[it.followed][-1]
    if it.leaving and it.excess[-1] and (it.arrived(it.followed) or not it.stopped):
        cycle = cycle_label(drawing, it.leaving.cycle.cycle)
        ends = "stops" if it.stopped else "ends"
        return (
            f"A path climbs to higher scores. {name.capitalize()} {ends} outside what is possible: "
            f"this shortcut checks small pieces alone, and misses a clash on {cycle}."
        )
    if not it.arrived(it.followed):
        coldest = number(it.plain.alphas[-1])
        return f"{name.capitalize()} is cut off at α = {coldest}, short of its end."
    if not it.found[it.followed].optimal:
        return f"{name.capitalize()} ends at a point that {_no_cycle(it.model)} rules out."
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


def verdict_rows(it: Comparison) -> list[list[str]]:
    rows = [["Entropy", "Bound", "Gap", "Verdict"]]
    for kind, found in it.found.items():
        rows.append([LABELS[kind], bound_text(found), *_gap_and_verdict(found, it.truth)])
    return rows


def _gap_and_verdict(found: mx.Certificate, truth: mx.Certificate) -> tuple[str, str]:
    if found.optimal:
        return "0", "proved optimal"
    gap = number(found.gap, 3) if truth.optimal else f"up to {number(found.gap, 3)}"
    return gap, "not tight" if is_loose(found, truth) else "not proved"


def paths_readouts(it: Comparison) -> dict[str, Text]:
    found = it.found[it.followed]
    return {
        "α": each([*map(number, it.alphas[:-1]), number(it.alphas[-1]) if it.stopped else "→ 0"]),
        "score θ·η": each([score_text(score, found) for score in it.scores(it.followed)]),
        **gap_readouts([found], it.truth),
    }


def paths_formula(moved: bool) -> str:
    barrier = r"- \alpha \hat D(\eta, \eta_0)" if moved else r"+ \alpha \hat H(\eta)"
    return (
        r"\begin{aligned} \eta(\alpha) &= \arg\max\nolimits_{\hat{\mathcal M}}\ "
        rf"\theta^{{\mathsf T}}\eta {barrier}"
        r"\\ \hat H(\eta) &= \textstyle\sum_E w_E H_E(\eta[E]) \end{aligned}"
    )


TIGHTENING_FORMULA = (
    r"\max_{\mathcal M} \theta^{\mathsf T}\eta \le \dots \le \max_{\hat{\mathcal M}_1}"
    r" \theta^{\mathsf T}\eta \le \max_{\hat{\mathcal M}_0} \theta^{\mathsf T}\eta"
)


def tightening_sentences(drawing: Drawing, run: Tightened) -> list[str]:
    pairs = zip(run.steps, run.found, strict=True)
    return [
        f"{_change(drawing, run.model, step)} {verdict(drawing, run.model, found, run.truth)}"
        for step, found in pairs
    ]


def _change(drawing: Drawing, model: mx.Model, step: TighteningStep) -> str:
    """What a step added, and what its optimum still violates."""
    if not step.added:
        opening = "An optimum of the relaxed LP"
    elif len(step.added) == 1:
        opening = f"With the block {feature_label(drawing, step.added[0])[:30]}, an optimum"
    else:
        opening = f"With {counted(len(step.added), 'more block')}, an optimum"
    if step.violated:
        return f"{opening} violates {cycle_label(drawing, step.violated.cycle)}."
    return f"{opening} violates {_no_cycle(model)}."


def tightening_notes(run: Tightened, hurried: bool) -> list[str]:
    notes = []
    if hurried and run.steps[1:]:
        notes.append("On a model this large, each step repairs every violated cycle that it finds.")
    if not run.found[-1].optimal:
        stuck = "found no more blocks to add"
        reason = stuck if run.stalled else "reached its limit of steps or blocks"
        notes.append(f"Tightening {reason} before the gap closed.")
    return notes
