"""The files in assets/, and the routes that serve the scripts and pictures to the browser."""

import gzip
import hashlib
from functools import cache
from importlib import resources
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

PACKAGE = Path(__file__).parents[2]
# Where app.py and assets/ are: inside the installed package, and beside it in a checkout.
ROOT = PACKAGE if (PACKAGE / "app.py").exists() else PACKAGE.parent
ASSETS = ROOT / "assets"
PLOTLY = "plotly.min.js"
PICTURES = "lab-pictures/"


@cache
def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


@cache
def scripts() -> dict[str, bytes]:
    """Our modules, and Plotly from its wheel, by their path under assets/js."""
    plotly = resources.files("plotly") / "package_data" / PLOTLY
    folder = ASSETS / "js"
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*.js"))}
    return {name: path.read_bytes() for name, path in (paths | {PLOTLY: plotly}).items()}


@cache
def scripts_folder() -> str:
    """The address changes with the content, so browsers may cache it for good."""
    return f"lab-scripts/{hashlib.sha256(b''.join(scripts().values())).hexdigest()[:12]}/"


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(scripts()[name], compresslevel=6)


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in scripts():
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_compressed(name), headers=headers, media_type="text/javascript")


def _serve_picture(request: Request) -> Response:
    pictures = {path.name: path for path in (ASSETS / "pictures").iterdir()}
    path = pictures.get(request.path_params["name"])
    return FileResponse(path, media_type="image/webp") if path else Response(status_code=404)


# The first part matches `server.baseUrlPath`, whatever it is.
ROUTES = [
    Route("/{base:path}lab-scripts/{digest}/{name:path}", _serve),
    Route("/{base:path}" + PICTURES + "{name}", _serve_picture),
]
