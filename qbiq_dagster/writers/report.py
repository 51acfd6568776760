"""report.html: one page that needs no network."""

import gzip
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import asdict
from string import printable
from typing import Any

import orjson

from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers import fonts, statements, tables
from qbiq_dagster.writers.drawing.legend import scale_bar
from qbiq_dagster.writers.drawing.plan import Drawing
from qbiq_dagster.writers.figures import FIGURES, headlines
from qbiq_dagster.writers.page import import_map, template
from qbiq_dagster.writers.svg import svg_element
from qbiq_dagster.writers.units import Units
from qbiq_dagster.writers.view import layout_view

LEADERS = 3
SORTS = ("seats", "cost", "cost_per_seat", "build_weeks", "daylight", "utilisation", "efficiency", "exit_walk_m")
SIGNS = "²×–−…≤≥·‹›•"  # what the page's own text and script use beyond ASCII


def report_html(results: Results, drawings: Sequence[Drawing], units: Units) -> str:
    """The three best are plain markup, so that a mail preview shows them. The script unpacks the rest on demand."""
    entries, margin = results.entries, scale_bar(drawings[0].shell, units)
    longest = max(entry.build_time.weeks for entry in entries)
    packed, characters = [], set(printable + SIGNS)
    for entry, drawing in zip(entries, drawings):
        details = _details(results, entry, drawing, units, longest)
        data = orjson.dumps(details, tuple, orjson.OPT_SERIALIZE_NUMPY)
        characters.update(data.decode())
        packed.append(b64encode(gzip.compress(data, compresslevel=2, mtime=0)).decode())
    words = statements.about_the_job(results, units)
    layouts = [_card(entry, units) for entry in entries]
    understood = tables.understood_table(results, units)
    text = "".join(characters) + str(understood) + str(words) + str(layouts) + units.sign
    left, low, right, high = margin.bounds
    # A brief for a set number of desks often gives every alternative the same seats, and so nothing to plot.
    across = "seats" if len({entry.alternative.figures.seats for entry in entries}) > 1 else "utilisation"
    return template("report.html").render(
        modules=import_map("report.js"),
        **words,
        fonts=fonts.font_face(text) + fonts.font_face(text, bold=True),
        aspect=round(min(2.4, max(0.8, (right - left) / (high - low))), 3),
        count=len(entries),
        leaders=[
            card | {"plan": svg_element(drawing, margin, prefix=f"best{card['number']}-")}
            for card, drawing in zip(layouts[:LEADERS], drawings)
        ],
        plain_tables=[tables.figures_table(entries[:LEADERS], units), tables.brief_table(entries[:LEADERS], units)],
        understood=understood,
        weights=asdict(results.weights),
        sorts={name: FIGURES[name].name(units) for name in SORTS},
        data={
            "layouts": layouts,
            "figures": {name: {"label": each.name(units), "better": each.better} for name, each in FIGURES.items()},
            "sign": units.sign,
            "across": across,
        },
        packed=packed,
    )


def _card(entry: Entry, units: Units) -> dict[str, Any]:
    return {
        "number": entry.number,
        "trade": entry.trade,
        "badges": statements.badges(entry),
        "headlines": list(headlines(entry, units).items()),
        "figures": {
            name: None if (value := each.of(entry)) is None else float(value) for name, each in FIGURES.items()
        },
        "texts": {name: FIGURES[name].text(entry, units) for name in SORTS},
        "price": units.short_money(entry.cost.total.likely),
        "tier": entry.tier,
        "scores": {name: round(float(score), 5) for name, score in entry.scores.items()},
        "brief": bool(entry.brief_met),
        "escape": entry.escape.passed,
        "unsprinklered": entry.unsprinklered.passed,
        "pareto": bool(entry.pareto),
    }


def _details(results: Results, entry: Entry, drawing: Drawing, units: Units, chart_weeks: float) -> dict[str, Any]:
    return {
        "figures": tables.figures_table([entry], units),
        "brief": tables.brief_table([entry], units),
        "escape": tables.escape_table(entry, units),
        "cost": tables.cost_table(results, [entry], units),
        "schedule": tables.schedule_table(entry, units),
        "programme": tables.programme(entry, units, chart_weeks),
        "costNote": statements.cost_note(entry, units),
        "view": layout_view(results, entry, units, drawing),
    }
