"""What format 1 lessons call things here, and where a version 1 scene had its start."""

from collections.abc import Sequence

from ..common.display.former import FormerNames
from ..common.models.backdrop import backdrop
from ..common.models.drawn import model_of
from ..common.models.old_picture import broken_cycle, old_path
from ..common.models.start import Start
from .compute.options import entropy_of
from .settings import MAX_SCHEDULES, SchedulesScene

_SCHEDULES = [f"schedule {k}" for k in range(1, MAX_SCHEDULES + 1)]

FORMER_NAMES = FormerNames(
    panels=[
        *("path", "alpha", "beta", "lanes", "steps", "work", "ranking"),
        *("distance", "residuals", "fan", "axis0", "axis1"),
    ],
    colours={
        "blue": ["curve", "regularization", "ends"],
        "orange": ["schedule 1", "proximal"],
        "green": ["schedule 3", "objective"],
        "purple": ["schedule 2", "relaxed polytope", "fractional corners"],
        "red": ["schedule 4"],
        "grey": ["polytope", "other curve", "warm points"],
        "black": ["corners", "stall", "goal", "separation"],
        "": ["schedule 5", "schedule 6", "other paths", "tracks"],
    },
    renamed={
        # With the exact entropy nothing is measured, and the sum stands in for both charts.
        "distance": ["distance", "sum"],
        "residuals": ["residuals", "sum"],
        "largest distance": ["largest distance"],
        "marginal polytope (*": ["polytope"],
        # A long name, which a key now shortens.
        f"[αβ] = {'?' * 21}*": _SCHEDULES,
        **{f"{k}: *": [role] for k, role in enumerate(_SCHEDULES, 1)},
    },
)


def old_start(scene: SchedulesScene, place: Sequence[float]) -> Start:
    model = model_of(scene.drawing)
    entropy = entropy_of(scene.replace(view="twins", moved="both"), model, 80)
    centre, path = old_path(entropy, 40)
    cycle = broken_cycle(model, path[-1:], 1e-4)
    picture = backdrop(scene.drawing, model, path, scene.axes, cycle, "flat", not entropy.exact)
    return picture.start_seen_at(place, centre)
