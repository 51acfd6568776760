"""Where tasks run and where their files go."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from qbiq_dagster.model.errors import InputError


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
class ComputeSettings:
    home: Path
    bucket: str | None = None
    backend: Literal["local", "lambda"] = "local"
    workers: int | None = None  # local processes, or tasks active on Lambda; None for the usual number
    stack: str = "qbiq"
    patience: Patience = Patience()
    keep_warm: bool = False  # idle local workers outlast the session, for the next one in this process


def read_settings(**given: Any) -> ComputeSettings:
    """The environment's settings, except for those given that are not None."""
    backend: Any = os.environ.get("QBIQ_BACKEND") or ComputeSettings.backend
    settings = ComputeSettings(
        home=Path(os.environ.get("QBIQ_HOME") or "~/.qbiq").expanduser().absolute(),
        bucket=os.environ.get("QBIQ_BUCKET", "").removeprefix("s3://").rstrip("/") or None,
        backend=backend,
        stack=os.environ.get("QBIQ_STACK") or ComputeSettings.stack,
    )
    settings = replace(settings, **{name: value for name, value in given.items() if value is not None})
    if settings.backend not in ("local", "lambda"):
        raise InputError(f"QBIQ_BACKEND is {backend!r}. It must be local or lambda.")
    if "/" in (settings.bucket or ""):
        raise InputError(f"QBIQ_BUCKET is {settings.bucket!r}. It must be a bucket's name alone, with no folder.")
    return settings
