"""Furniture for the spaces that have no walls of their own."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon, affinity
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.access import ARM_M, walkable
from qbiq_dagster.engine.optimise.pieces import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
    armchair,
    mirrored,
    moved,
    placed,
    run_of,
)
from qbiq_dagster.engine.optimise.rectangles import largest_rectangles
from qbiq_dagster.engine.optimise.rooms import FACE_M, clear_box
from qbiq_dagster.engine.optimise.settings import CAFE, COMMUNAL, LOUNGES, Setting, bays, setting_for
from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.geometry.shapes import Box, Frame, grown, polygons_of
from qbiq_dagster.model.layout import Piece, footprints


class Side(NamedTuple):
    """A box seen with one of its sides at the back: x runs to `width`, and the back is at y = `depth`."""

    frame: Frame
    width: float
    depth: float

    def along_back(self, beyond: float) -> np.ndarray:
        xs = np.linspace(0.15, 0.85, 5) * self.width
        return self.frame.to_floor(np.stack([xs, np.full(5, self.depth + beyond)], axis=1))


def sides_of(frame: Frame, box: Box) -> list[Side]:
    return [
        Side(frame.nested(box.x0, box.y0, NORTH), box.width, box.depth),
        Side(frame.nested(box.x1, box.y0, WEST), box.depth, box.width),
        Side(frame.nested(box.x0, box.y1, EAST), box.depth, box.width),
        Side(frame.nested(box.x1, box.y1, SOUTH), box.width, box.depth),
    ]


class Surroundings(NamedTuple):
    site: Site
    corridors: BaseGeometry
    rooms: BaseGeometry

    def backing(self, side: Side) -> float:
        """How good a side is to stand things against: 1 for a solid wall, down to -1 for a corridor."""
        points = side.along_back(0.3)
        glass = self.site.on_glass(points, 0.6)
        solid = shapely.contains_xy(self.rooms, *points.T) | (self.site.on_edge(points) & ~glass)
        return float(solid.mean() - 0.6 * glass.mean() - shapely.contains_xy(self.corridors, *points.T).mean())


def _reception(around: Surroundings, frame: Frame, box: Box) -> list[Piece]:
    doors = shapely.get_coordinates(around.site.floor.entrances)
    centre = frame.point((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2)
    entrance = doors[np.hypot(*(doors - centre).T).argmin()]

    def suits(side: Side) -> float:
        toward = side.frame.to_local(entrance) - (side.width / 2, side.depth / 2)
        front = side.frame.point(side.width / 2, -0.4)
        return (
            2 * shapely.contains_xy(around.corridors, *front)
            - toward[1] / np.hypot(*toward)
            + 0.3 * around.backing(side)
        )

    side = max(sides_of(frame, box), key=suits)
    width, depth = side.width, side.depth
    wide = width > 4.55
    length = min(2.6, width - (2.7 if wide else 1.0))
    y = min(depth - 1.45, 2.2) if wide else depth - 1.45
    x = width - length / 2 - (0.9 if width > length + (4.2 if wide else 1.8) else 0.05)
    pieces = [Piece("reception_desk", x, y, length, 0.8, SOUTH), Piece("task_chair", x, y + 0.73, 0.56, 0.54, SOUTH)]
    # Seats go beside the desk or before it, and leave a way round its left end.
    waiting = Box(0, 0, x - length / 2 - 0.45, depth) if wide else Box(0.45, 0, width + 0.4, y - 0.85)
    found = [each[1] for bay in bays(waiting, 5.0) if (each := setting_for(bay, LOUNGES))]
    pieces += [piece for setting in found for piece in setting]
    if not found and y > 2.0:
        pieces += [armchair(width - 0.4, 0.4 + 0.8 * place, WEST) for place in range(min(int((y - 1.25) / 0.8), 3))]
    nearer_left = side.frame.to_local(entrance)[0] < width / 2
    return placed(mirrored(pieces, width) if nearer_left and wide else pieces, side.frame)


def _print_point(around: Surroundings, frame: Frame, box: Box) -> list[Piece]:
    side = max(sides_of(frame, box), key=lambda side: around.backing(side) + 0.1 * side.width)
    pieces = [Piece("printer", 0.45, side.depth - 0.34, 0.8, 0.65)]
    if side.width > 1.5:
        pieces += moved(run_of("cabinet", side.width - 0.95, 0.5, 0.6), (side.width + 0.9) / 2, side.depth - 0.26)
    return placed(pieces, side.frame)


def _boxes(around: Surroundings, frame: Frame, region: BaseGeometry) -> Iterator[Box]:
    for part in polygons_of(region, 2):
        yield from largest_rectangles(part, around.site.column_boxes(frame.placed(part), frame), 0.13, 1.55)


def _seating_floor(outline: Polygon) -> BaseGeometry:
    """A setting's margin may reach over the zone's open front."""
    inside = grown(outline, -FACE_M)
    return inside.union(affinity.translate(inside, 0, -0.35).intersection(shapely.box(-1e4, -1, 1e4, 0.1)))


def _pantry(around: Surroundings, frame: Frame, outline: Polygon, side: Side) -> list[Piece]:
    length = min(side.width - 0.05, 2.4 + outline.area / 20)
    pieces = moved(run_of("kitchen", length, 0.6, length), length / 2 + 0.02, side.depth - 0.31)
    island = outline.area > 45 and side.depth > 4.0 and side.width > 3.9
    if island:
        size = min(length - 1.9, 3.0)
        pieces.append(Piece("island", length / 2, side.depth - 2.1, size, 0.8))
        seats = int(size / 0.62)
        pieces += [
            Piece("stool", length / 2 + (place - (seats - 1) / 2) * 0.62, side.depth - 2.75, 0.42, 0.42)
            for place in range(seats)
        ]
    pieces = placed(pieces, side.frame)
    galley = side.frame.rectangle(Box(-0.1, side.depth - (3.2 if island else 1.15), length + 0.3, side.depth + 1))
    for rest in _boxes(around, frame, _seating_floor(outline).difference(frame.localised(galley))):
        for bay in bays(rest, 2.4, fewest=False):
            if found := setting_for(bay, COMMUNAL if max(bay.width, bay.depth) > 4.1 else CAFE):
                pieces += placed(found[1], frame)
    return pieces


def _lounge(around: Surroundings, frame: Frame, outline: Polygon, used: list[Setting]) -> list[Piece]:
    found = [
        setting_for(bay, LOUNGES, used)
        for box in _boxes(around, frame, _seating_floor(outline))
        for bay in bays(box, 5.2)
    ]
    return placed([piece for each in found if each for piece in each[1]], frame)


def _within_reach(around: Surroundings, frame: Frame, outline: Polygon, pieces: list[Piece]) -> list[Piece]:
    """Less any chair that cannot be walked to from the zone's front."""
    chairs = [piece for piece in pieces if piece.kind == "chair"]
    if not chairs:
        return pieces
    x0, y0, x1, _ = outline.bounds
    zone, front = frame.placed(outline), frame.rectangle(Box(x0 + FACE_M, y0 - 1.1, x1 - FACE_M, y0 + 0.1))
    ways_in = around.corridors.intersection(grown(zone, 1.1)).union(front)
    floor = grown(grown(zone, 0.01).union(ways_in), -FACE_M - 0.01)
    columns = around.site.column_tree.geometries[around.site.column_tree.query(floor)]
    solids = footprints([piece for piece in pieces if piece.kind != "chair"])
    reached, _ = walkable(floor, ways_in, [*solids, *columns])
    found = shapely.dwithin(reached, shapely.points([chair[1:3] for chair in chairs]), ARM_M + 0.01)
    lost = {chair for chair, is_found in zip(chairs, found) if not is_found}
    return [piece for piece in pieces if piece not in lost]


def furnish_zone(
    around: Surroundings, required: Requirement, frame: Frame, outline: Polygon, used: list[Setting]
) -> list[Piece] | None:
    box = clear_box(outline, around.site.column_boxes(frame.placed(outline), frame), required.furnishable_m[0] - 0.2)
    if box is None:
        return None
    tries: Iterable[list[Piece]]
    if required.standard.furniture == "counter":
        tries = [_reception(around, frame, box)]
    elif required.standard.furniture == "printer":
        tries = [_print_point(around, frame, box)]
    elif required.standard.furniture == "kitchen":
        sides = sorted(sides_of(frame, box), key=lambda side: -around.backing(side) - 0.03 * min(side.width, 8))
        tries = (_pantry(around, frame, outline, side) for side in sides)
    else:
        tries = [_lounge(around, frame, outline, used)]
    for pieces in tries:
        pieces = _within_reach(around, frame, outline, pieces)
        if pieces and sum(piece.kind == "chair" for piece in pieces) >= required.standard.seats:
            return pieces
    return None
