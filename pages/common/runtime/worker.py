"""A worker process: runs the jobs that arrive on standard input, one at a time.

In: ("run", job, scene) and ("cancel",). Out: any number of ("progress", task, fraction), then one
of ("done", answer), ("failed", traceback), ("out of memory",) and ("cancelled",).
"""

import os
import queue
import threading
import time
import traceback
from collections.abc import Iterator
from typing import IO, Any

import msgspec

from maxent_core.progress import watching

from .formats import decode_scene
from .jobs import JOBS, builtin, show_of
from .preview import preview

_REPORT_EVERY_SECONDS = 0.1


def send(pipe: IO[bytes], *message: object) -> None:
    data = msgspec.msgpack.encode(message)
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def messages(pipe: IO[bytes]) -> Iterator[list[Any]]:
    while length := int.from_bytes(pipe.read(8)):
        yield msgspec.msgpack.decode(pipe.read(length))


class _Cancelled(BaseException):
    pass


def _run(job: str, scene: bytes, cancel: threading.Event, out: IO[bytes]) -> tuple[object, ...]:
    due = time.monotonic() + _REPORT_EVERY_SECONDS

    def watcher(task: str, fraction: float) -> None:
        nonlocal due
        if cancel.is_set():
            raise _Cancelled
        if time.monotonic() >= due:
            due = time.monotonic() + _REPORT_EVERY_SECONDS
            send(out, "progress", task, float(fraction))

    try:
        with watching(watcher):
            answer = preview(scene) if job == "preview" else JOBS[job](show_of(decode_scene(scene)))
        return "done", msgspec.msgpack.encode(answer, enc_hook=builtin)
    except _Cancelled:
        return ("cancelled",)
    except MemoryError:
        return ("out of memory",)
    except Exception:
        return "failed", traceback.format_exc()


def main() -> None:
    # The messages get private streams. A library may print, and on Windows one cannot load while
    # another thread waits on standard input.
    inbox, out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if hasattr(os, "nice"):
        os.nice(5)  # The server answers everyone, so it goes first.
    jobs: queue.SimpleQueue[tuple[str, bytes, threading.Event]] = queue.SimpleQueue()

    def listen() -> None:
        cancel = threading.Event()
        for _, *job in messages(inbox):
            cancel.set()
            if job:
                jobs.put((job[0], job[1], cancel := threading.Event()))
        os._exit(0)  # The server has gone.

    threading.Thread(target=listen, daemon=True).start()
    while True:
        send(out, *_run(*jobs.get(), out))


if __name__ == "__main__":
    main()
