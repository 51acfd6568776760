"""report.html: one page that needs no network."""

import gzip
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import orjson

from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers import statements, tables
from qbiq_dagster.writers.advice import advice, lacks, title_of
from qbiq_dagster.writers.as_built import as_built_words, drawing_of
from qbiq_dagster.writers.changes import difference_note
from qbiq_dagster.writers.drawing.margin import Margin
from qbiq_dagster.writers.drawing.plan import Drawing, overview
from qbiq_dagster.writers.figures import Figure, figures_of, headlines
from qbiq_dagster.writers.letterhead import letterhead_of
from qbiq_dagster.writers.names import legible
from qbiq_dagster.writers.page import import_map, page
from qbiq_dagster.writers.svg import svg_element
from qbiq_dagster.writers.units import Units
from qbiq_dagster.writers.view import layout_view

LEADERS = 3
SORTS = ("seats", "cost", "cost_per_seat", "build_weeks", "daylight", "utilisation", "efficiency", "exit_walk_m")
ASCII = bytes(range(128))


class Packed(NamedTuple):
    """An alternative's details as the page holds them."""

    data: str  # JSON, gzipped, in base64
    characters: str  # those that it uses beyond ASCII


def packed(results: Results, entry: Entry, drawing: Drawing, units: Units, chart_weeks: float) -> Packed:
    details = orjson.dumps(details_of(results, entry, drawing, units, chart_weeks), tuple, orjson.OPT_SERIALIZE_NUMPY)
    data = b64encode(gzip.compress(details, compresslevel=1, mtime=0)).decode()
    return Packed(data, "".join(set(details.translate(None, ASCII).decode())))


def report_html(
    results: Results,
    drawings: Sequence[Drawing],
    details: Sequence[Packed],
    units: Units,
    documents: Sequence[Mapping[str, str]],
    pdf: str,
) -> str:
    """The three best are plain markup, so that a mail preview shows them. The script unpacks the rest on demand.

    `drawings` are of those three, and `documents` has the paths of their files by format. `pdf` is that of the PDF.
    """
    entries, shell, head = results.entries, drawings[0].shell, letterhead_of(results)
    figures = figures_of(results)
    words = statements.about_the_job(results, units) | {
        "advice": advice(results, entries[0], units),
        "cost_note": statements.cost_note(entries[0], units),
        "as_built": as_built_words(results, entries[:LEADERS], units),
        "understood": tables.understood_table(results, units),
    }
    layouts = [card_of(results, entry, figures, units) for entry in entries]
    left, low, right, high = shell.bounds
    # A brief for a set number of desks often gives every alternative the same number, and so nothing to plot.
    across = "seats" if len({entry.alternative.figures.seats for entry in entries}) > 1 else "utilisation"
    bare, best = Margin([], [], shell.bounds), entries[:LEADERS]
    return page(
        "report.html",
        head,
        "".join(each.characters for each in details) + units.sign + str(words) + str(layouts),
        **words,
        modules=import_map("report.js"),
        aspect=round(min(2.4, max(0.8, (right - left) / (high - low))), 3),
        count=len(entries),
        as_built_plan=results.as_built
        and svg_element(drawing_of(results, results.as_built, units), bare, prefix="built-"),
        leaders=[
            card
            | {
                "plan": svg_element(
                    overview(drawing) if drawing.is_vast else drawing,
                    bare,
                    drawing.marks,
                    prefix=f"best{card['number']}-",
                )
            }
            for card, drawing in zip(layouts[:LEADERS], drawings)
        ],
        plain_tables=[tables.figures_table(results, best, units), tables.brief_table(best, units)],
        weights=asdict(results.weights),
        sorts={name: figures[name].name(units) for name in SORTS},
        data={
            "layouts": layouts,
            "figures": {name: {"label": each.name(units), "better": each.better} for name, each in figures.items()},
            "sign": units.sign,
            "across": across,
            "documents": [dict(each) for each in documents],
            "pdf": pdf,
            "firm": head.firm,
        },
        packed=[each.data for each in details],
    )


def card_of(results: Results, entry: Entry, figures: Mapping[str, Figure], units: Units) -> dict[str, Any]:
    return {
        "number": entry.number,
        "name": legible(entry.name),
        "title": title_of(entry),
        "trade": legible(entry.trade),
        "badges": statements.badges(entry),
        "lacks": "; ".join(lacks(entry, units)),
        "headlines": list(headlines(results, entry, units).items()),
        "figures": {
            name: None if (value := each.of(entry)) is None else float(value) for name, each in figures.items()
        },
        "texts": {name: figures[name].estimate(entry, units) for name in SORTS},
        "price": units.short_money(entry.cost.total.likely),
        "tier": entry.tier,
        "scores": {name: round(float(score), 5) for name, score in entry.scores.items()},
        "brief": bool(entry.brief_met),
        "escape": entry.escape.passed,
        "unsprinklered": entry.unsprinklered.passed,
        "pareto": bool(entry.pareto),
    }


def details_of(results: Results, entry: Entry, drawing: Drawing, units: Units, chart_weeks: float) -> dict[str, Any]:
    return {
        "figures": tables.figures_table(results, [entry], units),
        "brief": tables.brief_table([entry], units),
        "teams": tables.teams_table(entry, drawing.teams),
        "wishes": tables.wishes_table(entry, units),
        "escape": tables.escape_table(entry, units),
        "cost": tables.cost_table(results, [entry], units),
        "schedule": tables.schedule_table(entry, units),
        "programme": tables.programme(entry, units, chart_weeks),
        "costNote": f"{statements.cost_note(entry, units)} {difference_note(results, entry, units)}".strip(),
        "view": layout_view(results, entry, units, drawing),
    }
