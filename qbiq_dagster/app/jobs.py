"""The app's jobs, and those of the inbox: what state each is in, and where its layouts are."""

import json
import shutil
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from qbiq_dagster.app.shelf import Missing, Shelf, Shelved, new_id, replacing
from qbiq_dagster.defs.links import INBOX_JOB
from qbiq_dagster.defs.uploads.outbox import ERROR
from qbiq_dagster.jobs.finished import FinishedJob
from qbiq_dagster.jobs.record import write_record
from qbiq_dagster.writers.deliver import RECORD, SUMMARY
from qbiq_dagster.writers.leasing.summary import folder_of

State = Literal["waiting", "running", "done", "stopped", "failed"]
LEASING = ("compare", "stack", "split")
RESULTS, EARLY = "results", "early"  # a job's folders: all that it delivers, and the layouts that it has so far


class Step(BaseModel):
    id: str = Field(default_factory=new_id)
    words: str = ""  # what was asked


class Job(Shelved):
    kind: Literal["plan", "edit", "inbox", "compare", "stack", "split", "member"]
    title: str
    state: State = "waiting"
    project: str | None = None
    inputs: str | None = None  # a digest of the project as it was planned
    run: str | None = None  # Dagster's
    problem: str | None = None
    # An edit has a record for each step, of which the first is the layout that it began from.
    source: str | None = None  # the job that this layout is from
    number: int = 1  # its rank there
    steps: list[Step] = Field(default_factory=list)
    at: int = 0

    @property
    def is_active(self) -> bool:
        return self.state in ("waiting", "running")


class Jobs(Shelf[Job]):
    def __init__(self, root: Path, delivered: Path) -> None:
        super().__init__(root, Job)
        self._delivered = delivered

    def find(self, id: str) -> Job:
        """One of the app's own, a member of one, or one of the inbox."""
        if not id.startswith(INBOX_JOB):
            job = self.get(id.partition("-")[0])
            if found := next((each for each in (job, *self.members(job)) if each.id == id), None):
                return found
            raise Missing("The job has no such floor or suite.")
        if found := next((_from_inbox(each) for each in self._inbox_folders() if INBOX_JOB + each.name == id), None):
            return found
        raise Missing("There is no such job among the inbox's results.")

    def members(self, job: Job) -> list[Job]:
        """The floors or suites of a finished comparison, stack or split. Each is a job of its own."""
        if job.kind not in LEASING or not (summary := self.results(job) / SUMMARY).exists():
            return []
        return [
            job.model_copy(
                update={
                    "id": f"{job.id}-{number}",
                    "kind": "member",
                    "title": each["name"],
                    "problem": each.get("error"),
                }
            )
            for number, each in enumerate(json.loads(summary.read_bytes())["plans"], 1)
        ]

    def from_inbox(self) -> list[Job]:
        return sorted(filter(None, map(_from_inbox, self._inbox_folders())), key=lambda job: -job.created)

    def _inbox_folders(self) -> list[Path]:
        return list(self._delivered.glob("*/"))

    def results(self, job: Job) -> Path:
        """The folder that it delivers to."""
        if job.kind == "inbox":
            return self._delivered / job.id.removeprefix(INBOX_JOB)
        whole, _, number = job.id.partition("-")
        return self.folder(whole) / RESULTS / (folder_of(int(number) - 1) if number else "")

    def records(self, job: Job) -> list[Path]:
        """The folders that hold a record of its layouts, the current one first."""
        if job.kind == "edit":
            folders = [self.folder(job.id) / step.id for step in (job.steps[job.at], *job.steps)]
        else:
            folders = [self.results(job), *([self.folder(job.id) / EARLY] if job.kind == "plan" else [])]
        return [folder for folder in folders if (folder / RECORD).exists()]

    def keep_layouts(self, job: Job, name: str, layouts: FinishedJob) -> None:
        """With no documents, which are made when they are asked for."""
        with replacing(self.folder(job.id) / name / RECORD) as draft:
            write_record(draft, layouts.results, layouts.units, {})

    def drop_layouts(self, job: Job, name: str) -> None:
        shutil.rmtree(self.folder(job.id) / name, ignore_errors=True)


def _from_inbox(folder: Path) -> Job | None:
    for name in (ERROR, SUMMARY):
        with suppress(OSError, ValueError, KeyError, TypeError):  # absent, or not ours
            written = (folder / name).stat().st_mtime
            source, problem, run = _said(folder / name, written)
            return Job(
                id=INBOX_JOB + folder.name,
                kind="inbox",
                title=(source.get("upload") or {}).get("name", folder.name),
                state="failed" if problem else "done",
                created=written,
                changed=written,
                problem=problem,
                run=run,
            )
    return None


@lru_cache(maxsize=1024)
def _said(path: Path, _written: float) -> tuple[dict[str, Any], str | None, str | None]:
    said = json.loads(path.read_bytes())
    return dict(said["source"]), said.get("error"), said.get("run_id")
