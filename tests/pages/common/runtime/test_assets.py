import gzip
import re
from importlib import resources

from starlette.applications import Starlette
from starlette.testclient import TestClient

from pages.common.runtime.assets import ROUTES
from pages.common.runtime.plotly_js import TRACES, plotly_js


def test_streamlits_scripts_arrive_compressed_and_whole_under_any_base_path():
    client, folder = TestClient(Starlette(routes=ROUTES)), resources.files("streamlit") / "static"
    names = re.findall(r'"\./(static/(?:js|css)/[^"]+)"', (folder / "index.html").read_text())
    assert len(names) >= 2
    for base in ("", "lab/"):
        for name in names:
            reply, whole = client.get(f"/{base}{name}"), (folder / name).read_bytes()
            assert reply.content == whole
            assert int(reply.headers["content-length"]) < len(whole) * 0.7
            assert ("css" if name.endswith("css") else "javascript") in reply.headers[
                "content-type"
            ]
    assert client.get("/static/js/absent.js").status_code == 404


def test_plotly_keeps_the_traces_that_are_drawn_and_loses_half_its_size():
    script = plotly_js()
    assert len(gzip.compress(script)) < 700_000, "a new build of Plotly: see plotly_js.py"
    kept = set(re.findall(r'moduleType:"trace",name:"(\w+)"', script.decode()))
    assert kept >= TRACES and "scattermap" not in kept
    assert b"Licensed under the MIT license" in script[:200]
