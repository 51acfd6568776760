"""Takes a placement out of a curved subplan as a small straight one, which is then cut like any other."""

import numpy as np
import shapely
from shapely import Polygon

from qbiq_dagster.engine.partition.subplans import CurvedSubplan, StraightSubplan
from qbiq_dagster.engine.score.placement import Placement
from qbiq_dagster.geometry.shapes import Frame, largest_part, polygons_of

SETBACK_M = 0.1  # of a front's ends, where the corridor bulges toward it: enough for an office's chord to clear it
OVER_M = 0.1  # past an edge, to be sure of taking it in
STRAIGHT_M = 0.001  # a corner that stands out less is only rounding


def wedge_of(subplan: CurvedSubplan, left: float, right: float) -> Polygon:
    """The floor between two walls that stand square to the curve."""
    box = shapely.box(left, -OVER_M, right, subplan.outline.bounds[3] + OVER_M)
    return largest_part(subplan.polygon.intersection(shapely.make_valid(subplan.frame.placed(box))))


def straightened(
    subplan: CurvedSubplan, placement: Placement, left: float, right: float, walled: bool = True
) -> StraightSubplan:
    """A room is set on the chord between its walls, and a stack on the wall of its aisle. A zone keeps the curve."""
    curve = subplan.frame
    front = curve.to_floor(np.linspace((left, 0), (right, 0), 17))
    if placement.side:
        frame = curve.tangent(left if placement.side < 0 else right)
    elif not walled and not placement.near_m:
        chord = Frame.along(front[0], front[-1])
        frame = chord.nested(0, chord.to_local(front)[:, 1].min())
    else:
        y = placement.near_m or SETBACK_M * (curve.angles_at(right) < curve.angles_at(left))
        chord = Frame.along(*curve.to_floor(np.array([(left, y), (right, y)])))
        frame = chord.nested(0, -placement.near_m or max(chord.to_local(front)[:, 1].max(), 0))
    outline = frame.localised(wedge_of(subplan, left, right)).simplify(STRAIGHT_M)
    if walled and not placement.side and not placement.near_m and not outline.is_empty:
        x0, _, x1, y1 = outline.bounds
        outline = largest_part(outline.intersection(shapely.box(x0, 0, x1, y1)))
    return StraightSubplan(frame, right - left, outline)


def reach_of(subplan: CurvedSubplan, frame: Frame, left: float, right: float) -> tuple[float, float]:
    """The part of a wedge's front that faces the corridor, in its own frame."""
    start, end = frame.to_local(subplan.frame.to_floor(np.array([(0, 0), (subplan.frontage_m, 0)])))[:, 0]
    return start if left < 0 else -np.inf, end if right > subplan.frontage_m else np.inf


def thresholds(subplan: CurvedSubplan, placement: Placement, left: float, right: float) -> list[Polygon]:
    """What is left between a straight front and the curve, and so is corridor."""
    start, end = max(left, 0), min(right, subplan.frontage_m)
    if placement.near_m or end <= start:
        return []
    frame = straightened(subplan, placement, left, right).frame
    wedge = frame.localised(wedge_of(subplan, start, end))
    x0, y0, x1, _ = wedge.bounds
    return [frame.placed(part) for part in polygons_of(wedge.intersection(shapely.box(x0, min(y0, 0), x1, 0)))]
