import json
import random
import zlib
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from maxent_core import InputError
from pages.common.display.view import PAGES
from pages.common.runtime import formats
from pages.common.runtime.formats import (
    decode_link,
    decode_scene,
    encode_scene,
    link,
    pack,
    presets,
)
from pages.common.scene.graphs import generate

RELEASED = Path(__file__).parent / "scenes"
EDGE = presets("paths")["One edge"]


def parameter(address):
    return parse_qs(urlsplit(address).query)["scene"][0]


@pytest.mark.parametrize("page", PAGES)
def test_every_example_round_trips_as_a_file_and_as_a_link(page):
    for example in presets(page).values():
        scene = example.replace(step=3, seed=7)
        assert scene.page == page
        assert decode_scene(encode_scene(scene)) == scene
        address = link(scene, "http://localhost:8501/")
        if len(scene.drawing.nodes) <= 60:
            assert address.startswith(f"http://localhost:8501/{page}?scene=")
            assert decode_link(parameter(address)) == scene


@pytest.mark.parametrize("page", [page for page in PAGES if page != "images"])
def test_released_scenes_and_links_still_open_whole(page):
    """These fixtures are never regenerated: they are what people have saved."""
    saved = (RELEASED / "v1" / f"{page}.json").read_bytes()
    scene = decode_scene(saved)
    old, new = json.loads(saved), json.loads(encode_scene(scene))
    for key in old.keys() - {"version", "drawing", *scene.drawing_scopes}:
        assert new[key] == old[key]
    assert [node[:4] for node in new["drawing"]["nodes"]] == old["drawing"]["nodes"]
    assert new["drawing"]["edges"] == [[*edge, "plain", []] for edge in old["drawing"]["edges"]]
    addresses = (RELEASED / "v1" / "links.txt").read_text().split()
    assert decode_link(parameter(next(a for a in addresses if f"/{page}?" in a))) == scene


def test_a_large_scene_has_no_link():
    assert link(EDGE.replace(drawing=generate("grid", 15)), "http://localhost") is None


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"version": 3}, "Upgrade"),
        ({"page": "os"}, "does not exist"),
        ({"entropie": "exact"}, "entropie"),
        ({"steps": 10**6}, "steps"),
        ({"drawing": {"nodes": [["a", 0, 0]], "edges": [[[0, 1]]]}}, "two or more different nodes"),
        ({"drawing": {"nodes": [["a", 0, 0], ["a", 1, 1]]}}, "same name"),
        ({"drawing": {"nodes": [[str(i), 0, 0] for i in range(1001)]}}, "limit of 1,000"),
    ],
)
def test_a_bad_scene_names_its_fault(change, reason):
    with pytest.raises(InputError, match=reason):
        decode_scene(json.dumps(json.loads(encode_scene(EDGE)) | change))


def test_a_cut_link_and_a_compression_bomb_are_refused():
    for lost in range(9, 13):
        with pytest.raises(InputError, match="cut short"):
            decode_link(pack(encode_scene(EDGE))[:-lost])
    with pytest.raises(InputError, match=f"at most {formats.MAX_DECODED_LINK_BYTES:,}"):
        decode_link(pack(bytes(30_000_000), level=zlib.Z_BEST_SPEED))


def test_fuzzed_links_give_a_scene_or_an_input_error():
    rng, outcomes = random.Random(0), set()
    seeds = [encode_scene(scene) for page in PAGES for scene in presets(page).values()]
    pieces = [
        b"",
        b"-",
        b"1e999",
        b"null",
        b"[" * 5000,
        b'"',
        b"\xff",
        b"\\ud800",
        b"9" * 30,
        b"[]",
    ]
    for _ in range(4000):
        data = bytearray(rng.choice(seeds))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 3)] = rng.choice(
                [*pieces, bytes([rng.randrange(48, 58)])]
            )
        text = pack(bytes(data))
        if rng.random() < 0.2:
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(["", "é", "%", "A", "="]) + text[at + rng.randint(0, 9) :]
        try:
            outcomes.add(decode_link(text).page)
        except InputError:
            outcomes.add(InputError)
    assert outcomes == {*PAGES, InputError}
