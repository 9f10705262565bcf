import os
import sys
import tomllib
from types import SimpleNamespace

import pytest

from pages import command
from pages.command import serve
from pages.common.runtime import hosting, startup
from pages.common.widgets import share


def adapter(name, *addresses):
    return SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip) for ip in addresses])


@pytest.fixture
def launch(monkeypatch):
    """Runs the command as far as Streamlit, on a machine with the given adapters."""

    def launch(*arguments, adapters=()):
        calls = []
        monkeypatch.setattr(os, "environ", {})
        monkeypatch.setattr(serve.ifaddr, "get_adapters", lambda: adapters)
        monkeypatch.setattr(serve.cli, "main", lambda words, **_: calls.append(words))
        monkeypatch.setattr(sys, "argv", ["maxent-lab", *arguments])
        command.main()
        return calls[0]

    return launch


def test_flags_go_to_streamlit_and_the_default_is_private(launch):
    assert launch("--server.port", "9000") == ["run", str(serve.APP), "--server.port", "9000"]
    config = tomllib.loads((serve.APP.parent / ".streamlit/config.toml").read_text())
    assert (config["server"]["address"], config["browser"]["gatherUsageStats"]) == (
        "127.0.0.1",
        False,
    )


def test_classroom_serves_the_room_under_its_real_address(launch):
    adapters = [
        adapter("lo", "127.0.0.1", ("::1", 0, 0)),
        adapter("docker0", "198.51.100.1"),
        adapter("wlan0", "192.0.2.17"),
    ]
    flags = launch("--classroom", adapters=adapters)[2:]
    assert flags == ["--server.address=0.0.0.0", "--browser.serverAddress=192.0.2.17"]
    assert os.environ[hosting.ROOM_VARIABLE] == "192.0.2.17"


def test_classroom_without_a_network_says_so(launch, capsys):
    with pytest.raises(SystemExit):
        launch("--classroom", adapters=[adapter("lo", "127.0.0.1")])
    assert "no network" in capsys.readouterr().err


VIRTUAL = [
    "Hyper-V Virtual Ethernet Adapter #2",
    "VMware Virtual Ethernet Adapter for VMnet8",
    "VirtualBox Host-Only Ethernet Adapter",
    "TAP-Windows Adapter V9",
    "Tailscale Tunnel",
    *("utun3", "bridge100", "vmnet8", "vboxnet0", "virbr0", "wg0", "tailscale0", "lxdbr0"),
]
REAL = [
    "Intel(R) Wi-Fi 6 AX201 160MHz",
    "Realtek PCIe GbE Family Controller",
    "Microsoft Hyper-V Network Adapter",  # a guest's own
    *("en0", "eth0", "wlp2s0", "enp3s0"),
]


@pytest.mark.parametrize("real", REAL)
def test_classroom_never_advertises_a_virtual_adapter(launch, capsys, real):
    adapters = [adapter(name, "198.51.100.1") for name in VIRTUAL]
    flags = launch("--classroom", adapters=[*adapters, adapter(real, "192.0.2.17")])
    assert flags[-1] == "--browser.serverAddress=192.0.2.17"
    assert "198.51.100.1" not in capsys.readouterr().out

    with pytest.raises(SystemExit):
        launch("--classroom", adapters=adapters)
    assert "only virtual adapters (198.51.100.1" in capsys.readouterr().err
    assert launch("--classroom", "198.51.100.1")[-1].endswith("198.51.100.1")


@pytest.mark.parametrize(
    ("command", "address", "chosen", "restricted"),
    [
        ("", "127.0.0.1", [], True),
        ("--server.port 9000", "localhost", [], True),
        ("", "127.0.0.1", ["lab.example"], False),
        ("--classroom 192.0.2.17", "0.0.0.0", [], False),
        ("--server.headless true --server.port 8502", "127.0.0.1", [], False),
    ],
)
def test_hosts_are_restricted_on_loopback_but_not_for_a_room_or_a_proxy(
    launch, monkeypatch, command, address, chosen, restricted
):
    launch(*command.split())
    options = {"server.address": address, "server.allowedHosts": chosen}
    options["browser.serverAddress"] = "localhost"
    config = SimpleNamespace(get_option=options.get, set_option=options.__setitem__)
    monkeypatch.setattr(startup, "config", config)
    startup.restrict_hosts()
    local = ["*.localhost", "127.0.0.1", "::1", "localhost"]
    assert options["server.allowedHosts"] == (local if restricted else chosen)


@pytest.mark.parametrize(
    ("address", "site"),
    [
        ("http://localhost:8501", "http://192.0.2.17:8501"),
        ("http://localhost:8501/lab/paths", "http://192.0.2.17:8501/lab"),
        ("https://uni.example/maths/lab/lessons", "https://uni.example/maths/lab"),
        ("https://uni.example/maths/lab/", "https://uni.example/maths/lab"),
        ("https://uni.example/tours", "https://uni.example"),
    ],
)
def test_links_have_the_rooms_address_and_a_proxys_prefix(monkeypatch, address, site):
    monkeypatch.setenv(hosting.ROOM_VARIABLE, "192.0.2.17")
    monkeypatch.setattr(share.st, "context", SimpleNamespace(url=address))
    assert share.site() == site
