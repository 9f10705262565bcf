"""What Open read in a file, with the controls that correct it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from maxent_core.errors import InputError, quoted
from maxent_core.formats.graphs import FORMATS, declared_format

from ..runtime.files import MOST_COLUMNS, Outline, Reading, edge_attributes, outline
from ..runtime.solving import ask
from ..scene.drawing import File
from .controls import bound, position

Correct = Callable[..., None]  # takes the readers' options

_QUESTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "sheet": ("Sheet", {}),
    "decimal": ("Decimal mark", {".": "A point: 1,234.5", ",": "A comma: 1.234,5"}),
    "parallel": ("Parallel edges", {"sum": "Add their weights", "mean": "Take the mean weight"}),
    "header": ("The first row", {True: "Numbers the columns", False: "Is part of the matrix"}),
    "comments": ("A line such as #tag", {True: "Is a comment", False: "Is a row"}),
}


def summary(name: str, message: str, failed: bool, graph: Reading | None) -> None:
    st.text(
        f"{quoted(name)} is not open yet. {message}" if failed else f"{quoted(name)}: {message}"
    )
    if graph is not None:
        lines = graph.lines
        st.code("\n".join(lines), language=None, height=120 if len(lines) > 4 else "content")


def question(option: str, choices: Sequence[Any], answer: Any, correct: Correct) -> None:
    label, wording = _QUESTIONS[option]
    labels = {choice: wording.get(choice, choice) for choice in choices}

    def choose(choice: Any) -> None:
        correct(**{option: choice})

    if wording:
        binding = bound(f"reading-{option}", answer, choose)
        st.segmented_control(
            label, choices, format_func=labels.__getitem__, default=answer, required=True, **binding
        )
    else:  # A menu shows the user's names as plain text.
        _menu(label, labels, answer, choose)


def corrections(
    file: File, graph: Reading | None, options: Mapping[str, Any], correct: Correct
) -> None:
    """The format, and the columns of an edge list or the attribute that holds the weights."""
    read = {**({} if graph is None else graph.choices), **options}
    with suppress(InputError):  # The message says why nothing can be read.
        format = read.get("format") or declared_format(file.text, file.name)
        afresh = dict.fromkeys(["columns", "header", "weight"])
        _menu("Format", FORMATS, format, lambda new: correct(format=new, **afresh))
        if names := _attributes(file, format, read)[:MOST_COLUMNS]:
            labels = {name: name[:40] for name in names} | {"": "None"}
            _menu("Weight", labels, read.get("weight"), lambda name: correct(weight=name))
        if format in (None, "edges"):
            table = ask(outline, file.text, read.get("comments", True))
            _column_menus(table, read, correct)
            if table.has_comments or "comments" in options:
                question("comments", [True, False], read.get("comments", True), correct)


def _attributes(file: File, format: str | None, read: Mapping[str, Any]) -> list[str]:
    """The edges' numbers by name, even if the chosen one could not be read."""
    if "attributes" in read or "weight" not in read:
        return read.get("attributes", [])
    return ask(edge_attributes, file.text, format)


def _column_menus(table: Outline, read: Mapping[str, Any], correct: Correct) -> None:
    if len(table.top) < 2:
        return
    names = {c: f"{c + 1} ({cell})".removesuffix(" ()") for c, cell in enumerate(table.top)}
    columns, header = [*read.get("columns", (0, 1)), -1][:3], read.get("header", table.is_worded)

    def choose(role: int, column: int) -> None:
        """A column that had another role swaps with this one's."""
        chosen = [columns[role] if c == column else c for c in columns]
        chosen[role] = column
        spare = (c for c in names if c not in chosen)
        ends = [c if c >= 0 else next(spare, 0) for c in chosen[:2]]
        correct(format="edges", header=header, columns=ends + [c for c in chosen[2:] if c >= 0])

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        for role, label in enumerate(("From", "To", "Weight")):
            labels = names | {-1: "None"} if label == "Weight" else names
            _menu(label, labels, columns[role], lambda c, role=role: choose(role, c))
    st.toggle(
        "The first row names the columns",
        header,
        **bound("reading-header", header, lambda header: correct(header=header)),
    )
    if "columns" not in read:
        st.button("Use these columns", on_click=choose, args=(0, columns[0]))


def _menu(label: str, labels: Mapping[Any, str], value: Any, choose: Callable[..., None]) -> None:
    st.selectbox(
        label,
        list(labels),
        position(value, labels),
        format_func=labels.__getitem__,
        placeholder="Choose",
        filter_mode=None,
        **bound(f"reading-{label}", (value, labels), choose),
    )
