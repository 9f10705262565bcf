import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from maxent_core import AmbiguousError, InputError
from maxent_core.progress import watching
from pages.common.display.early import meanwhile
from pages.common.display.show import Show
from pages.common.display.view import PAGES
from pages.common.runtime import jobs, solving
from pages.common.runtime import pool as pools
from pages.common.runtime.calls import decode_result, encode_call, make_call
from pages.common.runtime.formats import presets
from pages.common.runtime.solving import ask
from pages.common.scene.scene import Action, Scene
from tests.pages.common.runtime.errands import busy_until, dies, fails, process_id


class LeftError(Exception):
    pass


@pytest.fixture(scope="module")
def pool():
    with pytest.MonkeyPatch.context() as patch:
        lanes = (
            pools.Lane(0, 3, "first"),
            pools.Lane(0.2, 2, "second"),
            pools.Lane(0.4, 1, "long"),
        )
        patch.setattr(pools, "LANES", lanes)
        patch.setattr(solving, "POOL", pool := pools.Pool())
        pool.serve(3)
        yield pool
    with pool._lock:
        while pool.workers:
            pool.workers.pop().process.end()


@pytest.fixture
def threads(pool, tmp_path):
    """Leaving it lets every `busy_until` finish."""
    with ThreadPoolExecutor(12) as threads:
        yield threads
        (tmp_path / "go").touch()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def starts(path):
    return list(map(int, path.read_text().split())) if path.exists() else []


def waiter(folder, name, heard, leaves=lambda: False, reports=True):
    def watcher(task, _fraction):
        heard.add(task)
        if leaves():
            raise LeftError

    with watching(watcher):
        return ask(busy_until, str(folder / "go"), name, reports)


def same(scene: Scene) -> Scene:
    return scene


def test_every_example_crosses_to_a_worker_and_back_unchanged():
    for scene in (scene for page in PAGES for scene in presets(page).values()):
        assert decode_result(same, make_call(encode_call(same, scene))) == scene


def test_a_worker_gives_the_views_own_answers(pool):
    scene, action = presets("paths")["One edge"], Action("bridge", 3)
    assert solving.solve(scene) == jobs.solved(jobs.show_of(scene))
    assert solving.act(scene, action) == jobs.act(scene, action)
    assert solving.act(scene, action).page == "ellipsoid"


def test_many_waiters_share_one_run_which_outlasts_all_but_the_last(threads, tmp_path):
    heard = [set() for _ in range(8)]

    def all_are_waiting():
        return all("Testing" in tasks for tasks in heard)

    leavers = [threads.submit(waiter, tmp_path, "a", h, all_are_waiting) for h in heard[:-1]]
    last = threads.submit(waiter, tmp_path, "a", heard[-1])
    assert all(isinstance(leaver.exception(), LeftError) for leaver in leavers)
    time.sleep(2 * pools.LINGER_SECONDS)
    (tmp_path / "go").touch()
    assert last.result() == waiter(tmp_path, "a", set()) == "a"
    assert len(starts(tmp_path / "a")) == 1


@pytest.mark.parametrize("reports", [True, False])
def test_a_job_stops_when_its_last_waiter_leaves(pool, threads, tmp_path, reports):
    with pytest.raises(LeftError):
        waiter(tmp_path, "a", set(), lambda: starts(tmp_path / "a"), reports)
    until(lambda: not any(worker.job for worker in pool.workers))


def test_short_jobs_find_a_worker_however_many_long_ones_there_are(pool, threads, tmp_path):
    heard = {name: set() for name in "abcd"}
    long = [threads.submit(waiter, tmp_path, name, tasks) for name, tasks in heard.items()]
    until(lambda: sum("long" in tasks for tasks in heard.values()) == 3)
    assert ask(process_id, 1) and not any(job.done() for job in long)
    (tmp_path / "go").touch()
    assert [job.result() for job in long] == list(heard)
    # Each long job's worker has been ended, and its memory with it.
    spent = {starts(tmp_path / name)[-1] for name in heard}
    assert not spent & {worker.process.popen.pid for worker in list(pool.workers)}


def test_a_dead_workers_job_is_tried_once_more(pool, tmp_path):
    assert ask(dies, str(tmp_path / "once"), 1) == "lived"
    with pytest.raises(InputError, match=r"\(exit code 3\), and the cause is unknown"):
        ask(dies, str(tmp_path / "twice"), 2)
    assert ask(dies, str(tmp_path / "twice"), 2) == "lived"  # That was not cached.


def test_each_kind_of_failure_reaches_the_caller(pool):
    with pytest.raises(AmbiguousError, match="Which") as caught:
        ask(fails, "ambiguous")
    assert (caught.value.option, caught.value.choices) == ("decimal", [".", ","])
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        ask(fails, "bug")
    with pytest.raises(InputError, match="ran out of memory"):
        ask(fails, "memory")


def test_a_job_past_the_time_limit_is_refused(threads, tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "MAX_SECONDS", 0.1)
    with pytest.raises(InputError, match=r"limit of 0\.1 seconds"):
        waiter(tmp_path, "a", set())


def test_workers_that_cannot_start_give_a_message(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "nonsense")
    with pytest.raises(InputError, match="ended twice without an answer"):
        pools.Pool().run(encode_call(process_id, 0))


def test_only_a_picture_is_sent_early(monkeypatch):
    def show_of(_scene):
        meanwhile(lambda: Show(sentence="first", provisional=True))
        return Show(sentence="last")

    monkeypatch.setattr(jobs, "show_of", show_of)
    with jobs.sending_early((sent := []).append):
        jobs.facts(None)
        final = jobs.solve(None)
    assert ['"first"' in early.played for early in sent] == [True] and '"last"' in final.played
