"""A real MaxEnt Lab server on a free loopback port, and a Chromium to visit it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
FLAGS = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
]


class Server:
    def __init__(
        self, command=(sys.executable, "-m", "streamlit", "run", "app.py"), cwd=ROOT, env=None
    ):
        self.command, self.cwd, self.env = command, cwd, env
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def flags(self):
        return [f"--server.port={self.port}", "--server.headless=true"]

    def start(self):
        self.process = subprocess.Popen(
            [*self.command, *self.flags()], cwd=self.cwd, env=self.env, stdout=subprocess.DEVNULL
        )
        # Only the port is probed, so that a test's first request finds the server cold.
        for _ in range(600):
            assert self.process.poll() is None, "the server exited"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        self.stop()
        raise TimeoutError("the server did not start")

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()

    __enter__ = start

    def __exit__(self, *_):
        self.stop()


def launch(playwright, flags=()):
    """The machine's Chromium or Chrome, or Playwright's own; None if there is none."""
    # The headless shell is the same engine with no windows, and takes a sixth less time.
    names = [os.environ.get("CHROMIUM", "chromium-headless-shell")]
    names += ["chromium", "chromium-browser", "google-chrome"]
    paths = [*filter(None, map(shutil.which, names)), playwright.chromium.executable_path]
    choices = [{"executable_path": path} for path in paths if Path(path).exists()]
    for choice in [*choices, {"channel": "chrome"}]:
        try:
            return playwright.chromium.launch(args=[*FLAGS, *flags], **choice)
        except Exception as error:
            if "executable_path" in choice:
                raise error
    return None
