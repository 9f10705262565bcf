"""Imports point one way."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "maxent_core",
    "pages.scene",
    "pages.figures",
    "pages.views",
    "pages.shell",
    "pages.teaching",
    "pages.widgets",
]
WITH_STREAMLIT = ("pages.widgets", "pages.shell.launcher", "pages.shell.startup")


def imports(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            yield from (".".join(filter(None, [*base, node.module, a.name])) for a in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_below(layer):
    paths = list((ROOT / layer.replace(".", "/")).rglob("*.py"))
    assert paths
    allowed = tuple(LAYERS[: LAYERS.index(layer) + 1])
    for path in paths:
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for name in imports(path):
            if name.startswith(("pages", "maxent_core")):
                assert name.startswith(allowed), f"{module} imports {name}"
            if name.startswith(("streamlit", "plotly")):
                assert module.startswith(WITH_STREAMLIT), f"{module} imports {name}"


def test_no_page_uses_streamlits_download_button_which_races_a_field():
    sources = (ROOT / "pages").rglob("*.py")
    assert [path for path in sources if ".download_button(" in path.read_text("utf-8")] == []
