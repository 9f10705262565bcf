"""A drag's previews, and the route that serves them."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from starlette.requests import Request
from streamlit import config, net_util

from pages.common.runtime import dragging
from pages.common.runtime.dragging import MAX_MOVE_BYTES, Channel, OnShow
from pages.common.runtime.formats import encode_scene, presets
from pages.common.runtime.jobs import show_of, solved
from pages.common.runtime.preview import Move, preview
from pages.common.scene.drawing import Drawing, Edge, Node
from pages.common.scene.scene import Action

EDGE = presets("paths")["One edge"].replace(picture="path")
TREES = next(iter(presets("ellipsoid").values()))


def weighted(drawing, *weights):
    edges = tuple(Edge(e.nodes, w) for e, w in zip(drawing.edges, weights, strict=True))
    return msgspec.structs.replace(drawing, edges=edges)


def previewed(scene, **move):
    return preview(encode_scene(scene), Move("", **move))


def test_a_preview_is_the_show_that_the_release_would_give():
    scene, drawing = EDGE.replace(beta="1"), weighted(EDGE.drawing, 1.5)
    shown = json.loads(previewed(scene, drawing=drawing).played)
    released = json.loads(solved(show_of(scene.replace(drawing=drawing))).played)
    assert shown["readouts"]["score θ·η"] == released["readouts"]["score θ·η"]
    assert shown["readouts"] != json.loads(solved(show_of(scene)).played)["readouts"]


def test_the_axes_and_temperatures_hold_still_during_a_drag_and_no_longer():
    nodes = tuple(Node(name, 0.3 * k, 0.5, 0.1) for k, name in enumerate("abcd"))
    before = EDGE.replace(drawing=Drawing(nodes, (Edge((0, 1), -5), Edge((2, 3), 0))))
    after = before.replace(drawing=weighted(before.drawing, 0, -50))

    def choices(played):
        show = json.loads(played)
        return show["panels"]["polytope"]["layout"]["scene"]["xaxis"]["title"], show["readouts"][
            "α"
        ]

    held = choices(previewed(before, drawing=after.drawing).played)
    assert held == choices(solved(show_of(before)).played)
    free = choices(solved(show_of(after)).played)
    assert free[0] != held[0] and free[1] != held[1]


def test_a_drag_changes_only_numbers():
    refusal = json.loads(previewed(EDGE, drawing=TREES.drawing).played)
    assert (refusal["notes"], refusal["panels"]) == (["A drag changes only numbers."], {})


def post(address, body, **headers):
    """The route's response to a request that never leaves this process."""
    headers = {"host": "localhost:8501", "content-length": str(len(body))} | headers
    scope = {
        "type": "http",
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        "path_params": {"key": address.split("/")[-1]},
    }

    async def receive():
        return {"type": "http.request", "body": body}

    # In a thread of its own, as the browser tests may have left a loop running in this one.
    with ThreadPoolExecutor(1) as thread:
        answering = dragging.ROUTES[0].endpoint(Request(scope, receive))
        return thread.submit(asyncio.run, answering).result()


SLIDE = msgspec.json.encode(Move("e:1", action=Action("slide", 0, (0.9,), (), (0,))))


@pytest.fixture
def channel():
    channel = Channel()
    channel.on_show = OnShow(TREES, "e:1", lambda played: played.replace('"steps"', '"altered"', 1))
    return channel


def test_the_route_answers_with_the_show_as_the_player_would_get_it(channel):
    answer = json.loads(post(channel.address, SLIDE, origin="http://localhost:8501").body)
    assert [edge[2] for edge in answer["drawing"]["edges"]] == [0.9, 0.65, 0.45]
    assert "altered" in answer["show"]
    assert channel.on_show.scene is TREES


def test_the_route_refuses_what_is_not_its_own_visitors_current_drag(channel, monkeypatch):
    option = config.get_option
    hosts = {"server.allowedHosts": ["localhost"]}
    monkeypatch.setattr(config, "get_option", lambda name: hosts.get(name) or option(name))
    for lookup in "get_external_ip", "get_internal_ip":  # As at start-up.
        monkeypatch.setattr(net_util, lookup, lambda: None)

    def status(body=SLIDE, address=channel.address, **headers):
        return post(address, body, **headers).status_code

    assert status(origin="http://elsewhere.example") == 403
    assert status(host="rebound.example", origin="http://rebound.example") == 403
    ended = Channel().address  # No session holds it.
    assert status(address=ended) == 404
    assert status(b" " * (MAX_MOVE_BYTES + 1)) == status(**{"transfer-encoding": "chunked"}) == 413
    assert status(b"\xff") == status(b'{"revision": "e:1", "action": 3}') == 400
    assert status(SLIDE.replace(b"e:1", b"e:0")) == 409
    with channel.busy:
        assert status() == 429
