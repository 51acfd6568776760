"""Gives one room its doors and its furniture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
import shapely
from shapely import LineString, Point, Polygon

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.pieces import box_of, chairs_in, mirrored, moved, placed, transposed
from qbiq_dagster.engine.optimise.rectangles import largest_rectangles
from qbiq_dagster.engine.optimise.templates import GUESTS, Interior, arrangement, booth
from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.geometry.shapes import Array, Box, Frame, diagonal_m, grown, largest_part
from qbiq_dagster.model.catalogue import BOOTH, OPEN_OFFICE
from qbiq_dagster.model.escape import DEFAULT_RULES, DOORS_APART, RULE_SETS
from qbiq_dagster.model.layout import Door, Piece
from qbiq_dagster.model.standards import (
    DOOR_M,
    LATCH_SIDE_M,
    LEAST_ROOM_FILL,
    MOST_ROOM_ASPECT,
    PARTITION_M,
    PULL_SIDE_M,
    TURNING_M,
)

JAMB_M = 0.06  # a door's frame, between its opening and the wall beside it
FACE_M = PARTITION_M / 2 + 0.005  # the end of a slanting wall pokes a little past the face of the one it meets
LEAF_M = DOOR_M + 0.01  # how far from its hinge a door's leaf needs the floor clear
STOOL_TUCK_M = 0.16  # puts under a third of a stool beneath its shelf
MOST_DOOR_PAIRS = 40  # that are tried in a large room: enough to move each door by a metre or two
DOOR_STEP_M = 0.3  # between the places that are tried for a door
ROUNDING_M = 0.005  # in a length, or in m² in an area
ON_WALL_M = 0.008  # a corner this near the doors' wall is on it
FINEST_CELL_M, MOST_CELLS = 0.075, 60  # across the grid on which a clear rectangle is sought
UNDERSIZE_M = 0.5  # a rectangle this much narrower than its furniture wants is still worth trying
HUNG_M = 0.35  # from a screen to its wall, at most
LEAST_BOOTH_M = 1.0  # inside, for a shelf and a stool

# Floor at a door, from its hinge: x runs toward the latch, and y into the room from the middle of its wall.
_HALF_WALL_M = PARTITION_M / 2
TURNING_SQUARE = Box(-JAMB_M, FACE_M, TURNING_M - JAMB_M, FACE_M + TURNING_M)  # holds the pull side too
PULL_SIDE = Box(_HALF_WALL_M, FACE_M, DOOR_M + LATCH_SIDE_M - _HALF_WALL_M, PULL_SIDE_M - _HALF_WALL_M)
LANDING = Box(0.04, FACE_M, DOOR_M - 0.04, DOOR_M - 0.04)  # the least that is valid

Swing = Literal["in", "out"]


class Doorway(NamedTuple):
    start: float  # along its wall
    from_right: bool  # the side of its hinge

    def floor(self, needed: Box) -> Box:
        """One of the boxes above, at this door."""
        x0, x1 = (DOOR_M - needed.x1, DOOR_M - needed.x0) if self.from_right else (needed.x0, needed.x1)
        return Box(self.start + x0, needed.y0, self.start + x1, needed.y1)

    def door(self, swing: Swing, frame: Frame) -> Door:
        ends = [frame.point(self.start, 0), frame.point(self.start + DOOR_M + 0.002, 0)]  # never short, once rounded
        return Door(LineString(ends[::-1] if self.from_right else ends), swing)


Furnished = tuple[Sequence[Doorway], Swing, list[Piece]]


def _whole_cm(length_m: float) -> float:
    return math.floor(100 * length_m + 1e-6) / 100


@dataclass(frozen=True)
class Shell:
    """An empty room, in a frame whose x axis is the doors' wall."""

    outline: Polygon
    columns: list[Box]  # in it, and before its doors
    clear: Box  # where its furniture goes

    @cached_property
    def _inside(self) -> Polygon:
        return grown(self.outline, -_HALF_WALL_M)

    def has_column_in(self, box: Box) -> bool:
        return any(box.overlaps(column) for column in self.columns)

    def has_floor(self, box: Box) -> bool:
        x0, y0, x1, y1 = (ours - theirs for ours, theirs in zip(box, self.clear))
        if min(x0, y0, -x1, -y1) > -ROUNDING_M:
            return True
        return not self.has_column_in(box) and self._inside.contains(shapely.box(*box))

    def furnished(self, required: Requirement, kept_clear: Sequence[Box], from_right: bool) -> list[Piece]:
        """Sizes are rounded, so that rooms of one size share one arrangement, which is found once."""
        clear, boxes = self.clear, []
        for x0, y0, x1, y1 in kept_clear:
            x0, x1 = (clear.x1 - x1, clear.x1 - x0) if from_right else (x0 - clear.x0, x1 - clear.x0)
            boxes.append(Box(*(round(each, 3) for each in (x0, y0 - clear.y0, x1, y1 - clear.y0))))
        pieces = arrangement(required, Interior(_whole_cm(clear.width), _whole_cm(clear.depth), tuple(boxes)))
        return moved(mirrored(pieces, clear.width) if from_right else pieces, clear.x0, clear.y0)


def clear_box(outline: Polygon, columns: Array, least_side: float) -> Box | None:
    """The largest upright rectangle inside a space's walls that misses its columns."""
    x0, y0, x1, y1 = outline.bounds
    if not len(columns) and outline.area > (x1 - x0) * (y1 - y0) - ROUNDING_M:
        return Box(x0 + FACE_M, y0 + FACE_M, x1 - FACE_M, y1 - FACE_M)
    inside = largest_part(grown(outline, -FACE_M))
    cell = max(FINEST_CELL_M, outline.area**0.5 / MOST_CELLS)
    return next(largest_rectangles(inside, columns, cell, least_side), None) if inside else None


def well_shaped(required: Requirement, outline: Polygon) -> bool:
    standard = required.standard
    if not standard.least_m2 <= outline.area <= standard.most_m2:
        return False
    x0, y0, x1, y1 = outline.bounds
    short, long = sorted((x1 - x0, y1 - y0))
    if outline.area < short * long - ROUNDING_M:
        if outline.buffer(ROUNDING_M - standard.least_width_m / 2).is_empty:
            return False
        corners = shapely.get_coordinates(outline.minimum_rotated_rectangle)[:3]
        short, long = sorted(np.hypot(*np.diff(corners, axis=0).T))
    if short < standard.least_width_m - ROUNDING_M:
        return False
    return not standard.enclosed or (
        long <= MOST_ROOM_ASPECT * short and outline.area >= LEAST_ROOM_FILL * long * short
    )


def _doorways(site: Site, frame: Frame, shell: Shell, reach: tuple[float, float]) -> list[Doorway]:
    """Where a door could be walked through, nearest a corner first."""
    corners, clear = shapely.get_coordinates(shell.outline), shell.clear
    on_wall = corners[np.abs(corners[:, 1]) < ON_WALL_M, 0].tolist()
    if not on_wall:
        return []
    first = max(min(on_wall) + FACE_M, clear.x0, reach[0]) + JAMB_M
    last = min(max(on_wall) - FACE_M, clear.x1, reach[1]) - JAMB_M - DOOR_M
    steps = np.arange(0, last - first, DOOR_STEP_M).tolist()
    options = [Doorway(first + step, False) for step in steps] + [Doorway(last - step, True) for step in steps]
    options.sort(
        key=lambda door: round(clear.x1 - door.start - DOOR_M if door.from_right else door.start - clear.x0, 2)
    )

    def is_on_floor(start: float, end: float) -> bool:
        return site.planned.contains(shapely.linestrings([frame.point(start, -DOOR_M), frame.point(end, -DOOR_M)]))

    if options and not is_on_floor(first, last + DOOR_M):
        options = [door for door in options if is_on_floor(door.start, door.start + DOOR_M)]
    through = Box(0, -DOOR_M, DOOR_M, max(DOOR_M, clear.y0))
    return [door for door in options if not shell.has_column_in(door.floor(through))] if shell.columns else options


def _clear_of_leaf(pieces: list[Piece], doorway: Doorway) -> list[Piece] | None:
    """A booth's shelf and stool, with the stool moved along the shelf until a door that opens inward misses it."""
    (shelf, stool), hinge = pieces, np.array([doorway.start + DOOR_M * doorway.from_right, 0])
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
    interior = Interior(clear.width, clear.depth, ())
    ways = booth(interior), transposed(booth(interior.transposed))
    if min(clear.width, clear.depth) < LEAST_BOOTH_M or chairs_in(ways[0]) < required.standard.seats:
        return None
    options = [
        (doorway, moved(mirrored(pieces, clear.width) if doorway.from_right else pieces, clear.x0, clear.y0))
        for doorway in doorways
        for pieces in ways
    ]
    for doorway, pieces in options:
        if cleared := _clear_of_leaf(pieces, doorway):
            return [doorway], "in", cleared
    return next((([doorway], "out", pieces) for doorway, pieces in options), None)


def _with_two_doors(required: Requirement, shell: Shell, doorways: Sequence[Doorway]) -> Furnished | None:
    """As far apart as the furniture allows. They open outward, and there is room to turn inside one of them."""
    least_m = DOORS_APART * diagonal_m(shell.outline) + DOOR_M
    pairs = [(one, other) for one in doorways for other in doorways if one.from_right != other.from_right]
    gaps_m = [(other.start - one.start) * (1 if other.from_right else -1) for one, other in pairs]
    pairs = [pair for gap_m, pair in sorted(zip(gaps_m, pairs), reverse=True)[:MOST_DOOR_PAIRS] if gap_m >= least_m]
    outside = PULL_SIDE._replace(y0=-PULL_SIDE.y1, y1=0)
    pairs.sort(key=lambda pair: any(shell.has_column_in(doorway.floor(outside)) for doorway in pair))
    for needed, (one, other) in product((TURNING_SQUARE, LANDING), pairs):
        kept_clear = one.floor(needed), other.floor(LANDING)
        if (needed is LANDING or shell.has_floor(kept_clear[0])) and (
            pieces := shell.furnished(required, kept_clear, one.from_right)
        ):
            return (one, other), "out", pieces
    return None


def _room(required: Requirement, shell: Shell, doorways: Sequence[Doorway]) -> Furnished | None:
    """With as much floor for a wheelchair as it can spare. One that is large only under another rule set gets two
    doors where it can.
    """
    size = required.type, shell.outline.area, required.standard.seats
    if any(rules.needs_two_doors(*size) for rules in RULE_SETS.values()):
        furnished = _with_two_doors(required, shell, doorways)
        if furnished or DEFAULT_RULES.needs_two_doors(*size):
            return furnished
    for needed, doorway in product((TURNING_SQUARE, PULL_SIDE, LANDING), doorways):
        kept_clear = doorway.floor(needed)
        if (needed is LANDING or shell.has_floor(kept_clear)) and (
            pieces := shell.furnished(required, [kept_clear], doorway.from_right)
        ):
            if needed is TURNING_SQUARE and required.grade and chairs_in(pieces) <= GUESTS:
                # A private office would rather have its guests' chairs.
                pieces = max(pieces, shell.furnished(required, [doorway.floor(PULL_SIDE)], doorway.from_right), key=len)
            return [doorway], "in", pieces
    return None


def furnish_room(
    site: Site, required: Requirement, frame: Frame, outline: Polygon, reach: tuple[float, float], end: int = 0
) -> tuple[tuple[Door, ...], list[Piece]] | None:
    """The outline is in a frame whose x axis is the doors' wall; `reach` is the part of it that can be walked to.

    An `end` of -1 or 1 puts the door toward the left or the right.
    """
    x0, _, x1, y1 = outline.bounds
    nearby = site.column_boxes(frame.rectangle(Box(x0, -PULL_SIDE_M, x1, y1)), frame)
    inside = nearby[(nearby[:, 3] > 0) & (nearby[:, 1] < y1) & (nearby[:, 2] > x0) & (nearby[:, 0] < x1)]
    clear = clear_box(outline, inside, required.furnishable_m[0] - UNDERSIZE_M)
    if clear is None:
        return None
    shell = Shell(outline, [Box(*column) for column in nearby.tolist()], clear)
    doorways = sorted(_doorways(site, frame, shell, reach), key=lambda doorway: -end * doorway.from_right)
    if required.type == OPEN_OFFICE:  # so that no desk is far from it
        doorways.sort(key=lambda doorway: abs(2 * doorway.start + DOOR_M - x0 - x1))
    furnished = _booth(required, clear, doorways) if required.type == BOOTH else _room(required, shell, doorways)
    if furnished is None:
        return None
    chosen, swing, pieces = furnished
    # Where the wall slants away, a screen would stand free and shut off the floor behind it.
    pieces = [each for each in pieces if each.type != "screen" or outline.exterior.dwithin(Point(each[1:3]), HUNG_M)]
    return tuple(doorway.door(swing, frame) for doorway in chosen), placed(pieces, frame)
