"""The target walks to a facet: ‖λ*‖, its bound m/η, and the polar body that proves the bound."""

import numpy as np
from scipy.spatial import ConvexHull

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.display import charts, polytope
from ..common.display.motion import each, mapped
from ..common.display.palette import GREY, INK, PATH, PROXIMAL, RELAXED, TARGET
from ..common.display.show import Panel, Show
from ..common.display.text import number
from ..common.families.ellipsoid_marks import circle
from ..common.families.picture import frame_of, place, polytope_panel
from ..common.models.graphs import assignment
from .figures import growth_panel
from .settings import Fitted

_HALVINGS = 12
_LEAST_MARGIN = 1e-8
_CIRCLE = circle(48).round(4)


def _way(fitted: Fitted) -> tuple[Floats, Floats]:
    """A start inside, and a point of the boundary: the nearest, if the facets are listed."""
    body, start = fitted.family.polytope, fitted.fit.target
    if body.margin(start) < _LEAST_MARGIN:
        return start + fitted.scene.pull * (body.centre - start), start
    if not body.complete:
        return start, body.maximize(start - body.centre)
    polar = body.polar(start)
    furthest = polar[np.linalg.norm(polar, axis=1).argmax()]
    return start, start + body.basis @ furthest / (furthest @ furthest)


def boundary(fitted: Fitted) -> Show:
    drawn, body, size = fitted.drawn, fitted.family.polytope, len(fitted.drawn.labels)
    if not body.dimension:
        raise mx.InputError(
            f"There is only one {fitted.family.noun}, so the polytope is a point with no facet. "
            "Add an edge."
        )
    start, end = _way(fitted)
    points = end + np.outer(0.5 ** np.arange(_HALVINGS + 1), start - end)
    margins = np.array([body.margin(point) for point in points])
    kept = margins >= min(_LEAST_MARGIN, margins[0])
    points, margins = points[kept], margins[kept]
    fits = [mx.max_entropy(fitted.family, point) for point in points]
    solutions = np.array([fit.log_weights for fit in fits])
    norms, bounds = np.linalg.norm(solutions, axis=1), size / margins

    places = place(drawn, points)
    more = [
        charts.line(place(drawn, np.array([start, end])).T, TARGET, width=1.5, dash="dot"),
        charts.dots(charts.current(places), PATH, "θ on its way", 9),
    ]
    if places.shape[1] == 2:
        ball = mapped(_CIRCLE, places, margins[:, None, None] * np.eye(2))
        more.append(charts.line(ball, RELAXED, "ball of radius η", 2))
    notes, at_least = [], "" if body.complete else "at least "
    if not body.complete:
        notes.append("There are too many facets to list, so η is a certified lower bound.")
    if end is fitted.fit.target:
        pull = number(fitted.scene.pull)
        where = "On the boundary λ* is infinite"
        if not fitted.fit.problem.face:
            where = "The target leaves too little room for a walk"
        notes.append(f"{where}. The walk starts {pull} of the way inside.")
    if not all(fit.converged for fit in fits):
        notes.append("Some fits did not reach their tolerance, so their ‖λ*‖ is approximate.")
    return Show(
        steps=len(points),
        start=0,
        story=str(start.round(6).tolist()),  # Another target begins another walk.
        panels={
            "target": polytope_panel(drawn, fitted.fit.target, more, "Drag θ toward a facet"),
            "polar": _polar_panel(fitted, points, margins, solutions),
            "norm": growth_panel("‖λ*‖ grows like ln(1/η)", margins, norms, PROXIMAL, False),
            "bound": growth_panel("Its bound m/η, like 1/η", margins, bounds, RELAXED, True),
        },
        areas=["target polar"] * 5 + ["norm bound"] * 3,
        columns=(1, 1),
        sentence=each(
            [
                f"θ is {at_least}η = {number(margin, 3)} from the boundary, so the polar body lies "
                f"in a ball of radius {number(1 / margin, 3)}. It holds λ*/m, which proves "
                f"‖λ*‖ ≤ {number(bound, 3)}; in fact ‖λ*‖ = {number(norm, 3)}."
                for margin, norm, bound in zip(margins, norms.round(9), bounds, strict=True)
            ]
        ),
        readouts={
            name: each(list(map(number, values)))
            for name, values in {"η": margins, "‖λ*‖": norms.round(9), "m/η": bounds}.items()
        },
        notes=notes,
        paint=fitted.targets.paint(points, numbers=True, legend="θ on its way to the boundary."),
        formula=r"\lambda^*/m \in (P - \theta)^* \subseteq B(0, 1/\eta)",
        key=r"*P* the polytope · η the distance from θ to its boundary · *m* elements · "
        r"$Q^* = \{x : x \cdot y \le 1 \text{ for all } y \in Q\}$",
        facts={"margins": margins, "norms": norms, "bounds": bounds},
        table={"margin": margins, "norm": norms, "bound": bounds}
        | drawn.by_element("target", points),
        code=f"""{assignment("start", start.tolist())}
{assignment("end", end.tolist())}
points = end + np.outer(0.5 ** np.arange({len(points)}), np.subtract(start, end))
fits = [mx.max_entropy(family, point) for point in points]
norms, bounds = [each.norm for each in fits], [each.norm_bound for each in fits]
print("norm and bound:", np.column_stack([norms, bounds]))""",
    )


def _polar_panel(fitted: Fitted, points: Floats, margins: Floats, solutions: Floats) -> Panel:
    body, title = fitted.family.polytope, "The polar body holds λ*/m"
    if not body.complete:
        return Panel(title, message="It has a vertex for each facet: too many to draw.")
    polars = [body.polar(point) @ body.basis.T for point in points]
    frame = frame_of(body.basis)
    if body.dimension > 2:  # The plane of the nearest facet's normal and λ*, if they span one.
        normal = polars[0][np.linalg.norm(polars[0], axis=1).argmax()]
        wishes = np.column_stack([normal, solutions[0] + 1e-6 * frame.sum(axis=1)])
        frame = np.linalg.qr(wishes)[0]
    outlines = []
    for polar in polars:
        corners = polar @ frame
        ring = ConvexHull(corners).vertices if body.dimension > 1 else corners[:, 0].argsort()
        outlines.append(corners[np.append(ring, ring[0])].round(4))
    columns = [each([outline[:, k] for outline in outlines]) for k in range(2)]
    ball = mapped(_CIRCLE, np.zeros((len(points), 2)), np.eye(2) / margins[:, None, None])
    data = [
        polytope.face(columns, None, GREY, 0.25),
        charts.line(columns, GREY, "polar body", 2),
        charts.line(ball, RELAXED, "ball of radius 1/η", 2),
        charts.dots([[0], [0]], INK, size=7, symbol="cross"),
        charts.dots(charts.current(solutions @ frame / body.size), PROXIMAL, "λ*/m"),
    ]
    span = each(np.outer(1.05 / margins, (-1, 1)))
    layout = {
        "xaxis": charts.axis("", span, nticks=5),
        "yaxis": charts.axis("", span, scaleanchor="x", showticklabels=False, showgrid=False),
    }
    return Panel(title, data, layout, "exact" if body.dimension <= 2 else "shadow")
