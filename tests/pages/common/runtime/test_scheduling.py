"""The pool's decisions, with the test playing both the workers and the clock."""

import random
from itertools import permutations

import pytest

from pages.common.runtime import pool as pools
from pages.common.runtime.pool import LANES, LINGER_SECONDS, MAX_SECONDS, StoppedError

DONE, KILLED = ("done", b"answer"), ("died", -9)


class Puppet:
    """Stands for a worker's process."""

    def __init__(self, hear):
        self.hear, self.told, self.ended = hear, [], False

    def tell(self, *message):
        self.told.append(message)

    def demote(self):
        pass

    def end(self):
        self.ended = True


class Hall(pools.Pool):
    def __init__(self):
        super().__init__()
        self.now, self._clock = 0.0, "turned by `wait`"

    def monotonic(self):
        return self.now

    def wait(self, seconds):
        self.now += seconds
        self._schedule()

    def ask(self, name, wants_early=False):
        return self._join(name.encode(), name.encode(), True, wants_early)

    def say(self, worker, *message):
        worker.process.hear(list(message))

    def start_up(self):
        while unready := [worker for worker in self.workers if not worker.ready]:
            self.say(unready[0], "ready")

    def doing(self, job):
        return next((worker for worker in self.workers if worker.job is job), None)


@pytest.fixture
def hall(monkeypatch):
    monkeypatch.setattr(pools, "Process", Puppet)
    monkeypatch.setattr(pools, "time", hall := Hall())
    hall.serve(LANES[0].workers)
    with hall._lock:
        yield hall


def test_many_waiters_share_one_run_which_outlasts_all_but_the_last_and_is_kept(hall):
    hall.start_up()
    [job] = {hall.ask("a") for _ in range(8)}
    worker = hall.doing(job)
    for _ in range(7):
        hall._leave(job)
    hall.wait(2 * LINGER_SECONDS)
    hall._leave(job)  # As a rerun does, which comes back.
    hall.wait(LINGER_SECONDS / 2)
    assert hall.ask("a") is job
    hall.say(worker, *DONE)
    assert [told for other in hall.workers for told in other.process.told] == [("run", b"a", False)]
    assert job.outcome == hall._kept[job.key] == list(DONE)


@pytest.mark.parametrize("obeys", [True, False])
def test_a_job_stops_when_its_last_waiter_has_left(hall, obeys):
    hall.start_up()
    worker = hall.doing(job := hall.ask("a"))
    hall._leave(job)
    hall.wait(LINGER_SECONDS)
    assert worker.process.told[-1] == ("cancel",)
    if obeys:
        hall.say(worker, "cancelled")
    hall.wait(2 * pools._GRACE_SECONDS)
    assert worker.process.ended != obeys and not hall._is_busy()


def test_short_jobs_find_a_worker_however_many_long_ones_there_are(hall):
    long = [hall.ask(name) for name in "abcdefg"]
    for _ in range(40):
        hall.start_up()
        hall.wait(1)
        for worker in [worker for worker in hall.workers if worker.job and worker.cancelled]:
            hall.say(worker, "cancelled")
    assert {job.lane for job in long} == {len(LANES) - 1}
    assert sum(job.running for job in long) == LANES[-1].workers
    assert hall.ask("short").running
    for job in long:
        hall.start_up()
        hall.say(worker := hall.doing(job), *DONE)
        assert worker.process.ended  # and its memory with it


def test_a_job_past_the_time_limit_is_stopped_and_not_kept(hall):
    hall.start_up()
    worker = hall.doing(job := hall.ask("a"))
    hall.wait(MAX_SECONDS + 1)
    with pytest.raises(StoppedError, match=f"limit of {MAX_SECONDS} seconds"):
        pools._result(job.outcome)
    assert worker.process.told[-1] == ("cancel",) and not hall._kept


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("ready", range(4))
@pytest.mark.parametrize("last_words", [False, True])
def test_a_job_outlives_all_the_workers_being_killed_at_once(hall, order, ready, last_words):
    """They were starting, idle or at work, and their ends are heard of in any order."""
    del hall.workers[3:]
    hall._size, killed = 3, list(hall.workers)
    for worker in killed[:ready]:
        hall.say(worker, "ready")
    job, other = hall.ask("a"), hall.ask("b")
    for worker in (killed[k] for k in order):
        if last_words and worker.job is other:  # Its answer was already in the pipe.
            hall.say(worker, *DONE)
        if last_words and not worker.ready:
            hall.say(worker, "ready")
        hall.say(worker, *KILLED)
    hall.start_up()
    hall.say(hall.doing(job), *DONE)
    assert job.outcome == list(DONE)


@pytest.mark.parametrize("second_starts", [True, False])
def test_a_job_that_kills_its_workers_gets_two_and_spares_the_rest(hall, second_starts):
    hall.start_up()
    hall.say(hall.doing(job := hall.ask("a")), "died", 3)
    second, *rest = hall.workers
    assert hall.ask("someone else's").running
    if second_starts:
        hall.start_up()
    hall.say(second, "died", 3)
    with pytest.raises(StoppedError, match=r"\(exit code 3\), and the cause is unknown"):
        pools._result(job.outcome)
    assert len(rest) == LANES[0].workers - 1 and not any(w.process.ended for w in rest)
    assert hall.ask("a").running  # That was not kept.


def test_a_process_that_cannot_be_started_now_is_started_later(hall, monkeypatch):
    def no_room(_hear):
        raise OSError("Cannot allocate memory")

    hall.start_up()
    with monkeypatch.context() as patch:
        patch.setattr(pools, "Process", no_room)
        hall.say(hall.doing(job := hall.ask("a")), *KILLED)
        hall.say(hall.doing(other := hall.ask("b")), *DONE)
    hall.wait(0.1)
    hall.start_up()
    assert job.running and other.outcome == list(DONE)


def test_an_early_picture_is_asked_for_only_if_wanted_and_only_once(hall):
    hall.start_up()
    assert hall.doing(hall.ask("lesson")).process.told == [("run", b"lesson", False)]
    worker = hall.doing(job := hall.ask("page", wants_early=True))
    assert worker.process.told == [("run", b"page", True)]
    hall.say(worker, "early", b"first steps")
    hall.say(worker, *KILLED)
    hall.start_up()
    assert hall.doing(job).process.told == [("run", b"page", False)]


@pytest.mark.parametrize("seed", range(20))
def test_whatever_happens_the_lanes_hold_and_every_waiter_is_answered(hall, seed):
    rng, waiting = random.Random(seed), []
    for _ in range(400):
        worker, deed = rng.choice(hall.workers or [None]), rng.random()
        if deed < 0.2 or not worker:
            waiting.append(hall.ask(rng.choice("abcdefghij")))
        elif deed < 0.3 and waiting:
            hall._leave(waiting.pop(rng.randrange(len(waiting))))
        elif deed < 0.55:
            hall.wait(rng.expovariate(1))
        elif deed < 0.6:
            hall.say(worker, *KILLED)
        elif not worker.ready:
            hall.say(worker, "ready")
        elif worker.job and deed < 0.8:
            hall.say(worker, *(("cancelled",) if worker.cancelled else DONE))
        at_work = [worker for worker in hall.workers if worker.job]
        assert len({worker.job for worker in at_work}) == len(at_work)
        for k, lane in enumerate(LANES):
            assert sum(worker.lane >= k for worker in at_work) <= lane.workers
    for _ in range(20):
        hall.start_up()
        for worker in [worker for worker in hall.workers if worker.job]:
            hall.say(worker, *DONE)
    assert {(job.outcome or ["unanswered"])[0] for job in waiting} <= {"done", "stopped"}
