"""A plan's folder under results/: what has been published there, and publishing to it."""

import json
import re
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from qbiq_dagster.compute.store import Store
from qbiq_dagster.defs.records import PlanInputs, Upload
from qbiq_dagster.model.advice import with_key
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.writers.deliver import DOCUMENTS, LAYOUTS, SUMMARY

ERROR = "error.json"
_NUMBERED = re.compile(rf"({LAYOUTS}|{DOCUMENTS})/\d+\.\w+")  # the only files of which a later run may write fewer

Write = Callable[[Path], list[str]]


def source_of(plan: PlanInputs) -> dict[str, Any]:
    """What summary.json says of where its results came from."""
    source: dict[str, Any] = {"plan": plan.job.plan, "read_at": plan.read_at, "upload": None}
    return (
        source | {"in_place_of" if plan.floor_file else "upload": plan.upload.model_dump()} if plan.upload else source
    )


class Outbox:
    def __init__(self, results: Store, plan: str) -> None:
        self._results = results
        self._plan = plan
        self.url = f"{results.url}/{plan}"

    def answers(self, upload: Upload) -> bool:
        """Whether the latest word here, an error or else the results, is about this very upload."""
        source = self._source(ERROR) or self._source(SUMMARY)
        answered, now = source.get("upload") or source.get("in_place_of"), upload.model_dump(mode="json")
        # The sources of version 1 list no files passed over.
        return isinstance(answered, dict) and {"passed_over": now["passed_over"]} | answered == now

    def is_newer_than(self, plan: PlanInputs) -> bool:
        return bool(self._source(SUMMARY).get("read_at", 0) > plan.read_at)

    def publish(self, write: Write, guard: Callable[[], None]) -> list[str]:
        """Have `write` make the results, and give its notices. `guard` may raise, before anything is replaced."""
        if not self.url.startswith("s3://"):
            guard()
            self._results.remove(self._key(ERROR))
            return write(Path(self.url))
        with tempfile.TemporaryDirectory(prefix="qbiq-") as folder:
            notices = write(Path(folder))
            guard()
            self._upload(Path(folder))
        return notices

    def state_failure(self, upload: Upload, reason: Finding, run_id: str) -> None:
        error = {
            "format": 1,
            "error": with_key(reason),
            "code": reason.code,
            "setting": reason.setting,
            "guess": reason.guess,
            "failed_at": datetime.now(UTC).isoformat(timespec="seconds"),
            "run_id": run_id,
            "source": {"plan": self._plan, "upload": upload.model_dump()},
        }
        self._results.put(self._key(ERROR), json.dumps(error, indent=2, ensure_ascii=False).encode())

    def _upload(self, folder: Path) -> None:
        summary = (folder / SUMMARY).read_bytes()
        names = set(json.loads(summary)["files"]) - {SUMMARY}
        present = {key.removeprefix(self._key("")) for key in self._results.list(self._plan)}
        stale = [name for name in present - names if name == ERROR or _NUMBERED.fullmatch(name)]
        # S3 cannot swap a folder. With no summary.json in it, nobody takes a mix of old and new for a whole.
        self._results.remove(self._key(SUMMARY))
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(lambda name: self._results.put(self._key(name), (folder / name).read_bytes()), names))
            list(threads.map(lambda name: self._results.remove(self._key(name)), stale))
        self._results.put(self._key(SUMMARY), summary)

    def _source(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self._results.get(self._key(name)))["source"])
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):  # absent, or not ours
            return {}

    def _key(self, name: str) -> str:
        return f"{self._plan}/{name}"
