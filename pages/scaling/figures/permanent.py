"""The permanent between its bounds, and Gurvits' proof of the lower one."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from maxent_core.arrays import Floats, Integers
from maxent_core.scaling.gurvits import ChainLink

from ...common.display import charts
from ...common.display.motion import each, upto
from ...common.display.palette import GREY, INK, PATH, RELAXED, SKY, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Layout, Shape
from ...common.display.text import counted, number
from ..compute import Proof
from ..text import from_log, indexed, term

_MOST_TERMS = 12
_MOST_LABELLED_CAPACITIES = 6
_LONGEST_LABEL = 7
# What can become of a term: role, key entry and colour.
_FATES = (
    ("permanent term", "the permanent's term", TARGET),
    ("kept terms", "still there", SKY),
    ("dropped terms", "drops out", GREY),
)


def bounds_panel(upper: float, exact: float | None, lower: Mapping[str, float]) -> Panel:
    """The logarithms of the capacity, the permanent and its lower bounds, on one scale."""
    lower = dict(sorted(lower.items(), key=lambda item: -round(item[1], 9)))
    logs = {"capacity": upper, **({} if exact is None else {"permanent": exact}), **lower}
    shares = {name: math.exp(log - upper) for name, log in logs.items()}
    span = np.exp(charts.padded([math.log(min(*shares.values(), 0.9)), 0], 0.14))
    # A bound's line covers the values that it allows.
    looks = {
        "capacity": ("capacity", PATH, "triangle-left", span[0]),
        "permanent": ("permanent", TARGET, "star", None),
    }
    data = []
    for place, (name, share) in enumerate(shares.items()):
        role, colour, symbol, end = looks.get(name, ("bounds", RELAXED, "triangle-right", span[1]))
        if end is not None:
            data.append(charts.line([[share, end], [place, place]], colour, width=2, role=role))
        mark = charts.dots([[share], [place]], colour, size=19, symbol=symbol, role=role)
        mark |= {"mode": "markers+text", "textfont": {"size": 16}, "cliponaxis": False}
        data.append(mark | {"text": [from_log(logs[name], 5)], "textposition": "top center"})
    band: Shape = {"type": "rect", "x0": shares[next(iter(lower))], "x1": 1, "y0": 0, "y1": 1}
    band |= {"yref": "paper", "fillcolor": TARGET, "opacity": 0.1, "line": {"width": 0}}
    names: dict[str, Any] = {"tickvals": list(range(len(logs))), "ticktext": list(logs)}
    layout: Layout = {
        "xaxis": charts.axis("share of the capacity", span, log=True, **_log_ticks(span)),
        "yaxis": charts.axis(
            span=[len(logs) - 0.6, -0.7],
            showgrid=False,
            tickfont={"size": 15, "color": INK},
            **names,
        ),
        "shapes": [band],
    }
    return Panel("The permanent between its bounds", data, layout, tab="Bounds")


def _log_ticks(span: Floats) -> dict[str, Any]:
    """Plotly would label a short logarithmic axis with bare digits."""
    decades = math.ceil(-math.log10(span[0]))
    ticks = [10.0**-k for k in range(0, decades, math.ceil(decades / 5))]
    ticks += [tick * part for tick in ticks for part in (0.2, 0.5) if decades <= 2]
    return {"tickvals": ticks, "ticktext": [number(tick).removeprefix("1×") for tick in ticks]}


def chain_panel(proof: Proof) -> Panel:
    """Each capacity, from qₙ down to the permanent, above the least that the lemma allows."""
    logs, at = proof.log_capacities, proof.reached
    places, shares = np.arange(len(logs)), np.exp(logs - logs[0])
    floors = np.column_stack([places, np.append(np.nan, shares[:-1] * proof.factors)])
    guarantees = np.exp(proof.log_guarantees - logs[0])
    points = charts.so_far(np.column_stack([places, shares]), at)
    span = np.exp(charts.padded([math.log(min(guarantees[-1], 0.45)), 0], 0.16))
    marks = charts.dots(points, PATH, size=10, role="capacity")
    texts = [from_log(log) for log in logs]
    # Longer numbers would run into each other, and the readouts have them too.
    if len(texts) <= _MOST_LABELLED_CAPACITIES and max(map(len, texts)) <= _LONGEST_LABEL:
        marks |= {"mode": "markers+text", "textposition": "top right", "cliponaxis": False}
        marks["text"] = upto(texts, at)
    data = [
        charts.line([places, guarantees], GREY, "worst case", 1.5, "dot", role="worst case"),
        charts.line(points, PATH, "capacity", role="capacity"),
        marks,
        charts.rings(charts.so_far(floors, at), RELAXED, "least after one step", 14, role="least"),
    ]
    names = [*(indexed("q", k) for k in places[:0:-1].tolist()), "permanent"]
    layout: Layout = {
        "xaxis": charts.axis(span=charts.padded(places, 0.12), tickvals=places, ticktext=names),
        "yaxis": charts.axis("share of the first capacity", span, log=True, **_log_ticks(span)),
    }
    return Panel("The capacity falls, but never far", data, layout, tab="Capacity")


def terms_panel(proof: Proof) -> Panel:
    """The polynomial in hand, a bar for each term, coloured by what has become of it."""
    steps = [(proof.chain[0], 0), *((link, stage) for link in proof.chain[:-1] for stage in (1, 2))]
    titles, labels, lengths, fates = zip(*(_terms(*step) for step in steps), strict=True)
    data = []
    for fate, (role, name, colour) in enumerate(_FATES):
        rows = [np.flatnonzero(now == fate) for now in fates]
        bars = each([now[chosen] for now, chosen in zip(lengths, rows, strict=True)])
        style = {"type": "bar", "orientation": "h", "width": 0.7, "marker": {"color": colour}}
        data.append(charts.trace([bars, each(rows)], name, role, **style))
    down = charts.axis(
        span=each([[max(len(now), 4) - 0.4, -0.6] for now in labels]),
        showgrid=False,
        tickvals=each([list(range(len(now))) for now in labels]),
        ticktext=each(labels),
        ticklabelstandoff=6,
        tickfont={"size": 14, "color": INK},
    )
    sizes = charts.axis("size of the coefficient", [0, 1.02], showticklabels=False, showgrid=False)
    layout: Layout = {"xaxis": sizes, "yaxis": down, "barmode": "overlay"}
    return Panel(each(titles), data, layout, tab="Terms")


def _terms(link: ChainLink, stage: int) -> tuple[str, list[str], Floats, Integers]:
    """The title, and the terms' labels, bars and fates: at first (stage 0), once differentiated
    in the last variable (1), and once that is set to zero (2)."""
    degrees, logs = link.exponents[:, -1], link.log_coefficients
    is_permanent = (link.exponents == 1).all(axis=1)
    by_size = np.lexsort((-logs, ~is_permanent))
    # Of a long polynomial, show some terms with each of the three fates.
    groups = [by_size[has[by_size]] for has in (degrees == 1, degrees > 1, degrees == 0)]
    most = None if len(degrees) <= _MOST_TERMS else _MOST_TERMS // 3
    shown = np.concatenate([group[:most] for group in groups])
    dropped = (np.zeros_like(is_permanent), degrees == 0, degrees != 1)[stage]
    labels = []
    for k in shown.tolist():
        labels.append(term(logs[k], link.exponents[k]))
        if stage and dropped[k]:
            labels[-1] += " → 0"
        elif stage:
            lowered = np.append(link.exponents[k, :-1], degrees[k] - 1)
            labels[-1] += f" → {term(logs[k] + math.log(degrees[k]), lowered)}"
    q, x = indexed("q", link.variables), indexed("x", link.variables)
    title = (
        f"The polynomial {q}",
        f"Differentiate {q} in {x}",
        f"Differentiate {q} in {x}, then set {x} = 0",
    )[stage]
    if len(shown) < len(degrees):
        title += f" ({len(shown)} of {counted(len(degrees), 'term')})"
    fates = np.where(is_permanent, 0, np.where(dropped, 2, 1))[shown]
    return title, labels, np.exp(logs[shown] - logs[shown].max()).round(4), fates
