"""A desk that greets whoever comes in, and seats to wait on."""

import math
from collections.abc import Callable, Iterator
from itertools import product
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import shapely

from qbiq_dagster.assess.arrival import GREETING_M, LEAST_FACING
from qbiq_dagster.engine.optimise.pieces import (
    OFF_WALL_M,
    PASSAGE_M,
    SOUTH,
    armchair,
    box_of,
    extent,
    moved,
    placed,
    soft_seats_in,
    task_chair,
)
from qbiq_dagster.engine.optimise.settings import LOUNGE_BAY_M, LOUNGES, MARGIN_M, bays, setting_for
from qbiq_dagster.engine.optimise.surroundings import PROBE_M, Side, Surroundings, sides_of
from qbiq_dagster.geometry.segments import norm
from qbiq_dagster.geometry.shapes import Array, Box, Frame, runs_of
from qbiq_dagster.model.layout import Piece, footprints
from qbiq_dagster.model.standards import DOOR_M

COUNTER_M, COUNTER_DEPTH_M = (2.6, 1.8), 0.8  # the shorter is for where the seats need the floor
STAFF_M = 1.05  # behind the counter
STANDING_M = 1.2  # before it, some of which may be the corridor's
SET_BACK_M = 1.8  # leaves a lobby before the counter, where the zone is too deep for it to stand at the back
WAITING_SEATS = 4
WAITING_CHAIR_M, WAITING_PITCH_M = 0.65, 0.68
MOST_GROUPS = 2  # any more, and it is a lounge

# What a place for the counter is worth. Facing the entrance squarely is worth 1.
GREETS_MERIT = 10.0  # comes before everything
SEAT_MERIT = 1.0  # for each, up to WAITING_SEATS
GROUP_MERIT = 0.7  # for seats round a table, and not in a row
UNSEEN_MERIT = -0.8  # for seats behind the receptionist
BACKING_MERIT = 0.6  # for a wall behind, to carry the firm's name
OPEN_FRONT_MERIT = 0.6  # for facing a corridor
BLANK_FRONT_MERIT = -0.9  # for facing a wall
LONG_MERIT = 0.2
WALK_MERIT = -0.08  # for each metre from the entrance
IN_THE_WAY_MERIT = -1.0  # for seats between the entrance and the counter


class Spot(NamedTuple):
    """A place for the counter, which looks toward y = 0."""

    side: Side
    counter: Box
    merit: float

    @property
    def pieces(self) -> list[Piece]:
        x, y = (self.counter.x0 + self.counter.x1) / 2, (self.counter.y0 + self.counter.y1) / 2
        counter = Piece("reception_desk", x, y, self.counter.width, self.counter.depth, SOUTH)
        return [counter, task_chair(counter)]

    @property
    def reserved(self) -> Box:
        """With floor before it and behind it, and a way round the end that has more room."""
        x0, y0, x1, y1 = self.counter
        left = x0 > self.side.width - x1
        return Box(x0 - PASSAGE_M * left, y0 - STANDING_M, x1 + PASSAGE_M * (not left), y1 + STAFF_M)


def _spots(around: Surroundings, side: Side, backing: float, ahead: float, entrance: Array) -> Iterator[Spot]:
    """With its back to this side. `backing` is the side's, and `ahead` that of the one opposite."""
    on_corridor = float(shapely.contains_xy(around.corridors, *side.along_back(-side.depth - PROBE_M).T).mean())
    at_back = side.depth - STAFF_M - COUNTER_DEPTH_M
    outlook = OPEN_FRONT_MERIT * on_corridor + BLANK_FRONT_MERIT * max(ahead, 0)
    if at_back < (PASSAGE_M if on_corridor < 0.5 else 0):
        return
    counters = [
        Box(x, y, x + length, y + COUNTER_DEPTH_M)
        for length, y in product(COUNTER_M, sorted({at_back, min(at_back, SET_BACK_M)}))
        if (slack := side.width - length - 2 * OFF_WALL_M) >= PASSAGE_M
        for x in np.linspace(OFF_WALL_M, OFF_WALL_M + slack, 3 if slack > 2 * PASSAGE_M else 2).tolist()
    ]
    centres = np.reshape(counters, (-1, 2, 2)).mean(axis=1)
    toward = side.frame.to_local(entrance) - centres
    walk_m = norm(toward)
    facing = -toward[:, 1] / walk_m
    thresholds = centres + toward * (1 - DOOR_M / 2 / walk_m)[:, None]
    seen = around.in_sight(side.frame.to_floor(centres), side.frame.to_floor(thresholds))
    merits = GREETS_MERIT * (seen & (facing > LEAST_FACING) & (walk_m < GREETING_M)) + facing + WALK_MERIT * walk_m
    for counter, merit in zip(counters, merits.tolist()):
        merit += BACKING_MERIT * backing * (counter.y0 == at_back) + LONG_MERIT * (counter.width > COUNTER_M[1] + 0.1)
        yield Spot(side, counter, merit + outlook)


def _groups(around: Surroundings, spot: Spot) -> list[Piece]:
    """Seats round low tables: before the counter or beside it, or else behind it."""
    (_, width, depth), counter, reserved = spot.side, spot.counter, spot.reserved
    floors = (
        Box(0, 0, width, reserved.y0 + MARGIN_M),
        Box(0, 0, min(reserved.x0 + MARGIN_M, counter.x0), depth),
        Box(max(reserved.x1 - MARGIN_M, counter.x1), 0, width, depth),
        Box(0, reserved.y1, width, depth),
    )
    found = (setting_for(bay, LOUNGES) for floor in floors for bay in bays(floor, LOUNGE_BAY_M))
    groups: list[list[Piece]] = []
    for group in sorted((each[1] for each in found if each), key=lambda group: soft_seats_in(group) < WAITING_SEATS):
        x0, y0, x1, y1 = extent(group)
        surround = Box(x0 - PASSAGE_M, y0 - PASSAGE_M, x1 + PASSAGE_M, y1 + PASSAGE_M)
        if not any(surround.overlaps(extent(other)) for other in groups):
            groups.append(group)
    frame, box = spot.side.frame, Box(0, 0, width, depth)
    return [piece for group in groups[:MOST_GROUPS] for piece in around.drawn_to_wall(frame, box, group)]


def _rows(spot: Spot, edges: list[Side]) -> list[Piece]:
    """Chairs side by side with their backs to the zone's edges, which come best first."""
    reserved, frame = spot.reserved, spot.side.frame
    chairs: list[Piece] = []
    taken, kept_clear = [reserved._replace(y0=spot.counter.y0)], [reserved]
    for edge in edges:
        origin = frame.to_local(np.array(edge.frame[:2])).tolist()
        edge = edge._replace(frame=Frame(origin[0], origin[1], edge.frame.angle - frame.angle))
        y = edge.depth - WAITING_CHAIR_M / 2 - OFF_WALL_M
        xs = np.arange(WAITING_PITCH_M / 2, edge.width - WAITING_PITCH_M / 2, WAITING_PITCH_M).tolist()
        row = placed([armchair(x, y, SOUTH, WAITING_CHAIR_M) for x in xs], edge.frame)
        with_legs = [
            box_of(chair._replace(depth=chair.depth + PASSAGE_M))
            for chair in moved(row, *-PASSAGE_M / 2 * edge.frame.axes[1])
        ]
        free = [
            not any(map(box_of(chair).overlaps, kept_clear)) and not any(map(legs.overlaps, taken))
            for chair, legs in zip(row, with_legs)
        ]
        start, stop = max(runs_of(np.array(free, dtype=bool)), key=lambda run: run[1] - run[0], default=(0, 0))
        if (count := min(stop - start, WAITING_SEATS - len(chairs))) > (not chairs):  # the first is never alone
            start += (stop - start - count) // 2
            chairs += row[start : start + count]
            taken += map(box_of, row[start : start + count])
            kept_clear += with_legs[start : start + count]
        if len(chairs) == WAITING_SEATS:
            break
    return chairs


def _seated(spot: Spot, seats: list[Piece], entrance: Array) -> float:
    """The merit of a spot with these seats."""
    walk = shapely.linestrings([spot.side.frame.to_local(entrance), (spot.pieces[0].x, spot.counter.y0)])
    merit = spot.merit + IN_THE_WAY_MERIT * shapely.intersects(walk, footprints(seats)).any()
    return (
        merit + UNSEEN_MERIT * (seats[0].y > spot.reserved.y1) + SEAT_MERIT * min(soft_seats_in(seats), WAITING_SEATS)
    )


def receptions(around: Surroundings, frame: Frame, box: Box) -> Iterator[list[Piece]]:
    """Ways to furnish a clear box, best first. Each is worked out only when it might be the best that is left."""
    centre = frame.point((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2)
    entrance = min(shapely.get_coordinates(around.site.floor.entrances), key=lambda door: math.dist(door, centre))
    backings = {side: around.backing(side) for side in sides_of(frame, box)}
    facing = zip(backings.items(), reversed(backings.values()))  # opposite sides are mirrored in the order
    spots = [spot for (side, own), ahead in facing for spot in _spots(around, side, own, ahead, entrance)]
    sides = sorted(backings, key=backings.__getitem__, reverse=True)
    most = SEAT_MERIT * WAITING_SEATS
    seatings: dict[Callable[[Spot], list[Piece]], float] = {
        lambda spot: _groups(around, spot): GROUP_MERIT,
        lambda spot: _rows(spot, sides): 0,
    }
    # Seats might bar the only way to the counter, so each spot is also offered with none.
    ways: list[tuple[float, Spot, list[Piece]]] = [(spot.merit, spot, []) for spot in spots]
    hopes = sorted(product(spots, seatings), key=lambda hope: -hope[0].merit - seatings[hope[1]])
    for spot, seating in hopes:
        ways.sort(key=itemgetter(0))
        while ways and ways[-1][0] >= spot.merit + seatings[seating] + most:
            yield _placed(*ways.pop()[1:])
        if seats := seating(spot):
            ways.append((_seated(spot, seats, entrance) + seatings[seating], spot, seats))
    yield from (_placed(spot, seats) for _, spot, seats in sorted(ways, key=itemgetter(0), reverse=True))


def _placed(spot: Spot, seats: list[Piece]) -> list[Piece]:
    return placed(spot.pieces + seats, spot.side.frame)
