"""The asset checks. They run inside their assets, which saves a step each and loads nothing twice."""

import warnings

import dagster as dg

from qbiq_dagster import assess
from qbiq_dagster.defs.assets import markdown
from qbiq_dagster.defs.partitions import PLANS
from qbiq_dagster.defs.records import Delivery
from qbiq_dagster.model.advice import with_key
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.results import Results


def _spec(asset: str, name: str, description: str, blocking: bool = False) -> dg.AssetCheckSpec:
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):  # partitioned checks are a preview
        return dg.AssetCheckSpec(name, asset=asset, description=description, blocking=blocking, partitions_def=PLANS)


PLANNABLE = _spec("uploaded_plan", "floor_is_plannable", "The floor has room, and ways out within reach.", True)
VALID = _spec("deliverables", "layouts_are_valid", "The checker finds no fault in the layouts as they were stored.")
BRIEF_MET = _spec("deliverables", "brief_is_met", "The first layout holds all that was asked for, within any limits.")
ESCAPE = _spec("deliverables", "escape_distances_hold", "The first layout passes every rule of escape that is checked.")


def refusal(floor: Floor, file_name: str) -> Finding | None:
    try:
        assess.check_plannable(floor)
    except InputError as error:
        return error.about(file_name).finding
    return None


def plannable(refusal: Finding | None) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name=PLANNABLE.name, passed=refusal is None, description=with_key(refusal) if refusal else None
    )


def valid(results: Results, count: int | None) -> dg.AssetCheckResult:
    entries = results.entries[:count]
    faults = [
        f"Layout {entry.number}: {fault.sentence}"
        for entry in entries
        for fault in assess.faults(results.floor, entry.brief, entry.alternative.layout)
    ]
    return dg.AssetCheckResult(
        check_name=VALID.name,
        passed=bool(entries) and not faults,
        severity=dg.AssetCheckSeverity.ERROR if entries else dg.AssetCheckSeverity.WARN,
        description=f"{len(entries)} of {len(results.entries)} layouts were checked again.",
        metadata={"checked_again": len(entries), "faults": markdown.sentences(faults[:20])},
    )


def brief_met(results: Results, delivered: Delivery) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name=BRIEF_MET.name,
        passed=delivered.brief_outcome == "met",
        severity=dg.AssetCheckSeverity.WARN,
        metadata={
            "verdict": delivered.brief_outcome,
            "doubts": markdown.sentences(
                [each.sentence for each in delivered.findings if each.code == "brief_unverified"]
            ),
            "asked_against_placed": markdown.table(delivered.asked_against_placed),
            "layouts_that_meet_it": sum(entry.brief_met for entry in results.entries),
        },
    )


def escape(results: Results, delivered: Delivery) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name=ESCAPE.name,
        passed=delivered.escape_outcome == "passes",
        severity=dg.AssetCheckSeverity.WARN,
        description=delivered.escape_note,
        metadata={
            "verdict": delivered.escape_outcome,
            "rules": results.rules.name,
            "first_layout": markdown.table(delivered.escape),
            "layouts_that_hold": sum(entry.escape.passed for entry in results.entries),
        },
    )
