"""The files in assets/, and the route that serves the scripts to the browser."""

import gzip
import hashlib
from functools import cache
from importlib import resources
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

ASSETS = Path(__file__).parents[2] / "assets"
PLOTLY = "plotly.min.js"


@cache
def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


@cache
def scripts() -> dict[str, bytes]:
    """Our modules, and Plotly from its wheel, by file name."""
    plotly = resources.files("plotly") / "package_data" / PLOTLY
    return {path.name: path.read_bytes() for path in [*sorted(ASSETS.glob("js/*.js")), plotly]}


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


# The first part matches `server.baseUrlPath`, whatever it is.
ROUTES = [Route("/{base:path}lab-scripts/{digest}/{name}", _serve)]
