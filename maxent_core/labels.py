"""Values that come with labels: dictionaries, and pandas series and frames."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from scipy.sparse import issparse

from .errors import InputError, listing


def is_pandas(values: Any) -> bool:
    pandas = sys.modules.get("pandas")  # Whoever holds a frame has imported it.
    return pandas is not None and isinstance(values, (pandas.Series, pandas.DataFrame))


def axis_labels(values: Any, axis: int) -> tuple[Any, ...] | None:
    """The labels along an axis of a series or frame, unless they only number it from 0."""
    if not is_pandas(values):
        return None
    labels = tuple(values.axes[axis].tolist())
    return None if labels == tuple(range(len(labels))) else labels


def aligned(values: Any, labels: Sequence[Any], what: str, axis: int = -1) -> Any:
    """A dictionary, or an axis of a series or frame, in the order of `labels`. Others pass."""
    if isinstance(values, Mapping) and not issparse(values):  # A DOK matrix is a dictionary too.
        items = list(values.values())
        return [items[place] for place in _places(list(values), labels, what)]
    if not is_pandas(values):
        return values
    keys = values.axes[axis].tolist()
    if axis_labels(values, axis) is None and set(keys) != set(labels):
        return values
    return values.take(_places(keys, labels, what), axis=axis % values.ndim)


def aligned_square(table: Any, what: str) -> Any:
    """A frame whose rows and columns are the same things, with its columns in its rows' order."""
    if not is_pandas(table) or table.ndim != 2 or table.shape[0] != table.shape[1]:
        return table
    if axis_labels(table, 0) is None and {*map(str, table.index)} != {*map(str, table.columns)}:
        return table.set_axis(table.columns, axis=0)
    if set(table.index) != set(table.columns) and axis_labels(table, 1):
        # A file's header is read as text, even where its first column is read as numbers.
        named = {str(label): label for label in table.index}
        table = table.rename(columns=lambda label: named.get(str(label), label))
    return aligned(table, table.index.tolist(), f"columns of the {what}")


def _places(keys: list[Any], labels: Sequence[Any], what: str) -> list[int]:
    """Where each label is among the keys. An edge may be in either order, or a frozenset."""
    if keys == list(labels):
        return list(range(len(keys)))
    tuples = [label for label in labels if isinstance(label, tuple)]
    meant = {(*label[1::-1], *label[2:]): label for label in tuples}
    sets = Counter(map(frozenset, tuples))
    spellings: dict[Any, Any] = {frozenset(t): t for t in tuples if sets[frozenset(t)] == 1}
    spellings |= {label[0]: label for label in tuples if len(label) == 1}
    spellings |= meant | {label: label for label in labels}
    if unknown := [key for key in keys if key not in spellings]:
        raise InputError(
            f"The {what} name {listing(map(repr, unknown), 5)}, not among "
            f"{listing(map(repr, labels), 5)}."
        )
    places = {spellings[key]: place for place, key in enumerate(keys)}
    if twice := [spellings[key] for at, key in enumerate(keys) if places[spellings[key]] != at]:
        raise InputError(f"The {what} name {twice[0]!r} twice.")
    if missing := [label for label in labels if label not in places]:
        raise InputError(f"The {what} leave out {listing(map(repr, missing), 5)}.")
    if len(places) < len(labels):
        raise InputError(f"The {what} cannot be matched by label, as some labels are repeated.")
    return [places[label] for label in labels]
