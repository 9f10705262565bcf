"""Jobs for the pool's tests, which its workers import."""

import os
import time
from pathlib import Path

from maxent_core.errors import AmbiguousError
from maxent_core.progress import report


def process_id(_salt: int) -> int:
    return os.getpid()


def busy_until(flag: str, name: str, reports: bool = True) -> str:
    """Notes each start in a file beside `flag`, and works until `flag` exists."""
    with Path(flag).with_name(name).open("a") as starts:
        print(os.getpid(), file=starts)
    while not Path(flag).exists():
        began = time.process_time()
        while time.process_time() < began + 0.01:
            pass
        if reports:
            report("Testing", 0.5)
    return name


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
