import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.server import Server, launch
from tests.browser.visitor import Visitor

NO_BROWSER = (
    "no Chromium or Chrome found: install one with your package manager, "
    "run `playwright install chromium`, or set CHROMIUM to its path"
)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        if browser is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def server(browser):
    with Server() as server:
        yield server


@pytest.fixture
def arrive(browser):
    """Makes visitors. Each must leave with no script error and no request to another host."""
    visitors = []

    def arrive(url, **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.context.close()
        assert visitor.errors == []
        local = (visitor.url, "data:", "blob:", "file:")
        assert [url for url in visitor.requests if not url.startswith(local)] == []


@pytest.fixture
def visitor(arrive, server):
    return arrive(server.url)
