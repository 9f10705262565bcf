"""A class on one server, on loopback: students who edit their own graphs across the pages.

Each student speaks the browser's protocol over a websocket. The run ends by itself.
"""

import asyncio
import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec
import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from pages.common.scene.drawing import Drawing
from tests.browser.server import Server

from .drawings import DRAWN_PAGES, drawing_for, edited

STUDENTS = 40
SECONDS = 90
PAUSE_SECONDS = (2.0, 6.0)
EDITS_A_PAGE = 4
HEAD = ["Class", "Edits", "Median", "p95", "Slowest", "Errors", "Memory at half time, at the end"]


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class Student:
    def __init__(self, socket: ClientConnection, tally: Tally) -> None:
        self.socket, self.tally = socket, tally
        self.parts: dict[str, tuple[str, dict]] = {}

    async def run(self, page: str, edit: dict | None = None) -> None:
        request = BackMsg()
        request.rerun_script.page_name = page
        if edit:
            state = request.rerun_script.widget_states.widgets.add()
            state.id, state.json_value = self.parts["editor/editor"][0], json.dumps({"edit": edit})
        await self.socket.send(request.SerializeToString())
        while (reply := ForwardMsg.FromString(await self.socket.recv())).WhichOneof(
            "type"
        ) != "script_finished":
            element = reply.delta.new_element
            if element.HasField("exception"):
                self.tally.errors.append(f"{page}: {element.exception.message}")
            elif element.HasField("bidi_component"):
                data = msgspec.json.decode(element.bidi_component.json)
                self.parts[data["module"]] = element.bidi_component.id, data

    async def draw(self, page: str, drawing: Drawing) -> float:
        """Seconds from the edit to the server's whole answer."""
        draft = json.loads(self.parts["editor/editor"][1]["draft"])
        edit = draft | {"drawing": msgspec.to_builtins(drawing), "revision": draft["revision"] + 1}
        start = time.perf_counter()
        await self.run(page, edit)
        wait, player = time.perf_counter() - start, self.parts["player/player"][1]
        if player["revision"] != f"{edit['epoch']}:{edit['revision']}":
            self.tally.errors.append(f"{page}: the edit was lost")
        elif '"panels":{}' in player["show"][:100]:
            self.tally.errors.append(f"{page}: {json.loads(player['show'])['notes']}")
        return wait


async def _attend(port: int, seed: int, tally: Tally, largest: bool) -> None:
    rng = np.random.default_rng(seed)
    await asyncio.sleep(rng.uniform(0, 10))
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    async with connect(address, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:
        student = Student(socket, tally)
        while True:
            page = "tours" if largest else str(rng.choice(DRAWN_PAGES))
            drawing = drawing_for(page, 1000 if largest else int(rng.integers(3, 9)), rng)
            await student.run(page)
            for _ in range(EDITS_A_PAGE):
                await asyncio.sleep(0 if largest else rng.uniform(*PAUSE_SECONDS))
                wait = await student.draw(page, drawing := edited(drawing, rng))
                if not largest:
                    tally.waits.append(wait)


def _megabytes(server: Server) -> float:
    """The server and its workers, with shared pages counted once where the system tells."""
    main = psutil.Process(server.process.pid)
    uses = [process.memory_full_info() for process in [main, *main.children()]]
    return sum(getattr(use, "pss", use.rss) for use in uses) / 1e6


async def _lesson(server: Server, hogs: int, seconds: float) -> tuple[Tally, list[float]]:
    tally, memory = Tally(), []
    seats = [
        asyncio.create_task(_attend(server.port, 100 * hogs + seat, tally, seat < hogs))
        for seat in range(STUDENTS)
    ]
    for _ in range(2):
        await asyncio.sleep(seconds / 2)
        memory.append(_megabytes(server))
    for seat in seats:
        seat.cancel()
        with suppress(asyncio.CancelledError):
            await seat
    return tally, memory


def rows(seconds: float = SECONDS) -> Iterator[str]:
    titles = [f"{STUDENTS} students", "The same, one of them on 1,000 cities without pause"]
    with Server() as server:
        for hogs, title in enumerate(titles):
            tally, memory = asyncio.run(_lesson(server, hogs, seconds))
            for error in tally.errors:
                print(error)
            waits = [f"{1e3 * wait:,.0f} ms" for wait in np.percentile(tally.waits, [50, 95, 100])]
            used = ", ".join(f"{megabytes:.0f} MB" for megabytes in memory)
            cells = [title, len(tally.waits), *waits, len(tally.errors), used]
            yield f"| {' | '.join(map(str, cells))} |"
