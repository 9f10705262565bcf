"""Calls through real workers. Who gets a worker, and when, is in test_scheduling.py."""

import math
import threading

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
from pages.common.runtime.worker import Task
from pages.common.scene.scene import Action, Scene
from tests.pages.common.runtime.errands import dies, endless, fails, process_id


class LeftError(Exception):
    pass


@pytest.fixture(scope="module")
def pool():
    with pytest.MonkeyPatch.context() as patch:
        # One worker, which is never replaced for being slow.
        patch.setattr(pools, "LANES", (pools.Lane(0, 1, "first"), pools.Lane(math.inf, 1, "long")))
        patch.setattr(pools, "_GRACE_SECONDS", math.inf)
        patch.setattr(solving, "POOL", pool := pools.Pool())
        yield pool
    with pool._lock:
        while pool.workers:
            pool.workers.pop().process.end()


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


def test_a_waiter_hears_its_jobs_progress_and_by_leaving_frees_the_worker(pool):
    def leave_once_it_runs(task, fraction):
        if (task, fraction) == ("Testing", 0.5):
            raise LeftError

    worker = ask(process_id, keep=False)
    with pytest.raises(LeftError), watching(leave_once_it_runs):
        ask(endless)
    assert ask(process_id, keep=False) == worker


def test_a_dead_workers_job_is_tried_once_more(pool, tmp_path):
    assert ask(dies, str(tmp_path / "once"), 1) == "lived"


def test_each_kind_of_failure_reaches_the_caller(pool):
    with pytest.raises(AmbiguousError, match="Which") as caught:
        ask(fails, "ambiguous")
    assert (caught.value.option, caught.value.choices) == ("decimal", [".", ","])
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        ask(fails, "bug")
    with pytest.raises(InputError, match="ran out of memory"):
        ask(fails, "memory")


def test_workers_that_cannot_start_give_a_message(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "nonsense")
    with pytest.raises(InputError, match="ended twice without an answer"):
        pools.Pool().run(encode_call(process_id))


@pytest.mark.parametrize("job", [jobs.solve, jobs.facts])
@pytest.mark.parametrize("wanted", [True, False])
def test_an_early_picture_is_made_only_for_a_solve_whose_waiter_wants_it(monkeypatch, job, wanted):
    def show_of(_scene):
        meanwhile(lambda: Show(sentence="first", provisional=True))
        return Show(sentence="last", facts={"last": 1})

    monkeypatch.setattr(jobs, "show_of", show_of)
    task, sent = Task(encode_call(job, presets("paths")["One edge"]), wanted), []
    kind, result = task.run(lambda *message: sent.append(message))
    assert kind == "done" and b"last" in result
    early = [(kind, b'"first"' in picture) for kind, picture in sent]
    assert early == [("early", True)] * (wanted and job is jobs.solve)


def test_a_waiter_is_told_once_of_each_early_picture():
    job, told = pools.Job(b"", b"", False, threading.Condition(), 0, ("", 0), 0, early=b"look"), []

    def early(picture):
        told.append(picture)
        job.early, job.outcome = b"steps", ("done", b"") if picture == b"steps" else None

    assert pools._wait(job, early) == ("done", b"") and told == [b"look", b"steps"]


def test_a_slow_scene_is_not_solved_again_for_its_exports(monkeypatch):
    scene, asked = presets("paths")["One edge"], []

    def ask_here(job, scene, early):
        asked.append(job.__name__)
        return decode_result(job, make_call(encode_call(job, scene)))

    monkeypatch.setattr(solving, "ask", ask_here)
    for slow, jobs_asked in (math.inf, ["solve", "export"]), (-1, ["solve"]):
        monkeypatch.setattr(jobs, "_SLOW_SECONDS", slow)
        asked.clear()
        assert solving.export(scene) == jobs.export(scene) and asked == jobs_asked
