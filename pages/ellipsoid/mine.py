"""The student's own centres over the search, and what they need to compute them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.display import charts
from ..common.display.exercise import MARKED_STEPS, Exercise
from ..common.display.motion import each
from ..common.display.show import Show
from ..common.iterates.of_fit import FARTHEST, compare_with_fit, firm_centres, repeatable
from ..common.iterates.overlay import crosses, overlaid, trail
from ..common.iterates.table import Columns
from ..common.models.graphs import assignment
from .figures.dual import planes_of
from .run import Run

_ROWS_IN_FORM = 200
_RANDOM = "This oracle's counts are random, so no other program takes the same steps."
_TASK = """**Write the ellipsoid method** for
$g(\\lambda) = \\ln Z(\\lambda) - \\lambda\\cdot\\theta$,
and give its centre $\\lambda$ after each cut. Step 0 is $\\lambda = 0$.

Work with $\\lambda = Bz$, where the $d$ = {dimension} orthonormal columns of $B$ span the
directions that change the distribution. Start at $z = 0$ and $A = R^2 I$. With
$h = B^{{\\mathsf T}}(\\text{{marginals}} - \\theta)$ and $b = Ah/\\sqrt{{h\\cdot Ah}}$, a {update}

Any such $B$ gives the same $\\lambda$. Your $\\lambda$ may differ in the other directions."""
_CENTRAL = r"""**central cut** is

$z \leftarrow z - \frac{b}{d+1}$,
$A \leftarrow \frac{d^2}{d^2-1}(A - \frac{2}{d+1}bb^{\mathsf T})$."""
_DEEP = r"""**deep cut** has depth $a = (g(\lambda) - \tau)/\sqrt{h\cdot Ah}$, and is

$z \leftarrow z - \frac{1+da}{d+1}b$,
$A \leftarrow \frac{d^2(1-a^2)}{d^2-1}(A - \frac{2(1+da)}{(d+1)(1+a)}bb^{\mathsf T})$."""


def with_mine(
    show: Show,
    run: Run,
    mine: Any,
    names: Sequence[str],
    place: Callable[[Floats], Floats] | None = None,
    deep: bool | None = None,
) -> Show:
    """`names` are the elements'. `place` takes rows of marginals into the polytope's panel."""
    if not run.dimension:
        raise mx.InputError("There is one member only, so there are no steps to compare.")
    found = compare_with_fit(run.fit, mine, names, deep)
    steps = run.column("index").astype(int)
    points = found.at(steps) @ run.fit.basis
    values, marginals = _evaluated(run, points)
    if run.dimension == 1:
        dual = trail(np.column_stack([points, values]))
    else:
        planes, origin = planes_of(run)
        seen = np.einsum("fij,fj->fi", planes, points - origin)
        # Beyond three dimensions each frame has its own plane, in which no trail would hold.
        dual = trail(seen) if run.dimension <= 3 else [crosses(charts.current(seen))]
    marks = {
        "dual": dual,
        "polytope": [crosses(charts.current(place(marginals)), "")] if place else [],
    }
    shown = overlaid(show, found, steps, marks, spare="bounds")
    # The page's own counter names the cut that is about to be made, which is one more.
    shown = replace(shown, counter=each([f"step {k:,} of {steps[-1]:,}" for k in steps]))
    if found.first and not repeatable(run.fit):
        return replace(shown, notes=[*shown.notes, f"{_RANDOM} Choose the exact oracle."])
    return shown


def _evaluated(run: Run, points: Floats) -> tuple[Floats, Floats]:
    """g and the marginals at each point, or NaN where there is none to ask about."""
    problem, rows = run.newton.problem, points @ run.fit.basis.T
    values, marginals = np.full(len(rows), np.nan), np.full(rows.shape, np.nan)
    for k in np.flatnonzero((abs(rows) < FARTHEST).all(axis=1)):
        log_partition, marginals[k] = problem.counter.log_partition_and_marginals(rows[k])
        values[k] = log_partition - rows[k] @ problem.target
    return values, marginals


def exercise(run: Run, names: Sequence[str], deep: bool) -> Exercise:
    fit, face = run.fit, run.newton.problem.face
    task = [_TASK.format(dimension=run.dimension, update=_DEEP if deep else _CENTRAL)]
    if deep and fit.level is None:
        task.append("$\\tau$ is the least $g$ so far, this centre's included.")
    if run.dimension == 1:
        task.append(
            "With $d = 1$ this is bisection, and $A$ becomes $A(1-a)^2/4$, "
            "where a central cut has $a = 0$."
        )
    if face:
        task.append("The targets are on the boundary, so $Z$ sums over the members of their face.")
    if not repeatable(fit):
        task.append(f"**{_RANDOM}** Choose the exact oracle.")
    givens = [
        assignment("coordinates", list(names)),
        assignment("theta", fit.target.round(14).tolist()),  # as typed, before the hull's rounding
        f"R = {float(fit.radius or 0)!r}",
        f"d = {run.dimension}",
        *([f"tau = {fit.level!r}"] if deep and fit.level is not None else []),
        assignment("B", fit.basis.tolist()),
    ]
    steps = list(range(min(fit.iterations, _ROWS_IN_FORM) + 1))
    form = {"step": steps, **dict.fromkeys(Columns("λ", names).headings, ())}
    return Exercise(
        task=" ".join(task),
        givens="\n".join(givens),
        symbol="λ",
        names=names,
        form=form,
        reference=firm_centres(fit, deep, MARKED_STEPS).tolist(),
        basis=fit.basis.tolist(),
    )
