"""Reports a stage's progress: in Dagster's log, and to the terminal under `qbiq plan`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import dagster as dg

from qbiq_dagster.engine.search import Progress

LOG_EVERY_S = 2.0  # each line is a write to Dagster's database

Watcher = Callable[[Progress], None]


@contextmanager
def reporting(log: dg.DagsterLogManager, watcher: Watcher | None) -> Iterator[Watcher]:
    """Pass all of a stage's progress to the watcher, and to the log now and then and at its end."""
    unlogged: Progress | None = None
    logged_at = time.monotonic()

    def flush() -> None:
        nonlocal unlogged, logged_at
        if now := unlogged:
            log.info(f"{now.stage}: {now.done} done, {now.running} running, {now.failed} failed, of {now.total} tasks")
        unlogged, logged_at = None, time.monotonic()

    def report(progress: Progress) -> None:
        nonlocal unlogged
        unlogged = progress
        if watcher:
            watcher(progress)
        if time.monotonic() - logged_at > LOG_EVERY_S:
            flush()

    yield report
    flush()
