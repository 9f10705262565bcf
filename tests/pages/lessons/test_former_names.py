"""Every name that release 1.0.0 offered a lesson, on every example and view, still means the same.

The records are of that release, and are never regenerated. Each trace has its entry in the key,
its colours, and a digest of its points. A failure is mended in the page's version_1.py.
"""

import hashlib
import json

import pytest

from pages.common.display.view import view_of
from pages.lessons.names import entry_of, names_for, role_of
from pages.lessons.reading import parse_lesson
from tests.pages.checks import played
from tests.pages.lessons.constructions import records

SAVED = records("names_v1.jsonl")


def digest(trace):
    text = json.dumps([trace.get(key) for key in ("mode", "x", "y", "z")])
    rounded = json.loads(text, parse_float=lambda x: round(float(x), 3) + 0.0)
    return hashlib.sha256(json.dumps(rounded).encode()).hexdigest()[:6]


def is_gone(names, name):
    return names.successors(name) == []


def faults_of_text(saved, names):
    readouts = {label.lower() for label in names.show["readouts"]}
    for label in map(str.lower, saved["readouts"]):
        if not names.parts([label]).texts & readouts and names.successors(label) is None:
            yield f"the readout “{label}” is lost"
    for action, label in saved["buttons"].items():
        for name in (action, label.lower()):
            if not names.button(name):
                yield f"the button “{name}” is lost"


def faults_of_panel(name, before, names):
    panels = names.panels(name)
    if not panels and not is_gone(names, name):
        yield f"the panel “{name}” is lost"
    traces = [trace for panel in panels for trace in names.show["panels"][panel]["data"]]
    for entry in {entry for entry, _, _ in before if entry}:
        meant = names.parts([entry])
        if meant.panels and entry not in names.former.panels:
            yield f"the key's “{entry}” now means a panel: give its role another name"
        elif not names.knows(entry):
            yield f"the key's “{entry}” in {name} is lost"
        elif traces and not any(map(meant.has, traces)) and names.successors(entry) is None:
            yield f"the key's “{entry}” hides nothing in {name}"
    for trace in traces:
        yield from faults_of_trace(trace, before, names)


def faults_of_trace(trace, before, names):
    """One that has the same points or entry as before must answer to the same colours."""
    points = digest(trace)
    by_points = [old for old in before if old[2] == points]
    same = [old for old in before if old[0] and old[0] == entry_of(trace)] or by_points
    if not same:
        return
    role = role_of(trace)
    if names.unforeseen().has(trace):
        yield f"the role “{role}” counts as new, but was {same[0][1] or 'in no colour'}"
    elif not any(all(names.parts([c]).has(trace) for c in old[1].split()) for old in same):
        yield f"the role “{role}” was {same[0][1]}"
    entry = same[0][0] if len(same) == 1 else ""
    if entry and not names.panels(entry) and not names.parts([entry]).has(trace):
        yield f"the role “{role}” was “{entry}” in the key"


@pytest.mark.parametrize("saved", SAVED, ids=lambda saved: f"{saved['page']}, {saved['example']}")
def test_a_format_1_name_means_what_it_did(saved):
    page = saved["page"]
    lesson = parse_lesson(f"# L\n## B\nscene: {page}, {saved['example']}")
    show = played(lesson.beats[0].scene.replace(**saved["set"]))
    names = names_for(page, show, 1)
    faults = list(faults_of_text(saved, names))
    for name, before in saved["panels"].items():
        faults += faults_of_panel(name, before, names)
    for name, panel in show["panels"].items():
        faults += [f"a trace in {name} has no role" for t in panel["data"] if not role_of(t)]
    assert not faults, "\n".join(dict.fromkeys(faults))


@pytest.mark.parametrize("page", {saved["page"]: 0 for saved in SAVED})
def test_no_newer_panel_passes_for_a_former_one(page):
    recorded = {name for saved in SAVED if saved["page"] == page for name in saved["panels"]}
    assert set(view_of(page).former_names.panels) == recorded
