"""Furniture for each type of room.

A template fills an interior whose door is by the corner at the origin, and yields arrangements, best first.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from qbiq_dagster.engine.optimise.pieces import (
    ARMCHAIR_M,
    CHAIR_M,
    EAST,
    NORTH,
    OFF_WALL_M,
    PASSAGE_M,
    PULLED_OUT_M,
    SOFA_M,
    SOUTH,
    STOOL_M,
    WEST,
    armchair,
    box_of,
    chairs_in,
    long_table,
    moved,
    placed,
    round_table,
    run_of,
    sofa,
    transposed,
    workstation,
)
from qbiq_dagster.engine.programme import CHAIR_PITCH_M, Requirement
from qbiq_dagster.geometry.shapes import Box, Frame
from qbiq_dagster.model.catalogue import SHARED_DESK_TYPES
from qbiq_dagster.model.layout import Piece
from qbiq_dagster.model.standards import DESK_M, LEAST_CHAIR_ZONE_M, MOST_BENCH_SLOTS

EXECUTIVE_DESK_M, OFFICE_DESK_M = (1.8, 0.9), (1.6, 0.8)
CHAIR_ZONE_M = LEAST_CHAIR_ZONE_M + OFF_WALL_M
EASY_CHAIR_ZONE_M = 1.1  # lets a chair roll back from a private desk
ROUND_DESK_M = 1.0  # the way past the end of a desk that is larger than it need be
GUESTS = 2
KNEES_M = 0.06  # from a desk's front to a guest's chair
CREDENZA_M = 0.4
SIDE_TABLE_BAY_M = 3.0  # of floor beside a desk, that holds a table for four
SOFA_BAY_M = 2.0  # a sofa's length; also its depth with a way past
TUCK_M, SMALL_CHAIR_M = 0.2, 0.5  # a chair that is pushed in has a quarter of its seat under the desk
SCREEN_M = 0.1  # from the wall to a screen's face
SCREEN_M_PER_SEAT = 0.08  # of width beyond a metre, so that the far seats can read it
HUDDLE_SEATS = 4  # so few may sit at a round table, and have no one at the head of a long one
EASY_PITCH_M = 0.8  # between chairs, where the room is long enough
TIGHT_PITCH_M = 0.55  # for two side by side, who can each lean outward
EASY_SURROUND_M = 1.05  # from a table to a wall, so that one can pass behind a sitter
TABLE_M = (0.9, 1.1, 1.5)  # across: the least, the most for under ten, and the most
HUDDLE_TABLE_M = 0.75  # across, where nothing wider fits
NEARLY_SQUARE_M = 0.6  # in a room this near to square, the table may lie either way
NUDGES = (0, 1 / 3, 2 / 3, 1)  # shares of the way that a table may move off centre, to clear the door
CLASS_TABLE_M = (1.4, 0.5)
CLASS_ROW_M = 1.4  # a table, and a passage that holds its chairs
CLASS_FRONT_M = 1.5  # for whoever teaches
CLASS_AISLE_M = 0.93  # holds a door's landing
CLASS_SCREEN_M = 2.4
CLASS_SEATS = 30  # a class of no stated size fills its room up to this
SHELVING_M = (0.6, 0.38)
RACK_M = (0.6, 0.8)
MOST_RACKS = 4  # enough for a floor
CABLE_ROOM_FROM_M = 3.2  # the depth that has a passage behind the racks, as well as the door's floor before them
RECLINER_M, SINK_COUNTER_M, BOOTH_SHELF_M = (0.75, 0.85), (1.2, 0.45), (1.2, 0.3)


class Interior(NamedTuple):
    """A clear rectangle from the origin, and the floor that its doors need."""

    width: float
    depth: float
    kept_clear: tuple[Box, ...]

    @property
    def transposed(self) -> "Interior":
        return Interior(self.depth, self.width, tuple(Box(y0, x0, y1, x1) for x0, y0, x1, y1 in self.kept_clear))

    def admits(self, pieces: Iterable[Piece]) -> bool:
        return not any(box.overlaps(kept) for box in map(box_of, pieces) for kept in self.kept_clear)

    def admitted(self, pieces: Iterable[Piece]) -> list[Piece]:
        return [piece for piece in pieces if self.admits([piece])]


Arrangements = Iterator[list[Piece]]
Template = Callable[[Requirement, Interior], Arrangements]


def _private_desks(interior: Interior, sizes: list[tuple[float, float]]) -> Iterator[tuple[Box, list[Piece]]]:
    """A desk against the far side wall that faces the door's wall, with a credenza behind it where there is depth."""
    width, depth, _ = interior
    behind = (CREDENZA_M, EASY_CHAIR_ZONE_M), (CREDENZA_M, CHAIR_ZONE_M), (0, EASY_CHAIR_ZONE_M), (0, CHAIR_ZONE_M)
    for (desk_width, desk_depth), (credenza, chair_zone) in product(sizes, behind):
        x, back = width - desk_width / 2 - OFF_WALL_M, depth - credenza - chair_zone - OFF_WALL_M * bool(credenza)
        way_round = ROUND_DESK_M if desk_width > DESK_M[0] else PASSAGE_M + OFF_WALL_M
        if width >= desk_width + way_round and back - desk_depth >= PASSAGE_M:
            pieces = moved(workstation(desk_width, desk_depth), x, back - desk_depth / 2, SOUTH)
            if credenza:
                pieces += moved(
                    run_of("cabinet", desk_width, credenza, desk_width / 2), x, depth - credenza / 2 - OFF_WALL_M
                )
            if interior.admits(pieces):
                yield box_of(pieces[0]), pieces


def _guests(interior: Interior, desk: Box) -> list[Piece]:
    """Two chairs before a desk, moved toward the wall if the door needs their place; or else the one that fits."""
    middle, by_wall = (desk.x0 + desk.x1) / 2, desk.x1 - CHAIR_M / 2
    pairs = (middle - CHAIR_PITCH_M / 2, middle + CHAIR_PITCH_M / 2), (by_wall - TIGHT_PITCH_M, by_wall)
    y = desk.y0 - CHAIR_M / 2 - KNEES_M
    return max((interior.admitted(Piece("meeting_chair", x, y, CHAIR_M, CHAIR_M) for x in xs) for xs in pairs), key=len)


def _office(required: Requirement, interior: Interior) -> Arrangements:
    width, depth, _ = interior
    senior = required.standard.furniture == "executive"
    short_of_guests = []
    for desk, pieces in _private_desks(interior, [EXECUTIVE_DESK_M] * senior + [OFFICE_DESK_M, DESK_M]):
        guests = _guests(interior, desk)
        pieces += guests
        if len(guests) < GUESTS:
            short_of_guests.append(pieces)
            continue
        if desk.x0 > SIDE_TABLE_BAY_M and depth > SIDE_TABLE_BAY_M:
            yield pieces + moved(
                round_table(TABLE_M[0], HUDDLE_SEATS, first=math.pi / 4), desk.x0 / 2, depth - SIDE_TABLE_BAY_M / 2
            )
        if senior and desk.y0 > SOFA_BAY_M:
            yield [*pieces, sofa(width - SOFA_BAY_M / 2, SOFA_M[1] / 2 + OFF_WALL_M, NORTH)]
        if senior and desk.x0 > SOFA_BAY_M:
            yield [*pieces, sofa(SOFA_M[1] / 2 + OFF_WALL_M, depth - SOFA_BAY_M / 2, EAST)]
        yield pieces
    yield from sorted(short_of_guests, key=chairs_in, reverse=True)
    yield from _focus(required, interior)  # where a column leaves no way round a desk


def _wall_desk(interior: Interior, place: int, facing: float) -> list[Piece]:
    """The desk so many places from the far corner, facing a wall. Its chair is pushed in if the door needs that."""
    desk_width, desk_depth = DESK_M
    x, y = interior.width - (place + 0.5) * desk_width - OFF_WALL_M, desk_depth / 2 + OFF_WALL_M
    desk, chair = moved(workstation(*DESK_M), x, interior.depth - y if facing == NORTH else y, facing)
    pushed_in = chair._replace(
        y=chair.y + math.copysign(TUCK_M, desk.y - chair.y), width=SMALL_CHAIR_M, depth=SMALL_CHAIR_M
    )
    chairs = (
        chair,
        *(pushed_in._replace(x=x + aside) for aside in np.linspace(0, (desk_width - SMALL_CHAIR_M) / 2, 3).tolist()),
    )
    return [desk, *(interior.admitted(chairs) or [chair])[:1]]


def _shared_office(required: Requirement, interior: Interior) -> Arrangements:
    """Desks facing the back wall and, if there are more, the door's wall."""
    seats, (desk_width, desk_depth), (width, depth, _) = required.standard.seats, DESK_M, interior
    at_back = min(seats, int((width - OFF_WALL_M) / desk_width))
    at_front, row_m = seats - at_back, desk_depth + CHAIR_ZONE_M + OFF_WALL_M
    if depth >= row_m * (1 + bool(at_front)) and at_front <= at_back:
        rows = (at_back, NORTH), (at_front, SOUTH)
        yield [each for count, facing in rows for place in range(count) for each in _wall_desk(interior, place, facing)]


def _focus(required: Requirement, interior: Interior) -> Arrangements:
    width, depth, _ = interior
    for pieces in _shared_office(required, interior):
        if depth > DESK_M[1] + CHAIR_ZONE_M + ARMCHAIR_M + CHAIR_M:  # an armchair, and room for legs
            yield [*pieces, armchair(width - ARMCHAIR_M / 2 - OFF_WALL_M, ARMCHAIR_M / 2 + OFF_WALL_M, WEST)]
        yield pieces


def _nudged(interior: Interior, pieces: list[Piece], spots: Box) -> Arrangements:
    """A table and its chairs, as near the first corner of `spots` as the doors allow."""
    if spots.width < 0 or spots.depth < 0:
        return
    boxes = [box_of(piece) for piece in pieces]
    for dx, dy in sorted({(a * spots.width, b * spots.depth) for a, b in product(NUDGES, NUDGES)}, key=sum):
        x, y = spots.x0 + dx, spots.y0 + dy
        kept_clear = [Box(x0 - x, y0 - y, x1 - x, y1 - y) for x0, y0, x1, y1 in interior.kept_clear]
        if not any(kept.overlaps(box) for kept in kept_clear for box in boxes):
            yield moved(pieces, x, y)
            return


def _free_standing(interior: Interior, pieces: list[Piece]) -> Arrangements:
    """With a passage all round the table, which is the first piece."""
    (width, depth, _), table = interior, pieces[0]
    far_x, far_y = width - SCREEN_M - PASSAGE_M - table.width / 2, depth - PASSAGE_M - table.depth / 2
    if far_x >= PASSAGE_M + table.width / 2:
        yield from _nudged(interior, pieces, Box(min(width / 2, far_x), depth / 2, far_x, far_y))


def _against_screen(interior: Interior, pieces: list[Piece]) -> Arrangements:
    (width, depth, _), table = interior, pieces[0]
    x = width - SCREEN_M - table.width / 2
    if x >= PASSAGE_M + table.width / 2:
        yield from _nudged(interior, pieces, Box(x, depth / 2, x, depth - PASSAGE_M - table.depth / 2))


def _tables(required: Requirement, interior: Interior) -> Arrangements:
    """Free-standing where that leaves the door its floor; otherwise with its end against the screen's wall."""
    (width, depth, _), least = interior, required.standard.seats
    widest = TABLE_M[1 + (least >= 10)]
    acrosses = sorted({min(max(depth - 2 * EASY_SURROUND_M, TABLE_M[0]), widest), TABLE_M[0]}, reverse=True)
    if least <= HUDDLE_SEATS:
        acrosses.append(HUDDLE_TABLE_M)
        yield from _free_standing(interior, round_table(acrosses[0], least))
    for seats in range(least + (not required.seats_stated) * required.standard.more_seats, least - 1, -2):
        ends = seats > HUDDLE_SEATS
        along = math.ceil(seats / 2) - ends
        shortest = along * CHAIR_PITCH_M
        if seats == least or width > shortest + 2 * EASY_SURROUND_M:
            easy = max(shortest, min((along + ends / 2) * EASY_PITCH_M, width - 2 * EASY_SURROUND_M - SCREEN_M))
            for across, length in product(acrosses, sorted({easy, (easy + shortest) / 2, shortest}, reverse=True)):
                yield from _free_standing(interior, long_table(length, across, seats, ends))
    along, head = divmod(least, 2)
    for pitch, across in product((EASY_PITCH_M, CHAIR_PITCH_M, TIGHT_PITCH_M)[: 2 + (along <= 2)], acrosses):
        pieces = long_table(max(along, 1) * pitch, across, least + head, bool(head))
        yield from _against_screen(interior, pieces[: 1 + least])  # less the chair at the screen's end


def _screen(interior: Interior, y: float, width: float) -> Piece:
    return Piece("screen", interior.width - SCREEN_M / 2, y, width, SCREEN_M - 2 * OFF_WALL_M, EAST)


def _meeting(required: Requirement, interior: Interior) -> Arrangements:
    if interior.width > interior.depth - NEARLY_SQUARE_M:
        for pieces in _tables(required, interior):
            size = min(1 + SCREEN_M_PER_SEAT * required.standard.seats, pieces[0].depth + PASSAGE_M)
            yield pieces + interior.admitted([_screen(interior, pieces[0].y, size)])


def _training(required: Requirement, interior: Interior) -> Arrangements:
    """Rows of tables for two, facing the far end, with an aisle along the door's wall."""
    (width, depth, _), (length, top), seats = interior, CLASS_TABLE_M, required.standard.seats
    aisle = CLASS_AISLE_M
    across, rows = int((depth - aisle - OFF_WALL_M) / length), int((width - CLASS_FRONT_M) / CLASS_ROW_M)
    if width >= depth:
        pair = [Piece("table", 0, 0, length, top)]
        pair += [Piece("meeting_chair", x * length / 4, -top / 2 - PULLED_OUT_M, CHAIR_M, CHAIR_M) for x in (-1, 1)]
        x, y = width - CLASS_FRONT_M - top / 2, max((depth - across * length) / 2, aisle) + length / 2
        spots = product(range(rows), range(across))
        tables = [moved(pair, x - CLASS_ROW_M * row, y + length * place, EAST) for row, place in spots]
        count = math.ceil(seats / 2)
        if not required.seats_stated:
            count = max(count, CLASS_SEATS // 2 // max(across, 1) * across)
        pieces = [piece for table in list(filter(interior.admits, tables))[:count] for piece in table]
        yield pieces + interior.admitted([_screen(interior, depth / 2, CLASS_SCREEN_M)])
    yield from _meeting(required, interior)


def booth(interior: Interior) -> list[Piece]:
    """A shelf and a stool. A booth has no landing, so its door is fitted to these."""
    width, depth, _ = interior
    (long, deep), back = BOOTH_SHELF_M, depth - OFF_WALL_M
    shelf = Piece("worktop", width / 2, back - deep / 2, min(width - 4 * OFF_WALL_M, long), deep)
    return [shelf, Piece("stool", width / 2, back - deep - STOOL_M / 2 - 4 * OFF_WALL_M, STOOL_M, STOOL_M)]


def _wellness(required: Requirement, interior: Interior) -> Arrangements:
    """A recliner in the far corner, and a counter for a sink beside it."""
    (width, depth, _), (across, long) = interior, RECLINER_M
    recliner = Piece(
        "lounge_chair", width - across / 2 - OFF_WALL_M, depth - long / 2 - OFF_WALL_M, across, long, SOUTH
    )
    length, deep = min(width - across - CHAIR_M / 2, SINK_COUNTER_M[0]), SINK_COUNTER_M[1]
    if length > deep and depth > long + PASSAGE_M:
        counter = Piece("cabinet", OFF_WALL_M + length / 2, depth - OFF_WALL_M - deep / 2, length, deep)
        yield [recliner, *interior.admitted([counter])]


def _from_far_corner(name: str, size: tuple[float, float], interior: Interior, most: int = 99) -> list[Piece]:
    """Units along the back wall."""
    (module, deep), (width, depth, _) = size, interior
    count = min(int((width - 2 * OFF_WALL_M) / module), most)
    x, y = width - OFF_WALL_M - module / 2, depth - OFF_WALL_M - deep / 2
    return interior.admitted(Piece(name, x - place * module, y, module, deep) for place in range(count))


def _it(required: Requirement, interior: Interior) -> Arrangements:
    """Racks, which stand off the wall for their cables where the room is deep enough."""
    if interior.depth >= RACK_M[1] + PASSAGE_M:
        behind = PASSAGE_M * (interior.depth > CABLE_ROOM_FROM_M and interior.width > 3 * RACK_M[0])
        most = min(MOST_RACKS, int((interior.width - behind) / RACK_M[0]))
        yield _from_far_corner("rack", RACK_M, interior._replace(depth=interior.depth - behind), most)


def _storage(required: Requirement, interior: Interior) -> Arrangements:
    deep = SHELVING_M[1] + 2 * OFF_WALL_M
    pieces = _from_far_corner("shelving", SHELVING_M, interior)
    if interior.width > deep + PASSAGE_M:
        beside = interior._replace(depth=interior.depth - deep * bool(pieces)).transposed
        pieces += transposed(_from_far_corner("shelving", SHELVING_M, beside))
    yield pieces


def _benches(required: Requirement, interior: Interior) -> Arrangements:
    """Even benches from the back wall, as few as will do. The shortest is by the door."""
    (width, depth), pairs = required.desk_m, math.ceil(required.standard.seats / 2)
    desk, chair = workstation(width, depth)
    longest = min(int((interior.depth - OFF_WALL_M - PASSAGE_M) / width), MOST_BENCH_SLOTS)
    for count in range(1, min(int(interior.width / required.bench_m), pairs) + 1):
        if math.ceil(pairs / count) <= longest:
            frames = (
                Frame(
                    (bench + 0.5) * interior.width / count + side * depth / 2,
                    interior.depth - OFF_WALL_M - (slot + 0.5) * width,
                    facing,
                )
                for bench in range(count)
                for slot in range((pairs + bench) // count)
                for side, facing in ((-1, EAST), (1, WEST))
            )
            yield [piece for frame in frames for piece in placed([desk._replace(team=required.team), chair], frame)]


_TEMPLATES: dict[str, Template] = {
    "benches": _benches,
    "meeting": _meeting,
    "training": _training,
    "office": _office,
    "executive": _office,
    "focus": _focus,
    "wellness": _wellness,
    "racks": _it,
    "shelving": _storage,
}


@lru_cache(maxsize=4096)
def arrangement(required: Requirement, interior: Interior) -> tuple[Piece, ...]:
    """The best that has its seats and leaves the doors their floor, lying either way; empty if there is none."""
    seats = required.standard.seats
    is_shared = required.type in SHARED_DESK_TYPES and seats > 1
    template = _shared_office if is_shared else _TEMPLATES[required.standard.furniture]

    def best(within: Interior) -> list[Piece]:
        return next(
            (each for each in template(required, within) if chairs_in(each) >= seats and within.admits(each)), []
        )

    straight, turned = best(interior), transposed(best(interior.transposed))
    if interior.width < interior.depth and template is _meeting:
        straight, turned = turned, straight  # of two as good, the table that lies along the room
    return tuple(turned if len(turned) > len(straight) else straight)
