"""Saved figures, read back by other programs: PDFium, Pillow and Python's zip and XML readers."""

import io
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageFilter, ImageSequence
from playwright.sync_api import expect

from pages.common.display import charts, polytope
from pages.common.display.motion import each, upto
from pages.common.display.show import Panel, Show
from pages.common.display.typeset import explanations
from pages.common.display.view import PAGES
from pages.common.runtime import jobs
from pages.common.runtime.formats import decode_scene, decode_shared, presets
from pages.common.runtime.offline import standalone
from pages.common.scene.scene import Camera
from tests.browser.test_sharing import saved, serious_findings
from tests.pages.checks import show_of
from tests.pages.test_every_page import renamed

EDGE = presets("paths")["One edge"]
POINTS_A_CM = 72 / 2.54
SVG = "{http://www.w3.org/2000/svg}"
EYE = "plot => Object.values(plot._fullLayout.scene._scene.getCamera().eye)"
CHOOSE = """(dialog, [choices, saving]) => {
  for (const [name, value] of Object.entries(choices)) {
    const field = dialog.querySelector("form").elements[name];
    field[field.type === "checkbox" ? "checked" : "value"] = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  if (saving) [...dialog.querySelectorAll("button")].find((x) => x.textContent === "Save").click();
}"""
ON_SCREEN = """(plot, points) => {
  const { glplot: { cameraParams: { model, view, projection } }, dataScale, container } =
    plot._fullLayout.scene._scene;
  const matrix = [projection, view, model].map((m) => new DOMMatrix([...m]))
    .reduce((a, b) => a.multiply(b));
  return points.map((point) => new DOMPoint(...point.map((x, k) => x * dataScale[k])))
    .map((point) => point.matrixTransform(matrix))
    .map(({ x, y, w }) => [container.offsetWidth * x / w, -container.offsetHeight * y / w]);
}"""


class Dialog:
    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page
        visitor.button("Save a figure").click()
        self.element = self.page.locator(".export")
        self.status = self.element.get_by_role("status")
        self.set()

    def set(self, **choices):
        self.visitor.wait_for(".export[open]")
        self.element.evaluate(CHOOSE, [choices, False])
        self.visitor.wait_for(".export[aria-busy=false]")
        return self

    def save(self, **choices):
        """Save is pressed at once, which spares the preview."""
        with self.page.expect_download() as download:
            self.element.evaluate(CHOOSE, [choices, True])
        return download.value.path().read_bytes()

    def figures(self):
        return self.element.locator("[name=figure] option").evaluate_all(
            "options => options.map((option) => option.value)"
        )


@pytest.fixture
def offline(arrive, tmp_path):
    """Opens the offline player of a scene, or of a Show of one's own."""

    def offline(scene, show=None):
        page = standalone(scene, jobs.solved(show or show_of(scene)), explanations(scene))
        (path := tmp_path / "player.html").write_text(page, encoding="utf-8")
        reader = arrive("file:", offline=True)
        reader.page.goto(path.as_uri())
        return reader.wait_for(".player[aria-busy=false]")

    return offline


def page_of(pdf):
    return pdfium.PdfDocument(pdf)[0]


def text_of(pdf):
    return " ".join(page_of(pdf).get_textpage().get_text_range().split())


def rendered(pdf, size):
    page = page_of(pdf)
    return page.render(scale=2 * size[0] / page.get_width()).to_pil().convert("RGB").resize(size)


def difference(first, second):
    """The worst of any small patch, from 0 to 255. Renderers smooth edges differently."""
    blurred = (image.convert("RGB").filter(ImageFilter.BoxBlur(4)) for image in (first, second))
    return np.abs(np.subtract(*(np.asarray(image, dtype=int) for image in blurred))).max()


def faults(pdf):
    """Letters that are off the page, or on top of each other."""
    page = page_of(pdf)
    text, size = page.get_textpage(), np.array(page.get_size())
    every = (text.get_text_range(i, 1) for i in range(text.count_chars()))
    shown = {i: letter for i, letter in enumerate(every) if letter.strip()}
    assert shown
    letters = list(shown.values())
    low, high = np.reshape(list(map(text.get_charbox, shown)), (-1, 2, 2)).swapaxes(0, 1)
    cut = np.flatnonzero(((low < 0) | (high > size)).any(axis=1))
    shared = (np.minimum(high, high[:, None]) - np.maximum(low, low[:, None])).clip(0).prod(axis=2)
    areas = shared.diagonal()
    # The boxes of kerned or slanted neighbours overlap a little.
    piled = np.argwhere(np.triu(shared > 0.5 * np.maximum(areas, areas[:, None]), 1))
    return [letters[i] for i in cut] + [letters[i] + letters[j] for i, j in piled]


def test_a_polytope_is_saved_and_shared_as_it_was_turned(arrive, server, tmp_path):
    author = arrive(server.url, color_scheme="dark").open(renamed(EDGE))
    plot, mouse = author.page.locator("[data-panel=polytope] .plot"), author.page.mouse
    first = plot.evaluate(EYE)
    mouse.move(480, 220)
    mouse.down()
    mouse.move(570, 235, steps=3)  # Much lower, and the eye would be straight overhead.
    mouse.up()
    author.page.wait_for_timeout(500)
    assert (turned := plot.evaluate(EYE)) != pytest.approx(first, abs=0.1)
    assert not any("/export/" in url for url in author.requests)

    dialog = Dialog(author)
    assert serious_findings(author) == []
    pdf = dialog.save(size="Paper, one column")
    svg, png = dialog.save(format="svg"), Image.open(io.BytesIO(dialog.save(format="png")))
    size = np.array([8.5, 6.5]) * POINTS_A_CM
    assert page_of(pdf).get_size() == pytest.approx(size, abs=0.01)
    assert 72 * np.array(png.size) / png.info["dpi"] == pytest.approx(size, abs=0.2)
    assert png.convert("RGB").getpixel((1, 1)) == (255, 255, 255)
    assert difference(rendered(pdf, png.size), png) < 45
    assert b"<image" not in svg and b"/Image" not in pdf and b"/FontFile" in pdf
    assert all(part in text_of(pdf) for part in ("η(<b>x</b>)", "objective θ", "full picture"))

    # The corners stand as WebGL has them, but for the scale and a shift.
    root = ElementTree.fromstring(svg)
    outlines = [path.get("d") for path in root.iter(f"{SVG}path") if path.get("fill") == "#1c2330"]
    points = [np.reshape(re.findall(r"[-\d.]+", d), (-1, 2)).astype(float) for d in outlines]
    drawn = np.array([(each.min(axis=0) + each.max(axis=0)) / 2 for each in points])
    seen = np.array(plot.evaluate(ON_SCREEN, [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 1]]))
    drawn, seen = (
        (each[each[:, 0].argsort()] - each.mean(axis=0)) / np.ptp(each[:, 0])
        for each in (drawn, seen)
    )
    assert drawn == pytest.approx(seen, abs=0.005)
    key = next(text for text in root.iter(f"{SVG}text") if text.text == "η(=1+1)")
    scale = float(root.get("width").removesuffix("pt")) / float(root.get("viewBox").split()[2])
    assert scale * float(key.get("font-size")) == pytest.approx(8, abs=0.01)

    bare = text_of(dialog.save(format="pdf", title=False, badge=False, key=False))
    assert "η(=1+1)" in bare and not re.search("polytope|picture|objective", bare)
    dialog.set(width=400)
    expect(dialog.status).to_contain_text("Width")
    author.page.keyboard.press("Escape")

    author.button("Share").click()
    address = author.page.locator(".st-key-link code").inner_text()
    file, player = (
        saved(author, author.page.get_by_role("button", name=name), tmp_path)
        for name in ("Scene file", "Offline player")
    )
    assert decode_scene(file.read_bytes()).cameras == decode_shared(address).cameras != ()
    for reader, url in (arrive("file:", offline=True), player.as_uri()), (author, address):
        reader.page.goto(url)
        reader.wait_for(".player[aria-busy=false]")
        eye = reader.page.locator("[data-panel=polytope] .plot").evaluate(EYE)
        assert eye == pytest.approx(turned, abs=1e-3)
        if reader is not author:
            assert_typeset(reader.page.locator(".formula"))


def assert_typeset(formula):
    expect(formula).to_contain_text("ℳ")
    assert "\\" not in formula.inner_text()
    base, index = (part.bounding_box() for part in formula.locator("msub >> nth=0 >> > *").all())
    assert index["y"] + index["height"] > base["y"] + base["height"] and index["x"] > base["x"]


@pytest.mark.parametrize("page", PAGES)
def test_every_figure_fits_a_small_size_with_large_type(page, offline):
    dialog = Dialog(offline(renamed(next(iter(presets(page).values())))))
    for name in dialog.figures():
        pdf = dialog.save(figure=name, width=7, height=6, type=14)
        assert b"/Image" not in pdf
        assert (page, name) == ("tours", "drawing") or faults(pdf) == [], name


def crowd():
    """Marks arrive at the second step, and leave room only to the lower right of “free”."""
    grid = np.mgrid[-9:10, -9:10].reshape(2, -1)
    columns = grid[:, (grid[0] <= 0) | (grid[1] >= 0)]
    trail = [upto(column, [0, len(column) - 1]) for column in columns]
    marks = charts.dots(trail, "#0000ff", size=30, symbol="square")
    labels = charts.labels([[0, 5], [0, 5]], ["free", "hemmed in"])
    return Panel("", [marks, labels], polytope.space("xy", grid.T))


def test_nearer_things_hide_or_tint_those_behind(offline):
    """Two squares cross. Seen from x > 0, red is nearer on the left, and blue on the right."""

    def square(lean, colour, opacity):
        columns = [[lean, -lean, -lean, lean], [-1, 1, 1, -1], [-1, -1, 1, 1]]
        flat = {"lighting": {"ambient": 1}}
        return polytope.face(columns, [[0, 0], [1, 2], [2, 3]], colour, opacity) | flat

    layout = polytope.space("xyz", np.array([[-1.0] * 3, [1.0] * 3]))
    for name in ("xaxis", "yaxis", "zaxis"):
        layout["scene"][name]["visible"] = False
    rod = charts.line([[0.25, 0.25], [-1, 1], [0.5, 0.5]], "#00ff00", width=12)
    data = [square(1, "#ff0000", 1), square(-1, "#0000ff", 0.5), rod]
    panels = {"solid": Panel("", data, layout), "crowd": crowd()}
    show = Show(steps=2, panels=panels, areas=["solid crowd"], columns=(1, 1))
    scene = EDGE.replace(cameras=[Camera("solid", (100, 0, 0))])
    dialog = Dialog(offline(scene, show))
    pdf = rendered(dialog.save(width=10, height=10), (400, 400))
    for picture in pdf, Image.open(io.BytesIO(dialog.save(format="png"))).resize((400, 400)):
        pixels = np.asarray(picture.convert("RGB"), dtype=int)
        rows, columns = np.nonzero(pixels.min(axis=2) < 200)
        for (y, z), colour in {
            (-0.6, -0.3): (255, 0, 0),
            (0.6, -0.3): (127, 0, 128),
            (-0.6, 0.5): (255, 0, 0),
            (0, 0.5): (0, 255, 0),
            (0.6, 0.5): (0, 127, 128),
        }.items():
            row = np.interp(-z, [-1, 1], [rows.min(), rows.max()])
            column = np.interp(y, [-1, 1], [columns.min(), columns.max()])
            assert pixels[round(row), round(column)] == pytest.approx(colour, abs=6), (y, z)

    # A label keeps off marks, or else only tints them.
    expect(dialog.page.locator("[data-panel=crowd] .tags .sheer")).to_have_text(["hemmed in"])
    saved_crowd = Image.open(io.BytesIO(dialog.save(figure="crowd"))).convert("RGB")
    tinted = np.abs(np.asarray(saved_crowd, dtype=int) - (115, 115, 255)).max(axis=2) < 4
    assert tinted.mean() > 0.002


def test_steps_share_one_frame_as_files_and_as_an_animation(offline):
    """The title, the key and the data all grow, and the axes are left to Plotly."""
    steps = 300
    titles = [f"ℳ ≤ η₁ − {k} " + "and longer " * (k // 25) for k in range(steps)]
    heights = each([[0, 1 + k**2] for k in range(steps)])
    data = [
        charts.line([[0, 1], heights], "#0b66b8", "rising"),
        charts.dots([[0], [0]], "#ff0000", size=14),
        charts.dots([[1], [0]], "#d98200", "late", visible=each(np.arange(steps) > 200)),
    ]
    edge = {"text": "overhang", "x": 1, "y": 0.5, "xref": "paper", "yref": "paper"}
    layout = {"xaxis": charts.axis("x"), "yaxis": charts.axis("y")}
    layout["annotations"] = [edge | {"xanchor": "left", "showarrow": False}]
    panel = Panel(each(titles), data, layout)
    show = Show(steps=steps, panels={"rise": panel}, areas=["rise"], notes=["Not converged."])
    dialog = Dialog(offline(EDGE, show)).set(file="steps", every=1)
    expect(dialog.status).to_contain_text("300 steps, and at most 200")

    archive = zipfile.ZipFile(io.BytesIO(dialog.save(every=100)))
    numbers = ["000", "100", "200", "299"]
    assert archive.namelist() == [*(f"rise-{number}.pdf" for number in numbers), "rise-frame.tex"]
    assert "{000,100,200,299}" in archive.read("rise-frame.tex").decode()
    pdfs = [archive.read(name) for name in archive.namelist()[:-1]]
    for pdf, number in zip(pdfs, numbers, strict=True):
        assert titles[int(number)].strip() in text_of(pdf) and "Not converged." in text_of(pdf)
        assert ("late" in text_of(pdf)) == (number == "299") and faults(pdf) == []
        assert "overhang" in text_of(pdf)

    animation = Image.open(io.BytesIO(dialog.save(file="animation")))
    frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(animation)]
    pages = [rendered(pdf, animation.size) for pdf in pdfs]
    assert all(difference(*pair) < 45 for pair in zip(frames, pages, strict=True))
    assert difference(frames[0], frames[1]) > 90
    origins = [np.argwhere((np.asarray(page) == (255, 0, 0)).all(axis=2)) for page in pages]
    assert np.ptp([origin.mean(axis=0) for origin in origins], axis=0).max() < 0.5

    dialog.set(file="steps", every=2).visitor.button("Save").click()
    expect(dialog.element.get_by_role("progressbar")).to_be_visible()
    dialog.visitor.button("Stop").click()
    expect(dialog.status).to_contain_text("151 steps")


def test_a_table_too_long_for_the_size_is_refused_and_not_cut(offline):
    rows = [["name", "value"], *([f"row {k}", str(k)] for k in range(40))]
    reader = offline(EDGE, Show(panels={"long": Panel("Rows", rows=rows)}, areas=["long"]))
    dialog = Dialog(reader)
    expect(dialog.status).to_contain_text("does not fit")
    pdf = dialog.save(height=20)
    expect(dialog.status).to_contain_text("type is reduced")
    assert "row 39 39" in text_of(pdf) and faults(pdf) == []
