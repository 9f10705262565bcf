import os
import sys

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.server import Server, launch
from tests.browser.visitor import Visitor

# Tabs share their compiled scripts and keep them. None is optimized for a visit that ends in
# seconds, and garbage is collected seldom.
THRIFTY = [
    "--process-per-site",
    "--js-flags=--no-turbofan --no-maglev --no-flush-bytecode --no-memory-reducer "
    "--single-threaded-gc --min-semi-space-size=64 --initial-old-space-size=1024",
    "--disable-gpu-compositing",
    "--webgl-antialiasing-mode=none",
]
MOST_IDLE = 4
NO_BROWSER = (
    "no Chromium or Chrome found: install one with your package manager, "
    "run `playwright install chromium`, or set CHROMIUM to its path"
)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = launch(playwright, THRIFTY)
        if browser is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def server(browser):
    with Server((sys.executable, "-m", "tests.browser.guarded", "run", "app.py")) as server:
        yield server


@pytest.fixture(scope="session")
def idle():
    """Emptied tabs, by their options. A page loads in one in less than half the time."""
    return {}


@pytest.fixture
def arrive(browser, server, idle):
    """Makes visitors. Each must leave with no script error and no request to another host."""
    visits = []

    def arrive(url, color_scheme="light", **options):
        kind = None if url not in (server.url, "file:") else repr((url, options))
        visitor = idle.pop(kind, None) or Visitor(browser, url, **options)
        visitor.page.emulate_media(color_scheme=color_scheme)
        visits.append((visitor, kind, visitor.page.viewport_size))
        return visitor

    yield arrive
    errors, strays = [], []
    for visitor, kind, viewport in visits:
        errors += visitor.errors
        local = (visitor.url, "data:", "blob:", "file:")
        strays += [url for url in visitor.requests if not url.startswith(local)]
        if kind and kind not in idle and not visitor.page.is_closed():
            idle[kind] = visitor.emptied(viewport)
        else:
            visitor.context.close()
    while len(idle) > MOST_IDLE:
        idle.pop(next(iter(idle))).context.close()
    assert (errors, strays) == ([], [])


@pytest.fixture
def visitor(arrive, server):
    return arrive(server.url)
