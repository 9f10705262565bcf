"""The target marginals of a scene: reading them, filling in the missing, and writing them."""

import math
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.errors import listing, quoted
from maxent_core.fitting.interior import feasible, outside, rounding_reach
from maxent_core.geometry.partial import broken_by_given, nearest_to_given
from maxent_core.geometry.polytope import Polytope

from ..display.motion import Positions
from ..display.show import Paint
from ..display.text import number
from ..models.graphs import assignment
from ..scene.scene import Mode, setting
from .anchors import Anchors, anchored, deleted, renaming
from .drawn import Drawn, FamilyScene
from .notation import parse_targets, renamed_targets, target_line, targeted_in

UNMOVED = 1e-9  # A target that changes by less has only met rounding error.

_MOST_CHANGES_LISTED = 3
_STRONGEST_TILT = 40

Shift = Annotated[float, setting("Add to every λ", ge=-5, le=5, step=0.25, widget="slider")]


class TargetScene(FamilyScene, frozen=True):
    """A drawn edge carries its own target. Those of other elements are in `targets`."""

    drawing_scopes = FamilyScene.drawing_scopes | dict.fromkeys(
        ["targets", "target_nodes", "boundary", "pull"], "targets"
    )

    targets: Annotated[
        str,
        setting(
            "Targets of nodes and other elements",
            "One a line, such as a: 0.4. Those left out are filled in.",
            widget="area",
            placeholder="a: 0.4",
            max_length=40_000,
        ),
    ] = ""
    target_nodes: Anchors = ()
    boundary: Annotated[
        Literal["face", "pull"],
        setting(
            "Target on the boundary",
            "There λ* is infinite. Keep only the members of the target's face, or move the "
            "target ε of the way to the centre.",
            labels={"face": "Use its face", "pull": "Pull it inside"},
        ),
    ] = "face"
    pull: Annotated[float, setting("Pull ε", ge=1e-6, le=1, step=0.01)] = 0.01

    def surviving(self) -> dict[str, Any]:
        names: dict[str, str | None] = {}
        if self.family == "sets":
            names |= self._renamed_elements()
        names |= renaming(targeted_in(self.targets), self.target_nodes, self.drawing)
        names |= dict.fromkeys(deleted(self.target_nodes, self.drawing))
        targets = renamed_targets(self.targets, names)
        anchors = anchored(targeted_in(targets), self.drawing)
        return super().surviving() | {"targets": targets, "target_nodes": anchors}

    @property
    def lists_targets(self) -> bool:
        """Whether `targets` is in use. Under a family of edges it waits, out of sight."""
        return self.family in ("sets", "independent-sets", "model")

    @property
    def mode(self) -> Mode:  # type: ignore[override]
        return "plain" if self.family in ("independent-sets", "sets") else "targets"


S = TypeVar("S", bound=TargetScene)


class UnknownElementError(mx.InputError):
    """A target is for something that the family does not have."""


@dataclass(frozen=True)
class Targets:
    """`values` lie in the polytope. `typed` is what was asked for, with NaN where nothing was."""

    drawn: Drawn
    typed: Floats
    values: Floats
    pull: float | None

    def fit(self, source: Any = None, **options: Any) -> mx.Fit:
        """`max_entropy` for the family, or for an oracle of it, with the scene's remedy."""
        return mx.max_entropy(source or self.drawn.family, self.values, pull=self.pull, **options)

    def notes(self, fit: mx.Fit) -> list[str]:
        """What was done to the typed targets: rounding undone, and the boundary's remedy."""
        moved = changes(self.drawn, self.typed, self.values, 7)
        note = f"The targets miss only by rounding, so they were moved: {moved}."
        return [note, *fit.notes] if moved else list(fit.notes)

    def paint(self, vectors: Floats, at: Positions = None, **more: Any) -> Paint:
        """`Drawn.paint`, with the targets in use."""
        return self.drawn.paint(vectors, at, **self.drawn.aims(self.values), **more)

    @property
    def code(self) -> str:
        """Python that makes `family`, `targets` and `pull`."""
        values = assignment("targets", self.values.tolist())
        return f"{self.drawn.code}\n{values}\npull = {self.pull!r}"


def changes(drawn: Drawn, typed: Floats, values: Floats, digits: int) -> str:
    """ "ab 0.9 → 0.8667, …", for the typed targets that differ most from `values`."""
    shifts = np.nan_to_num(abs(values - typed)).round(9)
    moved = np.argsort(-shifts, kind="stable")[: np.count_nonzero(shifts)]
    listed = [
        f"{drawn.labels[e]} {number(typed[e], digits)} → {number(values[e].round(9), digits)}"
        for e in moved[:_MOST_CHANGES_LISTED]
    ]
    more = len(moved) - len(listed)
    return ", ".join(listed) + (f" and {more} more" if more else "")


def targets_of(scene: TargetScene, drawn: Drawn) -> Targets:
    """Raises OutsideError if no distribution has the typed targets."""
    typed, pull = typed_targets(scene, drawn), scene.pull if scene.boundary == "pull" else None
    return Targets(drawn, typed, _completed(drawn, typed), pull)


def typed_targets(scene: TargetScene, drawn: Drawn) -> Floats:
    """NaN where there is none."""
    if strangers := unknown_elements(scene, drawn):
        raise UnknownElementError(_why_unknown(strangers[0], drawn.labels))
    listed = _listed(scene)
    typed = np.array([listed.get(label.strip(), np.nan) for label in drawn.labels])
    for edge, column in zip(scene.drawing.edges, on_edges(scene, drawn), strict=True):
        if column is not None and edge.target is not None:
            if abs(typed[column] - edge.target) > 0:
                raise mx.InputError(
                    f"{quoted(drawn.labels[column])} has one target on the drawing and another "
                    "under Settings. Remove one."
                )
            typed[column] = edge.target
    if (abs(typed) > 1e6).any():
        raise mx.InputError("A target is a probability. Keep each between 0 and 1.")
    return typed


def unknown_elements(scene: TargetScene, drawn: Drawn) -> list[str]:
    """The names that have a target and are no element."""
    known = {label.strip() for label in drawn.labels}
    return [name for name in _listed(scene) if name not in known]


def _why_unknown(name: str, labels: Sequence[str]) -> str:
    if re.search(r"[\s:=]\d*[.,]\d+[\s,;]", name):
        return f"{quoted(name)} seems to hold another target. Put each on a line of its own."

    def signs(text: str) -> list[str]:
        return sorted(filter(str.isalnum, text.casefold()))

    alike = [label for label in labels if signs(label) == signs(name)]
    if alike := alike or get_close_matches(name, labels, 1, 0.7):
        advice = f"Is it meant to be {quoted(alike[0])}?"
    else:
        advice = f"Its elements are {listing(labels)}."
    return f"There is a target for {quoted(name)}, but this family has no such element. {advice}"


def typed_last(scene: TargetScene, drawn: Drawn) -> int | None:
    """The element whose target was typed last: an edge's, or else the last one listed."""
    carried, edge = on_edges(scene, drawn), scene.drawing.typed
    if edge is not None and edge < len(carried) and carried[edge] is not None:
        return carried[edge]
    columns = {label.strip(): e for e, label in enumerate(drawn.labels)}
    return next((columns.get(name) for name in reversed(_listed(scene))), None)


def with_targets(scene: S, drawn: Drawn, values: Floats | Mapping[int, float]) -> S:
    """The scene with new targets for all elements, or for some. NaN leaves one to be filled in."""
    pairs = values.items() if isinstance(values, Mapping) else enumerate(values.tolist())
    given = {e: None if math.isnan(value) else value for e, value in pairs}
    carried = on_edges(scene, drawn)
    edges = tuple(
        replace(edge, target=given[e]) if e in given else edge
        for edge, e in zip(scene.drawing.edges, carried, strict=True)
    )
    labels = {e: drawn.labels[e].strip() for e in given}
    lines = renamed_targets(scene.targets, dict.fromkeys(labels.values())).splitlines()
    lines += [
        target_line(labels[e], value)
        for e, value in given.items()
        if value is not None and e not in carried
    ]
    drawing = replace(scene.drawing, edges=edges, typed=None)
    return scene.replace(drawing=drawing, targets="\n".join(lines))


def on_edges(scene: TargetScene, drawn: Drawn) -> Sequence[int | None]:
    """The element whose target each drawn edge carries."""
    return drawn.edges if scene.mode == "targets" else [None] * len(drawn.edges)


def _listed(scene: TargetScene) -> dict[str, float]:
    return parse_targets(scene.targets) if scene.lists_targets else {}


def _completed(drawn: Drawn, typed: Floats) -> Floats:
    """A point of the polytope with the typed entries, as far inside as they allow."""
    body, missing = drawn.family.polytope, np.isnan(typed)
    if not missing.any():
        return feasible(body, typed)
    # Uniform marginals would leave nothing to fit. An element's lean depends on its label alone.
    leans = np.array(
        [np.random.default_rng(zlib.crc32(s.encode())).uniform(-1, 1) for s in drawn.labels]
    )
    point = np.where(missing, drawn.family.marginals(leans), typed)
    if missing.all():
        return point
    found = body.nearest_within(point, np.where(missing, np.inf, 0.0))
    if found is None:
        found = _unrounded(body, typed, point)
    # The nearest point is often on the boundary, where the weights would be absurd.
    point = _tilted(drawn.family, leans, np.where(missing, np.nan, found))
    inner = body.nearest_within(point, np.where(missing, np.inf, 0.0))
    return found if inner is None else inner


def _unrounded(body: Polytope, typed: Floats, point: Floats) -> Floats:
    """A point of the polytope near `point` that rounds to the typed entries, or a refusal."""
    missing, nearest = np.isnan(typed), nearest_to_given(body, typed)
    at_fault, reach = abs(nearest - typed) > UNMOVED, rounding_reach(typed[~missing])
    if not at_fault.any():
        return nearest
    for allowed in reach * at_fault, reach:
        found = body.nearest_within(point, np.where(missing, np.inf, allowed))
        if found is not None:
            return found
    raise outside(body, broken_by_given(body, typed, nearest), nearest)


def _tilted(family: mx.Family, leans: Floats, wanted: Floats) -> Floats:
    """`wanted`, with the marginals that its NaNs get when only the others' weights are fitted."""
    given = ~np.isnan(wanted)
    placing = np.eye(len(wanted))[given]

    def dual(tilt: Floats) -> tuple[float, Floats]:
        log_partition, marginals = family.log_partition_and_marginals(leans + tilt @ placing)
        return log_partition - float(tilt @ wanted[given]), (marginals - wanted)[given]

    bounds = [(-_STRONGEST_TILT, _STRONGEST_TILT)] * len(placing)
    limits = {"ftol": 1e-13, "gtol": 1e-8, "maxfun": 200}
    best = minimize(dual, np.zeros(len(placing)), jac=True, bounds=bounds, options=limits)
    return np.where(given, wanted, family.marginals(leans + best.x @ placing))
