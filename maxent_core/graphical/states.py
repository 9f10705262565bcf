"""Mixed-radix tables over the states of a few variables.

A scope is a sorted tuple of variable positions, and its shape is their numbers of states. A table
is flat, with the first variable changing fastest. Bit j of a mask picks the variable `scope[j]`.

A feature says that some variables take given states, none of them the first. So each state of a
scope stands for one feature: that its non-zero digits hold. State 0 stands for the constant.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from operator import itemgetter
from typing import TypeVar

import numpy as np
from scipy import sparse

from ..arrays import Booleans, Floats, Integers

Scope = tuple[int, ...]
Shape = tuple[int, ...]
Domain = tuple[bool, ...]  # Which states of a variable are possible.

T = TypeVar("T")
_remembered = lru_cache(maxsize=1024)


def subsets(scope: Scope) -> list[Scope]:
    """Every subset of `scope`, indexed by its mask."""
    if len(scope) == 2:  # Most are edges, and large models have many.
        return [(), scope[:1], scope[1:], scope]
    found: list[Scope] = [()]
    for variable in scope:
        found += [(*subset, variable) for subset in found]
    return found


def mask_of(part: Scope, scope: Scope) -> int:
    """The mask that picks `part` out of `scope`."""
    mask = 0
    for variable in part:
        mask |= 1 << scope.index(variable)
    return mask


def at(values: Sequence[T], scope: Sequence[int]) -> tuple[T, ...]:
    """The values of a scope's variables: its shape, if they are the numbers of states."""
    if len(scope) > 1:
        return itemgetter(*scope)(values)
    return (values[scope[0]],) if scope else ()


def by_shape(scopes: Iterable[Scope], sizes: Sequence[int]) -> dict[Shape, list[Scope]]:
    """The scopes in groups whose tables can be stacked."""
    groups = defaultdict(list)
    for scope in scopes:
        groups[at(sizes, scope)].append(scope)
    return groups


@_remembered
def digits(shape: Shape) -> Integers:
    """Each variable's state (a row) in each state of the table (a column)."""
    return np.indices(shape[::-1]).reshape(len(shape), math.prod(shape))[::-1]


@_remembered
def strides(shape: Shape) -> Integers:
    """What each digit counts for in a state's number."""
    return np.cumprod([1, *shape])[:-1]


def _outer_sum(terms: Iterable[Integers]) -> Integers:
    return reduce(lambda total, term: (term[:, None] + total).ravel(), terms, np.zeros(1, np.intp))


@_remembered
def restriction(shape: Shape, mask: int) -> Integers:
    """For each state of a table, the state of the variables that `mask` picks."""
    terms, stride = [], 1
    for axis, size in enumerate(shape):
        picked = mask >> axis & 1
        terms.append(np.arange(size) * (stride * picked))
        stride *= size**picked
    return _outer_sum(terms)


@_remembered
def feature_offsets(domains: tuple[Domain, ...], mask: int) -> Integers:
    """For each possible state, which feature of the picked variables is on; negative if none."""
    terms, stride = [], 1
    for axis, domain in reversed(list(enumerate(domains))):
        states, picked = np.flatnonzero(domain), mask >> axis & 1
        terms.append(np.where(states, (states - 1) * stride, -(1 << 40)) * picked)
        stride *= (len(domain) - 1) ** picked
    return _outer_sum(terms[::-1])


@_remembered
def feature_counts(shape: Shape) -> list[int]:
    """How many features each subset of the variables has, by mask."""
    counts = [1]
    for size in shape:
        counts += [count * (size - 1) for count in counts]
    return counts


@_remembered
def features_by_state(shape: Shape) -> tuple[Integers, Integers]:
    """The mask of each state's feature, and its place among the features with that mask."""
    masks = offsets = np.zeros(math.prod(shape), np.intp)
    for axis, (size, digit) in enumerate(zip(shape, digits(shape), strict=True)):
        masks = masks + ((digit > 0) << axis)
        offsets = np.where(digit > 0, offsets * (size - 1) + digit - 1, offsets)
    return masks, offsets


def places(columns: Mapping[Scope, int], scopes: Iterable[Scope], shape: Shape) -> Integers:
    """For scopes of one shape, the column of the feature of each state but the first.

    `columns` gives the column of each subset's first feature.
    """
    masks, offsets = features_by_state(shape)
    firsts = np.array([[0, *[columns[part] for part in subsets(s)[1:]]] for s in scopes])
    return firsts[:, masks[1:]] + offsets[1:]


def products(shape: Shape, first: Integers, second: Integers) -> Integers:
    """The state whose feature is the product of two states' features, or 0 if they clash."""
    a, b = digits(shape)[:, first], digits(shape)[:, second]
    possible = ((a == b) | (a * b == 0)).all(axis=0) & (first * second > 0)
    return np.einsum("v,v...->...", strides(shape), np.maximum(a, b)) * possible


def _axes(tables: Floats, shape: Shape) -> list[Floats]:
    """Views of the tables that put each variable in turn on the middle axis of three."""
    return [tables.reshape(-1, size, math.prod(shape[:j])) for j, size in enumerate(shape)]


def coefficients(values: Floats | Booleans, shape: Shape) -> Floats:
    """The features' weights, by state, that add up to these values. Acts on the last axis."""
    result = np.array(values, dtype=float, order="C")
    for view in _axes(result, shape):
        view[:, 1:] -= view[:, :1]
    return result


def potentials(weights: Floats, shape: Shape) -> Floats:
    """The score of each state, from the weights of the features of all but the first."""
    result = np.insert(weights, 0, 0.0, axis=-1).copy("C")
    for view in _axes(result, shape):
        view[:, 1:] += view[:, :1]
    return result


def probabilities(moments: Floats, shape: Shape) -> Floats:
    """The probability of each state, from the moments of the features of all but the first."""
    result = np.ones((*moments.shape[:-1], moments.shape[-1] + 1))
    result[..., 1:] = moments
    for view in _axes(result, shape):
        view[:, 0] -= view[:, 1:].sum(axis=1)
    return result


@_remembered
def moebius(shape: Shape) -> sparse.coo_array:
    """`probabilities` as a matrix. Its first column is for the constant."""
    matrix = sparse.coo_array(np.ones((1, 1)))
    for size in shape:
        one = np.eye(size)
        one[0, 1:] = -1
        matrix = sparse.kron(one, matrix, format="coo")
    return matrix
