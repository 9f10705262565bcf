"""From a scene to what the browser needs, remembered in a cache of bounded size."""

import hashlib
import threading
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import msgspec
import numpy as np
from cachetools import LRUCache

from maxent_core.errors import InputError
from pages.figures.show import Show
from pages.scene.scene import Scene
from pages.views import view_of

from .formats import encode_scene

CACHE_BYTES = 48_000_000
_SERVER_SIDE = {"formula", "key", "facts", "table", "code"}


@dataclass(frozen=True)
class Solved:
    """`played` is the JSON that the player reads."""

    played: str
    formula: str
    key: str
    facts: Mapping[str, Any]


def _builtin(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise NotImplementedError(type(value))


def to_json(value: Any) -> str:
    """JSON of specs and arrays. NaN and infinities become null, which Plotly draws as gaps."""
    return msgspec.json.encode(value, enc_hook=_builtin).decode()


def show_of(scene: Scene) -> Show:
    """The scene's Show, or the hint that says why there is none."""
    try:
        return view_of(scene.page).show(scene)
    except InputError as error:
        return Show(notes=[str(error)])


def playable(show: Show) -> str:
    return to_json(
        {f.name: getattr(show, f.name) for f in fields(show) if f.name not in _SERVER_SIDE}
    )


def solve_afresh(scene: Scene) -> Solved:
    show = show_of(scene)
    return Solved(playable(show), show.formula, show.key, show.facts)


# Python may spend four bytes on a character.
_cache: LRUCache[bytes, Solved] = LRUCache(
    CACHE_BYTES, lambda solved: 4 * len(solved.played) + 4096
)
_lock = threading.Lock()


def solve(scene: Scene) -> Solved:
    key = hashlib.sha256(encode_scene(msgspec.structs.replace(scene, step=None))).digest()
    with _lock:
        solved = _cache.get(key)
    if solved is None:
        solved = solve_afresh(scene)
        if _cache.getsizeof(solved) <= CACHE_BYTES:
            with _lock:
                _cache[key] = solved
    return solved
