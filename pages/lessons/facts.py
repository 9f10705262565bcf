"""The numbers that a lesson may quote or check: the page's own, and some about the drawing."""

import math
import re
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any

import networkx as nx

import maxent_core as mx

from ..common.display.text import number
from ..common.families.drawn import family_of
from ..common.families.targets import TargetScene, targets_of
from ..common.models.drawn import model_of
from ..common.runtime import solving
from ..common.scene.scene import Scene
from .lesson import QUOTE, Text, at_line, unknown

_MOST_ENTRIES = 12
_SLACK = 2e-9  # More than a check's “=” lets pass, so a sum that passes is not the cause.


def _cycles(scene: Scene) -> int:
    edges = scene.drawing.edges
    incidence = nx.Graph((edge.nodes, node) for edge in edges for node in edge.nodes)
    return int(incidence.size() - len(incidence) + nx.number_connected_components(incidence))


def _weight_unit(scene: Scene) -> float:
    """The weights' greatest common divisor, as a share of the largest; 0 if under a millionth.

    Scores that do not tie differ by about this much, so a path that is much colder has ended.
    """
    weights = model_of(scene.drawing).theta
    shares = (weights / (abs(weights).max() or 1)).tolist()
    fractions = [Fraction(share).limit_denominator(10**6) for share in shares]
    parts = math.lcm(*(fraction.denominator for fraction in fractions))
    exact = all(math.isclose(f, s, rel_tol=1e-14) for f, s in zip(fractions, shares, strict=True))
    return 1 / parts if exact and parts <= 10**6 else 0.0


def _targets(scene: Scene) -> list[float]:
    return [edge.target for edge in scene.drawing.edges if edge.target is not None]


def _outside(scene: Scene) -> bool:
    """Of the numbers as typed, even if the page takes them for rounded and moves them."""
    if not isinstance(scene, TargetScene):
        return False
    try:
        targets = targets_of(scene, family_of(scene))
    except mx.OutsideError:
        return True
    return bool((abs(targets.values - targets.typed) > _SLACK).any())


_OF_THE_DRAWING: dict[str, Callable[[Scene], Any]] = {
    "nodes": lambda scene: len(scene.drawing.nodes),
    "edges": lambda scene: len(scene.drawing.edges),
    "cycles": _cycles,
    "drawn_weights": lambda s: [item.weight for item in s.drawing.nodes + s.drawing.edges],
    "weight_unit": lambda scene: solving.aside(_weight_unit, scene),
    "targets_missing": lambda scene: len(scene.drawing.edges) - len(_targets(scene)),
    "targets_out_of_range": lambda scene: sum(not 0 <= x <= 1 for x in _targets(scene)),
    "target_sum": lambda scene: sum(_targets(scene)),
    "target_excess": lambda scene: sum(_targets(scene)) - (len(scene.drawing.nodes) - 1),
    "targets_impossible": lambda scene: solving.aside(_outside, scene),
}


class Facts:
    """The scene is solved only if one of the page's facts is asked for."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @cached_property
    def of_the_page(self) -> dict[str, Any]:
        return solving.facts(self.scene)

    @property
    def names(self) -> list[str]:
        return [*self.of_the_page, *_OF_THE_DRAWING]

    def __getitem__(self, path: str) -> Any:
        """`path` is like "moments[1][0]"."""
        name, *indices = re.findall(r"[-\w]+", path)
        if name in _OF_THE_DRAWING:
            value = _OF_THE_DRAWING[name](self.scene)
        elif name in self.of_the_page:
            value = self.of_the_page[name]
        else:
            raise unknown("fact", name, self.names)
        for index in indices:
            try:
                value = value[int(index) if isinstance(value, list) else index]
            except (LookupError, TypeError, ValueError) as error:
                raise mx.InputError(f"The fact “{name}” has no entry [{index}].") from error
        return value

    def counted_forward(self, path: str) -> str:
        """Such as "moments[-1]" as "moments[3]", if there are four."""
        forward, *indices = re.findall(r"[-\w]+", path)
        for index in indices:
            if re.fullmatch(r"-\d+", index) and isinstance(entries := self[forward], list):
                index = str(len(entries) + int(index))
            forward += f"[{index}]"
        return forward

    def fill(self, part: Text) -> str:
        """The text with the value of each fact that it quotes."""
        lines = []
        for offset, line in enumerate(part.text.split("\n")):
            with at_line(part.line + offset):
                lines.append(QUOTE.sub(lambda quote: written(self[quote[1]], quote[2]), line))
        return "\n".join(lines).strip()


class Unsolved(Facts):
    """For a scene whose solving was cancelled."""

    def __getitem__(self, path: str) -> str:
        return "…"


def written(value: Any, style: str | None = None) -> str:
    """`style` is a count of decimals, "e" for two significant figures, or "%"."""
    if isinstance(value, list | dict):
        entries = list(value.values()) if isinstance(value, dict) else value
        shown = [written(entry, style) for entry in entries[:_MOST_ENTRIES]]
        more = ", …" if len(entries) > len(shown) else ""
        return f"({', '.join(shown)}{more})"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | float) or math.isnan(value):
        return value if isinstance(value, str) else "none"
    if style == "e" or abs(value) >= 1e9:
        return number(value, 2)
    if style == "%":
        return f"{value:.0%}".replace("-", "−")
    text = f"{value:z,.{style or 4}f}".replace("-", "−")
    return text if style else text.rstrip("0").removesuffix(".")
