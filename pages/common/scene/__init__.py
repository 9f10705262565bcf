"""Scenes as plain data: what a preset, a link, a saved file and a lesson beat all hold."""
