"""What the user must be told of a job's outcome, beyond its figures."""

from collections.abc import Iterator, Sequence

from qbiq_dagster.assess.verdict import FAILURE_ON_GUESS, LEVEL_UNKNOWN, PASS_ON_GUESS
from qbiq_dagster.model.catalogue import OFFICE_TYPES
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.results import WISH_KINDS, Entry

_SETTLED_BY = {PASS_ON_GUESS: "exits", FAILURE_ON_GUESS: "exits", LEVEL_UNKNOWN: "level"}


def outcome_findings(entries: Sequence[Entry], count: int) -> Iterator[Finding]:
    best = entries[0]
    yield from _of_brief(best)
    yield from _of_styles(entries)
    fits = [entry.brief_outcome != "missed" for entry in entries]
    if best.brief_met and (fitting := sum(fits)) < len(entries):
        which, meet = (f"the first {fitting}", "meet") if fitting > 1 else ("the first", "meets")
        which = which if all(fits[:fitting]) else str(fitting)
        yield Finding("note", "some_miss_brief", f"Only {which} of the {len(entries)} alternatives {meet} the brief.")
    if len(entries) < count:
        yield Finding(
            "note",
            "fewer_alternatives",
            f"Fewer alternatives than asked: {len(entries)} of {count}. "
            "The search found no more for this floor that are valid and not near copies of these.",
        )
    if (work := best.alternative.work) and (widened := work.doors_widened):
        doors = f"{len(widened)} built doors are" if len(widened) > 1 else "One built door is"
        sentence = f"{doors} too narrow for the rules. The first layout widens each where it stands, and prices that."
        yield Finding("note", "doors_widened", sentence, place=widened[0])
    yield from _of_escape(best)


def _of_styles(entries: Sequence[Entry]) -> Iterator[Finding]:
    firsts = {entry.brief.style: entry for entry in reversed(entries)}
    if len(firsts) > 1:
        briefs = "; ".join(
            f"{entry.brief.style}, as in alternative {entry.number}, has {entry.brief.desks:,} open-plan desks and "
            f"{sum(entry.brief.counts[each] for each in OFFICE_TYPES):,} offices"
            for entry in sorted(firsts.values(), key=lambda entry: entry.number)
        )
        sentence = (
            f"No style was given, so the alternatives differ in it, and each is judged by its own brief: {briefs}."
        )
        yield Finding("note", "styles_differ", sentence)


def _of_brief(best: Entry) -> Iterator[Finding]:
    missed = [line for line in best.brief_lines if not line.met]
    if short := [line for line in missed if line.kind not in ("cost", "weeks", *WISH_KINDS)]:
        lines = "; ".join(f"{line.label}, {line.placed:g} of {line.asked:g}" for line in short)
        sentence = f"The brief did not fit. These are the nearest valid layouts, and the first is short of: {lines}."
        yield Finding("missed", "brief_short", sentence)
    for line in missed:
        if line.kind == "cost":
            sentence = f"The first layout is over the brief's cost limit: {line.placed:,.0f} against {line.asked:,.0f}."
            yield Finding("missed", "over_budget", sentence)
        elif line.kind == "weeks":
            sentence = f"The first layout is over the brief's time limit: {line.placed:g} weeks against {line.asked:g}."
            yield Finding("missed", "over_time", sentence)
        elif line.kind in WISH_KINDS:
            walk = f", with a walk of {line.placed:g} m against {line.asked:g} m" * (line.kind != "wish")
            yield Finding("missed", "wish_missed", f"The first layout misses a wish: {line.label}{walk}.")
    if best.brief_outcome == "unverified":
        doubts = "; ".join(dict.fromkeys(line.doubt for line in best.brief_lines if line.doubt))
        yield Finding("note", "brief_unverified", f"Everything is placed, but the brief is unverified: {doubts}.")


def _of_escape(best: Entry) -> Iterator[Finding]:
    verdict = best.escape
    for fault in ("building", "layout"):
        if failed := " and ".join(check.label.lower() for check in verdict.checks if check.fault == fault):
            sentence = (
                f"The first layout fails the escape check ({verdict.rules.name}) on {failed}: a fault of the {fault}."
            )
            yield Finding("fault", f"escape_{fault}", sentence)
    if verdict.outcome == "unverified":
        doubts = " ".join(dict.fromkeys(check.doubt for check in verdict.checks if check.doubt))
        setting = next((name for doubt, name in _SETTLED_BY.items() if doubt in doubts), None)
        yield Finding("note", "escape_unverified", f"Escape is unverified. {doubts}", setting=setting)
