"""What the report of a split says."""

from collections.abc import Iterator
from dataclasses import replace

from qbiq_dagster.model.leasing import Split
from qbiq_dagster.writers import statements
from qbiq_dagster.writers.advice import Advice, listed
from qbiq_dagster.writers.drawing.margin import plan_margin, scale_bar
from qbiq_dagster.writers.leasing import dossier
from qbiq_dagster.writers.leasing.dossier import Dossier, Plate, spread
from qbiq_dagster.writers.leasing.suites import furnished_plan, key_plan, routes_plan, suite_colours
from qbiq_dagster.writers.letterhead import letterhead
from qbiq_dagster.writers.names import counted, legible
from qbiq_dagster.writers.statements import ShownCell
from qbiq_dagster.writers.svg import svg_element
from qbiq_dagster.writers.tables import Table, escape_table, row_of
from qbiq_dagster.writers.units import NOTHING, Units

IN_ADVICE = ("shares_missed",)  # the codes of findings that are not said again
MEASURED = "Usable area runs to the face of the corridor's wall, and to the middle of a wall between suites."


def split_dossier(study: Split, units: Units) -> Dossier:
    planned, cut = dossier.planned(study), study.cut
    results, entries = planned[0][1], [entry for *_, entry in planned]
    key, furnished = key_plan(study, units), furnished_plan(study, units)
    margin = plan_margin(key.shell, units)
    whole = replace(entries[0], escape=study.escape, unsprinklered=study.unsprinklered)
    return Dossier(
        "Suite plan",
        letterhead(study.floor.name, results.brand, results.date),
        units,
        f"{units.area(study.floor.free.area)} of free floor",
        Advice(
            "The split",
            f"{counted(len(cut.suites), 'suite')}, with {study.let_share:.0%} of the floor let",
            list(_reasons(study, units)),
        ),
        {
            "Let": units.area(cut.let_m2),
            "Common corridor": units.area(cut.corridor.area),
            "Pockets": units.area(sum(pocket.area for pocket in cut.pockets)),
            "Workplaces": f"{sum(entry.alternative.figures.seats for entry in entries):,}",
            "Fit-out of the suites": units.short_money(sum(entry.cost.total.likely for entry in entries)),
            "Longest walk out": units.text("m", study.escape.longest_walk.value),
        },
        svg_element(key, scale_bar(key.shell, units), prefix="key"),
        "The suites, with their usable areas and their shares of what is let. The common corridor is amber.",
        [
            _suites_table(study, units),
            _areas_table(study, units),
            replace(escape_table(whole, units), title="Escape to the stairs"),
        ],
        [
            spread("The suites furnished", [Plate("", furnished, margin)]),
            spread(
                "The longest walk from each suite",
                [Plate("", routes_plan(study, furnished), margin, overlays=["escape"])],
            ),
        ],
        dossier.notes_of(study, units, but=IN_ADVICE),
        [
            *dossier.assumptions_of(study, units),
            "The common corridor and the suites' walls and doors are the landlord's works, and are not priced.",
        ],
    )


def _reasons(study: Split, units: Units) -> Iterator[ShownCell]:
    cut, floor, planned = study.cut, study.floor, dossier.planned(study)
    if study.shares_met:
        shares, asked = (listed([f"{100 * share:.0f}" for share in each]) for each in (cut.shares, study.asked))
        yield ShownCell(
            f"The shares are {shares}%" + (", as asked." if shares == asked else f", against {asked}% asked.")
        )
    yield from (
        ShownCell(each, "bad") for each in dossier.sentences((f for f in study.findings if f.code in IN_ADVICE), units)
    )
    doors = ["the entrance", *[counted(len(floor.exits), "exit")] * bool(floor.exits)]
    doors += ["the doors in the core"] * bool(floor.core_doors)
    yield ShownCell(f"A common corridor of {units.text('m', cut.corridor_m, 0)} joins every suite to {listed(doors)}.")
    if len(planned) == len(cut.suites) and all(entry.brief_met for *_, entry in planned):
        yield ShownCell("Every suite holds its brief, with its own reception and pantry.")
    outcomes = {"the way to the stairs": study.escape.outcome} | {
        name: entry.escape.outcome for name, _, entry in planned
    }
    yield from dossier.escape_reasons(outcomes, "Every suite, and the way from it to the stairs,")


def _suites_table(study: Split, units: Units) -> Table:
    head = ["Suite", "Usable area", "Share", "Asked", "Doors", "Brief", "Escape", "Workplaces", "Meeting rooms"]
    head += ["Daylight", "Fit-out", "Walk to a stair"]
    rows = []
    for number, (each, suite, colour) in enumerate(zip(study.premises, study.cut.suites, suite_colours(study))):
        tenant = each.results and each.results.brief.title
        shares = (f"{share[number]:.1%}" for share in (study.cut.shares, study.asked))
        cells = [
            each.name + f": {legible(tenant or '')}" * bool(tenant),
            units.area(suite.polygon.area),
            *shares,
            str(len(suite.doors)),
        ]
        planned: list[ShownCell] = [dossier.NOT_PLANNED, *[ShownCell(NOTHING)] * 5]
        if entry := each.best:
            planned = dossier.verdict_cells(entry) + dossier.figure_cells(
                entry, units, "seats", "meeting_rooms", "daylight", "cost"
            )
        rows.append(row_of(*cells, *planned, units.text("m", study.walks_m[number]))._replace(colour=colour))
    return Table("The suites", head, rows, f"{MEASURED} Escape here is to the suite's doors. {statements.LEFT_OUT}")


def _areas_table(study: Split, units: Units) -> Table:
    cut, free_m2 = study.cut, study.floor.free.area
    areas = {"Let": cut.let_m2, "Common corridor, with its walls": cut.corridor.area}
    areas["Pockets that no suite can take"] = sum(pocket.area for pocket in cut.pockets)
    rows = [row_of(name, units.area(m2), f"{m2 / free_m2:.1%}") for name, m2 in areas.items()]
    return Table(
        "The floor", ["", "Area", "Share"], [*rows, row_of("Free floor", units.area(free_m2), "100%", role="total")]
    )
