"""Tells a run that was killed from one at work. Dagster's default launcher would show both as running for ever."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout

LONGEST_RUN_S = 3600.0  # for a run on another machine, whose lock we cannot see


def _lock_path(home: Path, run_id: str) -> Path:
    return home / "running" / f"{run_id}.lock"


@contextmanager
def showing_life(home: Path, run_id: str) -> Iterator[None]:
    """Hold a lock, which the system frees however the process ends."""
    path = _lock_path(home, run_id)
    with ExitStack() as stack:
        with suppress(OSError):  # a run's container may have no disk to write to
            stack.enter_context(FileLock(path))
            stack.callback(path.unlink, missing_ok=True)
        yield


def fail_if_dead(instance: dg.DagsterInstance, home: Path, record: dg.RunRecord) -> bool:
    """Mark an unfinished run as failed if its process has gone, so that it gives up its place in the queue."""
    run = record.dagster_run
    if run.status == dg.DagsterRunStatus.QUEUED:
        return False
    path = _lock_path(home, run.run_id)
    if path.exists():
        try:
            with FileLock(path, blocking=False):
                path.unlink(missing_ok=True)
        except Timeout:
            return False
    elif time.time() - (record.start_time or record.create_timestamp.timestamp()) < LONGEST_RUN_S:
        return False
    instance.report_run_failed(run, "The run's process was killed, or its machine stopped.")
    return True
