"""Iterative scaling as it goes: a point projected onto constraints, and the tables' marginals."""

from collections.abc import Callable

import numpy as np

from maxent_core.arrays import Floats
from maxent_core.graphical.states import Scope, strides

from ...common.display import charts, polytope
from ...common.display.motion import each
from ...common.display.palette import GREY, INK, MUTED, PROXIMAL, RELAXED, SKY, TARGET
from ...common.display.show import Panel
from ...common.display.specs import Layout
from ...common.display.text import literal
from ...common.models.drawn import as_variable, has_many_states
from ..compute.projections import Projections

_MOST_BARS = 14
Label = Callable[[Scope], str]


def _undecided(run: Projections, node: int) -> bool:
    """Whether the rules leave the node's watched state open."""
    return bool(1e-9 < run.solution.start[run.column(node)] < 1 - 1e-9)


def _first_edge(run: Projections) -> Scope:
    pairs = (scope for scope in run.solution.entropy.model.scopes if len(scope) == 2)
    return max(pairs, key=lambda pair: sum(_undecided(run, end) for end in pair))


def _short(name: str) -> str:
    return name if len(name) <= 7 else f"{name[:6]}…"


def _whitening(run: Projections, edge: Scope) -> Floats:
    """The map after which squared length is twice the relative entropy, near the solution.

    Each disagreement varies in two tables, and the two covary in one: the edge's.
    """
    model, moments = run.solution.entropy.model, run.solution.moments[0]
    first, second = (moments[run.column(end)] for end in edge)
    both = model.table(edge, moments)[run.watched[list(edge)] @ strides(model.shape(edge))]
    covariance = np.full((2, 2), both - first * second)
    np.fill_diagonal(covariance, [2 * p * (1 - p) + 1e-3 for p in (first, second)])
    variances, axes = np.linalg.eigh(covariance)
    return axes / np.sqrt(variances) @ axes.T


def constraints_panel(run: Projections, label: Label) -> Panel:
    """The plane of how far one edge's table is from each of its two nodes' own."""
    edge = _first_edge(run)
    ends, whitening = [edge[:1], edge[1:]], _whitening(run, edge)
    shared = [run.copies(end)[edge] for end in ends]
    own = [run.copies(end)[end] for end in ends]
    points = (run.marginals[:, shared] - run.marginals[:, own]) @ whitening
    reach = abs(points).max() or 1.0
    points = (points / reach).round(5)
    data, extent = [], [points, np.array([[-0.25, -0.25], [0.25, 0.25]])]
    for end, along, colour in zip(ends, whitening[::-1], (RELAXED, SKY), strict=True):
        line = np.outer((-9, 9), along / np.linalg.norm(along))
        name = f"table {_short(label(edge))} agrees with {_short(label(end))}"
        if run.solution.entropy.model.shape(end) != (2,):
            name += f" on state {run.watched[end[0]]}"
        data.append(charts.line(line.T, colour, name, 3.5, role="constraints"))
    latest = np.stack([np.vstack([points[:1], points[:-1]]).T, points.T], axis=2)
    data += [
        charts.line(charts.so_far(points), MUTED, width=1.5, role="projections"),
        charts.dots([[0], [0]], TARGET, "solution", 13, role="solution"),
        charts.dots(charts.so_far(points), MUTED, size=6, role="projections"),
        charts.line(list(map(each, latest)), PROXIMAL, width=3.5, role="projections"),
        charts.dots(charts.current(points), PROXIMAL, "now", 12, role="projections"),
        charts.labels(points[:1].T, ["start"], role="projections"),
    ]
    layout = polytope.space(["", ""], np.vstack(extent), equal=True)
    layout["xaxis"]["visible"] = layout["yaxis"]["visible"] = False
    whole = len(run.solution.entropy.model.features) == 3
    title = "Onto one constraint after another"
    return Panel(title, data, layout, "exact" if whole else "shadow", tab="Projections")


def tables_panel(run: Projections, label: Label) -> Panel:
    """For each node, a bar for each table that holds it: the chance that it gives the node."""
    model, edge = run.solution.entropy.model, _first_edge(run)
    nodes = list(dict.fromkeys([*edge, *range(len(model.variables))]))
    nodes.sort(key=lambda node: not _undecided(run, node))
    many = has_many_states(model)
    groups: dict[int, list[tuple[Scope, int]]] = {}
    for node in nodes[:_MOST_BARS]:
        copies = list(run.copies((node,)).items())[:_MOST_BARS]
        if sum(map(len, groups.values())) + len(copies) <= _MOST_BARS:
            groups[node] = copies
    bars = [(node, *copy) for node, copies in groups.items() for copy in copies]
    rank = {node: k for k, node in enumerate(groups)}
    xs = np.array([k + rank[node] for k, (node, _, _) in enumerate(bars)])
    heights = run.marginals[:, [slot for _, _, slot in bars]].round(5)
    fresh = np.array([[(node,) in sets for node, _, _ in bars] for sets in run.sets])
    spans = np.array([xs[[bar[0] == node for bar in bars]][[0, -1]] for node in groups])
    final = run.solution.moments[0, list(map(run.column, groups))]
    levels = np.stack([np.add(spans, (-0.55, 0.55)), np.column_stack([final, final])], axis=2)
    before = each(np.where(fresh, np.roll(heights, 1, axis=0), np.nan))
    data = []
    for shown, colour, name in (~fresh, GREY, ""), (fresh, PROXIMAL, "just made to agree"):
        columns = [xs, each(np.where(shown, heights, np.nan))]
        data.append(charts.trace(columns, name, "tables", type="bar", marker={"color": colour}))
    data.append(charts.rings([xs, before], INK, "a step ago", 8, role="tables"))
    data.append(charts.line(charts.segments(levels), TARGET, "solution", 2, role="solution"))
    titles = {node: literal(_short(label((node,)))) for node in groups}
    headings = [
        f"{as_variable(t)} = {run.watched[v]}" if many else f"node {t}" for v, t in titles.items()
    ]
    tops = [spans.mean(axis=1), np.full(len(groups), 1.07)]
    data.append(charts.trace(tops, role="tables", mode="text", text=headings))
    names = [literal(_short(label(table))) for _, table, _ in bars]
    layout: Layout = {
        "xaxis": charts.axis(
            "table", [-0.8, xs[-1] + 0.8], tickvals=xs, ticktext=names, showgrid=False
        ),
        "yaxis": charts.axis("", [0, 1.14], dtick=0.5),
        "barmode": "overlay",
    }
    part = f" ({len(groups)} of {len(nodes):,})" if len(groups) < len(nodes) else ""
    event = "of one state of a node" if many else "that a node is 1"
    return Panel(f"Each table's chance {event}{part}", data, layout, tab="Tables")
