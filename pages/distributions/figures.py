"""The charts of a fitted distribution."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from maxent_core.arrays import Floats

from ..common.display import charts
from ..common.display.motion import each, upto
from ..common.display.palette import ALERT, GREY, INK, PATH, PROXIMAL, RELAXED, SERIES, TARGET
from ..common.display.show import Panel, Spec
from ..common.display.text import literal, number

_MOST_NUMBERED_BARS = 9
_MOST_NAMED_BARS = 16
_MOST_LINES = 40
_FLOOR = 1e-16


def _bars(columns: Sequence[Any], colour: Any, name: str = "", **style: Any) -> Spec:
    return charts.trace(columns, name, type="bar", marker={"color": colour}, **style)


def _elements_axis(labels: Sequence[str]) -> Spec:
    if len(labels) > _MOST_NAMED_BARS:
        return charts.axis(f"{len(labels)} elements", showticklabels=False, showgrid=False)
    names = [literal(label if len(label) <= 9 else label[:8] + "…") for label in labels]
    return charts.axis(tickvals=np.arange(len(labels)), ticktext=names, showgrid=False)


def weights_panel(labels: Sequence[str], log_weights: Floats) -> Panel:
    """γ, or λ = ln γ where the weights differ too much for one chart."""
    wide = np.ptp(log_weights) > 7 or abs(log_weights).max() > 7
    heights = log_weights if wide else np.exp(log_weights)
    texts = [number(height, 3) for height in heights.round(9)]
    bars = _bars([np.arange(len(labels)), heights], PROXIMAL, hoverinfo="y")
    if len(labels) <= _MOST_NUMBERED_BARS:
        bars |= {"text": texts, "textposition": "outside", "constraintext": "none"}
    low, high = charts.padded(np.append(heights, 0), 0.2)
    span = [low if heights.min() < 0 else 0, high]
    layout = {"xaxis": _elements_axis(labels), "yaxis": charts.axis("", span)}
    return Panel("Log-weights λ = ln γ" if wide else "Weights γ", [bars], layout)


def marginals_panel(title: str, labels: Sequence[str], marginals: Floats, target: Floats) -> Panel:
    """Bars of one vector of marginals, or of one a step, with the targets as lines across them."""
    places = np.arange(len(labels))
    heights = each(marginals.round(4)) if marginals.ndim > 1 else marginals
    ticks = np.stack([np.column_stack([places + side, target]) for side in (-0.46, 0.46)], axis=1)
    data = [
        _bars([places, heights], PATH, "marginals", hoverinfo="y", width=0.62),
        charts.line(charts.segments(ticks), TARGET, "targets θ", 3),
    ]
    layout = {"xaxis": _elements_axis(labels), "yaxis": charts.axis("", [0, 1.04], dtick=0.5)}
    return Panel(title, data, layout)


def _decades(values: Floats) -> Spec:
    low, high = values.min() / 3, values.max() * 3
    return charts.axis("", [low, high], log=True, dtick=max(1, np.log10(high / low) // 4))


def rounding_panel(digits: Any, misses: Floats, divergences: Floats) -> Panel:
    data, shown = [], np.maximum([misses, divergences], _FLOOR)
    for heights, colour, name in zip(
        shown, (PATH, RELAXED), ("largest miss of a target", "KL divergence"), strict=True
    ):
        data.append(charts.line([digits, heights], colour, name))
        data.append(
            charts.dots(charts.current(np.column_stack([digits, heights])), colour, size=11)
        )
    layout = {"xaxis": charts.axis("digits kept", dtick=1), "yaxis": _decades(shown)}
    return Panel("What rounding costs", data, layout)


def probabilities_panel(title: str, exact: Floats, rounded: Floats) -> Panel:
    """Members from the likeliest down. `rounded` has one row a step."""
    ranks, size = np.arange(len(exact)), 9 if len(exact) <= 20 else 5
    data = [
        charts.dots([ranks, each(np.log10(rounded).round(3))], PROXIMAL, "rounded weights", size),
        charts.line([ranks, np.log10(exact)], TARGET, "exact weights", 2),
    ]
    low, high = charts.padded(np.log10(np.append(rounded, exact)), 0.1)
    ticks = np.linspace(low, high, 7)[1::2]
    texts = [number(10**tick, 2 if high - low > 0.3 else 3) for tick in ticks]
    layout = {
        "xaxis": charts.axis("likeliest to rarest", showticklabels=False, showgrid=False),
        "yaxis": charts.axis("", [low, high], tickvals=ticks, ticktext=texts),
    }
    return Panel(title, data, layout)


def _samples_axis(sizes: Any) -> Spec:
    ticks = 10 ** np.arange(6)
    texts = [f"{tick:,}" for tick in ticks]
    return charts.axis("samples", [0.9, 1.2 * sizes[-1]], log=True, tickvals=ticks, ticktext=texts)


def frequencies_panel(
    labels: Sequence[str], sizes: Any, frequencies: Floats, target: Floats
) -> Panel:
    few, data = len(labels) <= len(SERIES), []
    for e, label in enumerate(labels[:_MOST_LINES]):
        colour, ends = SERIES[e] if few else PATH, [0.9, 1.2 * sizes[-1]]
        data.append(charts.line([ends, target[[e, e]]], colour if few else GREY, "", 1, "dash"))
        columns = [upto(sizes), upto(frequencies[:, e].round(4))]
        data.append(charts.line(columns, colour, label[:12] * few, 2.2 if few else 1.2))
    part = f" ({_MOST_LINES} of {len(labels)})" * (len(labels) > _MOST_LINES)
    layout = {"xaxis": _samples_axis(sizes), "yaxis": charts.axis("", [-0.04, 1.04], dtick=0.5)}
    return Panel(f"Frequencies, and their targets dashed{part}", data, layout)


def sampling_error_panel(sizes: Any, misses: Floats, deviations: Floats) -> Panel:
    misses, deviations = np.maximum([misses, deviations], 1e-4)
    data = [
        charts.line([sizes, deviations], GREY, "standard error", 2, "dash"),
        charts.line([upto(sizes), upto(misses)], INK, "largest miss"),
    ]
    layout = {"xaxis": _samples_axis(sizes), "yaxis": _decades(np.append(misses, deviations))}
    return Panel("The miss falls like 1/√n", data, layout)


def entropies_panel(rivals: Floats, mixtures: Floats, best: float) -> Panel:
    """The entropy of each rival, of the mixture at each step, and the maximum."""
    names = ["maximum entropy", "mixture above", *(f"rival {k + 1}" for k in range(len(rivals)))]
    lengths = [[best, mixture, *rivals] for mixture in mixtures]
    bars = _bars(
        [each(lengths), names],
        [TARGET, PATH, *[GREY] * len(rivals)],
        orientation="h",
        text=each([[f"{length:.4f}" for length in row] for row in lengths]),
        textposition="outside",
        constraintext="none",
    )
    layout = {
        "xaxis": charts.axis("", [0, 1.22 * best or 1]),
        "yaxis": {"type": "category", "autorange": "reversed", "ticksuffix": " ", "dtick": 1},
    }
    return Panel("Entropy of distributions with these marginals", [bars], layout)


def _way_axis() -> Spec:
    return charts.axis("share of the way to the optimum", [-0.03, 1.04], tickformat=".0%")


def meeting_panel(shares: Floats, duals: Floats, primals: Floats) -> Panel:
    data = [charts.line([[0, 1], duals[[-1, -1]]], TARGET, "optimum", 1.5, "dash")]
    for values, colour, name in (duals, PATH, "dual g(λ)"), (primals, RELAXED, "primal H(q)"):
        data.append(charts.line([shares, values], colour, name, 3))
        data.append(charts.dots(charts.current(np.column_stack([shares, values])), colour, size=13))
    layout = {
        "xaxis": _way_axis(),
        "yaxis": charts.axis("", charts.padded(np.append(duals, primals).round(6))),
        "shapes": [charts.cursor(shares)],
    }
    return Panel("The dual comes down, the primal goes up", data, layout)


def divergence_panel(shares: Floats, gaps: Floats, forward: Floats, backward: Floats) -> Panel:
    data = [
        charts.line([shares, backward], ALERT, "KL(p ‖ p*)", 2, "dot"),
        charts.line([shares, gaps], PATH, "g(λ) − g(λ*)", 3),
        charts.rings([shares, forward], PROXIMAL, "KL(p* ‖ p)"),
    ]
    span = charts.padded([0, max(gaps.max(), min(backward.max(), 3 * gaps.max()), 1e-6)])
    layout = {"xaxis": _way_axis(), "yaxis": charts.axis("", span)}
    return Panel(
        "The gap in g is a KL divergence", data, layout | {"shapes": [charts.cursor(shares)]}
    )


def growth_panel(title: str, margins: Floats, heights: Floats, colour: str, log: bool) -> Panel:
    """`heights` against the margin η, which falls to the right."""
    points = np.column_stack([margins, heights])
    data = [
        charts.line(points.T, colour, width=3),
        charts.dots(charts.current(points), colour, size=13),
    ]
    span = [max(1, 2 * margins[0]), margins.min() / 2]
    layout = {
        "xaxis": charts.axis(
            "margin η", span, log=True, dtick=1 + np.log10(span[0] / span[1]) // 7
        ),
        "yaxis": _decades(heights) if log else charts.axis("", [0, 1.1 * heights.max()]),
    }
    return Panel(title, data, layout)
