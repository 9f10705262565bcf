"""Jobs for the pool's tests, which its workers import."""

import os
import time
from pathlib import Path

from maxent_core.errors import AmbiguousError
from maxent_core.progress import report


def process_id() -> int:
    return os.getpid()


def endless() -> int:
    while True:
        report("Testing", 0.5)
        time.sleep(0.01)


def dies(note: str, times: int) -> str:
    with Path(note).open("a") as deaths:
        deaths.write("x")
    if len(Path(note).read_text()) <= times:
        os._exit(3)
    return "lived"


def fails(how: str) -> int:
    if how == "ambiguous":
        raise AmbiguousError("Which?", "decimal", [".", ","])
    return len(bytearray(2**62)) if how == "memory" else 1 // 0
