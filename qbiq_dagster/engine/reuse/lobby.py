"""Furniture for a built lobby, which the way in from the entrance runs straight through."""

import math

import numpy as np
import shapely
from shapely import Point
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.optimise.pieces import SOUTH, armchair, placed
from qbiq_dagster.geometry.arrays import prepared
from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.segments import angles_of, dot, edges_of, lengths_of, norm, unit
from qbiq_dagster.geometry.shapes import Array, Frame
from qbiq_dagster.model.layout import Piece

STEP_M = 0.1
DESK_M, DESK_DEPTH_M = (2.2, 1.8, 1.4), 0.7
BEHIND_M, BESIDE_M = 1.0, 0.85  # for the chair, and the way round to it
SEAT_M, SEATS = 0.8, 4


def _places(floor: BaseGeometry, width: float, depth: float) -> tuple[Boxes, Array]:
    """Every box of this size that fits with its back, at +y, square to a side of the floor. Also their angles."""
    sides = edges_of(floor.simplify(0.02))
    x0, y0, x1, y1 = floor.bounds
    points = np.mgrid[x0:x1:STEP_M, y0:y1:STEP_M].reshape(2, -1).T
    points = points[shapely.contains_xy(floor.buffer(0.02 - min(width, depth) / 2), points)]
    turns = np.unique((angles_of(sides[lengths_of(sides) > 1]) + math.pi).round(3))
    angles = np.repeat(turns, len(points))
    half = np.tile([width / 2, depth / 2], (len(angles), 1))
    boxes = Boxes(np.tile(points, (len(turns), 1)), half, unit(angles).reshape(-1, 2))
    fits = shapely.contains(prepared(floor), boxes.polygons)
    return boxes[fits], angles[fits]


def furnish_lobby(floor: BaseGeometry, way_in: BaseGeometry, entrance: Point) -> list[Piece]:
    """A desk turned to the entrance and a few seats, on the `floor` beside the way in. Nothing, if no desk fits."""
    for length in DESK_M:
        boxes, angles = _places(floor, length, DESK_DEPTH_M + BEHIND_M)
        ends = [shapely.points(boxes.centre + boxes.along * side * (length + BESIDE_M) / 2) for side in (-1, 1)]
        passable = floor.union(way_in.buffer(0.05)).buffer(-BESIDE_M / 2)
        is_open = np.any([shapely.dwithin(passable, end, 0.01) for end in ends], axis=0)
        if is_open.any():
            break
    else:
        return []
    toward = entrance.coords[0] - boxes.centre
    best = np.argmax(-dot(toward, boxes.across) / norm(toward) - 0.1 * norm(toward) - 9 * ~is_open)
    desk = [
        Piece("reception_desk", 0, -BEHIND_M / 2, length, DESK_DEPTH_M, SOUTH),
        Piece("task_chair", 0, 0.35, 0.56, 0.54, SOUTH),
    ]
    x, y = boxes.centre[best].tolist()
    pieces = placed(desk, Frame(x, y, float(angles[best])))
    floor = floor.difference(boxes.polygons[best].buffer(BESIDE_M))
    for _ in range(SEATS):
        if floor.area < SEAT_M**2 or not len((found := _places(floor, SEAT_M, SEAT_M))[1]):
            break
        seats, angles = found
        backs = shapely.points(seats.centre + seats.across * SEAT_M / 2)
        best = np.argmax(shapely.distance(way_in, backs) - 5 * shapely.distance(floor.boundary, backs))
        x, y = seats.centre[best].tolist()
        pieces.append(armchair(x, y, float(angles[best]) + SOUTH))
        floor = floor.difference(seats.polygons[best])
    return pieces
