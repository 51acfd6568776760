"""What the documents say in words: verdicts, assumptions and small print."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from qbiq_dagster.model.escape import EscapeCheck, Verdict
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers.changes import change_notes
from qbiq_dagster.writers.figures import figures_of
from qbiq_dagster.writers.names import legible
from qbiq_dagster.writers.units import Units


class ShownCell(NamedTuple):
    text: str
    tone: str = ""  # good, doubt, bad or best


# What these findings say of the first layout, the recommendation beside them says already.
IN_THE_ADVICE = (
    "over_budget",
    "over_time",
    "wish_missed",
    "brief_unverified",
    "escape_building",
    "escape_layout",
    "escape_unverified",
)
LEFT_OUT = "Costs leave out tax, IT, moving and the landlord's works."
UNVERIFIED = ShownCell("Unverified", "doubt")
BRIEF_OUTCOMES = {"met": ShownCell("Met", "good"), "missed": ShownCell("Missed", "bad"), "unverified": UNVERIFIED}


def _outcome(checks: Sequence[EscapeCheck]) -> ShownCell:
    """A failure says whose fault it is, since no other layout would mend the building's."""
    if faults := sorted({check.fault for check in checks if check.fault}):
        return ShownCell(f"Fails: {' and '.join(faults)}", "bad")
    return ShownCell("Passes", "good") if all(check.passed for check in checks) else UNVERIFIED


def check_result(check: EscapeCheck) -> ShownCell:
    return _outcome([check])


def verdict(judged: Verdict) -> ShownCell:
    return _outcome(judged.checks)


def badges(entry: Entry) -> list[ShownCell]:
    at_fault = "layout" if any(check.fault == "layout" for check in entry.escape.checks) else "building"
    brief = {"met": "Meets the brief", "missed": "Misses the brief", "unverified": "Brief unverified"}
    escape = {"passes": "Passes escape", "fails": f"The {at_fault} fails escape", "unverified": "Escape unverified"}
    return [
        ShownCell(brief[entry.brief_outcome], BRIEF_OUTCOMES[entry.brief_outcome].tone),
        ShownCell(escape[entry.escape.outcome], verdict(entry.escape).tone),
    ]


def escape_note(entry: Entry, units: Units) -> str:
    judged = entry.escape
    would = {"passes": "pass", "fails": "fail", "unverified": "be unverified"}[entry.unsprinklered.outcome]
    sentences = [f"Under {judged.rules.name}, for {judged.people:,} people. Without sprinklers (IBC) it would {would}."]
    if any(check.fault == "building" for check in (*judged.checks, *entry.unsprinklered.checks)):
        sentences.append("A fault of the building would be there in any layout of this brief.")
    sentences += dict.fromkeys(check.doubt for check in judged.checks if check.doubt)
    if judged.not_checked:
        sentences.append(f"Not checked: {'; '.join(judged.not_checked)}.")
    return units.prose(" ".join(sentences))


def rates_note(results: Results) -> str:
    if results.prices.estimated:
        return f"Rates are estimates in {legible(results.prices.currency)}, not quotations. {LEFT_OUT}"
    return f"Rates are from the price book supplied, in {legible(results.prices.currency)}. {LEFT_OUT}"


def notes(results: Results, units: Units, but: Collection[str] = ()) -> list[str]:
    """`but` has the codes of those to leave out."""
    return [
        *change_notes(results, units),
        *(units.prose(legible(note.sentence)) for note in results.notes if note.code not in but),
    ]


def unused(results: Results, units: Units) -> list[str]:
    return [units.prose(legible(each.sentence)) for each in results.assumptions if each.kind == "unused"]


def assumptions(results: Results, units: Units) -> list[str]:
    return [
        *(units.prose(legible(each.sentence)) for each in results.assumptions if each.kind != "unused"),
        f"Escape is checked against {results.rules.name}. The check is a planning aid, not a review for compliance.",
        f"{rates_note(results)} Build time follows from the same quantities, and leaves out permits and lead times.",
        "The thickness of the outer wall, the widths of existing doors and all heights are conventions, not surveyed.",
        "North is taken to be up in the source. Rooms are measured on the centre lines of their partitions.",
    ]


def about_the_job(results: Results, units: Units) -> dict[str, Any]:
    """All that the report and the PDF say that is about no one alternative."""
    free, gross = units.area(results.floor.free.area), units.area(results.floor.outline.area)
    rentable = results.brief.rentable_m2
    meanings = {
        figure.name(units): units.prose(figure.meaning) for figure in figures_of(results).values() if figure.meaning
    }
    return {
        "about": f"{free} of free floor"
        + f" in {gross} gross" * (free != gross)
        + (f", {units.area(rentable)} rentable" if rentable else ""),
        "notes": notes(results, units, IN_THE_ADVICE),
        "assumptions": assumptions(results, units),
        "unused": unused(results, units),
        "glossary": meanings
        | {
            "Escape": "A failure names its cause: this layout, or the building in any layout.",
            "Unverified": "It would hold, but only on a guess about the floor that someone should check.",
        },
    }


def cost_note(entry: Entry, units: Units) -> str:
    low, high = map(units.short_money, (entry.cost.total.low, entry.cost.total.high))
    of_work = " It is only of the work on what is built, and of furniture beyond that there." * bool(
        entry.alternative.work
    )
    return f"The cost is an estimate, which could range from {low} to {high}.{of_work} {LEFT_OUT}"
