"""Judges finished layouts from their geometry alone: validity, escape, figures, cost, build time and rank."""

from qbiq_dagster.assess.measure import evaluate, faults
from qbiq_dagster.assess.ranking import count_usable, rank
from qbiq_dagster.assess.site import check_plannable

__all__ = ["check_plannable", "count_usable", "evaluate", "faults", "rank"]
