"""`maxent-lab` with no subcommand: starts the app."""

from ..common.runtime import launcher
from . import SUBCOMMANDS


def main(arguments: list[str]) -> None:
    launcher.main(arguments, SUBCOMMANDS)
