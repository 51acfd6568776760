"""Ranks a search's layouts under the run's settings, and writes them where they belong."""

import hashlib
from pathlib import Path

from qbiq_dagster.compute.errors import ComputeError, StaleError
from qbiq_dagster.compute.manifests import Manifest, Usage
from qbiq_dagster.compute.session import Session
from qbiq_dagster.defs.assets import tables
from qbiq_dagster.defs.assets.config import DeliveryConfig
from qbiq_dagster.defs.assets.settings import PlanSettings, full_path
from qbiq_dagster.defs.records import Delivery, PlanInputs
from qbiq_dagster.defs.resources.storage import Storage
from qbiq_dagster.defs.uploads.outbox import source_of
from qbiq_dagster.jobs.finished import FinishedJob
from qbiq_dagster.jobs.planning import Terms
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.writers import Units
from qbiq_dagster.writers.statements import escape_note


def find_terms(change: DeliveryConfig, settings: PlanSettings) -> Terms:
    """The plan's terms after this change, which is kept. Raises InputError."""
    if (change.check_again or 0) < 0:
        raise InputError("check_again must be 0 or more.")
    kept = settings.after("deliverables", change)
    terms = Terms.of(DeliveryConfig(**kept.nested()).options())
    settings.keep("deliverables", kept)
    return terms


def finish(built: Manifest, terms: Terms, compute: Session) -> FinishedJob:
    job = compute.open(built.job)
    return terms.finish(
        job.search, job.alternatives(built), [Finding("note", "tasks_lost", each) for each in built.lost]
    )


def deliver(job: FinishedJob, plan: PlanInputs, out: str | None, storage: Storage, usage: Usage) -> Delivery:
    results, units = job.results, Units(job.units, job.results.prices.currency)

    def write(folder: Path) -> list[str]:
        try:
            return job.write(folder, source=source_of(plan))
        except OSError as error:
            cause = f"{error.filename or folder}: {error.strerror or error}"
            raise ComputeError(f"The results cannot be written. {cause}.") from error

    if out:
        folder = full_path(out)
        notices = write(Path(folder))
    else:
        outbox = storage.outbox(plan.job.plan, plan.upload)
        folder, notices = outbox.url, outbox.publish(write, guard=lambda: _check_current(plan, storage))
    first = results.entries[0]
    doubts = (Finding("note", "brief_unverified", line.doubt) for line in first.brief_lines if line.met and line.doubt)
    findings = tables.worded(dict.fromkeys((*results.assumptions, *results.notes, *doubts)), units)
    return Delivery(
        folder=folder,
        layouts=len(results.entries),
        brief=tables.understood(results.brief, units),
        best=tables.best(results, units),
        brief_outcome=first.brief_outcome,
        asked_against_placed=tables.asked_against_placed(first, units),
        escape_outcome=first.escape.outcome,
        escape=tables.escape(first, units),
        escape_note=escape_note(first, units),
        findings=(*findings, *(Finding("note", "edited_file_kept", notice) for notice in notices)),
        usage=usage,
    )


def version(built: Manifest, terms: Terms) -> str:
    return f"{built.version}-{hashlib.sha256(repr(terms).encode()).hexdigest()[:12]}"


def _check_current(plan: PlanInputs, storage: Storage) -> None:
    key, upload = plan.job.plan, plan.upload
    drop = storage.drops.get(upload.place) if upload else None
    if storage.outbox(key, upload).is_newer_than(plan) or (upload and drop and drop.has_replaced(key, upload)):
        raise StaleError("Superseded: the plan has had a newer floor or brief since this one was read.")
