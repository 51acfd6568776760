"""Furniture for the spaces that have no walls of their own."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
import shapely
from shapely import Polygon, affinity
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.optimise.access import ARM_M, BODY_M, walkable
from qbiq_dagster.engine.optimise.pieces import OFF_WALL_M, PASSAGE_M, STOOL_M, chairs_in, moved, placed, run_of
from qbiq_dagster.engine.optimise.reception import receptions
from qbiq_dagster.engine.optimise.rectangles import largest_rectangles
from qbiq_dagster.engine.optimise.rooms import FACE_M, UNDERSIZE_M, clear_box
from qbiq_dagster.engine.optimise.settings import (
    CAFE,
    COMMUNAL,
    LOUNGE_BAY_M,
    LOUNGES,
    MARGIN_M,
    Setting,
    bays,
    setting_for,
)
from qbiq_dagster.engine.optimise.surroundings import Side, Surroundings, sides_of
from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.geometry.shapes import Box, Frame, grown, polygons_of
from qbiq_dagster.model.layout import Piece, footprints

__all__ = ["Surroundings", "furnish_zone", "sides_of"]

CELL_M = 0.13  # of the grid on which floor for seats is sought
LEAST_BAY_M = 1.55  # a café table for two, and its margins
OVER_FRONT_M = 0.35  # of a setting's margin, that may lie in the corridor
WAY_IN_M = 1.1  # of the floor outside a zone, from which it is entered
POCKET_M2 = 2.0  # floor that furniture shuts off is a walled-off corner from this size
PRINTER_M, PRINT_CABINET_M = (0.8, 0.65), (0.6, 0.5)
KITCHEN_DEPTH_M = 0.6
KITCHEN_M, KITCHEN_M_PER_M2 = 2.4, 0.05  # a sink, a fridge and a dishwasher; and more for a larger pantry
GALLEY_M = 1.0  # before the kitchen, for one to work at it while another passes
ISLAND_FROM_M2 = 45
ISLAND_M = (3.0, 0.8)  # at most
STOOL_PITCH_M = 0.62
CAFE_BAY_M = 2.3  # a table for four with its chairs, and a passage
COMMUNAL_FROM_BAYS = 6  # a pantry with this many has a long table in the two nearest its kitchen
LONG_SIDE_MERIT = 0.03  # for each metre of kitchen; a solid wall behind it is worth 1
MOST_KITCHENS = 6  # places that are tried


def _print_point(around: Surroundings, frame: Frame, box: Box) -> list[Piece]:
    side = max(sides_of(frame, box), key=lambda side: around.backing(side) + 3 * LONG_SIDE_MERIT * side.width)
    (width, depth), (module, deep), back = PRINTER_M, PRINT_CABINET_M, side.depth - OFF_WALL_M
    pieces = [Piece("printer", OFF_WALL_M + width / 2, back - depth / 2, width, depth)]
    if (rest := side.width - width - 4 * OFF_WALL_M) > module:
        pieces += moved(run_of("cabinet", rest, deep, module), (side.width + width) / 2, back - deep / 2)
    return placed(pieces, side.frame)


def _seating_boxes(
    around: Surroundings, frame: Frame, outline: Polygon, taken: BaseGeometry | None = None
) -> Iterator[Box]:
    """A setting's margin may reach over the zone's open front."""
    inside, (x0, _, x1, _) = grown(outline, -FACE_M), outline.bounds
    before = affinity.translate(inside, 0, -OVER_FRONT_M).intersection(shapely.box(x0, -OVER_FRONT_M, x1, 2 * FACE_M))
    floor = inside.union(before)
    for part in polygons_of(floor.difference(taken) if taken else floor, LEAST_BAY_M**2):
        yield from largest_rectangles(part, around.site.column_boxes(frame.placed(part), frame), CELL_M, LEAST_BAY_M)


def _kitchen_walls(around: Surroundings, frame: Frame, outline: Polygon, box: Box) -> list[Side]:
    """Stretches of wall for the kitchen, best first. A column bars only the stretch that it stands before."""
    walls = []
    for side in (
        side
        for each in dict.fromkeys((box, clear_box(outline, np.empty((0, 4)), GALLEY_M)))
        if each
        for side in sides_of(frame, each)
    ):
        length = min(side.width, KITCHEN_M + KITCHEN_M_PER_M2 * outline.area)
        for start in dict.fromkeys((0, side.width - length)):
            wall = side.part(start, length)
            galley = wall.frame.rectangle(Box(0, wall.depth - KITCHEN_DEPTH_M - PASSAGE_M, length, wall.depth))
            if length >= LEAST_BAY_M and not around.site.all_columns.intersects(galley):
                walls.append(wall)
    return sorted(walls, key=lambda wall: -around.backing(wall) - LONG_SIDE_MERIT * wall.width)[:MOST_KITCHENS]


def _island(around: Surroundings, wall: Side) -> list[Piece]:
    """Before the kitchen, with stools on its far side; nothing if it cannot be walked round."""
    length, depth = min(wall.width - 2 * PASSAGE_M, ISLAND_M[0]), ISLAND_M[1]
    x, y = wall.width / 2, wall.depth - KITCHEN_DEPTH_M - GALLEY_M - depth / 2
    floor = Box(x - length / 2 - PASSAGE_M, y - depth / 2 - STOOL_M - PASSAGE_M, x + length / 2 + PASSAGE_M, wall.depth)
    if floor.y0 < 0 or length < 3 * STOOL_PITCH_M or around.site.all_columns.intersects(wall.frame.rectangle(floor)):
        return []
    stools = (stool._replace(width=STOOL_M) for stool in run_of("stool", length, STOOL_M, STOOL_PITCH_M))
    return [Piece("island", x, y, length, depth), *moved(stools, x, y - (depth + STOOL_M) / 2)]


def _tables(box: Box, kitchen: tuple[float, float], communal: bool) -> Iterator[Piece]:
    """Café tables on one grid. `communal` asks for a long table as well, toward the kitchen."""
    cells = sorted(
        bays(box, CAFE_BAY_M, fewest=False),
        key=lambda cell: math.dist(cell[:2], kitchen) + math.dist(cell[2:], kitchen),
    )
    if communal and len(cells) >= COMMUNAL_FROM_BAYS:
        first = cells.pop(0)
        cells.remove(second := min(cells, key=lambda cell: math.dist(cell[:2], first[:2])))
        both = Box(*map(min, first[:2], second[:2]), *map(max, first[2:], second[2:]))
        if found := setting_for(both, COMMUNAL):
            yield from found[1]
    for cell in cells:
        if found := setting_for(cell, COMMUNAL if len(cells) == 1 else CAFE):
            yield from found[1]


def _pantry(around: Surroundings, frame: Frame, outline: Polygon, wall: Side) -> list[Piece]:
    """A kitchen, and what gathers round it: an island, a long table, and then small ones."""
    length, y = wall.width - 2 * OFF_WALL_M, wall.depth - KITCHEN_DEPTH_M / 2 - OFF_WALL_M
    island = _island(around, wall) if outline.area > ISLAND_FROM_M2 else []
    pieces = placed([Piece("kitchen", wall.width / 2, y, length, KITCHEN_DEPTH_M), *island], wall.frame)
    # The tables' own margins make up the rest of the way past.
    front = island[-1].y - MARGIN_M if island else wall.depth - KITCHEN_DEPTH_M - GALLEY_M + MARGIN_M
    galley = frame.localised(wall.frame.rectangle(Box(-MARGIN_M, front, wall.width + MARGIN_M, wall.depth + GALLEY_M)))
    for number, box in enumerate(_seating_boxes(around, frame, outline, galley)):
        pieces += placed(_tables(box, galley.centroid.coords[0], communal=not number), frame)
    return pieces


def _lounge(around: Surroundings, frame: Frame, outline: Polygon, used: list[Setting]) -> list[Piece]:
    boxes = _seating_boxes(around, frame, outline)
    found = [(box, setting_for(bay, LOUNGES, used)) for box in boxes for bay in bays(box, LOUNGE_BAY_M)]
    return placed([piece for box, each in found if each for piece in around.drawn_to_wall(frame, box, each[1])], frame)


def _within_reach(
    around: Surroundings, frame: Frame, outline: Polygon, pieces: list[Piece]
) -> tuple[list[Piece], bool]:
    """Less any chair that cannot be walked to from the zone's front; and whether all its corners can be."""
    chairs = [piece for piece in pieces if piece.kind == "chair"]
    if not pieces:
        return pieces, True
    x0, y0, x1, _ = outline.bounds
    zone, front = frame.placed(outline), frame.rectangle(Box(x0 + FACE_M, y0 - WAY_IN_M, x1 - FACE_M, y0 + 2 * FACE_M))
    ways_in = around.corridors.intersection(grown(zone, WAY_IN_M)).union(front)
    floor = grown(grown(zone, OFF_WALL_M).union(ways_in), -FACE_M - OFF_WALL_M)
    columns = around.site.column_tree.geometries[around.site.column_tree.query(floor)]
    solids = footprints([piece for piece in pieces if piece.kind != "chair"])
    reached, cut_off = walkable(floor, ways_in, [*solids, *columns])
    found = shapely.dwithin(
        reached, shapely.points(np.reshape([chair[1:3] for chair in chairs], (-1, 2))), ARM_M + OFF_WALL_M
    )
    lost = {chair for chair, is_found in zip(chairs, found) if not is_found}
    return [piece for piece in pieces if piece not in lost], all(
        grown(part, BODY_M).area < POCKET_M2 for part in cut_off.geoms
    )


def _ways(
    around: Surroundings, required: Requirement, frame: Frame, outline: Polygon, used: list[Setting]
) -> Iterable[list[Piece]]:
    columns = around.site.column_boxes(frame.placed(outline), frame)
    box = clear_box(outline, columns, required.furnishable_m[0] - UNDERSIZE_M / 2)
    if box is None:
        return []
    match required.standard.furniture:
        case "counter":
            return receptions(around, frame, box)
        case "printer":
            return [_print_point(around, frame, box)]
        case "kitchen":
            return (_pantry(around, frame, outline, wall) for wall in _kitchen_walls(around, frame, outline, box))
    whole = _lounge(around, frame, outline, used)
    # An armchair less opens a way between the sofas.
    return [whole, *([each for each in whole if each is not chair] for chair in whole if chair.type == "armchair")]


def furnish_zone(
    around: Surroundings, required: Requirement, frame: Frame, outline: Polygon, used: list[Setting]
) -> list[Piece] | None:
    """The best way that has its seats and walls off no corner; failing that, the best that has its seats."""
    seated = None
    for way in _ways(around, required, frame, outline, used):
        pieces, is_open = _within_reach(around, frame, outline, way)
        if pieces and chairs_in(pieces) >= required.standard.seats:
            if is_open:
                return pieces
            seated = seated or pieces
    return seated
