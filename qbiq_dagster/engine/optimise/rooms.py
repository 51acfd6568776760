"""Gives one room its door and its furniture."""

import numpy as np
import shapely
from shapely import LineString, Polygon

from qbiq_dagster.engine.optimise.pieces import box_of, mirrored, moved, placed
from qbiq_dagster.engine.optimise.rectangles import largest_rectangles
from qbiq_dagster.engine.optimise.templates import arrangements
from qbiq_dagster.engine.programme import Need
from qbiq_dagster.engine.site import Site
from qbiq_dagster.geometry.shapes import Array, Box, Frame, grown, largest_part
from qbiq_dagster.model.layout import Door, Piece
from qbiq_dagster.model.standards import DOOR_M, LEAST_ROOM_FILL, MOST_ROOM_ASPECT, PARTITION_M

JAMB_M = 0.06
FACE_M = PARTITION_M / 2 + 0.005  # the end of a slanting wall pokes a little past the face of the one it meets


def clear_box(outline: Polygon, columns: Array, least_side: float) -> Box | None:
    """The largest upright rectangle inside a space's walls that misses its columns."""
    x0, y0, x1, y1 = outline.bounds
    if not len(columns) and outline.area > (x1 - x0) * (y1 - y0) - 0.005:
        return Box(x0 + FACE_M, y0 + FACE_M, x1 - FACE_M, y1 - FACE_M)
    inside = largest_part(grown(outline, -FACE_M))
    cell = max(0.075, outline.area**0.5 / 60)
    return next(largest_rectangles(inside, columns, cell, least_side), None) if inside else None


def well_shaped(need: Need, outline: Polygon) -> bool:
    standard = need.standard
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


def _doorways(outline: Polygon, clear: Box, reach: tuple[float, float]) -> list[tuple[float, bool]]:
    """Where a door could start along y = 0, nearest a corner first, and whether that corner is on the right."""
    corners = shapely.get_coordinates(outline)
    on_wall = corners[np.abs(corners[:, 1]) < 0.008, 0].tolist()
    if not on_wall:
        return []
    first = max(min(on_wall) + FACE_M, clear.x0, reach[0]) + JAMB_M
    last = min(max(on_wall) - FACE_M, clear.x1, reach[1]) - JAMB_M - DOOR_M
    steps = np.arange(0, last - first, 0.3).tolist()
    options = [(first + step, False) for step in steps] + [(last - step, True) for step in steps]
    return sorted(options, key=lambda door: round(clear.x1 - door[0] - DOOR_M if door[1] else door[0] - clear.x0, 2))


def furnish_room(
    site: Site, need: Need, frame: Frame, outline: Polygon, reach: tuple[float, float]
) -> tuple[tuple[Door, ...], list[Piece]] | None:
    """The outline is in a frame whose x axis is the door's wall; `reach` is the part of it that can be walked to."""
    x0, _, x1, y1 = outline.bounds
    nearby = site.column_boxes(frame.rectangle(Box(x0, -DOOR_M, x1, y1)), frame)
    inside = nearby[(nearby[:, 3] > 0) & (nearby[:, 1] < y1) & (nearby[:, 2] > x0) & (nearby[:, 0] < x1)]
    clear = clear_box(outline, inside, need.furnishable_m[0] - 0.1)
    if clear is None:
        return None
    for x, from_right in _doorways(outline, clear, reach):
        if any(Box(x, -DOOR_M, x + DOOR_M, max(DOOR_M, clear.y0)).overlaps(Box(*column)) for column in nearby):
            continue
        if not shapely.contains_xy(site.free, [frame.point(x + along, -DOOR_M) for along in (0, DOOR_M)]).all():
            continue
        landing = Box(x + 0.04, 0, x + DOOR_M - 0.04, 0 if need.type == "phone_booth" else DOOR_M - 0.04)
        for pieces in arrangements(need, clear.width, clear.depth):
            pieces = moved(mirrored(pieces, clear.width) if from_right else pieces, clear.x0, clear.y0)
            in_the_way = [piece for piece in pieces if landing.overlaps(box_of(piece))]
            pieces = [piece for piece in pieces if piece not in in_the_way]
            seats = sum(piece.kind == "chair" for piece in pieces)
            if seats >= need.standard.seats and all(piece.type == "meeting_chair" for piece in in_the_way):
                ends = [frame.point(x, 0), frame.point(x + DOOR_M + 0.002, 0)]
                opening = LineString(ends[::-1] if from_right else ends)
                return (Door(opening, "out" if need.type == "phone_booth" else "in"),), placed(pieces, frame)
    return None
