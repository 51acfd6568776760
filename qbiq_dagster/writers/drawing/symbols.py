"""Furniture seen from above, in each piece's own frame: a seat's back is at -y, and a desk is used from -y."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import cos, pi, sin, tan
from typing import NamedTuple

from qbiq_dagster.model.layout import Piece, sofa_seats
from qbiq_dagster.writers.drawing.style import BACK, DESK, DETAIL, DEVICE, KEYBOARD, PLANT, SEAT, TOP, Style

QUARTER = tan(pi / 8)  # the bulge of a quarter circle


class Outline(NamedTuple):
    style: Style
    points: tuple[tuple[float, float, float], ...]  # x, y and the bulge of the arc to the next point, as in DXF
    closed: bool = True


class Symbol(NamedTuple):
    """All the pieces of one type and size share a symbol."""

    type: str
    width_mm: int
    depth_mm: int

    @property
    def name(self) -> str:
        return f"{self.type}_{self.width_mm}x{self.depth_mm}"

    @property
    def size(self) -> tuple[float, float]:
        return self.width_mm / 1000, self.depth_mm / 1000


@lru_cache(maxsize=4096)
def symbol_for(piece_type: str, width: float, depth: float) -> Symbol:
    return Symbol(piece_type, round(1000 * width), round(1000 * depth))


def symbol_of(piece: Piece) -> Symbol:
    return symbol_for(piece.type, piece.width, piece.depth)


def outlines(symbol: Symbol) -> list[Outline]:
    width, depth = symbol.size
    return list(DRAWERS[symbol.type](width / 2, depth / 2))


def _box(style: Style, left: float, low: float, right: float, high: float, radius: float = 0.0) -> Outline:
    r = min(radius, (right - left) / 2, (high - low) / 2)
    if r <= 0:
        return Outline(style, ((left, low, 0), (right, low, 0), (right, high, 0), (left, high, 0)))
    lower = ((left, low + r, QUARTER), (left + r, low, 0), (right - r, low, QUARTER), (right, low + r, 0))
    upper = ((right, high - r, QUARTER), (right - r, high, 0), (left + r, high, QUARTER), (left, high - r, 0))
    return Outline(style, lower + upper)


def _disc(style: Style, x: float, y: float, radius: float) -> Outline:
    return Outline(style, ((x - radius, y, 1), (x + radius, y, 1)))


def _line(*points: tuple[float, float]) -> Outline:
    return Outline(DETAIL, tuple((x, y, 0) for x, y in points), closed=False)


def _bays(half: float, length: float) -> list[tuple[float, float]]:
    """A run cut into equal bays of about this length."""
    count = max(1, round(2 * half / length))
    return [(half * (2 * bay / count - 1), half * (2 * (bay + 1) / count - 1)) for bay in range(count)]


# Each drawer takes half the piece's width and half its depth.


def _desk(x: float, y: float) -> Iterator[Outline]:
    yield _box(DESK, -x, -y, x, y)
    yield _box(DEVICE, -0.27, y - 0.19, 0.27, y - 0.14)
    yield _box(KEYBOARD, -0.2, 0.14 - y, 0.2, 0.27 - y)


def _chair(x: float, y: float) -> Iterator[Outline]:
    yield _box(SEAT, -0.9 * x, -0.75 * y, 0.9 * x, y, 0.45 * x)
    yield _box(BACK, -0.9 * x, -y, 0.9 * x, -0.62 * y, 0.2 * y)


def _task_chair(x: float, y: float) -> Iterator[Outline]:
    yield from _chair(0.9 * x, y)
    for left in (-x, 0.78 * x):
        yield _box(BACK, left, -0.45 * y, left + 0.22 * x, 0.5 * y)


def _sofa(x: float, y: float) -> Iterator[Outline]:
    arm = min(0.14, 0.3 * x)
    yield _box(BACK, -x, -y, x, y - 0.04, 0.1)
    for left, right in _bays(x - arm, 2 * (x - arm) / sofa_seats(2 * x)):
        yield _box(SEAT, left, -0.55 * y, right, y, 0.06)


def _stool(x: float, y: float) -> Iterator[Outline]:
    yield _disc(SEAT, 0, 0, min(x, y))


def _round_table(x: float, y: float) -> Iterator[Outline]:
    yield _box(TOP, -x, -y, x, y, min(x, y))


def _table(x: float, y: float) -> Iterator[Outline]:
    yield _box(TOP, -x, -y, x, y, 0.08)


def _counter(x: float, y: float) -> Iterator[Outline]:
    yield _box(TOP, -x, -y, x, y)


def _island(x: float, y: float) -> Iterator[Outline]:
    yield from _counter(x, y)
    yield _box(DETAIL, 0.06 - x, 0.06 - y, x - 0.06, y - 0.06)


def _reception_desk(x: float, y: float) -> Iterator[Outline]:
    yield from _table(x, y)
    yield _box(SEAT, -x, 0.35 * y, x, y, 0.08)
    yield _box(DEVICE, -0.27, 0, 0.27, 0.05)


def _kitchen(x: float, y: float) -> Iterator[Outline]:
    yield from _counter(x, y)
    bays = _bays(x, 0.6)
    sink = sum(bays[len(bays) // 2]) / 2
    yield _box(SEAT, sink - 0.23, -0.65 * y, sink + 0.23, 0.5 * y, 0.07)
    yield _box(DEVICE, sink - 0.02, 0.1 * y, sink + 0.02, 0.8 * y)
    if len(bays) >= 3:  # a fridge at one end and a coffee machine at the other
        left, right = bays[0]
        yield _box(SEAT, left, -y, right, y)
        yield _line((left, -y), (right, y), (left, y), (right, -y))
        yield _box(BACK, x - 0.47, -0.3 * y, x - 0.13, 0.8 * y, 0.04)


def _cabinet(x: float, y: float) -> Iterator[Outline]:
    for left, right in _bays(x, 0.9):
        yield _box(TOP, left, -y, right, y)
        yield _line((left, -y), (right, y))


def _shelving(x: float, y: float) -> Iterator[Outline]:
    for left, right in _bays(x, 0.9):
        yield _box(TOP, left, -y, right, y)
        yield _line((left, -y), (right, y), (left, y), (right, -y))


def _lockers(x: float, y: float) -> Iterator[Outline]:
    for left, right in _bays(x, 0.4):
        yield _box(TOP, left, -y, right, y)
    yield _line((-x, -0.7 * y), (x, -0.7 * y))


def _printer(x: float, y: float) -> Iterator[Outline]:
    yield _box(TOP, -x, -y, x, y, 0.04)
    yield _box(SEAT, -0.75 * x, -0.4 * y, 0.75 * x, 0.75 * y)
    yield _box(DEVICE, 0.1 * x, -0.82 * y, 0.75 * x, -0.6 * y)


def _rack(x: float, y: float) -> Iterator[Outline]:
    yield _box(BACK, -x, -y, x, y)
    yield _box(SEAT, -0.75 * x, -0.8 * y, 0.75 * x, 0.8 * y)
    yield _line((-0.75 * x, -0.8 * y), (0.75 * x, 0.8 * y))


def _screen(x: float, y: float) -> Iterator[Outline]:
    yield _box(DEVICE, -x, -y, x, y)


def _planter(x: float, y: float) -> Iterator[Outline]:
    yield _box(TOP, -x, -y, x, y, 0.06 if x > 1.5 * y or y > 1.5 * x else x)
    radius = 0.68 * min(x, y)
    for low, high in _bays(max(x, y), 2 * min(x, y)):
        at_x, at_y = ((low + high) / 2, 0.0) if x >= y else (0.0, (low + high) / 2)
        turns = (2 * pi * leaf / 7 for leaf in range(7))
        yield Outline(PLANT, tuple((at_x + radius * cos(turn), at_y + radius * sin(turn), 0.9) for turn in turns))


DRAWERS: dict[str, Callable[[float, float], Iterator[Outline]]] = {
    "desk": _desk,
    "task_chair": _task_chair,
    "meeting_chair": _chair,
    "cafe_chair": _chair,
    "stool": _stool,
    "armchair": _sofa,
    "sofa": _sofa,
    "lounge_chair": _sofa,
    "table": _table,
    "round_table": _round_table,
    "high_table": _island,
    "coffee_table": _table,
    "worktop": _counter,
    "reception_desk": _reception_desk,
    "kitchen": _kitchen,
    "island": _island,
    "cabinet": _cabinet,
    "shelving": _shelving,
    "lockers": _lockers,
    "printer": _printer,
    "rack": _rack,
    "screen": _screen,
    "planter": _planter,
}
