"""The charts of a path: every marginal against α, and how far apart the two methods are."""

from collections.abc import Sequence

import numpy as np

from maxent_core.arrays import Floats

from ..display import charts
from ..display.motion import each, upto
from ..display.palette import ALERT, INK, PATH, PROXIMAL, SKY
from ..display.show import Panel, Spec
from ..display.text import literal

_MOST_NAMED_LINES = 40
_MOST_LABELLED_LINES = 12
_MOST_POINTS = 30_000
_LABEL_GAP = 0.095
ROUNDING = 1e-17


def alpha_axis(alphas: Floats) -> Spec:
    """Time runs to the right, so α falls."""
    return charts.axis("temperature α", [alphas.max(), alphas.min() / 1.15], log=True, dtick=1)


def marginals_panel(
    alphas: Floats,
    moments: Floats,
    names: Sequence[str],
    nodes: int,
    step_alphas: Floats,
    iterates: Floats,
    leaves_at: float | None = None,
) -> Panel:
    """`moments` against `alphas` as lines, and the current one of `iterates` as rings.

    The first `nodes` columns are nodes. `step_alphas` has one entry for each row of `iterates`.
    """
    count = len(names)
    shown = np.unique(np.linspace(0, count - 1, _MOST_POINTS // len(alphas)).astype(int))
    data = []
    for columns, colour, name in (
        (shown[shown >= nodes], SKY, "edges"),
        (shown[shown < nodes], PATH, "nodes"),
    ):
        if not len(columns):
            continue
        lines = np.stack(np.broadcast_arrays(alphas.astype("f4"), moments[:, columns].T), axis=2)
        data.append(
            charts.line(charts.segments(lines).round(12), colour, name, 2.2 if count < 20 else 0.8)
        )
        data[-1]["y"] = data[-1]["y"].round(4)
        if count <= _MOST_NAMED_LINES:
            texts = [literal(names[column]) for column in columns]
            data[-1] |= {"hoverinfo": "text+y", "hovertext": np.repeat(texts, len(alphas) + 1)}
    if count <= _MOST_NAMED_LINES:
        xs = each(np.repeat(step_alphas[:, None], count, axis=1))
        data.append(charts.rings([xs, each(iterates.round(4))], PROXIMAL, "proximal", 9))
    shapes = [charts.cursor(step_alphas)]
    if leaves_at:
        pen = {"color": ALERT, "width": 1.5}
        shapes.append(shapes[0] | {"x0": leaves_at, "x1": leaves_at, "line": pen})
    layout: Spec = {
        "xaxis": alpha_axis(alphas),
        "yaxis": charts.axis("", [-0.06, 1.06], dtick=0.5),
        "shapes": shapes,
    }
    if count <= _MOST_LABELLED_LINES:
        layout["annotations"] = _end_labels(names, moments[-1])
        longest = max(len(label["text"]) for label in layout["annotations"])
        layout["margin"] = {"r": 12 + 7 * min(longest, 14)}
    part = "" if len(shown) == count else f" ({len(shown):,} of {count:,})"
    return Panel(f"Every marginal against α{part}", data, layout)


def _end_labels(names: Sequence[str], ends: Floats) -> list[Spec]:
    """Names beside the lines' ends. Lines that end close together share a label."""
    groups: list[list[int]] = []
    for line in np.argsort(ends.round(2), kind="stable").tolist():
        if groups and ends[line] - ends[groups[-1][0]] < 1.5 * _LABEL_GAP:
            groups[-1].append(line)
        else:
            groups.append([line])
    texts = [" ".join(names[line] for line in group) for group in groups]
    place = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False}
    return [
        {
            "text": literal(text if len(text) <= 14 else text[:12] + "…"),
            "y": ends[group[0]],
            **place,
        }
        for text, group in zip(texts, groups, strict=True)
    ]


def distance_panel(alphas: Floats, step_alphas: Floats, distances: Floats) -> Panel:
    """The measured distance at each step. Step 0 is the shared start."""
    heights = np.append(np.nan, np.maximum(distances[1:], ROUNDING))
    top = max(1e-6, 30 * distances.max())
    return Panel(
        "Distance between the two methods",
        [charts.dots([upto(step_alphas), upto(heights)], INK, size=6)],
        {
            "xaxis": alpha_axis(alphas),
            "yaxis": charts.axis("", [ROUNDING / 8, top], log=True, tick0=-16, dtick=4),
            "shapes": [charts.cursor(step_alphas)],
        },
    )
