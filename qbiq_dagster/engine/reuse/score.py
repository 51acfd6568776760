"""Stage 2 on a fit-out: what each built space would save for each line of the brief, and so what is left to build."""

from dataclasses import dataclass, replace
from typing import Any

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.problem import SchemeSummary, Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.engine.reuse.assignment import assign, new_cost, savings
from qbiq_dagster.engine.reuse.built import built_on
from qbiq_dagster.engine.reuse.partition import CLEARINGS, LARGE_ROOMS, ReuseScheme
from qbiq_dagster.engine.reuse.plots import BuiltPlot, plots_of
from qbiq_dagster.geometry.shapes import Array

STAGE = 2
SPARE_FLOOR_M2 = 5000  # its worth, in a scheme that gives up large rooms for desks
NOISE = 0.12  # of each saving, once every kind of clearing has been tried without any
CLEARING_LOSS = 0.02


@dataclass(frozen=True)
class ScoredReuse:
    summary: SchemeSummary
    scheme: ReuseScheme
    plots: list[BuiltPlot]
    saved: Array  # by plot, and requirement of the programme


def score(search: Search, scheme: ReuseScheme, model: Any = None) -> ScoredReuse:
    """The loss is the share of the brief's rooms, by cost, that is left to build. The trained model plays no part."""
    built, lines, number = built_on(search.floor), programme_of(search).requirements, scheme.summary.scheme
    plots = plots_of(scheme.spaces, scheme.corridors, built)
    floor_m2 = SPARE_FLOOR_M2 if scheme.clearing == LARGE_ROOMS and not built.fixed else 0
    saved = savings(site_of(search.floor), plots, lines, floor_m2)
    saved *= search.random(STAGE, number).lognormal(0, NOISE * (number >= len(CLEARINGS)), saved.shape)
    afresh = sum(required.count * new_cost(required) for required in lines)
    left = 1 - sum(saved[pair] for pair in assign(plots, lines, saved)) / max(afresh, 1)
    # The plain schemes come first, so that a short search tries each kind of clearing.
    loss = float(left + scheme.summary.loss + CLEARING_LOSS * scheme.clearing + (number >= len(CLEARINGS)))
    return ScoredReuse(replace(scheme.summary, loss=loss, candidates=len(plots)), scheme, plots, saved)
