"""Families, their max-entropy fits, and their counts."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.oracles.protocol import as_oracle

from ..common.display.motion import at_step, each
from ..common.display.show import Paint, Panel, Show
from ..common.display.text import counted, number
from ..common.families.drawn import MAX_ELEMENTS, Drawn
from ..common.families.targets import Targets
from ..common.runtime.jobs import to_json
from ..counting.climb import Climb
from ..counting.settings import CountingScene
from ..counting.view import show_climb
from ..distributions.figures import elements
from ..distributions.fitted import Fitted
from ..distributions.guide import FORMULAS
from ..distributions.settings import DistributionsScene
from ..distributions.view import VIEWS
from ..ellipsoid.compute import NEWTON_TOLERANCE, search_of
from ..ellipsoid.run import Run
from ..ellipsoid.settings import EllipsoidScene
from ..ellipsoid.view import show_search
from .families import drawn_of, with_family, with_marginals
from .subject import Options, Subject

_MOST_FRAMES = 16
_ORACLES = {mx.NoisyOracle: "noisy", mx.MarkovChainOracle: "chain"}


def of_family(source: Any, options: Options) -> Subject:
    family = as_oracle(source)
    family = getattr(family, "family", family)
    uniform = family.marginals(np.zeros(len(family.elements)))
    subject = of_fit(mx.max_entropy(family, uniform), options)
    question = "If every member is as likely as any other, how often is each element used?"
    return subject if "view" in options.settings else replace(subject, question=question)


def of_fit(fit: mx.Fit, options: Options) -> Subject:
    face = fit.problem.face
    drawn, kind = drawn_of(face.chain[0] if face else fit.problem.counter, options)
    targets = Targets(drawn, fit.target, fit.target, None)
    if fit.radius is not None and _has_pictures(drawn):
        return _of_search(fit, targets, kind, options)
    blank = DistributionsScene(drawing=drawn.drawing).replace(family=kind)
    scene = options.applied(blank, ["view", "samples", "seed"] if _has_pictures(drawn) else [])

    def show() -> Show:
        if scene.view == "weights":
            shown = _iterations(scene, fit, targets)
        else:
            shown = VIEWS[scene.view](scene, targets, Fitted(drawn.family, fit, scene.seed))
        notes = [*fit.notes, *shown.notes]
        if not fit.converged:
            notes.append(f"The fit {fit.status.value}, so the weights are approximate.")
        return replace(shown, notes=notes, formula=FORMULAS[scene.view])

    return Subject(scene, show, lambda: with_marginals(scene, drawn, fit.target))


def _has_pictures(drawn: Drawn) -> bool:
    """Whether its members and its polytope can be drawn, and not only its weights."""
    family = drawn.family
    bare = isinstance(family, mx.CountingOracle) or not isinstance(family, mx.Family)
    return not bare and len(drawn.labels) <= MAX_ELEMENTS


def _iterations(scene: DistributionsScene, fit: mx.Fit, targets: Targets) -> Show:
    """The page's view of the weights, for each of the fit's iterates in turn."""
    drawn, by_newton = targets.drawn, fit.radius is None
    tried = [step for step in fit.steps[:-1] if by_newton or step.feasible]
    spread = np.linspace(0, len(tried) - 1, min(len(tried), _MOST_FRAMES - 1))
    tried = [tried[k] for k in spread.round().astype(int)]
    fits = [
        replace(
            fit,
            solution=step.log_weights if by_newton else fit.basis @ step.query,
            marginals=step.marginals,
        )
        for step in tried
    ]
    frames = [
        VIEWS["weights"](scene, targets, Fitted(drawn.family, one, scene.seed))
        if _has_pictures(drawn)
        else _bare_weights(drawn.labels, one)
        for one in [*fits, fit]
    ]
    noun = "Newton step" if by_newton else "cut"
    counter = [f"{noun} {step.index:,} of {fit.iterations:,}" for step in tried]
    panels = {
        name: Panel(**_in_turn([frame.panels[name] for frame in frames]))
        for name in frames[-1].panels
    }
    return replace(
        frames[-1],
        steps=len(frames),
        counter=each([*counter, f"after {counted(fit.iterations, noun)}"]),
        panels=panels,
        sentence=each([frame.sentence for frame in frames]),
        readouts=_in_turn([frame.readouts for frame in frames]),
        paint=Paint(**_in_turn([frame.paint for frame in frames])),
    )


def _bare_weights(labels: Sequence[str], fit: mx.Fit) -> Show:
    """What can be drawn of a family whose members cannot."""
    errors = abs(fit.marginals - fit.target)
    worst, title = int(errors.argmax()), "How often each element is used"
    sentence = "A set is picked in proportion to the product of its elements' weights. "
    if errors[worst] < 1e-6:
        sentence += f"These weights meet all {len(labels):,} targets."
    else:
        sentence += f"These weights miss most at {labels[worst]}, by {number(errors[worst], 2)}."
    marginals = elements.marginals_panel(title, labels, fit.marginals, fit.target)
    if fit.target.max() < 0.4:
        marginals.layout["yaxis"] = {"range": [0, 1.3 * fit.target.max()]}
    return Show(
        panels={"weights": elements.weights_panel(labels, fit.log_weights), "marginals": marginals},
        areas=["weights", "marginals"],
        sentence=sentence,
        readouts={"largest error": number(round(errors[worst], 12), 2)},
    )


def _in_turn(specs: Sequence[Any]) -> Any:
    """One spec that is each of these still ones in turn."""
    return _merged([at_step(msgspec.json.decode(to_json(spec)), 0) for spec in specs])


def _merged(values: list[Any]) -> Any:
    first = values[0]
    if all(value == first for value in values):
        return first
    if all(isinstance(value, dict) and value.keys() == first.keys() for value in values):
        return {key: _merged([value[key] for value in values]) for key in first}
    listed = all(isinstance(value, list) and len(value) == len(first) for value in values)
    if listed and isinstance(first[0], dict):
        return [_merged(list(items)) for items in zip(*values, strict=True)]
    return each(values)


def _digits(tol: float | None, most: int) -> int:
    return min(max(round(-math.log10(tol or 1)), 1), most)


def _of_search(fit: mx.Fit, targets: Targets, kind: str, options: Options) -> Subject:
    """A fit by the ellipsoid method. Newton's method only tells the pictures where λ* is."""
    oracle, drawn = _ORACLES.get(type(fit.oracle), "exact"), targets.drawn
    settings: dict[str, Any] = {"family": kind, "oracle": oracle, "digits": _digits(fit.tol, 10)}
    if fit.level is not None:
        settings |= {"goal": "hunt", "level": fit.level}
    if oracle == "exact" and any(step.feasible and step.depth > 0 for step in fit.steps):
        settings["cuts"] = "deep"
    blank = EllipsoidScene(drawing=drawn.drawing).replace(**settings)
    scene = options.applied(blank, ["follow", "newton", "volume", "weights"])

    def show() -> Show:
        newton = mx.max_entropy(fit.problem.counter, fit.target, tol=NEWTON_TOLERANCE)
        run = Run(fit, replace(newton, problem=fit.problem))
        return show_search(scene, search_of(scene, targets, run, {}))

    def linked() -> EllipsoidScene:
        if oracle != "exact":
            raise mx.InputError(
                "The app cannot repeat this oracle's random errors. Link an exact fit, and choose "
                "the oracle there."
            )
        safe = math.isclose(fit.radius or 0, fit.norm_bound, rel_tol=1e-6)
        return with_marginals(scene.replace(radius=0.0 if safe else fit.radius), drawn, fit.target)

    return Subject(scene, show, linked)


def of_count(count: mx.Count, options: Options) -> Subject:
    drawn, kind = drawn_of(count.family, options)
    blank = CountingScene(drawing=drawn.drawing, start="middle", digits=_digits(count.tol, 8))
    scene = options.applied(blank.replace(family=kind), ["picture", "cuts", "follow"])
    climb = Climb(count, count.family)

    def linked() -> CountingScene:
        """From the middle if the run began there, and otherwise from a start of the app's."""
        middle: Floats = count.family.polytope.project(np.full(len(count.origin), 0.5))
        start = "middle" if np.allclose(middle, count.origin) else "inside"
        return with_family(scene.replace(start=start), drawn)

    return Subject(scene, lambda: show_climb(scene, drawn, climb), linked)
