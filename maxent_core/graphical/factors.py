"""Tables of log-potentials, checked and turned into the weights of features."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Booleans, Floats
from ..checks import as_floats, as_list
from ..errors import InputError, check_limit
from ..labels import aligned, axis_labels, is_pandas
from .states import Scope, Shape, coefficients

MAX_HYPEREDGE = 12
MAX_VARIABLE_STATES = 256
MAX_TABLE = 65_536
MAX_FACTOR_ENTRIES = 10_000_000
MAX_WEIGHT = 1e15

Variable = Any
Factors = (
    Mapping[tuple[Variable, ...], ArrayLike] | Iterable[tuple[tuple[Variable, ...], ArrayLike]]
)
_EXAMPLE = 'Give a table for each tuple of variables, as in {("a",): [0, 1, 0.5]}.'


def check_hyperedge(size: int) -> None:
    """Refuse a hyperedge or block with too many variables."""
    check_limit("Variables in one hyperedge or block", size, MAX_HYPEREDGE, "Split it.")


def check_shape(shape: Shape) -> None:
    """Refuse a hyperedge or block whose table would be too large."""
    check_hyperedge(len(shape))
    check_limit("States of one variable", max(shape, default=0), MAX_VARIABLE_STATES, "Merge some.")
    check_limit("Entries in one hyperedge or block", math.prod(shape), MAX_TABLE, "Split it.")


def read_factors(
    factors: Factors, state_names: Any = None
) -> tuple[dict[Variable, int], list[tuple[Any, Floats]], dict[Variable, Any]]:
    """Each variable's number of states, each factor's variables and table, and the states' names.

    A series or frame is aligned with the names that were given, or else with the first labels.
    """
    names = dict(state_names) if isinstance(state_names, Mapping) else {}
    if not np.iterable(factors):
        raise InputError(_EXAMPLE)
    pairs = factors.items() if isinstance(factors, Mapping) else factors
    states: dict[Variable, int] = {}
    listed, entries = [], 0
    for pair in pairs:
        try:
            scope, values = pair
            twice = len(set(scope)) < len(scope)
        except (TypeError, ValueError):
            raise InputError(_EXAMPLE) from None
        if not isinstance(scope, tuple | list):
            raise InputError(_EXAMPLE)
        if twice:
            raise InputError(f"The factor on {scope} lists a variable twice.")
        if is_pandas(values) and values.ndim == len(scope):
            for axis, variable in enumerate(scope):
                if (known := names.get(variable, axis_labels(values, axis))) is not None:
                    names[variable] = known = as_list(known, "The names of states")
                    values = aligned(values, known, f"labels of the table on {scope}", axis)
        table = as_floats(values, "entries of a table", MAX_TABLE)
        if table.ndim != len(scope) or not table.size:
            raise InputError(
                f"The table on {scope} needs one axis for each variable, with an entry for each "
                f"state, but its shape is {table.shape}."
            )
        check_shape(table.shape)
        entries += table.size
        check_limit("Entries in all factors", entries, MAX_FACTOR_ENTRIES, "Use a smaller model.")
        for variable, count in zip(scope, table.shape, strict=True):
            if states.setdefault(variable, count) != count:
                raise InputError(
                    f"{variable!r} has {states[variable]} states in one table, but {count} in the "
                    f"table on {scope}."
                )
        listed.append((scope, table))
    _check_entries(listed)
    return states, listed, names


def _check_entries(listed: list[tuple[Any, Floats]]) -> None:
    if not listed:
        return
    values = np.concatenate([table.ravel() for _, table in listed])
    starts = np.cumsum([0, *(table.size for _, table in listed)])[:-1]
    usable, limit = values != -np.inf, f"within the limit of ±{MAX_WEIGHT:g}"
    for faults, fault in [
        (
            np.logical_or.reduceat(usable & ~(abs(values) <= MAX_WEIGHT), starts),
            f"needs numbers {limit}, or -inf",
        ),
        (~np.logical_or.reduceat(usable, starts), "is all -inf, so it forbids every assignment"),
    ]:
        if faults.any():
            raise InputError(f"The table on {listed[faults.argmax()][0]} {fault}.")


def split_tables(
    factors: list[tuple[list[int], Floats]],
) -> tuple[list[Scope], list[Floats], dict[Scope, Booleans]]:
    """Each table's scope and its features' weights by state; and the states that are allowed.

    Variables with one state are left out of the scopes.
    """
    scopes, groups = [], defaultdict(list)
    for index, (positions, table) in enumerate(factors):
        kept = [v for v, size in zip(positions, table.shape, strict=True) if size > 1]
        scopes.append(scope := tuple(sorted(kept)))
        groups[table.squeeze().shape, tuple([kept.index(v) for v in scope])].append(index)
    weights: dict[int, Floats] = {}
    allowed: dict[Scope, Booleans] = {}
    for (shape, axes), group in groups.items():
        tables = np.array([factors[index][1].ravel() for index in group])
        order = np.arange(tables.shape[1]).reshape(shape).transpose(axes).ravel("F")
        usable = tables > -np.inf
        for row in np.flatnonzero(~usable.all(axis=1)).tolist():
            # A forbidden entry is never scored. This value for it keeps θ small.
            tables[row, ~usable[row]] = tables[row, usable[row]].mean()
            scope = scopes[group[row]]
            allowed[scope] = usable[row, order] & allowed.get(scope, True)
        weights.update(zip(group, coefficients(tables, shape[::-1])[:, order], strict=True))
    return scopes, [weights[index] for index in range(len(scopes))], allowed
