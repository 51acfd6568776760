"""The settings that come from the environment. Light enough to import before Dagster."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from qbiq_dagster.compute.settings import Settings
from qbiq_dagster.model.errors import InputError

ALTERNATIVES = 50


def read_settings(**given: Any) -> Settings:
    """The environment's settings, except for those given that are not None."""
    backend: Any = os.environ.get("QBIQ_BACKEND") or Settings.backend
    settings = Settings(
        home=Path(os.environ.get("QBIQ_HOME") or "~/.qbiq").expanduser().absolute(),
        bucket=os.environ.get("QBIQ_BUCKET", "").removeprefix("s3://").rstrip("/") or None,
        backend=backend,
        stack=os.environ.get("QBIQ_STACK") or Settings.stack,
    )
    settings = replace(settings, **{name: value for name, value in given.items() if value is not None})
    if settings.backend not in ("local", "lambda"):
        raise InputError(f"QBIQ_BACKEND is {backend!r}. It must be local or lambda.")
    if "/" in (settings.bucket or ""):
        raise InputError(f"QBIQ_BUCKET is {settings.bucket!r}. It must be a bucket's name alone, with no folder.")
    return settings


def instance_folder(home: Path) -> Path:
    return Path(os.environ.get("DAGSTER_HOME") or home / "dagster").expanduser().absolute()


def usual_alternatives() -> int:
    """For a run that names no number, as an upload's cannot."""
    given = os.environ.get("QBIQ_ALTERNATIVES") or str(ALTERNATIVES)
    if not given.isdecimal():
        raise InputError(f"QBIQ_ALTERNATIVES is {given!r}. It must be a whole number.")
    return int(given)
