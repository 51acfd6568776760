"""The straight walls that could divide a piece of floor, and what each costs."""

from collections.abc import Iterator
from math import pi, radians
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.segments import angles_of, cross, crossings, edges_of_each, lengths_of, turn_between, unit
from qbiq_dagster.geometry.shapes import Array

STARTS = 220  # along the edge of a piece
LEAST_STEP_M = 0.4
LEAST_WALL_M = 2.0
CORNER = radians(25)  # a smaller turn is part of a curve
FAN = (1 / 3, 1 / 2, 2 / 3)  # of the way between the two square walls from a corner
ON_M = 1e-4

# A loss is in m² of a suite's floor made useless.
LOSS_A_METRE = 0.4
SKEW_LOSS, SKEW_END_LOSS = 130.0, 30.0  # square to neither wall that it meets; for each end at 45°
JOG_M, JOG_LOSS = 2.4, 18.0  # so near a corner that it leaves a nook
COLUMN_M, COLUMN_LOSS = 0.9, 6.0  # so near a column that nobody could pass between


class Walls(NamedTuple):
    ends: Array  # wall, end, xy
    rings: Array  # the ring of the piece that each end is on; 0 is the outer one
    loss: Array

    def those(self, rows: Array) -> "Walls":
        return Walls(self.ends[rows], self.rings[rows], self.loss[rows])


def walls_across(piece: Polygon, columns: BaseGeometry) -> Walls:
    """Square to an edge of the piece, or fanned from a corner that juts into it."""
    rings = [edges_of_each(np.array([Polygon(ring)]))[0] for ring in shapely.get_rings(piece)]
    rings[1:] = [edges[::-1, ::-1] for edges in rings[1:]]
    edges, ring_of = np.concatenate(rings), np.repeat(np.arange(len(rings)), [len(each) for each in rings])
    step = max(LEAST_STEP_M, piece.length / STARTS)
    starts = [(*start, number) for number, ring in enumerate(rings) for start in _starts(ring, step, columns)]
    origins, angles, is_square, start_ring = map(np.array, zip(*starts))
    directions = unit(angles)
    along = crossings(origins, directions, edges)
    along[along < ON_M] = np.inf
    hit, length = along.argmin(axis=1), along.min(axis=1)
    found = np.isfinite(length) & (length >= LEAST_WALL_M) & (cross(directions, edges[hit, 1] - edges[hit, 0]) > 0)
    ends = np.stack([origins, origins + directions * np.where(found, length, 0)[:, None]], axis=1)
    askew = np.abs(turn_between(angles_of(edges)[hit] - pi / 2, angles))
    loss = LOSS_A_METRE * length + SKEW_END_LOSS * (askew / (pi / 4)) ** 2 + SKEW_LOSS * ~is_square
    corners = np.concatenate([ring[np.abs(_turns(ring)) > CORNER, 0] for ring in rings])
    lines = shapely.linestrings(ends)
    for things, within, cost in ((shapely.MultiPoint(corners), JOG_M, JOG_LOSS), (columns, COLUMN_M, COLUMN_LOSS)):
        parts = shapely.get_parts(things)
        wall, thing = shapely.STRtree(parts).query(lines, "dwithin", within)
        loss[np.unique(wall[shapely.distance(lines[wall], parts[thing]) > 0.02])] += cost
    return Walls(ends, np.c_[start_ring, ring_of[hit]], loss).those(found)


def _turns(ring: Array) -> Array:
    """At the start of each edge. To the right is negative."""
    angles = angles_of(ring)
    return turn_between(np.roll(angles, 1), angles)


def _starts(ring: Array, step: float, columns: BaseGeometry) -> Iterator[tuple[Array, float, bool]]:
    centres = shapely.get_coordinates(shapely.centroid(shapely.get_parts(columns)))
    walked = 0.0
    for (start, end), angle, length, turn in zip(ring, angles_of(ring), lengths_of(ring), _turns(ring)):
        if turn < -CORNER:
            yield from ((start, angle + pi / 2 - share * turn, share in (0, 1)) for share in (0, *FAN, 1))
        stations = np.arange(-walked % step, length, step)
        if length > LEAST_WALL_M:  # a wall on a line of columns is better than one beside it
            grid = np.unique(((centres - start) @ unit(angle)).round(2))
            for station in grid[(grid > 0) & (grid < length)] if len(stations) else ():
                stations[np.abs(stations - station).argmin()] = station
        walked += length
        for station in stations[(stations > ON_M) & (stations < length - ON_M)]:
            yield start + (end - start) * station / length, angle + pi / 2, True
