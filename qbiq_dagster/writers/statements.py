"""What the documents say in words: verdicts, assumptions and small print."""

from typing import Any, NamedTuple

from qbiq_dagster.model.escape import EscapeCheck, Verdict
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers.figures import FIGURES
from qbiq_dagster.writers.names import legible
from qbiq_dagster.writers.units import Units


class Cell(NamedTuple):
    text: str
    tone: str = ""  # good, bad or best


def check_result(check: EscapeCheck) -> Cell:
    return Cell("Passes", "good") if check.passed else Cell(f"Fails: {check.fault}", "bad")


def verdict(judged: Verdict) -> Cell:
    """A failure says whose fault it is, since no other layout would mend the building's."""
    faults = sorted({check.fault for check in judged.checks if check.fault})
    return Cell(f"Fails: {' and '.join(faults)}", "bad") if faults else Cell("Passes", "good")


def badges(entry: Entry) -> list[Cell]:
    faults = {check.fault for check in entry.escape.checks}
    at_fault = "layout" if "layout" in faults else "building"
    return [
        Cell("Meets the brief", "good") if entry.brief_met else Cell("Misses the brief", "bad"),
        Cell("Passes escape", "good") if entry.escape.passed else Cell(f"The {at_fault} fails escape", "bad"),
    ]


def escape_note(entry: Entry) -> str:
    note = f"Under {entry.escape.rules.name}, for {entry.escape.people:,} people."
    note += f" Without sprinklers (IBC) it would {'pass' if entry.unsprinklered.passed else 'fail'}."
    if any(check.fault == "building" for check in (*entry.escape.checks, *entry.unsprinklered.checks)):
        note += " A fault of the building would be there in any layout of this brief."
    return note


def rates_note(results: Results) -> str:
    if results.prices.estimated:
        return f"Rates are estimates in {legible(results.prices.currency)}, not quotations."
    return f"Rates are from the price book supplied, in {legible(results.prices.currency)}."


def notes(results: Results, units: Units) -> list[str]:
    return [units.prose(legible(note.sentence)) for note in results.notes]


def assumptions(results: Results, units: Units) -> list[str]:
    return [
        *(units.prose(legible(assumption.sentence)) for assumption in results.assumptions),
        f"Desks are {units.size(*results.brief.desk_size_m)}.",
        f"Escape is checked against {results.rules.name}. The check is a planning aid, not a review for compliance.",
        f"{rates_note(results)} Build time follows from the same quantities, and leaves out permits and lead times.",
        "The thickness of the outer wall and the widths of existing doors are drawn by convention, not surveyed.",
    ]


def about_the_job(results: Results, units: Units) -> dict[str, Any]:
    """All that the report and the PDF say that is about no one alternative."""
    free, gross = units.area(results.floor.free.area), units.area(results.floor.outline.area)
    meanings = {figure.name(units): units.prose(figure.meaning) for figure in FIGURES.values() if figure.meaning}
    return {
        "name": legible(results.floor.name),
        "about": f"{free} of free floor" + f" in {gross} gross" * (free != gross),
        "notes": notes(results, units),
        "assumptions": assumptions(results, units),
        "glossary": meanings | {"Escape": "A failure names its cause: this layout, or the building in any layout."},
    }


def cost_note(entry: Entry, units: Units) -> str:
    total, by_layout, money = entry.cost.total, entry.cost.by_layout, units.short_money
    return (
        f"The cost could range from {money(total.low)} to {money(total.high)}. "
        f"Of the likely {money(total.likely)}, the part that depends on the layout is {money(by_layout.likely)}."
    )
