"""Cost and build time, from a bill of quantities and a price book."""

from math import ceil

import numpy as np

from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.prices import ITEMS, PHASES, BuildTime, Cost, CostLine, Phase, PriceBook, Range

CREW_FLOOR_M2 = 1000  # the floor that the crews' sizes are stated for
CREW_GROWTH = 0.6  # the power of the area
LEAST_CREW = 2


def _range(amounts: Array) -> Range:
    return Range(*amounts.tolist())


def estimate_cost(alternative: Alternative, prices: PriceBook) -> Cost:
    """Quantity times rate for each item, then each markup on all that comes before it."""
    items = [item for item in ITEMS if item in alternative.quantities]
    quantities = [alternative.quantities[item] for item in items]
    rates = [prices.rates[item] for item in items]
    amounts = np.array([(rate.low, rate.likely, rate.high) for rate in rates]) * np.c_[quantities]
    subtotal, factor, markups = amounts.sum(axis=0), 1.0, {}
    for name, markup in prices.markups.items():
        markups[name] = _range(subtotal * factor * markup)
        factor *= 1 + markup
    total, figures = subtotal * factor, alternative.figures
    return Cost(
        lines=tuple(CostLine(item, quantity, _range(row)) for item, quantity, row in zip(items, quantities, amounts)),
        subtotal=_range(subtotal),
        markups=markups,
        total=_range(total),
        by_layout=_range(
            amounts[[ITEMS[item].by_layout or bool(alternative.work) for item in items]].sum(axis=0) * factor
        ),
        per_m2=_range(total / figures.free_m2),
        per_seat=_range(total / figures.seats) if figures.seats else None,
    )


def estimate_build_time(alternative: Alternative, prices: PriceBook) -> BuildTime:
    """Each phase takes its hours over its crew. It starts part-way through the one before, and cannot end first.

    Crews grow more slowly than the floor's area, so a larger job is both busier and longer.
    """
    scale = (alternative.figures.free_m2 / CREW_FLOOR_M2) ** CREW_GROWTH
    phases = [Phase("Set-up", 0.0, prices.setup_weeks)]
    for name, trade in PHASES.items():
        items = [key for key in alternative.quantities if ITEMS[key].phase == name]
        hours = sum(alternative.quantities[key] * prices.rates[key].hours for key in items)
        crew = max(LEAST_CREW, round(trade.crew * scale))
        weeks, before = hours / (crew * prices.hours_per_week), phases[-1]
        start = before.start_week + max(trade.after * before.weeks, before.weeks - weeks)
        phases.append(Phase(trade.label, start, weeks, hours, crew))
    handover = Phase("Handover", phases[-1].start_week + phases[-1].weeks, prices.handover_weeks)
    return BuildTime((*phases, handover), ceil(10 * (handover.start_week + handover.weeks) - 1e-9) / 10)
