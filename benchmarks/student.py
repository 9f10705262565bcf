"""A student with no browser, who speaks its protocol: a websocket, and the route for drags."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import msgspec
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from pages.common.runtime.formats import PARAMETER, encode_scene, pack
from pages.common.scene.drawing import Drawing
from pages.common.scene.scene import Scene

EDITOR, PLAYER, REST = "editor/editor", "player/player", "player/rest"


class Student:
    """Each deed returns the seconds until the server's whole answer. Faults go to `errors`."""

    def __init__(self, socket: ClientConnection, port: int, errors: list[str]) -> None:
        self.socket, self.port, self.errors, self.page = socket, port, errors, ""
        self.ids: dict[str, str] = {}  # of the widgets, by module or label
        self.hashes: dict[str, str] = {}  # by page
        self.data: dict[str, dict[str, Any]] = {}  # by module
        self.kept: dict[str, ForwardMsg] = {}  # large messages, which the server then leaves out

    async def run(self, *states: dict[str, Any], query: str = "") -> float:
        request, start = BackMsg(), time.perf_counter()
        rerun = request.rerun_script
        rerun.page_name, rerun.query_string = self.page, query
        rerun.page_script_hash = self.hashes.get(self.page, "")
        rerun.cached_message_hashes.extend(self.kept)
        for state in states:
            rerun.widget_states.widgets.add(**state)
        await self.socket.send(request.SerializeToString())
        seen = {}
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            if reply.ref_hash or reply.metadata.cacheable:
                reply = seen[reply.ref_hash or reply.hash] = self.kept.get(reply.ref_hash, reply)
            if reply.HasField("delta"):
                self._note(reply.delta)
            elif reply.HasField("navigation"):
                self.hashes[self.page] = reply.navigation.page_script_hash
            elif reply.HasField("script_finished") and not reply.script_finished:
                self.kept = seen
                return time.perf_counter() - start

    def _note(self, delta: Any) -> None:
        kind = delta.new_element.WhichOneof("type")
        widget = getattr(delta.new_element, kind) if kind else delta.add_block.popover
        if kind == "exception":
            self.errors.append(f"{self.page}: {widget.message}")
        elif kind == "bidi_component":
            [data] = msgspec.json.decode(widget.json)
            self.ids[data["module"]], self.data[data["module"]] = widget.id, data
            if data["module"] == REST:
                self.data[PLAYER]["show"] = data["show"]
            if data.get("notice") and data["notice"]["alarming"]:
                self.errors.append(f"{self.page}: {data['notice']['text']}")
        elif kind in (None, "button", "text_area"):
            self.ids[widget.label] = widget.id

    async def visit(self, page: str) -> float:
        self.page = page
        return await self.run()

    async def follow(self, scene: Scene) -> float:
        self.page = scene.page
        return self._checked(await self.run(query=f"{PARAMETER}={pack(encode_scene(scene))}"))

    async def draw(self, drawing: Drawing) -> float:
        draft = json.loads(self.data[EDITOR]["draft"])
        edit = draft | {"drawing": drawing, "revision": draft["revision"] + 1}
        value = msgspec.json.encode({"edit": edit}).decode()
        wait = await self.run({"id": self.ids[EDITOR], "json_value": value})
        if self.data[PLAYER]["revision"] != f"{edit['epoch']}:{edit['revision']}":
            self.errors.append(f"{self.page}: the edit was lost")
        return self._checked(wait)

    async def press(self, offer: str) -> float:
        event = json.dumps([{"event": "action", "value": {"name": offer}}])
        trigger = _make_trigger_id(self.ids[PLAYER], "events")
        return await self.run({"id": trigger, "json_trigger_value": event})

    async def paste(self, text: str) -> float:
        await self.run(opened := {"id": self.ids["Open"], "bool_value": True})
        field = {"id": self.ids["Or paste its text, or a link"], "string_value": text}
        button = {"id": self.ids["Open the pasted text"], "trigger_value": True}
        return await self.run(opened, field, button)

    async def move(self, drawing: Drawing) -> float:
        """One move of a drag."""
        player, start = self.data[PLAYER], time.perf_counter()
        body = msgspec.json.encode({"revision": player["revision"], "drawing": drawing})
        head = f"POST /{player['channel']} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(
            f"{head}Connection: close\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body
        )
        if not (reply := await reader.read()).startswith(b"HTTP/1.1 200"):
            self.errors.append(f"{self.page}: a move got {reply[:12].decode()}")
        writer.close()
        return time.perf_counter() - start

    def _checked(self, wait: float) -> float:
        if '"panels":{}' in (show := self.data[PLAYER]["show"])[:100]:
            self.errors.append(f"{self.page}: {json.loads(show)['notes']}")
        return wait


@asynccontextmanager
async def seated(port: int, errors: list[str]) -> AsyncIterator[Student]:
    address, patient = f"ws://127.0.0.1:{port}/_stcore/stream", {"ping_interval": None}
    options: dict[str, Any] = {"max_size": None, "proxy": None, "open_timeout": None, **patient}
    async with connect(address, subprotocols=["streamlit"], close_timeout=0, **options) as socket:
        yield Student(socket, port, errors)
