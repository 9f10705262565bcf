"""What must hold of every Show, and ways to read one as the player would."""

import contextlib
import io
import json
import math
import re
from functools import cache, lru_cache

import msgspec
import plotly.graph_objects as go

from pages.common.display.motion import at_step
from pages.common.display.steady import dragging
from pages.common.runtime import jobs
from pages.common.runtime.formats import presets
from pages.common.runtime.plotly_js import TRACES

_example_show = cache(jobs.show_of)
_recent_show = lru_cache(maxsize=48)(jobs.show_of)


def show_of(scene):
    """Solved once for all the tests that ask, so change nothing in it."""
    if dragging():  # A drag's Show is another, and must neither be kept nor come from the cache.
        return jobs.show_of(scene)
    return (_example_show if scene in presets(scene.page).values() else _recent_show)(scene)


def played(scene):
    return msgspec.json.decode(jobs.solved(show_of(scene)).played)


@cache
def _validate(kind, spec):
    """Most traces and layouts are the same at every step, and in many scenes."""
    getattr(go, kind.capitalize())(msgspec.json.decode(spec))


def check_show(scene, validate=True):
    """The scene gives a hint, or valid figures and text with no NaN. Returns its last step."""
    show = played(scene)
    assert show["panels"] or show["notes"], "a blank page"
    assert set(" ".join(show["areas"]).split()) == set(show["panels"])
    for step in sorted({0, show["steps"] // 2, show["steps"] - 1}):
        now = at_step(show, step)
        words = [now["sentence"], now["notes"], now["readouts"]]
        for panel in now["panels"].values():
            words += [panel["title"], panel["rows"], panel["message"]]
            assert panel["data"] or panel["rows"] or panel["message"], "a blank panel"
            if panel["data"]:
                drawn = [v for trace in panel["data"] for key in "xz" for v in trace.get(key, [])]
                assert any(value is not None for value in drawn), "a blank figure"
                assert {trace["type"] for trace in panel["data"]} <= TRACES, "not in plotly_js.py"
                for axis in panel["layout"].get("scene", panel["layout"]).values():
                    if isinstance(axis, dict) and None not in (ends := axis.get("range", [None])):
                        assert not math.isclose(*ends, rel_tol=1e-11), "it magnifies rounding"
                if validate:
                    for trace in panel["data"]:
                        _validate(trace["type"], msgspec.json.encode(trace))
                    _validate("layout", msgspec.json.encode(panel["layout"]))
        assert not re.search(r"\b(nan|NaN|inf|None)\b", json.dumps(words)), words
        for shades, items in (("nodes", scene.drawing.nodes), ("edges", scene.drawing.edges)):
            assert now["paint"][shades] is None or len(now["paint"][shades]) == len(items)
    return now


def run_code(scene):
    """The variables that the scene's "Copy as Python" leaves behind."""
    variables = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(show_of(scene).code, variables)
    return variables
