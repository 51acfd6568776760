"""The asset checks. They run inside their assets, which saves a step each and loads nothing twice."""

import warnings

import dagster as dg

from qbiq_dagster import assess
from qbiq_dagster.defs import markdown, tables
from qbiq_dagster.defs.partitions import PLANS
from qbiq_dagster.defs.records import Delivery
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.results import Entry, Results

_DISTANCES = ("longest_walk", "common_path", "dead_end")


def _spec(asset: str, name: str, description: str, blocking: bool = False) -> dg.AssetCheckSpec:
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):  # partitioned checks are a preview
        return dg.AssetCheckSpec(name, asset=asset, description=description, blocking=blocking, partitions_def=PLANS)


PLANNABLE = _spec("uploaded_plan", "floor_is_plannable", "The floor has room, and ways out within reach.", True)
VALID = _spec("deliverables", "layouts_are_valid", "The checker finds no fault in the layouts as they were stored.")
BRIEF_MET = _spec("deliverables", "brief_is_met", "The first layout holds all that was asked for, within any limits.")
ESCAPE = _spec("deliverables", "escape_distances_hold", "The first layout's walks and dead ends are within the rules.")


def refusal(floor: Floor, file_name: str) -> str | None:
    try:
        assess.check_plannable(floor)
    except InputError as error:
        return f"{file_name}: {error}"
    return None


def plannable(refusal: str | None) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(check_name=PLANNABLE.name, passed=refusal is None, description=refusal)


def valid(results: Results, count: int | None) -> dg.AssetCheckResult:
    entries = results.entries[:count]
    faults = [
        f"Layout {entry.number}: {fault}"
        for entry in entries
        for fault in assess.faults(results.floor, results.brief, entry.alternative.layout)
    ]
    return dg.AssetCheckResult(
        check_name=VALID.name,
        passed=not faults,
        metadata={"checked_again": len(entries), "faults": markdown.sentences(faults[:20])},
    )


def brief_met(results: Results, delivered: Delivery) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name=BRIEF_MET.name,
        passed=delivered.brief_met,
        severity=dg.AssetCheckSeverity.WARN,
        metadata={
            "asked_against_placed": markdown.table(delivered.asked_against_placed),
            "layouts_that_meet_it": sum(entry.brief_met for entry in results.entries),
        },
    )


def escape(results: Results) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name=ESCAPE.name,
        passed=_distances_hold(results.entries[0]),
        severity=dg.AssetCheckSeverity.WARN,
        metadata={
            "rules": results.rules.name,
            "first_layout": markdown.table(tables.escape(results)),
            "layouts_that_hold": sum(map(_distances_hold, results.entries)),
        },
    )


def _distances_hold(entry: Entry) -> bool:
    return all(check.passed for check in entry.escape.checks if check.rule in _DISTANCES)
