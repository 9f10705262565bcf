"""The route that answers a drag's moves, with no rerun. It changes nobody's work.

A player offers its scene through a `Channel`, which only its own browser can name. The drag's end
reaches the workspace as any other edit or action does.
"""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakValueDictionary

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from maxent_core.errors import InputError
from maxent_core.progress import watching

from ..scene.scene import Scene
from .formats import encode_scene
from .preview import Move, preview
from .solving import ask

MAX_MOVE_BYTES = 1_000_000  # room for the largest drawing

_channels: WeakValueDictionary[str, "Channel"] = WeakValueDictionary()


@dataclass(frozen=True)
class OnShow:
    """`alter` changes the JSON that is played, as it does for the player."""

    scene: Scene
    revision: str
    alter: Callable[[str], str] = str


class Channel:
    """Open for as long as a session holds it."""

    def __init__(self) -> None:
        self.on_show: OnShow | None = None
        self.busy = threading.Lock()
        key = secrets.token_hex(16)
        self.address = f"lab-drag/{key}"
        _channels[key] = self

    def answer(self, on_show: OnShow, move: Move) -> bytes:
        def watcher(_task: str, _fraction: float) -> None:
            if self.on_show is None or self.on_show.scene != on_show.scene:
                raise InputError("The drag is over.")

        with watching(watcher):
            found = ask(preview, encode_scene(on_show.scene), move, keep=False)
        show = msgspec.Raw(on_show.alter(found.played))
        return msgspec.json.encode({"show": show, "drawing": found.drawing})


async def _serve(request: Request) -> Response:
    headers = request.headers
    if not _is_origin_allowed(headers.get("origin"), headers.get("host")):
        return Response(status_code=403)
    if not (channel := _channels.get(request.path_params["key"])):
        return Response(status_code=404)
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_MOVE_BYTES:
        return Response(status_code=413)
    try:
        move = msgspec.json.decode(await request.body(), type=Move)
    except (msgspec.DecodeError, UnicodeError):
        return Response(status_code=400)
    on_show = channel.on_show
    if on_show is None or on_show.revision != move.revision:
        return Response(status_code=409)
    if not channel.busy.acquire(blocking=False):
        return Response(status_code=429)
    try:
        answer = await run_in_threadpool(channel.answer, on_show, move)
    except InputError:
        return Response(status_code=503)
    finally:
        channel.busy.release()
    return Response(answer, media_type="application/json")


# The first part matches `server.baseUrlPath`, whatever it is.
ROUTES = [Route("/{base:path}lab-drag/{key}", _serve, methods=["POST"])]
