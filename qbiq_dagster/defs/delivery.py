"""Ranks a search's layouts under the run's settings, and writes them where they belong."""

import hashlib
from dataclasses import replace
from pathlib import Path

from qbiq_dagster import assess, readers, writers
from qbiq_dagster.compute.errors import ComputeError, StaleError
from qbiq_dagster.compute.manifests import Manifest, Usage
from qbiq_dagster.compute.session import Session
from qbiq_dagster.defs import tables
from qbiq_dagster.defs.config import DeliveryConfig
from qbiq_dagster.defs.outbox import source_of
from qbiq_dagster.defs.records import Delivery, Plan
from qbiq_dagster.defs.storage import Storage
from qbiq_dagster.jobs.finished import FinishedJob
from qbiq_dagster.model.escape import RULE_SETS
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.prices import PriceBook
from qbiq_dagster.model.results import Results, Weights


def terms(config: DeliveryConfig) -> tuple[Weights, PriceBook]:
    """Raises InputError."""
    prices = readers.read_prices(Path(config.prices_file)) if config.prices_file else PriceBook()
    return Weights(**config.weights.model_dump()), prices


def rank(built: Manifest, config: DeliveryConfig, compute: Session) -> Results:
    weights, prices = terms(config)
    job = compute.open(built.job)
    search = job.search
    results = assess.rank(
        search.floor,
        search.brief,
        job.alternatives(built),
        count=search.alternatives,
        weights=weights,
        prices=prices,
        rules=RULE_SETS[config.escape_rules],
        seed=search.seed,
    )
    return replace(results, notes=results.notes + tuple(Finding("note", "tasks_lost", each) for each in built.lost))


def deliver(results: Results, plan: Plan, config: DeliveryConfig, storage: Storage, usage: Usage) -> Delivery:
    def write(folder: Path) -> list[str]:
        try:
            return FinishedJob(results, config.units).write(folder, source=source_of(plan))
        except OSError as error:
            cause = f"{error.filename or folder}: {error.strerror or error}"
            raise ComputeError(f"The results cannot be written. {cause}.") from error

    if config.out:
        folder, notices = config.out, write(Path(config.out))
    else:
        outbox = storage.outbox(plan.job.plan, plan.upload)
        folder, notices = outbox.url, outbox.publish(write, guard=lambda: _check_current(plan, storage))
    prose = writers.Units(config.units).prose
    return Delivery(
        folder=folder,
        layouts=len(results.entries),
        brief_met=results.entries[0].brief_met,
        best=tables.best(results, config.units),
        asked_against_placed=tables.asked_against_placed(results),
        assumptions=tuple(prose(each.sentence) for each in results.assumptions),
        notes=(*(prose(each.sentence) for each in results.notes), *notices),
        usage=usage,
    )


def version(built: Manifest, results: Results, config: DeliveryConfig) -> str:
    settings = repr((results.weights, results.prices, results.rules, config.units))
    return f"{built.version}-{hashlib.sha256(settings.encode()).hexdigest()[:12]}"


def _check_current(plan: Plan, storage: Storage) -> None:
    key, upload = plan.job.plan, plan.upload
    drop = storage.drops.get(upload.place) if upload else None
    if storage.outbox(key, upload).is_newer_than(plan) or (upload and drop and drop.has_replaced(key, upload)):
        raise StaleError("Superseded: the plan has had a newer floor or brief since this one was read.")
