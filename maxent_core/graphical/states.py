"""Tables over the states of a few binary variables.

A scope is a sorted tuple of variable positions. Bit j of a state is the value of `scope[j]`, and
a mask picks a subset of the scope in the same way.
"""

from functools import cache

import numpy as np

from ..arrays import Booleans, Floats, Integers

Scope = tuple[int, ...]


def subsets(scope: Scope) -> list[Scope]:
    """Every subset of `scope`, indexed by its mask."""
    found: list[Scope] = [()]
    for variable in scope:
        found += [(*subset, variable) for subset in found]
    return found


def mask_of(part: Scope, scope: Scope) -> int:
    """The mask that picks `part` out of `scope`."""
    return sum(1 << scope.index(variable) for variable in part)


def restriction(size: int, mask: int) -> Integers:
    """For each state of `size` variables, the state of those that `mask` picks."""
    states = np.zeros(1 << size, dtype=np.intp)
    place = 1
    for bit in range(size):
        picked = mask >> bit & 1
        np.add(states[: 1 << bit], place * picked, out=states[1 << bit : 2 << bit])
        place <<= picked
    return states


def coefficients(values: Floats | Booleans) -> Floats:
    """The weights, by mask, of the polynomial that takes these values. Acts on the last axis."""
    result = np.array(values, dtype=float, order="C")
    for bit in range(result.shape[-1].bit_length() - 1):
        pairs = result.reshape(-1, 2, 1 << bit)
        pairs[:, 1] -= pairs[:, 0]
    return result


@cache
def moebius(size: int) -> Floats:
    """The matrix taking moments, by mask, to probabilities, by state."""
    return coefficients(np.eye(1 << size))
