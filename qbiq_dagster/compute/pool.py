"""The local back end: one pool of worker processes for all three stages. Quick to import."""

import atexit
import os
from queue import SimpleQueue
from threading import Event

from qbiq_dagster.compute.messages import STAGES, Places, Reply, Request
from qbiq_dagster.compute.watchdog import WatchedWorker
from qbiq_dagster.model.errors import InputError

USUAL_WORKERS = 8  # a container may see far more cores than it has the memory to use
MOST_WORKERS = 64

_prestarted: list[WatchedWorker] = []


def prestart(workers: int | None, all_but: int = 0) -> None:
    """Start the next pool's workers now, so that they import the engine while the caller imports Dagster."""
    _prestarted.extend(WatchedWorker(STAGES) for _ in range(_count(workers) - all_but - len(_prestarted)))


@atexit.register
def _close_unused() -> None:
    while _prestarted:
        _prestarted.pop().close()


def _count(workers: int | None) -> int:
    if workers is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, USUAL_WORKERS)
    if not 1 <= workers <= MOST_WORKERS:
        raise InputError(f"The number of local workers must be from 1 to {MOST_WORKERS}, not {workers}.")
    return workers


class LocalPool:
    """Each transmitter lends its task to a free worker and waits, so no reply needs a queue."""

    def __init__(self, workers: int | None, places: Places) -> None:
        self.limit = self.transmitters = _count(workers)
        self._places = places
        self._closed = Event()
        self._workers = [_prestarted.pop() if _prestarted else WatchedWorker(STAGES) for _ in range(self.limit)]
        self._free: SimpleQueue[WatchedWorker] = SimpleQueue()
        for worker in self._workers:
            self._free.put(worker)

    def send(self, request: Request) -> Reply:
        worker = self._free.get()
        try:
            return Reply.to(request, worker.run(request.task, self._places, request.limit_s))
        finally:
            self._free.put(worker)

    def receive(self) -> list[Reply]:
        self._closed.wait()
        return []

    def close(self) -> None:
        self._closed.set()
        for worker in self._workers:
            worker.close()
