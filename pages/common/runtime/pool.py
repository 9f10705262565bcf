"""Worker processes, shared fairly: each call is made once, and short ones always find a worker.

Nobody knows beforehand how long a job is. So it starts in the first lane, and moves to the next as
it uses up processor time. If that lane is full, it gives up its worker and waits to start again.
"""

import hashlib
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from cachetools import LRUCache

from maxent_core.errors import AmbiguousError, InputError
from maxent_core.progress import report

from .process import Process


class Lane(NamedTuple):
    after_seconds: float  # of processor time
    workers: int  # the most that this lane and the later ones may hold together
    waiting: str


LANES = (
    Lane(0.0, 5, "Waiting for a turn"),
    Lane(0.3, 3, "Waiting for other visitors' jobs"),
    # Past the ellipsoid's usual budget, or each edit of a large graph would cost a new worker.
    Lane(5.0, 2, "Waiting for other visitors' long jobs"),
)
MAX_SECONDS = 120
CACHE_BYTES = 32_000_000
LINGER_SECONDS = 0.3  # A rerun leaves a job and comes back to it.
_LARGE_BYTES = 16_000  # A call with hundreds of nodes, or a file, starts in the second lane.
_GRACE_SECONDS = 1.0  # for a cancelled job to stop, before its worker is ended
_FRESH_SECONDS = 0.5  # A job that has waited longer is part of a backlog.
_POLL_SECONDS = 0.1

Outcome = list[Any]  # a worker's last message, or ["stopped", why]


class StoppedError(InputError):
    """The job ran out of time or memory, or lost its worker. Its input may be sound."""


@dataclass(eq=False)
class Job:
    key: bytes
    call: bytes
    keep: bool
    news: threading.Condition
    lane: int
    progress: tuple[str, float]
    arrived: float
    waiters: int = 0
    left: float = 0.0  # when the last waiter did
    suspects: tuple["Worker", ...] = ()  # if its worker has died, all that there were then
    running: bool = False
    wants_early: bool = False
    early: bytes | None = None
    outcome: Outcome | None = None


class Worker:
    def __init__(self, hear: Callable[["Worker", list[Any]], None]) -> None:
        self.ready = False
        self.job: Job | None = None
        self.lane = 0
        self.began = self.heard = self.used = 0.0
        self.cancelled: float | None = None
        self.process = Process(partial(hear, self))

    def start(self, job: Job) -> None:
        self.job, self.cancelled, self.used = job, None, 0.0
        self.began = self.heard = time.monotonic()
        job.running, job.progress = True, ("Working", 0.0)
        self.enter(job.lane)
        self.process.tell("run", job.call, job.wants_early and not job.early)

    def enter(self, lane: int) -> None:
        self.lane = lane
        if lane == len(LANES) - 1:
            self.process.demote()

    def cancel(self) -> None:
        if self.cancelled is None:
            self.cancelled = time.monotonic()
            self.process.tell("cancel")


class Pool:
    def __init__(self) -> None:
        self.workers: list[Worker] = []  # the one that worked last comes last
        self.is_serving = False
        self._size = 0  # grows with demand, up to the first lane's limit
        self._jobs: dict[bytes, Job] = {}
        self._kept: LRUCache[bytes, Outcome] = LRUCache(CACHE_BYTES, lambda o: len(o[1]) + 300)
        self._lock = threading.RLock()
        self._stirred = threading.Condition(self._lock)
        self._clock: threading.Thread | None = None

    def serve(self, workers: int) -> None:
        """Start so many ahead of the first visitor."""
        with self._lock:
            self.is_serving = True
            self._size = max(self._size, workers)
            self._schedule()

    def run(
        self, call: bytes, keep: bool = True, early: Callable[[bytes], None] | None = None
    ) -> bytes:
        """The result of a call (see calls.py), which is cached if `keep`.

        While it waits it `report`s progress, and the watcher may raise to leave. A job is dropped
        when all have left. `early` is told of each provisional result. Those are
        made only for a job that starts with such a waiter.
        """
        key = hashlib.sha256(call).digest()
        with self._lock:
            if outcome := self._kept.get(key):
                return _result(outcome)
            job = self._join(key, call, keep, wants_early=early is not None)
        try:
            return _result(_wait(job, early))
        finally:
            with self._lock:
                self._leave(job)

    def _join(self, key: bytes, call: bytes, keep: bool, wants_early: bool) -> Job:
        if not (job := self._jobs.get(key)):
            lane = int(len(call) > _LARGE_BYTES)
            news, progress = threading.Condition(self._lock), (LANES[lane].waiting, 0.0)
            job = self._jobs[key] = Job(key, call, keep, news, lane, progress, time.monotonic())
        job.waiters += 1
        job.wants_early |= wants_early
        self._schedule()
        return job

    def _leave(self, job: Job) -> None:
        job.waiters, job.left = job.waiters - 1, time.monotonic()

    def _hear(self, worker: Worker, message: list[Any]) -> None:
        with self._lock:
            if worker not in self.workers:
                return
            match message, worker.job:
                case ["ready"], _:
                    worker.ready = True
                case ["progress", task, fraction, used], Job() as job:
                    job.progress = task, fraction
                    worker.used, worker.heard = used, time.monotonic()
                case ["early", result], Job() as job:
                    job.early = result
                    job.news.notify_all()
                case ["died", code], _:
                    self._bury(worker, code)
                case _, Job() as job:
                    if message != ["cancelled"]:
                        self._finish(job, message)
                    # Ending it is the one sure way to get back a long job's memory, and priority.
                    spent = worker.lane == len(LANES) - 1 or message == ["out of memory"]
                    self._release(worker, spent)
            self._schedule()

    def _bury(self, worker: Worker, code: int) -> None:
        """Its job is tried once more, on a new worker: the same cause may have ended the others.

        One that died unready counts against the jobs that had no other to wait for.
        """
        blamed = [worker.job] if worker.job else []
        if not worker.ready:
            self._size -= 1
            for job in self._jobs.values():
                usable = [other for other in self.workers if other not in job.suspects]
                if worker in usable and not any(other.ready for other in usable):
                    blamed.append(job)
        for job in blamed:
            if job.suspects:
                self._finish(job, ["stopped", _death_message(code)])
            job.suspects = tuple(self.workers)
        self._release(worker, spent=True)

    def _release(self, worker: Worker, spent: bool) -> None:
        if job := worker.job:
            job.running, job.progress = False, (LANES[job.lane].waiting, 0.0)
        worker.job, worker.lane = None, 0
        self.workers.remove(worker)
        if spent:
            worker.process.end()
        else:
            self.workers.append(worker)

    def _finish(self, job: Job, outcome: Outcome) -> None:
        if self._jobs.get(job.key) is job:
            del self._jobs[job.key]
        # What was stopped may work when the server is less busy.
        if job.keep and outcome[0] in ("done", "refused") and len(outcome[1]) < CACHE_BYTES / 2:
            self._kept[job.key] = outcome
        job.outcome = job.outcome or outcome
        job.news.notify_all()

    def _schedule(self) -> None:
        now = time.monotonic()
        for job in list(self._jobs.values()):
            if not job.waiters and now >= job.left + LINGER_SECONDS * job.keep:
                self._finish(job, ["cancelled"])
        for worker in list(self.workers):
            if worker.job:
                self._review(worker, worker.job, now)
        waiting = [job for job in self._jobs.values() if job.waiters and not job.running]
        # Drags come after edits. Once slow jobs fill their lane, a backlog is likely more of them.
        stale = -math.inf if self._has_room(1) else now - _FRESH_SECONDS
        waiting.sort(key=lambda job: (job.lane, not job.keep, job.arrived < stale))
        idle = [worker for worker in self.workers if worker.ready and not worker.job]
        for job in waiting:
            if not self._has_room(job.lane):
                break
            if usable := [worker for worker in idle if worker not in job.suspects]:
                idle.remove(usable[-1])
                usable[-1].start(job)
            elif all(worker.ready for worker in self.workers):
                self._size = max(self._size, len(self.workers) + 1)
        if slow := sum(worker.lane > 0 for worker in self.workers):
            self._size = max(self._size, slow + 1)
        with suppress(OSError):  # No process can be started now. The next tick tries again.
            while len(self.workers) < min(self._size, LANES[0].workers):
                self.workers.insert(0, Worker(self._hear))
        if not self._clock:
            self._clock = threading.Thread(target=self._tick, daemon=True)
            self._clock.start()
        if self._is_busy():
            self._stirred.notify()

    def _review(self, worker: Worker, job: Job, now: float) -> None:
        """Stop a job that is unwanted or too slow, and move one that has outgrown its lane."""
        if now > worker.began + MAX_SECONDS:
            self._finish(job, ["stopped", _too_long_message()])
        # A library call can hold up the reports, so a silence counts as work.
        used, lane = worker.used + now - worker.heard, worker.lane + 1
        if worker.cancelled is not None:
            if now > worker.cancelled + _GRACE_SECONDS:
                self._release(worker, spent=True)
        elif job.outcome:
            worker.cancel()
        elif lane < len(LANES) and used > LANES[lane].after_seconds:
            job.lane = lane
            if self._has_room(lane, worker):
                worker.enter(lane)
            else:
                worker.cancel()

    def _has_room(self, lane: int, mover: Worker | None = None) -> bool:
        held = [worker.lane for worker in self.workers if worker.job and worker is not mover]
        return all(sum(h >= k for h in held) < LANES[k].workers for k in range(lane + 1))

    def _is_busy(self) -> bool:
        return bool(self._jobs) or any(worker.job for worker in self.workers)

    def _tick(self) -> None:
        while True:
            with self._lock:
                self._stirred.wait_for(self._is_busy)
                self._schedule()
            time.sleep(_POLL_SECONDS)


def _wait(job: Job, early: Callable[[bytes], None] | None) -> Outcome:
    told = None

    def has_news() -> bool:
        return bool(job.outcome or (early and job.early is not told))

    while True:
        with job.news:
            job.news.wait_for(has_news, _POLL_SECONDS)
        if job.outcome:
            return job.outcome
        if early and job.early and job.early is not told:
            early(told := job.early)
        report(*job.progress)


def _result(outcome: Outcome) -> bytes:
    match outcome:
        case ["done", result]:
            return bytes(result)
        case ["refused", message, option, choices] if option:
            raise AmbiguousError(message, option, choices)
        case ["refused", message, *_]:
            raise InputError(message)
        case ["stopped", message]:
            raise StoppedError(message)
        case ["out of memory"]:
            raise StoppedError("The solver ran out of memory. Try a smaller problem.")
    raise RuntimeError(outcome[-1])


def _too_long_message() -> str:
    return (
        f"This takes longer than the app's limit of {MAX_SECONDS} seconds. Try a smaller problem, "
        "or use maxent_core from Python."
    )


def _death_message(code: int) -> str:
    """Only how it ended is known: a process that is killed is not told why."""
    how = f"signal {-code}" if code < 0 else f"exit code {code}"
    return (
        f"The solver's process ended twice without an answer ({how}), and the cause is unknown. "
        "Your work is kept. Reload to try again, and if it recurs, try a smaller problem."
    )
