"""The parts of Plotly's figure format that the pages use. Any value may also be a moving one."""

from collections.abc import Sequence
from typing import Any, TypedDict

from numpy.typing import ArrayLike

from .motion import Moving

Values = ArrayLike | Sequence[Any] | Moving
Number = float | Moving
Text = str | Moving
Colour = str | Values


class Pen(TypedDict, total=False):
    color: Colour
    width: Number | Values
    dash: str
    shape: str


class Font(TypedDict, total=False):
    color: Colour
    size: Number | Values


class Marker(TypedDict, total=False):
    color: Colour
    size: Number | Values
    symbol: Text | Values
    opacity: Number | Values
    line: Pen
    angle: Number | Values
    angleref: str


class Meta(TypedDict, total=False):
    """What Plotly carries along unread."""

    role: str  # what the trace is, whatever its colour or label: lessons hide things by it
    paints: Sequence[Any]  # a Paint for each point, shown when it is pointed at
    tags: Sequence[str]  # labels that the player places


class Trace(TypedDict, total=False):
    type: str
    x: Values
    y: Values
    z: Values
    name: str
    showlegend: bool
    meta: Meta
    visible: bool | Moving
    opacity: Number
    mode: str
    line: Pen
    marker: Marker
    fill: str
    fillcolor: Colour
    color: Colour
    text: Text | Values
    textposition: Text | Values
    textfont: Font
    hoverinfo: str
    hovertext: Text | Values
    cliponaxis: bool
    xaxis: str
    yaxis: str


class Title(TypedDict, total=False):
    text: Text
    standoff: float


class Axis(TypedDict, total=False):
    title: Title
    type: str
    range: Values
    autorange: bool | str
    visible: bool
    showgrid: bool
    showticklabels: bool
    zeroline: bool
    dtick: float
    tickvals: Values
    ticktext: Values
    scaleanchor: str
    constrain: str
    domain: Sequence[float]


class Shape(TypedDict, total=False):
    type: str
    name: str  # its role, if a lesson should be able to hide it
    x0: Number
    x1: Number
    y0: Number
    y1: Number
    xref: str
    yref: str
    line: Pen
    fillcolor: Colour
    opacity: Number
    layer: str
    visible: bool | Moving


class Annotation(TypedDict, total=False):
    text: Text
    name: str  # its role, if a lesson should be able to hide it
    x: Number
    y: Number
    xref: str
    yref: str
    xanchor: Text
    yanchor: Text
    xshift: Number
    yshift: Number
    showarrow: bool
    ax: float  # from the point to the text, in pixels
    ay: float
    arrowcolor: Colour
    arrowwidth: float
    standoff: float
    align: str
    font: Font
    bgcolor: Colour
    borderpad: float
    visible: bool | Moving


class Space(TypedDict, total=False):
    """Plotly's "scene": three axes and a camera."""

    xaxis: Axis
    yaxis: Axis
    zaxis: Axis
    aspectmode: str
    aspectratio: dict[str, float]
    camera: dict[str, dict[str, float]]


class Layout(TypedDict, total=False):
    xaxis: Axis
    yaxis: Axis
    scene: Space
    shapes: list[Shape]
    annotations: list[Annotation]
    margin: dict[str, float]
    barmode: str
    bargap: float
