"""Many tasks at once, each of which mostly waits for a worker."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from maxent_core.progress import report

T = TypeVar("T")


def in_threads(doing: str, tasks: Sequence[Callable[[], T]], at_once: int) -> Iterator[T]:
    """Their results in order, with progress. A fault or a cancel drops those not yet begun."""
    threads = ThreadPoolExecutor(at_once)
    try:
        for count, result in enumerate(threads.map(lambda task: task(), tasks), 1):
            report(doing, count / len(tasks))
            yield result
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
