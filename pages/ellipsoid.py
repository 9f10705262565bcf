"""The ellipsoid method finds the max-entropy weights."""

from typing import cast

import streamlit as st

from pages.views.ellipsoid.run import EllipsoidScene
from pages.widgets.lab import Lab
from pages.widgets.tools import graph_tools

lab = Lab("ellipsoid")
scene = cast(EllipsoidScene, lab.scene)


def row(*names: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name in names:
            lab.control(name)


def view() -> None:
    for name in "follow", "newton", "weights", "naive", "shift":
        lab.control(name)


def settings() -> None:
    if scene.family == "sets":
        row("sets", "targets")
    elif scene.family in ("independent-sets", "model"):
        row("targets")
    row("oracle", *{"noisy": ("noise", "seed"), "chain": ("chains", "seed")}.get(scene.oracle, ()))
    row("digits", "radius")
    row("boundary", *["pull"] * (scene.boundary == "pull"))
    row("patient")


with lab.toolbar():
    lab.control("family", width=185)
    lab.control("cuts")
    lab.control("goal")
    if scene.goal == "hunt":
        lab.control("level", width=100)
    lab.fold("View", "visibility", view)
    lab.fold("Settings", "tune", settings)
lab.stage(graph_tools)
