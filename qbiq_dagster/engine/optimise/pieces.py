"""Small groups of furniture, and moving a group as one."""

import math
from collections.abc import Iterable

from qbiq_dagster.geometry.shapes import Box, Frame
from qbiq_dagster.model.layout import SOFA_M_PER_SEAT, UNNUMBERED, Piece
from qbiq_dagster.model.standards import LEAST_AISLE_M

# The way that whoever uses a piece looks.
NORTH, WEST, SOUTH, EAST = 0.0, math.pi / 2, math.pi, -math.pi / 2
CHAIR_M, STOOL_M, ARMCHAIR_M = 0.48, 0.42, 0.75
TASK_CHAIR_M, SOFA_M = (0.56, 0.54), (1.9, 0.8)
OFF_WALL_M = 0.01  # clears rounding, and the end of a slanting partition that meets the wall from behind
PASSAGE_M = LEAST_AISLE_M + 0.03  # between two things that cannot be pushed aside
PULLED_OUT_M = 0.21  # from a table's edge to the middle of its chair
SEATED_M = 0.33  # from a desk's edge to the middle of its chair


def placed(pieces: Iterable[Piece], frame: Frame) -> list[Piece]:
    (x0, y0, turn), cos, sin = frame, math.cos(frame.angle), math.sin(frame.angle)
    return [
        Piece(name, x0 + x * cos - y * sin, y0 + x * sin + y * cos, width, depth, angle + turn, desk, team)
        for name, x, y, width, depth, angle, desk, team in pieces
    ]


def moved(pieces: Iterable[Piece], x: float, y: float, angle: float = 0.0) -> list[Piece]:
    return placed(pieces, Frame(x, y, angle))


def mirrored(pieces: Iterable[Piece], width: float) -> list[Piece]:
    return [Piece(each.type, width - each.x, *each[2:5], -each.angle, *each[6:]) for each in pieces]


def transposed(pieces: Iterable[Piece]) -> list[Piece]:
    return [Piece(each.type, each.y, each.x, *each[3:5], EAST - each.angle, *each[6:]) for each in pieces]


def box_of(piece: Piece) -> Box:
    cos, sin = abs(math.cos(piece.angle)), abs(math.sin(piece.angle))
    across, up = (piece.width * cos + piece.depth * sin) / 2, (piece.width * sin + piece.depth * cos) / 2
    return Box(piece.x - across, piece.y - up, piece.x + across, piece.y + up)


def extent(pieces: Iterable[Piece]) -> Box:
    x0, y0, x1, y1 = zip(*map(box_of, pieces))
    return Box(min(x0), min(y0), max(x1), max(y1))


def chairs_in(pieces: Iterable[Piece]) -> int:
    return sum(piece.kind == "chair" for piece in pieces)


def soft_seats_in(pieces: Iterable[Piece]) -> int:
    return sum(
        int(each.width // SOFA_M_PER_SEAT) if each.type == "sofa" else each.type == "armchair" for each in pieces
    )


def task_chair(desk: Piece) -> Piece:
    x, y = Frame(desk.x, desk.y, desk.angle).point(0, -desk.depth / 2 - SEATED_M)
    return Piece("task_chair", x, y, *TASK_CHAIR_M, desk.angle, desk.desk)


def workstation(width: float, depth: float) -> list[Piece]:
    """A desk about the origin, and its chair to the south. They are numbered when the layout is complete."""
    desk = Piece("desk", 0, 0, width, depth, NORTH, UNNUMBERED)
    return [desk, task_chair(desk)]


def long_table(
    length: float, width: float, seats: int, ends: bool, top: str = "table", seat: str = "meeting_chair"
) -> list[Piece]:
    size = STOOL_M if seat == "stool" else CHAIR_M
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


def armchair(x: float, y: float, facing: float, size: float = ARMCHAIR_M) -> Piece:
    return Piece("armchair", x, y, size, size, facing)


def sofa(x: float, y: float, facing: float, length: float = SOFA_M[0]) -> Piece:
    return Piece("sofa", x, y, length, SOFA_M[1], facing)
