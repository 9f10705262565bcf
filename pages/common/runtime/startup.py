"""What the server does once, before its first visitor."""

import gc
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import config, net_util

from . import assets, dragging
from .hosting import LOOPBACK, REPLICA_VARIABLE, ROOM_VARIABLE
from .pool import LANES
from .process import allow_a_halls_sockets
from .solving import POOL

ROUTES = [*assets.ROUTES, *dragging.ROUTES]


def restrict_hosts() -> None:
    """On loopback, answer only to this machine's own names, unless others have been chosen.

    Otherwise a web page could reach the app by pointing a name of its own at 127.0.0.1.
    """
    address = config.get_option("server.address") or ""
    on_loopback = address in LOOPBACK or address.startswith("127.")
    if not on_loopback or config.get_option("server.allowedHosts"):
        return
    if os.environ.get(REPLICA_VARIABLE):  # Its proxy passes on a name that is not known here.
        print("Any host name is accepted. Give the site's own with --server.allowedHosts.")
        return
    names = {*LOOPBACK, "*.localhost", address, config.get_option("browser.serverAddress")}
    config.set_option("server.allowedHosts", sorted(names))


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Streamlit would ask an outside service for our address when a foreign page tries to connect.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    restrict_hosts()
    allow_a_halls_sockets()
    POOL.serve(LANES[0].workers if os.environ.get(ROOM_VARIABLE) else 1)
    # Spares every later collection a walk through the imported modules.
    gc.freeze()
    yield
