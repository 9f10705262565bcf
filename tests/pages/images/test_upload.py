"""Image files as people save them."""

import io

import numpy as np
import pytest
from PIL import Image

from maxent_core import InputError
from pages.common.models.opening import ImageFile, images_among
from pages.common.scene.drawing import File
from pages.images.picture import labelled
from pages.images.settings import ImagesScene
from pages.images.upload import load_image

LETTER = np.kron([[1, 1, 1], [1, 0, 0], [1, 1, 0], [1, 0, 0]], np.ones((8, 8), int))
GREY = Image.fromarray((255 - 255 * LETTER).astype(np.uint8))


def saved(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def coloured(labels, *colours):
    return Image.fromarray(np.array(colours, dtype=np.uint8)[labels])


def opened(data, labels=2):
    scene, remark = load_image(ImagesScene(labels=labels), [ImageFile("a", "", data=data)])
    return labelled(scene.pixels, labels), remark


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6  # To be shown a quarter turn clockwise.
    return saved(GREY.rotate(90, expand=True), "JPEG", exif=exif)


def palette():
    image = Image.fromarray(LETTER.astype(np.uint8))
    image.putpalette([0, 0, 0, 0, 0, 90])
    return saved(image, transparency=0)


DEEP = Image.fromarray((60_000 - 50_000 * LETTER).astype(np.uint16))
FILES = {
    **{kind: saved(GREY, kind) for kind in ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "PPM")},
    "one bit": saved(GREY.convert("1")),
    "CMYK": saved(GREY.convert("CMYK"), "JPEG"),
    "turned": turned(),
    "transparent palette": palette(),
    "black on nothing": saved(coloured(LETTER, (0, 0, 0, 0), (0, 0, 0, 255))),
    "nothing in white": saved(coloured(LETTER, (255,) * 4, (255, 255, 255, 0))),
    "16-bit PNG": saved(DEEP),
    "16-bit PGM": saved(DEEP, "PPM"),
    "floats": saved(Image.fromarray((1 - LETTER).astype(np.float32)), "TIFF"),
    "faint": saved(coloured(LETTER, 250, 235)),
    "red on a green as light": saved(coloured(LETTER, (0, 131, 0), (255, 0, 0))),
    "animated": saved(GREY, "GIF", save_all=True, append_images=[GREY.rotate(180)]),
}


@pytest.mark.parametrize("kind", FILES)
def test_the_same_letter_however_it_is_saved(kind):
    found, remark = opened(FILES[kind])
    assert np.array_equal(found, LETTER)
    assert remark.startswith("Read 24×32 pixels as 2 colours.")


@pytest.mark.parametrize(("labels", "size"), [(2, "48×64"), (3, "30×40"), (4, "24×32")])
def test_a_large_image_is_shrunk_and_says_so(labels, size):
    found, remark = opened(saved(GREY.resize((480, 640), Image.Resampling.NEAREST)), labels)
    assert f"shrank them to {size}" in remark
    expected = np.array(GREY.resize(found.shape[::-1], Image.Resampling.NEAREST)) == 0
    assert (found == (labels - 1) * expected).mean() > 0.93


def test_colours_become_labels_from_light_to_dark_and_keep_their_shades():
    stripes = np.repeat([[0, 0, 0, 0, 1, 2, 3]], 3, axis=0)
    flag = coloured(stripes, (255, 255, 255), (0, 200, 0), (255, 0, 0), (0, 0, 255))
    assert np.array_equal(opened(saved(flag), 4)[0], stripes)
    ramp = ImageFile("a", "", data=saved(Image.linear_gradient("L").resize((1, 32))))
    pixels = load_image(ImagesScene(), [ramp])[0].pixels
    assert [len(set(labelled(pixels, labels).flat)) for labels in (2, 3, 4)] == [2, 3, 4]
    assert opened(saved(Image.new("L", (3000, 1))))[0].tolist() == [[1] * 64]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: b"", "not an image"),
        (lambda: b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n", "not an image"),
        (lambda: FILES["BMP"][:-100], "cut short"),
        (lambda: FILES["PNG"] + bytes(8_000_000), "Bytes in an image"),
        (lambda: b"P5 5001 5000 255\n", "Pixels in an image"),
        (lambda: b"P5 90000 90000 255\n", "at most 25,000,000 pixels"),
    ],
)
def test_refusals_name_their_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        opened(data())


def test_damaged_files_open_or_are_refused():
    rng, outcomes = np.random.default_rng(0), set()
    for data in FILES.values():
        for _ in range(5):
            damaged = bytearray(data)
            damaged[rng.integers(min(len(data), 200))] = rng.integers(256)
            try:
                outcomes.add(opened(bytes(damaged))[0].ndim)
            except InputError:
                outcomes.add(InputError)
    assert outcomes == {2, InputError}


def test_images_are_known_on_any_page_and_text_is_not_one():
    sources = [("scan", FILES["PNG"]), ("A.HEIC", b"?"), ("cars", b"BMW,Audi"), ("doc", b"%PDF\0")]
    assert [file.name for file in images_among(sources, "paths")] == ["scan", "A.HEIC"]
    assert [file.name for file in images_among(sources, "images")] == ["scan", "A.HEIC", "doc"]
    with pytest.raises(InputError, match="not an image"):
        load_image(ImagesScene(), [File("notes.txt", "hello")])
