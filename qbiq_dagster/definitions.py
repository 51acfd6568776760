"""The Dagster code location."""

from qbiq_dagster.compute.settings import read_settings
from qbiq_dagster.defs.builder import build_definitions

defs = build_definitions(read_settings())
