"""Imports point one way."""

import ast
from pathlib import Path

import networkx as nx
import pytest

ROOT = Path(__file__).parents[1]


def imports(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((alias.name, False) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            for alias in node.names:
                yield ".".join(filter(None, [*base, node.module, alias.name])), bool(node.level)


def links(package):
    """(importer, imported, whether relatively), with dotted names split into their parts."""
    return [
        (path.relative_to(ROOT).with_suffix("").parts, tuple(name.split(".")), relative)
        for path in (ROOT / package).rglob("*.py")
        for name, relative in imports(path)
    ]


CORE, APP = links("maxent_core"), links("pages")


@pytest.mark.parametrize("parent", [("maxent_core",), ("pages", "common")])
def test_packages_have_no_cycles(parent):
    depth = len(parent)
    graph = nx.DiGraph(
        (module[depth], name[depth])
        for module, name, _ in CORE + APP
        if module[:depth] == name[:depth] == parent and name[depth:]
    )
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    assert len(graph) > 5
    assert list(nx.simple_cycles(graph)) == []


def test_the_core_knows_nothing_of_the_app():
    assert [link for link in CORE if link[1][0] in ("pages", "streamlit", "plotly")] == []


def test_no_page_imports_another_and_what_is_common_imports_none():
    inner = [(module, name) for module, name, _ in APP if name[0] == "pages"]
    assert inner
    above = ("notebook", "command", "site", "__init__")
    inner = [(module, name) for module, name in inner if module[1] not in above]
    assert [(module, name) for module, name in inner if name[1] not in ("common", module[1])] == []


def test_the_app_imports_itself_relatively_so_that_it_can_be_installed_under_another_name():
    assert [module for module, name, relative in APP if name[0] == "pages" and not relative] == []


def test_only_pages_widgets_and_start_up_use_streamlit():
    allowed = {"page", "widgets", "navigation", "serve", "startup", "dragging"}
    users = {module for module, name, _ in APP if name[0] == "streamlit"}
    assert users
    assert [module for module in users if not allowed & set(module)] == []
