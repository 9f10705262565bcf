"""Everything that a page shows for one scene."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

from .exercise import Exercise
from .motion import Moving
from .specs import Layout, Text, Trace

Shades = Sequence[float | None] | NDArray[Any] | Moving | None
Places = Sequence[int] | NDArray[Any] | Moving
Groups = Sequence[Sequence[int]] | NDArray[Any] | Moving


@dataclass(frozen=True)
class Handle:
    """A point that can be dragged. The view's `act` gets its name and where it was dropped."""

    name: str
    label: str
    point: Sequence[float] | Moving  # None at a step hides it


@dataclass(frozen=True)
class Panel:
    """Plotly traces if there is `data`; otherwise a table of `rows`, head first; or a `message`.

    A trace with `showlegend` enters the key. One with `meta={"paints": [...]}` paints the drawing
    when one of its points is pointed at.
    """

    title: Text
    data: Sequence[Trace] = ()
    layout: Layout = field(default_factory=lambda: Layout())
    kind: Literal["", "exact", "shadow", "slice", "partial shadow"] = ""
    handles: Sequence[Handle] = ()
    rows: Sequence[Sequence[Text]] | Moving = ()
    message: Text = ""
    tab: str = ""  # its short name on a phone, which shows one panel at a time


@dataclass(frozen=True, kw_only=True)
class Paint:
    """How the drawing looks at a step. Nodes and edges are given by position in the drawing."""

    nodes: Shades = None  # a shade from 0 to 1 for each node
    edges: Shades = None  # and for each edge
    shares: Shades = None  # in place of both: for each node, the chance of each state
    states: Places = ()  # for each node, the state that an answer gives it
    ruled: bool = False  # draw rules and fixed nodes, on a page that does not edit them
    numbers: bool = False  # write the shades beside them, where there is room
    targets: Shades = None  # the target in use for each edge, shown where the drawing has none
    node_targets: Shades = None  # one typed there reaches `act` as "target"
    marked_nodes: Places = ()  # at fault, or otherwise singled out
    marked_edges: Places = ()
    ringed_nodes: Places = ()  # those that an answer chooses
    groups: Groups = ()  # sets of nodes to outline
    links: Groups = ()  # pairs of nodes to join, though the drawing does not
    legend: Text = ""


@dataclass(frozen=True, kw_only=True)
class Show:
    """A Show with notes and no panels is a hint. Text outside Plotly specs needs no escaping."""

    steps: int = 1
    start: int = -1  # the step to open at; -1 is the last
    story: str = ""  # when this changes, the player goes back to `start`
    counter: Text = ""  # where the step stands, if "step / last" would mislead
    panels: Mapping[str, Panel] = field(default_factory=dict)
    areas: Sequence[str] = ()  # rows of panel names, as in CSS grid-template-areas
    columns: Sequence[float] = (1,)  # relative widths
    sentence: Text = ""
    readouts: Mapping[str, Text] = field(default_factory=dict)
    notes: Sequence[str] = ()  # what must not be missed: unconverged, projected, approximate
    offers: Mapping[str, str] = field(default_factory=dict)  # buttons, by action name
    suggestion: str = ""  # in place of the guide's, if that is about a picture which is not shown
    paint: Paint = Paint()
    provisional: bool = False  # only the first steps: see early.py

    # The rest stays on the server.
    formula: str = ""  # LaTeX
    facts: Mapping[str, Any] = field(default_factory=dict)  # numbers that a lesson may quote
    table: Mapping[str, Any] = field(default_factory=dict)  # the columns of the CSV file
    tables: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # more files, by title
    code: str = ""  # Python that reproduces the numbers
    exercise: Callable[[], Exercise] | None = None  # on a page that takes a student's iterates
