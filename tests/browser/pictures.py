"""Redraws Home's pictures from the open pages: `python -m tests.browser.pictures [PAGE]`."""

import io
import sys

from PIL import Image, ImageChops
from playwright.sync_api import sync_playwright

from pages.common.display.view import PAGES
from pages.common.runtime.assets import ASSETS
from tests.browser.server import Server, launch
from tests.browser.visitor import PHONE, Visitor

# At this size words and ticks could not be read.
BARE = ".plot text, .labels, .gridlayer, .annotation { display: none; }"
WIDTH = 400
TABS = {"relaxations": "Polytope", "counting": "Hill"}  # more telling than the first, when small


def save(locator, name):
    """Without its blank margins."""
    picture = Image.open(io.BytesIO(locator.screenshot())).convert("RGB")
    blank = Image.new("RGB", picture.size, picture.getpixel((0, 0)))
    picture = picture.crop(ImageChops.difference(picture, blank).getbbox())
    if name.startswith("images"):  # A square, half noisy and half cleaned.
        side = picture.height
        picture.paste(picture.crop((picture.width - side // 2, 0, *picture.size)), (side // 2, 0))
        picture = picture.crop((0, 0, side, side))
    picture.thumbnail((WIDTH, WIDTH))
    picture.save(ASSETS / "pictures" / f"{name}.webp", quality=85)


def main(pages):
    with Server() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for theme in "light", "dark":
            options = PHONE | {"color_scheme": theme, "device_scale_factor": 2}
            visitor = Visitor(browser, server.url, **options)
            for page in pages:
                address = "lessons?lesson=curve&beat=2" if page == "lessons" else page
                visitor.visit(address).page.add_style_tag(content=BARE)
                if page in TABS:
                    visitor.page.locator(".tabs").get_by_text(TABS[page]).click()
                visitor.page.wait_for_timeout(800)
                save(visitor.page.locator(".panel:visible .body"), f"{page}-{theme}")
            visitor.context.close()


if __name__ == "__main__":
    main(sys.argv[1:] or [*PAGES, "lessons"])
