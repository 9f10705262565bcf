"""What the server asks of its workers. It computes nothing itself."""

from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

from maxent_core.errors import InputError

from ..display.exercise import Exercise
from ..display.show import Show
from ..scene.scene import Action, Scene
from . import jobs
from .calls import decode_result, encode_call
from .jobs import Exported, Solved
from .pool import Pool

POOL = Pool()

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


def ask(
    function: Callable[[*Arguments], T],
    *arguments: *Arguments,
    keep: bool = True,
    early: Callable[[T], None] | None = None,
) -> T:
    """`function(*arguments)`, from a worker or the cache. See `calls.py` for what can be asked.

    Its InputError is raised here, and a StoppedError for a job that did not end.
    """
    tell = (lambda sent: early(decode_result(function, sent))) if early else None
    result: T = decode_result(function, POOL.run(encode_call(function, *arguments), keep, tell))
    return result


def aside(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """For code that runs anywhere: the server asks a worker, and others call `function`."""
    return ask(function, *arguments) if POOL.is_serving else function(*arguments)


def _about(
    scene: Scene,
    job: Callable[[Scene], T],
    from_show: Callable[[Show], T],
    early: Callable[[T], None] | None = None,
) -> T:
    """A job that was stopped is answered as a hint is."""
    try:
        return ask(job, scene.unwatched(), early=early)
    except InputError as error:
        return from_show(Show(notes=[str(error)]))


def solve(scene: Scene, early: Callable[[Solved], None] | None = None) -> Solved:
    """`early` gets the provisional picture, if the view offers one while it works."""
    return _about(scene, jobs.solve, jobs.solved, early)


def facts(scene: Scene) -> dict[str, Any]:
    """The Show's facts, with arrays as lists."""
    return ask(jobs.facts, scene.unwatched())


def exercise(scene: Scene) -> Exercise | str:
    """What a student needs to repeat the run, or else the hint that the page shows."""
    return _about(scene, jobs.exercise, jobs.exercise_of)


def export(scene: Scene) -> Exported:
    """The solve comes first: if it is under way, leaving it would lose the work done."""
    return solve(scene).exported or _about(scene, jobs.export, jobs.exported)


def act(scene: Scene, action: Action) -> Scene:
    return ask(jobs.act, scene, action)
