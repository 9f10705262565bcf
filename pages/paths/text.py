"""What the paths page says at each step."""

from ..common.display.motion import each
from ..common.display.specs import Text
from ..common.display.text import number
from ..common.models.about import words_for
from ..common.models.answer import bound_text, scoring, value_text
from ..common.scene.drawing import Drawing
from .compute import Run, Steps
from .slices import Slices

_ON_THE_PATH = 1e-6


def sentences(drawing: Drawing, run: Steps, slices: Slices | None = None) -> list[str]:
    """With `slices`, a step that has one explains it."""
    start = "the most even marginals allowed" if run.model.allowed else "the uniform distribution"
    words = words_for(drawing)
    said = [
        f"{words.each_node}, and we seek the best score. Both methods start from {start}, "
        "where α is infinite and only entropy counts."
    ]
    last = len(run.betas)
    for step in range(1, last + 1):
        explained = slices and slices.steps[step - 1] and run.distances[step] <= _ON_THE_PATH
        explained = explained and step < last
        parts = [_reason(run, step, words.labels) if explained else _landing(run, step)]
        if run.leaving and run.proximal.alphas[step - 1] < run.leaving.alpha:
            parts.append(
                f"The path had left the marginal polytope by α = {number(run.leaving.alpha)}."
            )
        said.append(" ".join(parts))
    if isinstance(run, Run):
        said[-1] += f" {_shortfall(run) or verdict(drawing, run)}"
    return said


def _reason(run: Steps, step: int, labels: str) -> str:
    alpha, beta = number(run.proximal.alphas[step - 1]), number(run.betas[step - 1])
    if run.leaving and run.proximal.alphas[step - 1] < run.leaving.alpha:
        return f"Cooling to α = {alpha} and the step with β = {beta} touch the plane at one point."
    return (
        f"Grey holds the random ways to give the graph {labels}; higher scores more. Each method "
        "steps to the top of its own blob. Both blobs touch the green line at one spot, so both "
        "methods land on the same point."
    )


def _landing(run: Steps, step: int) -> str:
    distance = run.distances[step]
    place = "on the path" if distance <= _ON_THE_PATH else f"{number(distance, 2)} from the path"
    return (
        f"The proximal step with β = {number(run.betas[step - 1])} lands {place}, "
        f"at α = {number(run.proximal.alphas[step - 1])}."
    )


def _shortfall(run: Run) -> str:
    schedule, share = run.schedule, run.share_travelled
    if schedule is None or not run.falls_short:
        return ""
    if schedule.stalls:
        place = f" at α = {number(schedule.limit)}" if schedule.limit else ""
        return f"Σ 1/β is finite, so the iterates stall{place} and never arrive."
    gone = f"The iterates have gone {share:.0%} of the way"
    if schedule.stalls is None:
        return f"{gone}. Whether more steps would arrive is unknown; smaller β would go further."
    return f"{gone}: the rest takes more steps or smaller β."


def verdict(drawing: Drawing, run: Run) -> str:
    clause = scoring(drawing, run.model, run.found)
    best = clause[0].upper() + clause[1:]
    if run.found.optimal:
        return f"{best}, and is proved optimal."
    return f"{best}; the relaxation only proves that none beats {bound_text(run.found)}."


def readouts(run: Steps, why: bool) -> dict[str, Text]:
    """H and D beside the picture of them, and otherwise the answer."""
    shown: dict[str, Text] = {
        "α": each(list(map(number, run.proximal.alphas_from_start))),
        "β": each(["–", *map(number, run.betas)]),
        "score θ·η": each([number(score, 4 if why else 6) for score in run.scores]),
    }
    if why:
        shown["entropy H"] = each(list(map(_resolved, run.entropies)))
        shown["step size D"] = each(["–", *map(_resolved, run.divergences)])
    if run.proximal.entropy.exact:
        shown["distance"] = "0 by construction"
    else:
        shown["distance"] = each([number(distance, 2) for distance in run.distances])
    if not why and isinstance(run, Run):
        shown["upper bound"] = bound_text(run.found)
        shown["proved optimum" if run.found.optimal else "best found"] = value_text(run.found)
    return shown


def _resolved(value: float) -> str:
    """Four digits, or as many as are clear of rounding."""
    return number(round(value, 9) + 0.0) if value >= 1e-9 else "≈ 0"


def formula(exact: bool) -> str:
    m, h, d = (symbol if exact else rf"\hat{{{symbol}}}" for symbol in (r"\mathcal M", "H", "D"))
    best = rf"\arg\max\nolimits_{{{m}}}\ \theta^{{\mathsf T}}\eta"
    return (
        rf"\begin{{aligned}} \eta(\alpha) &= {best} + \alpha {h}(\eta) \\"
        rf"\eta_k &= {best} - \beta_k {d}(\eta, \eta_{{k-1}}) \end{{aligned}}"
    )
