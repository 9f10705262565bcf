import csv
import http.client
import re
import sys
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import maxent_core as mx
from pages.common.display.view import PAGES
from pages.common.runtime.formats import decode_scene, link, presets
from pages.common.runtime.jobs import show_of
from pages.tours.cities import Pattern
from tests.browser.server import Server
from tests.browser.test_editor import SIDES, TRIANGLE, assert_lists
from tests.pages.test_every_page import AWKWARD_NAMES, renamed

EDGE = presets("paths")["One edge"]


def saved(visitor, button, folder):
    with visitor.page.expect_download() as download:
        button.click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def serious_findings(visitor):
    """Of axe-core, in everything below Streamlit's own header."""
    findings = Axe().run(visitor.page, context="[data-testid=stMain]").response["violations"]
    return [
        (finding["id"], [node["html"][:120] for node in finding["nodes"]])
        for finding in findings
        if finding["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("page", PAGES)
def test_each_page_is_accessible_and_shares_as_link_file_csv_and_offline_player(
    page, arrive, server, tmp_path
):
    scene = renamed(next(iter(presets(page).values()))).replace(seed=5, step=0)
    author = arrive(server.url, color_scheme=["light", "dark"][PAGES.index(page) % 2]).open(scene)
    sentence = author.press("ArrowRight").sentence.inner_text()
    question = author.page.get_by_test_id("question").inner_text()
    author.assert_fits_the_screen()
    assert serious_findings(author) == []
    assert (
        author.page.locator(".lab b, .lab tspan[style*=bold]")
        .filter(has_text=re.compile(r"\bx\b"))
        .count()
        == 0
    )

    author.button("Share").click()
    address = author.page.locator(".st-key-link code").inner_text()
    expect(author.page.get_by_alt_text("QR code")).to_be_visible()
    file, table, offline = (
        saved(author, author.page.get_by_role("button", name=name), tmp_path)
        for name in ("Scene file", "Data as CSV", "Offline player")
    )
    assert decode_scene(file.read_bytes()) == scene.replace(step=author.step)
    assert address == link(scene.replace(step=author.step), server.url)
    with table.open(encoding="utf-8-sig", newline="") as rows:
        assert len(next(csv.reader(rows))) == len(show_of(scene).table)

    reader = arrive("file:", offline=True)
    reader.page.goto(offline.as_uri())
    expect(reader.sentence).to_have_text(sentence)
    expect(reader.page.locator(".js-plotly-plot").first).to_be_visible()
    if page == "images":
        expect(reader.page.locator(".pixels path").last).to_be_visible()
    else:
        expect(reader.nodes.first.locator("title")).to_have_text(AWKWARD_NAMES[0])
    reader.button("What is this?").click()
    expect(reader.page.get_by_role("dialog")).to_contain_text(question)
    expect(reader.page.locator("dialog math").first).to_be_visible()
    reader.page.keyboard.press("Escape")
    reader.player.press("Home")
    expect(reader.player).to_have_attribute("data-step", "0")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_home_and_the_lessons_are_accessible_and_lead_on(arrive, server, theme):
    visitor = arrive(server.url, color_scheme=theme)
    page, loaded = visitor.page, set()
    page.on("response", lambda response: response.ok and loaded.add(response.url.split("/")[-1]))
    page.goto(server.url)
    expect(page.locator(".st-key-sources li")).to_contain_text(["Johnson", "Singh", "Positive βs"])
    cards = page.locator("[class*=st-key-card-]")
    expect(cards).to_have_count(len(PAGES) + 1)
    expect(cards.last).to_be_in_viewport(ratio=1)
    assert serious_findings(visitor) == []
    pictures = {f"{name}-{theme}.webp" for name in (*PAGES, "lessons")}
    assert {name for name in loaded if name.endswith(".webp")} == pictures
    assert page.locator("canvas").count() == 0

    question = cards.first.inner_text().splitlines()[-1].strip()
    cards.first.click(position={"x": 30, "y": 60})
    expect(page).to_have_url(f"{server.url}/paths")
    expect(page.get_by_test_id("question")).to_have_text(question)
    page.get_by_test_id("stHeader").get_by_role("link", name="Lessons").click()
    expect(visitor.page.get_by_text("Lesson template")).to_be_visible()
    assert serious_findings(visitor) == []
    visitor.page.locator("[data-command]").first.click()
    visitor.page.locator(".choice").first.click()
    visitor.button("Reveal").click()
    expect(visitor.page.locator(".explanation")).to_be_visible()
    assert serious_findings(visitor.settle()) == []


def test_models_and_graphs_download(visitor, tmp_path):
    visitor.open(renamed(EDGE))
    visitor.fold("Edges")
    model, graph = (
        saved(visitor, visitor.page.get_by_role("button", name=name), tmp_path)
        for name in ("UAI", "GraphML")
    )
    assert mx.read_uai(model).theta == pytest.approx([1, 0.5, -2])
    assert list(mx.read_graph(graph).edges.data("weight")) == [(*AWKWARD_NAMES[:2], -2)]


def test_loopback_answers_only_to_its_own_names(server):
    def status(host):
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        headers = {"Host": host, "Connection": "Upgrade", "Upgrade": "websocket"}
        headers |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
        with closing(connection):
            connection.request("GET", "/_stcore/stream", headers=headers)
            return connection.getresponse().status

    assert [status(host) for host in ("localhost:8501", "other.example")] == [101, 403]


def test_a_scene_file_opens_on_its_own_page(visitor):
    visitor.visit("paths").upload(
        Path(__file__).parents[1] / "pages/common/runtime/scenes/v1/scaling.json"
    )
    expect(visitor.page).to_have_url(f"{visitor.url}/scaling")
    expect(visitor.player).to_have_attribute("data-step", "2")


def test_a_broken_link_or_file_leaves_the_work_alone(visitor, tmp_path):
    expect(visitor.visit("paths").draw(TRIANGLE, SIDES).edges).to_have_count(3)
    visitor.page.goto(link(EDGE, visitor.url)[:-9])
    expect(visitor.notice).to_contain_text("cut short")
    expect(visitor.edges).to_have_count(3)
    (broken := tmp_path / "scene.json").write_text(
        '{"page": "paths", "version": 1, "steps": "many"}'
    )
    visitor.settle().upload(broken)
    expect(visitor.notice).to_contain_text("steps")
    expect(visitor.edges).to_have_count(3)

    # A link that works replaces the drawing, and Undo brings it back.
    visitor.open(EDGE)
    expect(visitor.edges).to_have_count(1)
    visitor.button("Undo").click()
    expect(visitor.edges).to_have_count(3)


def test_a_classroom_keeps_students_apart_and_a_restart_loses_nothing(arrive):
    # The room's address is given as loopback, and the last flag keeps the server there too.
    room = ["--classroom", "127.0.0.1", "--server.address=127.0.0.1"]
    with Server([sys.executable, "-m", "pages.command", *room]) as server:
        ann, ben = arrive(server.url), arrive(server.url)
        ben.page.goto(server.url)
        expect(ben.page.get_by_role("heading", name="Join at")).to_contain_text(server.url)
        ann.visit("paths").draw(TRIANGLE, SIDES[:1])
        ann.choose("Entropy", "Edge-wise")
        expect(ben.visit("paths").nodes).to_have_count(2)

        ann.nodes.nth(1).click()
        server.stop()
        ann.nodes.nth(2).dispatch_event("keydown", {"key": "Enter", "bubbles": True})
        server.start()
        assert_lists(ann, ["a: 1", "b: 1", "c: 1", "a b: -1", "b c: -1"])
        expect(ann.page.get_by_role("radio", name="Edge-wise")).to_be_checked()
        expect(ben.nodes).to_have_count(2)


def test_long_work_shows_progress_and_gives_way_to_the_next_edit(visitor):
    visitor.visit("tours").fold("Generate")
    visitor.page.get_by_role("spinbutton", name="Cities").fill("1000")
    visitor.button(get_args(Pattern)[0].capitalize()).click()
    expect(visitor.page.get_by_test_id("stProgress")).to_be_visible()
    assert visitor.draw(TRIANGLE).number("cities") == 3
    expect(visitor.page.get_by_test_id("stProgress")).to_have_count(0)
