"""The fit-out that a drawing or a layout file shows: its walls, rooms, doors, uses and desks."""

from pathlib import Path
from typing import TYPE_CHECKING

from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.corrections import Corrections
from qbiq_dagster.readers.fitout.filed import is_marked_fixed, with_filed_fit_out

if TYPE_CHECKING:
    from qbiq_dagster.readers.cad.sketch import Sketch


def with_fit_out(floor: Floor, path: Path, sketch: "Sketch | None", corrections: Corrections) -> Floor:
    """If it is asked for. A floor file has no sketch."""
    fixed = corrections.keep_walls or (sketch is None and not corrections.reuse and is_marked_fixed(path))
    if not fixed and not corrections.reuse:
        return floor
    if sketch is None:
        floor = with_filed_fit_out(floor, path, fixed)
    else:
        from qbiq_dagster.readers.fitout.drawn import with_drawn_fit_out

        floor = with_drawn_fit_out(floor, sketch, fixed)
    sentence = "It shows no partitions or desks, so there is nothing to keep, and it is planned as an empty floor."
    return floor if floor.fit_out else floor.noting(Finding("unused", "option_unused", sentence))
