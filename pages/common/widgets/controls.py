"""The control for a scene's field, chosen from the field's type and its `setting`."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st
from msgspec import inspect

from ..scene.scene import Scene, settings_of
from .session import session

_MOST_SEGMENTS = 4


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The `key` and `on_change` of a Streamlit widget whose default is `value`.

    When something else changes `value`, the widget is replaced rather than overwritten, or its
    old value, still on its way from the browser, would look like a change. Refused text stays.
    """
    count, before, _ = st.session_state.get(f"{key}:bound", (0, value, value))
    shown = st.session_state.get(f"{key}:{count}", before)
    if value != before and value != shown:
        count, shown = count + 1, value
    st.session_state[f"{key}:bound"] = count, value, shown
    own, visitor = f"{key}:{count}", session()

    def apply() -> None:
        latest, drawn, heard = st.session_state[f"{key}:bound"]
        # Streamlit calls it a change when a widget that has just gone sends its old value again.
        if latest == count and (now := st.session_state.get(own, heard)) != heard:
            on_change(now)
            st.session_state[f"{key}:bound"] = count, drawn, now

    def changed() -> None:
        # Noted before `st.session_state` is touched, which is where a run can be stopped.
        visitor.changes[own] = apply
        visitor.apply_changes()

    return {"key": own, "on_change": changed}


def position(value: Any, options: Iterable[Any]) -> int | None:
    """A menu's `index`."""
    return next((i for i, option in enumerate(options) if option == value), None)


def control(
    scene: Scene,
    name: str,
    key: str,
    on_change: Callable[[Any], None],
    options: Mapping[Any, str] | None = None,
    **style: Any,
) -> None:
    """`options` gives the choices, with their labels, where they depend on the drawing."""
    setting = settings_of(type(scene))[name]
    kind, about, extra = setting.type, setting.extra_json_schema or {}, setting.extra or {}
    value = getattr(scene, name)
    labels = options if options is not None else extra["labels"]
    widget: Callable[..., Any]
    if isinstance(kind, inspect.VarTupleType):
        value = [item for item in value if item in labels]
        widget = partial(
            st.multiselect, options=list(labels), format_func=labels.get, default=value
        )
        style = {"max_selections": kind.max_length, "placeholder": extra["placeholder"]} | style
    elif labels is not None:
        value = value if value in labels else None
        choices = {"options": list(labels), "format_func": labels.get}
        if options is None and len(labels) <= _MOST_SEGMENTS and extra["widget"] != "menu":
            widget = partial(st.segmented_control, **choices, default=value, required=True)
        else:
            widget = partial(
                st.selectbox, **choices, index=position(value, labels), filter_mode=None
            )
    elif isinstance(kind, inspect.BoolType):
        widget = partial(st.toggle, value=value)
    elif isinstance(kind, inspect.IntType | inspect.FloatType):
        cast = int if isinstance(kind, inspect.IntType) else float
        limits = {"min_value": kind.ge, "max_value": kind.le, "step": extra["step"]}
        numbers = {name: cast(limit) for name, limit in limits.items() if limit is not None}
        widget = partial(st.slider if extra["widget"] == "slider" else st.number_input, **numbers)
        style = {"value": cast(value), "format": "%d" if cast is int else "%g"} | style
    else:
        field = st.text_area if extra["widget"] == "area" else st.text_input
        widget = partial(field, value=value, placeholder=extra["placeholder"])
        # Text that was refused is still there when its popover is opened again.
        style = {"persist_state": "session"} | style
    widget(about["title"], help=about.get("description"), **bound(key, value, on_change), **style)
