"""The fan of paths as the objective turns in the plane of the picture."""

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.display import charts, polytope
from ..common.display.motion import each
from ..common.display.palette import GREY, PATH, SKY, TARGET
from ..common.display.show import Show
from ..common.display.text import number
from ..common.models import space as model_space
from ..common.models.drawn import model_of, shaded
from ..common.models.runs import scale_of, unconverged, whole_path
from .figures import turning_panel
from .settings import SchedulesScene, backdrop_of, code_for, entropy_of

_CURVE_POINTS = 26
_WARM = 7  # The temperature that is set beside the end.
_MOST_FEATURES_FINELY = 150
_CODE = """
ends = []
for angle in angles:
    weights = model.theta + (np.cos(angle) - 1) * np.array(along) + np.sin(angle) * np.array(across)
    turned = mx.Model(dict(zip(model.features, weights + offset)), model.constant, model.forbidden)
    ends.append(mx.regularized_path(turned, entropy, alphas).moments[-1])
    print(f"{np.degrees(angle):.0f}°:", ends[-1].round(3))
"""


def _count_places(points: Floats) -> int:
    """Points that the eye cannot tell apart count once."""
    near = abs(points[:, None] - points).max(axis=2) < 5e-3
    return int((~np.tril(near, -1).any(axis=1)).sum())


def _ends(paths: int, places: int) -> str:
    if places == 1:
        return f"All {paths} paths end at the same place in this picture."
    return (
        f"The paths move smoothly, but their ends jump: {paths} paths end at {places} places in "
        "this picture."
    )


def show_fan(scene: SchedulesScene) -> Show:
    model = model_of(scene.drawing)
    degrees = np.arange(0, 360, 15 if len(model.features) <= _MOST_FEATURES_FINELY else 45)
    alphas, angles = whole_path(model, _CURVE_POINTS), np.radians(degrees)
    entropy = entropy_of(scene.replace(guess="extrapolated"), model, len(degrees) * len(alphas))
    scenery = backdrop_of(scene, model, mx.regularized_path(model, entropy, alphas))
    space = scenery.space

    # Only θ's part in the picture turns. If it has none, one is added.
    direction = own = model_space.objective(space, model)[0]
    if added := bool(abs(own).max() < 1e-9 * scale_of(model)):
        direction = np.array([scale_of(model), 0.0])
    quarter = np.array([-direction[1], direction[0]])
    directions = np.outer(np.cos(angles), direction) + np.outer(np.sin(angles), quarter)
    paths = []
    for theta in model.theta + (directions - own) @ space.axes:
        turned = mx.Model(dict(zip(model.features, theta, strict=True)), 0.0, model.forbidden)
        paths.append(mx.regularized_path(turned, entropy, alphas))
    ends = np.array([path.moments[-1] for path in paths])
    curves = np.array([space.of(np.vstack([path.start, path.moments])) for path in paths]).round(4)
    stops = _count_places(curves[:, -1])

    centre, reach = curves[0, 0], 0.22 * np.ptp(scenery.outer.corners, axis=0).max()
    heads = centre + (reach or 1) * directions / np.linalg.norm(direction)
    arrows = [polytope.arrow(centre, head, TARGET, "θ in this plane")[0] for head in heads]
    contour = curves[np.append(np.arange(len(curves)), 0), _WARM + 1]
    data = [
        charts.line(charts.segments(curves), SKY, "other paths", 1.2, opacity=0.7),
        charts.line(contour.T, GREY, f"α = {number(alphas[_WARM], 2)}", 1.5, "dash"),
        charts.line([each(curves[:, :, k]) for k in (0, 1)], PATH, "path η(α)", 4),
        charts.dots(charts.current(curves[:, -1]), PATH, size=14),
        arrows[0] | {key: each([arrow[key] for arrow in arrows]) for key in "xy"},
    ]
    named = [(k, title) for k, title in enumerate(space.titles) if title]
    places = [
        ", ".join(f"{title} = {number(end[k], 3)}" for k, title in named) for end in curves[:, -1]
    ]
    charts_by_name = {
        f"axis{k}": turning_panel(
            title, degrees, curves[:, -1, k], curves[:, _WARM + 1, k], alphas[_WARM]
        )
        for k, title in named
    }
    return Show(
        steps=len(degrees),
        start=0,
        panels={"fan": scenery.panel("The fan of paths", data, curves[0]), **charts_by_name},
        areas=[f"fan {name}" for name in charts_by_name],
        columns=(3, 2),
        sentence=each(
            [
                f"With θ turned by {turn}°, the path ends at {place}. {_ends(len(degrees), stops)}"
                for turn, place in zip(degrees, places, strict=True)
            ]
        ),
        readouts={"turn": each([f"{turn}°" for turn in degrees])}
        | {f"end's {t}": each([number(x, 3) for x in curves[:, -1, k]]) for k, t in named},
        notes=(["θ has no part along these axes, so one is added and turned."] if added else [])
        + unconverged({f"the path at {t}°": path for t, path in zip(degrees, paths, strict=True)}),
        paint=shaded(scene.drawing, model, ends, "Blue: η at the path's end."),
        formula=r"\eta(\alpha) = \arg\max\ (\theta_\perp + R_\varphi\,\theta_\parallel)"
        r"^{\mathsf T}\eta + \alpha H(\eta)",
        key=r"$\theta_\parallel$ is the part of θ along the picture's axes, and $R_\varphi$ turns "
        r"it. The rest, $\theta_\perp$, stays as drawn.",
        facts={"degrees": degrees, "ends": curves[:, -1], "distinct_ends": stops},
        table={"degrees": degrees} | {title: curves[:, -1, k] for k, title in named},
        code="import numpy as np\n"
        + code_for(
            scene,
            _CODE,
            alphas=alphas.tolist(),
            angles=angles.tolist(),
            along=(direction @ space.axes).tolist(),
            across=(quarter @ space.axes).tolist(),
            offset=((direction - own) @ space.axes).tolist(),
        ),
    )
