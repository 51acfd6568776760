"""The five assets. Each names its inputs, calls one step, and says what came of it."""

import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import dagster as dg

from qbiq_dagster.compute.manifests import Manifest
from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.versions import code_version
from qbiq_dagster.defs.assets import checks, delivery, metadata
from qbiq_dagster.defs.assets.config import DeliveryConfig, PlanConfig
from qbiq_dagster.defs.assets.failures import check_upstream, stating_failure
from qbiq_dagster.defs.assets.settings import PlanSettings, config_in
from qbiq_dagster.defs.assets.sources import find_source
from qbiq_dagster.defs.instance.history import forget_old_runs
from qbiq_dagster.defs.links import job_in_app
from qbiq_dagster.defs.partitions import PLANS, checked_key
from qbiq_dagster.defs.records import Delivery, PlanInputs
from qbiq_dagster.defs.resources.progress import Watcher, reporting
from qbiq_dagster.defs.resources.storage import Record, Storage
from qbiq_dagster.writers import Units

GROUP = "space_planning"
SEARCH_VERSION = code_version()


@dg.asset(
    partitions_def=PLANS,
    group_name=GROUP,
    code_version=code_version("model", "readers"),
    check_specs=[checks.PLANNABLE],
    dagster_type=dg.PythonObjectDagsterType(PlanInputs),
)
def uploaded_plan(
    context: dg.AssetExecutionContext, config: PlanConfig, storage: Storage, compute: dg.ResourceParam[Session]
) -> Iterator[dg.Output[PlanInputs] | dg.AssetCheckResult]:
    """The floor as it was understood, and the brief that it is planned to."""
    read_at = time.time()
    with stating_failure(context, storage, None):
        settings = _settings(context, storage)
        source = find_source(context.partition_key, config, settings, list(storage.drops.values()))
    with stating_failure(context, storage, source.upload):
        terms = delivery.find_terms(_delivery_config(context), settings)  # refused now, if bad, not after the search
        search = source.read()
        floor = search.floor
        terms.check(search)
        job = compute.submit(context.partition_key, search)
        refusal = checks.refusal(floor, source.name)
        plan = PlanInputs(
            job=job, read_at=read_at, upload=source.upload, floor_file=source.config.floor_file, refusal=refusal
        )
        yield _output(plan, job.id, metadata.of_plan(search, source, Units(terms.units, terms.prices.currency)))
        yield checks.plannable(refusal)
        compute.remove_superseded(job)
        forget_old_runs(context.instance, Path(storage.home), job.plan)
        check_upstream(plan)


@dg.asset(partitions_def=PLANS, group_name=GROUP, code_version=SEARCH_VERSION)
def subplans(
    context: dg.AssetExecutionContext,
    uploaded_plan: PlanInputs,
    storage: Storage,
    compute: dg.ResourceParam[Session],
    watcher: dg.ResourceParam[Watcher],
) -> dg.Output[Manifest]:
    """Corridor schemes from a search over their parameters, each with the floor that is left cut into subplans."""
    with stating_failure(context, storage, uploaded_plan.upload), reporting(context.log, watcher) as report:
        check_upstream(uploaded_plan)
        job = compute.open(uploaded_plan.job)
        made = job.partition(report)
        return _output(made, made.version, metadata.of_schemes(job.search.floor, made, _units(context, storage)))


@dg.asset(partitions_def=PLANS, group_name=GROUP, code_version=SEARCH_VERSION)
def scored_layouts(
    context: dg.AssetExecutionContext,
    uploaded_plan: PlanInputs,
    subplans: Manifest,
    storage: Storage,
    compute: dg.ResourceParam[Session],
    watcher: dg.ResourceParam[Watcher],
) -> dg.Output[Manifest]:
    """Candidate layouts for each subplan of the best schemes, ranked by the trained model."""
    with stating_failure(context, storage, uploaded_plan.upload), reporting(context.log, watcher) as report:
        check_upstream(uploaded_plan, "subplans", subplans)
        made = compute.open(subplans.job).score(subplans, report)
        return _output(made, made.version, metadata.of_scores(made))


@dg.asset(partitions_def=PLANS, group_name=GROUP, code_version=SEARCH_VERSION)
def optimised_results(
    context: dg.AssetExecutionContext,
    uploaded_plan: PlanInputs,
    scored_layouts: Manifest,
    storage: Storage,
    compute: dg.ResourceParam[Session],
    watcher: dg.ResourceParam[Watcher],
) -> dg.Output[Manifest]:
    """Whole layouts: assembled to meet the brief, refined, furnished and passed by the checker. Not yet ranked."""
    with stating_failure(context, storage, uploaded_plan.upload), reporting(context.log, watcher) as report:
        check_upstream(uploaded_plan, "scored_layouts", scored_layouts)
        job = compute.open(scored_layouts.job)
        made = job.optimise(scored_layouts, report)
        return _output(
            made,
            made.version,
            metadata.of_alternatives(job.search.floor, made, job.alternatives(made), _units(context, storage)),
        )


@dg.asset(
    partitions_def=PLANS,
    group_name=GROUP,
    code_version=code_version("model", "assess", "writers"),
    check_specs=[checks.VALID, checks.BRIEF_MET, checks.ESCAPE],
    dagster_type=dg.PythonObjectDagsterType(Delivery),
)
def deliverables(
    context: dg.AssetExecutionContext,
    config: DeliveryConfig,
    uploaded_plan: PlanInputs,
    optimised_results: Manifest,
    storage: Storage,
    compute: dg.ResourceParam[Session],
) -> Iterator[dg.Output[Delivery] | dg.AssetCheckResult]:
    """The layouts priced and ranked, with the report and drawings. New weights or prices need only this asset."""
    with stating_failure(context, storage, uploaded_plan.upload):
        check_upstream(uploaded_plan, "optimised_results", optimised_results)
        terms = delivery.find_terms(config, _settings(context, storage))
        job = delivery.finish(optimised_results, terms, compute)
        delivered = delivery.deliver(job, uploaded_plan, config.out, storage, compute.usage)
    results, version = job.results, delivery.version(optimised_results, terms)
    is_in_home = Path(delivered.folder).parent == Path(storage.home, "results")
    link = job_in_app(context.run.tags, context.partition_key if is_in_home else None)
    shown = metadata.of_delivery(results, delivered, Units(terms.units, terms.prices.currency))
    yield _output(delivered, version, metadata.of_app(link) | shown)
    yield checks.valid(results, config.check_again)
    yield checks.brief_met(results, delivered)
    yield checks.escape(results, delivered)
    # Searches that were still running when this one began are left over.
    if storage.load(context.partition_key, "uploaded_plan", PlanInputs).job == uploaded_plan.job:
        compute.remove_superseded(uploaded_plan.job)


def _settings(context: dg.AssetExecutionContext, storage: Storage) -> PlanSettings:
    return PlanSettings(checked_key(context.partition_key), storage, context.instance)


def _delivery_config(context: dg.AssetExecutionContext) -> DeliveryConfig:
    """What this run gives `deliverables`, for the assets before it."""
    return config_in(context.run, "deliverables", DeliveryConfig)


def _units(context: dg.AssetExecutionContext, storage: Storage) -> Units:
    kept = _settings(context, storage).after("deliverables", _delivery_config(context))
    return Units(kept.values.get("units", Units.system))


def _output(record: Record, version: str, shown: metadata.Metadata) -> dg.Output[Record]:
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):  # data versions are in beta
        return dg.Output(record, metadata=shown, data_version=dg.DataVersion(version))


ASSETS = [uploaded_plan, subplans, scored_layouts, optimised_results, deliverables]
PLAN_JOB = dg.define_asset_job("plan_floor", ASSETS, description="From a floor and a brief to ranked layouts.")
