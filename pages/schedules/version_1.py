"""Where a version 1 scene, which kept a place in the picture, had its start."""

from collections.abc import Sequence

from ..common.models.backdrop import backdrop
from ..common.models.drawn import model_of
from ..common.models.old_picture import broken_cycle, old_path
from ..common.models.start import Start
from .settings import SchedulesScene, entropy_of


def old_start(scene: SchedulesScene, place: Sequence[float]) -> Start:
    model = model_of(scene.drawing)
    entropy = entropy_of(scene.replace(view="twins", moved="both"), model, 80)
    centre, path = old_path(entropy, 40)
    cycle = broken_cycle(model, path[-1:], 1e-4)
    picture = backdrop(scene.drawing, model, path, scene.axes, cycle, "flat", not entropy.exact)
    return picture.start_seen_at(place, centre)
