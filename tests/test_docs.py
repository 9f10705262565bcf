"""The docs' examples run, and their links lead somewhere."""

import re
import sys
from pathlib import Path

import pytest

import pages

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
}
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", sorted(name for name in PAGES if EXAMPLE.search(PAGES[name])))
def test_examples_run_in_order_and_check_their_results(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "maxent_lab", pages)
    code = "\n".join(EXAMPLE.findall(PAGES[page]))
    assert "assert " in code
    exec(compile(code, page, "exec"), {})


def test_links_between_pages_resolve():
    links = [
        (ROOT / page).parent / target
        for page, text in PAGES.items()
        for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", text)
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
