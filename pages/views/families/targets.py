"""The target marginals of a scene: reading, completing, refusing, drawing and dragging them."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import numpy as np
from scipy.linalg import qr

import maxent_core as mx
from maxent_core.arrays import Floats
from maxent_core.families.polytope import Polytope
from maxent_core.fitting.interior import feasible, rounding_reach
from maxent_core.shadows import Shadow, shadow
from pages.figures import charts, polytope
from pages.figures.motion import Positions
from pages.figures.palette import GREY, TARGET
from pages.figures.show import Handle, Paint, Panel, Show, Spec
from pages.figures.text import number
from pages.scene.drawing import File
from pages.scene.edge_list import parse_number
from pages.scene.scene import Action, Mode, Scene, setting
from pages.views.graphs import assignment, load_graph

from . import Drawn, FamilyScene, family_of, hint, spread

_MOST_CHANGES_LISTED = 3
_LONGEST_VERTEX_LABEL = 14
_EYE = (1.3, -0.5, 0.45)


class TargetScene(FamilyScene, frozen=True):
    """A drawn edge carries its own target. Those of other elements are in `targets`."""

    tied = FamilyScene.tied | {"targets": "targets"}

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

    @property
    def mode(self) -> Mode:  # type: ignore[override]
        return "plain" if self.family in ("independent-sets", "sets") else "targets"


S = TypeVar("S", bound=TargetScene)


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
        moved = np.flatnonzero(abs(self.values - self.typed) > 1e-9)
        changes = [
            f"{self.drawn.labels[e]} {number(self.typed[e], 7)} → {number(self.values[e], 7)}"
            for e in moved[:_MOST_CHANGES_LISTED]
        ]
        more = f" and {len(moved) - len(changes)} more" * (len(moved) > len(changes))
        note = f"The targets miss only by rounding, so they were moved: {', '.join(changes)}{more}."
        return [note] * bool(changes) + list(fit.notes)

    def paint(self, vectors: Floats, at: Positions = None, **more: Any) -> Paint:
        """`Drawn.paint`, with the targets that were filled in."""
        return self.drawn.paint(vectors, at, targets=spread(self.values, self.drawn.edges), **more)

    @property
    def code(self) -> str:
        """Python that makes `family`, `targets` and `pull`."""
        values = assignment("targets", self.values.tolist())
        return f"{self.drawn.code}\n{values}\npull = {self.pull!r}"


def targets_of(scene: TargetScene, drawn: Drawn) -> Targets:
    """Raises OutsideError if no distribution has the typed targets."""
    listed = _listed(scene.targets)
    typed = np.array([listed.get(label.strip(), np.nan) for label in drawn.labels])
    for edge, column in zip(scene.drawing.edges, _on_edges(scene, drawn), strict=True):
        if column is not None:
            typed[column] = np.nan if edge.target is None else edge.target
    if (abs(typed) > 1e6).any():
        raise mx.InputError("A target is a probability. Keep each between 0 and 1.")
    pull = scene.pull if scene.boundary == "pull" else None
    return Targets(drawn, typed, _completed(drawn, typed), pull)


def _on_edges(scene: TargetScene, drawn: Drawn) -> Sequence[int | None]:
    """The element whose target each drawn edge carries."""
    return drawn.edges if scene.mode == "targets" else [None] * len(drawn.edges)


def _listed(text: str) -> dict[str, float]:
    found = {}
    for line in filter(str.strip, text.splitlines()):
        label, _, value = line.strip().rpartition(next((s for s in ":=" if s in line), " "))
        if not label or (target := parse_number(value)) is None:
            raise mx.InputError(f"Cannot read the target “{line[:60]}”. Write it like “a: 0.4”.")
        found[label.strip()] = target
    return found


def _completed(drawn: Drawn, typed: Floats) -> Floats:
    """A point of the polytope with the typed entries, off its boundary if they allow."""
    body, missing = drawn.family.polytope, np.isnan(typed)
    if not missing.any():
        return feasible(body, typed)
    # Uniform marginals would leave nothing to fit. An element's lean depends on its label alone.
    leans = [np.random.default_rng(zlib.crc32(s.encode())).uniform(-1, 1) for s in drawn.labels]
    guess = drawn.family.marginals(leans)
    if missing.all():
        return guess
    point = np.where(missing, guess, typed)
    # Part of the way from an inner point to any other point is inside too.
    attempts = [(stretch, 0.0) for stretch in (1.3, 1.02, 1.001, 1.0)]
    for stretch, reach in [*attempts, (1.0, rounding_reach(typed[~missing]))]:
        far = body.nearest_within(
            guess + stretch * (point - guess), np.where(missing, np.inf, reach)
        )
        if far is not None:
            return guess + (far - guess) / stretch
    for _ in range(3):  # Leave the blame to the typed entries.
        point[missing] = body.nearest(point)[missing]
    return feasible(body, point)


def explained(show: Callable[[S, Targets], Show]) -> Callable[[S], Show]:
    """A view's `show`, from one that is handed the targets. Refusals mark and offer repairs."""

    def explaining(scene: S) -> Show:
        try:
            drawn = family_of(scene)
            return show(scene, targets_of(scene, drawn))
        except mx.OutsideError as error:
            return _refusal(scene, drawn, error)
        except mx.InputError as error:
            return hint(scene, error)

    return explaining


def _refusal(scene: TargetScene, drawn: Drawn, error: mx.OutsideError) -> Show:
    used, shown = np.flatnonzero(error.inequality.normal), hint(scene, error)
    paint = replace(shown.paint, marked_edges=[i for i, e in enumerate(drawn.edges) if e in used])
    offers = {"nearest": "Use the nearest possible targets", "refill": "Fill in new targets"}
    return replace(shown, paint=paint, offers=offers)


def with_targets(scene: S, drawn: Drawn, values: Floats) -> S:
    """The scene with these targets. NaN leaves one to be filled in."""
    given = [None if math.isnan(value) else value for value in values.tolist()]
    columns = _on_edges(scene, drawn)
    edges = tuple(
        edge if column is None else msgspec.structs.replace(edge, target=given[column])
        for edge, column in zip(scene.drawing.edges, columns, strict=True)
    )
    changes: dict[str, Any] = {"drawing": msgspec.structs.replace(scene.drawing, edges=edges)}
    if others := [e for e in range(len(given)) if e not in columns]:
        listed = _listed(scene.targets) | {drawn.labels[e].strip(): given[e] for e in others}
        lines = [f"{label}: {value!r}" for label, value in listed.items() if value is not None]
        changes["targets"] = "\n".join(lines)
    return scene.but(**changes)


def act(scene: S, action: Action) -> S:
    """Answer the offers of a refusal, and the drag of the target, which stops at the boundary."""
    drawn = family_of(scene)
    body = drawn.family.polytope
    if action.name == "refill":
        return with_targets(scene, drawn, np.full(body.size, np.nan))
    try:
        values = targets_of(scene, drawn).values
    except mx.OutsideError as error:
        assert error.nearest is not None
        values = error.nearest
    frame = frame_of(body.basis)
    if action.name == "target" and len(action.point) == frame.shape[1]:
        values = body.nearest(values + frame @ (action.point - (values - body.centre) @ frame))
    return with_targets(scene, drawn, _short(body, values))


def load(scene: S, files: Sequence[File]) -> tuple[Scene, str]:
    """Open a graph. Numbers on its edges that could be probabilities become their targets."""
    loaded, remark = load_graph(scene, files)
    weights = {edge.weight for edge in loaded.drawing.edges}
    if weights <= {1} or not all(0 <= weight <= 1 for weight in weights):
        return loaded, remark
    edges = tuple(msgspec.structs.replace(e, target=e.weight) for e in loaded.drawing.edges)
    drawing = msgspec.structs.replace(loaded.drawing, edges=edges)
    return loaded.but(drawing=drawing), f"{remark} The edges' numbers are their targets."


def _short(body: Polytope, values: Floats) -> Floats:
    """A point nearby with three decimals, if the polytope has one."""
    free = qr(body.basis.T, mode="r", pivoting=True)[1][: body.dimension]
    shift = np.linalg.solve(body.basis[free], (values.round(3) - values)[free])
    short = (values + body.basis @ shift).round(12) + 0.0
    clear = body.margin(values) == 0 or body.margin(short) > 0
    return short if clear and body.separate(short) is None else values.round(14) + 0.0


def frame_of(basis: Floats) -> Floats:
    """Orthonormal axes (columns) in which to draw a hull with this basis.

    Three for three dimensions, else two, with the elements' directions spread around a circle.
    Axes that a hull of fewer dimensions lacks are zero.
    """
    size, dimension = basis.shape
    turns = 2 * np.pi * np.arange(size) / size
    frame, found = np.zeros((size, 3 if dimension == 3 else 2)), 0
    for wish in np.sin(turns), np.cos(turns), *np.eye(size):
        axis = basis @ (wish @ basis) - frame @ (wish @ frame)
        if found < frame.shape[1] and np.linalg.norm(axis) > 1e-4:
            frame[:, found] = axis / np.linalg.norm(axis)
            found += 1
    return frame


def place(drawn: Drawn, marginals: Floats) -> Floats:
    """Where marginals (the last axis) fall in the polytope's panel."""
    body = drawn.family.polytope
    return ((marginals - body.centre) @ frame_of(body.basis)).round(5)


def outline_of(drawn: Drawn, frame: Floats) -> tuple[Shadow, list[str], list[Paint]]:
    """The polytope's shadow about its centre, with each corner's label and paint."""
    body = drawn.family.polytope
    outline = shadow(body.maximize, frame.T)
    texts = [drawn.member(source) for source in outline.sources]
    texts = texts if max(map(len, texts)) <= _LONGEST_VERTEX_LABEL else [""] * len(texts)
    paints = [drawn.paint(s, legend=f"One {drawn.family.noun}.") for s in outline.sources]
    corners = (outline.corners - body.centre @ frame).round(5)
    return replace(outline, corners=corners), texts, paints


def polytope_panel(
    drawn: Drawn, target: Floats | None, more: Sequence[Spec] = (), title: str = "Marginals"
) -> Panel:
    """The polytope with labelled vertices, `more` traces (see `place`) and the target to drag."""
    body = drawn.family.polytope
    frame = frame_of(body.basis)
    outline, texts, paints = outline_of(drawn, frame)
    data = polytope.body(outline, GREY, opacity=0.16)
    corners = polytope.vertices(outline.corners, texts, paints)
    if len(texts) > polytope.MOST_LABELS:
        corners[0]["marker"]["size"] /= 2
    data += [*corners, *more]
    handle = None
    if target is not None:
        point = place(drawn, target)
        data.append(charts.dots(point[:, None], TARGET, "target θ", 11))
        handle = Handle("target", "Target θ", point.tolist()) if body.dimension else None
    layout = polytope.space([""] * frame.shape[1], 1.1 * outline.corners, True, _EYE)
    if "scene" in layout:
        layout["scene"]["camera"]["center"] = {"z": 0}
    for name, axis in layout.get("scene", layout).items():
        if name.endswith("axis"):
            axis["visible"] = False
    kind: Literal["exact", "shadow", "partial shadow"]
    kind = "exact" if body.dimension <= 3 else "shadow" if outline.complete else "partial shadow"
    return Panel(title, data, layout, kind, handle)
