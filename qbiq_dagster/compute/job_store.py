"""The jobs in a store: their inputs, their records of tasks, and which of them a live run is using."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from qbiq_dagster.compute.errors import ComputeError, StaleError
from qbiq_dagster.compute.manifests import Job
from qbiq_dagster.compute.objects import load, output_key, record_key, save, search_key
from qbiq_dagster.compute.store import Store
from qbiq_dagster.compute.versions import code_version, fingerprint, model_version
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.model.alternative import Contender

ABANDONED_AFTER_S = 6 * 3600  # a run that was killed never lets go


@contextmanager
def explaining_storage() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{Path(error.filename).parent}: {error.strerror}." if error.filename else error
        raise ComputeError(f"Cannot keep the job's working files. {cause}") from error


class StoredJob:
    """One job's files, each read once."""

    def __init__(self, store: Store, job: Job, search: Search) -> None:
        self.store, self.job, self.search = store, job, search
        self.record_key = record_key(job.folder)
        self._alternatives: dict[int, Contender] = {}

    @explaining_storage()
    def alternative(self, scheme: int) -> Contender:
        if scheme not in self._alternatives:
            self._alternatives[scheme] = load(self.store, output_key(self.job.folder, "optimise", scheme))
        return self._alternatives[scheme]


class JobStore:
    """A job that is added or opened is held until `release`, so that another run's tidying leaves it alone."""

    def __init__(self, store: Store, backend: str) -> None:
        self.store, self._backend = store, backend
        self._held: dict[Job, StoredJob] = {}
        self._hold = f"held/{uuid4().hex}"

    @explaining_storage()
    def add(self, plan: str, search: Search) -> Job:
        code, model, backend = code_version(), model_version(), self._backend
        job = Job(plan=plan, id=fingerprint(search, code, model, backend), code=code, model=model, backend=backend)
        self._take(job, search)
        save(self.store, search_key(job.folder), search)
        return job

    @explaining_storage()
    def open(self, job: Job) -> StoredJob:
        if (job.code, job.model) != (code_version(), model_version()):
            raise StaleError(f"{job.plan} was planned by another release. Plan it again from the start.")
        if job.backend != self._backend:
            raise StaleError(
                f"{job.plan} was begun on the {job.backend} back end. Use that, or plan it from the start."
            )
        return self._held.get(job) or self._take(job, load(self.store, search_key(job.folder)))

    def release(self) -> None:
        while self._held:
            with suppress(OSError):  # a hold lapses by itself
                self.store.remove(f"{self._held.popitem()[0].folder}/{self._hold}")

    def superseded_by(self, job: Job) -> list[str]:
        """The folders of the plan's other jobs that no other run holds."""
        found, held = set(), {job.folder}
        for key, written in self.store.list(job.plan).items():
            found.add(folder := "/".join(key.split("/")[:2]))
            is_anothers_hold = key.startswith(f"{folder}/held/") and not key.endswith(self._hold)
            if is_anothers_hold and time.time() - written < ABANDONED_AFTER_S:
                held.add(folder)
        return sorted(found - held)

    def _take(self, job: Job, search: Search) -> StoredJob:
        self.store.put(f"{job.folder}/{self._hold}", b"")
        return self._held.setdefault(job, StoredJob(self.store, job, search))
