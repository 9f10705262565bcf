"""Changing the targets: by typing, dragging or opening a file, and repairing impossible ones."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec
import numpy as np
from scipy.linalg import qr

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.geometry.partial import nearest_keeping
from maxent_core.geometry.polytope import Polytope

from ..display.show import Show
from ..display.text import number
from ..models.opening import is_model
from ..scene.drawing import File
from ..scene.scene import Action
from .bars import stand_by
from .drawn import (
    SETTING_OFFERS,
    Drawn,
    F,
    family_of,
    hint,
    load_family,
    nouns_of,
    standing_for,
    take_offer,
)
from .notation import renamed_targets
from .picture import frame_of
from .targets import (
    UNMOVED,
    S,
    Targets,
    TargetScene,
    UnknownElementError,
    changes,
    targets_of,
    typed_last,
    typed_targets,
    unknown_elements,
    with_targets,
)

_NEVER_SLOW = 12  # elements
_SLIDING_REACH = 0.98  # of the way from the centre to the boundary


def explained(show: Callable[[S, Targets], Show]) -> Callable[[S], Show]:
    """A view's `show`, from one that is handed the targets. Refusals mark and offer repairs."""

    def explaining(scene: S) -> Show:
        try:
            drawn = family_of(scene)
            if len(drawn.labels) > _NEVER_SLOW:
                _stand_by(scene, drawn)
            return show(scene, targets_of(scene, drawn))
        except mx.OutsideError as error:
            return _refusal(scene, drawn, error)
        except UnknownElementError as error:
            return Show(notes=[str(error)], offers={"forget": "Remove targets without an element"})
        except mx.InputError as error:
            return hint(scene, error)

    return explaining


def _stand_by(scene: S, drawn: Drawn) -> None:
    element, centre = nouns_of(scene)[1], drawn.family.polytope.centre.clip(0, 1)
    sentence = (
        f"With equal weights, every {drawn.family.noun} is as likely as any other, and these are "
        "the marginals."
    )
    title = f"How often each {element} is used, at equal weights"
    stand_by(drawn, title, centre, typed_targets(scene, drawn), sentence)


def _refusal(scene: S, drawn: Drawn, error: mx.OutsideError) -> Show:
    assert error.nearest is not None
    typed, broken = typed_targets(scene, drawn), error.inequality
    note = (
        f"No distribution over {drawn.family.noun}s has these marginals: {broken.words}. "
        f"The nearest possible targets move {changes(drawn, typed, error.nearest, 4)}."
    )
    offers = {"nearest": "Use the nearest possible targets", "refill": "Fill in new targets"}
    last = typed_last(scene, drawn)
    if last is not None and _keeping(drawn, typed, last) is not None:
        kept = f"{drawn.labels[last]} = {number(typed[last], 7)}"
        offers = {"keep": f"Keep {kept} and adjust the others"} | offers
    aims = drawn.aims(typed)
    marked = standing_for(drawn.edges, broken.normal)
    paint = replace(hint(scene, error).paint, marked_edges=marked, **aims)
    return Show(notes=[note], offers=offers, paint=paint)


def _keeping(drawn: Drawn, typed: Floats, kept: int) -> Floats | None:
    """The possible targets nearest to the typed ones that leave element `kept` alone, if any."""
    body, point = drawn.family.polytope, typed.clip(-1, 2)
    if math.isnan(typed[kept]):
        return None
    if np.isnan(typed).any():
        return nearest_keeping(body, point, kept)
    return body.nearest_within(point, np.where(np.arange(len(typed)) == kept, 0, np.inf))


def act(scene: S, action: Action) -> S:
    """Answer a node's typed target, a refusal's offers, and drags, which stop at the rim."""
    if action.name in SETTING_OFFERS:
        return take_offer(scene, action)
    drawn = family_of(scene)
    body = drawn.family.polytope
    if action.name == "slide":
        return _slid(scene, drawn, action)
    if action.nodes:
        value = action.point[0] if action.point else math.nan
        if value < 0 or value > 1:
            raise mx.InputError("A target is a probability. Keep it between 0 and 1.")
        elements = [e for i, e in enumerate(drawn.nodes) if i in action.nodes and e is not None]
        return with_targets(scene, drawn, dict.fromkeys(elements, value))
    if action.name == "forget":
        gone = dict.fromkeys(unknown_elements(scene, drawn))
        return scene.replace(targets=renamed_targets(scene.targets, gone))
    if action.name == "refill":
        return with_targets(scene, drawn, np.full(body.size, np.nan))
    try:
        values = targets_of(scene, drawn).values
    except mx.OutsideError as error:
        assert error.nearest is not None
        return _repaired(scene, drawn, error.nearest, action.name == "keep")
    frame = frame_of(body.basis)
    if action.name != "target" or len(action.point) != frame.shape[1]:
        return scene
    values = body.nearest(values + frame @ (action.point - (values - body.centre) @ frame))
    return with_targets(scene, drawn, _short(body, values, np.full(body.size, np.nan)))


def _slid(scene: S, drawn: Drawn, action: Action) -> S:
    """One target dragged on the drawing. The others give way as little as keeps all possible.

    All stay a little inside the polytope, where their weights are finite.
    """
    items, columns = (action.nodes, drawn.nodes) if action.nodes else (action.edges, drawn.edges)
    element = next((e for i, e in enumerate(columns) if i in items), None)
    if element is None or len(action.point) != 1:
        return scene
    body, typed = drawn.family.polytope, typed_targets(scene, drawn)
    axis, centre = np.eye(1, body.size, element)[0], body.centre
    reach = body.maximize([-axis, axis])[:, element]
    low, high = centre[element] + _SLIDING_REACH * (reach - centre[element])
    low, high = math.ceil(100 * low - UNMOVED) / 100, math.floor(100 * high + UNMOVED) / 100
    typed[element] = np.clip(action.point[0], low, high) if low <= high else centre[element]
    # Stretching the targets about the centre has the effect of shrinking the polytope.
    stretched = centre + (typed - centre) / _SLIDING_REACH
    stretched[element] = np.clip(stretched[element], *reach)
    if (kept := _keeping(drawn, stretched, element)) is None:
        return scene
    return _with_typed(scene, drawn, centre + _SLIDING_REACH * (kept - centre), typed)


def with_family(scene: F, family: str) -> F:
    """The scene with another family, and without its targets if they are impossible there."""
    changed = scene.replace(family=family)
    if isinstance(changed, TargetScene):
        try:
            targets_of(changed, family_of(changed))
        except mx.OutsideError:
            return act(changed, Action("refill"))
        except mx.InputError:
            pass  # The page explains what this family lacks.
    return changed


def _repaired(scene: S, drawn: Drawn, nearest: Floats, keep: bool) -> S:
    typed, kept = typed_targets(scene, drawn), typed_last(scene, drawn) if keep else None
    if kept is not None and (keeping := _keeping(drawn, typed, kept)) is not None:
        nearest = keeping
    return _with_typed(scene, drawn, nearest, typed)


def _with_typed(scene: S, drawn: Drawn, nearest: Floats, typed: Floats) -> S:
    """Short numbers near `nearest`. Targets that were left to be filled in stay so."""
    values = _short(drawn.family.polytope, nearest, typed)
    values = np.where(abs(values - typed) <= UNMOVED, typed, values)  # to the last bit
    return with_targets(scene, drawn, np.where(np.isnan(typed), np.nan, values))


def _short(body: Polytope, values: Floats, typed: Floats) -> Floats:
    """A point nearby with three decimals, if the polytope has one. Entries as typed stay."""
    fixed = abs(values - typed) <= UNMOVED
    precedence = 1 + 1e3 * ~np.isnan(typed) + 1e6 * fixed
    free = qr(body.basis.T * precedence, mode="r", pivoting=True)[1][: body.dimension]
    shift = np.linalg.solve(body.basis[free], ((values.round(3) - values) * ~fixed)[free])
    short = (values + body.basis @ shift).round(12) + 0.0
    clear = body.margin(values) == 0 or body.margin(short) > 0
    return short if clear and body.separate(short) is None else values.round(14) + 0.0


def load(scene: S, files: Sequence[File]) -> tuple[S, str]:
    """A model's own marginals become the targets, and so do edges' numbers between 0 and 1."""
    loaded, remark = load_family(scene, files)
    drawing = loaded.drawing
    if any(map(is_model, files)):
        with suppress(mx.InputError):  # The page will say why it cannot use the model.
            drawn = family_of(loaded)
            assert isinstance(drawn.family, mx.Configurations)
            own = drawn.family.marginals(drawn.family.model.theta)
            return with_targets(loaded, drawn, own), f"{remark} Its marginals are the targets."
        return loaded, remark
    weights = {edge.weight for edge in drawing.edges}
    if weights <= {1} or not all(0 <= weight <= 1 for weight in weights):
        return loaded, remark
    edges = tuple(msgspec.structs.replace(e, target=e.weight) for e in drawing.edges)
    drawing = msgspec.structs.replace(drawing, edges=edges)
    return loaded.replace(drawing=drawing), f"{remark} The edges' numbers are their targets."
