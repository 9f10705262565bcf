"""`help()` is enough: every public name explains itself, with an example that runs."""

import dataclasses
import doctest
import inspect
import re
from enum import Enum

import networkx as nx
import numpy as np
import pytest

import maxent_core as mx
from maxent_core.fitting.dual import NewtonStep
from maxent_core.geometry.polytope import Inequality, Polytope
from maxent_core.scaling.gurvits import ChainLink, PermanentBounds
from maxent_core.scaling.scale import ScalingStep
from maxent_core.scaling.support import Obstacle
from maxent_core.solvers.ellipsoid import EllipsoidStep
from maxent_core.tours.completion import TreeTour
from maxent_core.tours.distances import Detour
from maxent_core.tours.subtour import SubtourRound

# What public functions and results hand out, without a name in the package.
PARTS = [Polytope, Inequality, NewtonStep, EllipsoidStep, PermanentBounds, ChainLink]
PARTS += [ScalingStep, Obstacle, TreeTour, Detour, SubtourRound]
NAMES = {name: getattr(mx, name) for name in mx.__all__} | {p.__name__: p for p in PARTS}


def listed(doc, heading):
    """The names that a NumPy-style section lists."""
    section = re.search(rf"^{heading}\n-+\n(.*?)(?=^\S[^\n]*\n---|\Z)", doc or "", re.M | re.S)
    entries = re.findall(r"^([*\w][*\w, ]*)", section[1], re.M) if section else []
    return [name.strip(" *") for entry in entries for name in entry.split(",")]


METHODS = {
    f"{name}.{method}": getattr(owner, method)
    for name, owner in NAMES.items()
    if inspect.isclass(owner)
    for method in listed(inspect.getdoc(owner), "Methods")
}
PUBLIC = NAMES | METHODS


def parameters(thing):
    return [name for name in inspect.signature(thing).parameters if name != "self"]


@pytest.mark.parametrize("name", PUBLIC)
def test_the_docstring_lists_what_goes_in_and_comes_out(name):
    thing = PUBLIC[name]
    doc = inspect.getdoc(thing)
    assert "Examples\n--------\n" in doc
    assert ">>> " in doc
    if not inspect.isclass(thing):
        assert listed(doc, "Parameters") == parameters(thing)
        if inspect.signature(thing).return_annotation not in (None, "None"):
            assert re.search(r"^(Returns|Yields)\n---", doc, re.M)
    elif issubclass(thing, Enum):
        assert listed(doc, "Attributes") == list(thing.__members__)
    elif dataclasses.is_dataclass(thing):
        shown = {field.name for field in dataclasses.fields(thing) if field.repr}
        assert {name for name in shown if name[0] != "_"} <= {*listed(doc, "Attributes")}
    elif "__init__" in vars(thing) and name not in ("Polytope", "Entropy", "InnerSolver"):
        described = listed(doc, "Attributes" if issubclass(thing, Exception) else "Parameters")
        assert {*parameters(thing)} - {"message"} <= {*described}


@pytest.mark.parametrize("name", [name for name in NAMES if inspect.isclass(NAMES[name])])
def test_no_method_is_left_unexplained(name):
    methods = inspect.getmembers(NAMES[name], inspect.isfunction)
    assert [key for key, method in methods if key[0] != "_" and not inspect.getdoc(method)] == []


@pytest.mark.parametrize("name", PUBLIC)
def test_the_signature_prints_readably(name):
    thing = PUBLIC[name]
    own = vars(thing).values() if inspect.isclass(thing) else [thing]
    for function in filter(inspect.isfunction, own):
        if function.__name__[0] != "_" or function.__name__ == "__init__":
            assert not re.search(r"numpy\.|_Supports", str(inspect.signature(function))), function


@pytest.mark.parametrize("name", ["maxent_core", *PUBLIC])
def test_the_examples_run(name, tmp_path, monkeypatch):
    """Each starts with nothing but `mx`, `np` and `nx`."""
    monkeypatch.chdir(tmp_path)
    doc, said = inspect.getdoc(PUBLIC.get(name, mx)), []
    test = doctest.DocTestParser().get_doctest(doc, {"mx": mx, "np": np, "nx": nx}, name, name, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.DocTestRunner(optionflags=flags).run(test, out=said.append)
    assert not result.failed, "".join(said)
    assert any(example.want for example in test.examples)


def test_the_map_of_the_package_holds_every_public_name():
    assert {*mx.__all__} <= {*re.findall(r"\w+", mx.__doc__)}
