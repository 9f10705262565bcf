import json
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import msgspec
import pytest

from maxent_core import InputError
from maxent_core.progress import watching
from pages.common.runtime import pool as pools
from pages.common.runtime import worker
from pages.common.runtime.formats import encode_scene, presets
from pages.common.runtime.jobs import Solved, show_of, solved
from pages.tours.cities import Pattern, generate_cities

SHORT = presets("paths")["One edge"]
LONG = presets("tours")["Forty cities"].replace(
    drawing=generate_cities(get_args(Pattern)[0], 1000, 0)
)


class Dropped(Exception):
    pass


@pytest.fixture
def pool(monkeypatch):
    started = []

    class Recorded(pools.Worker):
        def __init__(self):
            super().__init__()
            started.append(self.process)

    monkeypatch.setattr(pools, "Worker", Recorded)
    monkeypatch.setattr(pools, "WORKERS", 2)
    monkeypatch.setattr(pools, "LONG_JOBS", 1)
    monkeypatch.setattr(pools, "LONG_AFTER_SECONDS", 0.2)
    pool = pools.Pool()
    pool.started = started
    yield pool
    for process in started:
        process.kill()


def run(pool, scene):
    return msgspec.msgpack.decode(pool.run("solve", encode_scene(scene)), type=Solved)


def test_a_worker_gives_the_views_own_answer_and_is_replaced_if_it_dies(pool):
    assert run(pool, SHORT) == solved(show_of(SHORT))
    pool.started[0].kill()
    pool.started[0].wait()
    assert json.loads(run(pool, SHORT).played)["steps"] == 25


def test_a_workers_death_is_not_blamed_on_memory(pool):
    with watching(lambda *_: pool.started[0].kill()), pytest.raises(InputError) as caught:
        run(pool, LONG)
    assert "(signal 9), and the cause is unknown" in str(caught.value)
    assert "memory" not in str(caught.value)


def test_memory_is_blamed_when_an_allocation_fails(pool, monkeypatch):
    monkeypatch.setattr(worker, "show_of", lambda _: bytearray(2**62))
    message = worker._run("solve", encode_scene(SHORT), threading.Event(), None)
    monkeypatch.setattr(pools.Worker, "tell", lambda self, *_: self.inbox.put(list(message)))
    with pytest.raises(InputError, match="ran out of memory"):
        run(pool, SHORT)


def test_long_jobs_leave_a_worker_for_short_ones_and_can_be_dropped(pool):
    queued, drop = threading.Event(), threading.Event()

    def watcher(task, _fraction):
        if "long jobs" in task:
            queued.set()
        if queued.is_set() and drop.wait():
            raise Dropped

    def long_job():
        with watching(watcher), pytest.raises(Dropped):
            run(pool, LONG)

    with ThreadPoolExecutor() as threads:
        jobs = [threads.submit(long_job) for _ in range(2)]
        try:
            assert queued.wait(60)
            pools.LONG_AFTER_SECONDS = 60
            assert run(pool, SHORT).formula
            assert not any(job.done() for job in jobs)
        finally:
            drop.set()
        for job in jobs:
            job.result()


def test_a_job_past_the_time_limit_is_refused(pool, monkeypatch):
    monkeypatch.setattr(pools, "MAX_SECONDS", 0.3)
    with pytest.raises(InputError, match=r"limit of 0\.3 seconds"):
        run(pool, LONG)
