"""A long run shows its first steps at once: the whole run's, with nothing of its end."""

import msgspec
import pytest

from maxent_core import InputError
from maxent_core.progress import report, watching
from pages.common.display.early import if_slow, listening, meanwhile
from pages.common.display.motion import at_step
from pages.common.runtime.formats import presets
from pages.common.runtime.jobs import show_of, solved
from pages.common.scene.graphs import generate
from tests.pages.checks import check_show


def example(page, title=None):
    return presets(page)[title] if title else next(iter(presets(page).values()))


def shows(scene):
    """The provisional Shows and then the whole one, as the player gets them."""
    made = []
    with listening(lambda make: made.append(make())):
        made.append(show_of(scene))
    return [msgspec.json.decode(solved(show).played) for show in made]


@pytest.mark.parametrize(
    ("page", "settings"),
    [
        ("ellipsoid", {}),
        ("ellipsoid", {"details": True, "volume": True, "oracle": "noisy", "cuts": "deep"}),
        ("ellipsoid", {"goal": "hunt", "level": 100.0, "details": True}),
        ("ellipsoid", {"radius": 0.1}),
        ("counting", {"digits": 3}),
        ("counting", {"digits": 3, "start": "outside", "picture": "map", "cuts": True}),
    ],
)
def test_the_first_steps_are_those_of_the_whole_run(page, settings):
    scene = example(page).with_drawing(generate("complete", 7)).replace(**settings)
    first, whole = shows(scene)
    assert first["provisional"] and not whole["provisional"]
    assert first["steps"] < whole["steps"] and not first["offers"]
    assert first["notes"] == whole["notes"] or not first["notes"]
    assert first["start"] == whole["start"] or not 0 < whole["start"] < first["steps"]
    for step in range(first["steps"]):
        early, late = at_step(first, step), at_step(whole, step)
        assert "computing" in early["counter"] and "computing" not in late["counter"]
        for part in "sentence", "readouts", "areas":
            assert early[part] == late[part]
        assert early["paint"]["edges"] == pytest.approx(late["paint"]["edges"], abs=0.01)


def test_the_hill_does_not_turn_when_the_rest_arrives():
    scene = example("counting").with_drawing(generate("complete", 7))
    first, whole = shows(scene.replace(picture="map", digits=3))
    hills = [
        [t for t in show["panels"]["landscape"]["data"] if t.get("meta") == {"role": "hill"}]
        for show in (first, whole)
    ]
    assert hills[0] and hills[0] == hills[1]


@pytest.mark.parametrize(
    "settings", [{"entropy": "exact"}, {"entropy": "edgewise"}, {"picture": "why", "beta": "2"}]
)
def test_the_first_proximal_steps_say_nothing_of_the_end(settings, monkeypatch):
    monkeypatch.setattr("pages.paths.compute._UNNOTICED", 0)
    scene = example("paths").with_drawing(generate("complete", 5))
    first, whole = shows(scene.replace(**{"picture": "path", "beta": ""} | settings))
    assert first["provisional"] and not whole["provisional"] and not first["offers"]
    assert first["steps"] == 4 and first["areas"] == whole["areas"]
    assert first["panels"].keys() == whole["panels"].keys()
    assert not {"upper bound", "proved optimum", "best found"} & first["readouts"].keys()
    for step in range(4):
        early, late = at_step(first, step), at_step(whole, step)
        assert "computing" in early["counter"] and not early["paint"]["ringed_nodes"]
        assert early["readouts"].items() <= late["readouts"].items()
        assert early["paint"]["nodes"] == late["paint"]["nodes"]
        assert "picture" in settings or late["sentence"].startswith(early["sentence"])


def test_the_first_bound_says_nothing_of_the_blocks_to_come(monkeypatch):
    monkeypatch.setattr("pages.relaxations.view.MOST_FEATURES_BY_SCORE", 0)
    first, whole = shows(example("relaxations").replace(view="tightening"))
    assert first["sentence"] == f"{at_step(whole['sentence'], 0)} Computing more…"
    assert whole["steps"] > 1 and "No block" not in str(first)


@pytest.mark.parametrize("page", ["ellipsoid", "counting", "paths"])
def test_a_short_run_is_shown_once(page):
    assert len(shows(example(page))) == 1


@pytest.mark.parametrize(
    ("page", "settings"),
    [
        ("distributions", {"view": "entropy"}),
        ("distributions", {"family": "model", "targets": "a: 0.3"}),
        ("ellipsoid", {"family": "matchings", "digits": 1}),
        ("counting", {"family": "cycles", "digits": 1, "start": "middle"}),
        ("schedules", {"view": "fan"}),
        ("relaxations", {"view": "bounds"}),
        ("tours", {"samples": 11}),
    ],
)
def test_a_first_look_is_drawn_amid_the_work_and_leaves_it_as_it_was(page, settings, monkeypatch):
    monkeypatch.setattr("pages.tours.view._FEW_SAMPLES", 10)
    drawn = page != "tours" and example(page).with_drawing(generate("complete", 6))
    scene = drawn or example(page, "Three long roads")
    scene, made = scene.replace(**settings), []
    with listening(lambda make: made.append(make()), patience=0):
        whole = show_of(scene)
    looks = [show for show in made if "first" in show.panels]
    assert len(looks) == 1 and looks[0].provisional and not (looks[0].offers or looks[0].notes)
    assert solved(whole) == solved(show_of(scene))
    monkeypatch.setattr("tests.pages.checks.show_of", lambda _: looks[0])
    check_show(scene)


def test_a_first_look_waits_for_a_report_and_yields_to_first_steps():
    def refused():
        raise InputError("No.")

    made, heard = [], []
    with watching(lambda task, _: heard.append(task)):
        with listening(lambda make: made.append(make()), patience=0):
            if_slow(lambda: "look")
            assert not made
            report("a", 0), report("b", 0)
            if_slow(lambda: "too late")
            meanwhile(lambda: "steps")
            report("c", 0)
            if_slow(refused)
            report("d", 0)
        with listening(lambda make: made.append(make())):
            if_slow(lambda: "patient")
            report("e", 0)
    assert made == ["look", "steps"] and heard == list("abcde")
