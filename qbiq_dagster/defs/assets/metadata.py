"""What the UI shows for each asset. Numbers stay numbers, so that Dagster plots them over time."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import dagster as dg
import shapely

from qbiq_dagster import writers
from qbiq_dagster.compute.manifests import Manifest
from qbiq_dagster.defs.assets import markdown, tables
from qbiq_dagster.defs.assets.sources import Source
from qbiq_dagster.defs.records import Delivery
from qbiq_dagster.engine.problem import SchemeSummary, Search
from qbiq_dagster.model.advice import with_key
from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.results import Results

Metadata = dict[str, Any]


def of_plan(search: Search, source: Source, units: writers.Units) -> Metadata:
    floor, brief = search.floor, search.brief
    return {
        "floor": markdown.pictures([("The floor as understood", writers.plan_svg(floor, None, units))]),
        "file": source.name,
        "brief": markdown.table(tables.understood(brief, units)),
        **_findings(tables.worded(floor.findings + brief.findings, units)),
        f"free_floor_{units.name('m')}2": round(units.convert("m2", float(floor.free.area)), 1),
        "columns": len(floor.columns),
        "ways_out": len(floor.ways_out),
        "alternatives_asked": search.alternatives,
        "seed": str(search.seed),
        "settings": dg.MetadataValue.json(source.config.model_dump(exclude_defaults=True)),
    }


def _findings(findings: Sequence[Finding]) -> Metadata:
    return {
        name: markdown.sentences([with_key(each) for each in findings if each.kind == kind])
        for name, kind in (("assumptions", "assumption"), ("not_used", "unused"))
    }


def of_schemes(floor: Floor, made: Manifest, units: writers.Units) -> Metadata:
    pictures = [
        (
            f"Scheme {preview.scheme}: {len(preview.subplans)} subplans",
            writers.scheme_svg(
                floor, shapely.from_wkt(preview.corridors), list(shapely.from_wkt(preview.subplans)), units
            ),
        )
        for preview in made.previews
    ]
    return {
        "best_schemes": markdown.pictures(pictures),
        "schemes_sampled": made.tried,
        "schemes_kept": len(made.summaries),
        "subplans": sum(note.subplans for note in made.summaries),
        **_work(made),
    }


def of_scores(made: Manifest) -> Metadata:
    return {
        "ranking": markdown.pictures(
            [("The best schemes by expected loss: shorter is better", _bars(made.summaries[:15]))]
        ),
        "schemes_scored": made.tried,
        "candidates_scored": sum(note.candidates for note in made.summaries),
        "model_version": made.model or "",
        **_work(made),
    }


def of_alternatives(
    floor: Floor, made: Manifest, alternatives: Sequence[Alternative], units: writers.Units
) -> Metadata:
    pictures = [
        (f"Scheme {first.scheme}, before ranking", writers.plan_svg(floor, first, units)) for first in alternatives[:1]
    ]
    return {
        "most_promising": markdown.pictures(pictures),
        "figures": markdown.table(tables.built(alternatives)),
        "layouts_built": made.tried,
        "layouts_valid": len(alternatives),
        **_work(made),
    }


def _work(made: Manifest) -> Metadata:
    usage = made.usage
    shown: Metadata = {"tasks": usage.tasks, "tasks_failed": usage.failed, "task_seconds": round(usage.busy_s, 2)}
    if made.job.backend == "lambda":
        shown |= usage.model_dump(include={"invocations", "retries", "peak_concurrency", "gb_seconds", "dollars"})
    if made.lost:
        shown["lost"] = markdown.sentences(made.lost)
    return shown | {"record_of_tasks": dg.MetadataValue.path(made.record)}


def of_delivery(results: Results, delivered: Delivery, units: writers.Units) -> Metadata:
    pictures = [
        (f"Layout {entry.number}. {entry.trade}", writers.plan_svg(results.floor, entry.alternative, units))
        for entry in results.entries[:3]
    ]
    first = results.entries[0]
    return {
        "best_layouts": markdown.pictures(pictures),
        "report": dg.MetadataValue.path(f"{delivered.folder}/report.html"),
        "figures": markdown.table(delivered.best),
        "brief": markdown.table(delivered.brief),
        "brief_verdict": delivered.brief_outcome,
        "asked_against_placed": markdown.table(delivered.asked_against_placed),
        "escape_verdict": delivered.escape_outcome,
        "escape": markdown.table(delivered.escape),
        "escape_note": delivered.escape_note,
        **_findings(delivered.findings),
        "notes": markdown.sentences(
            [with_key(each) for each in delivered.findings if each.kind not in ("assumption", "unused")]
        ),
        "weights": dg.MetadataValue.json(asdict(results.weights)),
        "layouts": delivered.layouts,
        "desks": first.alternative.figures.desks,
        "cost": round(first.cost.total.likely),
        "build_weeks": round(float(first.build_time.weeks), 1),
        "daylight" + "_unverified" * first.alternative.figures.glass_assumed: round(
            float(first.alternative.figures.daylight), 3
        ),
        "efficiency": round(float(first.alternative.figures.efficiency), 3),
    }


def of_app(job: str | None) -> Metadata:
    """Links, where the app is running and shows these results."""
    pages = {"open_in_app": job, "open_report": f"{job}/files/report.html"} if job else {}
    return {name: dg.MetadataValue.url(address) for name, address in pages.items()}


def _bars(notes: Sequence[SchemeSummary]) -> str:
    """A bar chart of the notes' losses."""
    least = min([0.0, *(note.loss for note in notes)])
    span = max((note.loss - least for note in notes), default=0.0) or 1.0
    rows = "".join(
        f'<g transform="translate(0 {10 + 22 * row})"><text x="8" y="13">Scheme {note.scheme}</text>'
        f'<rect x="100" width="{260 * (note.loss - least) / span:.0f}" height="16" fill="#7fa6c9"/>'
        f'<text x="370" y="13">{note.loss:.3g}</text><text x="440" y="13">{note.candidates:,} candidates</text></g>'
        for row, note in enumerate(notes)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="580" height="{16 + 22 * len(notes)}" '
        f'font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="#fff"/>{rows}</svg>'
    )
