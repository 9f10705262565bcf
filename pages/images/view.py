"""A noisy picture, cleaned as the temperature falls."""

import numpy as np

from ..common.display.motion import each
from ..common.display.show import Show
from ..common.display.steady import dragging
from ..common.display.view import Editor, View
from ..common.scene.scene import Action
from . import export, figures, text
from .compute import ALPHAS, denoise, with_noise
from .guide import guide
from .picture import COLOURS, brushes, labelled
from .settings import SLIDERS, ImagesScene
from .upload import IMAGE_FILES, load_image


def show(scene: ImagesScene) -> Show:
    original = labelled(scene.pixels, scene.labels)
    noisy = with_noise(original, scene.labels, scene.noise, scene.seed)
    found = denoise(original, noisy, scene.labels, scene.smoothing, quick=dragging())
    return Show(
        steps=len(ALPHAS),
        panels={
            "pictures": figures.pictures_panel(found),
            "marginals": figures.marginals_panel(found),
            "bound": figures.bound_panel(found),
        },
        areas=["pictures marginals"] * 8 + ["bound bound"] * 5,
        columns=(2, 1),
        sentence=each(text.sentences(found)),
        readouts=text.readouts(found),
        notes=text.notes(scene, found),
        formula=text.FORMULA,
        facts=export.facts_of(found),
        table=export.steps_table(found),
        tables={"Pixels": export.pixels_table(found)},
        code=export.python(scene, found),
    )


def act(scene: ImagesScene, action: Action) -> ImagesScene:
    """A slider of the painter is being dragged."""
    if action.name not in SLIDERS or not action.point:
        return scene
    return scene.replace(**{action.name: float(np.clip(action.point[0], 0, SLIDERS[action.name]))})


_PAINTER = Editor(
    "editor/painter", {"brushes": {str(k): brushes(k) for k in COLOURS}, "sliders": SLIDERS}
)
VIEW = View(ImagesScene, show, load_image, IMAGE_FILES, act, guide=guide, editor=_PAINTER)
