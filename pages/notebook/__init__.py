"""The pages' pictures for results that were solved elsewhere. Never imports Streamlit."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import maxent_core as mx

from ..common.runtime import formats
from ..common.runtime.jobs import show_of
from . import applications, counts, fits, paths, traces
from .player import Player
from .subject import Options, Positions, Subject

__all__ = ["Player", "link", "show"]

_SUBJECTS: dict[type, Callable[[Any, Options], Subject]] = {
    mx.EntropyPath: paths.of_path,
    mx.Trace: traces.of_trace,
    mx.Model: paths.of_model,
    mx.Fit: fits.of_fit,
    mx.Count: counts.of_count,
    mx.TourRounding: applications.of_tour,
    mx.Scaling: applications.of_scaling,
}


def show(x: Any, *, mine: Any = None, positions: Positions = None, **settings: Any) -> Player:
    """The app's player for a result, in a notebook. It needs no server and no internet.

    Parameters
    ----------
    x : EntropyPath, Trace, Fit, Count, TourRounding, Scaling, Model, family, str or path
        A result is drawn as it is, and not solved again. A model gets both of Johnson's methods,
        and a family its uniform distribution. Text is a link, or the name of a scene file.
    mine : array_like or data frame, optional
        Your own iterates, a row for each step, to lay over a path, a trace or a fit. The player
        names the first step that differs.
    positions : mapping or array_like, optional
        An x and a y for each variable, node or city. Names of cities are a mapping's keys.
    **settings
        Those of the page, such as `picture="why"` or `view="samples"`, and the `step` to open at.
        A wrong name gets a list of the right ones.

    Returns
    -------
    Player

    Examples
    --------
    >>> triangle = mx.max_cut_model(nx.cycle_graph(3))
    >>> path = mx.proximal_path(triangle, mx.edgewise_entropy(triangle), [1] * 10)
    >>> lab.show(path)
    Player(11 steps; panels polytope, marginals, weights)
    """
    subject = _subject(x, Options(positions, settings, mine))
    if mine is None:
        return Player(subject)
    if not subject.compares:
        raise mx.InputError("Your own iterates can be laid over a path, a trace or a fit.")
    return Player(replace(subject, question="Do your iterates follow the reference?"))


def link(
    x: Any, site: str = "http://localhost:8501", *, positions: Positions = None, **settings: Any
) -> str:
    """The address that opens the same problem in the app, where it can be edited.

    Parameters
    ----------
    x, positions, **settings
        As for `show`. `x` may also be a Player.
    site : str
        Where the app runs. The command `maxent-lab` starts it at the default.

    Returns
    -------
    str

    Raises
    ------
    InputError
        With the reason, if the app cannot do the same or no link can hold it.

    Examples
    --------
    >>> lab.link(mx.max_cut_model(nx.cycle_graph(3)))[:34]
    'http://localhost:8501/paths?scene='
    """
    subject = x._subject if isinstance(x, Player) else _subject(x, Options(positions, settings))
    if address := formats.link(subject.linked(), site):
        return address
    raise mx.InputError(
        f"This is too large for a link of {formats.MAX_LINK_CHARACTERS:,} characters. Write it "
        'with show(...).save("scene.json"), and choose Open in the app.'
    )


def _subject(x: Any, options: Options) -> Subject:
    for kind, subject_of in _SUBJECTS.items():
        if isinstance(x, kind):
            return subject_of(x, options)
    if isinstance(x, str | PathLike):
        return _of_scene(x, options)
    if hasattr(x, "elements"):
        return fits.of_family(x, options)
    raise mx.InputError(
        f"A {type(x).__name__} cannot be shown. Give a path, a trace, a fit, a count, a tour, "
        "a scaling, a model, a family, a link or a scene file."
    )


def _of_scene(source: str | PathLike[str], options: Options) -> Subject:
    scene = formats.decode_shared(source) if isinstance(source, str) else None
    if scene is None:
        try:
            formats.check_size(Path(source).stat().st_size)
            scene = formats.decode_scene(Path(source).read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeError) as error:
            raise mx.InputError(
                f"This is neither a link to a scene (…?scene=…) nor a scene file: {error}"[:300]
            ) from None
    if options.positions is not None:
        raise mx.InputError("A scene has its own positions.")
    opened = options.applied(scene)
    return Subject(opened, lambda: show_of(opened), lambda: opened)
