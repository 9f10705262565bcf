"""The files in assets/, and the routes that serve the scripts and pictures to the browser."""

import gzip
import hashlib
import threading
from collections.abc import Callable
from functools import cache
from importlib import resources
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from .plotly_js import plotly_js

PACKAGE = Path(__file__).parents[2]
# Where app.py and assets/ are: inside the installed package, and beside it in a checkout.
ROOT = PACKAGE if (PACKAGE / "app.py").exists() else PACKAGE.parent
ASSETS = ROOT / "assets"
PLOTLY = "plotly.min.js"
PICTURES = "lab-pictures/"
_TYPES = {"js": "text/javascript", "css": "text/css"}

_packed: dict[str, bytes] = {}
_packing = threading.Lock()  # A class arrives all at once.


@cache
def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def styles(*names: str) -> str:
    return "".join(asset(f"css/{name}.css") for name in names)


@cache
def scripts() -> dict[str, bytes]:
    """Our modules, and Plotly from its wheel, by their path under assets/js."""
    folder = ASSETS / "js"
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*.js"))}
    return {name: path.read_bytes() for name, path in paths.items()} | {PLOTLY: plotly_js()}


@cache
def scripts_folder() -> str:
    """The address changes with the content, so browsers may cache it for good."""
    return f"lab-scripts/{hashlib.sha256(b''.join(scripts().values())).hexdigest()[:12]}/"


@cache
def _streamlits_files() -> dict[str, Callable[[], bytes]]:
    """Their names change with their content too. Streamlit would send them uncompressed."""
    folder = resources.files("streamlit") / "static" / "static"
    files = ((kind, path) for kind in _TYPES for path in (folder / kind).iterdir())
    return {f"static/{kind}/{path.name}": path.read_bytes for kind, path in files}


def _compressed(name: str, read: Callable[[], bytes]) -> Response:
    with _packing:
        if name not in _packed:
            _packed[name] = gzip.compress(read(), compresslevel=6)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_packed[name], headers=headers, media_type=_TYPES.get(name.rsplit(".")[-1]))


def _serve_ours(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in scripts():
        return Response(status_code=404)
    return _compressed(name, lambda: scripts()[name])


def _serve_streamlits(request: Request) -> Response:
    name = "/".join(request.url.path.split("/")[-3:])
    read = _streamlits_files().get(name)
    return _compressed(name, read) if read else Response(status_code=404)


def _serve_picture(request: Request) -> Response:
    pictures = {path.name: path for path in (ASSETS / "pictures").iterdir()}
    path = pictures.get(request.path_params["name"])
    return FileResponse(path, media_type="image/webp") if path else Response(status_code=404)


# The first part matches `server.baseUrlPath`, whatever it is.
ROUTES = [
    Route("/{base:path}lab-scripts/{digest}/{name:path}", _serve_ours),
    *(Route("/{base:path}static/" + kind + "/{name}", _serve_streamlits) for kind in _TYPES),
    Route("/{base:path}" + PICTURES + "{name}", _serve_picture),
]
