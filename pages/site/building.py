"""Solves all that a site shows, on every core, and gathers its files."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from maxent_core.errors import InputError
from maxent_core.progress import report

from ..common.scene.scene import Scene
from ..lessons.course import phases_of
from ..lessons.lesson import Beat, Lesson
from ..lessons.links import beat_slugs
from ..lessons.slugs import slugs
from . import figures, screens
from .contents import Example, index_page
from .figures import Press
from .files import Files

INDEX = "index.html"
_THREADS = min(os.cpu_count() or 1, 4)  # Each waits for a worker.


def _questions(lessons: Mapping[str, Lesson]) -> Iterator[Beat]:
    """Every variant of the marked questions."""
    for lesson in lessons.values():
        yield from (x for beat in lesson.beats if beat.question for x in beat.every_variant())


def giveaways(lessons: Mapping[str, Lesson], scenes: Sequence[tuple[str, Scene]]) -> list[str]:
    """A remark on each figure that shows the very problem which a marked question is about."""
    asked = {(beat.scene.page, beat.scene.drawing): beat.title for beat in _questions(lessons)}
    shown = [(f"The figure “{title}”", scene) for title, scene in scenes]
    for lesson in lessons.values():
        shown += [
            (f"“{beat.title}” in “{lesson.title}”", variant.scene)
            for beat in lesson.beats
            if not beat.question
            for variant in beat.every_variant()
        ]
    found = {name: asked.get((scene.page, scene.drawing)) for name, scene in shown}
    return [
        f"{name} has the drawing of the marked question “{question}”, and may show its answer."
        for name, question in found.items()
        if question
    ]


def build(
    title: str, lessons: Mapping[str, Lesson], scenes: Sequence[tuple[str, Scene]], server: str = ""
) -> Files:
    """The files in the order to write them: the page that names the others comes last."""
    press = Press(server.rstrip("/"), [beat.scene.drawing for beat in _questions(lessons)])
    names = slugs(f"{scene.page} {name}" for name, scene in scenes)
    examples = [
        Example(name, f"figure/{slug.replace('-', '/', 1)}", scene)
        for (name, scene), slug in zip(scenes, names, strict=True)
    ]
    places = [
        screens.Place(name, lesson, index)
        for name, lesson in lessons.items()
        for index in range(len(lesson.beats))
    ]
    jobs = [partial(_beat, press, place) for place in places]
    done = _all([*jobs, *(partial(_example, press, example) for example in examples)])
    listed = {
        "lessons": [
            {"name": name, "title": lesson.title, "beats": [next(done) for _ in lesson.beats]}
            for name, lesson in lessons.items()
        ],
        "figures": list(done),
    }
    press.files[INDEX] = index_page(press, title, lessons, examples, listed)
    return press.files


def _all(jobs: Sequence[Callable[[], Any]]) -> Iterator[Any]:
    threads = ThreadPoolExecutor(_THREADS)
    try:
        for count, result in enumerate(threads.map(lambda job: job(), jobs), 1):
            report("Solving ahead", count / len(jobs))
            yield result
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _beat(press: Press, place: screens.Place) -> dict[str, Any]:
    beat = place.lesson.beats[place.index]
    variants = beat.every_variant()
    try:
        data = screens.shared(press, place)
        data["forms"] = [screens.form(press, place, index) for index in range(len(variants))]
    except InputError as error:
        raise InputError(f"“{beat.title}” in “{place.lesson.title}”: {error}") from error
    return {
        "title": beat.title,
        "slug": beat_slugs(place.lesson)[place.index],
        "file": press.files.add_data("beat", data),
        "phases": phases_of(beat),
        "marked": bool(beat.points),
        "challenge": bool(beat.checks),
        "gate": bool(data["gate"]),
        "seed": beat.variants.seed if beat.variants else "",
        "keys": [variant.key for variant in variants],
    }


def _example(press: Press, example: Example) -> dict[str, Any]:
    data = figures.example(press, example.scene)
    file = press.files.add_data("example", data)
    return {"title": example.title, "address": example.address, "file": file}
