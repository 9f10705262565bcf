"""Typed subsets and targets as version 1 read them, rewritten to mean the same today."""

import math
import re
from contextlib import suppress
from typing import Any

from maxent_core.errors import InputError

from .drawn import FamilyScene, family_of
from .notation import COMMENT, parse_sets, parse_targets, sets_text, target_line
from .targets import TargetScene, on_edges


def read_sets(_: FamilyScene, text: Any) -> Any:
    """Only braces were brackets. Any other sign was part of a name."""
    if not isinstance(text, str):
        return text
    sets = []
    for line in filter(str.strip, re.split(r"[;\n]", text)):
        if re.search(r"[^\s,]", re.sub(r"\{[^{}]*\}", "", line)) and re.search("[{}]", line):
            return text  # It was refused, and so has no numbers to keep.
        sets += [re.findall(r"[^\s,∅]+", part) for part in re.findall(r"\{(.*?)\}", line) or [line]]
    with suppress(InputError):
        if parse_sets(text) == sets:
            return text
    return sets_text(sets)


def read_targets(scene: TargetScene, text: Any) -> Any:
    """An element's last target counted. Those that were ignored become comments."""
    if not isinstance(text, str) or not (listed := _listed(text)):
        return text
    usable = set(listed)
    if scene.lists_targets:
        with suppress(InputError):
            drawn = family_of(scene)
            carried = on_edges(scene, drawn)
            usable = {label.strip() for e, label in enumerate(drawn.labels) if e not in carried}
    with suppress(InputError):
        if usable >= listed.keys() and parse_targets(text) == listed:
            return text
    lines = {label: target_line(label, value) for label, value in listed.items()}
    return "\n".join(line if label in usable else COMMENT + line for label, line in lines.items())


def _listed(text: str) -> dict[str, float]:
    """Nothing, if the text was refused. Comments count, as a lesson may bring their element."""
    found = {}
    for line in filter(str.strip, text.splitlines()):
        line = line.strip().removeprefix(COMMENT)
        label, _, value = line.rpartition(next((s for s in ":=" if s in line), " "))
        top, _, bottom = value.replace("−", "-").replace(",", ".").partition("/")
        try:
            found[label.strip()] = target = float(top) / float(bottom or 1)
        except (ValueError, ZeroDivisionError):
            return {}
        if not label or not math.isfinite(target):
            return {}
    return found
