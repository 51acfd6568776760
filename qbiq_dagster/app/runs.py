"""The part of a job that is a run in Dagster's history."""

from dataclasses import replace
from typing import Any
from uuid import uuid4

from qbiq_dagster.app.jobs import Job, Jobs
from qbiq_dagster.app.worklist import Watch
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.defs.instance.opening import open_instance
from qbiq_dagster.defs.launch import stop_run
from qbiq_dagster.defs.links import JOB_TAG
from qbiq_dagster.engine.search import OnProgress, Progress

INTERRUPTED = "The app was stopped while this was running."


def end_interrupted(jobs: Jobs, settings: ComputeSettings) -> None:
    """For a start. A run that Dagster still takes to be at work would hold up its queue for ever."""
    for job in jobs.all():
        if job.is_active:
            with jobs.changing(job.id) as kept:
                kept.state, kept.problem = "failed", INTERRUPTED
        if job.is_active and job.run:
            with open_instance(settings.home) as instance:
                if (run := instance.get_run_by_id(job.run)) and not run.is_finished:
                    instance.report_run_failed(run, INTERRUPTED)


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
