"""Set marginals, get weights: six views of one max-entropy distribution."""

from dataclasses import replace

from ..common.display.show import Show
from ..common.display.view import View
from ..common.families.editing import act, explained, load
from ..common.families.targets import Targets
from ..common.models.drawn import MODEL_FILES
from .boundary import boundary
from .entropy import duality, entropy
from .settings import DistributionsScene, Fitted
from .weights import rounding, samples, weights

_VIEWS = {view.__name__: view for view in (weights, rounding, samples, entropy, duality, boundary)}


@explained
def show(scene: DistributionsScene, targets: Targets) -> Show:
    fit = targets.fit()
    shown = _VIEWS[scene.view](Fitted(scene, targets, fit))
    notes = [*targets.notes(fit), *shown.notes]
    if not fit.converged:
        notes.append(f"Newton's method {fit.status.value}, so the weights are approximate.")
    facts = {"labels": targets.drawn.labels, "targets": fit.target, "entropy": fit.entropy}
    code = f"""import numpy as np
{targets.code}

fit = mx.max_entropy(family, targets, pull=pull)
{shown.code}
"""
    story = scene.view + shown.story
    return replace(shown, story=story, notes=notes, facts={**facts, **shown.facts}, code=code)


VIEW = View(DistributionsScene, show, load, MODEL_FILES, act)
