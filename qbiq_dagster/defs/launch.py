"""Runs the job in this process, for the command line."""

from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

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
    settings: ComputeSettings, plan: PlanConfig, wanted: DeliveryConfig, watcher: Watcher | None = None
) -> Delivery:
    plan.check()
    key = plan_key(str(Path(str(plan.floor_file)).resolve()), origin="file")
    job = build_definitions(settings, watcher).resolve_job_def(PLAN_JOB.name)
    config = dg.RunConfig(
        ops={"uploaded_plan": plan, "deliverables": wanted},
        loggers={"console": {"config": {"log_level": "CRITICAL"}}},
    )
    tags = {".dagster/repository": f"__repository__@{LOCATION}"}  # or the job's page in the UI leaves the run out
    # Dagster prints the SQL of each event that it cannot store, as on a full disk, and then raises the error anyway.
    with redirect_stderr(StringIO()), open_instance(settings.home, [key]) as instance:
        return job.execute_in_process(config, instance, partition_key=key, tags=tags).output_for_node("deliverables")
