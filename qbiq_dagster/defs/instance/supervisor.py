"""Keeps some Python programs running, and leaves none of them behind however this process ends."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from qbiq_dagster.compute.errors import ComputeError

GRACE_S = 5.0
MOST_RESTARTS = 3  # of one service in a minute
MOST_LOG_BYTES = 5_000_000
# Leads the services' process group. When its input closes, which happens however we end, it kills the whole group.
_WARDEN = """import os, signal, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sys.stdin.read()
os.killpg(0, signal.SIGKILL)"""
# Runs a package's command with this Python, whether or not it is on the PATH.
_COMMAND = """import sys
from importlib.metadata import entry_points
del sys.argv[0]
sys.exit(entry_points(group="console_scripts")[sys.argv[0]].load()())"""


class Supervisor:
    """Processes in one group, which also holds the runs and workers that they start."""

    def __init__(self, log: Path, environment: dict[str, str]) -> None:
        self._log = log
        self._environment = environment
        self._warden = subprocess.Popen([sys.executable, "-c", _WARDEN], stdin=subprocess.PIPE, process_group=0)
        self._running: dict[str, subprocess.Popen[bytes]] = {}
        self._commands: dict[str, tuple[list[str], dict[str, str] | None]] = {}
        self._deaths: list[tuple[str, float]] = []

    def start(self, name: str, command: list[str], environment: dict[str, str] | None = None) -> None:
        self._commands[name] = command, environment
        with self._log.open("ab") as log:
            self._running[name] = subprocess.Popen(
                [sys.executable, "-P", "-c", _COMMAND, *command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self._environment | (environment or {}),
                process_group=self._warden.pid,
            )

    def tend(self, until: Callable[[], bool], tell: Callable[[str], None], pause_s: float) -> None:
        """Start again any service that ends, until the condition holds."""
        while not until():
            time.sleep(pause_s)
            with suppress(FileNotFoundError):
                if self._log.stat().st_size > MOST_LOG_BYTES:
                    os.truncate(self._log, 0)
            for name in [name for name, process in self._running.items() if process.poll() is not None]:
                now = time.monotonic()
                self._deaths = [death for death in self._deaths if death[1] > now - 60] + [(name, now)]
                if sum(dead == name for dead, _ in self._deaths) > MOST_RESTARTS:
                    raise ComputeError(f"{name} keeps stopping. The cause is in {self._log}.")
                tell(f"{name} stopped. Starting it again.")
                self.start(name, *self._commands[name])

    def stop(self) -> None:
        try:
            # A run that gets this in time records its own end.
            os.killpg(self._warden.pid, signal.SIGTERM)
            deadline = time.monotonic() + GRACE_S
            with suppress(subprocess.TimeoutExpired):
                for process in self._running.values():
                    process.wait(max(deadline - time.monotonic(), 0))
        finally:
            self._warden.communicate()
            for process in self._running.values():
                process.wait()
