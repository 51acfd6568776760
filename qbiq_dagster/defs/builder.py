"""Builds the definitions. The UI, the command line and the tests all run what this returns."""

from typing import Any

import dagster as dg

from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.defs.assets.planning import ASSETS, PLAN_JOB
from qbiq_dagster.defs.leasing import LEASING_JOBS
from qbiq_dagster.defs.resources.compute import Compute
from qbiq_dagster.defs.resources.io_manager import Records
from qbiq_dagster.defs.resources.progress import Watcher
from qbiq_dagster.defs.resources.storage import Storage
from qbiq_dagster.defs.revising import revise_layout
from qbiq_dagster.defs.sensors import upload_sensor


def build_definitions(settings: ComputeSettings, watcher: Watcher | None = None) -> dg.Definitions:
    sensors = [upload_sensor("inbox", "Plans each floor that is dropped in QBIQ_HOME's inbox/.")]
    resources: dict[str, Any] = {}
    if settings.bucket:
        from qbiq_dagster.defs.resources.bucket_storage import BucketStorage, S3Resource

        resources["s3"] = S3Resource(max_attempts=2)  # the next tick tries again
        storage: Storage = BucketStorage(home=str(settings.home), bucket=settings.bucket, s3=resources["s3"])
        sensors.append(upload_sensor("bucket", "Plans each floor that is uploaded to the bucket's uploads/."))
    else:
        storage = Storage(home=str(settings.home))
    resources |= {
        "storage": storage,
        "io_manager": Records(storage=storage),
        "compute": Compute(
            storage=storage,
            backend=settings.backend,
            workers=settings.workers,
            stack=settings.stack,
            keep_warm=settings.keep_warm,
        ),
        "watcher": dg.ResourceDefinition.hardcoded_resource(watcher, "Shows progress in the terminal, for qbiq plan."),
    }
    # A process for each step would cost seconds. The fan-out is inside the compute resource.
    return dg.Definitions(
        ASSETS,
        jobs=[PLAN_JOB, revise_layout, *LEASING_JOBS],
        sensors=sensors,
        resources=resources,
        executor=dg.in_process_executor,
    )
