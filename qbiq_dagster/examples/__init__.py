"""The floor and the brief of `qbiq demo`."""

from pathlib import Path

EXAMPLE_FLOOR = Path(__file__).with_name("tower.geojson")
EXAMPLE_BRIEF = EXAMPLE_FLOOR.with_suffix(".brief.yaml")
