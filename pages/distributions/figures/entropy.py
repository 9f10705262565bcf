"""Why the fit is the best: other distributions with its marginals, and the dual."""

import numpy as np

from ...common.display import charts
from ...common.display.motion import each
from ...common.display.palette import ALERT, GREY, PATH, PROXIMAL, RELAXED, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Annotation, Axis, Layout
from ...common.display.text import number
from ..compute import SHARES, Meeting, Rivals


def entropies_panel(rivals: Rivals, maximum: float) -> Panel:
    """The maximum, the mixture's entropy at each step, and each rival's."""
    count = len(rivals.entropies)
    names = ["maximum", "shown now", *(f"rival {k + 1}" for k in range(count))]
    rows = np.maximum([[maximum, now, *rivals.entropies] for now in rivals.mixture_entropies], 0)
    bars = charts.trace(
        [each(rows), names],
        role="entropy bars",
        type="bar",
        marker={"color": [TARGET, PATH, *[GREY] * count]},
        orientation="h",
        text=each([list(map(number, row)) for row in rows.round(9)]),
        textposition="outside",
        constraintext="none",
    )
    layout: Layout = {
        "xaxis": charts.axis("", [0, 1.25 * maximum or 1], visible=False),
        "yaxis": charts.axis(type="category", autorange="reversed", ticksuffix=" ", dtick=1),
    }
    return Panel("Entropy: how spread out the chances are", [bars], layout, tab="Entropy")


def _way_axis() -> Axis:
    return charts.axis("share of the way to the optimum", [-0.03, 1.04], tickformat=".0%")


def meeting_panel(run: Meeting) -> Panel:
    best = run.duals[[-1, -1]]
    data = [charts.line([[0, 1], best], TARGET, "maximum entropy", 1.5, "dash", role="optimum")]
    notes: list[Annotation] = []
    for values, colour, role, symbol, side, words in (
        (run.duals, PATH, "dual", "g(λ)", "bottom", "any weights give a ceiling"),
        (run.primals, RELAXED, "primal", "H(q)", "top", "any q with the marginals gives a floor"),
    ):
        points = np.column_stack([SHARES, values])
        data.append(charts.line(points.T, colour, f"{role} {symbol}", 3, role=role))
        data.append(charts.dots(charts.current(points), colour, size=13, role=role))
        notes.append(
            {
                "text": words,
                "name": role,
                "x": 0,
                "y": values[0],
                "xanchor": "left",
                "yanchor": side,
                "yshift": 6 if side == "bottom" else -6,
                "showarrow": False,
                "font": {"color": colour, "size": 14},
            }
        )
    layout: Layout = {
        "xaxis": _way_axis(),
        "yaxis": charts.axis("entropy", charts.padded(np.round([run.duals, run.primals], 6), 0.18)),
        "shapes": [charts.cursor(SHARES)],
        "annotations": notes,
    }
    return Panel("The maximum entropy is caught between two values", data, layout, tab="Bounds")


def divergence_panel(run: Meeting) -> Panel:
    data = [
        charts.line([SHARES, run.to_optimum], ALERT, "KL(p ‖ p*)", 2, "dot", role="reverse kl"),
        charts.line([SHARES, run.gaps], PATH, "g(λ) − g(λ*)", 3, role="dual gap"),
        charts.rings([SHARES, run.from_optimum], PROXIMAL, "KL(p* ‖ p)", role="forward kl"),
    ]
    top = max(run.gaps.max(), min(run.to_optimum.max(), 3 * run.gaps.max()), 1e-6)
    layout: Layout = {
        "xaxis": _way_axis(),
        "yaxis": charts.axis("", charts.padded([0, top])),
        "shapes": [charts.cursor(SHARES)],
    }
    return Panel("The ceiling's excess is a KL divergence", data, layout, tab="Divergence")
