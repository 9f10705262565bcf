"""A student's iterates, drawn over a Show that has the reference."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from maxent_core.arrays import Floats, Integers

from ..display import charts
from ..display.guide import Guide
from ..display.motion import each
from ..display.palette import ALERT, BROWN, GREY, MUTED
from ..display.show import Panel, Show
from ..display.specs import Layout, Trace
from ..display.text import number
from .compare import Comparison
from .verdict import caveats, verdict

YOURS, ROLE, PANEL = "your iterates", "yours", "difference"
TERMS = {
    YOURS: "The rows of your own table, drawn over the reference.",
    "your difference": "The largest difference between your row and the reference at this step.",
    "allowed": "What the digits that you typed can explain: half a unit in the last place, plus "
    "10⁻⁶ for the solver.",
    "agrees": "A step of yours at which every coordinate is within what is allowed. One that is "
    "over a hundred times closer is drawn at the foot.",
    "differs": "A step of yours at which some coordinate is further off than is allowed.",
    "drifts": "A step after rounding has parted your run from the reference. It is no test.",
}
_SMALLEST_DRAWN = 0.01  # of the least that is allowed


def guided(guide: Guide, comparing: bool) -> Guide:
    """A page's guide with these terms, and while `comparing` with this question."""
    guide = replace(guide, terms={**guide.terms, **TERMS})
    if not comparing:
        return guide
    question = "Does your own program take the same steps as the reference?"
    return replace(guide, question=question, suggestion="Step through, and watch the brown marks.")


def crosses(columns: charts.Columns, name: str = YOURS, size: float = 10) -> Trace:
    """In three dimensions they are squares: Plotly's cross there needs a font that many lack."""
    symbol = "square" if len(columns) == 3 else "x"
    return charts.dots(columns, BROWN, name, size, symbol, role=ROLE)


def trail(points: Floats) -> list[Trace]:
    """The student's `points` so far. They have a row a frame, of NaN where the table has none."""
    return [
        charts.line(charts.so_far(points), BROWN, width=1, dash="dot", role=ROLE),
        crosses(charts.so_far(points), size=7),
        crosses(charts.current(points), "", 11),
    ]


def overlaid(
    show: Show, found: Comparison, steps: Integers, marks: Mapping[str, Sequence[Trace]], spare: str
) -> Show:
    """`show`, whose frames are at these `steps`, with the verdict and opened where it points.

    `marks` are added to the panels that they name. The differences replace the `spare` panel.
    """
    panels = {
        name: replace(panel, data=_with_marks(marks.get(name, ()), panel.data))
        if panel.data
        else panel
        for name, panel in show.panels.items()
        if name != spare
    }
    gaps = found.at(steps, found.gaps.max(axis=1))
    shown = found.steps[-1] if found.first_step is None else found.first_step
    return replace(
        show,
        start=max(int(np.searchsorted(steps, shown, side="right")) - 1, 0),
        story=f"{YOURS} {found.first_step} {len(found.steps)}",
        panels=panels | {PANEL: difference_panel(found, steps)},
        areas=[" ".join(PANEL if n == spare else n for n in row.split()) for row in show.areas],
        sentence=verdict(found),
        readouts={
            **dict(list(show.readouts.items())[:3]),
            "your difference": each(["–" if np.isnan(gap) else number(gap, 2) for gap in gaps]),
        },
        notes=[*show.notes, *caveats(found)],
    )


def _with_marks(marks: Sequence[Trace], data: Sequence[Trace]) -> list[Trace]:
    """The marks are drawn last but named first, since a long key is cut short."""
    keyed = [mark for mark in marks if mark.get("showlegend")]
    return [*keyed, *data, *(mark | {"showlegend": False} for mark in marks)]


def difference_panel(found: Comparison, steps: Integers) -> Panel:
    """At each step, the coordinate that is furthest off for what it is allowed."""
    worst = np.arange(len(found.steps)), (found.gaps / found.allowed).argmax(axis=1)
    allowed = found.allowed[worst]
    gaps = np.maximum(found.gaps[worst], _SMALLEST_DRAWN * allowed.min())
    size = 7 if len(gaps) < 60 else 4
    parted = (MUTED, "drifts") if found.excused else (ALERT, "differs")
    kinds = (~found.differs, BROWN, "agrees", "circle"), (found.differs, *parted, "square")
    data = [charts.line([found.steps, allowed], GREY, "allowed", 1.5, "dash", role="allowed")]
    data += [
        charts.dots([found.steps[rows], gaps[rows]], colour, name, size, symbol, role=ROLE)
        for rows, colour, name, symbol in kinds
        if rows.any()
    ]
    powers = np.log10([gaps, allowed])
    low, high = np.floor(powers.min() - 0.3), np.ceil(powers.max() + 0.3)
    layout: Layout = {
        "xaxis": charts.axis("step", charts.padded([0, found.steps[-1]]), zeroline=False),
        "yaxis": charts.axis("", 10 ** np.array([low, high]), log=True, exponentformat="power")
        | {"dtick": float(np.ceil((high - low) / 4))},
        "shapes": [charts.cursor(steps)],
    }
    if found.steps[-1] < 6:
        layout["xaxis"]["dtick"] = 1
    return Panel("How far off yours are", data, layout, tab="Difference")
