"""Where a person can still walk to from the corridors, once things stand in the open floor."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.grid import Grid
from qbiq_dagster.assess.walks import Walkways, route
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.standards import LEAST_AISLE_M, MOST_WALK_TO_CORRIDOR_M

BODY_M = LEAST_AISLE_M / 2 + 0.005
ARM_M = 0.43  # from a path to a chair that it reaches


def walkable(
    public_floor: BaseGeometry, corridors: BaseGeometry, obstacles: Sequence[Polygon]
) -> tuple[BaseGeometry, BaseGeometry]:
    """Where the middle of a body can get to, and where it would fit but cannot get to."""
    floor = public_floor.difference(shapely.union_all(obstacles))
    parts = shapely.get_parts(floor.buffer(-BODY_M, quad_segs=4))
    joined = shapely.intersects(corridors, parts)
    reached, cut_off = shapely.MultiPolygon(list(parts[joined])), shapely.MultiPolygon(list(parts[~joined]))
    shapely.prepare(reached)
    return reached, cut_off


class OpenFloor(NamedTuple):
    for_furniture: BaseGeometry
    for_walking: BaseGeometry
    corridors: BaseGeometry
    doorsteps: Array  # before the doors that do not open on a corridor
    grid: Grid

    def walkable(self, obstacles: Sequence[Polygon]) -> tuple[BaseGeometry, BaseGeometry]:
        return walkable(self.for_walking, self.corridors, obstacles)

    def within_walk(self, reached: BaseGeometry, points: Array) -> Array:
        """Which points can be walked to, and are near enough to a corridor on foot."""
        good = shapely.dwithin(reached, shapely.points(points), ARM_M)
        if good.any():
            ways = Walkways(self.grid, reached)
            walks = ways.snap(points).walks(ways.distance(ways.nodes(self.grid.inside(self.corridors))))
            good &= walks < MOST_WALK_TO_CORRIDOR_M - 0.4
        return good

    def routes(self, reached: BaseGeometry, points: Array) -> BaseGeometry:
        """The steps of the shortest walk from each point to a corridor."""
        ways = Walkways(self.grid, reached)
        onward = ways.towards(ways.snap(ways.points(ways.nodes(self.grid.inside(self.corridors)))))[1]
        steps = {node for start in ways.snap(points).found.node for node in route(onward, start)}
        return shapely.MultiPoint(np.r_[points, ways.points(np.array(sorted(steps), dtype=int))])
