"""The Dagster instance that `qbiq plan` and `qbiq ui` share, so that they have one history."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import dagster as dg
import yaml
from filelock import FileLock

from qbiq_dagster.defs.connections import kept_connections
from qbiq_dagster.defs.environment import instance_folder
from qbiq_dagster.defs.partitions import PLANS

LOCATION = "qbiq_dagster.definitions"
DEFAULTS = Path(__file__).with_name("dagster.yaml")
_QUEUE_SECTIONS = {"concurrency", "run_queue", "run_coordinator"}  # Dagster refuses some mixtures of these
_STORAGE_SECTIONS = {"storage", "run_storage", "event_log_storage", "schedule_storage"}


def open_instance(home: Path, plans: Sequence[str] = ()) -> dg.DagsterInstance:
    """The instance, with these plans among its partitions. No dagster.yaml is written or changed."""
    folder = instance_folder(home)
    folder.mkdir(parents=True, exist_ok=True)
    own = folder / "dagster.yaml"
    stated = set(yaml.safe_load(own.read_bytes()) or ()) if own.exists() else set()
    if stated & _QUEUE_SECTIONS:
        stated |= _QUEUE_SECTIONS
    defaults = {name: section for name, section in yaml.safe_load(DEFAULTS.read_bytes()).items() if name not in stated}
    # Neither making the databases nor adding a partition is safe from two processes at once.
    with FileLock(folder / "qbiq.lock"):
        if not stated & _STORAGE_SECTIONS and not (folder / "history").exists():
            _make_databases(folder)
        instance = dg.DagsterInstance.local_temp(str(folder), overrides=defaults)
        instance.add_dynamic_partitions(str(PLANS.name), plans)
    return instance


def _make_databases(folder: Path) -> None:
    """Aside, then moved into place: Dagster cannot open a database whose making was interrupted."""
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as draft:
        with kept_connections():
            Path(draft, "dagster.yaml").touch()  # or Dagster warns that there is none
            dg.DagsterInstance.local_temp(draft).dispose()
        for name in ("schedules", "history"):
            if not (folder / name).exists():
                Path(draft, name).rename(folder / name)
