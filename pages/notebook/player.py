"""The app's player, in a notebook's output or in a file."""

import operator
from dataclasses import replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from maxent_core.errors import InputError, counted

from ..common.display.motion import at_step
from ..common.display.palette import FAINT, INK
from ..common.display.show import Panel
from ..common.display.text import literal
from ..common.display.typeset import Explanations, explanations
from ..common.iterates.overlay import TERMS
from ..common.runtime.formats import encode_scene
from ..common.runtime.jobs import solved
from ..common.runtime.offline import standalone
from .library import carry, library, loader
from .subject import Subject

if TYPE_CHECKING:
    import plotly.graph_objects as go

_FRAME_STYLE = "display: block; width: 100%; height: 612px; border: 0; border-radius: 10px"


class Player:
    """What `show` returns. As a cell's last line, or passed to `display`, it plays inline.

    Attributes
    ----------
    steps : int
        How many steps the player has. The first is 0.
    panels : list of str
        The names that `figure` takes.
    notes : list of str
        What the player says must not be missed, such as that a run did not converge.

    Methods
    -------
    figure, sentence, save

    Examples
    --------
    >>> lab.show(mx.scale_matrix([[1, 2], [2, 1]]))
    Player(1 step; panels scaled, matrix, gaps)
    """

    def __init__(self, subject: Subject) -> None:
        show = subject.show()
        if not show.panels:
            raise InputError(" ".join(show.notes))
        panels = {name: _undraggable(panel) for name, panel in show.panels.items()}
        self._subject, self._solved = subject, solved(replace(show, panels=panels))
        self._played = msgspec.json.decode(self._solved.played)
        self.steps, self.notes = show.steps, list(show.notes)
        self.panels = list(panels)

    def __repr__(self) -> str:
        return f"Player({counted(self.steps, 'step')}; panels {', '.join(self.panels)})"

    def figure(self, panel: str | None = None, step: int = -1) -> "go.Figure":
        """One panel at one step, as a Plotly figure to restyle or export.

        Parameters
        ----------
        panel : str, optional
            One of `panels`. By default the first.
        step : int
            Negative steps count from the end.

        Returns
        -------
        plotly.graph_objects.Figure

        Examples
        --------
        >>> player = lab.show(mx.max_cut_model(nx.cycle_graph(3)))
        >>> player.figure("marginals", step=5).layout.title.text
        'Every marginal against α'
        """
        import plotly.graph_objects as go

        name = self.panels[0] if panel is None else panel
        if name not in self.panels:
            raise InputError(f"There is no panel {name!r}. There are: {', '.join(self.panels)}.")
        spec = at_step(self._played["panels"][name], self._step(step))
        figure = go.Figure(list(map(_for_plotly, spec["data"])), spec["layout"])
        if spec["rows"]:
            head, *rows = ([literal(cell) for cell in row] for row in spec["rows"])
            cells = {"values": list(zip(*rows, strict=True)), "fill_color": "white"}
            figure.add_table(header={"values": head, "fill_color": FAINT}, cells=cells)
        elif not spec["data"]:
            figure.add_annotation(text=literal(spec["message"]), showarrow=False)
            figure.update_layout(xaxis_visible=False, yaxis_visible=False)
        badge = explanations(self._subject.scene, headed=False).badges.get(spec["kind"])
        return figure.update_layout(
            template="plotly_white",
            title_text=literal(spec["title"] + (f" · {badge[0]}" if badge else "")),
            font_color=INK,
            margin={"t": 56, "l": 48, "b": 48, "r": max(24, figure.layout.margin.r or 0)},
            legend={"orientation": "h", "yref": "container", "y": 0},
        )

    def sentence(self, step: int = -1) -> str:
        """What the player says at one step.

        Parameters
        ----------
        step : int
            Negative steps count from the end.

        Returns
        -------
        str

        Examples
        --------
        >>> lab.show(mx.Model({("a",): 2.0})).sentence().endswith("proved optimal.")
        True
        """
        return str(at_step(self._played["sentence"], self._step(step)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the player as one HTML file that needs nothing else, or its scene for the app.

        Parameters
        ----------
        path : str or path
            It ends in .html, or in .json for a scene file, which holds what `link` would.

        Examples
        --------
        >>> lab.show(mx.Model({("a",): 2.0})).save("figure.html")
        """
        file = Path(path)
        if file.suffix.lower() == ".json":
            file.write_bytes(encode_scene(self._subject.linked()))
        elif file.suffix.lower() in (".html", ".htm"):
            file.write_text(self._page(), encoding="utf-8")
        else:
            raise InputError(
                "Save a player as .html, or its scene as .json. For an image, use "
                "figure(...).write_image(...), or the player's own button."
            )

    def _repr_html_(self) -> str:
        """HTML that is complete in itself."""
        return library() + self._frame()

    def _ipython_display_(self) -> None:
        from IPython.display import display

        carry()
        display({"text/html": self._frame(), "text/plain": repr(self)}, raw=True)

    def _frame(self) -> str:
        """A frame keeps keys, styles and Plotly apart from the notebook's and other players'."""
        # Only quotes and ampersands can end an attribute's value.
        page = self._page(loader()).replace("&", "&amp;").replace("'", "&#39;")
        words = escape(" ".join([*self.notes, self.sentence()]))
        return (
            f"<iframe title='MaxEnt Lab player' style='{_FRAME_STYLE}' srcdoc='{page}'></iframe>"
            # Where frames are not trusted, styles are not either, and these words show.
            "<style>.maxent-untrusted { display: none }</style>"
            f"<p class='maxent-untrusted tex2jax_ignore mathjax_ignore'><code>{words}</code> "
            "To see the player, run this cell or trust the notebook.</p>"
        )

    def _page(self, loader: str = "") -> str:
        scene = self._subject.scene
        if scene.mode == "cities":  # The map shows them.
            scene = msgspec.structs.replace(scene, drawing=type(scene.drawing)())
        return standalone(scene, self._solved, self._explanations(), loader)

    def _explanations(self) -> Explanations:
        subject, found = self._subject, explanations(self._subject.scene)
        heading = found.heading and replace(
            found.heading,
            question=subject.question or found.heading.question,
            suggestion="Press play, or step with the arrow keys."
            if self.steps > 1
            else "Tap anything with a dotted line to see what it means.",
        )
        return replace(found, heading=heading, terms={**TERMS, **found.terms, **subject.terms})

    def _step(self, step: int) -> int:
        try:
            return range(self.steps)[operator.index(step)]
        except (IndexError, TypeError):
            raise InputError(f"The steps are 0 to {self.steps - 1}, not {step!r}.") from None


def _undraggable(panel: Panel) -> Panel:
    """Nothing here could answer a drag."""
    title = panel.title.split(": drag ")[0] if isinstance(panel.title, str) else panel.title
    return replace(panel, title=title, handles=())


def _for_plotly(trace: dict[str, Any]) -> dict[str, Any]:
    """Without what only the player reads, and in the key only if it is drawn at this step."""
    drawn = trace.get("opacity") != 0 and trace.get("x") != []
    listed = bool(trace.get("showlegend")) and drawn
    return {key: value for key, value in trace.items() if key != "meta"} | {"showlegend": listed}
