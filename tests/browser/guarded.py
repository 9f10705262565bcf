"""Streamlit's command, in a process that cannot solve. The browser tests' server runs on it.

So a test fails if its page computes in the server, which would stall the other visitors.
"""

from scipy.optimize import linprog
from streamlit.web import cli

from maxent_core.graphical.inference.elimination import junction_tree
from maxent_core.solvers.ellipsoid import ellipsoid_steps
from maxent_core.solvers.newton import newton
from pages.common.families.drawn import family_of
from pages.common.runtime.jobs import show_of
from pages.common.scene.graphs import layout


def refuse(*_arguments, **_options):
    raise AssertionError("This belongs in a worker: see pages/common/runtime/solving.py.")


if __name__ == "__main__":
    for heavy in linprog, junction_tree, ellipsoid_steps, newton, family_of, show_of, layout:
        heavy.__code__ = refuse.__code__  # Under whatever name it has been imported.
    cli.main()
