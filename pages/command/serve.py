"""`maxent-lab` with no subcommand: starts the app, for this machine or for a room."""

import argparse
import ipaddress
import os
import re
from pathlib import Path
from urllib.parse import quote

import ifaddr
from streamlit.web import cli

from ..common.runtime.assets import ROOT
from ..common.runtime.hosting import REPLICA_VARIABLE, ROOM_VARIABLE
from . import SUBCOMMANDS

APP = ROOT / "app.py"
# Adapters that a room cannot reach: the names of Linux and macOS, then Windows' descriptions.
_VIRTUAL = re.compile(
    r"^(docker|podman|br-|bridge|veth|vir|vmnet|vmenet|vnic|vbox|lx[cd]|incus|cni|flannel|cali"
    r"|u?tun|tap|wg|ipsec|ppp|zt|feth|ham\d|awdl|llw|gpd|cscotun|nordlynx|dummy)"
    r"|virtual|vpn|tunnel|loopback|wintun|wireguard|tailscale|zerotier|anyconnect|juniper",
    re.IGNORECASE,
)


def addresses(virtual: bool) -> list[str]:
    """The IPv4 addresses of this machine's real or virtual adapters. Nothing is sent."""
    return [
        ip.ip
        for adapter in ifaddr.get_adapters()
        if bool(_VIRTUAL.search(adapter.nice_name)) == virtual
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not ipaddress.ip_address(ip.ip).is_loopback
        and not ipaddress.ip_address(ip.ip).is_link_local
    ]


def _room_address(parser: argparse.ArgumentParser) -> str:
    real, virtual = addresses(virtual=False), addresses(virtual=True)
    if not real and not virtual:
        parser.error("this machine is on no network. Join the room's network first.")
    if not real:
        parser.error(
            f"this machine has only virtual adapters ({', '.join(virtual)}). Join the room's "
            "network first or, if the room can reach one of them, give it after --classroom."
        )
    if real[1:]:
        print(f"If students cannot join, try --classroom with one of: {', '.join(real[1:])}")
    return real[0]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="maxent-lab",
        description="Start MaxEnt Lab. Other flags, such as --server.port, go to Streamlit.",
        epilog="\n".join(f"maxent-lab {name:8} {does}" for name, does in SUBCOMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--classroom",
        nargs="?",
        const="",
        metavar="ADDRESS",
        help="serve the room's network, and show the address to join (or the one given)",
    )
    parser.add_argument(
        "--lessons", type=Path, metavar="DIR", help="also serve the lesson files in this folder"
    )
    return parser


def main(arguments: list[str]) -> None:
    parser = _parser()
    options, flags = parser.parse_known_args(arguments)
    if options.lessons:
        _serve_lessons(options.lessons)
    if options.classroom is not None:
        room = os.environ[ROOM_VARIABLE] = options.classroom or _room_address(parser)
        print("Classroom mode: students join at the URL below, which the Home page shows too.")
        flags = ["--server.address=0.0.0.0", f"--browser.serverAddress={room}", *flags]
    elif re.search(r"--server\.headless[ =]true", " ".join(flags), re.IGNORECASE):
        os.environ[REPLICA_VARIABLE] = "yes"
    cli.main(["run", str(APP), *flags], prog_name="maxent-lab")


def _serve_lessons(folder: Path) -> None:
    # Imported late, so that a plain start does not wait for the solvers.
    from ..lessons.course import built_in
    from ..lessons.shelf import FOLDER_VARIABLE, lesson_files, served

    if not lesson_files(folder):
        print(f"There is no lesson file (.md) in {folder} yet.")
    os.environ[FOLDER_VARIABLE] = str(folder.resolve())
    for name, lesson in served(built_in()).lessons.items():
        print(f"  /lessons?lesson={quote(name):24} {lesson.title}", flush=True)
