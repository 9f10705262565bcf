"""Models and their entropy paths."""

import re
from copy import copy
from dataclasses import replace

import numpy as np

import maxent_core as mx
from maxent_core.graphical.inner.start import starting_parameters

from ..common.display.motion import each
from ..common.display.show import Panel, Show
from ..common.display.text import number
from ..common.models.drawn import feature_label
from ..common.models.runs import unconverged
from ..paths import text
from ..paths.budget import affordable_entropy, usual_entropy
from ..paths.compute import Run, run_around, run_both
from ..paths.mine import with_mine
from ..paths.settings import PathsScene
from ..paths.view import backdrop_of, show_run
from .models import drawing_of, moments_in, numbered, numbering_notes, openable
from .subject import Options, Subject

_MOST_LINKED_STEPS = 200
_SOLVED = "solved points"
_FROM_START = r"- \\alpha D(\\eta, \\eta_0)"  # in place of the entropy, for `re.sub`
_INSTEAD = "link(path.model) opens the model alone."


def of_model(given: mx.Model, options: Options) -> Subject:
    model, blank = numbered(given), PathsScene(drawing=drawing_of(given, options))
    scene = options.applied(blank.replace(entropy=usual_entropy(blank, model)))

    def show() -> Show:
        run = run_both(scene, model, affordable_entropy(scene, model))
        return _finished(show_run(scene, run), scene, run, given, options)

    def linked() -> PathsScene:
        return scene.replace(drawing=openable(scene.drawing, given))

    return Subject(scene, show, linked, compares=True)


def of_path(given: mx.EntropyPath, options: Options) -> Subject:
    entropy = copy(given.entropy)
    entropy.model = numbered(given.model)
    path = replace(given, model=entropy.model, entropy=entropy)
    moved = not np.allclose(path.parameters[0], starting_parameters(entropy, None), 0, 1e-9)
    on_page = _is_on_page(entropy)
    blank = PathsScene(
        drawing=drawing_of(given.model, options), entropy="exact" if entropy.exact else "edgewise"
    )
    # Johnson's figure is of proximal steps, and is drawn for the page's own two entropies.
    sliced = ["picture"] if on_page and not moved and path.betas is not None else []
    scene = options.applied(blank, ["plane", *sliced])

    def show() -> Show:
        run = run_around(path, path.start if moved else None)
        shown = show_run(scene, run)
        if path.betas is None:
            shown = _as_cooling(shown, scene, run)
        if moved:
            said = shown.sentence["$each"]  # type: ignore[index, typeddict-item]
            opening = "The path sets out from the start that it was given, where α is infinite."
            formula = re.sub(r"\+ \\alpha (H|\\hat\{H\})\(\\eta\)", _FROM_START, shown.formula)
            shown = replace(shown, sentence=each([opening, *said[1:]]), formula=formula)
        return _finished(shown, scene, run, given.model, options)

    def linked() -> PathsScene:
        if moved or not on_page:
            what = "another start" if moved else "a block or tree entropy"
            raise mx.InputError(f"The app's Paths page cannot take {what}. {_INSTEAD}")
        return scene.replace(drawing=openable(scene.drawing, given.model), **_schedule(path))

    cooling = "Where does cooling lead, as the entropy counts for less and less?"
    terms = {_SOLVED: "The path's own points, one for each temperature that was asked for."}
    return Subject(scene, show, linked, cooling if path.betas is None else "", terms, compares=True)


def _finished(shown: Show, scene: PathsScene, run: Run, given: mx.Model, options: Options) -> Show:
    shown = replace(shown, notes=[*shown.notes, *numbering_notes(scene.drawing, given)])
    if options.mine is None:
        return shown
    if scene.picture != "path":
        raise mx.InputError('Your own iterates are drawn on the whole path: use picture="path".')
    names = [feature_label(scene.drawing, feature) for feature in run.model.features]
    shown = replace(shown, areas=["polytope marginals", "polytope weights"])
    mine = moments_in(options.mine, given)
    return with_mine(shown, run.proximal, mine, names, backdrop_of(scene, run).space.of)


def _is_on_page(entropy: mx.Entropy) -> bool:
    if entropy.exact:
        return True
    edges = [[scope] for scope in entropy.model.hyperedges]
    regions = sorted(region for region in entropy.regions if len(region[0]) > 1 or region[1:])
    plain = regions == sorted([e for e in edges if len(e[0]) > 1]) and (entropy.weights == 1).all()
    return bool(plain) and len(entropy.weights) == len(mx.edgewise_entropy(entropy.model).weights)


def _schedule(path: mx.EntropyPath) -> dict[str, object]:
    """The page's settings for the same steps, to six digits."""
    if len(path.alphas) > _MOST_LINKED_STEPS:
        raise mx.InputError(f"The app takes at most {_MOST_LINKED_STEPS} steps. {_INSTEAD}")
    if path.betas is None and (np.diff(path.alphas) >= 0).any():
        raise mx.InputError(f"The app's temperatures only fall, and these do not. {_INSTEAD}")
    betas = mx.equivalent_betas(path.alphas) if path.betas is None else path.betas
    words = [f"{beta:.6g}" for beta in betas]
    return {"beta": " ".join(words) if len(set(words)) > 1 else words[0], "steps": len(words)}


def _as_cooling(shown: Show, scene: PathsScene, run: Run) -> Show:
    """The page's pictures of a regularized path, with nothing about proximal steps."""
    path = run.proximal
    said = [
        f"Cooling to α = {number(alpha)} gives an expected score of {number(value, 6)}."
        for alpha, value in zip(path.alphas, path.values, strict=True)
    ]
    said[-1] += f" {text.verdict(scene.drawing, run)}"
    return replace(
        shown,
        panels={name: _relabelled(shown.panels[name]) for name in ("polytope", "marginals")},
        areas=["polytope marginals"],
        sentence=each(["At the start α is infinite, and only the entropy counts.", *said]),
        readouts={k: v for k, v in shown.readouts.items() if k not in ("β", "distance")},
        notes=unconverged({"this path": path, "the curve behind it": run.curve}),
        formula=shown.formula.split(r"\\")[0] + r"\end{aligned}",
    )


def _relabelled(panel: Panel) -> Panel:
    data = [t | {"name": _SOLVED} if "proximal" in t.get("name", "") else t for t in panel.data]
    return replace(panel, data=data)
