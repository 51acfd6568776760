"""Runs tasks in a child process, so that one which hangs or crashes can be ended and the next still served.

The local pool is made of these, and each Lambda handler keeps one. The pools of `multiprocessing` and
`concurrent.futures` will not do: they need /dev/shm, which Lambda lacks, and cannot stop one task.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from threading import Event, Lock, Timer

from qbiq_dagster.compute.messages import JobFolders, Outcome, Task

WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "PYTHONHASHSEED": "0",  # sets of strings then have one order in every worker
}


class WatchedWorker:
    """Takes one task at a time. `close` may be called from any thread."""

    def __init__(self, stages: Sequence[str]) -> None:
        self._stages = stages
        self._lock = Lock()
        self._closed = False
        self._process = self._start()

    def run(self, task: Task, places: JobFolders, limit_s: float) -> Outcome:
        started = time.monotonic()
        with self._lock:
            if self._closed:
                return Outcome(fault="killed", error="the run was stopped")
            if self._process.poll() is not None:
                self._end(self._process)
                self._process = self._start()
            process = self._process
        order = json.dumps({"task": task, "places": vars(places), "limit_s": limit_s})
        return replace(self._exchange(process, order, limit_s), seconds=time.monotonic() - started)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._end(self._process)

    def _start(self) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "qbiq_dagster.compute.worker", *self._stages],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | WORKER_ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C then reaches the parent alone, which ends its workers
        )

    @staticmethod
    def _exchange(process: "subprocess.Popen[str]", order: str, limit_s: float) -> Outcome:
        assert process.stdin and process.stdout
        overran = Event()

        def bite() -> None:
            overran.set()
            process.kill()

        timer = Timer(limit_s, bite)
        timer.daemon = True
        timer.start()
        answer = ""
        with suppress(OSError, ValueError):  # the worker died, or was closed, before it read the order
            print(order, file=process.stdin, flush=True)
            answer = process.stdout.readline()
        timer.cancel()
        timer.join()
        if answer.endswith("\n") and not overran.is_set():
            return Outcome(**json.loads(answer))
        status = process.wait()
        if overran.is_set():
            return Outcome(fault="timeout", error=f"the task was stopped after {limit_s:g} s")
        if status < 0:
            return Outcome(fault="killed", error=f"its worker was killed by signal {-status}, as when memory runs out")
        return Outcome(fault="killed", error=f"its worker ended with status {status}")

    @staticmethod
    def _end(process: "subprocess.Popen[str]") -> None:
        process.kill()
        with suppress(BrokenPipeError), process:  # closes the pipes, and waits
            pass
