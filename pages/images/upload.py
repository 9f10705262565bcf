"""An image file, shrunk and reduced to a picture of a few labels."""

import io
import warnings
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageOps, ImageStat
from scipy.cluster.vq import kmeans2, vq

from maxent_core.arrays import Floats, Integers
from maxent_core.errors import InputError, check_limit, quoted

from ..common.models.opening import ImageFile
from ..common.scene.drawing import File
from .picture import DARKEST, Rows, fitted, label_of_shade, rows_of
from .settings import ImagesScene

MAX_IMAGE_BYTES = 8_000_000
MAX_IMAGE_PIXELS = 25_000_000
IMAGE_FILES = "A PNG, JPEG, GIF, WebP, BMP, TIFF or PGM image"

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "PPM")
_LIGHTNESS = np.array([0.299, 0.587, 0.114])
_SMALLER = "Crop or shrink it first."


def load_image(scene: ImagesScene, files: Sequence[File]) -> tuple[ImagesScene, str]:
    if len(files) > 1:
        raise InputError("Open one image at a time.")
    data = files[0].data if isinstance(files[0], ImageFile) else b""
    colours, (width, height) = _read(files[0].name, data, scene.labels)
    rows, count = _reduced(colours, scene.labels)
    remark = f"Read {width:,}×{height:,} pixels as {count} colour{'s' if count > 1 else ''}"
    if (height, width) != colours.shape[:2]:
        remark += f", and shrank them to {len(rows[0])}×{len(rows)}"
    advice = " If the picture is noisy already, drag Noise to 0." if scene.noise else ""
    return scene.replace(pixels=rows), f"{remark}.{advice}"


def _read(name: str, data: bytes, labels: int) -> tuple[Floats, tuple[int, int]]:
    """The colours, upright and shrunk, with the width and height that they had."""
    check_limit("Bytes in an image", len(data), MAX_IMAGE_BYTES, _SMALLER)
    try:
        with warnings.catch_warnings(action="ignore"):  # Of odd metadata, and of size.
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            check_limit(
                "Pixels in an image", image.width * image.height, MAX_IMAGE_PIXELS, _SMALLER
            )
            ImageOps.exif_transpose(image, in_place=True)
            size = fitted(image.height, image.width, labels)[::-1]
            small = _in_colour(image).resize(size, Image.Resampling.BOX)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"An image has at most {MAX_IMAGE_PIXELS:,} pixels. {_SMALLER}") from error
    except Image.UnidentifiedImageError as error:
        message = f"{quoted(name)} is not an image that can be read. Open a{IMAGE_FILES[1:]}."
        raise InputError(message) from error
    except Exception as error:  # Pillow's decoders raise errors of many kinds.
        raise InputError(f"{quoted(name)} is damaged or cut short. Save it again.") from error
    return np.asarray(_opaque(small), dtype=float), image.size


def _in_colour(image: Image.Image) -> Image.Image:
    """Pillow would clip greys of more than 8 bits, so those are stretched over its range."""
    if image.mode[0] in "IF":
        greys = np.nan_to_num(np.array(image, dtype=np.float32), copy=False, posinf=0, neginf=0)
        greys -= greys.min()
        greys *= 255 / (greys.max() or 1)
        image = Image.fromarray(greys.round().astype(np.uint8))
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def _opaque(image: Image.Image) -> Image.Image:
    """On white, unless what is drawn is so light that it would vanish there."""
    if image.mode == "RGB":
        return image
    drawn = image.getchannel("A")
    is_light = drawn.getbbox() and ImageStat.Stat(image.convert("L"), drawn).mean[0] > 215
    ground = Image.new("RGBA", image.size, "black" if is_light else "white")
    return Image.alpha_composite(ground, image).convert("RGB")


def _reduced(colours: Floats, labels: int) -> tuple[Rows, int]:
    """The picture, and how many labels it uses. Its colours are clustered, from light to dark.

    Within its cluster's shades a pixel keeps its darkness, which another number of labels shows.
    """
    points = colours.reshape(-1, 3)
    darkness = 1 - points @ _LIGHTNESS / 255
    clusters = _clusters(points, labels)
    if (count := int(clusters.max()) + 1) == 1:
        shades = (darkness * DARKEST).round()
    else:
        stretched = (darkness - darkness.min()) / (np.ptp(darkness) or 1)
        owners = label_of_shade(labels)
        own = np.linspace(0, labels - 1, count).round()[clusters]
        lowest, highest = owners.searchsorted(own), owners.searchsorted(own, side="right") - 1
        shades = (stretched * DARKEST).round().clip(lowest, highest)
    return rows_of(shades.astype(int).reshape(colours.shape[:2])), count


def _clusters(points: Floats, most: int) -> Integers:
    centres = np.unique(points, axis=0)
    if len(centres) > most:
        with warnings.catch_warnings(action="ignore"):  # An empty cluster is dropped below.
            tries = [kmeans2(points, most, minit="++", rng=seed)[0] for seed in range(5)]
        centres = min(tries, key=lambda centres: (vq(points, centres)[1] ** 2).sum())
    nearest = vq(points, centres[np.argsort(-centres @ _LIGHTNESS)])[0]
    return np.unique(nearest, return_inverse=True)[1]
