"""How an asset fails when the cause is known: with the message alone, and in error.json for whoever uploaded."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from qbiq_dagster.compute.errors import ComputeError, StaleError
from qbiq_dagster.compute.manifests import Manifest
from qbiq_dagster.defs.records import PlanInputs, Upload
from qbiq_dagster.defs.resources.storage import Storage
from qbiq_dagster.model.advice import with_key
from qbiq_dagster.model.errors import InputError

UPLOAD_TAG = "qbiq/upload"  # on the runs that a sensor starts: the upload's version


@contextmanager
def stating_failure(context: dg.AssetExecutionContext, storage: Storage, upload: Upload | None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        # A mistake made in the launchpad is not the upload's.
        if upload and UPLOAD_TAG in context.run.tags:
            storage.outbox(context.partition_key, upload).state_failure(upload, error.finding, context.run.run_id)
        raise dg.Failure(with_key(error.finding), {"code": error.finding.code}, allow_retries=False) from error
    except ComputeError as error:
        raise dg.Failure(str(error)) from error


def check_upstream(plan: PlanInputs, asset: str = "", manifest: Manifest | None = None) -> None:
    """Refuse a floor that cannot be planned, and an upstream output that was made from other inputs."""
    if plan.refusal:
        raise InputError(plan.refusal)
    if manifest and manifest.job.id != plan.job.id:
        raise StaleError(f"{asset} was made for another floor, brief or seed than uploaded_plan. Materialise it again.")
