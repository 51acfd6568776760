"""The spaces that built walls could make: each room as it is, a part of one, or two thrown together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.reuse.built import Standing
from qbiq_dagster.geometry.segments import edges_of
from qbiq_dagster.geometry.shapes import Box, Frame, grown, largest_part, opened
from qbiq_dagster.model.catalogue import RECEPTION, SPACES
from qbiq_dagster.model.fitout import solids
from qbiq_dagster.model.layout import Door, Space
from qbiq_dagster.model.standards import DOOR_M, PARTITION_M

TOUCH_M = 0.02
LEAST_SIDE_M = 2.1  # of a part
LEAST_FILL = 0.95  # of its enclosing rectangle, for two rooms to make one
LEAST_ZONE_LEFT = 0.6
SPLITS = ((0, 1 / 2), (1 / 2, 1), (0, 1 / 3), (1 / 3, 2 / 3), (2 / 3, 1), (0, 2 / 3), (1 / 3, 1))


class BuiltPlot(NamedTuple):
    space: Space  # with the doors that it has already
    is_whole: bool = True
    new_wall_m: float = 0.0
    is_furnished: bool = False


def _side_of(polygon: Polygon, door: Door) -> tuple[Frame, float]:
    sides = edges_of(polygon.simplify(TOUCH_M / 10))
    start, end = sides[shapely.distance(shapely.linestrings(sides), door.opening.centroid).argmin()]
    return Frame.along(start, end), float(np.hypot(*(end - start)))


def widened(polygon: Polygon, door: Door) -> Door:
    """To a valid door's width, from its hinge if the wall has the length."""
    if door.opening.length > DOOR_M - 0.005:
        return door
    frame, side_m = _side_of(polygon, door)
    hinge, latch = frame.to_local(shapely.get_coordinates(door.opening))[:, 0]
    first = np.clip(hinge if hinge < latch else hinge - DOOR_M, PARTITION_M / 2, side_m - DOOR_M - PARTITION_M / 2)
    ends = [frame.point(first, 0), frame.point(first + DOOR_M + 0.002, 0)]
    return replace(door, opening=LineString(ends if hinge < latch else ends[::-1]))


def _parts(room: Space) -> Iterator[BuiltPlot]:
    """Cut square to the wall of its door."""
    frame, _ = _side_of(room.polygon, room.doors[0])
    x0, y0, x1, y1 = frame.localised(room.polygon).bounds
    for number, (first, last) in enumerate(SPLITS, 1):
        if (last - first) * (x1 - x0) > LEAST_SIDE_M:
            box = Box(x0 + first * (x1 - x0) - (not first), y0 - 1, x0 + last * (x1 - x0) + (last == 1), y1 + 1)
            part = largest_part(room.polygon.intersection(frame.rectangle(box)))
            doors = tuple(door for door in room.doors if grown(part, TOUCH_M).contains(door.opening))[:1]
            new_m = part.boundary.difference(grown(room.polygon.boundary, TOUCH_M)).length
            yield BuiltPlot(replace(room, id=f"{room.id}.{number}", tag="", polygon=part, doors=doors), False, new_m)


def _joined(one: Space, other: Space) -> Iterator[BuiltPlot]:
    both = grown(shapely.union_all(grown([one.polygon, other.polygon], TOUCH_M)), -TOUCH_M).simplify(TOUCH_M / 4)
    if isinstance(both, Polygon) and both.area > LEAST_FILL * both.oriented_envelope.area:
        doors = tuple(door for door in one.doors + other.doors if grown(both.boundary, TOUCH_M).contains(door.opening))
        yield BuiltPlot(replace(one, id=f"{one.id}+{other.id}", tag="", polygon=both, doors=doors[:1]), False)


def plots_of(spaces: Sequence[Space], corridors: BaseGeometry, built: Standing) -> list[BuiltPlot]:
    """An open space is cut back from the screens and the corridors, but a corridor may pass through a reception."""
    rooms = [
        replace(space, doors=tuple(widened(space.polygon, door) for door in space.doors))
        for space in spaces
        if space.enclosed
    ]
    plots = [BuiltPlot(room, is_furnished=bool(built.plan.furniture[room.id])) for room in rooms]
    screens = shapely.union_all(grown(solids(built.plan.screens), 0.001))
    for zone in (space for space in spaces if not space.enclosed):
        taken = screens if zone.type == RECEPTION else screens.union(corridors)
        if taken.intersects(grown(zone.polygon, -TOUCH_M / 2)):
            left = zone.polygon.difference(taken)
            left = largest_part(opened(left, SPACES[zone.type].least_width_m).intersection(left))
            zone = replace(
                zone,
                polygon=left.simplify(TOUCH_M / 4) if left.area > LEAST_ZONE_LEFT * zone.polygon.area else Polygon(),
            )
        plots += [BuiltPlot(zone)] if zone.polygon else []
    if not built.fixed:
        plots += [part for room in rooms for part in _parts(room)]
        beside = (pair for pair in combinations(rooms, 2) if pair[0].polygon.dwithin(pair[1].polygon, TOUCH_M))
        plots += [plot for pair in beside for plot in _joined(*pair)]
    return plots
