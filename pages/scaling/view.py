"""Matrix scaling, and what it says about the permanent."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.errors import check_limit
from maxent_core.scaling.gurvits import PermanentBounds
from maxent_core.scaling.permanent import MAX_SIDE
from maxent_core.scaling.support import Obstacle

from ..common.display.palette import PATH, TARGET
from ..common.display.show import Panel, Show
from ..common.display.text import counted, number, told_apart
from ..common.display.view import View
from ..common.models.graphs import assignment
from ..common.models.matrix import DrawnMatrix, drawing_of, matrix_of, parse_entries
from ..common.models.opening import options_of
from ..common.scene.drawing import File
from ..common.scene.scene import Action, Scene, setting
from . import figures
from .descent import descent
from .figures import from_log
from .heatmap import difference_panel, entries_panel, shares_panel
from .proof import proof

_MOST_ROWS_FOR_PERMANENT = 22
_PREAMBLE = """from decimal import Decimal

import numpy as np

import maxent_core as mx


def from_log(log):  # A float could overflow.
    return f"{Decimal(log).exp():.6g}"


"""
_IN_PYTHON = {
    "capacity": "bounds.log_capacity",
    "permanent": "log_permanent",
    "n!/nⁿ · cap": "bounds.log_van_der_waerden",
    "sparse bound": "bounds.log_sparse",
    "Schrijver": "bounds.log_schrijver",
}


class ScalingScene(Scene, frozen=True, tag="scaling"):
    mode = "matrix"

    picture: Annotated[
        Literal["descent", "sandwich", "proof", "marginals"],
        setting(
            "View",
            labels={
                "descent": "Sinkhorn and Newton",
                "sandwich": "Permanent",
                "proof": "Gurvits' proof",
                "marginals": "Matchings",
            },
        ),
    ] = "descent"
    steps: Annotated[int, setting("Steps at most", ge=1, le=200, step=10)] = 50
    sparse: Annotated[
        bool,
        setting("Use degrees", "A variable of degree d below k costs only G(d), not G(k)."),
    ] = False


def show(scene: ScalingScene) -> Show:
    matrix = matrix_of(scene.drawing)
    entries, (height, width) = matrix.entries, matrix.entries.shape
    if not height or height != width:
        return _not_square(height, width)
    code = f"{_PREAMBLE}{assignment('matrix', entries.tolist())}\n\n"
    try:
        best = mx.scale_matrix(entries)
    except mx.NoMatchingError as error:
        return _unmatched(matrix, error.obstacle, code)
    bounds = mx.permanent_bounds(entries)
    exact = mx.log_permanent(entries) if height <= _MOST_ROWS_FOR_PERMANENT else None
    if scene.picture == "descent":
        shown = descent(matrix, best, scene.steps)
    elif scene.picture == "sandwich":
        shown = _sandwich(matrix, best, bounds, exact)
    elif scene.picture == "proof":
        paint = matrix.paint([best.scaled], "Shaded by the scaled matrix.", best.obstacle)
        shown = replace(proof(entries, scene.sparse, _entries_panel(matrix, best)), paint=paint)
    else:
        shown = _marginals(matrix, best)
    notes = [_reason(matrix, best.obstacle)] if best.obstacle else []
    if scene.drawing.file:
        notes.append(
            "There are too many entries to draw, so the graph has only each row's largest."
        )
    if not best.converged:
        notes.append(f"The scaling {best.status.value}: the capacity is approximate.")
    return replace(
        shown,
        story=scene.picture,
        notes=[*notes, *shown.notes],
        offers={"prune": "Remove those entries"} if best.obstacle else {},
        facts=_facts(entries, bounds, exact) | {"scaled": best.scaled, **shown.facts},
        table={**shown.table, **_cells(matrix, scaled=best.scaled)},
        code=code + shown.code,
    )


def _reason(matrix: DrawnMatrix, obstacle: Obstacle) -> str:
    """It gives rows and columns by number, which the drawing's names may not follow."""
    in_order = all(
        name == f"{letter}{k}"
        for letter, names in zip("rc", matrix.names, strict=True)
        for k, name in enumerate(names, start=1)
    )
    return obstacle.reason if in_order else f"{obstacle.reason} Numbers count from the top."


def _facts(entries: Floats, bounds: PermanentBounds, exact: float | None) -> dict[str, object]:
    logs = {
        "capacity": bounds.log_capacity,
        "permanent": exact,
        "lower_bound": bounds.log_van_der_waerden,
        "sparse_bound": bounds.log_sparse,
        "schrijver_bound": bounds.log_schrijver,
    }
    with np.errstate(over="ignore"):
        plain = {name: None if log is None else float(np.exp(log)) for name, log in logs.items()}
        sums = np.append(entries.sum(axis=0), entries.sum(axis=1))
    return {
        **plain,
        **{f"log_{name}": log for name, log in logs.items()},
        "size": len(entries),
        "uniform_permanent": float(np.prod(np.arange(1, len(entries) + 1) / len(entries))),
        "line_sum_error": float(abs(sums - 1).max()),
    }


def _not_square(height: int, width: int) -> Show:
    if not height + width:
        return Show(notes=["Click on the left for a row and on the right for a column."])
    more = counted(abs(height - width), "column" if height > width else "row")
    size = f"{counted(height, 'row')} and {counted(width, 'column')}"
    side = "right" if height > width else "left"
    return Show(notes=[f"The matrix has {size}, but a square is needed. Add {more} on the {side}."])


def _unmatched(matrix: DrawnMatrix, obstacle: Obstacle, code: str) -> Show:
    rows, columns = counted(len(obstacle.rows), "row"), counted(len(obstacle.columns), "column")
    why = (
        f"The {rows} marked would hold a total of {len(obstacle.rows)}. All of it lies in "
        f"{columns}, where there is room for only {len(obstacle.columns)}."
        if len(obstacle.columns)
        else "A row of zeros sums to 0 however it is scaled, and never to 1."
    )
    return Show(
        panels={
            "matrix": entries_panel(matrix.entries, matrix.names, obstacle),
            "count": Panel("Why scaling must fail", message=why),
        },
        areas=["matrix count"],
        columns=(3, 2),
        sentence="Every term of the permanent has a zero in it. That stays so at least until a "
        "marked row has an entry in a column that is not marked.",
        readouts={"capacity": "0", "permanent": "0"},
        notes=[_reason(matrix, obstacle)],
        paint=matrix.paint([], "Marked: rows with too few columns.", obstacle),
        facts=_facts(matrix.entries, mx.permanent_bounds(matrix.entries), -np.inf),
        table=_cells(matrix),
        formula=r"\operatorname{per} A > 0 \iff |N(S)| \ge |S| \ \text{ for all } S",
        key="Hall's theorem · *S* a set of rows · *N(S)* the columns where they are positive",
        code=f"""{code}try:
    mx.scale_matrix(matrix)
except mx.NoMatchingError as error:
    print(error)
""",
    )


def _entries_panel(matrix: DrawnMatrix, best: mx.Scaling) -> Panel:
    return entries_panel(matrix.entries, matrix.names, best.obstacle)


def _scaled_panel(matrix: DrawnMatrix, best: mx.Scaling) -> Panel:
    title = "The limit of scaling, B" if best.obstacle else "The scaled matrix B"
    return shares_panel(title, [best.scaled], matrix.names, PATH)


def _sandwich_sentence(
    best: mx.Scaling, bounds: PermanentBounds, exact: float | None
) -> tuple[str, dict[str, float]]:
    """The sentence, and the logarithms of the lower bounds that it speaks of."""
    upper, size = bounds.log_capacity, len(best.scaled)
    lower = {"n!/nⁿ · cap": bounds.log_van_der_waerden}
    between = f"between {from_log(bounds.log_van_der_waerden)} and {from_log(upper)}"
    sentence = f"Scaling alone puts the permanent {between}."
    if not bounds.converged:
        sentence = f"The permanent is at most {from_log(upper)}. The lower bounds are not proved."
    if exact is not None:
        sentence += f" It is {from_log(exact, 6)}"
        uniform = size > 1 and abs(size * best.scaled - 1).max() < 1e-9
        sentence += ", and meets the lower bound: B is uniform." if uniform else "."
    if bounds.log_sparse > bounds.log_van_der_waerden + 1e-9:
        lower["sparse bound"] = bounds.log_sparse
        sentence += f" The zeros raise the lower bound to {from_log(bounds.log_sparse)}."
    if bounds.log_schrijver is not None and bounds.log_schrijver > bounds.log_van_der_waerden - 5:
        lower["Schrijver"] = bounds.log_schrijver
        gain = math.exp(min(bounds.log_schrijver - bounds.log_van_der_waerden, 700))
        verdict = f"{number(gain, 3)} times n!/nⁿ · cap"
        if gain < 1:
            verdict = "which overtakes n!/nⁿ · cap only on larger graphs"
        sentence += (
            f" From the degree {bounds.degree} alone, Schrijver's bound is "
            f"{from_log(bounds.log_schrijver)}, {verdict}."
        )
    return sentence, lower


def _sandwich(
    matrix: DrawnMatrix, best: mx.Scaling, bounds: PermanentBounds, exact: float | None
) -> Show:
    upper = bounds.log_capacity
    sentence, lower = _sandwich_sentence(best, bounds, exact)
    logs = {"capacity": upper, **({} if exact is None else {"permanent": exact}), **lower}
    too_large = f"Above {_MOST_ROWS_FOR_PERMANENT} rows the permanent itself is not computed here."
    return Show(
        panels={
            "matrix": _entries_panel(matrix, best),
            "scaled": _scaled_panel(matrix, best),
            "sandwich": figures.sandwich_panel(upper, exact, lower),
        },
        areas=["matrix sandwich", "scaled sandwich"],
        columns=(2, 3),
        sentence=sentence,
        readouts={name: from_log(log, 6) for name, log in logs.items()},
        notes=[too_large] if exact is None else [],
        paint=matrix.paint([best.scaled], "Shaded by the scaled matrix.", best.obstacle),
        formula=r"\tfrac{n!}{n^n} \operatorname{cap} A \le \operatorname{per} A "
        r"\le \operatorname{cap} A",
        key=r"Sparse: $\prod_k G(\min(k, c_k)) \operatorname{cap} A$, "
        r"with $c_k$ entries in line *k* · "
        r"Schrijver, degree *d*: $(d\,G(d))^n$ · $G(k) = (1 - 1/k)^{k-1}$",
        table={"quantity": list(logs), "logarithm": list(logs.values())},
        code="bounds = mx.permanent_bounds(matrix)\n"
        + ("" if exact is None else "log_permanent = mx.log_permanent(matrix)\n")
        + "".join(f"print({name!r}, from_log({_IN_PYTHON[name]}))\n" for name in logs),
    )


def _marginals(matrix: DrawnMatrix, best: mx.Scaling) -> Show:
    entries, (rows, columns) = matrix.entries, matrix.names
    check_limit("Rows for the matchings' marginals", len(rows), MAX_SIDE, "Use a smaller matrix.")
    cells = np.nonzero(entries)
    family = mx.PerfectMatchings([(i, len(rows) + j) for i, j in np.transpose(cells).tolist()])
    marginals = np.zeros_like(entries)
    marginals[cells] = family.marginals(np.log(entries[cells]))
    change = marginals - best.scaled
    i, j = np.unravel_index(abs(change).round(9).argmax(), change.shape)
    largest = abs(change[i, j])
    verdict = "Here they agree to within 10⁻⁸."
    if largest > 1e-8:
        chance, share = told_apart(marginals[i, j], best.scaled[i, j], 3)
        verdict = f"They differ most at ({rows[i]}, {columns[j]}): {chance} against {share}."
    return Show(
        panels={
            "scaled": _scaled_panel(matrix, best),
            "marginals": shares_panel(
                "The matchings' marginals P", [marginals], matrix.names, TARGET
            ),
            "matrix": _entries_panel(matrix, best),
            "difference": difference_panel("P − B", change, matrix.names),
        },
        areas=["scaled marginals", "matrix difference"],
        columns=(1, 1),
        sentence="In B the rows choose independently, and each column is taken once only on "
        f"average. In P every column is taken exactly once. {verdict}",
        readouts={"largest difference": number(round(largest, 8), 3)},
        paint=matrix.paint([marginals], "Shaded by the matchings' marginals.", best.obstacle),
        formula=r"P_{ij} = a_{ij} \operatorname{per} A_{\setminus ij} \,/ \operatorname{per} A",
        key="*P* is the chance of each edge when a perfect matching is drawn in proportion to the "
        "product of its entries: the max-entropy distribution with those marginals.",
        facts={"marginals": marginals, "largest_difference": largest},
        table=_cells(matrix, scaled=best.scaled, marginal=marginals),
        code="""scaling = mx.scale_matrix(matrix)
rows, columns = np.nonzero(matrix)
family = mx.PerfectMatchings([(f"r{i}", f"c{j}") for i, j in zip(rows, columns)])
marginals = np.zeros_like(scaling.scaled)
marginals[rows, columns] = family.marginals(np.log(np.array(matrix)[rows, columns]))
print("scaled matrix B:", scaling.scaled, "marginals P:", marginals, sep="\\n")
""",
    )


def _cells(matrix: DrawnMatrix, **more: Floats) -> dict[str, object]:
    rows, columns = matrix.names
    return {
        "row": [name for name in rows for _ in columns],
        "column": columns * len(rows),
        **{name: values.ravel() for name, values in {"entry": matrix.entries, **more}.items()},
    }


def act(scene: ScalingScene, action: Action) -> Scene:
    entries = matrix_of(scene.drawing).entries
    obstacle = mx.scale_matrix(entries).obstacle
    if action.name != "prune" or not obstacle:
        return scene
    return scene.replace(drawing=drawing_of(entries * ~obstacle.vanishing, scene.drawing))


def load(scene: ScalingScene, files: Sequence[File]) -> tuple[Scene, str]:
    if len(files) > 1:
        raise mx.InputError("Open one matrix at a time.")
    entries = parse_entries(files[0].text, **options_of(files[0]))
    remark = f"Read {counted(len(entries), 'row')} and {counted(entries.shape[1], 'column')}."
    return scene.replace(drawing=drawing_of(entries, name=files[0].name)), remark


VIEW = View(ScalingScene, show, load, "A matrix as text, CSV or Excel", act)
