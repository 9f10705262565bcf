"""Counting by optimization."""

from pages.widgets.families import family_menu, family_settings
from pages.widgets.lab import Lab
from pages.widgets.tools import graph_tools

lab = Lab("counting")
with lab.toolbar():
    family_menu(lab)
    lab.control("picture")
    lab.control("start")
    family_settings(lab, ["digits", "seed"], ["follow"], ["patient"])
lab.stage(graph_tools)
