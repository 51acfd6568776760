"""The lines that a common corridor may follow, as a graph in which a turn has a length."""

from dataclasses import dataclass
from math import pi, radians

import numpy as np
import shapely
from shapely import Polygon

from qbiq_dagster.geometry.segments import angles_of, crossings, edges_of, lengths_of, norm, turn_between, unit
from qbiq_dagster.geometry.shapes import Array, grown, largest_part
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor

CLEAR_M = 1.5
HALF_M = CLEAR_M / 2
SLACK_M = 0.002  # by which a line overshoots, so that it surely crosses the one that it ends on
DOOR_REACH_M = 0.6  # from the corridor's side to a door that is drawn in the thickness of its wall
LEAST_WALL_M = 2.0  # that gives a direction
MOST_WALLS = 40
SAME_DIRECTION = radians(1)
# A second direction gets lines across the whole floor if it has this share of the first's walls, and is this far off.
SECOND_SHARE, SECOND_TURN = 0.4, radians(10)
MOST_PARALLELS = 40
SPACING_M, SAME_LINE_M, LEAST_LINE_M = 3.0, 0.03, 0.3


@dataclass(frozen=True, eq=False)
class Lines:
    """A node is a point of one line. A step runs along a line, and a turn joins two lines at a point."""

    points: Array
    steps: Array  # pairs of nodes
    turns: Array
    doors: list[Array]  # the nodes before each door
    askew: Array  # for each step, whether it is off the floor's main directions
    bends: Array  # for each node, the right angles through which its line turns there
    sides_m: Array  # for each step, the floor that is left on either side of the corridor
    on_glass: Array
    room: Polygon  # where the corridor's middle may be


def lines_of(floor: Floor, part: Polygon, doors: Array) -> Lines:
    """In a part of the free floor. Raises InputError if a corridor cannot reach all of its doors."""
    room = _room(floor, part, doors)
    stops = shapely.get_point(shapely.shortest_line(room, doors), 0)
    endless, main = _straight_lines(floor, part, stops)
    straight = shapely.get_parts(shapely.intersection(endless, grown(room, SLACK_M)))
    straight = straight[shapely.length(straight) > LEAST_LINE_M]
    lines = np.r_[straight, shapely.get_parts(room.boundary)]
    tree = shapely.STRtree(lines)
    one, other = tree.query(lines, "intersects")
    one, other = one[one < other], other[one < other]
    meetings, pair = shapely.get_coordinates(shapely.intersection(lines[one], lines[other]), return_index=True)
    door, through = tree.query(stops, "dwithin", 5 * SLACK_M)
    corners, ring = shapely.get_coordinates(lines[len(straight) :], return_index=True)
    points = np.r_[meetings, meetings, shapely.get_coordinates(stops)[door], corners]
    line = np.r_[one[pair], other[pair], through, ring + len(straight)]
    order = np.lexsort((shapely.line_locate_point(lines[line], shapely.points(points)), line))
    steps = np.c_[order[:-1], order[1:]][line[order[:-1]] == line[order[1:]]]
    rings = [order[line[order] == each] for each in range(len(straight), len(lines))]
    steps = np.r_[steps, [(nodes[-1], nodes[0]) for nodes in rings]]
    sides_m, on_glass = _beside(floor, part, points[steps])
    headings = angles_of(np.stack([corners, np.roll(corners, -1, axis=0)], axis=1))
    bends = np.abs(turn_between(np.roll(headings, 1), headings)) / (pi / 2)
    bends[(ring != np.roll(ring, 1)) | (ring != np.roll(ring, -1))] = 0.5  # a ring's first corner is also its last
    squares = np.abs(turn_between(angles_of(points[steps])[:, None], main, pi / 2)) < SAME_DIRECTION
    return Lines(
        points,
        steps,
        np.arange(2 * len(meetings)).reshape(2, -1).T,
        [2 * len(meetings) + np.flatnonzero(door == each) for each in range(len(doors))],
        ~squares.any(axis=1),
        np.r_[np.zeros(len(points) - len(corners)), bends],
        sides_m,
        on_glass,
        room,
    )


def _room(floor: Floor, part: Polygon, doors: Array) -> Polygon:
    parts = shapely.get_parts(grown(part.difference(shapely.union_all(floor.columns)), -HALF_M))
    reached = shapely.dwithin(parts[:, None], doors, HALF_M * 2**0.5 + DOOR_REACH_M)
    if not reached.any():
        raise InputError(f"{floor.name}: there is no room for a common corridor {CLEAR_M} m wide at its entrance.")
    best = np.lexsort((shapely.area(parts), reached.sum(axis=1)))[-1]
    for door in doors[~reached[best]]:
        raise InputError(
            f"{floor.name}: no common corridor {CLEAR_M} m wide can reach the door at ({door.x:.1f}, {door.y:.1f}). "
            "Move that door, or clear what blocks it."
        )
    return largest_part(parts[best])


def _straight_lines(floor: Floor, part: Polygon, stops: Array) -> tuple[Array, Array]:
    """Through doors and along walls, and in the main directions also past columns. Then those directions."""
    walls = edges_of(part.simplify(0.05))
    walls = walls[np.argsort(-lengths_of(walls))[:MOST_WALLS]]
    walls = walls[lengths_of(walls) >= min(LEAST_WALL_M, lengths_of(walls).max())]
    angles, lengths = angles_of(walls), lengths_of(walls)
    square = np.abs(turn_between(angles[:, None], angles, pi / 2)) < SAME_DIRECTION
    families = sorted(set(square.argmax(axis=1).tolist()), key=lambda first: -(square[first] @ lengths))
    main = families[:1] + [
        first
        for first in families[1:2]
        if square[first] @ lengths >= SECOND_SHARE * square[families[0]] @ lengths
        and abs(turn_between(angles[families[0]], angles[first], pi / 2)) >= SECOND_TURN
    ]
    middle, reach = np.array(part.centroid.coords[0]), part.envelope.length
    doors, corners = shapely.get_coordinates(stops) - middle, shapely.get_coordinates(part) - middle
    columns = [shapely.get_coordinates(column) - middle for column in floor.columns]
    lines = []
    for first in families:
        by_door = shapely.dwithin(shapely.multilinestrings(walls[square[first]]), stops, CLEAR_M)
        for angle in (angles[first], angles[first] + pi / 2):
            along, across = unit(angle), unit(angle + pi / 2)
            its = walls[np.abs(turn_between(angle, angles, pi)) < SAME_DIRECTION]
            hugging = its + HALF_M * unit(angles_of(its) + pi / 2)[:, None] - middle
            offsets = [*(doors[by_door | (first in main)] @ across), *(hugging.mean(axis=1) @ across)]
            offsets = list(np.unique(np.round(offsets, 4)))
            if first in main:
                low, high = (corners @ across).min(), (corners @ across).max()
                spacing = max(SPACING_M, (high - low) / MOST_PARALLELS)
                clear = [
                    end for each in columns for end in ((each @ across).min() - HALF_M, (each @ across).max() + HALF_M)
                ]
                for apart, more in ((SAME_LINE_M, clear), (spacing / 2, np.arange(low, high, spacing))):
                    for offset in more:
                        if len(offsets) < 2 * MOST_PARALLELS and all(abs(offset - each) > apart for each in offsets):
                            offsets.append(offset)
            lines += [middle + offset * across + np.outer((-reach, reach), along) for offset in offsets]
    return shapely.linestrings(lines), angles[main]


def _beside(floor: Floor, part: Polygon, steps: Array) -> tuple[Array, Array]:
    middles, across = steps.mean(axis=1), unit(angles_of(steps) + pi / 2)
    to_walls = crossings(middles, across, edges_of(part.simplify(0.05)))
    sides = np.stack([np.where(sign * to_walls > 0, sign * to_walls, np.inf).min(axis=1) for sign in (1, -1)], axis=1)
    on_glass = np.zeros(len(steps), dtype=bool)
    for sign, side in zip((1, -1), sides.T):
        near = (side < CLEAR_M) & (norm(steps[:, 1] - steps[:, 0]) > 0)
        on_glass[near] |= shapely.dwithin(
            floor.glass, shapely.points(middles[near] + sign * side[near, None] * across[near]), 0.5
        )
    return sides - HALF_M, on_glass
