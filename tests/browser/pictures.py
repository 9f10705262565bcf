"""Redraws Home's pictures from the pages as they open: `python -m tests.browser.pictures`."""

import io

from PIL import Image, ImageChops
from playwright.sync_api import sync_playwright

from pages.common.display.view import PAGES
from pages.common.runtime.assets import ASSETS
from tests.browser.server import Server, launch
from tests.browser.visitor import PHONE, Visitor

# At this size words and ticks could not be read.
BARE = ".plot text, .labels, .gridlayer, .annotation { display: none; }"
WIDTH = 400


def save(locator, name):
    """Without its blank margins."""
    picture = Image.open(io.BytesIO(locator.screenshot())).convert("RGB")
    blank = Image.new("RGB", picture.size, picture.getpixel((0, 0)))
    picture = picture.crop(ImageChops.difference(picture, blank).getbbox())
    picture.thumbnail((WIDTH, WIDTH))
    picture.save(ASSETS / "pictures" / f"{name}.webp", quality=85)


def main():
    with Server() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for theme in "light", "dark":
            options = PHONE | {"color_scheme": theme, "device_scale_factor": 2}
            visitor = Visitor(browser, server.url, **options)
            for page in PAGES:
                visitor.visit(page).page.add_style_tag(content=BARE)
                visitor.page.wait_for_timeout(800)
                save(visitor.page.locator(".panel:visible .body"), f"{page}-{theme}")
            visitor.visit("lessons?lesson=curve&beat=2")
            visitor.page.add_style_tag(content=BARE)
            save(visitor.page.locator(".panel:visible .body"), f"lessons-{theme}")
            visitor.context.close()


if __name__ == "__main__":
    main()
