"""The paths of up to four entropies in one picture, and what each of them proves."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.errors import check_limit
from pages.figures import charts, polytope
from pages.figures.motion import each
from pages.figures.palette import ALERT, GREY
from pages.figures.relaxations import PENS, against_alpha
from pages.figures.show import Panel, Show
from pages.figures.text import number

from . import model_space
from .departure import Departure, departure
from .graphs import assignment
from .models import cycle_marks, feature_label, model_code, model_of, shading
from .relaxations_backdrop import (
    Backdrop,
    affordable_exact_entropy,
    backdrop,
    unconverged,
    whole_path,
)
from .relaxations_scene import (
    LABELS,
    MOST_FEATURES_BY_SCORE,
    Kind,
    RelaxationsScene,
    blocks_of,
    score_backdrop,
    trees_of,
    truth_label,
    verdict,
)

MAX_BLOCK_ENTRIES = 300_000
MAP_SECONDS = 2.0
_MOST_FEATURES_FINELY = 400
_APART = 1e-3
_CODE = """
paths = {name: mx.regularized_path(model, e, alphas, start) for name, e in entropies.items()}
found = {name: mx.certify(model, path) for name, path in paths.items()}
for name, path in paths.items():
    print(name, "ends at", path.moments[-1].round(4), found[name])
print("true MAP:", mx.exact_map(model))
"""


@dataclass(frozen=True)
class Trace:
    """One entropy's path, with the start as the first row of `moments`."""

    path: mx.EntropyPath
    moments: Floats
    found: mx.Certificate


def show_paths(scene: RelaxationsScene) -> Show:
    drawing, model = scene.drawing, model_of(scene.drawing)
    alphas = whole_path(model, 24 if len(model.features) <= _MOST_FEATURES_FINELY else 9)
    entropies, notes = _entropies(scene, model, len(alphas))
    followed = scene.entropy if scene.entropy in entropies else next(iter(entropies))
    plain = mx.regularized_path(model, entropies[followed], alphas)
    scenery = _backdrop(scene, model, entropies, plain)
    start = None
    if scene.start and scenery.true:
        # With forbidden states, only the exact entropy's centre is inside every polytope.
        exact = (
            mx.regularized_path(model, mx.exact_entropy(model), [1.0]) if model.forbidden else plain
        )
        start = scenery.start_at(scene.start, exact.start)
    traces = {}
    for kind, entropy in entropies.items():
        known = kind == followed and start is None
        path = plain if known else mx.regularized_path(model, entropy, alphas, start)
        traces[kind] = Trace(path, np.vstack([path.start, path.moments]), mx.certify(model, path))
    mine, truth = traces[followed], best_known(model, [t.found for t in traces.values()])
    leaving = departure(model, mine.path, start)
    excess = mine.moments @ leaving.cycle.normal - leaving.cycle.bound if leaving else 0 * alphas
    outside = np.resize(excess > 1e-6, len(mine.moments))
    scores = {kind: t.moments @ model.theta + model.constant for kind, t in traces.items()}
    parting = _parting(traces, followed)
    step_alphas = np.append(np.inf, alphas)
    return Show(
        steps=len(step_alphas),
        panels={
            "polytope": _polytope_panel(scene, scenery, traces, followed, plain, leaving),
            "chart": _chart(scene, model, traces, scores, truth, parting),
            "verdicts": Panel("What each entropy proves", rows=_rows(traces, truth)),
        },
        areas=["polytope chart"] * 9 + ["polytope verdicts"] * (2 + len(traces)),
        columns=(3, 2),
        sentence=each(
            [
                *_on_the_way(scene, followed, scores[followed], alphas, leaving, excess),
                f"{_ending(scene, model, traces, followed, parting, leaving, outside[-1])} "
                + verdict(mine.found.upper_bound, mine.found.optimal, truth),
            ]
        ),
        readouts={
            "α": each([*map(number, step_alphas[:-1]), "→ 0"]),
            "score θ·η": each([number(_tidy(score), 6) for score in scores[followed]]),
            "upper bound": number(_tidy(mine.found.upper_bound), 6),
            truth_label(truth): number(truth.value, 6),
            "integrality gap" if truth.optimal else "gap": number(_gap(mine.found, truth)),
        },
        notes=notes + unconverged({f"“{LABELS[k]}”": t.path for k, t in traces.items()}),
        offers=({} if mine.found.optimal else {"tighten": "Tighten one step"})
        | ({"no blocks": "Remove the blocks"} if blocks_of(scene, model) else {})
        | ({"no start": "Reset the start"} if scene.start else {}),
        paint=replace(
            shading(drawing, model, mine.moments),
            marked_edges=each(
                [[], cycle_marks(drawing, leaving.cycle.cycle) if leaving else []],
                outside.astype(int),
            ),
            groups=_groups(scene, model, followed),
            legend="Blue: η."
            + " Red: violated cycle." * bool(leaving)
            + f" Green: {LABELS[followed].lower()}." * bool(_groups(scene, model, followed)),
        ),
        formula=r"\begin{aligned} \eta(\alpha) &= \arg\max\nolimits_{\hat{\mathcal M}}\ "
        r"\theta^{\mathsf T}\eta "
        + (r"+ \alpha \hat H(\eta)" if start is None else r"- \alpha \hat D(\eta, \eta_0)")
        + r"\\ \hat H(\eta) &= \textstyle\sum_E w_E H_E(\eta[E]) \end{aligned}",
        key=r"*E* runs over edges, blocks or trees, with weights *w*. $\hat{\mathcal M}$ asks "
        r"only that each $\eta[E]$ be realizable.",
        facts={
            "start": mine.moments[0],
            "end": mine.moments[-1],
            "end_from_uniform": plain.moments[-1],
            "ends": {kind: t.moments[-1] for kind, t in traces.items()},
            "bounds": {kind: t.found.upper_bound for kind, t in traces.items()},
            "upper_bound": mine.found.upper_bound,
            "map_value": truth.value,
            "map_is_exact": truth.optimal,
            "best_assignment": list(truth.assignment.values()),
            "integrality_gap": _gap(mine.found, truth),
            "proved": mine.found.optimal,
            "leaves_at": leaving.alpha if leaving else None,
            # Between entropies with the same bound, so only a tie can make it positive.
            "barrier_distance": max((abs(d).max() for *_, d in _tied(traces)), default=0.0),
        },
        table={"alpha": step_alphas}
        | {f"{kind} score": column for kind, column in scores.items()}
        | {
            f"{followed} eta({feature_label(drawing, feature)})": column
            for feature, column in zip(model.features, mine.moments.T, strict=True)
        },
        code=_code(scene, model, list(entropies), alphas, start),
    )


def best_known(model: mx.Model, found: list[mx.Certificate]) -> mx.Certificate:
    """The true MAP if a relaxation or an exact method proves one, or else the best assignment."""
    if not any(certificate.optimal for certificate in found):
        found = [*found, mx.exact_map(model, MAP_SECONDS)]
    return max(found, key=lambda certificate: (certificate.optimal, certificate.value))


def _tidy(value: float) -> float:
    return round(value, 9) if abs(value) < 1e-9 else value


def _gap(found: mx.Certificate, truth: mx.Certificate) -> float:
    return 0.0 if found.optimal else max(0.0, found.upper_bound - truth.value)


def _arguments(scene: RelaxationsScene, model: mx.Model, kind: Kind) -> list[Any]:
    """What follows the model in a call of `mx.KIND_entropy`."""
    if kind == "block":
        blocks = blocks_of(scene, model)
        return [list(blocks), list(blocks.values())]
    trees, weights = trees_of(scene, model)
    return [trees, weights] if kind == "tree" and trees else []


def _entropies(
    scene: RelaxationsScene, model: mx.Model, steps: int
) -> tuple[dict[Kind, mx.Entropy], list[str]]:
    """The entropies asked for, and a note for each that this model is too large for."""
    entropies, notes = {}, []
    for kind in (kind for kind in LABELS if kind in (scene.entropy, *scene.beside)):
        try:
            if kind == "exact":
                entropies[kind] = affordable_exact_entropy(model, 4 * steps, bool(scene.start))
                continue
            if kind == "block":
                entries = sum(4 ** len(block) for block in blocks_of(scene, model))
                check_limit("Σ 4^size", entries, MAX_BLOCK_ENTRIES, "Use smaller blocks.")
            entropies[kind] = getattr(mx, f"{kind}_entropy")(model, *_arguments(scene, model, kind))
        except mx.InputError as error:
            notes.append(f"“{LABELS[kind]}” is left out. {error}")
    if not entropies:
        raise mx.InputError(notes[0])
    return entropies, notes


def _backdrop(
    scene: RelaxationsScene,
    model: mx.Model,
    entropies: dict[Kind, mx.Entropy],
    plain: mx.EntropyPath,
) -> Backdrop:
    """The axes show a violated cycle, even once repaired, and do not depend on the start."""
    relaxed = list(entropies) != ["exact"]
    cycle = mx.most_violated_cycle(model, plain.moments[-1])
    if relaxed and (not cycle or cycle.violation < _APART):
        cycle = mx.most_violated_cycle(model, mx.edgewise_entropy(model).maximize([model.theta])[0])
    cycle = cycle if cycle and cycle.violation >= _APART else None
    if scene.by_score and len(model.features) <= MOST_FEATURES_BY_SCORE:
        return score_backdrop(scene.drawing, model, cycle)
    space = model_space.choose_space(scene.drawing, model, plain.moments, scene.axes, cycle)
    return backdrop(scene.drawing, model, space, relaxed)


def _polytope_panel(
    scene: RelaxationsScene,
    scenery: Backdrop,
    traces: dict[Kind, Trace],
    followed: Kind,
    plain: mx.EntropyPath,
    leaving: Departure | None,
) -> Panel:
    model, space, data = scenery.model, scenery.space, []
    if (
        "block" in traces
        and blocks_of(scene, model)
        and len(model.features) <= _MOST_FEATURES_FINELY
    ):
        shadow = model_space.entropy_shadow(space, traces["block"].path.entropy)
        data += polytope.body(shadow, PENS["block"].colour, "blocks' polytope", 0, dash="dash")
    if traces[followed].path is not plain:
        columns = space.of(np.vstack([plain.start, plain.moments])).T
        data.append(charts.line(columns, GREY, "from the uniform start", 2, "dash"))
    points = {kind: space.of(trace.moments).round(6) for kind, trace in traces.items()}
    for kind, curve in points.items():
        colour, width = PENS[kind]
        data.append(charts.line(curve.T, colour, LABELS[kind].lower(), width))
    for kind, curve in points.items():
        data.append(
            charts.dots(charts.current(curve), PENS[kind].colour, size=6 + 2.5 * PENS[kind].width)
        )
    if leaving:
        name = f"leaves at α = {number(leaving.alpha)}"
        data.append(charts.dots(space.of(leaving.moments[None]).T, ALERT, name, 9, "diamond"))
    by_score = scene.by_score and len(model.features) <= MOST_FEATURES_BY_SCORE
    start = traces[followed].moments[0] if scenery.true else None
    everything = np.vstack(list(points.values()))
    title = "The paths in their polytopes"
    return scenery.panel(title, data, everything, start, arrow=not by_score, equal=not by_score)


def _tied(traces: dict[Kind, Trace]) -> list[tuple[Kind, Kind, Floats]]:
    """Pairs of entropies that reach the same bound, with the difference between their ends."""
    return [
        (one, other, a.moments[-1] - b.moments[-1])
        for (one, a), (other, b) in combinations(traces.items(), 2)
        if np.isclose(a.found.upper_bound, b.found.upper_bound, rtol=1e-9, atol=1e-9)
        and a.found.optimal == b.found.optimal
    ]


def _parting(traces: dict[Kind, Trace], followed: Kind) -> tuple[Kind, int] | None:
    """Another entropy that proves the same optimum but ends elsewhere, and in which feature."""
    for one, other, difference in _tied(traces):
        if (
            followed in (one, other)
            and traces[one].found.optimal
            and abs(difference).max() > _APART
        ):
            return other if one == followed else one, int(abs(difference).round(6).argmax())
    return None


def _chart(
    scene: RelaxationsScene,
    model: mx.Model,
    traces: dict[Kind, Trace],
    scores: dict[Kind, Floats],
    truth: mx.Certificate,
    parting: tuple[Kind, int] | None,
) -> Panel:
    """The score, unless the ends differ only in something else."""
    alphas = next(iter(traces.values())).path.alphas
    if parting is None:
        return against_alpha("Score θ·η", alphas, scores, (truth_label(truth), truth.value))
    name = feature_label(scene.drawing, model.features[parting[1]])
    columns = {kind: trace.moments[:, parting[1]] for kind, trace in traces.items()}
    return against_alpha(f"η({name}), where the ends differ", alphas, columns)


def _rows(traces: dict[Kind, Trace], truth: mx.Certificate) -> list[list[str]]:
    return [["Entropy", "Bound", "Gap", "The answer is"]] + [
        [
            LABELS[kind],
            number(_tidy(trace.found.upper_bound), 5),
            number(_gap(trace.found, truth), 3),
            "proved optimal" if trace.found.optimal else "only bounded",
        ]
        for kind, trace in traces.items()
    ]


def _groups(scene: RelaxationsScene, model: mx.Model, followed: Kind) -> list[Any]:
    if not scene.drawing.nodes or followed not in ("block", "tree"):
        return []
    if followed == "block":
        return list(blocks_of(scene, model))
    return [edge for tree in trees_of(scene, model)[0] or mx.tree_cover(model) for edge in tree]


def _path_name(kind: Kind) -> str:
    return f"the {LABELS[kind].lower().removesuffix('s')} path"


def cycle_name(scene: RelaxationsScene, cycle: mx.CycleInequality) -> str:
    label = feature_label(scene.drawing, cycle.cycle)
    return f"the cycle {label}" if len(label) <= 16 else f"a cycle of {len(cycle.cycle)} nodes"


def _on_the_way(
    scene: RelaxationsScene,
    followed: Kind,
    scores: Floats,
    alphas: Floats,
    leaving: Departure | None,
    excess: Floats,
) -> list[str]:
    sentences = ["At α = ∞ only entropy counts, and each path is at its start. Drag it elsewhere."]
    for step, alpha in enumerate(alphas[:-1], 1):
        sentence = f"At α = {number(alpha)} {_path_name(followed)} scores {number(scores[step])}."
        if leaving and excess[step] > 1e-6:
            sentence += (
                f" It left the marginal polytope at α = {number(leaving.alpha)}, and breaks the "
                f"inequality of {cycle_name(scene, leaving.cycle)} by {number(excess[step], 3)}: "
                "no distribution has these marginals."
            )
        sentences.append(sentence)
    return sentences


def _ending(
    scene: RelaxationsScene,
    model: mx.Model,
    traces: dict[Kind, Trace],
    followed: Kind,
    parting: tuple[Kind, int] | None,
    leaving: Departure | None,
    outside: bool,
) -> str:
    mine, name = traces[followed], _path_name(followed).capitalize()
    end = mine.moments[-1]
    if leaving and outside:
        return f"{name} ends outside the marginal polytope, violating {cycle_name(scene, leaving.cycle)}."
    if not mine.found.optimal:
        return f"{name} ends at a fractional point that no cycle of the model rules out."
    if parting:
        other, column = parting
        return (
            f"The optimum is not unique, so the barrier picks the end: "
            f"η({feature_label(scene.drawing, model.features[column])}) = {end[column]:.3f} on "
            f"{_path_name(followed)}, {traces[other].moments[-1, column]:.3f} on {_path_name(other)}."
        )
    if abs(end - end.round()).max() < _APART:
        return f"{name} ends at a vertex of the marginal polytope."
    place = f"at ({', '.join(number(x, 3) for x in end.round(4))}), " * (len(end) <= 3)
    return f"{name} ends {place}between tied vertices, so x cannot be read off η."


def _code(
    scene: RelaxationsScene,
    model: mx.Model,
    kinds: list[Kind],
    alphas: Floats,
    start: Floats | None,
) -> str:
    lines = [model_code(scene.drawing), "entropies = {}"]
    for kind in kinds:
        arguments = _arguments(scene, model, kind)
        names = [f"{kind}s", "weights"][: len(arguments)]
        lines += map(assignment, names, arguments)
        lines.append(f"entropies[{kind!r}] = mx.{kind}_entropy({', '.join(['model', *names])})")
    lines.append(assignment("alphas", alphas.tolist()))
    return "\n".join(
        [*lines, assignment("start", None if start is None else start.tolist()), _CODE]
    )
