"""The pictures before and after, the marginals as pixels, and the bound closing on the score."""

import base64
import io
from typing import Any, cast

import numpy as np
from PIL import Image, ImageColor

from maxent_core.arrays import Floats, Integers

from ..common.display import charts
from ..common.display.motion import each, upto
from ..common.display.palette import GREY, INK, MUTED, PATH, TARGET
from ..common.display.show import Panel
from ..common.display.specs import Annotation, Layout, Text, Trace
from ..common.display.text import number
from .compute import ALPHAS, Denoising
from .picture import COLOURS
from .text import unlike

_GAP = 0.14  # between two pictures, as a share of their longer side


def pictures_panel(found: Denoising) -> Panel:
    height, width = found.noisy.shape
    gap, pure = _GAP * max(height, width), np.eye(found.marginals.shape[-1])
    cleaned = each([_png(pure[assignment]) for assignment in found.assignments])
    data = _picture(_png(pure[found.noisy]), found.noisy, 0, "noisy picture")
    data += _picture(cleaned, found.noisy, width + gap, "assignment")
    wrong = each([f"<b>cleaned</b>: {count:,} {unlike(found)}" for count in found.wrong])
    added = f"{found.changed:,} wrong" if found.changed else "as given"
    arrow: Annotation = {"text": "→", "x": width + gap / 2, "y": height / 2, "showarrow": False}
    layout = _layout(2 * width + gap, height)
    layout["annotations"] = [
        _caption(f"<b>noisy</b>: {added}", width / 2, height, "noisy picture"),
        _caption(wrong, 1.5 * width + gap, height, "assignment"),
        {**arrow, "font": {"color": MUTED, "size": 20}},
    ]
    return Panel(
        "The noisy picture, and the best guess at the original",
        data,
        layout,
        tab="Before and after",
    )


def marginals_panel(found: Denoising) -> Panel:
    height, width = found.noisy.shape
    data = _picture(each([_png(step) for step in found.marginals]), found.noisy, 0, "marginals")
    counts = zip(ALPHAS, found.undecided, strict=True)
    undecided = each([f"{count:,} undecided at α = {number(alpha, 2)}" for alpha, count in counts])
    layout = _layout(width, height)
    layout["annotations"] = [_caption(undecided, width / 2, height, "marginals")]
    return Panel("Marginals: each pixel's chances", data, layout, tab="Marginals")


def bound_panel(found: Denoising) -> Panel:
    data = []
    for values, colour, name, role in (
        (found.bounds, PATH, "upper bound", "bound"),
        (found.scores, TARGET, "cleaned picture's score", "score"),
    ):
        data.append(charts.line([upto(ALPHAS), upto(values)], colour, name, role=role))
        data.append(charts.dots(charts.current(np.c_[ALPHAS, values]), colour, role=role))
    ticks = [1, 0.5, 0.2, 0.1, 0.05, 0.02]
    layout: Layout = {
        "xaxis": charts.axis(
            "temperature α", [1.1 * ALPHAS[0], ALPHAS[-1] / 1.1], log=True, tickvals=ticks
        ),
        "yaxis": charts.axis("score", charts.padded([found.scores, found.bounds], 0.1), nticks=5),
    }
    return Panel("No picture scores above the bound", data, layout, tab="Bound")


def _png(chances: Floats) -> str:
    """The labels' colours, mixed by their chances. As a PNG it is far shorter than as numbers."""
    colours = np.array([ImageColor.getrgb(colour) for colour in COLOURS[chances.shape[-1]]])
    file = io.BytesIO()
    Image.fromarray((chances @ colours).round().clip(0, 255).astype(np.uint8)).save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def _picture(source: Text, like: Integers, left: float, role: str) -> list[Trace]:
    height, width = like.shape
    pixels = {"type": "image", "source": source, "x0": left + 0.5, "y0": 0.5, "hoverinfo": "skip"}
    corners = [left + width * np.array([0, 1, 1, 0, 0]), height * np.array([0, 0, 1, 1, 0])]
    return [*charts.with_role(role, cast(Trace, pixels)), charts.line(corners, GREY, width=1)]


def _caption(text: Text, x: float, y: float, role: str) -> Annotation:
    place: Annotation = {"x": x, "y": y, "yanchor": "top", "yshift": -2, "showarrow": False}
    return {"text": text, "name": role, "font": {"color": INK}, **place}


def _layout(width: float, height: float) -> Layout:
    rim = 0.004 * height  # for the outline
    square: dict[str, Any] = {"visible": False, "constrain": "domain"}
    return {
        "xaxis": charts.axis(span=[-rim, width + rim], **square),
        "yaxis": charts.axis(span=[height + rim, -rim], scaleanchor="x", **square),
        "margin": {"l": 2, "r": 2, "t": 4, "b": 23},
    }
