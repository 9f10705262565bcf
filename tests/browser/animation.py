"""Redraws the README's animation of the main job: `python -m tests.browser.animation`."""

import io

from PIL import Image
from playwright.sync_api import sync_playwright

from pages.common.runtime.formats import presets
from tests.browser.server import ROOT, Server, launch
from tests.browser.visitor import Visitor

# A screenshot has no pointer, so a ring stands where the last click was.
POINTER = """() => {
  const ring = document.body.appendChild(document.createElement("div"));
  ring.style.cssText = `position: fixed; z-index: 9999999; width: 44px; height: 44px; top: -99px;
    margin: -22px; border: 3px solid #c8400a; border-radius: 50%; pointer-events: none`;
  const move = (x, y) => Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
  addEventListener("pointerdown", ({ x, y }) => move(x, y), true);
  addEventListener("keydown", () => move(-99, -99), true);
}"""
TRIANGLE = [(0.5, 0.2), (0.2, 0.75), (0.8, 0.75)]
SIDES = [(0, 1), (1, 2), (0, 2)]
WEIGHTS = {"n0": 1.5, "n1": -1, "n2": -1.2, "e0": -2, "e1": 3.9, "e2": -1.5}
COLOURS = 255


def main_job(visitor):
    """Does it, and yields how many seconds each moment should last."""
    visitor.open(presets("paths")["A triangle that changes its mind"]).page.evaluate(POINTER)
    visitor.page.add_style_tag(content=":focus-visible { outline: none !important }")
    visitor.button("Clear").click()
    box = visitor.canvas.bounding_box()
    for x, y in TRIANGLE:
        visitor.page.mouse.click(box["x"] + x * box["width"], box["y"] + y * box["height"])
        yield 0.6
    for side in SIDES:
        for end in side:
            visitor.nodes.nth(end).click()
        yield 0.6
    for item, weight in WEIGHTS.items():
        visitor.set_number(item, weight)
        yield 0.5
    yield from play(visitor, range(25), 0.16)

    visitor.switch("Ellipsoid")
    for k, target in enumerate([0.8, 0.7, 0.5]):
        visitor.set_number(f"e{k}", target)
    yield from play(visitor, range(12), 0.5)
    visitor.press("End")
    yield 2.5


def play(visitor, steps, seconds):
    visitor.press("Home")
    for step in steps:
        visitor.go_to(step)
        yield 1.2 if step in (steps[0], steps[-1]) else seconds


def main():
    frames, durations = [], []
    with Server() as server, sync_playwright() as playwright:
        visitor = Visitor(launch(playwright), server.url)
        for seconds in main_job(visitor):
            visitor.settle().page.wait_for_timeout(150)
            frames.append(Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB"))
            durations.append(1000 * seconds)
    # With one palette, what stands still is stored once.
    sample = frames[::6]
    strip = Image.new("RGB", (frames[0].width, frames[0].height * len(sample)))
    for k, frame in enumerate(sample):
        strip.paste(frame, (0, k * frame.height))
    palette = strip.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    path = ROOT / "docs" / "main-job.gif"
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main()
