"""What a worker can be asked of a scene: its picture, facts or exports, or an action's effect."""

import csv
import io
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import fields
from itertools import zip_longest
from typing import Any

import msgspec
import numpy as np

from maxent_core.errors import InputError

from ..display.early import listening
from ..display.exercise import Exercise
from ..display.show import Show
from ..display.view import view_of
from ..models.drawn import model_of
from ..models.space import Axis, axis_choices
from ..scene.drawing import Drawing
from ..scene.scene import Action, Scene
from .calls import builtin

_PATIENCE = 0.06  # seconds
_SLOW_SECONDS, _MOST_CELLS_BROUGHT = 2.0, 100_000
_SERVER_SIDE = {"formula", "facts", "table", "tables", "code", "exercise"}
_send_early: ContextVar[Callable[["Solved"], None] | None] = ContextVar("send_early", default=None)


class Exported(msgspec.Struct, frozen=True):
    csv: str
    code: str
    tables: dict[str, str]


class Solved(msgspec.Struct, frozen=True):
    """`played` is the JSON that the player reads. A slow solve brings its exports along."""

    played: str
    formula: str = ""
    exported: Exported | None = None


def to_json(value: Any) -> str:
    """JSON of specs and arrays. NaN and infinities become null, which Plotly draws as gaps."""
    return msgspec.json.encode(value, enc_hook=builtin).decode()


def script_json(value: Any) -> str:
    """JSON that no text within it can make close a script element."""
    return to_json(value).replace("<", "\\u003c")


def show_of(scene: Scene) -> Show:
    """The scene's Show, or the hint that says why there is none."""
    try:
        return view_of(scene.page).show(scene)
    except InputError as error:
        return Show(notes=[str(error)])


def solved(show: Show) -> Solved:
    played = {f.name: getattr(show, f.name) for f in fields(show) if f.name not in _SERVER_SIDE}
    return Solved(to_json(played), show.formula)


def exported(show: Show) -> Exported:
    tables = {title: csv_text(table) for title, table in show.tables.items()}
    return Exported(csv_text(show.table), show.code, tables)


def csv_text(table: Mapping[str, Any]) -> str:
    """Columns as CSV. The byte-order mark tells spreadsheets that it is UTF-8."""
    rows = [list(table), *zip_longest(*table.values(), fillvalue="")]
    out = io.StringIO()
    csv.writer(out).writerows([_cell(value) for value in row] for row in rows)
    return "\ufeff" + out.getvalue() if table else ""


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        # The apostrophe stops a spreadsheet from running a name as a formula.
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None or value != value else np.asarray(value).item()


def exercise_of(show: Show) -> Exercise | str:
    hint = " ".join(show.notes) or "There is no run to compare with in this view."
    return show.exercise() if show.exercise else hint


@contextmanager
def sending_early(send: Callable[[Solved], None] | None) -> Iterator[None]:
    """Where `solve` sends a view's provisional picture. With nowhere, it is not made."""
    token = _send_early.set(send)
    try:
        yield
    finally:
        _send_early.reset(token)


def solve(scene: Scene) -> Solved:
    send, began = _send_early.get(), time.process_time()
    with listening(lambda make: send(solved(make())), _PATIENCE) if send else nullcontext():
        show = show_of(scene)
    is_slow = time.process_time() - began > _SLOW_SECONDS
    if is_slow and sum(map(len, show.table.values())) <= _MOST_CELLS_BROUGHT:
        return msgspec.structs.replace(solved(show), exported=exported(show))
    return solved(show)


def facts(scene: Scene) -> dict[str, Any]:
    return dict(show_of(scene).facts)


def export(scene: Scene) -> Exported:
    return exported(show_of(scene))


def exercise(scene: Scene) -> Exercise | str:
    return exercise_of(show_of(scene))


def axes(drawing: Drawing, picked: tuple[Axis, ...]) -> list[tuple[Axis, str]]:
    return list(axis_choices(drawing, model_of(drawing), picked).items())


def act(scene: Scene, action: Action) -> Scene:
    answer = view_of(scene.page).act
    return answer(scene, action) if answer else scene
