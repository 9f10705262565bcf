"""A fit's iterates, each in the view of the weights that the page has for the last."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

import maxent_core as mx
from maxent_core.arrays import Integers

from ..common.display.motion import at_step, each
from ..common.display.show import Paint, Panel, Show
from ..common.display.text import counted, number
from ..common.families.bars import marginals_panel
from ..common.families.drawn import Drawn
from ..common.families.targets import Targets
from ..common.iterates.compare import compare
from ..common.iterates.of_fit import FARTHEST, compare_with_fit
from ..common.iterates.overlay import crosses, overlaid
from ..common.iterates.table import Columns, iterates_of
from ..common.runtime.jobs import to_json
from ..distributions.figures import elements
from ..distributions.fitted import Fitted
from ..distributions.settings import DistributionsScene
from ..distributions.view import VIEWS
from .families import has_pictures

_MOST_FRAMES = 16


def iterations(scene: DistributionsScene, fit: mx.Fit, targets: Targets, mine: Any) -> Show:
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
        if has_pictures(drawn)
        else _bare_weights(drawn, one)
        for one in [*fits, fit]
    ]
    noun = "Newton step" if by_newton else "cut"
    counter = [f"{noun} {step.index:,} of {fit.iterations:,}" for step in tried]
    panels = {
        name: Panel(**_in_turn([frame.panels[name] for frame in frames]))
        for name in frames[-1].panels
    }
    shown = replace(
        frames[-1],
        steps=len(frames),
        counter=each([*counter, f"after {counted(fit.iterations, noun)}"]),
        panels=panels,
        sentence=each([frame.sentence for frame in frames]),
        readouts=_in_turn([frame.readouts for frame in frames]),
        paint=Paint(**_in_turn([frame.paint for frame in frames])),
    )
    steps = np.array([*(step.index for step in tried), fit.iterations])
    return shown if mine is None else _with_mine(shown, fit, drawn.labels, mine, steps)


def _with_mine(shown: Show, fit: mx.Fit, labels: Sequence[str], mine: Any, steps: Integers) -> Show:
    """Their log-weights are compared, and the marginals of those are drawn across the bars."""
    if fit.radius:
        found = compare_with_fit(fit, mine, labels)
    else:
        columns, reference = Columns("λ", labels), np.array([s.log_weights for s in fit.steps])
        found = compare(iterates_of(mine, columns), columns, reference, basis=fit.basis)
    rows = found.at(steps)
    marginals = np.full(rows.shape, np.nan)
    for k in np.flatnonzero((abs(rows) < FARTHEST).all(axis=1)):
        marginals[k] = fit.problem.counter.marginals(rows[k])
    marks = {"marginals": [crosses([np.arange(len(labels)), each(marginals)])]}
    return overlaid(shown, found, steps, marks, spare="weights")


def _bare_weights(drawn: Drawn, fit: mx.Fit) -> Show:
    """What can be drawn of a family whose members cannot."""
    labels, errors = drawn.labels, abs(fit.marginals - fit.target)
    worst, title = int(errors.argmax()), "How often each element is used"
    sentence = "A set is picked in proportion to the product of its elements' weights. "
    if errors[worst] < 1e-6:
        sentence += f"These weights meet all {len(labels):,} targets."
    else:
        sentence += f"These weights miss most at {labels[worst]}, by {number(errors[worst], 2)}."
    marginals = marginals_panel(title, labels, fit.marginals, fit.target)
    if fit.target.max() < 0.4:
        marginals.layout["yaxis"] = {"range": [0, 1.3 * fit.target.max()]}
    shades = fit.marginals / (fit.marginals.max() or 1)
    return Show(
        panels={"weights": elements.weights_panel(labels, fit.log_weights), "marginals": marginals},
        areas=["weights", "marginals"],
        sentence=sentence,
        readouts={"largest error": number(round(errors[worst], 12), 2)},
        paint=drawn.paint(shades, legend="The bluer, the more often it is used."),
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
