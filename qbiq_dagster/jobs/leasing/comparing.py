"""Which building: one brief on each floor of a shortlist."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any, Unpack

from qbiq_dagster.assess.fit import shortfall
from qbiq_dagster.engine.search import OnProgress
from qbiq_dagster.jobs.inputs import AnyBrief
from qbiq_dagster.jobs.leasing.finished import LeasingJob
from qbiq_dagster.jobs.leasing.planner import AnyFloors, Planner, brief_for, brief_once, check_any_planned, check_count
from qbiq_dagster.jobs.leasing.shortage import what_would_fit
from qbiq_dagster.jobs.options import AnyPath, CompareOptions
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.leasing import Comparison, Lease, Premises, told_apart
from qbiq_dagster.model.results import WISH_KINDS, Entry
from qbiq_dagster.readers.briefs.document import BriefDocument
from qbiq_dagster.readers.briefs.rentable import PLAUSIBLE
from qbiq_dagster.readers.limits import FLOOR_M2
from qbiq_dagster.readers.rents import read_rents

MOST_FLOORS = 20


def compare(
    floors: AnyFloors, brief: AnyBrief, *, progress: OnProgress | None = None, **options: Unpack[CompareOptions]
) -> LeasingJob:
    """The brief's best layouts on each floor, and which floor to take. Nothing is written until `write` is called.

    A floor that cannot be read or planned has its `problem` among the `plans`, and does not stop the rest.
    """
    check_count(floors, MOST_FLOORS)
    planner, asked = Planner(CompareOptions, options, progress), brief_once(brief)
    currency, findings = planner.terms.prices.currency, list[Finding]()
    brief_for(asked, FLOOR_M2).check_currency(currency)
    if isinstance(asked, BriefDocument) and asked.rentable:
        asked = asked.model_copy(update={"rentable": None})
        sentence = "Not used: the brief's rentable area, as each floor has its own. Give it with that floor's rent."
        findings.append(Finding("unused", "rentable_unused", sentence))
    read = [_read(planner, floor, asked) for floor in floors]
    names = told_apart(each.name for each in read)
    leases: list[Lease | None] = [None] * len(floors)
    if (rents := planner.options["rents"]) is not None:
        files = [() if isinstance(each, Floor) else (str(each), Path(each).name, Path(each).stem) for each in floors]
        given = rents if isinstance(rents, Mapping) else Path(rents).expanduser()
        leases = read_rents(given, [(name, *its) for name, its in zip(names, files)], currency)
    for name, floor, lease in zip(names, read, leases):
        if (
            lease
            and isinstance(floor, Floor)
            and not PLAUSIBLE[0] <= lease.rentable_m2 / floor.free.area <= PLAUSIBLE[1]
        ):
            raise InputError(
                f"{name}: its rentable area is given as {lease.rentable_m2:,.0f} m², but its free floor is "
                f"{floor.free.area:,.0f} m². Check the figure and its unit, and the drawing's scale."
            )
    premises = [
        planner.plan(replace(each, name=name), _brief(asked, each, lease))
        if isinstance(each, Floor)
        else replace(each, name=name)
        for name, each, lease in zip(names, read, leases)
    ]
    check_any_planned(premises, "floor")
    return LeasingJob(compared(premises, leases, findings), planner.terms.units)


def _read(planner: Planner, floor: AnyPath | Floor, asked: BriefDocument | Brief) -> Floor | Premises:
    try:
        return planner.read(floor, asked)
    except InputError as error:
        return Premises(floor.name if isinstance(floor, Floor) else Path(floor).stem, None, error.finding)


def _brief(asked: BriefDocument | Brief, floor: Floor, lease: Lease | None) -> Brief:
    if lease and isinstance(asked, BriefDocument):
        asked = asked.model_copy(update={"load_factor": None})
    brief = brief_for(asked, floor.free.area)
    return replace(brief, rentable_m2=lease.rentable_m2) if lease else brief


def compared(
    premises: Sequence[Premises], leases: Sequence[Lease | None], findings: Sequence[Finding] = ()
) -> Comparison:
    """By the brief, then by escape, then by cost: over the lease if every floor still in the running has a rent."""
    entries = {number: each.best for number, each in enumerate(premises) if each.best}
    standing = {number: _standing(entry) for number, entry in entries.items()}
    running = [number for number in entries if standing[number] == min(standing.values())]
    by_lease = all(leases[number] for number in running)

    def cost(number: int) -> float:
        entry, lease = entries[number], leases[number]
        if by_lease:
            return (lease and lease.cost_per_seat_a_year(entry)) or inf
        return entry.cost.per_seat.likely if entry.cost.per_seat else entry.cost.total.likely

    order = sorted(entries, key=lambda number: (standing[number], cost(number)))
    decided_by: Any = "lease" if by_lease else "fit_out"
    if len(running) == 1:
        decided_by = (
            "alone" if len(order) == 1 else "brief" if standing[order[0]][0] < standing[order[1]][0] else "escape"
        )
    told = (*findings, *_findings(premises, leases, order[0]))
    return Comparison(tuple(premises), tuple(leases), tuple(order), decided_by, told)


def _standing(entry: Entry) -> tuple[float, bool]:
    """A missed wish or a doubt is told, but rules no building out: another layout or a survey may settle it."""
    return shortfall(
        [line for line in entry.brief_lines if line.kind not in WISH_KINDS]
    ), entry.escape.outcome == "fails"


def _findings(premises: Sequence[Premises], leases: Sequence[Lease | None], first: int) -> Iterator[Finding]:
    for each in premises:
        if each.problem:
            yield replace(each.problem, kind="note", sentence=f"{each.name} was not planned. {each.problem.sentence}")
    yield from what_would_fit([premises[first]])
    if any(leases) and (without := [each.name for each, lease in zip(premises, leases) if each.best and not lease]):
        yield Finding("note", "rents_missing", f"No rent is given for {', '.join(without)}.", tuple(without))
