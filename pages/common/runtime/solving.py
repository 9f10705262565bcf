"""Answers about scenes, from the workers or from a cache of bounded size."""

import hashlib
import threading
from typing import Any

import msgspec
from cachetools import LRUCache

from maxent_core.errors import InputError

from ..display.exercise import Exercise
from ..display.show import Show
from ..scene.scene import Scene
from .formats import encode_scene
from .jobs import JOBS, Exported, Solved
from .pool import Pool

CACHE_BYTES = 32_000_000

POOL = Pool()
_cache: LRUCache[bytes, bytes] = LRUCache(CACHE_BYTES, getsizeof=lambda answer: len(answer) + 300)
_lock = threading.Lock()


def _answer(job: str, scene: Scene) -> bytes:
    question = encode_scene(msgspec.structs.replace(scene, step=None))
    key = hashlib.sha256(job.encode() + question).digest()
    with _lock:
        answer = _cache.get(key)
    if answer is None:
        try:
            answer = POOL.run(job, question)
        except InputError as error:  # Not kept: it may work when the server is less busy.
            return msgspec.msgpack.encode(JOBS[job](Show(notes=[str(error)])))
        if len(answer) < CACHE_BYTES / 2:
            with _lock:
                _cache[key] = answer
    return answer


def solve(scene: Scene) -> Solved:
    return msgspec.msgpack.decode(_answer("solve", scene), type=Solved)


def facts(scene: Scene) -> dict[str, Any]:
    """The Show's facts, with arrays as lists."""
    return msgspec.msgpack.decode(_answer("facts", scene), type=dict[str, Any])


def exercise(scene: Scene) -> Exercise | str:
    """What a student needs to repeat the run, or else the hint that the page shows."""
    found: Exercise | str = msgspec.msgpack.decode(_answer("exercise", scene), type=Exercise | str)
    return found or "There is no run to compare with in this view."


def export(scene: Scene) -> Exported:
    return msgspec.msgpack.decode(_answer("export", scene), type=Exported)
