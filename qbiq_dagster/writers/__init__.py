"""Results to files: layouts, the drawing, the report and the take-off. Nothing is measured or priced here."""

from qbiq_dagster.writers.deliver import FORMATS
from qbiq_dagster.writers.svg import plan_svg, scheme_svg
from qbiq_dagster.writers.units import Units

__all__ = ["FORMATS", "Units", "plan_svg", "scheme_svg"]
