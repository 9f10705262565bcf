"""The `maxent-lab` command. In a wheel this runs before `pages` can be imported."""

import argparse
import ipaddress
import os
from pathlib import Path

import ifaddr
from streamlit.web import cli

APP = Path(__file__).parents[2] / "app.py"
ROOM_VARIABLE = "MAXENT_LAB_ROOM"


def room_addresses() -> list[str]:
    """This machine's IPv4 addresses, likeliest first. Read from its adapters; nothing is sent."""
    found = [
        (adapter.nice_name.lower().startswith(("docker", "br-", "veth", "vir", "tun")), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not ipaddress.ip_address(ip.ip).is_loopback
        and not ipaddress.ip_address(ip.ip).is_link_local
    ]
    return [address for _, address in sorted(found, key=lambda pair: pair[0])]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="maxent-lab",
        description="Start MaxEnt Lab. Other flags, such as --server.port, go to Streamlit.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--classroom",
        nargs="?",
        const="",
        metavar="ADDRESS",
        help="serve the room's network, and show the address to join (or the one given)",
    )
    options, flags = parser.parse_known_args()
    if options.classroom is not None:
        addresses = [options.classroom] if options.classroom else room_addresses()
        if not addresses:
            parser.error("this machine is on no network. Join the room's network first.")
        os.environ[ROOM_VARIABLE] = addresses[0]
        print("Classroom mode: students join at the URL below, which the Home page shows too.")
        if addresses[1:]:
            print(
                f"If they cannot reach it, try --classroom with one of: {', '.join(addresses[1:])}"
            )
        flags = ["--server.address=0.0.0.0", f"--browser.serverAddress={addresses[0]}", *flags]
    cli.main(["run", str(APP), *flags], prog_name="maxent-lab")


if __name__ == "__main__":
    main()
