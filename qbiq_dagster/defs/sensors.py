"""Starts a run for each upload that has no answer yet.

A sensor keeps no cursor. It compares what is uploaded with what is published, so a restart or an outage loses nothing.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Literal

import dagster as dg

from qbiq_dagster.compute.manifests import Stored
from qbiq_dagster.defs.assets.failures import UPLOAD_TAG
from qbiq_dagster.defs.assets.planning import ASSETS, PLAN_JOB
from qbiq_dagster.defs.instance.liveness import fail_if_dead
from qbiq_dagster.defs.partitions import PARTITION_TAG, PLANS
from qbiq_dagster.defs.records import Upload
from qbiq_dagster.defs.resources.storage import Storage
from qbiq_dagster.defs.uploads.drop import Changed, Drop
from qbiq_dagster.defs.uploads.outbox import ERROR, Outbox
from qbiq_dagster.model.finding import Finding

ATTEMPTS = 3
REREAD_PER_TICK = 10
_UNFINISHED = [dg.DagsterRunStatus[name] for name in ("NOT_STARTED", "QUEUED", "STARTING", "STARTED", "CANCELING")]
_ASSET_KEYS = {asset.key for asset in ASSETS}


class GivenUp(Stored):
    """The last run of a plan whose failure has been stated. Attempts are counted from the next."""

    format: Literal[1] = 1
    run_id: str


class Answers:
    """Remembers which uploads were found answered, so that a tick does not read every plan's results again."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, Upload], float] = {}

    def unanswered(self, drop: Drop, uploads: dict[str, Upload]) -> dict[str, Upload]:
        outboxes = {plan: Outbox(drop.results, plan) for plan in uploads}
        keys = {plan: (outboxes[plan].url, upload) for plan, upload in uploads.items()}
        # The longest unread are read again, in case someone has removed their results.
        known = sorted((key for key in keys.values() if key in self._known), key=self._known.__getitem__)
        self._known = {key: self._known[key] for key in known[REREAD_PER_TICK:]}
        unknown = [plan for plan in uploads if keys[plan] not in self._known]
        with ThreadPoolExecutor(8) as threads:
            answered = list(threads.map(lambda plan: outboxes[plan].answers(uploads[plan]), unknown))
        self._known |= {keys[plan]: time.monotonic() for plan, yes in zip(unknown, answered) if yes}
        return {plan: uploads[plan] for plan, yes in zip(unknown, answered) if not yes}


def upload_sensor(place: str, description: str) -> dg.SensorDefinition:
    answers = Answers()
    drops: dict[tuple[str, str], Drop] = {}  # kept from tick to tick, because S3 clients are slow to make

    @dg.sensor(
        name=f"{place}_sensor",
        description=description,
        job=PLAN_JOB,
        minimum_interval_seconds=1,  # in effect the daemon's own round of 5 s
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def watch(context: dg.SensorEvaluationContext, storage: Storage) -> dg.SensorResult:
        drop = drops.setdefault((storage.home, storage.root), storage.drops[place])
        # A plan gets no second run while it has one, so its runs cannot finish out of order.
        busy = _busy_plans(context.instance, Path(storage.home))
        uploads = {}
        for plan, bundle in drop.bundles().items():
            if plan not in busy:
                with suppress(Changed):
                    uploads[plan] = drop.identify(bundle)
        due = {
            plan: upload
            for plan, upload in answers.unanswered(drop, uploads).items()
            if not _gave_up(context.instance, storage, Outbox(drop.results, plan), plan, upload)
        }
        if not due:
            return dg.SensorResult(skip_reason=f"{len(uploads)} uploads are answered, and {len(busy)} plans under way.")
        return dg.SensorResult(
            run_requests=[dg.RunRequest(partition_key=plan, tags={UPLOAD_TAG: due[plan].version}) for plan in due],
            dynamic_partitions_requests=[PLANS.build_add_request(list(due))],
        )

    return watch


def _busy_plans(instance: dg.DagsterInstance, home: Path) -> set[str]:
    """Plans with a run that is queued or alive. A team's other runs are left alone."""
    return {
        run.tags[PARTITION_TAG]
        for record in instance.get_run_records(dg.RunsFilter(statuses=_UNFINISHED))
        if PARTITION_TAG in (run := record.dagster_run).tags
        and (run.job_name == PLAN_JOB.name or _ASSET_KEYS & (run.asset_selection or set()))
        and not fail_if_dead(instance, home, record)
    }


def _gave_up(instance: dg.DagsterInstance, storage: Storage, outbox: Outbox, plan: str, upload: Upload) -> bool:
    """State the failure of an upload whose run was cancelled, or failed too often. Removing error.json tries anew."""
    records = instance.get_run_records(dg.RunsFilter(job_name=PLAN_JOB.name, tags={PARTITION_TAG: plan}), ATTEMPTS)
    runs = (record.dagster_run for record in records)
    failed = list(takewhile(lambda run: run.tags.get(UPLOAD_TAG) == upload.version and not run.is_success, runs))
    if failed:
        with suppress(FileNotFoundError):
            stated = storage.load(plan, "given_up", GivenUp).run_id
            failed = list(takewhile(lambda run: run.run_id != stated, failed))
    if failed and failed[0].status == dg.DagsterRunStatus.CANCELED:
        code, reason = "run_cancelled", "Its run was cancelled."
    elif len(failed) == ATTEMPTS:
        code, reason = (
            "runs_failed",
            f"It was tried {ATTEMPTS} times. The last run failed: {_cause(instance, records[0])}",
        )
    else:
        return False
    sentence = f"{upload.name} was not planned. {reason} Remove {outbox.url}/{ERROR} to try again."
    outbox.state_failure(upload, Finding("note", code, sentence), failed[0].run_id)
    storage.save(plan, "given_up", GivenUp(run_id=failed[0].run_id))
    return True


def _cause(instance: dg.DagsterInstance, record: dg.RunRecord) -> str:
    run, begun = record.dagster_run, record.create_timestamp.timestamp()
    since = dg.RunStatusChangeRecordsFilter(dg.DagsterEventType.RUN_FAILURE, after_timestamp=begun - 1)
    for each in instance.fetch_run_status_changes(since, limit=1000, ascending=True).records:
        if each.event_log_entry.run_id == run.run_id:
            end = each.event_log_entry.get_dagster_event()
            steps = (
                dg.build_run_status_sensor_context("", end, instance, run).for_run_failure().get_step_failure_events()
            )
            event = (*steps, end)[0]
            error = getattr(event.event_specific_data, "error", None)
            return str((error.cause or error).message if error else event.message).strip()
    return "no cause was recorded."
