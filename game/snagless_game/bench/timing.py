"""Clocks for the benchmarks."""

from collections.abc import Callable
from math import inf
from time import perf_counter

Work = Callable[[], object]


def best_seconds(*works: Work, patience: float = 0.15, batch: int = 1) -> list[float]:
    """The least time that each work takes. They take turns, so that a ratio of two is fair.

    Work that varies from call to call is timed in batches, and the best batch's mean is given.
    """
    best, deadline = [inf] * len(works), perf_counter() + patience
    while perf_counter() < deadline or inf in best:
        for index, work in enumerate(works):
            started = perf_counter()
            results = [work() for _ in range(batch)]
            best[index] = min(best[index], (perf_counter() - started) / batch)
            del results  # freeing is left out of the time
    return best
