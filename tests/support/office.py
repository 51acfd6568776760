"""A small office drawn on paper, 20 x 10 m: rooms to the north of a straight corridor, and desks to the south."""

from dataclasses import replace
from math import cos, pi, radians, sin

from shapely import LineString, Point, affinity, box

from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Door, Layout, Piece, Space

FLOOR = Floor(
    box(0, 0, 20, 10), columns=(box(18, 1, 18.5, 1.5),), entrances=(Point(0, 5.25),), exits=(Point(20, 5.25),)
)
BRIEF = Brief(12, tuple(SpaceRequest(name, 1) for name in ("office", "meeting", "storage", "pantry")))


def chair(x, y, desk=None):
    return Piece("meeting_chair" if desk is None else "task_chair", x, y, 0.5, 0.5, desk=desk)


def bench(x, first, south=1.0):
    """Four desks back to back along the line at `x`, with their chairs."""
    pieces = []
    for number, (side, y) in enumerate([(side, south + y) for side in (-1, 1) for y in (0.7, 2.1)], first):
        pieces += [
            Piece("desk", x + 0.35 * side, y, 1.4, 0.7, side * pi / 2, number),
            chair(x + 1.05 * side, y, number),
        ]
    return pieces


def room(name, west, east, request):
    door = LineString([(west + 0.2, 6), (west + 1.1, 6)])
    return Space(name, name, box(west, 6, east, 10), True, name, request, (Door(door),))


LAYOUT = Layout(
    corridors=(box(0, 4.5, 20, 6),),
    spaces=(
        room("office", 0, 3, 0),
        room("meeting", 3, 7.5, 1),
        room("storage", 7.5, 9.5, 2),
        Space("pantry", "pantry", box(9.5, 6, 15, 10), False, "pantry", 3),
    ),
    pieces=(
        *bench(2.5, 0),
        *bench(6.5, 4),
        *bench(10.5, 8),
        Piece("desk", 2.1, 8.3, 1.4, 0.7, pi, 12),
        chair(2.1, 9.0, 12),
        Piece("table", 5.25, 8.2, 2.0, 1.0),
        *(chair(x, y) for x in (4.6, 5.25, 5.9) for y in (7.5, 8.9)),
        Piece("shelving", 8.5, 9.7, 1.6, 0.4),
        Piece("kitchen", 12, 9.65, 3.0, 0.6),
        Piece("round_table", 12, 7.5, 0.9, 0.9),
        Piece("stool", 11.3, 7.5, 0.42, 0.42),
        Piece("stool", 12.7, 7.5, 0.42, 0.42),
    ),
)


def with_pieces(*pieces, layout=LAYOUT):
    return replace(layout, pieces=layout.pieces + pieces)


def with_space(number, layout=LAYOUT, **changes):
    spaces = list(layout.spaces)
    spaces[number] = replace(spaces[number], **changes)
    return replace(layout, spaces=tuple(spaces))


def turned(floor, layout, degrees):
    def turn(shape):
        return shape and affinity.rotate(shape, degrees, (0, 0))

    def turn_piece(piece):
        angle = radians(degrees)
        x, y = piece.x * cos(angle) - piece.y * sin(angle), piece.x * sin(angle) + piece.y * cos(angle)
        return piece._replace(x=x, y=y, angle=piece.angle + angle)

    parts = ("cores", "columns", "walls", "windows", "entrances", "exits", "core_doors", "lift_doors")
    return (
        replace(floor, outline=turn(floor.outline), **{part: tuple(map(turn, getattr(floor, part))) for part in parts}),
        Layout(
            tuple(map(turn, layout.corridors)),
            tuple(
                replace(
                    space,
                    polygon=turn(space.polygon),
                    doors=tuple(replace(door, opening=turn(door.opening)) for door in space.doors),
                )
                for space in layout.spaces
            ),
            tuple(map(turn_piece, layout.pieces)),
        ),
    )
