"""A user's file to a floor, a brief or a price book. Whatever is wrong with one raises InputError."""

from dataclasses import replace
from pathlib import Path

from qbiq_dagster.examples import EXAMPLE_BRIEF, EXAMPLE_FLOOR
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.errors import InputError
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


def read_inputs(
    floor: Path | Floor, brief: Path | BriefDocument | Brief | None = None, corrections: Corrections | None = None
) -> tuple[Floor, Brief]:
    """The floor and its brief: a balanced one if there is none. `corrections` win over those in the brief."""
    asked = read_brief(brief) if isinstance(brief, Path) else brief or BriefDocument()
    corrections = corrections or Corrections()
    if isinstance(asked, BriefDocument):
        corrections = corrections.over(asked.drawing)
    if not isinstance(floor, Floor):
        floor = read_floor(floor, corrections)[0]
    elif floor.fit_out and corrections.model_dump(exclude_defaults=True).keys() in ({"reuse"}, {"keep_walls"}):
        floor = replace(floor, fit_out=replace(floor.fit_out, fixed=corrections.keep_walls))
    elif corrections.model_dump(exclude_defaults=True):
        raise InputError(f"{floor.name}: it has been read already, so it cannot be corrected. Give its file instead.")
    return floor, asked if isinstance(asked, Brief) else asked.brief(floor.free.area)
