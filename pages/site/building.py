"""Solves all that a site shows, on every core, and gathers its files."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from maxent_core.errors import InputError

from ..common.scene.scene import Scene
from ..lessons.course import phases_of
from ..lessons.lesson import Lesson
from ..lessons.links import beat_slugs
from ..lessons.shelf import located
from ..lessons.slugs import slugs
from ..lessons.threads import in_threads
from . import figures, screens
from .contents import Example, index_page
from .figures import Press
from .files import Files
from .giveaways import Secrets

INDEX = "index.html"
_THREADS = min(os.cpu_count() or 1, 4)  # Each waits for a worker.


@dataclass
class Plan:
    """What to publish. Lessons go by their names in addresses, and scenes by their titles."""

    lessons: Mapping[str, Lesson]
    scenes: Sequence[tuple[str, Scene]] = ()
    paths: Mapping[str, Path] = field(default_factory=dict)  # of the lessons that are files
    title: str = "MaxEnt Lab"
    server: str = ""


def build(plan: Plan) -> tuple[Files, list[str]]:
    """The files in the order to write them, the page last; and a remark on each figure left out."""
    lessons, press = plan.lessons, Press(plan.server.rstrip("/"), Secrets(plan.lessons.values()))
    scenes, remarks = [], []
    for name, scene in plan.scenes:
        if question := press.secrets.told_by(scene):
            remarks.append(f"The figure “{name}” is left out, since it answers {question}.")
        else:
            scenes.append((name, scene))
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
    jobs = [partial(_beat, press, place, plan.paths.get(place.name)) for place in places]
    jobs += [partial(_example, press, example) for example in examples]
    done = in_threads("Solving ahead", jobs, _THREADS)
    listed = {
        "lessons": [
            {"name": name, "title": lesson.title, "beats": [next(done) for _ in lesson.beats]}
            for name, lesson in lessons.items()
        ],
        "figures": list(done),
    }
    press.files[INDEX] = index_page(press, plan.title, lessons, examples, listed)
    return press.files, remarks


def _beat(press: Press, place: screens.Place, path: Path | None) -> dict[str, Any]:
    beat = place.lesson.beats[place.index]
    variants = beat.every_variant()
    try:
        data = screens.shared(place)
        data["forms"] = [screens.form(press, place, index) for index in range(len(variants))]
    except InputError as error:
        raise InputError(located(path or Path(place.name), error)) from error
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
