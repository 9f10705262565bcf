"""What the weights give: their marginals in the polytope and in a table, and a chain's estimate."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from maxent_core.arrays import Booleans, Floats

from ...common.display import charts
from ...common.display.motion import each
from ...common.display.palette import ALERT, PATH, PROXIMAL, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Layout, Text
from ...common.display.text import exponential, literal, number
from ...common.families.drawn import Drawn
from ...common.families.picture import place, polytope_panel
from .marks import newton_iterates

_MOST_ROWS = 30


def marginals_panel(
    drawn: Drawn,
    target: Floats,
    marginals: Floats,
    newton: Floats | None = None,
    naive: Floats | None = None,
) -> Panel:
    """`marginals` has a row a frame, `newton` a row a step of Newton's. `naive` is for γ = θ."""
    points = place(drawn, marginals)
    more = charts.with_role(
        "guess marginals",
        charts.dots(charts.so_far(points), PATH, size=4, opacity=0.4),
        charts.dots(charts.current(points), PATH, "marginals of the guess", 10),
    )
    if newton is not None:
        more += newton_iterates(place(drawn, newton))
    if naive is not None:
        point = place(drawn, naive)[:, None]
        more.append(charts.dots(point, ALERT, "marginals of γ = θ", 10, "x", role="naive"))
    return polytope_panel(drawn, target, more, corners_title(drawn))


def corners_title(drawn: Drawn) -> str:
    return f"Marginals: each corner is one {drawn.family.noun.split()[-1]}"


def weights_panel(
    labels: Sequence[str],
    log_weights: Floats,
    marginals: Floats,
    target: Floats,
    expected: Floats | None = None,
) -> Panel:
    """`expected` are the log-weights θ/α of a path's point."""

    def log_weight(value: float) -> str:
        """Four decimals however large, since it is the differences of λ that count."""
        return number(round(value, 4), 5 + int(math.log10(max(abs(value), 1))))

    def probability(value: float) -> str:
        return f"{abs(value):.4f}"

    def moving(values: Floats, written: Callable[[float], str]) -> list[Text]:
        return [each(list(map(written, column))) for column in values.T[:_MOST_ROWS]]

    columns: dict[str, Sequence[Text]] = {"": labels, "λ": moving(log_weights, log_weight)}
    if expected is None:
        columns["weight γ"] = moving(log_weights, exponential)
    else:
        columns["θ/α"] = list(map(log_weight, expected))
    columns |= {"marginal": moving(marginals, probability), "target": [*map(probability, target)]}
    title = "The weights"
    if len(labels) > _MOST_ROWS:
        title += f" ({_MOST_ROWS} of {len(labels)}; the CSV file has all)"
    return Panel(title, rows=[list(columns), *zip(*columns.values(), strict=False)], tab="Table")


def walk_panel(drawn: Drawn, target: Floats, states: Booleans, estimates: Floats) -> Panel:
    """A chain hops between corners, and its average settles inside. A hole has no corner."""
    perfect = 2 * states.sum(axis=1, keepdims=True) == len(drawn.drawing.nodes)
    corners, averages = (
        np.where(perfect, place(drawn, states.astype(float)), np.nan),
        place(drawn, estimates),
    )
    more = [
        charts.rings(charts.current(corners), PATH, "the chain", 18, role="chain"),
        charts.line(charts.so_far(averages), PROXIMAL, width=1, opacity=0.5, role="estimate"),
        charts.dots(charts.current(averages), PROXIMAL, "its average", 10, role="estimate"),
    ]
    return polytope_panel(drawn, target, more, corners_title(drawn))


def estimates_panel(labels: Sequence[str], exact: Floats, estimates: Floats) -> Panel:
    rows = np.arange(len(labels))
    ends = np.stack([0 * estimates, estimates, np.nan * estimates], axis=2).round(3)
    bars = [each(ends.reshape(len(ends), -1)), rows.repeat(3)]
    data = [
        charts.line(bars, PROXIMAL, "its average", 10, role="estimate"),
        charts.dots([exact, rows], TARGET, "exact", 11, role="target"),
    ]
    names = [literal(label) for label in labels]
    layout: Layout = {
        "xaxis": charts.axis("share of the time", [0, 1.03]),
        "yaxis": charts.axis("", [len(rows) - 0.5, -0.5], tickvals=rows, ticktext=names),
    }
    return Panel("How often the chain uses each edge", data, layout, tab="Edges")
