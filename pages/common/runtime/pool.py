"""Worker processes, shared fairly: long jobs never hold them all, and any job can be dropped."""

import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from typing import Any

from maxent_core.errors import InputError
from maxent_core.progress import report

from .assets import PACKAGE
from .worker import messages, send

WORKERS = 4
LONG_JOBS = 2
LONG_AFTER_SECONDS = 2.0
MAX_SECONDS = 120
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 1.0
# The matrices are small, so BLAS threads would only take the cores from other visitors.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=PACKAGE.parent,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,  # Ctrl+C stops the server, and its workers then follow.
        )
        self.inbox: queue.SimpleQueue[list[Any]] = queue.SimpleQueue()
        self.busy = False
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with suppress(ValueError):  # It died in the middle of a message.
            for message in messages(self.process.stdout):
                self.inbox.put(message)
        self.inbox.put(["died", self.process.wait()])

    def tell(self, *message: object) -> None:
        assert self.process.stdin
        self.busy = True
        with suppress(OSError):  # Its death is reported through the inbox.
            send(self.process.stdin, *message)

    def hear(self) -> list[Any]:
        try:
            message = self.inbox.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return ["nothing"]
        self.busy = message[0] == "progress"
        return message


def _death_message(code: int) -> str:
    """Only how it ended is known: a process that is killed is not told why."""
    how = f"signal {-code}" if code < 0 else f"exit code {code}"
    return (
        f"The solver's process ended without an answer ({how}), and the cause is unknown. Your "
        "work is kept. Reload to try again, and if it recurs, try a smaller problem."
    )


class Turns:
    """A semaphore that serves in order, while those who wait go on reporting."""

    def __init__(self, count: int) -> None:
        self._free = count
        self._line: list[object] = []
        self._changed = threading.Condition()

    def take(self, ticket: object = None, timeout: float = 0.0) -> bool:
        def ready() -> bool:
            return self._free > (self._line.index(ticket) if ticket else len(self._line))

        with self._changed:
            if taken := self._changed.wait_for(ready, timeout):
                self._free -= 1
            return taken

    def wait(self, task: str) -> None:
        self._line.append(ticket := object())
        try:
            while not self.take(ticket, _POLL_SECONDS):
                report(task, 0.0)
        finally:
            with self._changed:
                self._line.remove(ticket)
                self._changed.notify_all()

    def release(self) -> None:
        with self._changed:
            self._free += 1
            self._changed.notify_all()


class Pool:
    """Waiting callers `report` progress, and their watcher may raise to drop the job."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._free = Turns(WORKERS)
        self._long = Turns(LONG_JOBS)

    def warm(self) -> None:
        self._idle.append(Worker())

    def run(self, job: str, scene: bytes) -> bytes:
        answer = self._attempt(job, scene, has_long_turn=False)
        if answer is None:
            self._long.wait("Waiting for other visitors' long jobs")
            answer = self._attempt(job, scene, has_long_turn=True)
        assert answer is not None
        return answer

    def _attempt(self, job: str, scene: bytes, has_long_turn: bool) -> bytes | None:
        """The answer, or None if the job turns out long while every long turn is taken."""
        with ExitStack() as cleanup:
            if has_long_turn:
                cleanup.callback(self._long.release)
            self._free.wait("Waiting for a turn")
            cleanup.callback(self._give_back, worker := self._take())
            worker.tell("run", job, scene)
            started, task, fraction = time.monotonic(), "Working", 0.0
            while True:
                match worker.hear():
                    case ["done", answer]:
                        return bytes(answer)
                    case ["failed", trace]:
                        raise RuntimeError(trace)
                    case ["died", code]:
                        raise InputError(_death_message(code))
                    case ["out of memory"]:
                        raise InputError("The solver ran out of memory. Try a smaller problem.")
                    case ["progress", doing, done]:
                        task, fraction = doing, done
                report(task, fraction)
                seconds = time.monotonic() - started
                if seconds > MAX_SECONDS:
                    raise InputError(
                        f"This takes longer than the app's limit of {MAX_SECONDS} seconds. Try a "
                        "smaller problem, or use maxent_core from Python."
                    )
                if seconds > LONG_AFTER_SECONDS and not has_long_turn:
                    if not (has_long_turn := self._long.take()):
                        return None
                    cleanup.callback(self._long.release)

    def _take(self) -> Worker:
        with suppress(IndexError):
            while True:
                if (worker := self._idle.pop()).process.poll() is None:
                    return worker
        return Worker()

    def _give_back(self, worker: Worker) -> None:
        """A worker still on its job is asked to stop, and is ended if it does not."""
        if worker.busy:
            worker.tell("cancel")
        deadline = time.monotonic() + _GRACE_SECONDS
        while worker.busy and time.monotonic() < deadline:
            worker.hear()
        if worker.busy:
            worker.process.kill()
        else:
            self._idle.append(worker)
        self._free.release()
