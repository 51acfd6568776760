"""A floor's fit-out as it stands, beside the alternatives: its plan, its figures and the rules that it breaks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from typing import Any

from qbiq_dagster.model.alternative import AsBuilt, Figures
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers.drawing.legend import full_margin
from qbiq_dagster.writers.drawing.plan import Drawing, draw_plan
from qbiq_dagster.writers.figures import FIGURES
from qbiq_dagster.writers.geojson import layout_geojson
from qbiq_dagster.writers.letterhead import letterhead_of
from qbiq_dagster.writers.seal import sealed
from qbiq_dagster.writers.statements import ShownCell
from qbiq_dagster.writers.svg import svg_file
from qbiq_dagster.writers.tables import Row, Table
from qbiq_dagster.writers.units import Units

LAYOUT, PLAN = "as-built.geojson", "as-built.svg"
MEASURED = [name for name in FIGURES if name in {field.name for field in fields(Figures)}]
MOST_OF_A_KIND = 2  # faults that are spelt out; summary.json has all


def drawing_of(results: Results, as_built: AsBuilt, units: Units) -> Drawing:
    return draw_plan(results.floor, as_built.alternative, units, squared=True)


def _as_entry(results: Results, as_built: AsBuilt) -> Entry:
    """Good only for the figures that are measured."""
    return replace(results.entries[0], alternative=as_built.alternative)


def as_built_words(results: Results, entries: Sequence[Entry], units: Units) -> dict[str, Any] | None:
    if not (as_built := results.as_built):
        return None
    columns = [_as_entry(results, as_built), *entries]
    rows = [
        Row([ShownCell(FIGURES[name].name(units)), *(ShownCell(FIGURES[name].text(each, units)) for each in columns)])
        for name in MEASURED
    ]
    by_code = defaultdict(list)
    for fault in as_built.faults:
        by_code[fault.code].append(units.prose(fault.sentence))
    faults = [
        " ".join(its[:MOST_OF_A_KIND])
        + f" There are {len(its) - MOST_OF_A_KIND} more like it." * (len(its) > MOST_OF_A_KIND)
        for its in by_code.values()
    ]
    is_drawn = results.floor.fit_out and not results.floor.fit_out.layout.corridors
    note = "Corridors are inferred. Furniture is read only roughly, so its clearances are not all checked."
    head = ["", "As built", *(f"Alt. {entry.number}" for entry in entries)]
    return {"table": Table("By the same figures", head, rows, note if is_drawn else ""), "faults": faults}


def as_built_data(results: Results) -> dict[str, Any]:
    """The key that a fit-out adds to the job's summary."""
    if not (as_built := results.as_built):
        return {}
    figures = {name: FIGURES[name].of(_as_entry(results, as_built)) for name in MEASURED}
    rooms, faults = len(as_built.alternative.layout.rooms), [asdict(fault) for fault in as_built.faults]
    return {"as_built": {"file": LAYOUT, "rooms": rooms, **figures, "faults": faults}}


def as_built_files(results: Results, units: Units) -> dict[str, bytes]:
    if not (as_built := results.as_built):
        return {}
    its, head, drawing = as_built.alternative, letterhead_of(results), drawing_of(results, as_built, units)
    margin = full_margin(drawing, head.title, ["As built", *head.lines], units, colour=head.accent)
    return {
        LAYOUT: layout_geojson(results.floor, its.layout, its.partitions, its.work).encode(),
        PLAN: sealed(svg_file(drawing, margin, f"{head.title}, as built", logo=head.logo).encode(), "svg"),
    }
