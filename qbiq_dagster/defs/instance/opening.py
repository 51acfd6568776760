"""The Dagster instance that `qbiq plan` and `qbiq ui` share, so that they have one history."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import dagster as dg
import yaml
from filelock import FileLock

from qbiq_dagster.defs.environment import instance_folder
from qbiq_dagster.defs.partitions import PLANS

LOCATION = "qbiq_dagster.definitions"
DEFAULTS = Path(__file__).parent.with_name("dagster.yaml")
_QUEUE_SECTIONS = {"concurrency", "run_queue", "run_coordinator"}  # Dagster refuses some mixtures of these
_STORAGE_SECTIONS = {"storage", "run_storage", "event_log_storage", "schedule_storage"}


def instance_settings(folder: Path) -> dict[str, Any]:
    """The folder's own dagster.yaml, over ours. They name the storage, so they hold in any other folder too."""
    own = folder / "dagster.yaml"
    stated = (yaml.safe_load(own.read_bytes()) if own.exists() else None) or {}
    defaults = yaml.safe_load(DEFAULTS.read_bytes()) | {"storage": {"sqlite": {"base_dir": str(folder)}}}
    replaced = {name for group in (_QUEUE_SECTIONS, _STORAGE_SECTIONS) if group & set(stated) for name in group}
    return {name: section for name, section in defaults.items() if name not in replaced} | stated


def open_instance(home: Path, plans: Sequence[str] = ()) -> dg.DagsterInstance:
    """The instance, with these plans among its partitions. No dagster.yaml is written or changed."""
    folder = instance_folder(home)
    folder.mkdir(parents=True, exist_ok=True)
    settings = instance_settings(folder)
    # Neither making the databases nor adding a partition is safe from two processes at once.
    with FileLock(folder / "qbiq.lock"):
        if "sqlite" in settings.get("storage", ()) and not (folder / "history").exists():
            _make_databases(folder)
        instance = dg.DagsterInstance.local_temp(str(folder), overrides=settings)
        instance.add_dynamic_partitions(str(PLANS.name), plans)
    return instance


def _make_databases(folder: Path) -> None:
    """Aside, then moved into place: Dagster cannot open a database whose making was interrupted."""
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as draft:
        Path(draft, "dagster.yaml").touch()  # or Dagster warns that there is none
        with dg.DagsterInstance.local_temp(draft):
            pass
        for name in ("schedules", "history"):
            if not (folder / name).exists():
                Path(draft, name).rename(folder / name)
