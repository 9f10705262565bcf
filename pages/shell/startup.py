"""What the server does once, before its first visitor."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import net_util

from .solving import POOL


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Streamlit would ask an outside service for our address when a foreign page tries to connect.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    POOL.warm()
    # Spares every later collection a walk through the imported modules.
    gc.freeze()
    yield
