"""What a revision changed: as marks on the plan, in words, and as data."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, astuple
from string import digits
from typing import Any

import shapely

from qbiq_dagster.geometry.arrays import shapes
from qbiq_dagster.geometry.shapes import grown
from qbiq_dagster.model.changes import Difference, Totals
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers.drawing.marks import Shapes
from qbiq_dagster.writers.drawing.style import Style
from qbiq_dagster.writers.names import legible
from qbiq_dagster.writers.units import Units

CHANGED = Style("A-ANNO-REVS", "#d6246e1c", "#d6246e", 0.5, key="Changed")
FORMER = Style("A-ANNO-REVS", None, "#d6246e", 0.18, dashed=True, key="As it was")
MARGIN_M = 0.15  # between a thing and its mark
MOST_NAMED = 12  # spaces that are each described; beyond that their tags are listed


def _differences(results: Results, entry: Entry) -> tuple[Difference, ...]:
    return results.changes.differences[entry.number] if results.changes else ()


def _gains(before: Totals, entry: Entry) -> Totals:
    return Totals(*(now - was for now, was in zip(astuple(entry.totals), astuple(before))))  # type: ignore[arg-type]


def change_marks(results: Results, entry: Entry) -> list[Shapes]:
    """Desks that stand together share one mark. So many former outlines as a replan leaves would hide the plan."""
    differences = _differences(results, entry)

    def outlines(shown: list[tuple[str, Any]]) -> list[Any]:
        desks = [polygon for type_, polygon in shown if polygon and type_ == "desk"]
        benches = shapely.get_parts(shapely.union_all(grown(shapes(desks), MARGIN_M)))
        return [*(polygon for type_, polygon in shown if polygon and type_ != "desk"), *benches]

    few = sum(each.type != "desk" for each in differences) <= MOST_NAMED
    former = outlines([(each.type, each.before) for each in differences if few and each.before != each.after])
    marks = Shapes(FORMER, former), Shapes(CHANGED, outlines([(each.type, each.after) for each in differences]))
    return [mark for mark in marks if mark.geometry]


def _described(each: Difference, units: Units) -> str:
    name = f"{each.tag} ({legible(each.label)})"
    was, now = (units.text("m2_fine", polygon.area if polygon else None) for polygon in (each.before, each.after))
    size = f", from {was} to {now}" if was != now else ""
    return {
        "added": f"{name} is new, with {now}.",
        "removed": f"{name} is gone.",
        "moved": f"{name} has moved{size and f', and has {now} in place of {was}'}.",
        "resized": f"{name} is resized{size}.",
        "retyped": f"{each.former_tag} has become {name}{size}.",
        "refurnished": f"{name} has its door or furniture changed.",
    }[each.fate]


def _what_changed(differences: tuple[Difference, ...], units: Units) -> Iterator[str]:
    spaces = [each for each in differences if each.type != "desk"]
    if len(spaces) <= MOST_NAMED:
        yield from (_described(each, units) for each in spaces)
    else:
        for fate in dict.fromkeys(each.fate for each in spaces):
            tags = [each.tag for each in spaces if each.fate == fate]
            tags.sort(key=lambda tag: (tag.rstrip(digits), len(tag), tag))
            yield f"{fate.capitalize()}: {', '.join(tags)}."
    if desks := Counter(each.fate for each in differences if each.type == "desk"):
        yield f"Desks: {', '.join(f'{count:,} {fate}' for fate, count in desks.items())}."
    if not differences:
        yield "No space or desk has moved."


def difference_note(results: Results, entry: Entry, units: Units) -> str:
    """In workplaces, cost and weeks. It is empty if the job is no revision."""
    if not results.changes:
        return ""
    gains, now = _gains(results.changes.before, entry), entry.totals

    def signed(gain: float, text: str) -> str:
        return f"{'+' if gain > 0 else '−'}{text}" if round(gain, 2) else "no change"

    return (
        f"Against revision {results.revision - 1}: {now.seats:,} workplaces "
        f"({signed(gains.seats, f'{abs(gains.seats):,}')}), "
        f"{units.short_money(now.cost)} ({signed(gains.cost, units.text('money', abs(gains.cost)))}), "
        f"{now.weeks:.1f} weeks ({signed(gains.weeks, f'{abs(gains.weeks):.1f}')})."
    )


def change_notes(results: Results, units: Units) -> list[str]:
    """What was asked, and for the first layout what that comes to and what changed."""
    if not (revision := results.changes):
        return []
    asked, first = units.prose(legible("; ".join(revision.asked))), results.entries[0]
    return [
        f"Changes asked for in alternative {revision.layout} of revision {results.revision - 1}: {asked}.",
        difference_note(results, first, units),
        " ".join(_what_changed(_differences(results, first), units)),
    ]


def change_data(results: Results, entry: Entry) -> dict[str, Any]:
    """The keys that a revision adds to a layout's summary."""
    if not results.changes:
        return {}

    def place(polygon: shapely.Polygon | None) -> dict[str, Any] | None:
        return {"centre": list(polygon.centroid.coords[0]), "area_m2": polygon.area} if polygon else None

    changes = [
        vars(each) | {"before": place(each.before), "after": place(each.after)} for each in _differences(results, entry)
    ]
    return {"changes": changes, "difference": asdict(_gains(results.changes.before, entry))}


def revision_data(results: Results) -> dict[str, Any]:
    """The keys that a revision adds to the job's summary. The changes are those of its first layout."""
    if not (revision := results.changes):
        return {}
    revised = {"layout": revision.layout, "asked": list(revision.asked), "before": asdict(revision.before)}
    return {"revised": revised} | change_data(results, results.entries[0])
