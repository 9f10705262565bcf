import msgspec

from pages.common.runtime import pool, solving
from pages.common.runtime.formats import encode_scene
from pages.lessons.answers import Answer
from pages.lessons.marks import mark
from tests.pages.lessons.constructions import built_in


def test_a_construction_whose_solver_is_stopped_is_left_to_the_lecturer(monkeypatch):
    beat = built_in("challenges").beats[-1]
    answer = Answer(scene=msgspec.Raw(encode_scene(beat.scene)))
    assert mark(beat, answer).points == 0
    monkeypatch.setattr(solving.POOL, "run", lambda *_: pool._result(["out of memory"]))
    stopped = mark(beat, answer)
    assert stopped.points is None and "out of memory" in stopped.remark
