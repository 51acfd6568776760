"""Small groups of furniture, and moving a group as one."""

import math
from collections.abc import Iterable

from qbiq_dagster.geometry.shapes import Box, Frame
from qbiq_dagster.model.layout import UNNUMBERED, Piece
from qbiq_dagster.model.standards import LEAST_AISLE_M

# The way that whoever uses a piece looks.
NORTH, WEST, SOUTH, EAST = 0.0, math.pi / 2, math.pi, -math.pi / 2
CHAIR_M = 0.48
OFF_WALL_M = 0.01  # so that rounding never puts a piece in its wall
PASSAGE_M = LEAST_AISLE_M + 0.03  # between two things that cannot be pushed aside
PULLED_OUT_M = 0.21  # from a table's edge to the middle of its chair
SEATED_M = 0.33  # from a desk's edge to the middle of its chair


def placed(pieces: Iterable[Piece], frame: Frame) -> list[Piece]:
    return [
        Piece(each.type, *frame.point(each.x, each.y), each.width, each.depth, each.angle + frame.angle, *each[6:])
        for each in pieces
    ]


def moved(pieces: Iterable[Piece], x: float, y: float, angle: float = 0.0) -> list[Piece]:
    return placed(pieces, Frame(x, y, angle))


def mirrored(pieces: Iterable[Piece], width: float) -> list[Piece]:
    return [each._replace(x=width - each.x, angle=-each.angle) for each in pieces]


def transposed(pieces: Iterable[Piece]) -> list[Piece]:
    return [each._replace(x=each.y, y=each.x, angle=EAST - each.angle) for each in pieces]


def box_of(piece: Piece) -> Box:
    cos, sin = abs(math.cos(piece.angle)), abs(math.sin(piece.angle))
    across, up = (piece.width * cos + piece.depth * sin) / 2, (piece.width * sin + piece.depth * cos) / 2
    return Box(piece.x - across, piece.y - up, piece.x + across, piece.y + up)


def extent(pieces: Iterable[Piece]) -> Box:
    x0, y0, x1, y1 = zip(*map(box_of, pieces))
    return Box(min(x0), min(y0), max(x1), max(y1))


def chairs_in(pieces: Iterable[Piece]) -> int:
    return sum(piece.kind == "chair" for piece in pieces)


def workstation(width: float, depth: float) -> list[Piece]:
    """A desk about the origin, and its chair to the south. They are numbered when the layout is complete."""
    return [
        Piece("desk", 0, 0, width, depth, NORTH, UNNUMBERED),
        Piece("task_chair", 0, -depth / 2 - SEATED_M, 0.56, 0.54, NORTH, UNNUMBERED),
    ]


def long_table(
    length: float, width: float, seats: int, ends: bool, top: str = "table", seat: str = "meeting_chair"
) -> list[Piece]:
    size = 0.42 if seat == "stool" else CHAIR_M
    beside = seats - 2 * ends
    pieces = [Piece(top, 0, 0, length, width)]
    for count, side, facing in ((math.ceil(beside / 2), 1, SOUTH), (beside // 2, -1, NORTH)):
        y = side * (width / 2 + PULLED_OUT_M)
        pieces += [Piece(seat, ((place + 0.5) / count - 0.5) * length, y, size, size, facing) for place in range(count)]
    if ends:
        x = length / 2 + PULLED_OUT_M
        pieces += [Piece(seat, -x, 0, size, size, EAST), Piece(seat, x, 0, size, size, WEST)]
    return pieces


def round_table(diameter: float, seats: int, seat: str = "meeting_chair", first: float = 0.0) -> list[Piece]:
    chair = Piece(seat, 0, -diameter / 2 - PULLED_OUT_M, CHAIR_M - 0.04, CHAIR_M - 0.04)
    around = [moved([chair], 0, 0, first + 2 * math.pi * place / seats)[0] for place in range(seats)]
    return [Piece("round_table", 0, 0, diameter, diameter), *around]


def run_of(name: str, length: float, depth: float, module: float) -> list[Piece]:
    """Units side by side about the origin, used from the south."""
    count = max(1, int(length / module))
    module = min(module, length)
    return [Piece(name, (place - (count - 1) / 2) * module, 0, module, depth) for place in range(count)]


def armchair(x: float, y: float, facing: float) -> Piece:
    return Piece("armchair", x, y, 0.75, 0.75, facing)


def sofa(x: float, y: float, facing: float, length: float = 1.9) -> Piece:
    return Piece("sofa", x, y, length, 0.8, facing)
