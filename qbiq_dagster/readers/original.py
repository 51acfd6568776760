"""A file as it was drawn, for showing the reading over it."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
from shapely import MultiLineString

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.corrections import Corrections
from qbiq_dagster.readers.floors import all_lines, read_floor

_LISTING_STOREYS = ("storey_chosen", "other_storeys", "which_storey", "unknown_storey", "storey_empty")
_ASKED_OF_LINES = (
    "which_storey",
    "unknown_storey",
    "no_outline",
    "floor_too_small",
    "floor_too_large",
    "area_differs",
    "doors_odd",
)


class Original(NamedTuple):
    lines: MultiLineString  # in the floor's metres; empty if even these cannot be had without an answer
    storeys: tuple[str, ...]  # each as the `storey` correction takes it; empty if there is no choice
    floor: Floor | None  # what was read, or else
    question: Finding | None  # why nothing was


def read_original(path: Path, corrections: Corrections) -> Original:
    try:
        floor, lines = read_floor(path, corrections)
        question, findings = None, floor.findings
    except InputError as error:
        floor, lines, question, findings = None, np.array([], dtype=object), error.finding, (error.finding,)
        if question.code in _ASKED_OF_LINES:
            with suppress(InputError):  # the same question, or one that comes before it
                lines = all_lines(path, corrections)
    storeys = next((each.ids for each in findings if each.code in _LISTING_STOREYS), ())
    return Original(
        MultiLineString(list(shapely.get_parts(lines))), storeys if len(storeys) > 1 else (), floor, question
    )
