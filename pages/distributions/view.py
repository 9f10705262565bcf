"""Set marginals, get weights: six views of one max-entropy distribution."""

from dataclasses import replace

from ..common.display.motion import each
from ..common.display.show import Show
from ..common.display.text import counted
from ..common.display.view import View
from ..common.families.bars import marginals_panel
from ..common.families.editing import act, explained, load
from ..common.families.targets import Targets
from ..common.models.uai import MODEL_FILES
from . import compute, export, text
from .figures import boundary, elements, entropy, gallery
from .fitted import Fitted
from .guide import FORMULAS, NOUNS, guide
from .settings import DistributionsScene
from .version_1 import FORMER_NAMES

_RIVALS = 4


def _weights(scene: DistributionsScene, targets: Targets, fitted: Fitted) -> Show:
    drawn, target, naive = targets.drawn, fitted.fit.target, scene.weights == "targets"
    given = compute.weighted(fitted, naive, scene.shift, gallery.room_for(drawn))
    element = NOUNS[scene.family][1]
    panels = {
        "gallery": gallery.members_panel(drawn, fitted, given),
        "weights": elements.weights_panel(drawn.labels, given.log_weights, element),
        "marginals": marginals_panel(
            f"How often each {element} is used", drawn.labels, given.marginals, target
        ),
    }
    if draggable := 0 < fitted.family.polytope.dimension <= 3:
        panels["target"] = boundary.target_panel(drawn, target, given.marginals)
    return Show(
        panels=panels,
        areas=["gallery weights", f"{'target' if draggable else 'gallery'} marginals"],
        columns=(5, 4),
        paint=targets.paint(given.marginals, numbers=True, legend="Blue: what the weights give."),
        **text.weights(fitted, drawn.labels, given, naive, scene.shift),
        **export.weights(drawn, fitted, given, naive, scene.shift),
    )


def _rounding(scene: DistributionsScene, targets: Targets, fitted: Fitted) -> Show:
    run = compute.rounded(fitted)
    return Show(
        steps=len(run.errors),
        counter=each([counted(digits, "digit") for digits in compute.DIGITS]),
        start=0,
        panels={
            "probabilities": elements.probabilities_panel(run, fitted.is_all(run.members)),
            "weights": elements.digits_panel(targets.drawn.labels, run, fitted.fit.target),
            "cost": elements.rounding_panel(run),
        },
        areas=["weights probabilities", "weights cost"],
        columns=(2, 3),
        paint=targets.paint(run.marginals, legend="Blue: what the rounded weights give."),
        **text.rounding(fitted, run),
        **export.rounding(targets.drawn, run),
    )


def _samples(scene: DistributionsScene, targets: Targets, fitted: Fitted) -> Show:
    drawn, run = targets.drawn, compute.sampled(fitted, scene.samples)
    target, element = fitted.fit.target, NOUNS[scene.family][1]
    return Show(
        steps=len(run.sizes),
        counter=each([f"n = {size:,}" for size in run.sizes]),
        panels={
            "frequencies": elements.frequencies_panel(drawn.labels, run, target, element),
            "gallery": gallery.latest_panel(drawn, run),
            "error": elements.sampling_error_panel(run),
        },
        areas=["frequencies gallery", "frequencies error"],
        columns=(3, 2),
        paint=targets.paint(run.frequencies, numbers=True, legend="Blue: the frequencies so far."),
        **text.samples(fitted, drawn.labels, run),
        **export.samples(drawn, run, scene.seed),
    )


def _entropy(scene: DistributionsScene, targets: Targets, fitted: Fitted) -> Show:
    drawn, rivals = targets.drawn, compute.rivals(fitted, _RIVALS)
    marginals = rivals.mixture_marginals
    return Show(
        steps=len(marginals),
        start=0,
        panels={
            "gallery": gallery.mixture_panel(drawn, fitted, rivals),
            "entropies": entropy.entropies_panel(rivals, fitted.fit.entropy),
            "marginals": marginals_panel(
                "The marginals stay put", drawn.labels, marginals, fitted.fit.target
            ),
        },
        areas=["gallery entropies", "gallery marginals"],
        columns=(5, 4),
        paint=targets.paint(marginals, numbers=True, legend="Blue: the marginals shown now."),
        **text.entropy(fitted, rivals),
        **export.entropy(fitted, rivals, _RIVALS),
    )


def _duality(scene: DistributionsScene, targets: Targets, fitted: Fitted) -> Show:
    run = compute.meeting(fitted)
    return Show(
        steps=len(run.duals),
        panels={"values": entropy.meeting_panel(run), "divergence": entropy.divergence_panel(run)},
        areas=["values divergence"],
        columns=(3, 2),
        paint=targets.paint(
            run.marginals, numbers=True, legend="Blue: the marginals that λ gives."
        ),
        **text.duality(fitted, run),
        **export.duality(fitted, run),
    )


def _boundary(scene: DistributionsScene, targets: Targets, fitted: Fitted) -> Show:
    walk = compute.walk(fitted, scene.pull)
    return Show(
        steps=len(walk.points),
        start=0,
        story=str(walk.points[0].round(6).tolist()),  # Another target begins another walk.
        panels={
            "target": boundary.walk_panel(targets.drawn, fitted.fit.target, walk),
            "norm": boundary.norm_panel(walk),
            "bound": boundary.bound_panel(walk),
            "polar": boundary.polar_panel(fitted.family, walk),
        },
        areas=["target polar"] * 4 + ["norm bound"] * 3,
        columns=(1, 1),
        paint=targets.paint(walk.points, numbers=True, legend="Blue: the target on its way."),
        **text.boundary(fitted, walk, scene.pull),
        **export.boundary(targets.drawn, walk),
    )


VIEWS = {
    "weights": _weights,
    "rounding": _rounding,
    "samples": _samples,
    "entropy": _entropy,
    "duality": _duality,
    "boundary": _boundary,
}


@explained
def show(scene: DistributionsScene, targets: Targets) -> Show:
    fit = targets.fit()
    shown = VIEWS[scene.view](scene, targets, Fitted(targets.drawn.family, fit, scene.seed))
    notes = [*targets.notes(fit), *shown.notes]
    if not fit.converged:
        notes.append(f"Newton's method {fit.status.value}, so the weights are approximate.")
    facts = {"labels": targets.drawn.labels, "targets": fit.target, "entropy": fit.entropy}
    return replace(
        shown,
        story=scene.view + shown.story,
        notes=notes,
        formula=FORMULAS[scene.view],
        facts={**facts, **shown.facts},
        code=export.program(targets, shown.code),
    )


VIEW = View(
    DistributionsScene, show, load, MODEL_FILES, act, guide=guide, former_names=FORMER_NAMES
)
