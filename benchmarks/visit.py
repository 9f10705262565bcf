"""A first visit over a slow network: what an empty browser downloads, and how long it waits."""

import time
from collections.abc import Iterator

from playwright.sync_api import Browser, sync_playwright

from tests.browser.server import Server, launch
from tests.browser.visitor import Visitor

MEGABITS = 5
LATENCY_MS = 20
HEAD = ["First visit", "Downloaded", f"Shown at {MEGABITS} Mbit/s after"]


def first_visit(browser: Browser, url: str, page: str) -> tuple[int, float]:
    """The bytes and the seconds until the page's picture is drawn."""
    visitor, sizes = Visitor(browser, url), []
    network = visitor.context.new_cdp_session(visitor.page)
    network.on("Network.loadingFinished", lambda load: sizes.append(load["encodedDataLength"]))
    network.send("Network.enable")
    speed = MEGABITS * 1e6 / 8
    limits = {"latency": LATENCY_MS, "downloadThroughput": speed, "uploadThroughput": speed}
    network.send("Network.emulateNetworkConditions", {"offline": False, **limits})
    start = time.perf_counter()
    visitor.page.goto(f"{url}/{page}", wait_until="commit")
    visitor.settle() if page else visitor.wait_for(".st-key-sources h2")
    seconds = time.perf_counter() - start
    visitor.page.wait_for_load_state("networkidle")
    visitor.context.close()
    return sum(sizes), seconds


def rows() -> Iterator[str]:
    with Server() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        Visitor(browser, server.url).visit("paths").context.close()  # The lecturer came first.
        for page in ["paths", "ellipsoid", ""]:
            size, seconds = first_visit(browser, server.url, page)
            yield f"| {f'/{page}' if page else 'Home'} | {size / 1e6:.2f} MB | {seconds:.1f} s |"
