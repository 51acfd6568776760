"""The PDF: the recommendation, a comparison, a sheet for each alternative to scale, and the basis of it all."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any, NamedTuple

from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers import statements, tables
from qbiq_dagster.writers.advice import advice, lacks
from qbiq_dagster.writers.as_built import as_built_words, drawing_of
from qbiq_dagster.writers.changes import difference_note
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.legend import keys
from qbiq_dagster.writers.drawing.margin import Margin, plan_margin
from qbiq_dagster.writers.drawing.plan import Drawing, escape_plan, overview
from qbiq_dagster.writers.figures import headlines
from qbiq_dagster.writers.letterhead import letterhead_of
from qbiq_dagster.writers.names import legible
from qbiq_dagster.writers.solids.cutaway import cutaway_svg
from qbiq_dagster.writers.svg import svg_element
from qbiq_dagster.writers.typesetting import PAPERS, typeset
from qbiq_dagster.writers.units import Units

SCALES = {
    "metric": {n: f"1:{n}" for n in (50, 75, 100, 125, 150, 200, 250, 500, 1000, 2000, 5000)},
    "imperial": {
        **{
            n: f'{inches}" = 1\'-0"'
            for n, inches in {48: "1/4", 64: "3/16", 96: "1/8", 128: "3/32", 192: "1/16"}.items()
        },
        **{12 * feet: f"1\" = {feet}'" for feet in (20, 30, 50, 100, 200, 500)},
    },
}
SMALLEST_LEGIBLE = 200  # the scale past which labels are too small to read, and the paper grows instead
MARGIN_MM, PANEL_MM, GUTTER_MM = 10, 82, 7  # on the smallest paper; they grow with it
MOST_GROWTH = 1.8
MOST_LISTED = 80  # rooms, which fill a page
ESCAPE_KEYS = {look.key for look in (style.ESCAPE_CORRIDOR, style.WAY_IN, style.WAY_OUT, style.ROUTE)}


class PdfSheet(NamedTuple):
    paper: str
    width: float
    height: float
    growth: float
    scale: int


def choose_sheet(width_m: float, height_m: float, system: str) -> PdfSheet:
    """The smallest paper on which the plan is legible, and the largest scale that fits it."""
    papers = PAPERS[system]
    least_width, least_height = min(papers.values())
    for paper, (width, height) in papers.items():
        growth = min(width / least_width, height / least_height, MOST_GROWTH)
        across, down = width - growth * (2 * MARGIN_MM + PANEL_MM + GUTTER_MM), height - growth * 2 * MARGIN_MM
        needed = 1000 * max(width_m / across, height_m / down)
        scale = min((each for each in SCALES[system] if each >= needed), default=max(SCALES[system]))
        sheet = PdfSheet(paper, width, height, growth, scale)
        if scale <= SMALLEST_LEGIBLE:
            break
    return sheet


def pdf(results: Results, entries: Sequence[Entry], drawings: Sequence[Drawing], units: Units) -> bytes:
    """The first of the entries has the cover and the room schedule."""
    shell, first = drawings[0].shell, entries[0]
    margin, bare = plan_margin(shell, units), Margin([], [], shell.bounds)
    left, low, right, high = margin.bounds
    sheet = choose_sheet(right - left, high - low, units.system)
    pictures = {"cutaway.svg": cutaway_svg(drawings[0])}
    escapes = [escape_plan(drawing) for drawing in drawings]
    for entry, drawing, escape in zip(entries, drawings, escapes):
        pictures[f"{entry.number}.svg"] = svg_element(drawing, margin, drawing.marks)
        pictures[f"{entry.number}-escape.svg"] = svg_element(escape, bare if len(entries) > 1 else margin, ["escape"])
        pictures[f"{entry.number}-overview.svg"] = svg_element(overview(drawing), bare)
    is_short = len(first.alternative.layout.spaces) <= MOST_LISTED
    if results.as_built:
        pictures["as-built.svg"] = svg_element(drawing_of(results, results.as_built, units), bare)
    words = statements.about_the_job(results, units)
    data = words | {
        "notes": words["notes"] if first.number == 1 else [],
        "advice": advice(results, first, units)._asdict(),
        "sheet": sheet._asdict() | {"margin": MARGIN_MM, "panel": PANEL_MM, "gutter": GUTTER_MM},
        "scale": f"{SCALES[units.system][sheet.scale]} on {sheet.paper}",
        "plan_width": 1000 * (right - left) / sheet.scale,
        "aspect": (right - left) / (high - low),
        "plans": [_plan(results, entry, drawing, units) for entry, drawing in zip(entries, drawings)],
        "escape_legend": [key for key in keys(escapes[0], "escape") if key.text in ESCAPE_KEYS],
        "figures": tables.figures_table(results, entries, units),
        "brief": tables.brief_table(entries, units),
        "cost": tables.cost_table(results, entries, units),
        "as_built": as_built_words(results, entries, units),
        "understood": tables.understood_table(results, units),
        "teams": tables.teams_table(first, drawings[0].teams),
        "wishes": tables.wishes_table(first, units),
        "schedule": (tables.schedule_table if is_short else tables.summed_schedule)(first, units),
        "uses": tables.uses_table(results.floor, first, units),
        "programme": tables.programme(first, units, first.build_time.weeks),
        "weeks": units.text("weeks", first.build_time.weeks),
    }
    return typeset("report.typ", letterhead_of(results), units, data, pictures)


def _plan(results: Results, entry: Entry, drawing: Drawing, units: Units) -> dict[str, Any]:
    return {
        "number": entry.number,
        "name": legible(entry.name),
        "trade": legible(entry.trade),
        "badges": statements.badges(entry),
        "lacks": lacks(entry, units),
        "headlines": headlines(results, entry, units),
        "cost": f"{statements.cost_note(entry, units)} {difference_note(results, entry, units)}".strip(),
        "escape": tables.escape_table(entry, units),
        "legend": keys(drawing, *drawing.marks),
        "tags": shorten("; ".join(drawing.tag_key), 600, placeholder=" …"),
    }
