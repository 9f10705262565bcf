"""What the weights give: a gallery of members, the cost of rounding, and samples."""

import math

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.display import charts
from ..common.display.motion import each
from ..common.display.palette import PATH
from ..common.display.show import Panel, Show
from ..common.display.text import counted, exponential, number
from ..common.families.drawn import same_size
from ..common.families.picture import place, polytope_panel
from . import figures
from .settings import Fitted, chance, how_many

_DIGITS = list(range(1, 9))
_SAMPLE_STEPS = 40
_PRODUCT = r"p^\gamma(S) = \frac{1}{Z(\gamma)} \prod\nolimits_{e \in S} \gamma_e"
_KEY = r"θ target marginals · *S* a member · γ weights · $\lambda = \ln \gamma$"


def weights(fitted: Fitted) -> Show:
    scene, family, labels, fit = fitted.scene, fitted.family, fitted.drawn.labels, fitted.fit
    naive = scene.weights == "targets"
    unshifted = np.log(np.maximum(fit.target, 1e-30)) if naive else fit.log_weights
    log_weights = unshifted + scene.shift
    marginals = family.marginals(log_weights)
    miss = abs(marginals - fit.target).max()
    members = fitted.ranked(log_weights, fitted.room)
    probabilities = fitted.probabilities(members, log_weights)
    whole = fitted.is_all(members)
    draggable = 0 < family.polytope.dimension <= 3
    title = f"{'The' if whole else f'{len(members)} of the'} {how_many(family)}"
    panels = {
        "gallery": fitted.gallery(
            f"{title}, by probability",
            members[None],
            [list(map(chance, probabilities))],
            probabilities[None],
            1.8 if draggable else 3.6,
        ),
        "weights": figures.weights_panel(labels, log_weights),
        "marginals": figures.marginals_panel("Marginals they give", labels, marginals, fit.target),
    }
    if draggable:
        given = charts.rings(place(fitted.drawn, marginals)[:, None], PATH, "given by γ", 16)
        panels["target"] = polytope_panel(fitted.drawn, fit.target, [given], "Drag the target")
    moved = abs(marginals - family.marginals(unshifted)).max()
    with np.errstate(over="ignore"):
        gamma = np.exp(log_weights)
    source = "np.log(np.maximum(fit.target, 1e-30))" if naive else "fit.log_weights"
    return Show(
        panels=panels,
        areas=["target gallery" if draggable else "gallery gallery"] * 4
        + ["weights marginals"] * 3,
        columns=(1, 1),
        sentence=_weights_sentence(fitted, log_weights, marginals, moved),
        readouts={
            "entropy": number(family.entropy(log_weights), 6),
            "largest miss": number(miss, 2),
            "largest γ ÷ smallest": exponential(np.ptp(log_weights), 4),
            "ln Z": number(round(family.log_partition(log_weights), 12), 6),
        },
        paint=fitted.targets.paint(marginals, numbers=True, legend="The marginals that γ gives."),
        formula=_PRODUCT,
        key=_KEY,
        facts={
            "log_weights": log_weights,
            "marginals": marginals,
            "largest_miss": miss,
            "moved_by_shift": moved,
            "heaviest": labels[int(log_weights.argmax())],
            "weight_ratio": math.exp(min(np.ptp(log_weights), 700)),
        },
        table={
            "element": labels,
            "target": fit.target,
            "lambda": log_weights,
            "gamma": gamma,
            "marginal": marginals,
        },
        code=f"""log_weights = {source} + {scene.shift!r}
marginals = family.marginals(log_weights)
print("weights:", dict(zip(family.elements, np.exp(log_weights).tolist())))
print("marginals:", marginals, "entropy:", family.entropy(log_weights))""",
    )


def _weights_sentence(fitted: Fitted, log_weights: Floats, marginals: Floats, moved: float) -> str:
    labels, target, shift = fitted.drawn.labels, fitted.fit.target, fitted.scene.shift
    worst = int(abs(marginals - target).argmax())
    miss = abs(marginals - target).max()
    met, digits = miss < 1e-8, max(3, 1 - math.floor(math.log10(miss or 1)))
    gets, wanted = (number(values[worst], digits) for values in (marginals, target))
    given = f"{labels[worst]} gets {gets}, not {wanted}"
    if shift:
        effect = f"the marginals move by up to {number(moved, 2)}, as members differ in size"
        if same_size(fitted.family):
            effect = "no probability changes, since the factor cancels against Z"
        times = f"multiplies every weight by {exponential(shift, 3)}"
        return f"Adding {number(shift)} to every λ {times}, and {effect}."
    if fitted.scene.weights == "targets":
        return f"Used as weights, the targets {'happen to work' if met else f'fail: {given}'}."
    pulled = fitted.fit.tight and not fitted.fit.problem.face
    outcome = f"meet every {'pulled ' if pulled else ''}target" if met else f"miss: {given}"
    top, bottom = int(log_weights.round(7).argmax()), int(log_weights.round(7).argmin())
    ratio = exponential(np.ptp(log_weights), 3)
    remark = f"{labels[top]} weighs {ratio} times as much as {labels[bottom]}"
    if fitted.fit.problem.face:
        remark = "on a face the exact weights are 0 or ∞, and these come near enough"
    elif top == bottom:
        remark = "all weights are equal"
    return (
        f"With {counted(len(labels), 'weight')}, the probabilities of {fitted.in_use} "
        f"{outcome}; {remark}."
    )


def _rounded(log_weights: Floats, digits: int) -> Floats:
    """ln γ, after γ is cut to `digits` significant figures. γ itself may overflow."""
    power, rest = np.divmod(log_weights, np.log(10))
    return power * np.log(10) + np.log(np.exp(rest).round(digits - 1))


def rounding(fitted: Fitted) -> Show:
    family, labels, fit = fitted.family, fitted.drawn.labels, fitted.fit
    rounded = np.array([_rounded(fit.log_weights, digits) for digits in _DIGITS])
    marginals = np.array([family.marginals(row) for row in rounded])
    misses = abs(marginals - fit.target).max(axis=1)
    divergences = np.array([mx.kl_divergence(family, fit.log_weights, row) for row in rounded])
    members = fitted.ranked(fit.log_weights, 120)
    members = members[fitted.probabilities(members, fit.log_weights) > 1e-200]
    exact, *near = (fitted.probabilities(members, row) for row in (fit.log_weights, *rounded))
    whole = fitted.is_all(members)
    tables = [
        [["", "γ", "marginal", "target"]]
        + [
            [label, exponential(weight, digits), f"{marginal:.5f}", f"{abs(target):.5f}"]
            for label, weight, marginal, target in zip(labels, *row, fit.target, strict=True)
        ]
        for digits, *row in zip(_DIGITS, rounded, marginals, strict=True)
    ]
    return Show(
        steps=len(_DIGITS),
        start=0,
        panels={
            "weights": Panel(
                each([f"Weights to {counted(d, 'digit')}" for d in _DIGITS]), rows=each(tables)
            ),
            "probabilities": figures.probabilities_panel(
                "Every probability" if whole else f"{len(members)} of the probabilities",
                exact,
                np.array(near),
            ),
            "cost": figures.rounding_panel(_DIGITS, misses, divergences),
        },
        areas=["weights probabilities", "weights cost"],
        columns=(2, 3),
        sentence=each(
            [
                f"{counted(len(labels), 'number')} of {counted(digits, 'digit')} can stand for the "
                f"probabilities of {fitted.in_use}. The worst miss of a target is then "
                f"{number(miss, 2)}."
                for digits, miss in zip(_DIGITS, misses, strict=True)
            ]
        ),
        readouts={
            "digits in all": each([f"{digits * len(labels):,}" for digits in _DIGITS]),
            "largest miss": each([number(miss, 2) for miss in misses]),
            "KL divergence": each([number(value, 2) for value in divergences]),
        },
        paint=fitted.targets.paint(marginals, legend="The marginals of the rounded weights."),
        formula=_PRODUCT,
        key=_KEY,
        facts={"misses": misses, "divergences": divergences},
        table={"digits": _DIGITS, "largest_miss": misses, "kl": divergences}
        | fitted.drawn.by_element("lambda", rounded),
        code=f"""power, rest = np.divmod(fit.log_weights, np.log(10))
rounded = [power * np.log(10) + np.log(np.exp(rest).round(k)) for k in range({len(_DIGITS)})]
misses = [abs(family.marginals(row) - fit.target).max() for row in rounded]
divergences = [mx.kl_divergence(family, fit.log_weights, row) for row in rounded]
print("largest miss and KL, by digits:", np.column_stack([misses, divergences]))""",
    )


def samples(fitted: Fitted) -> Show:
    scene, family, labels, fit = fitted.scene, fitted.family, fitted.drawn.labels, fitted.fit
    drawn = family.sample(fit.log_weights, scene.samples, scene.seed)
    sizes = np.unique(np.geomspace(1, scene.samples, _SAMPLE_STEPS).round().astype(int))
    frequencies = drawn.cumsum(axis=0, dtype=np.int32)[sizes - 1] / sizes[:, None]
    misses = abs(frequencies - fit.target).max(axis=1)
    deviations = np.sqrt(abs(fit.target * (1 - fit.target)).max() / sizes)
    cells = min(fitted.room, 8, max(100 // len(scene.drawing.nodes or labels), 1))
    latest = np.maximum(sizes, cells)[:, None] + np.arange(-cells, 0)
    seen = latest < sizes[:, None]
    captions = np.where(seen, [[f"no. {k + 1:,}" for k in row] for row in latest], "").tolist()
    return Show(
        steps=len(sizes),
        panels={
            "gallery": fitted.gallery(
                "The latest samples", drawn[latest] & seen[..., None], captions, aspect=7
            ),
            "frequencies": figures.frequencies_panel(labels, sizes, frequencies, fit.target),
            "error": figures.sampling_error_panel(sizes, misses, deviations),
        },
        areas=["gallery gallery"] + ["frequencies error"] * 2,
        columns=(3, 2),
        sentence=each(
            [
                f"After {counted(size, 'exact sample')}, the frequency furthest from its target is "
                f"that of {labels[e]}: {number(row[e], 3)} against {number(fit.target[e], 3)}."
                for size, row in zip(sizes, frequencies, strict=True)
                for e in [abs(row - fit.target).argmax()]
            ]
        ),
        readouts={
            "samples": each([f"{size:,}" for size in sizes]),
            "largest miss": each([number(miss, 2) for miss in misses]),
            "standard error": each([number(deviation, 2) for deviation in deviations]),
        },
        paint=fitted.targets.paint(frequencies, numbers=True, legend="Frequencies so far."),
        formula=r"\frac{1}{n} \sum\nolimits_{i=1}^{n} 1_{S_i} \to \theta, \quad S_i \sim p^\gamma",
        key="θ target marginals · *S* a member · γ the fitted weights · *n* samples",
        facts={"frequencies": frequencies[-1], "largest_miss": misses[-1]},
        table={"samples": sizes, "largest_miss": misses}
        | fitted.drawn.by_element("frequency", frequencies),
        code=f"""samples = family.sample(fit.log_weights, {scene.samples}, rng={scene.seed})
frequencies = samples.mean(axis=0)
print("frequencies:", frequencies, "largest miss:", abs(frequencies - fit.target).max())""",
    )
