"""A worker process: makes the calls that arrive on standard input, one at a time.

In: ("run", call, wants_early) and ("cancel",). Out: ("ready",) once. Then for each call any number
of ("progress", task, fraction, processor seconds) and ("early", Solved), and one of
("done", result), ("refused", message, option, choices), ("failed", traceback), ("out of memory",)
and ("cancelled",).
"""

import gc
import os
import queue
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from maxent_core.errors import AmbiguousError, InputError
from maxent_core.progress import watching

from ..display.view import PAGES, view_of
from .calls import encode, make_call, messages, send
from .jobs import sending_early

_REPORT_EVERY_SECONDS = 0.1


class _Cancelled(BaseException):
    pass


class Task:
    def __init__(self, call: bytes, wants_early: bool) -> None:
        self.call, self.wants_early, self.cancelled = call, wants_early, False
        self.doing, self.began = ("Working", 0.0), time.process_time()

    def watch(self, task: str, fraction: float) -> None:
        if self.cancelled:
            raise _Cancelled
        self.doing = task, float(fraction)

    def run(self, tell: Callable[..., None]) -> tuple[object, ...]:
        send_early = (lambda early: tell("early", encode(early))) if self.wants_early else None
        try:
            with watching(self.watch), sending_early(send_early):
                return "done", make_call(self.call)
        except _Cancelled:
            return ("cancelled",)
        except AmbiguousError as error:
            return "refused", str(error), error.option, error.choices
        except InputError as error:
            return "refused", str(error), "", ()
        except MemoryError:
            return ("out of memory",)
        except Exception:
            return "failed", traceback.format_exc()


class Service:
    """The main thread works, a second listens to the server, and a third reports progress."""

    def __init__(self, inbox: IO[bytes], out: IO[bytes]) -> None:
        self.inbox, self.out, self.speaking = inbox, out, threading.RLock()
        self.tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
        self.task: Task | None = None
        self.working = threading.Event()

    def tell(self, *message: object) -> None:
        with self.speaking, suppress(OSError):  # `listen` sees that the server has gone.
            send(self.out, *message)

    def listen(self) -> None:
        task = None
        with suppress(OSError, ValueError):
            for kind, *call in messages(self.inbox):
                if kind == "run":
                    self.tasks.put(task := Task(*call))
                elif task:
                    task.cancelled = True
        os._exit(0)

    def report(self) -> None:
        while self.working.wait():
            time.sleep(_REPORT_EVERY_SECONDS)
            with self.speaking:
                if task := self.task:
                    self.tell("progress", *task.doing, time.process_time() - task.began)

    def work(self) -> None:
        for duty in self.listen, self.report:
            threading.Thread(target=duty, daemon=True).start()
        self.tell("ready")
        while True:
            self.task = self.tasks.get()
            self.working.set()
            outcome = self.task.run(self.tell)
            self.task = None
            self.working.clear()
            self.tell(*outcome)


def main() -> None:
    # The messages get private streams. A library may print, and on Windows one cannot load while
    # another thread waits on standard input.
    inbox, out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for page in PAGES:  # Now, so that importing never makes a short job look slow.
        view_of(page)
    gc.freeze()
    Service(inbox, out).work()


if __name__ == "__main__":
    main()
