"""Where tasks run and where their files go."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Patience:
    """How long a task may take, and how often it is tried."""

    task_s: float = 120.0  # the watchdog's limit; Lambda's own is looser
    topic_s: float = 200.0  # silence after the topic's last send, after which what is still out counts as lost
    attempts: int = 4
    throttled_attempts: int = 10
    waking_attempts: int = 45  # about ten minutes, for a function that was idle for weeks to come back
    backoff_s: float = 0.25  # doubles with each attempt


@dataclass(frozen=True)
class Settings:
    home: Path
    bucket: str | None = None
    backend: Literal["local", "lambda"] = "local"
    workers: int | None = None  # local processes, or tasks active on Lambda; None for the usual number
    stack: str = "qbiq"
    patience: Patience = Patience()
    keep_warm: bool = False  # idle local workers outlast the session, for the next one in this process
