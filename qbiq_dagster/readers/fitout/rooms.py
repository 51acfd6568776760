"""The rooms that a fit-out's walls enclose, each with its doors."""

from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString, Polygon

from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.segments import edges_of, lengths_of
from qbiq_dagster.geometry.shapes import Array, Box, Frame, largest_part, polygons_of
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.fitout import ends_of, parted
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Door
from qbiq_dagster.model.standards import DOOR_M, PARTITION_M
from qbiq_dagster.readers.cad.doorways import thresholds
from qbiq_dagster.readers.cad.shapes import thickened, wide_parts
from qbiq_dagster.readers.cad.sketch import Sketch
from qbiq_dagster.readers.cad.tidy import tidied
from qbiq_dagster.readers.fitout.walls import JOINT_M, DrawnWalls

HAIR_M = 0.02  # half the width that a centre line is given, so that those which nearly meet do
THIN_M = 0.17  # rooms share the centre line of a wall up to this thick
NOOK_M = 0.7  # no part of a room is narrower
AT_DOOR_M = 0.3  # from a doorway to the rooms that it joins
LEAST_SIDE_M = 1.8  # of a room with no door drawn; less is a duct
WIDEST_LEAF_M = 1.0
LEAST_M2 = min(each.least_m2 for each in SPACES.values() if each.least_m2)
MOST_M2 = 150  # more than this is open plan, even behind a door
LEAST_FILL = 0.6  # of its enclosing rectangle; less is a passage that winds between rooms


class Enclosure(NamedTuple):
    """Floor that walls and doorways surround. It is a room if it has doors: if it is no part of the way to another."""

    polygon: Polygon
    doors: tuple[Door, ...] = ()


def find_cells(built: DrawnWalls, sketch: Sketch, floor: Floor) -> list[Enclosure]:
    shapes = _cells(built, floor)
    doorways = np.array(built.doorways, dtype=object)
    doorway, cell = shapely.STRtree(shapes).query(shapely.centroid(doorways), predicate="dwithin", distance=AT_DOOR_M)
    sides = [set(cell[doorway == number].tolist()) for number in range(len(doorways))]
    ways_in = shapely.multipoints(floor.entrances + floor.exits)
    entered = set(np.flatnonzero(shapely.dwithin(ways_in, shapes, AT_DOOR_M)).tolist())
    wanted = {number for number, shape in enumerate(shapes) if shape.area > 3 * LEAST_M2}
    reached, leaves = _reached(entered, sides), thresholds(sketch)
    cells = []
    for number, shape in enumerate(shapes):
        is_passed = (reached & wanted) - {number} - _reached(entered, [its for its in sides if number not in its])
        is_shaped = shape.area < MOST_M2 and shape.area > LEAST_FILL * shape.oriented_envelope.area
        if number in entered or is_passed or not is_shaped:
            cells.append(Enclosure(shape))
            continue
        own = (line for line, its in zip(doorways, sides) if number in its and len(its) > 1)
        doors = (_door(shape, line, leaves, sketch) for line in sorted(own, key=lambda line: -line.length))
        cells.append(Enclosure(shape, tuple(filter(None, doors))))
    return cells


def with_doors_assumed(built: DrawnWalls, floor: Floor) -> tuple[DrawnWalls, list[Finding]]:
    """Some drawings show no doors. A room that is walled all round gets one, by a corner, toward the open floor."""
    shapes, found = _cells(built, floor), []
    doorways = shapely.MultiLineString(built.doorways)
    is_open = [shape.area > MOST_M2 or shapely.dwithin(shape, floor.entrances, AT_DOOR_M).any() for shape in shapes]
    open_floor = shapely.union_all(list(compress(shapes, is_open))).difference(shapely.union_all(floor.columns))
    for shape, its_open in zip(shapes, is_open):
        if its_open or shape.dwithin(doorways, AT_DOOR_M) or shape.buffer(-LEAST_SIDE_M / 2).is_empty:
            continue
        sides = edges_of(shape)
        for start, end in sides[np.argsort(-lengths_of(sides), kind="stable")]:
            frame, first = Frame.along(start, end), AT_DOOR_M
            if open_floor.contains(frame.rectangle(Box(first, -1.5, first + DOOR_M, -AT_DOOR_M))):
                found.append(LineString([frame.point(first, 0), frame.point(first + DOOR_M, 0)]))
                break
    if not found:
        return built, []
    walls = parted(built.walls, shapely.union_all(shapely.buffer(found, AT_DOOR_M, cap_style="flat")))[1]
    sentence = f"No door is drawn for {len(found)} of the built rooms, so one is assumed by a corner of each."
    place = found[0].centroid.coords[0]
    return DrawnWalls(walls, (*built.doorways, *found)), [
        Finding("assumption", "room_door_assumed", sentence, place=place)
    ]


def _reached(starts: set[int], links: list[set[int]]) -> set[int]:
    reached = set(starts)
    while more := set().union(*(link for link in links if link & reached)) - reached:
        reached |= more
    return reached


def _cells(built: DrawnWalls, floor: Floor) -> list[Polygon]:
    """To the centre lines of thin walls, and half a partition into thick ones."""
    thickness = np.array([wall.thickness for wall in built.walls] + [0] * len(built.doorways))
    ends = np.r_[ends_of(built.walls), shapely.get_coordinates(built.doorways).reshape(-1, 2, 2)]
    lines = shapely.linestrings(ends)
    for row in range(len(built.walls), len(ends)):  # a doorway is as thick as the wall that it is in line with
        axis = Boxes.on(ends[[row]], 0)
        in_line = np.abs(axis.to_local(ends.reshape(1, -1, 2))[0, :, 1]).reshape(-1, 2).max(axis=1) < HAIR_M
        thickness[row] = thickness[in_line & shapely.dwithin(lines[row], lines, 0.1)].max()
    boxes = Boxes.on(ends, 0)
    half = np.where(thickness > THIN_M, (thickness - PARTITION_M) / 2, 0) + HAIR_M
    barriers = Boxes(boxes.centre, np.c_[boxes.half[:, 0] + 0.12, half], boxes.along).polygons
    rest = wide_parts(floor.free.difference(shapely.union_all([*barriers, *floor.columns])), JOINT_M + 0.1)
    shapes: list[Polygon] = []
    for part in sorted(polygons_of(rest, LEAST_M2), key=lambda part: (part.area, part.bounds)):
        if part.area < MOST_M2:
            body = largest_part(wide_parts(thickened(Polygon(part.exterior), 2 * HAIR_M + 0.001), NOOK_M))
            if body.area < LEAST_M2:
                continue
            part = tidied(largest_part(thickened(body, -HAIR_M - 0.001)), 0.15).intersection(floor.free)
        taken = shapely.union_all([shape for shape in shapes if shape.intersects(part)])
        shapes.append(largest_part(wide_parts(part.difference(taken), 0.1)).simplify(0.003))
    return [shape for shape in shapes if shape.area > LEAST_M2]


def _door(room: Polygon, doorway: LineString, leaves: Array, sketch: Sketch) -> Door | None:
    """One leaf of it, on the room's edge. With none drawn, it is hung by the nearer corner and opens inward."""
    sides = edges_of(room)
    start, end = sides[shapely.distance(shapely.linestrings(sides), doorway.centroid).argmin()]
    frame, side_m = Frame.along(start, end), float(np.hypot(*(end - start)))
    first, last = np.clip(frame.localised(doorway).bounds[::2], PARTITION_M / 2, side_m - PARTITION_M / 2)
    if last - first < NOOK_M - 0.2:
        return None
    from_first, swing_out = first < side_m - last, False
    if len(near := leaves[shapely.dwithin(doorway, shapely.centroid(leaves), AT_DOOR_M)]):
        hinge = shapely.get_coordinates(near[shapely.length(near).argmax()])[0]
        from_first, spare_m = (at := frame.to_local(hinge)[0]) < (first + last) / 2, max(last - first - DOOR_M, 0)
        # The gap may take in a nib of wall that is too short to be read.
        first, last = (
            (np.clip(at, first, first + spare_m), last) if from_first else (first, np.clip(at, last - spare_m, last))
        )
        tips = frame.to_local(sketch.swings.tips[np.hypot(*(sketch.swings.hinges - hinge).T).argmin()])
        swing_out = tips[:, 1].sum() < 0
    width = min(last - first, WIDEST_LEAF_M)
    stops = (first, first + width) if from_first else (last, last - width)
    return Door(LineString([frame.point(stop, 0) for stop in stops]), "out" if swing_out else "in")
