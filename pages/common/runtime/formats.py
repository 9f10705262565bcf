"""A scene as a file and as a link: the same versioned JSON, compressed for the link."""

import base64
import binascii
import re
import zlib
from functools import cache

import msgspec

from maxent_core.errors import InputError, check_limit

from ..display.view import PAGES, view_of
from ..scene.drawing import Drawing
from ..scene.scene import VERSION, Scene
from .assets import PACKAGE
from .migration import from_version_1

MAX_SCENE_BYTES = 8_000_000
MAX_LINK_CHARACTERS = 2_000
MAX_DECODED_LINK_BYTES = 200_000
PARAMETER = "scene"


class _Heading(msgspec.Struct):
    page: str
    version: int


def encode_scene(scene: Scene) -> bytes:
    """Every setting is written out, so a saved scene never depends on later defaults."""
    return msgspec.json.encode(scene)


def check_size(size: int) -> None:
    check_limit("Bytes in a scene", size, MAX_SCENE_BYTES, "Use a smaller problem.")


def decode_scene(data: bytes | str | msgspec.Raw, origin: Drawing | None = None) -> Scene:
    """`origin` is the drawing that this scene's began as, if that is known."""
    check_size(len(data))
    try:
        heading = msgspec.json.decode(data, type=_Heading)
        if heading.version not in (1, VERSION):
            raise InputError(
                f"This scene has format version {heading.version}, and this MaxEnt Lab reads "
                f"versions 1 to {VERSION}. Upgrade MaxEnt Lab to open it."
            )
        if heading.page not in PAGES:
            raise InputError(f"This scene is for a page “{heading.page[:40]}” that does not exist.")
        if heading.version == 1:
            return from_version_1(msgspec.json.decode(data), origin)
        return msgspec.json.decode(data, type=view_of(heading.page).scene)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"This is not a readable scene: {str(error)[:300]}") from error


def pack(data: bytes, level: int = 9) -> str:
    return base64.urlsafe_b64encode(zlib.compress(data, level)).decode().rstrip("=")


def unpack(text: str, limit: int) -> bytes:
    """The inverse of `pack`, which stops inflating at `limit` bytes."""
    inflater = zlib.decompressobj()
    if len(text) % 4 == 1:  # Cut in the middle of a byte, which base64 would call damage.
        text = text[:-1]
    try:
        data = inflater.decompress(base64.urlsafe_b64decode(text + "=="), limit + 1)
    except (binascii.Error, zlib.error, ValueError) as error:
        raise InputError("The link is damaged. Ask for it again, or for the scene file.") from error
    if len(data) > limit:
        raise InputError(f"A link holds at most {limit:,} bytes. Share the scene as a file.")
    if not inflater.eof:
        raise InputError("The link is cut short. Copy all of it, or ask for the scene file.")
    return data


def link(scene: Scene, site: str) -> str | None:
    """The scene's address on `site`, or None if it is too large for a link."""
    data = encode_scene(scene)
    if len(data) > MAX_DECODED_LINK_BYTES:
        return None
    address = f"{site.rstrip('/')}/{scene.page}?{PARAMETER}={pack(data)}"
    return address if len(address) <= MAX_LINK_CHARACTERS else None


def decode_link(parameter: str) -> Scene:
    """The scene in a link's `scene` parameter."""
    return decode_scene(unpack(parameter, MAX_DECODED_LINK_BYTES))


def decode_shared(text: str) -> Scene | None:
    """The scene in a scene file's text or a whole link; None if the text is neither."""
    text = text.strip()
    if re.match(r"\{(?!\s*[-{\d])", text):  # {{1, 2}, {3, 4}} is a matrix.
        return decode_scene(text)
    if found := re.match(rf"https?://\S*[?&]{PARAMETER}=([^&#\s]*)", text):
        return decode_link(found[1])
    return None


@cache
def presets(page: str) -> dict[str, Scene]:
    """A page's examples by title."""
    text = (PACKAGE / page / "examples.json").read_bytes()
    listed = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    return {title: decode_scene(scene) for title, scene in listed.items()}


def first_example(page: str) -> Scene:
    """The scene that a page opens on."""
    return next(iter(presets(page).values()))


def first_question(page: str) -> str:
    """What a page asks as it opens."""
    guide = view_of(page).guide
    return guide(first_example(page)).question if guide else ""
