"""Proved MAP against toulbar2, on the UAI files in the folder that `UAI_FOLDER` names."""

import os
import signal
import time
from collections.abc import Iterator
from copy import copy
from pathlib import Path

import pytoulbar2

import maxent_core as mx

from .harness import Row, timed

SECONDS = 10


def rows() -> Iterator[Row]:
    """Reading is free on both sides. A file's evidence, if any, is beside it as NAME.uai.evid."""
    if folder := os.environ.get("UAI_FOLDER"):
        yield from map(_row, sorted(Path(folder).glob("*.uai")))
    else:
        print("Skipped: set UAI_FOLDER to a folder of .uai files.")


def _row(path: Path) -> Row:
    evidence = path.with_suffix(".uai.evid")
    model = mx.read_uai(path, evidence if evidence.exists() else None)
    our_time, found = timed(lambda: mx.exact_map(copy(model), SECONDS), 0.2)
    network = pytoulbar2.CFN(resolution=7)
    network.Read(str(path))  # It looks for the evidence by itself.
    began = time.thread_time()  # Its alarm makes the process's clock coarse.
    solution = network.Solve(timeLimit=SECONDS)
    peer_time = time.thread_time() - began
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    proved = solution is not None and solution[1] - network.GetDDualBound() < 1e-6
    value = model.score(dict(enumerate(solution[0]))) if solution else -float("inf")
    assert value <= found.upper_bound + 1e-4 and (not proved or found.value <= value + 1e-4)
    remarks = ["same value" if abs(found.value - value) < 1e-4 else "values differ"]
    remarks += ["ours is not proved"] * (not found.optimal)
    remarks += ["the peer's is not proved"] * (not proved)
    return Row(f"Proved MAP, {path.stem}", "toulbar2", our_time, peer_time, "; ".join(remarks))
