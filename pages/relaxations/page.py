"""Relaxations, and closing their gap."""

from functools import partial

import streamlit as st
from msgspec.structs import replace

from ..common.scene.drawing import joined
from ..common.widgets.axes import axes_menu
from ..common.widgets.controls import bound
from ..common.widgets.lab import Lab
from ..common.widgets.tools import graph_tools
from .settings import Block

MOST_LISTED = 8
lab = Lab("relaxations")


def keep(field: str, regions: list[object]) -> None:
    lab.change(lambda scene: scene.replace(**{field: regions}))


def reweigh(field: str, index: int, weight: float) -> None:
    """A weight of 0 removes the block or tree."""
    regions = list(getattr(lab.scene, field))
    regions[index : index + 1] = [replace(regions[index], weight=weight)] if weight else []
    keep(field, regions)


def regions() -> None:
    st.caption(
        "Press **Block** or **Tree** above the drawing, choose nodes or edges, and press it again. "
        "With no tree picked, a few spanning trees cover the graph.",
        width=440,
    )
    names = {node.id: node.name for node in lab.scene.drawing.nodes}
    for field in "blocks", "trees":
        listed = getattr(lab.scene, field)
        for index, region in enumerate(listed[:MOST_LISTED]):
            groups = [region.nodes] if isinstance(region, Block) else region.edges
            parts = [[names.get(node, str(node)) for node in group] for group in groups]
            key, change = f"{field}-{index}", partial(reweigh, field, index)
            with st.container(horizontal=True, vertical_alignment="center"):
                name = f"{field[:-1].capitalize()} {index + 1}"
                st.text(f"{name}: {' '.join(map(joined, parts))[:60]}", width="stretch")
                st.number_input(
                    f"Weight of {name.lower()}",
                    *(0.01, 100.0, float(region.weight), 0.25, "%g"),
                    label_visibility="collapsed",
                    width=130,
                    **bound(f"{key}-weight", region.weight, change),
                )
                st.button("Remove", key=f"{key}-remove", on_click=change, args=(0,))
        if len(listed) > 1:
            st.button(f"Remove all {len(listed):,} {field}", on_click=keep, args=(field, []))


def settings(*names: str) -> None:
    for name in names:
        lab.control(name)
    axes_menu(lab)


def page() -> None:
    view = getattr(lab.scene, "view")  # noqa: B009
    with lab.toolbar():
        lab.control("view")
        if view == "bounds":
            lab.control("errors")
            lab.fold("Settings", "tune", partial(settings, "methods", "damping", "lens"))
        elif view == "paths":
            lab.control("entropy")
            lab.fold("Blocks and trees", "account_tree", regions)
            lab.fold("Settings", "tune", partial(settings, "beside", "picture"))
        else:
            lab.control("pace")
            lab.control("rounds", width=130)
            lab.fold("Blocks and trees", "account_tree", regions)
    lab.stage(graph_tools)
