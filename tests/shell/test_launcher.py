import os
import sys
import tomllib
from types import SimpleNamespace

import pytest

from pages.shell import launcher


def adapter(name, *addresses):
    return SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip) for ip in addresses])


@pytest.fixture
def launch(monkeypatch):
    """Runs the command as far as Streamlit, on a machine with the given adapters."""

    def launch(*arguments, adapters=()):
        calls = []
        monkeypatch.setattr(os, "environ", {})
        monkeypatch.setattr(launcher.ifaddr, "get_adapters", lambda: adapters)
        monkeypatch.setattr(launcher.cli, "main", lambda words, **_: calls.append(words))
        monkeypatch.setattr(sys, "argv", ["maxent-lab", *arguments])
        launcher.main()
        return calls[0]

    return launch


def test_flags_go_to_streamlit_and_the_default_is_private(launch):
    assert launch("--server.port", "9000") == ["run", str(launcher.APP), "--server.port", "9000"]
    config = tomllib.loads((launcher.APP.parent / ".streamlit/config.toml").read_text())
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
    assert os.environ[launcher.ROOM_VARIABLE] == "192.0.2.17"


def test_classroom_without_a_network_says_so(launch, capsys):
    with pytest.raises(SystemExit):
        launch("--classroom", adapters=[adapter("lo", "127.0.0.1")])
    assert "no network" in capsys.readouterr().err
