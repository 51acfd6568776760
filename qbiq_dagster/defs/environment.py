"""The settings that come from the environment. Light enough to import before Dagster."""

import os
from pathlib import Path

from qbiq_dagster.jobs.options import ALTERNATIVES
from qbiq_dagster.model.errors import InputError


def instance_folder(home: Path) -> Path:
    return Path(os.environ.get("DAGSTER_HOME") or home / "dagster").expanduser().absolute()


def usual_alternatives() -> int:
    """For a run that names no number, as an upload's cannot."""
    given = os.environ.get("QBIQ_ALTERNATIVES") or str(ALTERNATIVES)
    if not given.isdecimal():
        raise InputError(f"QBIQ_ALTERNATIVES is {given!r}. It must be a whole number.")
    return int(given)
