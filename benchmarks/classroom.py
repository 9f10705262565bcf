"""Classes on one server, on loopback. Run some alone: `python -m benchmarks.classroom 120 link`."""

import asyncio
import os
import sys
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import networkx as nx
import numpy as np
import psutil
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from pages.common.runtime.formats import presets
from pages.common.runtime.hosting import ROOM_VARIABLE
from pages.common.scene.graphs import generate
from pages.common.scene.scene import Scene
from tests.browser.server import Server

from .drawings import DRAWN_PAGES, drawing_for, edited
from .student import Student, seated

SECONDS = 32
ARRIVAL_SECONDS = 6
PAUSE_SECONDS = (2.0, 6.0)
EDITS_A_PAGE = 4
DRAGGING_SHARE, DRAG_SECONDS = 0.1, 1.0
LINK_STUDENTS, LINK_SECONDS = 40, 1.0
HEAD = ["Class", "Waits", "Median", "p95", "Slowest", "Errors", "Peak memory", "Also"]

Rng = np.random.Generator
Habit = Callable[[Student, Rng], Awaitable[None]]


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    moves: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    also: str = ""


async def _studies(tally: Tally, drags: bool, student: Student, rng: Rng) -> None:
    page = str(rng.choice(DRAWN_PAGES))
    drawing = drawing_for(page, int(rng.integers(3, 9)), rng)
    await student.visit(page)
    for edit in range(EDITS_A_PAGE):
        await asyncio.sleep(rng.uniform(*PAUSE_SECONDS))
        release = time.perf_counter() + DRAG_SECONDS
        while (
            drags and edit and page not in ("counting", "tours") and time.perf_counter() < release
        ):
            moved = replace(drawing, edges=edited(drawing, rng).edges)
            tally.moves.append(await student.move(moved))
        tally.waits.append(await student.draw(drawing := edited(drawing, rng)))


async def _tours(student: Student, rng: Rng) -> None:
    await student.visit("tours")
    await student.draw(drawing_for("tours", 1000, rng))


async def _tightens(student: Student, rng: Rng) -> None:
    await student.visit("relaxations")
    await student.draw(generate("grid", 24, int(rng.integers(10**9)), meaning="ising"))
    for _ in range(3):
        await student.press("tighten")


async def _opens(student: Student, rng: Rng) -> None:
    await student.visit("paths")
    graph = nx.gnm_random_graph(1000, 1500, seed=int(rng.integers(10**9)))
    await student.paste("\n".join(f"n{u} n{v} {rng.normal():.2f}" for u, v in graph.edges))


async def _lesson(count: int, others: Sequence[Habit], port: int, tally: Tally) -> None:
    """`count` students edit small graphs, and are timed. The `others` start together."""

    async def attend(seat: int, habit: Habit) -> None:
        rng = np.random.default_rng([count, seat])
        await asyncio.sleep(rng.uniform(0, ARRIVAL_SECONDS) if seat < count else ARRIVAL_SECONDS)
        async with seated(port, tally.errors) as student:
            while True:
                await habit(student, rng)

    habits = [partial(_studies, tally, seat < DRAGGING_SHARE * count) for seat in range(count)]
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS):
            await asyncio.gather(*(attend(*seat) for seat in enumerate([*habits, *others])))
    tally.also = f"a drag's move: p95 {_ms(np.percentile(tally.moves or [np.nan], 95))}"


async def _link(scene: Scene, port: int, tally: Tally) -> None:
    async def follow(seed: int, delay: float) -> float:
        await asyncio.sleep(delay)
        async with seated(port, tally.errors) as student:
            return await student.follow(scene.replace(seed=seed))  # A new seed misses the cache.

    alone = np.median([await follow(seed, 0) for seed in (1, 2, 3)])
    delays = np.linspace(0, LINK_SECONDS, LINK_STUDENTS)
    tally.waits = await asyncio.gather(*(follow(4, delay) for delay in delays))
    at_once = await asyncio.gather(*(follow(5, 0) for _ in delays))
    spread, sudden = np.percentile([tally.waits, at_once], 95, axis=1) / alone
    tally.also = f"alone {_ms(alone)}: **{spread:.1f}×**, or {sudden:.1f}× at the same instant"


PETERSEN = presets("counting")["Petersen's 2,000 trees"]
MIXES = {
    **{str(n): (f"{n} students", partial(_lesson, n, [])) for n in (40, 80, 120, 150)},
    "long": ("40, and six on 1,000 cities", partial(_lesson, 40, [_tours] * 6)),
    "errands": (
        "40, three who tighten and three who open files",
        partial(_lesson, 40, [_tightens, _opens] * 3),
    ),
    "link": ("40 open the Petersen example's link", partial(_link, PETERSEN)),
    "k8": (
        "40 open a link to K8 on `/counting`",
        partial(_link, PETERSEN.with_drawing(generate("complete", 8))),
    ),
}


def _ms(seconds: float) -> str:
    return f"{1e3 * seconds:,.0f} ms"


def _megabytes(server: psutil.Process) -> float:
    """The server and its workers, with shared pages counted once where the system tells."""
    total = 0
    for process in [server, *server.children(recursive=True)]:
        with suppress(psutil.Error):  # A worker has just ended.
            use = process.memory_full_info()
            total += getattr(use, "pss", use.rss)
    return total / 1e6


async def _measure(mix: Callable[[int, Tally], Awaitable[None]], server: Server) -> list[object]:
    tally, memory = Tally(), [0.0]
    async with seated(server.port, tally.errors) as lecturer:
        for page in DRAWN_PAGES:
            await lecturer.visit(page)
    while (process := psutil.Process(server.process.pid)).children() and any(
        child.status() == psutil.STATUS_RUNNING for child in process.children()
    ):
        await asyncio.sleep(0.2)  # Workers are still starting.
    running = asyncio.ensure_future(mix(server.port, tally))
    while not running.done():
        await asyncio.wait([running], timeout=1)
        memory.append(_megabytes(process))
    running.result()
    print(*sorted(set(tally.errors)), sep="\n", end="\n" * bool(tally.errors))
    waits = map(_ms, np.percentile(tally.waits, [50, 95, 100]))
    return [len(tally.waits), *waits, len(tally.errors), f"{max(memory):,.0f} MB", tally.also]


def rows(names: Sequence[str] = tuple(MIXES)) -> Iterator[str]:
    for title, mix in (MIXES[name] for name in names):
        with Server(env=os.environ | {ROOM_VARIABLE: "127.0.0.1"}) as server:
            yield f"| {' | '.join(map(str, [title, *asyncio.run(_measure(mix, server))]))} |"


if __name__ == "__main__":
    with threadpool_limits(1):
        for row in rows(sys.argv[1:] or tuple(MIXES)):
            print(row, flush=True)
