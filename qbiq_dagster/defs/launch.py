"""Runs a job in this process, for the command line and the app."""

from collections.abc import Mapping
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from typing import Any, NoReturn

import dagster as dg

from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.defs.assets.config import DeliveryConfig, PlanConfig
from qbiq_dagster.defs.assets.planning import PLAN_JOB
from qbiq_dagster.defs.builder import build_definitions
from qbiq_dagster.defs.instance.opening import LOCATION, open_instance
from qbiq_dagster.defs.partitions import plan_key
from qbiq_dagster.defs.records import Delivery
from qbiq_dagster.defs.resources.progress import Watcher


def run_plan(
    settings: ComputeSettings,
    plan: PlanConfig,
    wanted: DeliveryConfig,
    watcher: Watcher | None = None,
    *,
    run_id: str | None = None,
    tags: Mapping[str, str] | None = None,
) -> Delivery:
    plan.check()
    key = plan_key(str(Path(str(plan.floor_file)).resolve()), origin="file")
    ops = {"uploaded_plan": plan, "deliverables": wanted}
    return run_job(settings, PLAN_JOB.name, ops, watcher, key, run_id, tags).output_for_node("deliverables")


def run_job(
    settings: ComputeSettings,
    name: str,
    ops: dict[str, Any],
    watcher: Watcher | None = None,
    plan: str | None = None,
    run_id: str | None = None,
    tags: Mapping[str, str] | None = None,
) -> dg.ExecuteInProcessResult:
    job = build_definitions(settings, watcher).resolve_job_def(name)
    config = dg.RunConfig(ops=ops, loggers={"console": {"config": {"log_level": "CRITICAL"}}})
    # Without this tag, the job's page in the UI leaves the run out.
    tags = {".dagster/repository": f"__repository__@{LOCATION}", **(tags or {})}
    # Dagster prints the SQL of each event that it cannot store, as on a full disk, and then raises the error anyway.
    with redirect_stderr(StringIO()), open_instance(settings.home, [plan] if plan else []) as instance:
        return job.execute_in_process(config, instance, partition_key=plan, tags=tags, run_id=run_id)


def stop_run(settings: ComputeSettings, run_id: str) -> NoReturn:
    """For a run's watcher to call. The history then has the run as cancelled, and not as failed."""
    with open_instance(settings.home) as instance:
        if run := instance.get_run_by_id(run_id):
            instance.report_run_canceling(run)
    raise dg.DagsterExecutionInterruptedError
