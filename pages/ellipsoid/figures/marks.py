"""The marks that several of the page's pictures share."""

from maxent_core.arrays import Floats

from ...common.display import charts
from ...common.display.palette import INK, PATH, TARGET
from ...common.display.specs import Trace

LION = "lion: g ≤ τ"


def guess(points: Floats) -> Trace:
    return charts.dots(charts.current(points), PATH, "guess z", 11, role="guess")


def optimum(point: Floats) -> Trace:
    return charts.dots(point[:, None], TARGET, "answer λ*", 12, "diamond", role="optimum")


def newton_iterates(points: Floats) -> list[Trace]:
    line, rings = charts.line(points.T, INK, width=1.2), charts.rings(points.T, INK, "Newton", 8)
    return charts.with_role("newton", line, rings)
