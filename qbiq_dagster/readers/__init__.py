"""A user's file to a floor, a brief or a price book. Whatever is wrong with one raises InputError."""

from pathlib import Path

from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.briefs import BRIEF_SUFFIXES, read_brief
from qbiq_dagster.readers.briefs.document import BriefDocument
from qbiq_dagster.readers.corrections import Corrections
from qbiq_dagster.readers.floors import FLOOR_SUFFIXES, read_floor
from qbiq_dagster.readers.prices import read_prices

__all__ = [
    "BRIEF_SUFFIXES",
    "EXAMPLE_BRIEF",
    "EXAMPLE_FLOOR",
    "FLOOR_SUFFIXES",
    "Corrections",
    "read_inputs",
    "read_prices",
]

EXAMPLE_FLOOR = Path(__file__).parent.parent / "examples" / "tower.geojson"
EXAMPLE_BRIEF = EXAMPLE_FLOOR.with_suffix(".brief.yaml")


def read_inputs(
    floor_path: Path, brief_path: Path | None = None, corrections: Corrections | None = None
) -> tuple[Floor, Brief]:
    """The floor and its brief: a balanced one if there is no file. `corrections` win over those in the brief."""
    document = read_brief(brief_path) if brief_path else BriefDocument()
    floor, _ = read_floor(floor_path, (corrections or Corrections()).over(document.drawing))
    return floor, document.brief(floor.free.area)
