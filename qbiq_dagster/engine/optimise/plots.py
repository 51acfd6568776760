"""Cuts a placement out of its subplan, along its walls, as one plot for each of its spaces."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from qbiq_dagster.engine.optimise.pieces import EAST, WEST
from qbiq_dagster.engine.optimise.wedges import reach_of, straightened, thresholds
from qbiq_dagster.engine.partition.subplans import CurvedSubplan, StraightSubplan, Subplan
from qbiq_dagster.engine.programme import Programme, Requirement
from qbiq_dagster.engine.score.placement import Placement
from qbiq_dagster.geometry.shapes import Box, Frame, largest_part, opened

HAIR_M = 0.04  # a part of a plot that is narrower than this is no part of the room
STRAIGHT_M = 0.001  # a corner that stands out less is only rounding


class Plot(NamedTuple):
    """A space's outline, in a frame whose x axis is the side that it is entered from."""

    placement: Placement
    required: Requirement
    frame: Frame
    outline: Polygon
    frontage: tuple[float, float] = (-np.inf, np.inf)  # the part of that axis that faces a corridor

    @property
    def polygon(self) -> Polygon:
        return self.frame.placed(self.outline)


def _clipped(subplan: StraightSubplan, box: Box) -> Polygon:
    part = largest_part(subplan.outline.intersection(shapely.box(*box)))
    if shapely.get_num_coordinates(part) > 5:
        # A wall that lands on a step may catch a hair of what lies beyond it.
        return largest_part(opened(part, HAIR_M).intersection(part).simplify(STRAIGHT_M))
    return part


def _stack(
    programme: Programme, subplan: StraightSubplan, placement: Placement, left: float, right: float, tapers: bool
) -> Iterator[Plot]:
    left, right = (left + placement.aisle_m, right) if placement.side < 0 else (left, right - placement.aisle_m)
    whole = _clipped(subplan, Box(left, 0, right, placement.far_m))
    depth = whole.bounds[3] if tapers else whole.area / (right - left)
    each = (depth - placement.store_m) / placement.rooms
    requirements = [programme.requirements[placement.required]] * placement.rooms + [
        programme.requirements[programme.store]
    ] * bool(placement.store_m)
    door_wall = Frame(left, 0, EAST) if placement.side < 0 else Frame(right, 0, WEST)
    for number, required in enumerate(requirements):
        far = (number + 1) * each if number < len(requirements) - 1 else placement.far_m
        outline = _clipped(subplan, Box(left, number * each, right, far))
        yield Plot(placement, required, subplan.frame.nested(*door_wall), door_wall.localised(outline))


def _walled(programme: Programme, placement: Placement) -> bool:
    return programme.requirements[placement.required].standard.enclosed


def plots_of(
    programme: Programme,
    subplan: Subplan,
    frontage: tuple[float, float],
    placement: Placement,
    left: float,
    right: float,
) -> Iterator[Plot]:
    tapers = isinstance(subplan, CurvedSubplan)
    if isinstance(subplan, CurvedSubplan):
        wedge = straightened(subplan, placement, left, right, _walled(programme, placement))
        frontage = reach_of(subplan, wedge.frame, left, right)
        subplan, (left, _, right, _) = wedge, wedge.outline.bounds
    if placement.side:
        yield from _stack(programme, subplan, placement, left, right, tapers)
        return
    near, required = placement.near_m, programme.requirements[placement.required]
    outline = Frame(0, near, 0).localised(_clipped(subplan, Box(left, near or -1, right, placement.far_m)))
    yield Plot(placement, required, subplan.frame.nested(0, near), outline, frontage)


def aisles_of(programme: Programme, subplan: Subplan, placement: Placement, left: float, right: float) -> list[Polygon]:
    """The floor that a placement adds to the corridors."""
    if isinstance(subplan, CurvedSubplan):
        before = thresholds(subplan, placement, left, right) if _walled(programme, placement) else []
        return before + aisles_of(programme, straightened(subplan, placement, left, right), placement, 0, 0)
    if not placement.aisle_m:
        return []
    start = left if placement.side < 0 else right - placement.aisle_m
    return [subplan.frame.placed(_clipped(subplan, Box(start, -1, start + placement.aisle_m, placement.far_m)))]
