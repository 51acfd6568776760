"""The short tables that the terminal and the UI both show."""

from collections.abc import Iterable, Sequence
from typing import Literal

from qbiq_dagster import writers
from qbiq_dagster.defs.records import Table
from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.results import Results

SHOWN = 5


def best(results: Results, units: Literal["metric", "imperial"]) -> Table:
    text = writers.Units(units).text
    rows = []
    for entry in results.entries[:SHOWN]:
        figures = entry.alternative.figures
        rows.append(
            (
                entry.number,
                figures.desks,
                figures.seats,
                text("m2_fine", figures.m2_per_seat),
                f"{figures.daylight:.0%}",
                f"{entry.cost.total.likely:,.0f}",
                f"{entry.build_time.weeks:.1f}",
                "met" if entry.brief_met else "not met",
                "passes" if entry.escape.passed else "fails",
            )
        )
    cost = f"Cost {results.prices.currency}"
    return _table(("#", "Desks", "Seats", "Per seat", "Daylight", cost, "Weeks", "Brief", "Escape"), rows)


def asked_against_placed(results: Results) -> Table:
    """For the first layout."""
    rows = [
        (line.label, "max" if line.asked is None else _number(line.asked), _number(line.placed), _yes(line.met))
        for line in results.entries[0].brief_lines
    ]
    return _table(("Brief", "Asked", "Placed", "Met"), rows)


def asked(brief: Brief) -> Table:
    rows: list[tuple[str, object]] = [("Open-plan desks", "as many as fit" if brief.desks is None else brief.desks)]
    rows += [(request.standard.label, request.count) for request in brief.spaces]
    limits = (("Cost at most", brief.max_cost), ("Weeks at most", brief.max_weeks))
    return _table(("Brief", "Asked"), rows + [(label, _number(limit)) for label, limit in limits if limit])


def built(alternatives: Sequence[Alternative]) -> Table:
    rows = [
        (
            each.scheme,
            each.figures.desks,
            each.design.rooms,
            f"{each.figures.daylight:.0%}",
            f"{each.figures.efficiency:.0%}",
        )
        for each in alternatives[:SHOWN]
    ]
    return _table(("Scheme", "Desks", "Rooms", "Daylight", "Efficiency"), rows)


def escape(results: Results) -> Table:
    """For the first layout."""
    rows = [
        (
            check.label,
            "not measured" if check.value is None else _number(check.value) + (" m" if check.unit == "m" else ""),
            f"at {check.bound} {_number(check.limit)}",
            f"fails, owing to the {check.fault}" if check.fault else check.outcome,
        )
        for check in results.entries[0].escape.checks
    ]
    return _table(("Rule", "Measured", "Limit", "Verdict"), rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    return Table(header=tuple(header), rows=tuple(tuple(map(str, row)) for row in rows))


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{round(value, 2):g}"


def _yes(value: bool) -> str:
    return "yes" if value else "NO"
