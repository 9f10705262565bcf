"""Families and their max-entropy fits."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.oracles.protocol import as_oracle

from ..common.display.show import Show
from ..common.families.picture import place
from ..common.families.targets import Targets
from ..distributions.fitted import Fitted
from ..distributions.guide import FORMULAS
from ..distributions.settings import DistributionsScene
from ..distributions.view import VIEWS
from ..ellipsoid.compute import NEWTON_TOLERANCE, search_of
from ..ellipsoid.mine import with_mine
from ..ellipsoid.run import Run
from ..ellipsoid.settings import EllipsoidScene
from ..ellipsoid.view import show_search
from .families import drawn_of, has_pictures, with_marginals
from .iterations import iterations
from .subject import Options, Subject

_ORACLES = {mx.NoisyOracle: "noisy", mx.MarkovChainOracle: "chain"}


def of_family(source: Any, options: Options) -> Subject:
    oracle = as_oracle(source)
    family: Any = getattr(oracle, "family", oracle)  # A random oracle knows what it estimates.
    uniform = family.marginals(np.zeros(len(family.elements)))
    subject = replace(of_fit(mx.max_entropy(family, uniform), options), compares=False)
    question = "If every member is as likely as any other, how often is each element used?"
    return subject if "view" in options.settings else replace(subject, question=question)


def of_fit(fit: mx.Fit, options: Options) -> Subject:
    face = fit.problem.face
    drawn, kind = drawn_of(face.chain[0] if face else fit.problem.counter, options)
    targets = Targets(drawn, fit.target, fit.target, None)
    if fit.radius is not None and has_pictures(drawn):
        return _of_search(fit, targets, kind, options)
    blank = DistributionsScene(drawing=drawn.drawing).replace(family=kind)
    scene = options.applied(blank, ["view", "samples", "seed"] if has_pictures(drawn) else [])

    def show() -> Show:
        if scene.view == "weights":
            shown = iterations(scene, fit, targets, options.mine)
        else:
            shown = VIEWS[scene.view](scene, targets, Fitted(drawn.family, fit, scene.seed))
        notes = [*fit.notes, *shown.notes]
        if not fit.converged:
            notes.append(f"The fit {fit.status.value}, so the weights are approximate.")
        return replace(shown, notes=notes, formula=FORMULAS[scene.view])

    linked = partial(with_marginals, scene, drawn, fit.target)
    return Subject(scene, show, linked, compares=scene.view == "weights")


def digits_of(tol: float | None, most: int) -> int:
    return min(max(round(-math.log10(tol or 1)), 1), most)


def _of_search(fit: mx.Fit, targets: Targets, kind: str, options: Options) -> Subject:
    """A fit by the ellipsoid method. Newton's method only tells the pictures where λ* is."""
    oracle, drawn = _ORACLES.get(type(fit.oracle), "exact"), targets.drawn
    settings: dict[str, Any] = {"family": kind, "oracle": oracle, "digits": digits_of(fit.tol, 10)}
    if fit.level is not None:
        settings |= {"goal": "hunt", "level": fit.level}
    if oracle == "exact" and any(step.feasible and step.depth > 0 for step in fit.steps):
        settings["cuts"] = "deep"
    blank = EllipsoidScene(drawing=drawn.drawing, volume=False).replace(**settings)
    scene = options.applied(blank, ["follow", "newton", "volume", "weights"])

    def show() -> Show:
        newton = mx.max_entropy(fit.problem.counter, fit.target, tol=NEWTON_TOLERANCE)
        run = Run(fit, replace(newton, problem=fit.problem))
        shown = show_search(scene, search_of(scene, targets, run, {}))
        if options.mine is None:
            return shown
        return with_mine(shown, run, options.mine, drawn.labels, partial(place, drawn))

    def linked() -> EllipsoidScene:
        if oracle != "exact":
            raise mx.InputError(
                "The app cannot repeat this oracle's random errors. Link an exact fit, and choose "
                "the oracle there."
            )
        safe = math.isclose(fit.radius or 0, fit.norm_bound, rel_tol=1e-6)
        return with_marginals(scene.replace(radius=0.0 if safe else fit.radius), drawn, fit.target)

    return Subject(scene, show, linked, compares=True)
