"""Gives one room its doors and its furniture."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
import shapely
from shapely import LineString, Polygon

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.pieces import box_of, mirrored, moved, placed
from qbiq_dagster.engine.optimise.rectangles import largest_rectangles
from qbiq_dagster.engine.optimise.templates import arrangements
from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.geometry.shapes import Array, Box, Frame, diagonal_m, grown, largest_part
from qbiq_dagster.model.catalogue import BOOTH
from qbiq_dagster.model.escape import DEFAULT_RULES, DOORS_APART, RULE_SETS
from qbiq_dagster.model.layout import Door, Piece
from qbiq_dagster.model.standards import DOOR_M, LEAST_ROOM_FILL, MOST_ROOM_ASPECT, PARTITION_M

JAMB_M = 0.06
FACE_M = PARTITION_M / 2 + 0.005  # the end of a slanting wall pokes a little past the face of the one it meets
LEAF_M = DOOR_M + 0.01  # how far from its hinge a door's leaf needs the floor clear
STOOL_TUCK_M = 0.16  # puts under a third of a stool beneath its shelf
MOST_DOOR_PAIRS = 40

Doorway = tuple[float, bool]  # where a door starts along its wall, and whether its hinge is on the right
Furnished = tuple[Sequence[Doorway], Literal["in", "out"], list[Piece]]


def clear_box(outline: Polygon, columns: Array, least_side: float) -> Box | None:
    """The largest upright rectangle inside a space's walls that misses its columns."""
    x0, y0, x1, y1 = outline.bounds
    if not len(columns) and outline.area > (x1 - x0) * (y1 - y0) - 0.005:
        return Box(x0 + FACE_M, y0 + FACE_M, x1 - FACE_M, y1 - FACE_M)
    inside = largest_part(grown(outline, -FACE_M))
    cell = max(0.075, outline.area**0.5 / 60)
    return next(largest_rectangles(inside, columns, cell, least_side), None) if inside else None


def well_shaped(required: Requirement, outline: Polygon) -> bool:
    standard = required.standard
    if not standard.least_m2 <= outline.area <= standard.most_m2:
        return False
    x0, y0, x1, y1 = outline.bounds
    short, long = sorted((x1 - x0, y1 - y0))
    if outline.area < short * long - 0.005:
        if outline.buffer(0.005 - standard.least_width_m / 2).is_empty:
            return False
        corners = shapely.get_coordinates(outline.minimum_rotated_rectangle)[:3]
        short, long = sorted(np.hypot(*np.diff(corners, axis=0).T))
    if short < standard.least_width_m - 0.005:
        return False
    return not standard.enclosed or (
        long <= MOST_ROOM_ASPECT * short and outline.area >= LEAST_ROOM_FILL * long * short
    )


def _doorways(outline: Polygon, clear: Box, reach: tuple[float, float]) -> list[Doorway]:
    """Where a door could start along y = 0, nearest a corner first."""
    corners = shapely.get_coordinates(outline)
    on_wall = corners[np.abs(corners[:, 1]) < 0.008, 0].tolist()
    if not on_wall:
        return []
    first = max(min(on_wall) + FACE_M, clear.x0, reach[0]) + JAMB_M
    last = min(max(on_wall) - FACE_M, clear.x1, reach[1]) - JAMB_M - DOOR_M
    steps = np.arange(0, last - first, 0.3).tolist()
    options = [(first + step, False) for step in steps] + [(last - step, True) for step in steps]
    return sorted(options, key=lambda door: round(clear.x1 - door[0] - DOOR_M if door[1] else door[0] - clear.x0, 2))


def _door(doorway: Doorway, swing: Literal["in", "out"], frame: Frame) -> Door:
    x, from_right = doorway
    ends = [frame.point(x, 0), frame.point(x + DOOR_M + 0.002, 0)]
    return Door(LineString(ends[::-1] if from_right else ends), swing)


def _arranged(required: Requirement, clear: Box, from_right: bool) -> Iterator[list[Piece]]:
    for pieces in arrangements(required, clear.width, clear.depth):
        yield moved(mirrored(pieces, clear.width) if from_right else pieces, clear.x0, clear.y0)


def _with_landings(required: Requirement, clear: Box, doorways: Sequence[Doorway]) -> list[Piece] | None:
    """The best furniture that leaves the floor inside each door clear, if need be for the loss of a spare chair."""
    landings = [Box(x + 0.04, 0, x + DOOR_M - 0.04, DOOR_M - 0.04) for x, _ in doorways]
    for pieces in _arranged(required, clear, doorways[0][1]):
        in_the_way = [piece for piece in pieces if any(landing.overlaps(box_of(piece)) for landing in landings)]
        pieces = [piece for piece in pieces if piece not in in_the_way]
        if _seats(pieces) >= required.standard.seats and all(piece.type == "meeting_chair" for piece in in_the_way):
            return pieces
    return None


def _seats(pieces: Sequence[Piece]) -> int:
    return sum(piece.kind == "chair" for piece in pieces)


def _clear_of_leaf(pieces: list[Piece], doorway: Doorway) -> list[Piece] | None:
    """A booth's shelf and stool, with the stool moved along the shelf until a door that opens inward misses it."""
    (shelf, stool), hinge = pieces, np.array([doorway[0] + DOOR_M * doorway[1], 0])
    x0, y0, x1, y1 = box_of(shelf)
    if math.dist(hinge, np.clip(hinge, (x0, y0), (x1, y1))) < LEAF_M:
        return None
    seat = np.array([stool.x, stool.y])
    inward = (np.array([shelf.x, shelf.y]) - seat) / math.dist(seat, (shelf.x, shelf.y))
    along = inward[::-1] * (-1, 1)
    reach = (max(shelf.width, shelf.depth) - stool.width) / 2
    for tuck in (0, STOOL_TUCK_M):
        for shift in sorted(np.linspace(-reach, reach, 13), key=abs):
            x, y = (seat + tuck * inward + shift * along).tolist()
            if math.dist(hinge, (x, y)) > LEAF_M + stool.width / 2:
                return [shelf, stool._replace(x=x, y=y)]
    return None


def _booth(required: Requirement, clear: Box, doorways: Sequence[Doorway]) -> Furnished | None:
    """Its door opens inward, like a cubicle's, and so narrows no corridor; outward only where that cannot be."""
    options = [
        (doorway, pieces)
        for doorway in doorways
        for pieces in _arranged(required, clear, doorway[1])
        if _seats(pieces) >= required.standard.seats
    ]
    for doorway, pieces in options:
        if cleared := _clear_of_leaf(pieces, doorway):
            return [doorway], "in", cleared
    return next((([doorway], "out", pieces) for doorway, pieces in options), None)


def _with_two_doors(
    required: Requirement, outline: Polygon, clear: Box, doorways: Sequence[Doorway]
) -> Furnished | None:
    """As far apart as the furniture allows."""
    least_m = DOORS_APART * diagonal_m(outline) + DOOR_M
    pairs = [(one, other) for one in doorways for other in doorways if one[1] != other[1]]
    gaps_m = [(other[0] - one[0]) * (1 if other[1] else -1) for one, other in pairs]
    for gap_m, pair in sorted(zip(gaps_m, pairs), reverse=True)[:MOST_DOOR_PAIRS]:
        if gap_m >= least_m and (pieces := _with_landings(required, clear, pair)):
            return pair, "out", pieces
    return None


def _room(required: Requirement, outline: Polygon, clear: Box, doorways: Sequence[Doorway]) -> Furnished | None:
    """A room that is large only under another rule set gets two doors where it can."""
    size = required.type, outline.area, required.standard.seats
    if any(rules.needs_two_doors(*size) for rules in RULE_SETS.values()):
        furnished = _with_two_doors(required, outline, clear, doorways)
        if furnished or DEFAULT_RULES.needs_two_doors(*size):
            return furnished
    for doorway in doorways:
        if pieces := _with_landings(required, clear, [doorway]):
            return [doorway], "in", pieces
    return None


def furnish_room(
    site: Site, required: Requirement, frame: Frame, outline: Polygon, reach: tuple[float, float]
) -> tuple[tuple[Door, ...], list[Piece]] | None:
    """The outline is in a frame whose x axis is the doors' wall; `reach` is the part of it that can be walked to."""
    x0, _, x1, y1 = outline.bounds
    nearby = site.column_boxes(frame.rectangle(Box(x0, -DOOR_M, x1, y1)), frame)
    inside = nearby[(nearby[:, 3] > 0) & (nearby[:, 1] < y1) & (nearby[:, 2] > x0) & (nearby[:, 0] < x1)]
    clear = clear_box(outline, inside, required.furnishable_m[0] - 0.1)
    if clear is None or not (doorways := _doorways(outline, clear, reach)):
        return None
    columns = [Box(*column) for column in nearby.tolist()]
    steps = [frame.point(x + along, -DOOR_M) for x, _ in doorways for along in (0, DOOR_M)]
    doorways = [
        (x, from_right)
        for (x, from_right), on_floor in zip(
            doorways, shapely.contains_xy(site.planned, steps).reshape(-1, 2).all(axis=1)
        )
        if on_floor and not any(Box(x, -DOOR_M, x + DOOR_M, max(DOOR_M, clear.y0)).overlaps(each) for each in columns)
    ]
    furnished = (
        _booth(required, clear, doorways) if required.type == BOOTH else _room(required, outline, clear, doorways)
    )
    if furnished is None:
        return None
    chosen, swing, pieces = furnished
    return tuple(_door(doorway, swing, frame) for doorway in chosen), placed(pieces, frame)
