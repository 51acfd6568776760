"""The walls of a layout that reuses a fit-out: kept, new and removed, each in a look of its own."""

from collections.abc import Sequence

import numpy as np
import shapely

from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.fitout import FitOut, Work, doorways_in, ends_of
from qbiq_dagster.model.layout import Layout, Wall
from qbiq_dagster.model.standards import PARTITION_M
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.marks import Shapes
from qbiq_dagster.writers.drawing.style import Style

KEPT = Style("I-WALL-EXST", "#9aa1a8", "#5b646c", 0.18, key="Kept partition")
KEPT_GLASS = Style("I-GLAZ-EXST", "#edf6fb", "#5b646c", 0.18, key="Kept glazed partition")
NEW = Style(style.SOLID.layer, "#1546a0", "#1546a0", 0.3, key="New solid partition")
NEW_GLASS = Style(style.GLAZED.layer, "#8fc3ff", "#1546a0", 0.3, key="New glazed partition")
REMOVED = Style("A-WALL-DEMO", "#fbd9d5", "#d92d20", 0.25, dashed=True, key="Partition to remove")
DOORWAY = Style("A-DOOR-EXST", None, "#5b646c", 0.18, dashed=True, key="Kept door")
GLASS_LOOKS = (style.GLAZED, KEPT_GLASS, NEW_GLASS)
STATUS = {KEPT: "EXISTING", KEPT_GLASS: "EXISTING", NEW: "NEW", NEW_GLASS: "NEW", REMOVED: "DEMOLISH"}  # IFC's words


def _bodies(walls: Sequence[Wall], overrun_m: float) -> Array:
    """Each ring starts along its length. None is thinner than one of ours, or it would not show."""
    lines = Boxes.on(ends_of(walls), 0)
    half = np.c_[lines.half[:, 0] + overrun_m, [max(wall.thickness, PARTITION_M) / 2 for wall in walls]]
    return shapely.polygons(Boxes(lines.centre, half, lines.along).corners)


def standing_walls(work: Work) -> list[Shapes]:
    looks = (
        (work.kept, True, KEPT_GLASS),
        (work.kept, False, KEPT),
        (work.new, True, NEW_GLASS),
        (work.new, False, NEW),
    )
    return [
        Shapes(look, _bodies(its, PARTITION_M / 2))
        for walls, glazed, look in looks
        if (its := [wall for wall in walls if wall.glazed == glazed])
    ]


def floor_marks(work: Work, layout: Layout, fit_out: FitOut | None) -> list[Shapes]:
    """Where walls stood, and the doors of those that enclose no room."""
    doorways = doorways_in(layout.screens, fit_out.doorways) if fit_out else []
    return [marks for marks in (Shapes(REMOVED, _bodies(work.removed, 0)), Shapes(DOORWAY, doorways)) if len(marks[1])]
