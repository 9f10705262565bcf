"""How results print, and how they become tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from enum import Enum
from itertools import islice
from textwrap import shorten
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

if TYPE_CHECKING:
    from pandas import DataFrame

Class = TypeVar("Class", bound=type)

_ITEMS = 6
_LINE = 240


def prints(attributes: str) -> Callable[[Class], Class]:
    """Make a class print as its name, and a line for each of these attributes that has a value."""

    def describe(result: Any) -> str:
        values = {name: getattr(result, name) for name in attributes.split()}
        lines = {name: brief(value) for name, value in values.items() if value is not None}
        width = max(map(len, values))
        kind = type(result)
        while kind.__name__[0] == "_" and kind.__module__.startswith(__package__):
            kind = kind.__bases__[-1]
        shown = (f"\n  {n:{width}}  {shorten(t, _LINE)}" for n, t in lines.items() if t != "[]")
        return kind.__name__ + "".join(shown)

    def decorate(kind: Any) -> Any:
        kind.__repr__, kind._prints_in_lines = describe, True
        return kind

    return decorate


def brief(value: Any, digits: int = 10) -> str:
    """A value in a few words, whatever its size."""
    if isinstance(value, Enum):
        return f"{value.name}: {value.value}"
    if isinstance(value, float):
        return f"{value + 0:.{digits}g}"
    if isinstance(value, np.ndarray) and value.ndim != 1:
        return " × ".join(map(str, value.shape)) + " array" if value.ndim else brief(value.item())
    if getattr(value, "_prints_in_lines", False):
        return ", ".join(repr(value).splitlines()[1:4])
    if isinstance(value, str) or not isinstance(value, Collection) or not len(value):
        return "[]" if isinstance(value, tuple | list | np.ndarray) else str(value)
    if isinstance(value, Mapping):
        pairs = [f"{key!r}: {brief(item)}" for key, item in islice(value.items(), _ITEMS)]
        return "{" + ", ".join(pairs) + ("}" if len(value) <= _ITEMS else f", …}} ({len(value):,})")
    items: Any = value if isinstance(value, tuple | list | np.ndarray) else list(value)
    if isinstance(items[0], Enum) or hasattr(items[0], "_prints_in_lines"):
        kinds = Counter(i.name if isinstance(i, Enum) else type(i).__name__ for i in items)
        return ", ".join(f"{count:,} × {kind}" for kind, count in kinds.items())
    if isinstance(items[0], str) and items[0].endswith(".") and len(items) <= _ITEMS:  # notes
        return " ".join(map(str, items))
    if len(items) <= _ITEMS:
        return f"[{_joined(items)}]"
    return f"[{_joined(items[:3])}, …, {_joined(items[-2:])}] ({len(items):,})"


def _joined(items: Iterable[Any]) -> str:
    return ", ".join(
        shorten(repr(item), 36, placeholder=" …") if isinstance(item, tuple) else brief(item, 6)
        for item in items
    )


def frame(
    rows: str | None,
    index: Iterable[Any],
    columns: Mapping[str, Any],
    block: Any = None,
    names: Iterable[Any] = (),
) -> DataFrame:
    """A table of the `columns` that are not None, then a `block` of columns with these `names`."""
    import pandas as pd  # Only here, so that the core does not need it.

    labels = pd.Index(list(index), name=rows, tupleize_cols=False)
    table = pd.DataFrame({name: v for name, v in columns.items() if v is not None}, index=labels)
    if block is None:
        return table
    more = pd.DataFrame(block, labels, pd.Index(list(names), tupleize_cols=False), copy=True)
    return pd.concat([table, more], axis=1) if columns else more
