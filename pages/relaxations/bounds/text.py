"""What the view of bounds on ln Z says."""

import math

import numpy as np

import maxent_core as mx

from ...common.display.motion import each
from ...common.display.specs import Text
from ...common.display.text import bound, number, told_apart
from ...common.models.drawn import feature_label
from ...common.models.runs import unconverged
from ...common.scene.drawing import Drawing
from .compute import SWEEPS, Estimates

FORMULA = (
    r"\begin{aligned} Z &= \textstyle\sum_x \exp(\text{score}(x) / \alpha) \\"
    r"\ln Z &= \max_{\eta \in \mathcal M}\ \theta^{\mathsf T}\eta / \alpha + H(\eta) \end{aligned}"
)
_AGREE = 1e-4


def sentence(drawing: Drawing, it: Estimates, step: int) -> str:
    return f"{_bracket(it, step)} {_remark(drawing, it, step)}".strip()


def _bracket(it: Estimates, step: int) -> str:
    values = {name: float(column[step]) for name, column in it.values.items()}
    size = max((abs(value) for value in values.values() if math.isfinite(value)), default=1.0)
    decimals = 3 if size < 10 else 2 if size < 100 else 1
    claims = []
    if "mean field" in values:
        lower = bound(values["mean field"], decimals, False)
        claims.append(f"at least {lower} by mean field (orange)")
    if "trees" in values:
        source = " by trees" if it.bounds.relaxation == "trees" else ""
        claims.append(f"at most {bound(values['trees'], decimals, True)}{source} (green)")
    opening = f"At temperature {number(it.alphas[step])}, ln Z is"
    if "exact" not in values:
        return f"{opening} {' and '.join(claims) or 'unknown'}."
    truth = f"{values['exact']:z.{decimals}f}".replace("-", "−")
    truth = truth if size < 1e9 else number(values["exact"])
    if not claims:
        return f"{opening} {truth} (blue)."
    return f"{opening} {' and '.join(claims)}; in truth it is {truth} (blue)."


def _remark(drawing: Drawing, it: Estimates, step: int) -> str:
    """The most striking thing that is known to hold at this temperature."""
    if it.propagation and it.before is not None and it.unsettled[step]:
        swing = abs(it.propagation.moments[step] - it.before[step]).max()
        last = f": the last moved a marginal by {number(swing, 2)} (red)" if swing > 1e-9 else ""
        return f"Propagation has not settled after {SWEEPS} sweeps{last}."
    if it.outside[step]:
        return (
            "Propagation (dashed) settles outside the polytope: no distribution has its marginals."
        )
    if it.broken_symmetry[step]:
        node = int(it.lopsided[step].round(6).argmax())
        true, own = (it.model.marginals(it.moments[k][step])[node] for k in ("exact", "mean field"))
        state = int(np.where(true >= true.max() - 1e-9, own, -1).argmax())
        return (
            f"Mean field has picked a side: one state of {feature_label(drawing, [node])} gets "
            f"chance {number(own[state], 3)}, where the truth is {number(true[state], 3)}."
        )
    return _guess(it, step) if it.propagation else ""


def _guess(it: Estimates, step: int) -> str:
    guess = it.values["propagation"][step]
    if not it.exact:
        return f"Propagation (dashed) guesses {number(guess)}, which is no bound."
    truth = it.values["exact"][step]
    if abs(guess - truth) <= _AGREE:
        return f"Propagation's guess is right, to within {number(_AGREE)}."
    side = "high" if guess > truth else "low"
    return f"Propagation (dashed) guesses {told_apart(guess, truth)[0]}, which is too {side}."


def readouts(it: Estimates) -> dict[str, Text]:
    found: dict[str, Text] = {"α": each(list(map(number, it.alphas)))}
    if {"trees", "mean field"} <= it.values.keys():
        gaps = (it.bounds.upper - it.bounds.lower).round(8)
        found["gap between the bounds"] = each([number(gap, 3) for gap in gaps])
    if it.propagation:
        guesses = it.values["propagation"].round(8)
        found["Bethe's guess"] = each(["none" if np.isnan(x) else number(x) for x in guesses])
    return found


def notes(it: Estimates) -> list[str]:
    found, product = [], it.bounds.mean_field
    if not it.exact:
        found.append("This graph is too wide to find the true ln Z here. The bounds still hold.")
    if "mean field" in it.methods and not product:
        found.append("Mean field found no allowed assignment, so there is no lower bound.")
    elif "mean field" in it.methods and product and not product.converged:
        late = it.alphas[[s is not mx.Status.CONVERGED for s in product.statuses]]
        more = f" and {len(late) - 1} more" if len(late) > 1 else ""
        found.append(
            f"Mean field had not settled at α = {number(late[0])}{more}. Its bound still holds."
        )
    if "trees" in it.methods and it.bounds.path:
        short = unconverged({"the upper bound": it.bounds.path})
        found += [f"{note} The bound still holds." for note in short]
    return found
