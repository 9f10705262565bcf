"""What every benchmark shares: a row of the table, and a fair way to time two rivals."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Row:
    """One job against one peer. Times are seconds; `agreement` says how the answers compare."""

    job: str
    peer: str
    our_time: float
    peer_time: float
    agreement: str
    reach: float | None = None

    def __str__(self) -> str:
        reach = f"{self.reach:g}×" if self.reach else "–"
        ratio = self.peer_time / self.our_time
        decimals = 0 if ratio >= 20 else 1 if ratio >= 1 else 2 if ratio >= 0.1 else 3
        cells = [self.job, self.peer, _time(self.our_time), _time(self.peer_time)]
        cells += [f"**{ratio:,.{decimals}f}×**", reach]
        return "| " + " | ".join([*cells, self.agreement]) + " |"


def timed(job: Callable[[], Any], budget: float = 1.0) -> tuple[float, Any]:
    """The median processor time of `job` over about `budget` seconds, and its answer.

    The first run warms caches and is dropped, unless it alone uses up the budget.
    """
    times: list[float] = []
    while sum(times) < budget and len(times) < 50:
        start = time.process_time()
        answer = job()
        times.append(time.process_time() - start)
    return statistics.median(times[1:] or times), answer


def _time(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"
