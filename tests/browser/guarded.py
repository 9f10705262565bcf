"""Streamlit's command, in a process that cannot solve. The browser tests' server runs on it.

So a test fails if its page computes in the server, which would stall the other visitors. And a
test can keep a call waiting for as long as it likes, whether or not its answer is in the cache.
"""

import os
import random
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from msgspec import msgpack
from scipy.optimize import linprog
from streamlit.web import cli

from maxent_core.graphical.inference.elimination import junction_tree
from maxent_core.progress import report
from maxent_core.solvers.ellipsoid import ellipsoid_steps
from maxent_core.solvers.newton import newton
from pages.common.families.drawn import family_of
from pages.common.runtime import assets
from pages.common.runtime.jobs import show_of
from pages.common.runtime.solving import POOL
from pages.common.scene.graphs import layout


def refuse(*_arguments, **_options):
    raise AssertionError("This belongs in a worker: see pages/common/runtime/solving.py.")


def _flag(server_id, name):
    return Path(tempfile.gettempdir(), f"maxent-lab-{server_id}-holds-{name}")


@contextmanager
def held(server, function):
    """Within this, whoever asks `server`'s workers for `function` gets only its early picture."""
    flag = _flag(server.process.pid, function.__name__)
    flag.touch()
    try:
        yield
    finally:
        flag.unlink()


def run_unless_held(call, *options, run=POOL.run):
    answer = run(call, *options)
    while _flag(os.getpid(), msgpack.decode(call)[1]).exists():
        report("Held", 0.5)
        time.sleep(0.02)
    return answer


def script_served_late(*arguments, serve=assets._compressed):
    if random.random() < 0.1:
        time.sleep(1.5 * random.random())
    return serve(*arguments)


if __name__ == "__main__":
    for heavy in linprog, junction_tree, ellipsoid_steps, newton, family_of, show_of, layout:
        heavy.__code__ = refuse.__code__  # Under whatever name it has been imported.
    POOL.run = run_unless_held
    if os.environ.get("LAG"):
        assets._compressed = script_served_late
    cli.main()
