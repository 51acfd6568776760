"""Furniture for each type of room.

A template fills a clear rectangle whose door is by the corner at the origin, and yields arrangements, best first.
"""

import math
from collections.abc import Callable, Iterator

from qbiq_dagster.engine.optimise.pieces import (
    CHAIR_M,
    EAST,
    NORTH,
    PULLED_OUT_M,
    SOUTH,
    WEST,
    armchair,
    long_table,
    moved,
    round_table,
    run_of,
    sofa,
    transposed,
    workstation,
)
from qbiq_dagster.engine.programme import BESIDE_DOOR_M, CHAIR_PITCH_M, Requirement
from qbiq_dagster.model.catalogue import SHARED_DESK_TYPES
from qbiq_dagster.model.layout import Piece
from qbiq_dagster.model.standards import DESK_M

Arrangements = Iterator[list[Piece]]
Template = Callable[[Requirement, float, float], Arrangements]
PASSAGE_M = 0.83


def _office(required: Requirement, width: float, depth: float) -> Arrangements:
    senior = required.standard.furniture == "executive"
    for desk_width, desk_depth in [(1.8, 0.9)] * senior + [(1.6, 0.8), DESK_M]:
        credenza = 0.42 * (depth > desk_depth + 2.6)
        behind = min(1.1, depth - desk_depth - credenza - PASSAGE_M)
        if behind < 0.91 or width < desk_width + 1.0:
            continue
        x, y = width - desk_width / 2 - 0.01, depth - credenza - behind - desk_depth / 2
        front = y - desk_depth / 2
        pieces = moved(workstation(desk_width, desk_depth), x, y, SOUTH)
        pieces += [Piece("meeting_chair", x + side * 0.35, front - 0.3, CHAIR_M, CHAIR_M, NORTH) for side in (-1, 1)]
        if credenza:
            pieces += moved(run_of("cabinet", desk_width, 0.4, desk_width / 2), x, depth - 0.21)
        if width - desk_width > 3.0 and depth > 3.4:
            yield pieces + moved(round_table(0.9, 4, first=math.pi / 4), (width - desk_width) / 2 - 0.1, depth - 1.35)
        if senior and front > 2.1 and width > 3.1:
            yield [*pieces, sofa(width - 0.97, 0.42, NORTH)]
        if senior and width - desk_width > 1.85 and depth > 3.1:
            yield [*pieces, sofa(0.42, depth - 1.05, EAST)]
        yield pieces


def _shared_office(required: Requirement, width: float, depth: float) -> Arrangements:
    """Desks facing the back wall and, if there are more, the door's wall."""
    seats, (desk_width, desk_depth) = required.standard.seats, DESK_M
    at_back = min(seats, int(width / desk_width))
    at_front = seats - at_back
    if (
        depth < (desk_depth + 0.92) * (1 + bool(at_front)) + 0.5 * (not at_front)
        or at_front * desk_width > width - BESIDE_DOOR_M
    ):
        return
    rows = ((at_back, depth - desk_depth / 2 - 0.01, NORTH), (at_front, desk_depth / 2 + 0.01, SOUTH))
    yield [
        piece
        for count, y, facing in rows
        for place in range(count)
        for piece in moved(workstation(*DESK_M), width - (place + 0.5) * desk_width, y, facing)
    ]


def _meeting(required: Requirement, width: float, depth: float) -> Arrangements:
    least = required.standard.seats
    if width < depth:
        return
    if least <= 4 and width < 3.6 and depth >= 0.85 + 2 * PASSAGE_M:
        yield moved(round_table(min(depth - 2 * PASSAGE_M, 1.1), least), width / 2, depth / 2)
    across = min(max(depth - 2.1, 0.9), 1.1 if least < 10 else 1.5)
    for seats in range(least + (not required.seats_stated) * required.standard.more_seats, least - 1, -2):
        ends = seats > 4
        along = math.ceil(seats / 2) - ends
        spare = width - 2 * PASSAGE_M - along * CHAIR_PITCH_M
        if spare < (0 if seats == least else 0.7) or depth < across + 2 * PASSAGE_M:
            continue
        length = max(along * CHAIR_PITCH_M, min(along * 0.8 + 0.3 * ends, width - 2.2))
        pieces = moved(long_table(length, across, seats, ends), width / 2, depth / 2)
        if width - length > 2.0:
            pieces.append(Piece("screen", width - 0.05, depth / 2, min(1.0 + least / 12, depth - 2), 0.08, EAST))
        yield pieces


def _training(required: Requirement, width: float, depth: float) -> Arrangements:
    """Rows of tables for two, facing the far end, with an aisle along the door's wall."""
    across, rows = int((depth - 0.95) / 1.4), int((width - 1.5) / 1.4)
    seats = required.standard.seats
    if width >= depth and 2 * across * rows >= seats:
        pair = [Piece("table", 0, 0, 1.4, 0.5)]
        pair += [Piece("meeting_chair", x, -0.25 - PULLED_OUT_M, CHAIR_M, CHAIR_M) for x in (-0.35, 0.35)]
        tables = (
            math.ceil(seats / 2)
            if required.seats_stated
            else min(across * rows, 15 // across * across + across * (seats > 30))
        )
        aside = max((depth - across * 1.4) / 2, 0.93)
        spots = [
            (width - 1.75 - 1.4 * (place // across), aside + 0.7 + 1.4 * (place % across)) for place in range(tables)
        ]
        screen = Piece("screen", width - 0.05, depth / 2, 2.4, 0.08, EAST)
        yield [screen, *(piece for x, y in spots for piece in moved(pair, x, y, EAST))]
    yield from _meeting(required, width, depth)


def _focus(required: Requirement, width: float, depth: float) -> Arrangements:
    if width >= DESK_M[0] + 0.02 and depth >= 1.65:
        pieces = moved(workstation(*DESK_M), width - DESK_M[0] / 2 - 0.01, depth - DESK_M[1] / 2 - 0.01)
        if depth > 2.9 and width > 1.8:
            yield [*pieces, armchair(width - 0.4, 0.45, WEST)]
        yield pieces


def _booth(required: Requirement, width: float, depth: float) -> Arrangements:
    if min(width, depth) >= 1.0:
        shelf = Piece("worktop", width / 2, depth - 0.16, min(width - 0.04, 1.2), 0.3)
        yield [shelf, Piece("stool", width / 2, depth - 0.56, 0.42, 0.42)]


def _wellness(required: Requirement, width: float, depth: float) -> Arrangements:
    if width >= 1.7 and depth >= 1.8:
        recliner = Piece("lounge_chair", width - 0.5, depth - 0.5, 0.8, 0.9, SOUTH)
        yield [recliner, Piece("cabinet", 0.02 + (width - 1.1) / 2, depth - 0.24, min(width - 1.1, 1.2), 0.45)]


def _it(required: Requirement, width: float, depth: float) -> Arrangements:
    if depth >= 1.7:
        yield moved(run_of("rack", min(width - 0.1, 2.5), 0.8, 0.6), width / 2, depth - 0.41 - 0.6 * (depth > 3))


def _storage(required: Requirement, width: float, depth: float) -> Arrangements:
    back = moved(run_of("shelving", width - 0.04, 0.38, 0.6), width / 2, depth - 0.2)
    if width > 1.38 and depth > 1.6:
        yield back + moved(run_of("shelving", depth - 0.5, 0.38, 0.6), width - 0.2, (depth - 0.42) / 2, EAST)
    yield back


_TEMPLATES: dict[str, Template] = {
    "meeting": _meeting,
    "training": _training,
    "office": _office,
    "executive": _office,
    "focus": _focus,
    "booth": _booth,
    "wellness": _wellness,
    "racks": _it,
    "shelving": _storage,
}


def arrangements(required: Requirement, width: float, depth: float) -> Arrangements:
    is_shared = required.type in SHARED_DESK_TYPES and required.standard.seats > 1
    template = _shared_office if is_shared else _TEMPLATES[required.standard.furniture]
    yield from template(required, width, depth)
    yield from map(transposed, template(required, depth, width))
