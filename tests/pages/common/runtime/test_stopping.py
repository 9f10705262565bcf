import asyncio
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import numpy as np
import psutil
import pytest
from websockets import ConnectionClosed

from benchmarks.drawings import drawing_for
from benchmarks.student import seated
from tests.browser.server import Server

PATIENCE_SECONDS = 120  # Only a failure waits so long.


async def ask_for_long_jobs(port):
    async with seated(port, []) as student:
        await student.visit("tours")
        for seed in count():  # However fast one is, the server has another until it stops.
            await student.draw(drawing_for("tours", 1000, np.random.default_rng(seed)))


def state_of(process):
    with suppress(psutil.NoSuchProcess):
        return process.status()
    return psutil.STATUS_ZOMBIE


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no Ctrl+C for one process")
def test_ctrl_c_during_a_long_job_leaves_no_process_and_no_traceback(capfd):
    with ThreadPoolExecutor(1) as thread, Server() as server:
        visit = thread.submit(asyncio.run, ask_for_long_jobs(server.port))
        # A second worker is started once the first has a slow job.
        while len(workers := psutil.Process(server.process.pid).children()) < 2:
            assert not visit.done()
            time.sleep(0.05)
        # A terminal sends Ctrl+C to the server's whole group.
        assert os.getpgid(server.process.pid) not in {os.getpgid(w.pid) for w in workers}
        server.process.send_signal(signal.SIGINT)
        server.process.wait(PATIENCE_SECONDS)
        assert isinstance(visit.exception(), ConnectionClosed)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while any(state_of(worker) != psutil.STATUS_ZOMBIE for worker in workers):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert "Traceback" not in capfd.readouterr().err
