"""The local back end: one pool of worker processes for all three stages. Quick to import."""

import atexit
import os
from contextlib import suppress
from threading import Event

from qbiq_dagster.compute.messages import STAGES, JobFolders, Reply, Request
from qbiq_dagster.compute.watchdog import WatchedWorker
from qbiq_dagster.model.errors import InputError

USUAL_WORKERS = 8  # a container may see far more cores than it has the memory to use
MOST_WORKERS = 64

_spare: list[WatchedWorker] = []  # started early or kept warm, for the next pool
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_spare.clear)  # two processes cannot share a worker


def prestart(workers: int | None, all_but: int = 0) -> None:
    """Start the next pool's workers now, so that they import the engine while the caller does something else."""
    _spare.extend(WatchedWorker(STAGES) for _ in range(_count(workers) - all_but - len(_spare)))


@atexit.register
def _close_spare() -> None:
    while _spare:
        _spare.pop().close()


def _count(workers: int | None) -> int:
    if workers is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, USUAL_WORKERS)
    if not 1 <= workers <= MOST_WORKERS:
        raise InputError(f"The number of local workers must be from 1 to {MOST_WORKERS}, not {workers}.")
    return workers


def _take(workers: list[WatchedWorker]) -> WatchedWorker | None:
    """Safe while another thread takes from the same list."""
    with suppress(IndexError):
        return workers.pop()
    return None


class LocalPool:
    """Each transmitter lends its task to a free worker and waits, so no reply needs a queue."""

    def __init__(self, workers: int | None, places: JobFolders, keep_warm: bool = False) -> None:
        self.limit = self.transmitters = _count(workers)
        self._places, self._keep_warm, self._closed = places, keep_warm, Event()
        self._workers = [_take(_spare) or WatchedWorker(STAGES) for _ in range(self.limit)]
        self._free = self._workers.copy()

    def send(self, request: Request) -> Reply:
        worker = self._free.pop()
        try:
            return Reply.to(request, worker.run(request.task, self._places, request.limit_s))
        finally:
            self._free.append(worker)

    def receive(self) -> list[Reply]:
        self._closed.wait()
        return []

    def close(self) -> None:
        self._closed.set()
        while self._keep_warm and (idle := _take(self._free)):
            self._workers.remove(idle)
            _spare.append(idle)
        for worker in self._workers:
            worker.close()
