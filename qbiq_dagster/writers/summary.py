"""summary.json, for programs. Its figures are metric, whatever units the documents use."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import orjson

from qbiq_dagster.model.escape import Verdict
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers.as_built import as_built_data
from qbiq_dagster.writers.changes import change_data, revision_data
from qbiq_dagster.writers.drawing.teams import team_looks
from qbiq_dagster.writers.figures import Figure, figures_of
from qbiq_dagster.writers.tables import team_counts

VERSION = 1


def summary_json(
    results: Results, layout_files: Sequence[str], files: Sequence[str], source: Mapping[str, Any] | None
) -> bytes:
    figures = figures_of(results)
    summary = {
        "version": VERSION,
        "name": results.floor.name,
        **({} if source is None else {"source": dict(source)}),
        "title": results.brief.title,
        "date": results.date,
        "revision": results.revision,
        "brand": {key: value for key, value in asdict(results.brand).items() if value and key != "logo"},
        "alternatives_asked": results.asked,
        "currency": results.prices.currency,
        "rates_estimated": results.prices.estimated,
        "escape_rules": results.rules.name,
        "weights": asdict(results.weights),
        "notes": [finding.sentence for finding in results.notes],
        "assumptions": [finding.sentence for finding in results.assumptions],
        "findings": [asdict(finding) for finding in (*results.assumptions, *results.notes)],
        **rounded(revision_data(results)),
        **rounded(as_built_data(results)),
        "files": files,
        "layouts": [
            rounded(_entry(entry, file, figures) | change_data(results, entry))
            for entry, file in zip(results.entries, layout_files)
        ],
    }
    return orjson.dumps(summary, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)


def _entry(entry: Entry, file: str, figures: Mapping[str, Figure]) -> dict[str, Any]:
    its = entry.alternative
    looks = team_looks(its.layout, (team.name for team in entry.brief.teams))
    return {
        "number": entry.number,
        "name": entry.name,
        "style": entry.brief.style,
        "file": file,
        "brief_met": bool(entry.brief_met),
        "brief_verdict": entry.brief_outcome,
        **{name: figure.of(entry) for name, figure in figures.items()},
        "unverified": [name for name, figure in figures.items() if figure.is_guess(entry)],
        "trade": entry.trade,
        "tier": entry.tier,
        "score": entry.score,
        "scores": dict(entry.scores),
        "pareto": entry.pareto,
        "brief": [vars(line) for line in entry.brief_lines],
        "escape": verdict_data(entry.escape),
        "escape_unsprinklered": verdict_data(entry.unsprinklered),
        "quantities": dict(entry.alternative.quantities),
        "phases": [vars(phase) for phase in entry.build_time.phases],
        "design": vars(its.design),
        "organisation": its.organisation and vars(its.organisation),
        "teams": [count._asdict() for count in team_counts(entry, looks)],
        "spare_m2": sum((spare.polygon.area for spare in its.layout.spare), 0.0),
    }


def verdict_data(verdict: Verdict) -> dict[str, Any]:
    return {
        "verdict": verdict.outcome,
        "passed": verdict.passed,
        "people": verdict.people,
        "checks": [vars(check) | {"verdict": check.outcome} for check in verdict.checks],
        "not_checked": verdict.not_checked,
    }


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [rounded(each) for each in value]
    return round(float(value), 4) if isinstance(value, float) else value
