"""The paths of up to four entropies in one picture."""

from dataclasses import replace

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.graphical.polytope import IMPOSSIBLE, MAX_LP_BLOCK

from ..common.display import charts, polytope
from ..common.display.motion import each
from ..common.display.palette import ALERT, MUTED
from ..common.display.show import Paint, Panel, Show
from ..common.display.text import number
from ..common.models import space as model_space
from ..common.models.answer import assignment_code, assignment_tables, bound_text, ringed
from ..common.models.drawn import cycle_marks, feature_label, model_code, model_of, shaded
from ..common.models.graphs import assignment
from ..common.models.runs import unconverged
from .comparison import MOST_FEATURES_FINELY, Comparison, NoEntropy, compare
from .figures import PENS, against_alpha
from .settings import LABELS, Kind, RelaxationsScene, arguments_of, blocks_of, trees_of
from .text import gap_readouts, sentences, truth_label

_CODE = """
paths = {name: mx.regularized_path(model, e, alphas, start) for name, e in entropies.items()}
found = {name: mx.certify(model, path) for name, path in paths.items()}
for name, path in paths.items():
    print(name, "ends at", path.moments[-1].round(4), found[name])
print("by an exact method:", mx.exact_map(model))
"""


def show_paths(scene: RelaxationsScene) -> Show:
    try:
        it = compare(scene)
    except NoEntropy as error:
        return _refusal(scene, error)
    drawing, model, leaving = scene.drawing, it.model, it.leaving
    moments, found = it.moments[it.followed], it.found[it.followed]
    rows = [
        [
            LABELS[kind],
            bound_text(f),
            *(["0", "proved optimal"] if f.optimal else [number(f.gap, 3), "only bounded"]),
        ]
        for kind, f in it.found.items()
    ]
    return Show(
        steps=len(it.alphas),
        panels={
            "polytope": _polytope_panel(scene, it),
            "chart": _chart(scene, it),
            "verdicts": Panel(
                "What each entropy proves",
                rows=[["Entropy", "Bound", "Gap", "The answer is"], *rows],
            ),
        },
        areas=["polytope chart"] * (14 - len(rows)) + ["polytope verdicts"] * (3 + len(rows)),
        columns=(3, 2),
        sentence=each(sentences(drawing, it)),
        readouts={
            "α": each([*map(number, it.alphas[:-1]), "→ 0"]),
            "score θ·η": each([number(score, 5) for score in it.scores(it.followed)]),
            **gap_readouts([found], it.truth),
        },
        notes=it.notes + unconverged({f"“{LABELS[k]}”": path for k, path in it.paths.items()}),
        offers=_offers(scene, it),
        paint=_paint(scene, it),
        formula=r"\begin{aligned} \eta(\alpha) &= \arg\max\nolimits_{\hat{\mathcal M}}\ "
        r"\theta^{\mathsf T}\eta "
        + (r"+ \alpha \hat H(\eta)" if it.start is None else r"- \alpha \hat D(\eta, \eta_0)")
        + r"\\ \hat H(\eta) &= \textstyle\sum_E w_E H_E(\eta[E]) \end{aligned}",
        key=r"*E* runs over edges, blocks or trees, with weights *w*. $\hat{\mathcal M}$ asks "
        r"only that each $\eta[E]$ be realizable. *y* is the chance that an edge's ends "
        "differ. Drag the green ring to move the start.",
        facts={
            "start": moments[0],
            "end": moments[-1],
            "end_from_uniform": it.plain.moments[-1],
            "ends": {kind: path[-1] for kind, path in it.moments.items()},
            "bounds": {kind: other.upper_bound for kind, other in it.found.items()},
            "upper_bound": found.upper_bound,
            "map_value": it.truth.value,
            "map_is_exact": it.truth.optimal,
            "best_assignment": list(found.assignment.values()),
            "integrality_gap": 0.0 if found.optimal else found.gap,
            "proved": found.optimal,
            "leaves_at": leaving.alpha if leaving else None,
            "barrier_distance": max(
                (abs(gap).max() for k in it.found for gap in it.ties(k).values()), default=0.0
            ),
        },
        table={"alpha": it.alphas}
        | {f"{kind} score": it.scores(kind) for kind in it.found}
        | {
            f"{it.followed} eta({feature_label(drawing, feature)})": column
            for feature, column in zip(model.features, moments.T, strict=True)
        },
        tables=assignment_tables(drawing, found),
        code=_code(scene, it) + assignment_code(drawing, found),
    )


def _refusal(scene: RelaxationsScene, error: NoEntropy) -> Show:
    """Tightening is offered only if its linear program can be had."""
    largest = max(map(len, model_of(scene.drawing).hyperedges))
    if largest > MAX_LP_BLOCK or IMPOSSIBLE in str(error):
        return Show(notes=[str(error)])
    return Show(notes=[str(error)], offers={"tightening": "Tighten, which needs no entropy"})


def _offers(scene: RelaxationsScene, it: Comparison) -> dict[str, str]:
    offers = {}
    if not it.found[it.followed].optimal:
        closed = "block" in it.found and it.found["block"].optimal
        offers = (
            {"follow blocks": "Follow the blocks"} if closed else {"tighten": "Tighten one step"}
        )
    if scene.start:
        offers["no start"] = "Reset the start"
    return offers


def _paint(scene: RelaxationsScene, it: Comparison) -> Paint:
    drawing, legend, marks = scene.drawing, "Blue: η.", []
    if it.leaving:
        marks = cycle_marks(drawing, it.leaving.cycle.cycle)
        legend += " Red: violated cycle."
    if groups := _groups(scene, it):
        legend += f" Green: {LABELS[it.followed].lower()}."
    paint = replace(
        shaded(drawing, it.model, it.moments[it.followed], legend),
        marked_edges=each([[], marks], (it.excess > 0).astype(int)),
        groups=groups,
    )
    return ringed(paint, drawing, it.found[it.followed], len(it.alphas))


def _polytope_panel(scene: RelaxationsScene, it: Comparison) -> Panel:
    model, space, data = it.model, it.scenery.space, []
    if "block" in it.paths and blocks_of(scene, model) and len(model.theta) <= MOST_FEATURES_FINELY:
        shadow = model_space.entropy_shadow(space, it.paths["block"].entropy)
        data += polytope.body(shadow, PENS["block"].colour, "blocks' polytope", 0, dash="dash")
    plain = space.of(np.vstack([it.plain.start, it.plain.moments]))
    if it.start is not None:
        data.append(charts.line(plain.T, MUTED, "from the uniform start", 2))
    curves = {kind: space.of(moments).round(6) for kind, moments in it.moments.items()}
    for kind, curve in curves.items():
        data.append(charts.line(curve.T, PENS[kind].colour, LABELS[kind].lower(), PENS[kind].width))
    for kind, curve in curves.items():
        colour, width = PENS[kind]
        data.append(charts.dots(charts.current(curve), colour, size=4 + 3.5 * width))
    if it.leaving:
        name = f"leaves by α = {number(it.leaving.alpha)}"
        data.append(charts.dots(space.of(it.leaving.moments[None]).T, ALERT, name, 9, "square"))
    # The camera goes by the uniform start's path, so that it holds still during a drag.
    start = it.moments[it.followed][0] if it.scenery.true else None
    # A projected θ would suit the end of one path and mislead about the others.
    end = it.plain.moments[-1] if model_space.objective(space, model)[1] else None
    return it.scenery.panel("The paths in their polytopes", data, plain, start, end)


def _chart(scene: RelaxationsScene, it: Comparison) -> Panel:
    """The score, unless the ends differ only in something else."""
    columns: dict[Kind, Floats]
    if it.parting is None:
        columns = {kind: it.scores(kind) for kind in it.found}
        return against_alpha(
            "Score θ·η", it.alphas, columns, (truth_label(it.truth), it.truth.value)
        )
    column = it.parting[1]
    name = feature_label(scene.drawing, it.model.features[column])
    columns = {kind: moments[:, column] for kind, moments in it.moments.items()}
    return against_alpha(f"η({name}), where the ends differ", it.alphas, columns)


def _groups(scene: RelaxationsScene, it: Comparison) -> list[tuple[int, ...]]:
    """The followed entropy's blocks, or its trees' edges: darker where more trees hold one."""
    if not scene.drawing.nodes or it.followed not in ("block", "tree"):
        return []
    if it.followed == "block":
        return list(blocks_of(scene, it.model))
    trees = trees_of(scene, it.model)[0] or mx.tree_cover(it.model)
    return [edge for tree in trees for edge in tree]


def _code(scene: RelaxationsScene, it: Comparison) -> str:
    lines = [model_code(scene.drawing), "entropies = {}"]
    for kind in it.paths:
        arguments = arguments_of(scene, it.model, kind)
        names = [f"{kind}s", "weights"][: len(arguments)]
        lines += map(assignment, names, arguments)
        lines.append(f"entropies[{kind!r}] = mx.{kind}_entropy({', '.join(['model', *names])})")
    start = None if it.start is None else it.start.tolist()
    lines += [assignment("alphas", it.plain.alphas.tolist()), assignment("start", start), _CODE]
    return "\n".join(lines)
