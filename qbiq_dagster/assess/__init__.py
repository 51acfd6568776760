"""Judges finished layouts from their geometry alone: validity, escape, figures, cost, build time and rank."""

from qbiq_dagster.assess.measure import evaluate, faults
from qbiq_dagster.assess.plannable import check_plannable
from qbiq_dagster.assess.ranking import count_usable, is_whole, rank

__all__ = ["check_plannable", "count_usable", "evaluate", "faults", "is_whole", "rank"]
