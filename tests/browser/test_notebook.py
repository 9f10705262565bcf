"""The installed wheel, in real JupyterLab."""

import json
import os
import secrets
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.server import ROOT, Server

NOTEBOOK = "two-methods.ipynb"
FRAMES = "iframe[title='MaxEnt Lab player']"
NAME = "</script></iframe>'\"<img src=x onerror='top.hacked=1'>$x$"
MORE = f"""
import sys
assert "site" in lab.__file__ and "streamlit" not in sys.modules
lab.show(mx.max_entropy(mx.Subsets([[{NAME!r}], ["b"]]), [0.9, 0.1]))
"""


class Jupyter(Server):
    """On loopback, with folders of its own, and asking for no news and no updates."""

    def __init__(self, home, site):
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        env = os.environ | {name: str(home / name) for name in folders} | {"PYTHONPATH": str(site)}
        super().__init__([sys.executable, "-m", "jupyterlab"], home / "work", env)
        self.token, config = secrets.token_hex(), home / "JUPYTER_CONFIG_DIR"
        settings = config / "lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        quiet = {"fetchNews": "false", "checkForUpdates": False}
        (settings / "notification.jupyterlab-settings").write_text(json.dumps(quiet))
        options = {
            "ServerApp": {
                "ip": "127.0.0.1",
                "allow_root": True,
                "port_retries": 0,
                "jpserver_extensions": {"jupyter_lsp": False, "jupyter_server_terminals": False},
            },
            "IdentityProvider": {"token": self.token},
            "LabApp": {
                "open_browser": False,
                "news_url": None,
                "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
                "extension_manager": "readonly",
                "expose_app_in_browser": True,
            },
        }
        for name in "jupyter_server_config.json", "jupyter_lab_config.json":
            (config / name).write_text(json.dumps(options))

    def flags(self):
        return [f"--port={self.port}", "--log-level=ERROR"]


@pytest.fixture
def jupyter(browser, tmp_path):
    def run(*command):
        subprocess.run([sys.executable, "-m", *map(str, command)], cwd=ROOT, check=True)

    run("hatchling", "build", "-t", "wheel", "-d", tmp_path)
    site, (wheel,) = tmp_path / "site", tmp_path.glob("*.whl")
    run("pip", "install", "-q", "--no-deps", "--no-index", "--no-compile", "--target", site, wheel)
    (tmp_path / "work").mkdir()
    with Jupyter(tmp_path, site) as server:
        yield server


def visit(browser, jupyter, strays):
    """In a browser that has never seen the notebook."""
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    page.set_default_timeout(90_000)
    local = (jupyter.url, "data:", "blob:", "about:")
    page.on("request", lambda r: r.url.startswith(local) or strays.append(r.url))
    page.goto(f"{jupyter.url}/doc/tree/{NOTEBOOK}?token={jupyter.token}")
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")
    return page


def command(page, name, cell=None):
    page.evaluate(
        """async ([name, cell]) => {
          const { content, sessionContext } = jupyterapp.shell.currentWidget;
          await sessionContext.ready;
          if (cell !== null) content.activeCellIndex = cell;
          await jupyterapp.commands.execute(name);
        }""",
        [name, cell],
    )


def step_two(page):
    """By a button and by a key. Neither moves the other."""
    first, second = (page.locator(FRAMES).nth(k).content_frame for k in (0, 1))
    players = [frame.get_by_test_id("player") for frame in (first, second)]
    for k, (player, step) in enumerate(zip(players, ["16", "4"], strict=True)):
        page.locator(FRAMES).nth(k).scroll_into_view_if_needed()
        expect(player).to_have_attribute("data-step", step, timeout=90_000)
    first.get_by_role("button", name="Previous step").click()
    expect(players[0]).to_have_attribute("data-step", "15")
    expect(first.get_by_test_id("sentence")).to_contain_text("Cooling to α = 0.06696")
    before = second.locator(".scatterlayer").first.inner_html()
    players[1].press("ArrowRight")
    expect(players[1]).to_have_attribute("data-step", "5")
    assert second.locator(".scatterlayer").first.inner_html() != before
    expect(players[0]).to_have_attribute("data-step", "15")
    expect(second.locator(".formula math")).to_have_count(2)
    assert page.evaluate("[window.Plotly, window.hacked]") == [None, None]


def test_players_step_apart_and_outlast_saving_clearing_and_reopening(browser, jupyter):
    file, strays = jupyter.cwd / NOTEBOOK, []
    shutil.copy(ROOT / "docs/notebooks" / NOTEBOOK, file)
    notebook = json.loads(file.read_text(encoding="utf-8"))
    notebook["cells"].append(notebook["cells"][-1] | {"id": "more", "source": MORE})
    file.write_text(json.dumps(notebook))
    last = len(notebook["cells"]) - 1

    page = visit(browser, jupyter, strays)
    command(page, "notebook:run-all-cells")
    expect(page.locator(FRAMES)).to_have_count(3, timeout=90_000)
    expect(page.locator(FRAMES).last.content_frame.locator("table")).to_contain_text(NAME)
    step_two(page)
    command(page, "docmanager:save")
    assert file.read_text(encoding="utf-8").count("application/gzip") == 2
    assert file.stat().st_size < 5_500_000

    # One of the two cells that carry Plotly is run again, and the other is cleared.
    command(page, "notebook:run-cell", 3)
    command(page, "notebook:clear-cell-output", last)
    command(page, "docmanager:save")
    assert file.read_text(encoding="utf-8").count("application/gzip") == 1
    command(page, "kernelmenu:shutdown")
    page.context.close()

    page = visit(browser, jupyter, strays)
    step_two(page)

    # With the last copy in the file gone, the browser's own serves.
    command(page, "notebook:clear-cell-output", 3)
    command(page, "docmanager:save")
    assert "application/gzip" not in file.read_text(encoding="utf-8")
    page.reload()
    remaining = page.locator(FRAMES).content_frame.get_by_test_id("player")
    expect(remaining).to_have_attribute("data-step", "4", timeout=90_000)
    page.context.close()
    assert strays == []
