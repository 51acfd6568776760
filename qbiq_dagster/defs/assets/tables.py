"""The short tables that the terminal and the UI both show."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from qbiq_dagster.defs.records import ShownTable
from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers import Units, tables
from qbiq_dagster.writers.brief import HEADER, brief_as_understood
from qbiq_dagster.writers.figures import FIGURES, UNVERIFIED
from qbiq_dagster.writers.names import legible

SHOWN = 5


def best(results: Results, units: Units) -> ShownTable:
    figures = {"Desks": "desks", "Seats": "seats", "Per seat": "m2_per_seat", "Daylight": "daylight", "Cost": "cost"}
    rows = [
        (
            entry.number,
            *(FIGURES[name].text(entry, units) for name in figures.values()),
            f"{entry.build_time.weeks:.1f}",
            entry.brief_outcome,
            entry.escape.outcome,
        )
        for entry in results.entries[:SHOWN]
    ]
    return _table(("#", *figures, "Weeks", "Brief", "Escape"), rows)


def understood(brief: Brief, units: Units) -> ShownTable:
    return _table(HEADER, brief_as_understood(brief, units))


def asked_against_placed(entry: Entry, units: Units) -> ShownTable:
    return _as_in_the_report("Brief", tables.brief_table([entry], units))


def escape(entry: Entry, units: Units) -> ShownTable:
    return _as_in_the_report("Rule", tables.escape_table(entry, units))


def worded(findings: Iterable[Finding], units: Units) -> list[Finding]:
    return [replace(each, sentence=units.prose(legible(each.sentence))) for each in findings]


def built(alternatives: Sequence[Alternative]) -> ShownTable:
    rows = [
        (
            each.scheme,
            each.figures.desks,
            each.design.rooms,
            f"{each.figures.daylight:.0%}" + f" ({UNVERIFIED})" * each.figures.glass_assumed,
            f"{each.figures.efficiency:.0%}",
        )
        for each in alternatives[:SHOWN]
    ]
    return _table(("Scheme", "Desks", "Rooms", "Daylight", "Efficiency"), rows)


def _as_in_the_report(subject: str, table: tables.Table) -> ShownTable:
    rows = ([cell.text.replace("\n", " ") for cell in row.cells] for row in table.rows)
    return _table((subject, *table.head[1:]), rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> ShownTable:
    return ShownTable(header=tuple(header), rows=tuple(tuple(map(str, row)) for row in rows))
