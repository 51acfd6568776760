"""What is recommended and why, and what an alternative lacks, in a client's words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qbiq_dagster.model.results import WISH_KINDS, BriefLine, Entry, Results
from qbiq_dagster.writers.figures import FIGURES
from qbiq_dagster.writers.names import counted, legible
from qbiq_dagster.writers.statements import ShownCell, verdict
from qbiq_dagster.writers.units import Units

RIVALS = 2  # the next best, which the first is set against
MOST_LACKS, MOST_LEADS = 3, 3  # that are spelt out
WELL_LIT = 0.7
_LEADS = {
    "seats": "the most workplaces",
    "cost": "the lowest cost",
    "daylight": "the most daylight",
    "meeting_walk_m": "the shortest walks to meetings",
    "efficiency": "the least floor in corridors",
    "meeting_seats": "the most meeting seats",
    "pantry_walk_m": "the shortest walks to the pantry",
    "build_weeks": "the shortest build",
}


class Advice(NamedTuple):
    lead: str  # Recommended
    title: str  # Alternative 1: its name
    reasons: list[ShownCell]  # a sentence each, whose tone marks a caveat


def title_of(entry: Entry) -> str:
    return f"Alternative {entry.number}" + f": {legible(entry.name)}" * bool(entry.name)


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def _lack(line: BriefLine, units: Units) -> str:
    by, label = abs((line.asked or 0) - line.placed), legible(line.label)
    match line.kind:
        case "desks":
            return f"{counted(by, 'desk')} short"
        case "team_desks":
            return f"{legible(line.team or '')}: {counted(by, 'desk')} short"
        case "cost":
            return f"{units.short_money(by)} over budget"
        case "weeks":
            return f"{units.text('weeks', by)} too long to build"
        case "near" | "apart":
            return f"{label}: missed, at {units.text('m', line.placed)}"
        case "wish":
            return f"{label}: missed"
    team = legible(line.team or "")
    return label.removeprefix(f"{team}: ") + f" ({team})" * bool(team) + f": {by:,.0f} short"


def _missed(entry: Entry) -> Iterator[BriefLine]:
    """A room that is not placed lacks its size and its window too, which goes without saying."""
    placed = None
    for line in entry.brief_lines:
        placed = line.placed if line.kind == "space" else placed
        if not line.met and not (line.kind in ("size", "seats", "window") and line.placed == placed):
            yield line


def lacks(entry: Entry, units: Units) -> list[str]:
    """Desks and the limits come first, and a long list ends in a count of the rest."""
    missed = sorted(_missed(entry), key=lambda line: line.kind not in ("desks", "cost", "weeks"))
    if len(missed) <= MOST_LACKS + 1:
        return [_lack(line, units) for line in missed]
    return [*(_lack(line, units) for line in missed[:MOST_LACKS]), f"{len(missed) - MOST_LACKS} more lines missed"]


def advice(results: Results, entry: Entry, units: Units) -> Advice:
    """Only the first is recommended, and not if it misses the brief or fails escape by its own fault."""
    is_at_fault = any(check.fault == "layout" for check in entry.escape.checks)
    if entry.number > 1 or results.asked == 1:
        lead = "The layout"
    elif entry.brief_outcome == "missed":
        lead = "Nearest to the brief"
    else:
        lead = "The best that was found" if is_at_fault else "Recommended"
    reasons = [fit_reason(entry, units), *map(ShownCell, _merits(results, entry, units)), escape_reason(entry, units)]
    return Advice(lead, title_of(entry), reasons)


def fit_reason(entry: Entry, units: Units) -> ShownCell:
    figures = entry.alternative.figures
    holds = [
        counted(figures.seats, "workplace"),
        *[counted(figures.meeting_rooms, "meeting room")] * bool(figures.meeting_rooms),
    ]
    if entry.brief_outcome == "missed":
        return ShownCell(
            f"It holds {listed(holds)}, but not all of the brief. {'; '.join(lacks(entry, units))}.", "bad"
        )
    if doubts := dict.fromkeys(line.doubt for line in entry.brief_lines if line.doubt):
        return ShownCell(
            f"It holds {listed(holds)}. Whether it meets the brief is unverified: {'; '.join(doubts)}.", "doubt"
        )
    return ShownCell(f"It holds all of the brief, with {listed(holds)}.")


def _merits(results: Results, entry: Entry, units: Units) -> Iterator[str]:
    """Only what is measured, and rests on no guess."""
    if entry.number == 1 and (rivals := results.entries[1 : 1 + RIVALS]):
        among = f"Of the {('two', 'three')[len(rivals) - 1]} best, it has"
        leads = [words for name, words in _LEADS.items() if _leads(name, entry, rivals, units)][:MOST_LEADS]
        ranked = f"Of {len(results.entries)} alternatives, it ranks first when all the criteria are weighed together."
        yield f"{among} {listed(leads)}." if leads else ranked
    figures, organisation = entry.alternative.figures, entry.alternative.organisation
    teams = [line for line in entry.brief_lines if line.team]
    wishes = [line for line in entry.brief_lines if line.kind in WISH_KINDS]
    kept = ["every team has its desks and rooms"] * (bool(teams) and all(line.met for line in teams))
    kept += ["every wish about who sits where holds"] * (bool(wishes) and all(line.met for line in wishes))
    if kept:
        yield f"{', and '.join(kept).capitalize()}."
    if organisation and organisation.greeted:
        passes_none = organisation.visitor_walk_m is not None and not organisation.visitor_desks
        yield "Visitors are met at the door" + ", and reach their meetings without passing a desk" * passes_none + "."
    if not figures.glass_assumed and figures.daylight >= WELL_LIT:
        share = "All" if figures.daylight == 1 else f"{min(figures.daylight, 0.99):.0%} of the"
        yield f"{share} workplaces are near a window, and in sight of it."
    if spare := sum(each.desks for each in entry.alternative.layout.spare):
        yield f"Floor is left spare for {counted(spare, 'more desk')}."


def _leads(name: str, entry: Entry, rivals: Sequence[Entry], units: Units) -> bool:
    """By enough to show in the figure as it is printed."""
    figure = FIGURES[name]
    ours = figure.of(entry)
    return (
        ours is not None
        and not figure.is_guess(entry)
        and all(
            (theirs := figure.of(rival)) is not None
            and figure.better * (ours - theirs) > 0
            and figure.estimate(rival, units) != figure.estimate(entry, units)
            for rival in rivals
        )
    )


def escape_reason(entry: Entry, units: Units) -> ShownCell:
    judged, tone = entry.escape, verdict(entry.escape).tone
    if judged.passed:
        return ShownCell(f"It passes the escape checks of {judged.rules.name}.")
    if failed := [check for check in judged.checks if check.fault]:
        labels = "; ".join(check.label.lower() for check in failed)
        what = f"{counted(len(failed), 'escape check')} ({labels})"
        if all(check.fault == "building" for check in failed):
            return ShownCell(f"The building fails {what}, as it would with any layout of this brief.", tone)
        return ShownCell(f"It fails {what}.", tone)
    doubts = " ".join(dict.fromkeys(check.doubt for check in judged.checks if check.doubt))
    return ShownCell(units.prose(f"Escape is unverified. {doubts}".strip()), tone)
