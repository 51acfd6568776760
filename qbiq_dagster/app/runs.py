"""The part of a job that is a run in Dagster's history."""

from dataclasses import replace
from typing import Any
from uuid import uuid4

from qbiq_dagster.app.jobs import Job, Jobs
from qbiq_dagster.app.worklist import Watch
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.defs.launch import stop_run
from qbiq_dagster.defs.links import JOB_TAG
from qbiq_dagster.engine.search import OnProgress, Progress


def as_run(
    job: Job, jobs: Jobs, settings: ComputeSettings, watch: Watch, also: OnProgress | None = None
) -> dict[str, Any]:
    """The arguments that link a run to its job, keep its workers warm, and let it be followed and stopped."""
    run = str(uuid4())
    with jobs.changing(job.id) as kept:
        kept.run = run

    def follow(progress: Progress) -> None:
        if watch.stop.is_set():
            stop_run(settings, run)
        watch.progress = progress
        if also:
            also(progress)

    return {"settings": replace(settings, keep_warm=True), "watcher": follow, "run_id": run, "tags": {JOB_TAG: job.id}}
