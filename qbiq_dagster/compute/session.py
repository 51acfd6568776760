"""The search a stage at a time, so that a later run, with nothing but a stage's manifest, can do the next."""

import logging
from contextlib import ExitStack, closing
from functools import cached_property
from typing import Self

from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.fleet import Fleet
from qbiq_dagster.compute.job_store import JobStore, StoredJob, explaining_storage
from qbiq_dagster.compute.manifests import Job, Manifest, Preview, Usage
from qbiq_dagster.compute.objects import record_key
from qbiq_dagster.compute.runner import FleetRunner
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.compute.store import open_store
from qbiq_dagster.engine.problem import SchemeSummary, Search
from qbiq_dagster.engine.search import OnProgress, optimise_stage, partition_stage, score_stage, to_score
from qbiq_dagster.model.alternative import Contender

PREVIEWS = 4

log = logging.getLogger(__name__)


class OpenJob:
    """Each stage of the search loop, from the manifest of the last to its own."""

    def __init__(self, stored: StoredJob, fleet: Fleet) -> None:
        self.job, self.search = stored.job, stored.search
        self._stored, self._fleet = stored, fleet

    def runner(self) -> FleetRunner:
        return FleetRunner(self._stored, self._fleet)

    def partition(self, on_progress: OnProgress | None = None) -> Manifest:
        runner = self.runner()
        made = self._manifest("partition", runner, partition_stage(runner, on_progress), ())
        best = to_score(self.search, made.summaries)[:PREVIEWS]
        shapes = self._fleet.call({"kind": "preview", "job": self.job.folder, "schemes": best})
        previews = tuple(Preview(**each) for each in shapes)
        return made.model_copy(update={"previews": previews, "usage": made.usage + self._fleet.take_usage()})

    def score(self, partitioned: Manifest, on_progress: OnProgress | None = None) -> Manifest:
        runner = self.runner()
        return self._manifest(
            "score", runner, score_stage(runner, partitioned.summaries, on_progress), partitioned.lost
        )

    def optimise(self, scored: Manifest, on_progress: OnProgress | None = None) -> Manifest:
        runner = self.runner()
        return self._manifest("optimise", runner, optimise_stage(runner, scored.summaries, on_progress), scored.lost)

    def alternatives(self, optimised: Manifest) -> list[Contender]:
        return [self._stored.alternative(each.scheme) for each in optimised.summaries]

    @explaining_storage()
    def _manifest(self, stage: str, runner: FleetRunner, made: list[SchemeSummary], lost: tuple[str, ...]) -> Manifest:
        runner.save_record(finished=stage == "optimise")
        return Manifest(
            job=self.job,
            stage=stage,
            tried=runner.tally.tried[stage],
            summaries=tuple(made),
            model=None if stage == "partition" else self.job.model,
            lost=runner.tally.lost(bool(made), earlier=lost),
            usage=self._fleet.take_usage(),
            record=f"{self._stored.store.url}/{self._stored.record_key}",
        )


class Session:
    """One run's fleet and store of jobs. Nothing starts until it is needed, and leaving the session ends it."""

    def __init__(self, settings: ComputeSettings) -> None:
        self.settings = settings
        self._started = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._started.close()

    @cached_property
    def fleet(self) -> Fleet:
        return self._started.enter_context(closing(Fleet(self.settings)))

    @cached_property
    @explaining_storage()
    def _jobs(self) -> JobStore:
        jobs = JobStore(open_store(self.fleet.jobs), self.settings.backend)
        self._started.callback(jobs.release)
        return jobs

    @property
    def usage(self) -> Usage:
        return self.fleet.usage

    def submit(self, plan: str, search: Search) -> Job:
        """Store a job's inputs. `plan` must be a single name in a path."""
        return self._jobs.add(plan, search)

    def open(self, job: Job) -> OpenJob:
        """Raises StaleError if the job is gone, or was begun by another release or back end."""
        return OpenJob(self._jobs.open(job), self.fleet)

    def remove_superseded(self, job: Job) -> None:
        """Remove the files of the plan's other jobs, except those that another run is using."""
        try:
            self.remove(self._jobs.superseded_by(job))
        except (OSError, ComputeError) as error:  # no reason to fail a run that has its results
            log.warning("Older working files of %s stay until its next run: %s", job.plan, error)

    @explaining_storage()
    def remove(self, folders: list[str]) -> None:
        for folder in folders:
            self._jobs.store.remove(record_key(folder))  # first, so that no run resumes from half of its files
        if folders and self.fleet.remote:
            self.fleet.call({"kind": "clear", "jobs": folders})
            self.fleet.take_usage()
        for folder in folders:
            self._jobs.store.remove(folder)
