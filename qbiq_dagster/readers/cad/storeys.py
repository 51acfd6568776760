"""Choosing among the storeys of a model, or the plans on a sheet."""

from collections.abc import Sequence

import numpy as np
import shapely

from qbiq_dagster.model.errors import question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers.cad.footprint import Footprint
from qbiq_dagster.readers.cad.shapes import thickened
from qbiq_dagster.readers.cad.sketch import Sketch
from qbiq_dagster.readers.doors import spoken
from qbiq_dagster.readers.words import matcher, plain, vocabulary


def named_storey(wanted: str, names: Sequence[str], listing: str, choices: tuple[str, ...]) -> int:
    """The index of the storey with this name, or else of the only one whose name holds these words."""
    exact = [index for index, name in enumerate(names) if plain(name) == plain(wanted)]
    partly = [index for index, name in enumerate(names) if f" {plain(wanted)} " in f" {plain(name)} "]
    if not exact and len(partly) != 1:
        raise question(
            "unknown_storey", f"no one storey is called {wanted!r}. There are: {listing}.", "storey", choices
        )
    return (exact or partly)[0]


def storey_chosen(sentence: str, is_guess: bool, choices: tuple[str, ...]) -> Finding:
    return Finding("assumption", "storey_chosen", sentence, choices, setting="storey" if is_guess else None)


def chosen_plan(plans: list[Footprint], sketch: Sketch, wanted: str | None) -> tuple[list[Footprint], list[Finding]]:
    """The plan that is asked for, or the only one there is, with a note on the choice."""
    row_m = min(plan.envelope.bounds[3] - plan.envelope.bounds[1] for plan in plans)
    top = max(plan.envelope.centroid.y for plan in plans)
    plans = sorted(plans, key=lambda plan: (round((top - plan.envelope.centroid.y) / row_m), plan.envelope.centroid.x))
    if len(plans) == 1:
        unused = f"The drawing holds one plan, so the storey {wanted!r} was not looked for."
        return plans, [Finding("unused", "storey_unused", unused)] * bool(wanted)
    titles = _titles(plans, sketch)
    listing = "; ".join(
        f"{number}"
        + f" {title!r}" * bool(title)
        + f" ({plan.envelope.area:,.0f} m² at {spoken(plan.envelope.centroid)})"
        for number, (plan, title) in enumerate(zip(plans, titles), 1)
    )
    numbers = tuple(str(number) for number in range(1, len(plans) + 1))
    if wanted:
        by_number = wanted.isdecimal() and 1 <= int(wanted) <= len(plans)
        index = int(wanted) - 1 if by_number else named_storey(wanted, titles, listing, numbers)
        return [plans[index]], [storey_chosen(f"This is plan {index + 1} of {len(plans)}: {listing}.", False, numbers)]
    if not all(_is_copy(plan, plans[0]) for plan in plans[1:]):
        raise question(
            "which_storey",
            f"it holds {len(plans)} plans. Choose one, by number or title: {listing}.",
            "storey",
            numbers,
        )
    return plans[:1], [
        storey_chosen(f"The drawing holds {len(plans)} copies of one plan, and the first is used.", True, numbers)
    ]


def _titles(plans: list[Footprint], sketch: Sketch) -> list[str]:
    """For each plan, the nearest text that names a storey and is nearer to it than to another."""
    is_title = matcher(vocabulary("drawings")["titles"])
    found = [
        (" ".join(text.split()), point)
        for text, point in zip(sketch.texts, sketch.text_points)
        if len(text) < 60 and is_title.search(plain(text))
    ]
    titles = [""] * len(plans)
    distances = [[plan.envelope.distance(point) for plan in plans] for _, point in found]
    for row, (text, _) in sorted(zip(distances, found), key=lambda pair: -min(pair[0])):
        titles[row.index(min(row))] = text
    return titles


def _is_copy(plan: Footprint, other: Footprint) -> bool:
    """Whether the two have the same outer wall, and much the same walls within."""
    shift = np.subtract(other.envelope.centroid.coords[0], plan.envelope.centroid.coords[0])
    moved, ink = shapely.transform([plan.envelope, plan.ink.intersection(plan.envelope)], lambda points: points + shift)
    others = other.ink.intersection(other.envelope)
    unmatched = ink.difference(thickened(others, 0.15)).area + others.difference(thickened(ink, 0.15)).area
    return moved.symmetric_difference(other.envelope).area < 0.01 * moved.area and unmatched < 0.03 * ink.area
