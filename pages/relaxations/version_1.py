"""What version 1 called the things on this page, and where its scenes had their start."""

from collections.abc import Sequence

import maxent_core as mx

from ..common.display.former import FormerNames
from ..common.models.backdrop import backdrop
from ..common.models.drawn import model_of
from ..common.models.old_picture import broken_cycle, old_path
from ..common.models.start import Start
from .compute import entropies_of
from .settings import RelaxationsScene

FORMER_NAMES = FormerNames(
    panels=["polytope", "chart", "verdicts", "bounds", "blocks"],
    colours={
        "blue": ["exact"],
        "orange": ["block", "block polytope", "bound", "counts"],
        "green": ["objective", "optimum"],
        "purple": ["edgewise", "relaxed polytope", "fractional corners"],
        "red": ["departure", "gap"],
        "grey": ["polytope"],
        "black": ["corners"],
        "": ["tree", "uniform start"],
    },
    renamed={"leaves at *": ["departure"], "true map": ["true best", "optimum"]},
)


def old_start(scene: RelaxationsScene, place: Sequence[float]) -> Start:
    model = model_of(scene.drawing)
    count = 40 if len(model.features) <= 400 else 10
    entropies, _ = entropies_of(scene.replace(start=Start()), model, count + 5)
    followed = scene.entropy if scene.entropy in entropies else next(iter(entropies))
    centre, path = old_path(entropies[followed], count)
    scanned = path[:0:-6] if len(model.features) <= 150 else path[-1:]
    cycle = None if entropies[followed].exact else broken_cycle(model, scanned, 1e-6)
    relaxed = list(entropies) != ["exact"]
    if relaxed and not cycle and followed in ("exact", "block"):
        cycle = broken_cycle(model, mx.edgewise_entropy(model).maximize([model.theta]), 1e-4)
    picture = backdrop(scene.drawing, model, path, scene.axes, cycle, scene.picture, relaxed)
    return picture.start_seen_at(place, centre) if picture.true else Start()
