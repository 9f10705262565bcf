"""The picture in which version 1 placed a start, traced as that version traced it.

Its automatic axes came from the path, and among equally good ones the last bits of the path chose.
So this repeats that arithmetic, where today's `regularized_path` is more accurate.
"""

from collections.abc import Sequence

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.graphical.agreement import Agreement
from maxent_core.graphical.paths import Trail
from maxent_core.graphical.start import starting_parameters
from pages.views.models import model_of
from pages.views.models.backdrop import backdrop
from pages.views.models.runs import scale_of
from pages.views.models.start import Start
from pages.views.relaxations.comparison import entropies_of
from pages.views.relaxations.scene import RelaxationsScene
from pages.views.schedules.scene import SchedulesScene, entropy_of


def start_on_twins(scene: SchedulesScene, place: Sequence[float]) -> Start:
    model = model_of(scene.drawing)
    entropy = entropy_of(scene.but(view="twins", moved="both"), model, 80)
    centre, path = _path(entropy, 40)
    cycle = _broken(model, path[-1:], 1e-4)
    picture = backdrop(scene.drawing, model, path, scene.axes, cycle, "flat", not entropy.exact)
    return picture.start_seen_at(place, centre)


def start_on_relaxations(scene: RelaxationsScene, place: Sequence[float]) -> Start:
    model = model_of(scene.drawing)
    count = 40 if len(model.features) <= 400 else 10
    entropies, _ = entropies_of(scene.but(start=Start()), model, count + 5)
    followed = scene.entropy if scene.entropy in entropies else next(iter(entropies))
    centre, path = _path(entropies[followed], count)
    scanned = path[:0:-6] if len(model.features) <= 150 else path[-1:]
    cycle = None if entropies[followed].exact else _broken(model, scanned, 1e-6)
    relaxed = list(entropies) != ["exact"]
    if relaxed and not cycle and followed in ("exact", "block"):
        cycle = _broken(model, mx.edgewise_entropy(model).maximize([model.theta]), 1e-4)
    picture = backdrop(scene.drawing, model, path, scene.axes, cycle, scene.picture, relaxed)
    return picture.start_seen_at(place, centre) if picture.true else Start()


def _broken(model: mx.Model, points: Floats, least: float) -> mx.CycleInequality | None:
    cycles = (mx.most_violated_cycle(model, point) for point in points)
    return next((cycle for cycle in cycles if cycle and cycle.violation > least), None)


def _path(entropy: mx.Entropy, count: int) -> tuple[Floats, Floats]:
    """The centre, and the moments at `count` + 5 temperatures."""
    model = entropy.model
    alphas = scale_of(model) * np.append(np.geomspace(6, 0.002, count), np.logspace(-3, -7, 5))
    origin, share = starting_parameters(entropy, None), entropy.share(model.theta)
    if entropy.exact:
        steps = [origin + coldness * share for coldness in 1 / alphas]
    else:
        steps = _solutions(Agreement(entropy), origin, share, (1 / alphas).tolist())
    moments = entropy.moments(np.array([origin, *steps]))
    return moments[0], moments[1:]


def _solutions(
    problem: Agreement, origin: Floats, share: Floats, coldnesses: list[float]
) -> list[Floats]:
    scale, rounding = max(float(abs(share).max()), 1e-250), 16 * float(np.finfo(float).eps)
    trail, reached, steps = Trail(origin), 0.0, []
    for coldness in coldnesses:
        while reached < coldness:
            size = float(abs(trail.last).max())
            stop = min(coldness, reached + 2 * (1 + size) / scale)
            if trail.slope is None or trail.converged:
                guess = trail.extrapolated(stop - reached, share)
            else:
                guess = origin + (trail.last - origin) * (stop / reached)
            floor = rounding * (size + (stop - reached) * scale)
            tol = max(1e-11 if stop == coldness else 1e-5, floor)
            trail.add(stop - reached, problem.solve(origin + stop * share, guess, tol, 200))
            reached = stop
        steps.append(trail.last)
    return steps
