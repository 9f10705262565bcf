"""The pictures of a race between schedules. Each schedule keeps its colour in all of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from maxent_core.arrays import Floats, Integers

from ...common.display import charts, palette
from ...common.display.motion import each
from ...common.display.palette import FAINT, INK, PAPER, PATH
from ...common.display.show import Panel
from ...common.display.specs import Annotation, Layout, Trace
from ...common.display.text import literal, number
from ...common.models.backdrop import Backdrop
from ..compute.race import Course, Race, Run
from .axes import log_axis, step_axis

# Blue and purple are the picture's own, and black is a stall's.
_COLOURS = [palette.SHADES[n][0] for n in ("proximal", "sky", "target", "alert", "muted", "olive")]
_LONGEST_NAME = 24
_FLAG_POLE = 29  # pixels
_FLAG_LEAN = np.radians(125)  # Backward, since a path ends at the edge of its picture.


@dataclass(frozen=True)
class _Lane:
    number: int
    run: Run
    colour: str
    at: Integers

    @property
    def role(self) -> str:
        return f"schedule {self.number}"

    @property
    def name(self) -> str:
        """Short enough for a chart."""
        label = self.run.entry.label
        return label if len(label) <= _LONGEST_NAME else f"{label[:20].rstrip()}…"

    @property
    def key_entry(self) -> str:
        """The number tells apart two names that are cut alike."""
        return self.name if self.name == self.run.entry.label else f"{self.number}: {self.name}"

    def marks(self, columns: charts.Columns, size: float) -> Trace:
        """Rings for the proximal method, and dots for regularization."""
        mark = charts.rings if self.run.entry.proximal else charts.dots
        return mark(columns, self.colour, size=size, role=self.role)


def _lanes(race: Race) -> list[_Lane]:
    return [_Lane(k + 1, run, _COLOURS[k], race.at(run)) for k, run in enumerate(race.runs)]


def _stalls(columns: charts.Columns, name: str = "") -> Trace:
    return charts.dots(columns, INK, name, 10, "square", role="stall")


def path_panel(backdrop: Backdrop, race: Race, course: Course) -> Panel:
    """The path, with one numbered flag where each schedule is now."""
    points = backdrop.space.of(course.curve.moments_from_start)
    data, flags = [charts.line(points.T, PATH, "path η(α)", role="curve")], []
    stalled = np.isin(course.curve.alphas_from_start, [run.entry.stall or 0 for run in race.runs])
    if stalled.any():
        data.append(_stalls(points[stalled].T, "a stall"))
    for lane in _lanes(race):
        iterates = backdrop.space.of(lane.run.path.moments_from_start).round(5)
        data.append(lane.marks(charts.current(iterates, lane.at), 13))
        flags.append(_flag(lane, iterates, points[-1] - points[0]))
    if course.moves:
        data.append(charts.labels(points[:1].T, ["start"], PATH, role="curve"))
    panel = backdrop.panel("The path", data, points)
    if points.shape[1] == 2:
        # Long poles go first, to pass beneath the nearer flags.
        panel.layout["annotations"] = [*panel.layout.get("annotations", ()), *flags[::-1]]
    return replace(panel, tab="Path")


def _flag(lane: _Lane, iterates: Floats, heading: Floats) -> Annotation:
    """Flags stand on alternate sides of the path, further and further out, so that none hides."""
    side = np.angle(complex(*heading[:2])) + _FLAG_LEAN * (-1) ** (lane.number + 1)
    length = _FLAG_POLE * ((lane.number + 1) // 2)
    return {
        "name": lane.role,
        "text": f" {lane.number} ",
        "x": each(iterates[:, 0], lane.at),
        "y": each(iterates[:, 1], lane.at),
        "ax": round(length * np.cos(side)),
        "ay": round(-length * np.sin(side)),
        "showarrow": True,
        "arrowcolor": lane.colour,
        "arrowwidth": 1.5,
        "standoff": 6,
        "bgcolor": lane.colour,
        "font": {"color": PAPER, "size": 14},
    }


def progress_panel(race: Race, course: Course) -> Panel:
    """A bar for each schedule, with a mark beneath it for each of its steps."""
    lanes, data, notes = _lanes(race), [], []
    tracks = charts.segments(np.array([[(0, row), (1, row)] for row in range(len(lanes))]))
    data.append(charts.line(tracks, FAINT, width=12, role="tracks"))
    for row, lane in enumerate(lanes):
        alphas, stall = lane.run.path.alphas_from_start, lane.run.entry.stall
        shares = course.progress(alphas).round(4)
        reached = each(np.outer(shares, (0, 1)), lane.at)
        steps = np.column_stack([shares, np.full(len(shares), row + 0.2)])
        data.append(charts.line([reached, [row, row]], lane.colour, width=12, role=lane.role))
        data.append(lane.marks(charts.so_far(steps, lane.at), 6))
        name = _above(row, 0, "left", lane.role)
        name["text"] = f"<b>{lane.number}</b>  {literal(lane.name)}"
        now = _above(row, 1, "right", lane.role)
        now["text"] = each([f"α = {number(alpha, 3)}" for alpha in alphas], lane.at)
        notes += [name, now]
        if stall:
            x = float(course.progress(stall))
            data.append(_stalls([[x], [row]]))
            if x < 0.9:
                place = _above(row, x, "left", "stall")
                notes.append(place | {"text": "stalls", "xshift": 9, "yshift": 0})
    room = max(0.55, 2 - len(lanes) / 2)  # A few bars are spaced as four would be.
    ticks, texts = np.linspace(0, 1, 5), ["start", "25%", "50%", "75%", "optimum"]
    layout: Layout = {
        "xaxis": charts.axis("", [-0.03, 1.09], tickvals=ticks, ticktext=texts, showgrid=False),
        "yaxis": charts.axis("", [len(lanes) - 1 + room, -room], visible=False),
        "annotations": notes,
    }
    return Panel("Progress along the path, a mark for each step", data, layout, tab="Progress")


def _above(row: int, x: float, anchor: str, role: str) -> Annotation:
    return {
        "name": role,
        "x": x,
        "y": row,
        "xanchor": anchor,
        "yshift": 17,
        "showarrow": False,
        "font": {"size": 14},
    }


def _runner(lane: _Lane, points: Floats, name: str = "") -> list[Trace]:
    """A faint whole line, its part so far, and the current point."""
    points = np.char.mod("%.5g", points).astype(float)
    width = 3.9 - 0.3 * lane.number  # Later ones are thinner, so that lines which coincide show.
    return charts.with_role(
        lane.role,
        charts.line(points.T, lane.colour, width=1.2, opacity=0.4),
        charts.line(charts.so_far(points, lane.at), lane.colour, name, width),
        charts.dots(charts.current(points, lane.at), lane.colour),
    )


def alphas_panel(race: Race) -> Panel:
    return _sequences_panel("As temperatures α", race, [run.path.alphas for run in race.runs])


def betas_panel(race: Race) -> Panel:
    betas = [run.entry.schedule.betas for run in race.runs]
    return _sequences_panel("As proximal weights β", race, betas)


def _sequences_panel(title: str, race: Race, sequences: Sequence[Floats | None]) -> Panel:
    known = [(lane, v) for lane, v in zip(_lanes(race), sequences, strict=True) if v is not None]
    if not known:
        no_twin = "α does not decrease, so there is no proximal twin."
        return Panel(title, message=no_twin, tab=title[-1])
    data = []
    for lane, values in known:
        data += _runner(lane, np.column_stack([np.arange(len(values) + 1), [np.nan, *values]]))
    heights = np.concatenate([values for _, values in known])
    layout: Layout = {"xaxis": step_axis(race.steps - 1), "yaxis": log_axis(heights)}
    return Panel(title, data, layout, tab=title[-1])


def gaps_panel(race: Race, goal: float, unit: str = "") -> Panel:
    """Each schedule's gap against its work in `unit`s, or else against its steps."""
    costs = [run.work if unit else np.arange(len(run.gaps)) for run in race.runs]
    gaps = [np.maximum(run.gaps, goal / 1e9) for run in race.runs]
    last = max(1, *(cost[-1] for cost in costs))
    data = [charts.line([[0, last], [goal, goal]], INK, width=1.5, dash="dash", role="goal")]
    for lane, cost, gap in zip(_lanes(race), costs, gaps, strict=True):
        data += _runner(lane, np.column_stack([cost, gap]), lane.key_entry)
    label = _above(0, 0, "left", "goal") | {"text": "goal", "y": np.log10(goal), "yshift": -11}
    layout: Layout = {
        "xaxis": step_axis(last, f"{unit}s so far" if unit else "step k"),
        "yaxis": log_axis(np.maximum(np.append(np.concatenate(gaps), goal), goal / 1e3)),
        "annotations": [label],
    }
    against = "work" if unit else "steps"
    return Panel(f"Gap to the optimum, against {against}", data, layout, tab=against.capitalize())
