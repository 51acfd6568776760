"""The edge of a piece of floor, with running totals by which any part between two walls is measured at once."""

from math import pi
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.segments import cross, norm, turn_between, unit
from qbiq_dagster.geometry.shapes import Array, largest_part
from qbiq_dagster.model.floor import WINDOW_REACH_M

DIRECTIONS = unit(np.arange(16) * pi / 8)  # in which widths are taken; the greatest is within 2% of a diameter
ON_CORRIDOR_M = 0.01
FAR_M = 1e6


class Parts(NamedTuple):
    """Figures of many would-be suites."""

    m2: Array
    frontage_m: Array  # on the corridor
    glass_m: Array
    edge_m: Array
    diagonal_m: Array
    frontage_span_m: Array


class Rim:
    """An arc runs anticlockwise from a first point to a last. Points are numbered twice round, so none wraps."""

    def __init__(self, piece: Polygon, ends: Array, corridor: BaseGeometry, glass: BaseGeometry) -> None:
        ring = shapely.orient_polygons(piece).exterior
        corners = shapely.get_coordinates(ring)
        stations = np.r_[0, norm(np.diff(corners, axis=0)).cumsum()]
        at_ends = shapely.line_locate_point(ring, shapely.points(ends.reshape(-1, 2)))
        kept, index = np.unique(np.r_[at_ends, stations[:-1]].round(7) % stations[-1].round(7), return_inverse=True)
        points = np.stack([np.interp(kept, stations, each) for each in corners.T], axis=1)
        self.count, self.walls = len(points), index[: len(at_ends)].reshape(-1, 2)
        self.origin, self.holes = points.mean(axis=0), [Polygon(hole) for hole in piece.interiors]
        self.points = np.r_[points, points, points[:1]] - self.origin
        middles = shapely.points((points + np.roll(points, -1, axis=0)) / 2)
        fronts = np.tile(shapely.dwithin(corridor, middles, ON_CORRIDOR_M), 2)
        glazed = np.tile(shapely.dwithin(glass, middles, WINDOW_REACH_M), 2) & ~fronts
        lengths = norm(np.diff(self.points, axis=0))
        swept = cross(self.points[:-1], self.points[1:]) / 2
        self._totals = np.r_[np.zeros((1, 4)), np.c_[swept, lengths * fronts, lengths * glazed, lengths].cumsum(axis=0)]
        reach = self.points @ DIRECTIONS.T
        on_front = np.r_[fronts, False] | np.r_[False, fronts]
        levels = [np.c_[reach, np.where(on_front[:, None], reach, -FAR_M)].astype(np.float32)]
        while 2 ** len(levels) <= self.count + 1:
            levels.append(np.maximum(levels[-1], np.roll(levels[-1], -(2 ** (len(levels) - 1)), axis=0)))
        self._most = np.array(levels)  # over each run of 1, 2, 4, ... points

    def behind(self, first: Array, last: Array) -> Array:
        """The area, frontage, glass and edge of the floor that an arc and the wall between its ends enclose."""
        totals = self._totals[last] - self._totals[first]
        totals[:, 0] += cross(self.points[last], self.points[first]) / 2
        for hole in self.holes:
            x, y = (self.points + self.origin - hole.point_on_surface().coords[0]).T
            bearing = np.unwrap(np.arctan2(y, x))
            winding = bearing[last] - bearing[first] + turn_between(bearing[last], bearing[first])
            totals[:, 0] -= hole.area * (winding > pi)
        return totals

    def parts(self, totals: Array, walls_m: Array, *arcs: tuple[Array, Array]) -> Parts:
        reach = np.max([self._reach(*arc) for arc in arcs], axis=0).reshape(-1, 2, 2, len(DIRECTIONS) // 2)
        m2, frontage_m, glass_m, edge_m = totals.T
        diagonal_m, span_m = reach.sum(axis=2).max(axis=2).clip(0).T
        return Parts(m2, frontage_m, glass_m, edge_m + walls_m, diagonal_m, span_m)

    def _reach(self, first: Array, last: Array) -> Array:
        first, last = first % self.count, first % self.count + last - first
        level = np.log2(last - first + 1).astype(int)
        return np.maximum(self._most[level, first], self._most[level, last + 1 - 2**level])

    def polygon(self, *arcs: tuple[int, int]) -> Polygon:
        points = np.concatenate([self.points[np.arange(first, last + 1) % self.count] for first, last in arcs])
        whole = shapely.make_valid(Polygon(points + self.origin).simplify(1e-6), method="structure")
        return largest_part(whole.difference(shapely.union_all(self.holes)))
