"""Counting implies optimization: the ellipsoid method finds the max-entropy weights."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.display import charts
from ..common.display.motion import each
from ..common.display.palette import ALERT, PATH
from ..common.display.show import Panel, Show, Text
from ..common.display.text import exponential, number
from ..common.display.view import View, view_of
from ..common.families import editing
from ..common.families.drawn import same_size
from ..common.families.frames import Film
from ..common.families.patience import offer_of_patience
from ..common.families.picture import frame_of, place, polytope_panel
from ..common.families.targets import Targets
from ..common.models.drawn import MODEL_FILES
from ..common.scene.scene import Action, Scene
from . import bridge
from . import text as words
from .figures import OPENING_FRAME, dual_panel, newton_trail
from .progress import bounds_panel, volume_panel
from .settings import EllipsoidScene, run

_MOST_ROWS = 30
_MOST_SHADES = 8_000  # frames × drawn items, above which a shade has two decimals


@editing.explained
def show(scene: EllipsoidScene, asked: Targets) -> Show:
    fit, newton, code = run(scene, asked)
    film, drawn = Film(fit, newton), asked.drawn
    compared = bridge.comparison(scene, asked, film)
    naive = drawn.family.marginals(np.log(np.maximum(asked.values, 1e-300)))
    log_weights, marginals = film.log_weights + scene.shift, film.marginals
    if scene.shift:
        marginals = np.array(
            [drawn.family.log_partition_and_marginals(row)[1] for row in log_weights]
        ).clip(0, 1)
    moved = float(abs(marginals - film.marginals).max())

    level = scene.level if scene.goal == "hunt" else None
    panels = {
        "dual": dual_panel(
            film, frame_of(fit.basis), drawn.labels, level, scene.follow, scene.newton
        ),
        "polytope": _polytope_panel(scene, asked, film, marginals, naive),
    }
    areas = ["dual polytope polytope"]
    if film.dimension:
        panels["bounds"] = bounds_panel(film, 10.0**-scene.digits, level, scene.newton)
        if scene.weights or scene.shift:
            panels["weights"] = _weights_panel(asked, newton, log_weights, marginals, compared)
            areas = ["dual weights weights", "dual polytope bounds"]
        else:
            panels["volume"] = volume_panel(film, None if level is None else _log_lion(scene, fit))
            areas.append("dual bounds volume")

    sentences, notes = words.sentences(scene, film), asked.notes(newton) + words.notes(scene, film)
    offers = {}
    if compared and compared.recovered:
        sentences[-1] = compared.words
    elif compared:
        on_face = " Only its face was searched." if newton.problem.face else ""
        notes = [compared.words + on_face, *words.notes(scene, film)]
        if isinstance(drawn.family, mx.Configurations):
            warm = bridge.warm_alpha(drawn.family.model)
            offers = {"warm": f"Try α = {number(warm)}"} if warm > 2 * scene.alpha else {}
    if words.hopeless(scene, fit):
        offers["newton"] = "Fit on Distributions"
    else:
        offers |= offer_of_patience(fit.status, scene.patient)
    if scene.naive:
        notes.append(f"As weights, the targets give the marginals {words.vector(naive)}.")
    if scene.shift:
        effect = f"moves the marginals by up to {number(moved, 2)}"
        if same_size(drawn.family):
            effect = "changes no marginal: every member has the same size"
        notes.append(f"Adding {number(scene.shift)} to every λ {effect}.")

    shades = marginals if marginals.size <= _MOST_SHADES else marginals.round(2)
    legend = "Blue: marginals of the " + ("weights γ = θ." if scene.naive else "query z.")
    shown = Show(
        steps=len(film),
        start=-1 if compared else min(OPENING_FRAME, len(film) - 1),
        panels=panels,
        areas=areas,
        columns=(2, 1, 1),
        sentence=each(sentences),
        readouts=words.readouts(scene, film),
        notes=notes,
        offers=offers,
        paint=asked.paint(naive if scene.naive else shades, numbers=True, legend=legend),
        formula=r"\begin{aligned} g(\lambda) &= \ln {\textstyle\sum_{S \in \mathcal M}}\,"
        r"e^{\lambda \cdot 1_S} - \lambda \cdot \theta \\"
        r"\text{cuts} &\le 2d^2 \ln (R \sqrt{m} / \varepsilon) \end{aligned}",
        key="θ targets · γ = exp λ weights · *m* elements · *d* dimensions · "
        "η margin · *R* first radius · ε gap",
        facts=_facts(scene, asked, film, compared)
        | {"naive_marginals": naive, "shift_moves": moved},
        table=_table(asked, film),
        code=code,
    )
    if film.dimension:
        return shown
    only = f"Only one {drawn.family.noun} has these marginals, so the entropy is 0."
    return replace(shown, steps=1, start=0, sentence=only, readouts={"entropy": "0"})


def _log_lion(scene: EllipsoidScene, fit: mx.Fit) -> float:
    """ln of the share of the first ball that a ball of radius ε/√m takes."""
    radius = 10.0**-scene.digits / math.sqrt(len(fit.solution))
    return fit.basis.shape[1] * math.log(radius / (fit.radius or 1))


def _polytope_panel(
    scene: EllipsoidScene, asked: Targets, film: Film, marginals: Floats, naive: Floats
) -> Panel:
    points = place(asked.drawn, marginals)
    more = [
        charts.dots(charts.so_far(points), PATH, size=4, opacity=0.4),
        charts.dots(charts.current(points), PATH, "of z", 10),
    ]
    if scene.newton:
        steps = np.array([step.marginals for step in film.newton.steps])
        more += newton_trail(place(asked.drawn, steps), "")
    if scene.naive:
        more.append(charts.dots(place(asked.drawn, naive)[:, None], ALERT, "of γ = θ", 10, "x"))
    return polytope_panel(asked.drawn, asked.values, more)


def _weights_panel(
    asked: Targets,
    newton: mx.Fit,
    log_weights: Floats,
    marginals: Floats,
    compared: bridge.Comparison | None,
) -> Panel:
    def short(value: float) -> str:
        """At least four decimals, since it is the differences of large λ that count."""
        return number(round(value, 6), 5 + int(math.log10(max(abs(value), 1))))

    def moving(values: Floats, written: Callable[[float], str] = short) -> list[Text]:
        return [each(list(map(written, column))) for column in values.T[:_MOST_ROWS]]

    columns: dict[str, Any] = {"": asked.drawn.labels, "λ": moving(log_weights)}
    if compared:
        columns["θ/α of the path"] = list(map(short, compared.expected))
    else:
        columns["γ"] = moving(log_weights, lambda value: exponential(value, 5))
    columns |= {
        "marginal": moving(marginals),
        "target": list(map(short, newton.target)),
    }
    rows = [list(columns), *zip(*columns.values(), strict=False)]
    count = len(asked.values)
    part = f" ({_MOST_ROWS} of {count}; the CSV file has all)" * (count > _MOST_ROWS)
    return Panel(f"The weights{part}", rows=rows)


def _facts(
    scene: EllipsoidScene, asked: Targets, film: Film, compared: bridge.Comparison | None
) -> dict[str, Any]:
    """Vectors follow `labels`. `values`, `uppers` and `lowers` have an entry for each frame."""
    fit, newton, first = film.fit, film.newton, film.steps[0]
    return {
        "labels": list(asked.drawn.labels),
        "targets": asked.values,
        "dimension": film.dimension,
        "status": fit.status.name.lower(),
        "entropy": fit.entropy,
        "lower": fit.lower,
        "upper": fit.upper,
        "log_weights": film.log_weights[-1],
        "weights": np.exp(film.log_weights[-1].clip(max=700)),
        "marginals": film.marginals[-1],
        "heaviest": asked.drawn.labels[int(newton.log_weights.argmax())],
        "weight_ratio": math.exp(min(np.ptp(newton.log_weights), 700)),
        "radius": fit.radius,
        "margin": newton.margin,
        "first_marginals": first.marginals,
        "first_gradient": fit.basis @ first.gradient,
        "volume_ratio": words.share_kept(first),
        "promised_ratio": math.exp(-0.5 / max(film.dimension, 1)),
        "cuts": fit.iterations,
        "iteration_bound": fit.iteration_bound,
        "newton_steps": words.newton_steps(scene, film),
        "values": film.values,
        "uppers": film.column("upper"),
        "lowers": film.lowers,
        "rises": int((np.diff(film.values[1:-1]) > 0).sum()),
        "expected": compared and compared.expected,
        "recovery_error": compared and compared.error,
    }


def _table(asked: Targets, film: Film) -> dict[str, Any]:
    columns = {
        "cuts_before": film.column("index").astype(int),
        "g": film.values,
        "upper": film.column("upper"),
        **({"lower": film.lowers} if film.certified else {}),
        "log_volume": film.column("log_volume"),
    }
    for name, rows in ("lambda", film.log_weights), ("marginal", film.marginals):
        columns |= asked.drawn.by_element(name, rows)
    return {name: column[1:] for name, column in columns.items()}


def act(scene: EllipsoidScene, action: Action) -> Scene:
    if action.name == "newton":
        return (
            view_of("distributions")
            .scene(seed=scene.seed)
            .with_drawing(scene.drawing, scene.drawing_settings())
        )
    return bridge.warmed(scene) if action.name == "warm" else editing.act(scene, action)


VIEW = View(EllipsoidScene, show, editing.load, MODEL_FILES, act)
