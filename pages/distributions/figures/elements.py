"""Charts of the elements: their weights and marginals, exact, rounded or sampled."""

from collections.abc import Sequence

import numpy as np

from maxent_core.arrays import Floats, Integers

from ...common.display import charts
from ...common.display.motion import each, upto
from ...common.display.palette import GREY, INK, PATH, PROXIMAL, RELAXED, SERIES, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Axis, Layout
from ...common.display.text import counted, exponential, number
from ...common.families.bars import elements_axis
from ..compute import DIGITS, Rounded, Sampled

_MOST_NUMBERED_BARS = 9
_MOST_LINES = 40
_FLOOR = 1e-16


def _decades(values: Floats) -> Axis:
    low, high = 10 ** np.array(charts.padded(np.log10([values.min() / 2, values.max() * 2])))
    return charts.axis("", [low, high], log=True, dtick=max(1, np.log10(high / low) // 4))


def weights_panel(labels: Sequence[str], log_weights: Floats, element: str = "element") -> Panel:
    """γ, or λ = ln γ where the weights differ too much for one chart."""
    wide = np.ptp(log_weights) > 7 or abs(log_weights).max() > 7
    heights = log_weights if wide else np.exp(log_weights)
    columns, marker = [np.arange(len(labels)), heights], {"color": PROXIMAL}
    bars = charts.trace(columns, role="weight bars", type="bar", marker=marker, hoverinfo="y")
    if len(labels) <= _MOST_NUMBERED_BARS:
        bars["text"] = [number(height, 3) for height in heights.round(9)]
        bars["textposition"] = "outside"
    low, high = charts.padded(np.append(heights, 0), 0.25)
    span = [low if heights.min() < 0 else 0, high]
    layout: Layout = {"xaxis": elements_axis(labels), "yaxis": charts.axis("", span)}
    title = f"Each {element}'s {'log-weight λ = ln γ' if wide else 'weight γ'}"
    return Panel(title, [bars], layout, tab="Weights")


def digits_panel(labels: Sequence[str], run: Rounded, target: Floats) -> Panel:
    tables = [
        [["", "γ", "marginal", "target"]]
        + [
            [label, exponential(weight, digits), f"{marginal:.5f}", f"{abs(wanted):.5f}"]
            for label, weight, marginal, wanted in zip(labels, *row, target, strict=True)
        ]
        for digits, *row in zip(DIGITS, run.log_weights, run.marginals, strict=True)
    ]
    titles = [f"Weights to {counted(digits, 'digit')}" for digits in DIGITS]
    return Panel(each(titles), rows=each(tables), tab="Weights")


def rounding_panel(run: Rounded) -> Panel:
    data, shown = [], np.maximum([run.errors, run.divergences], _FLOOR)
    for heights, colour, name, role in (
        (shown[0], PATH, "largest error", "rounding error"),
        (shown[1], RELAXED, "KL divergence", "rounding divergence"),
    ):
        points = np.column_stack([DIGITS, heights])
        data.append(charts.line(points.T, colour, name, role=role))
        data.append(charts.dots(charts.current(points), colour, size=11, role=role))
    layout: Layout = {"xaxis": charts.axis("digits kept", dtick=1), "yaxis": _decades(shown)}
    return Panel("What rounding costs", data, layout, tab="Cost")


def probabilities_panel(run: Rounded, whole: bool) -> Panel:
    """Members from the likeliest down: the `whole` family, or some of it."""
    ranks, size = np.arange(len(run.exact)), 9 if len(run.exact) <= 20 else 5
    exact, rounded = np.log10(run.exact), np.log10(run.probabilities).round(3)
    data = [
        charts.dots([ranks, each(rounded)], PROXIMAL, "rounded weights", size, role="rounded"),
        charts.line([ranks, exact], TARGET, "exact weights", 2, role="exact"),
    ]
    low, high = charts.padded(np.append(rounded, exact), 0.1)
    ticks = np.linspace(low, high, 7)[1::2]
    texts = [number(10**tick, 2 if high - low > 0.3 else 3) for tick in ticks]
    layout: Layout = {
        "xaxis": charts.axis("likeliest to rarest", showticklabels=False, showgrid=False),
        "yaxis": charts.axis("", [low, high], tickvals=ticks, ticktext=texts),
    }
    title = "Every probability" if whole else f"{len(ranks)} of the probabilities"
    return Panel(title, data, layout, tab="Probabilities")


def _samples_axis(sizes: Integers) -> Axis:
    ticks = 10 ** np.arange(6)
    texts = [f"{tick:,}" for tick in ticks]
    return charts.axis("samples", [0.9, 1.2 * sizes[-1]], log=True, tickvals=ticks, ticktext=texts)


def frequencies_panel(
    labels: Sequence[str], run: Sampled, target: Floats, element: str = "element"
) -> Panel:
    """A few elements get a colour and a key entry each. Many share one."""
    shown, few = labels[:_MOST_LINES], len(labels) <= len(SERIES)
    levels = np.array([[(0.9, y), (1.2 * run.sizes[-1], y)] for y in target[: len(shown)]])
    data = []
    for e, label in enumerate(shown):
        columns = [upto(run.sizes), upto(run.frequencies[:, e].round(4))]
        if few:
            data.append(charts.line(columns, SERIES[e], label[:12], 2.2, role=f"element {e + 1}"))
        else:
            name = "" if e else f"frequency of one {element}"
            data.append(charts.line(columns, PATH, name, 1.2, role="element 1"))
    data.append(charts.line(charts.segments(levels), GREY, "targets θ", 1.2, "dash", role="levels"))
    part = f" ({len(shown)} of {len(labels)})" if len(shown) < len(labels) else ""
    yaxis = charts.axis("", [-0.04, 1.04], dtick=0.5)
    layout: Layout = {"xaxis": _samples_axis(run.sizes), "yaxis": yaxis}
    return Panel(f"How often each {element} came up{part}", data, layout, tab="Frequencies")


def sampling_error_panel(run: Sampled) -> Panel:
    errors, expected = shown = np.maximum([run.errors, run.standard_errors], 1e-4)
    data = [
        charts.line(
            [run.sizes, expected], GREY, "standard error", 2, "dash", role="standard error"
        ),
        charts.line([upto(run.sizes), upto(errors)], INK, "largest error", role="sampling error"),
    ]
    layout: Layout = {"xaxis": _samples_axis(run.sizes), "yaxis": _decades(shown)}
    return Panel("The error falls like 1/√n", data, layout, tab="Error")
