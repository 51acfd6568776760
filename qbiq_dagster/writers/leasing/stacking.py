"""What the report of a stack says."""

from collections import Counter
from collections.abc import Iterator, Mapping

from qbiq_dagster.model.catalogue import RECEPTION, SPACES
from qbiq_dagster.model.leasing import Stacking, lines_short
from qbiq_dagster.writers import statements
from qbiq_dagster.writers.advice import Advice
from qbiq_dagster.writers.drawing.teams import TeamLook
from qbiq_dagster.writers.figures import spare_desks
from qbiq_dagster.writers.leasing import dossier
from qbiq_dagster.writers.leasing.diagram import SHARED, stacking_svg, workplaces
from qbiq_dagster.writers.leasing.dossier import Dossier
from qbiq_dagster.writers.letterhead import letterhead
from qbiq_dagster.writers.names import counted, legible
from qbiq_dagster.writers.statements import ShownCell
from qbiq_dagster.writers.tables import Table, row_of
from qbiq_dagster.writers.units import NOTHING, Units

IN_ADVICE = ("fewer_floors", "team_divided", "stack_short")  # the codes of findings that are not said again


def stacking_dossier(study: Stacking, units: Units) -> Dossier:
    planned, brief = dossier.planned(study), study.brief
    results, entries = planned[0][1], [entry for *_, entry in planned]
    plans = dossier.best_plans(study, units, (team.name for team in brief.teams))
    looks = plans.plates[0].drawing.teams
    seats, free_m2 = (
        sum(getattr(entry.alternative.figures, name) for entry in entries) for name in ("seats", "free_m2")
    )
    fits = len(planned) == len(study.premises) and not any(map(lines_short, entries))
    floors = counted(len(study.premises), "floor")
    return Dossier(
        "Test fit over several floors",
        letterhead("Stacking plan", results.brand, results.date, 1, brief.title, brief.notes),
        units,
        f"{floors}, with {units.area(free_m2)} of free floor",
        Advice(
            "The stack", f"The brief {'fits' if fits else 'does not fit'} on {floors}", list(_reasons(study, units))
        ),
        {
            "Workplaces": f"{seats:,}",
            "Meeting rooms": f"{sum(entry.alternative.figures.meeting_rooms for entry in entries):,}",
            "Area per workplace": units.text("m2_fine", free_m2 / seats if seats else None),
            "Room to grow": counted(sum(map(spare_desks, entries)), "desk"),
            "Cost": units.short_money(sum(entry.cost.total.likely for entry in entries)),
            "Build time, all at once": units.text("weeks", max(entry.build_time.weeks for entry in entries)),
        },
        stacking_svg(study, looks, units),
        "Workplaces on each floor as they were placed, in the open plan and in offices.",
        [_floors_table(study, units), _sharing_table(study, looks), _wishes_table(study)],
        [plans],
        dossier.notes_of(study, units, but=IN_ADVICE),
        dossier.assumptions_of(study, units),
    )


def _reasons(study: Stacking, units: Units) -> Iterator[ShownCell]:
    def said(code: str, tone: str = "") -> list[ShownCell]:
        return [
            ShownCell(each, tone) for each in dossier.sentences((f for f in study.findings if f.code == code), units)
        ]

    planned = dossier.planned(study)
    yield from said("stack_short", "bad")
    yield from said("fewer_floors")
    yield from said("team_divided") or [ShownCell("Every team is whole, on one floor.")] * bool(study.brief.teams)
    if study.wishes:
        kept = sum(each.met for each in study.wishes)
        tone = "" if kept == len(study.wishes) else "bad"
        yield ShownCell(f"Wishes about who sits where: {kept} of {len(study.wishes)} kept.", tone)
    for name, _, entry in planned:
        if any(space.type == RECEPTION for space in entry.alternative.layout.spaces):
            yield ShownCell(f"Reception is on {name}.")
    yield from dossier.escape_reasons({name: entry.escape.outcome for name, _, entry in planned}, "Every floor")


def _floors_table(study: Stacking, units: Units) -> Table:
    head = ["Floor", "Brief", "Escape", "Free area", "Workplaces", "Area each", "Meeting rooms", "Room to grow"]
    head += ["Daylight", "Fit-out", "Build time"]
    names = ("free_m2", "seats", "m2_per_seat", "meeting_rooms", "spare_desks", "daylight", "cost", "build_weeks")
    rows = [
        row_of(legible(each.name), *dossier.verdict_cells(each.best), *dossier.figure_cells(each.best, units, *names))
        if each.best
        else dossier.unplanned_row(each, head)
        for each in study.premises
    ]
    return Table("The floors", head, rows, f"Each is judged by its own share of the brief. {statements.LEFT_OUT}")


def _sharing_table(study: Stacking, looks: Mapping[str, TeamLook]) -> Table:
    planned = dossier.planned(study)
    entries = [entry for *_, entry in planned]

    def counts(each: list[int]) -> list[str]:
        return [f"{count:,}" if count else NOTHING for count in (*each, sum(each))]

    people = [workplaces(entry, looks) for entry in entries]
    rows = [row_of("Workplaces", role="group")]
    rows += [
        row_of(look.name, *counts([its[team] for its in people]))._replace(colour=look.colour)
        for team, look in looks.items()
    ]
    if any(others := [entry.alternative.figures.seats - its.total() for entry, its in zip(entries, people)]):
        rows.append(row_of(SHARED if looks else "All", *counts(others)))
    rooms = [Counter(s.type for s in entry.alternative.layout.spaces if s.request is not None) for entry in entries]
    rows.append(row_of("Spaces", role="group"))
    rows += [row_of(each.label, *counts(its)) for name, each in SPACES.items() if any(its := [r[name] for r in rooms])]
    return Table("What is on each floor", ["", *(name for name, *_ in planned), "In all"], rows)


def _wishes_table(study: Stacking) -> Table:
    rows = [
        row_of(
            legible(study.brief.wording(each.wish)),
            {0: "On one floor", 1: "On the next floor"}.get(each.floors_apart, f"{each.floors_apart} floors apart"),
            statements.BRIEF_OUTCOMES["met" if each.met else "missed"],
        )
        for each in study.wishes
    ]
    note = "The next floor counts as near. On one floor, the walk must keep the wish."
    return Table("Wishes", ["", "Where", "Result"], rows, note)
