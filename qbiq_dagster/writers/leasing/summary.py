"""summary.json and suites.geojson, for programs. Their figures are metric."""

from dataclasses import asdict
from typing import Any

from qbiq_dagster.model.geojson import feature, floor_to_geojson
from qbiq_dagster.model.leasing import Comparison, Premises, Split, Stacking, Study
from qbiq_dagster.writers.figures import FIGURES
from qbiq_dagster.writers.leasing.dossier import Dossier
from qbiq_dagster.writers.summary import rounded, verdict_data

VERSION = 1
PLANS = "plans"
SHOWN = (
    "free_m2",
    "seats",
    "desks",
    "meeting_rooms",
    "spare_desks",
    "daylight",
    "cost",
    "cost_per_seat",
    "build_weeks",
)

Data = dict[str, Any]


def folder_of(number: int) -> str:
    """Of a plan, counted from 0."""
    return f"{PLANS}/{number + 1:02}"


def summary_of(study: Study, dossier: Dossier) -> Data:
    whole, plans = _particulars(study)
    summary = {
        "version": VERSION,
        **whole,
        "currency": dossier.units.currency,
        "headline": f"{dossier.advice.lead}: {dossier.advice.title}",
        "reasons": [reason.text for reason in dossier.advice.reasons],
        "findings": [asdict(finding) for finding in study.findings],
        "plans": [_plan(number, each) | its for number, (each, its) in enumerate(zip(study.premises, plans))],
    }
    return rounded(summary)


def _plan(number: int, premises: Premises) -> Data:
    if not (entry := premises.best):
        return {"name": premises.name, "folder": None, "error": premises.problem and premises.problem.sentence}
    figures = {name: FIGURES[name] for name in SHOWN}
    return {
        "name": premises.name,
        "folder": folder_of(number),
        "brief_met": bool(entry.brief_met),
        "escape": {"verdict": entry.escape.outcome, "passed": entry.escape.passed},
        **{name: figure.of(entry) for name, figure in figures.items()},
        "unverified": [name for name, figure in figures.items() if figure.is_guess(entry)],
    }


def _particulars(study: Study) -> tuple[Data, list[Data]]:
    """Of the whole, and of each plan."""
    if isinstance(study, Comparison):
        return _of_comparison(study)
    return _of_stacking(study) if isinstance(study, Stacking) else _of_split(study)


def _of_comparison(study: Comparison) -> tuple[Data, list[Data]]:
    plans: list[Data] = [
        {"rank": study.order.index(number) + 1} if each.best else {} for number, each in enumerate(study.premises)
    ]
    for plan, each, lease in zip(plans, study.premises, study.leases):
        if lease and each.best:
            plan["lease"] = asdict(lease) | {
                "rent": lease.rent,
                "cost_per_seat": lease.cost_per_seat(each.best),
                "cost_per_seat_a_year": lease.cost_per_seat_a_year(each.best),
            }
    return {"job": "compare", "recommended": study.premises[study.order[0]].name, "decided_by": study.decided_by}, plans


def _of_stacking(study: Stacking) -> tuple[Data, list[Data]]:
    whole = {
        "job": "stack",
        "brief_met": study.brief_met,
        "fewer_floors": [study.premises[each].name for each in study.enough] or None,
        "rounds": study.rounds,
        "exact": study.exact,
        "wishes": [
            {
                "kind": each.wish.kind,
                "between": [each.wish.one, each.wish.other],
                "floors_apart": each.floors_apart,
                "met": each.met,
            }
            for each in study.wishes
        ],
    }
    briefs = [each.results and each.results.brief for each in study.premises]
    shares = [
        {"desks": each.desks, "teams": {team.name: team.desks for team in each.teams}, "spaces": dict(each.counts)}
        if each
        else None
        for each in briefs
    ]
    return whole, [{"storey": storey, "asked": share} for storey, share in zip(study.storeys, shares)]


def _of_split(study: Split) -> tuple[Data, list[Data]]:
    cut = study.cut
    whole = {
        "job": "split",
        "free_m2": study.floor.free.area,
        "let_m2": cut.let_m2,
        "let_share": study.let_share,
        "shares_met": study.shares_met,
        "corridor_m2": cut.corridor.area,
        "corridor_m": cut.corridor_m,
        "pockets": [{"m2": each.area, "place": list(each.point_on_surface().coords[0])} for each in cut.pockets],
        "escape": verdict_data(study.escape)
        | {"verdict": study.escape_outcome, "passed": study.escape_outcome == "passes"},
        "escape_unsprinklered": verdict_data(study.unsprinklered),
    }
    return whole, [
        {
            "usable_m2": suite.polygon.area,
            "share": share,
            "share_asked": asked,
            "doors": len(suite.doors),
            "walk_to_stair_m": walk_m,
        }
        for suite, share, asked, walk_m in zip(cut.suites, cut.shares, study.asked, study.walks_m)
    ]


def suites_geojson(study: Split) -> Data:
    collection, cut = floor_to_geojson(study.floor), study.cut
    collection["features"] += [feature(cut.corridor, "corridor"), *(feature(each, "pocket") for each in cut.pockets)]
    for each, suite in zip(study.premises, cut.suites):
        collection["features"].append(
            feature(suite.polygon, "suite", name=each.name, usable_m2=round(suite.polygon.area, 2))
        )
        collection["features"] += [feature(door, "suite_door", suite=each.name) for door in suite.doors]
    return collection
