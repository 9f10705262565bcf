"""Pictures of two descents on one function, and of the bounds on a permanent."""

import math
from collections.abc import Mapping

import numpy as np

from maxent_core import Scaling
from maxent_core.arrays import Floats

from ..common.display import charts
from ..common.display.motion import Positions
from ..common.display.palette import GREY, INK, PATH, PROXIMAL, RELAXED, TARGET
from ..common.display.show import Panel, Spec
from ..common.display.text import number

METHOD_COLOURS = {"Sinkhorn": PATH, "Newton": PROXIMAL}


def from_log(log: float, digits: int = 4) -> str:
    """exp(log), which may lie far outside the range of a float."""
    if abs(log) < 700 or math.isinf(log):
        return number(math.exp(log), digits)
    power = math.floor(log / math.log(10) + 10.0**-digits / 50)
    mantissa = number(math.exp(log - power * math.log(10)), digits)
    return f"{mantissa}×10{superscript(power)}"


def superscript(value: int) -> str:
    return str(value).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def subscript(value: int) -> str:
    return str(value).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def clock(run: Scaling, steps: int) -> list[int]:
    """A run that has finished waits at its last step."""
    return [min(step, len(run.steps) - 1) for step in range(steps)]


def _trail(points: Floats, method: str, at: Positions, keyed: bool) -> list[Spec]:
    colour = METHOD_COLOURS[method]
    mark = charts.rings if method == "Newton" else charts.dots
    return [
        charts.line(charts.so_far(points, at), colour, method * keyed, 2),
        mark(charts.so_far(points, at), colour, size=9 if method == "Newton" else 5),
        mark(charts.current(points, at), colour, size=13 if method == "Newton" else 10),
    ]


def gaps_panel(runs: Mapping[str, Scaling], log_capacity: float, steps: int) -> Panel:
    title, floor = "Height above the infimum, f(y) − ln cap", 1e-14 * max(100, abs(log_capacity))
    top = runs["Newton"].steps[0].value - log_capacity
    if top < 10 * floor:
        return Panel(title, message="f is at its infimum from the start: there is no descent.")
    data = []
    for method, run in runs.items():
        gaps = np.maximum([step.value - log_capacity for step in run.steps], floor / 1e4)
        points = np.column_stack([np.arange(0.0, len(gaps)), gaps])
        data += _trail(points, method, clock(run, steps), keyed=True)
    decades = math.ceil(math.log10(top / floor) / 5)
    layout = {
        "xaxis": charts.axis("step", charts.padded([0, max(steps - 1, 4)], 0.03)),
        "yaxis": charts.axis(span=[floor, top * 8], log=True, dtick=decades),
    }
    return Panel(title, data, layout)


def landscape_panel(runs: Mapping[str, Scaling], best: Scaling, steps: int) -> Panel:
    """f is constant along (1, …, 1), so up to three columns it is a function on a plane."""
    paths = {m: np.array([s.log_column_factors for s in run.steps]) for m, run in runs.items()}
    size, slow = len(best.scaled), paths["Sinkhorn"]
    goal = slow[-1] if best.obstacle else best.log_column_factors
    if size <= 3:
        reading = np.eye(size)[:2] - (size == 3) * np.eye(size)[-1]
        basis, titles = np.eye(size)[:2], ["y₁ − y₃", "y₂ − y₃"] if size == 3 else ["y₁", "y₂"]
        goal = goal - goal.mean()
    else:  # The plane through the start and the goal in which Sinkhorn's path bends most.
        frame = np.linalg.qr(np.column_stack([np.ones(size), goal, np.eye(size)]))[0].T
        bend = np.linalg.svd(slow @ frame[2:].T, full_matrices=False)[2][0] @ frame[2:]
        reading = basis = np.array([frame[1] * (np.sign(frame[1] @ goal) or 1), bend])
        titles = ["toward the optimum", "across"]
    flat = {method: path @ reading.T for method, path in paths.items()}
    seen = np.vstack(
        [flat["Sinkhorn"], flat["Newton"][: 4 if best.obstacle else None], reading @ goal]
    )
    room = np.maximum(0.25 * np.ptp(seen, axis=0), 0.12 * np.ptp(seen, axis=0).max()) + 0.2
    xs, ys = np.linspace(seen.min(axis=0) - room, seen.max(axis=0) + room, 41).T
    values = runs["Sinkhorn"].value_at(np.stack(np.meshgrid(xs, ys), axis=-1) @ basis)
    # The square root spaces the level sets of a bowl evenly.
    heights = np.sqrt(np.maximum(values - best.log_capacity, 0))
    contour = {
        "type": "contour",
        **{"x": xs, "y": ys, "z": (heights / (heights.max() or 1)).round(4)},
        "contours": {"coloring": "none", "start": 0.06, "end": 1, "size": 0.08},
        "line": {"color": GREY, "width": 0.8},
        **{"showscale": False, "showlegend": False, "hoverinfo": "skip"},
    }
    data = [contour]
    for method, run in runs.items():
        data += _trail(flat[method], method, clock(run, steps), keyed=False)
    if not best.obstacle:
        data.insert(1, charts.dots((reading @ goal)[:, None], TARGET, "", 20, "star"))
    layout = {
        name: charts.axis(title, [span[0], span[-1]], showgrid=False)
        for name, title, span in zip(("xaxis", "yaxis"), titles, (xs, ys), strict=True)
    }
    title = "Level sets of f" + ", with the steps' shadows" * (size > 3)
    title += " (no minimum)" if best.obstacle else ""
    return Panel(title, data, layout, kind="exact" if size <= 3 else "slice")


def sandwich_panel(upper: float, exact: float | None, lower: Mapping[str, float]) -> Panel:
    """The logarithms of the capacity, the permanent and its lower bounds, on one scale."""
    marks = [("capacity", upper, PATH, "triangle-left")]
    marks += [("permanent", exact, TARGET, "star")] if exact is not None else []
    for name in sorted(lower, key=lambda name: -round(lower[name], 9)):
        marks.append((name, lower[name], RELAXED, "triangle-right"))
    shares = [math.exp(log - upper) for _, log, _, _ in marks]
    span = np.exp(charts.padded([math.log(min(*shares, 0.9)), 0], 0.14))
    data = []
    for place, ((_, log, colour, symbol), share) in enumerate(zip(marks, shares, strict=True)):
        if symbol != "star":  # A bound's line covers the values that it allows.
            end = span[0] if colour == PATH else span[1]
            data.append(charts.line([[share, end], [place, place]], colour, width=2))
        label: Spec = {"text": [from_log(log, 5)], "textposition": "top center"}
        dot = charts.dots([[share], [place]], colour, size=19, symbol=symbol, **label)
        data.append(dot | {"mode": "markers+text", "textfont": {"size": 16}, "cliponaxis": False})
    band = {"type": "rect", "x0": shares[1 + (exact is not None)], "x1": 1, "y0": 0, "y1": 1}
    band |= {"yref": "paper", "fillcolor": TARGET, "opacity": 0.1, "line": {"width": 0}}
    names: Spec = {"tickvals": list(range(len(marks))), "ticktext": [mark[0] for mark in marks]}
    layout = {
        "xaxis": charts.axis("share of the capacity", span, log=True, **_log_ticks(span)),
        "yaxis": charts.axis(
            span=[len(marks) - 0.6, -0.7],
            showgrid=False,
            tickfont={"size": 15, "color": INK},
            **names,
        ),
        "shapes": [band],
    }
    return Panel("The permanent between its bounds", data, layout)


def _log_ticks(span: Floats) -> Spec:
    """Plotly would label a short logarithmic axis with bare digits."""
    decades = math.ceil(-math.log10(span[0]))
    ticks = [10.0**-k for k in range(0, decades, math.ceil(decades / 5))]
    ticks += [tick * part for tick in ticks for part in (0.2, 0.5) if decades <= 2]
    return {"tickvals": ticks, "ticktext": [number(tick).removeprefix("1×") for tick in ticks]}


def chain_panel(logs: Floats, factors: Floats, at: Positions) -> Panel:
    """Each capacity, from qₙ down, above the least that the one before it allows."""
    places, shares = np.arange(len(logs)), np.exp(logs - logs[0])
    floors = np.column_stack([places, np.append(1, shares[:-1] * factors)])
    product = np.append(1, np.cumprod(factors))
    points = np.column_stack([places, shares])
    span = np.exp(charts.padded([math.log(min(product[-1], 0.45)), 0], 0.1))
    data = [
        charts.line([places, product], GREY, "product of the factors", 1.5, "dot"),
        charts.line(charts.so_far(points, at), PATH, "capacity"),
        charts.dots(charts.so_far(points, at), PATH, size=9),
        charts.rings(charts.so_far(floors, at), RELAXED, "last × factor", 14),
    ]
    names = [f"q{subscript(k)}" for k in places[:0:-1]] + ["per A"]
    layout = {
        "xaxis": charts.axis(span=charts.padded(places, 0.08), tickvals=places, ticktext=names),
        "yaxis": charts.axis("share of cap A", span, log=True, **_log_ticks(span)),
    }
    return Panel("The chain of capacities", data, layout)
