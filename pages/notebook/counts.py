"""Counts by optimization."""

from dataclasses import replace

import numpy as np

import maxent_core as mx

from ..common.display.motion import each
from ..common.display.show import Show
from ..common.display.text import bound
from ..counting import text
from ..counting.climb import Climb
from ..counting.figures.progress import gap_panel
from ..counting.guide import FORMULA
from ..counting.settings import CountingScene
from ..counting.view import show_climb
from .families import drawn_of, has_pictures, with_family
from .fits import digits_of
from .subject import Options, Subject

_UNCERTIFIED = "The bounds are not certified: they hold if your solver's answers are right."


def of_count(count: mx.Count, options: Options) -> Subject:
    drawn, kind = drawn_of(count.family, options)
    blank = CountingScene(drawing=drawn.drawing, start="middle", digits=digits_of(count.tol, 8))
    pictured, climb = has_pictures(drawn), Climb(count, drawn.family)
    allowed = ["picture", "cuts", "follow"] if pictured else []
    scene = options.applied(blank.replace(family=kind), allowed)

    def show() -> Show:
        shown = show_climb(scene, drawn, climb) if pictured else _bounds_alone(climb)
        return shown if count.certified else replace(shown, notes=[*shown.notes, _UNCERTIFIED])

    def linked() -> CountingScene:
        """From the middle if the run began there, and otherwise from a start of the app's."""
        opened = with_family(scene, drawn)
        middle = drawn.family.polytope.project(np.full(len(count.origin), 0.5))
        return opened if np.allclose(middle, count.origin) else opened.replace(start="inside")

    return Subject(scene, show, linked)


def _bounds_alone(climb: Climb) -> Show:
    """An oracle shows no polytope, so there is no hill to draw."""
    count, pairs = climb.fit, list(zip(climb.lowers, climb.uppers, strict=True))
    return Show(
        steps=len(climb),
        counter=each(climb.counter("point")),
        panels={"gap": gap_panel(climb, count.tol)},
        areas=["gap"],
        sentence=each(
            [
                "Entropy peaks at ln of the number of members. From the points tried so far, "
                f"there are at least {text.at_least(low)} and at most {text.at_most(high)}."
                for low, high in pairs
            ]
        ),
        readouts={
            "ln |M| ≥": each([bound(low, 6, upper=False) for low, _ in pairs]),
            "ln |M| ≤": each([bound(high, 6, upper=True) for _, high in pairs]),
        },
        notes=[] if count.converged else [f"The run {count.status.value}."],
        formula=FORMULA,
    )
