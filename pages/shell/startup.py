"""What the server does once, before its first visitor."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from threadpoolctl import threadpool_limits


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # The matrices are small: BLAS threads would only take the cores from other visitors.
    threadpool_limits(1)
    # Spares every later collection a walk through the imported modules.
    gc.freeze()
    yield
