"""Where a person can still walk to from the corridors, once things stand in the open floor."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.rooms import FACE_M
from qbiq_dagster.geometry.arrays import shapes
from qbiq_dagster.geometry.grid import Grid
from qbiq_dagster.geometry.shapes import Array, grown, opened
from qbiq_dagster.geometry.walks import CELL_M, Walkways, route
from qbiq_dagster.model.layout import footprints
from qbiq_dagster.model.plan import Plan
from qbiq_dagster.model.standards import DOOR_M, LEAST_AISLE_M, MOST_WALK_TO_CORRIDOR_M

BODY_M = LEAST_AISLE_M / 2 + 0.005
DOOR_MARGIN_M = 0.03  # beside one of the floor's own doors
THINNEST_M = 0.2  # of a piece of open floor that is worth keeping track of
HAIR_M = 0.001
ARM_M = 0.43  # from a path to a chair that it reaches


@lru_cache(maxsize=2)
def _standing_room(public_floor: BaseGeometry) -> BaseGeometry:
    return public_floor.buffer(-BODY_M, quad_segs=4)


def walkable(
    public_floor: BaseGeometry, corridors: BaseGeometry, obstacles: Sequence[Polygon]
) -> tuple[BaseGeometry, BaseGeometry]:
    """Where the middle of a body can get to, and where it would fit but cannot get to."""
    blocked = shapely.geometrycollections(shapes(obstacles)).buffer(BODY_M, quad_segs=4)
    parts = shapely.get_parts(_standing_room(public_floor).difference(blocked))
    joined = shapely.intersects(corridors, parts)
    reached, cut_off = shapely.MultiPolygon(list(parts[joined])), shapely.MultiPolygon(list(parts[~joined]))
    shapely.prepare(reached)
    return reached, cut_off


class OpenFloor(NamedTuple):
    for_furniture: BaseGeometry
    for_walking: BaseGeometry
    corridors: BaseGeometry
    rooms: BaseGeometry  # to the outer faces of their walls
    doorsteps: Array  # before the doors that do not open on a corridor
    grid: Grid

    def walkable(self, obstacles: Sequence[Polygon]) -> tuple[BaseGeometry, BaseGeometry]:
        return walkable(self.for_walking, self.corridors, obstacles)

    def within_walk(self, reached: BaseGeometry, points: Array) -> Array:
        """Which points can be walked to, and are near enough to a corridor on foot."""
        good = shapely.dwithin(reached, shapely.points(points), ARM_M)
        if good.any():
            ways = Walkways(self.grid, reached)
            good &= ways.within(self.grid.inside(self.corridors), ways.snap(points), MOST_WALK_TO_CORRIDOR_M - 0.4)
        return good

    def routes(self, reached: BaseGeometry, points: Array) -> BaseGeometry:
        """The steps of the shortest walk from each point to a corridor."""
        ways = Walkways(self.grid, reached)
        onward = ways.towards(ways.snap(ways.points(ways.nodes(self.grid.inside(self.corridors)))))[1]
        steps = {node for start in ways.snap(points).found.node for node in route(onward, start)}
        return shapely.MultiPoint(np.r_[points, ways.points(np.array(sorted(steps), dtype=int))])


def open_floor(site: Site, plan: Plan, approaches: Sequence[Polygon]) -> OpenFloor:
    """What the plan's spaces and corridors leave. `approaches` is floor that must stay clear to reach its doors."""
    corridors = shapely.MultiPolygon(plan.corridors)
    rooms = shapely.union_all(
        grown(np.array([space.polygon for space in plan.spaces if space.enclosed], dtype=object), FACE_M)
    )
    zones = [space for space in plan.spaces if not space.enclosed]
    at_doors = shapely.buffer(site.floor.doors, DOOR_M / 2 + DOOR_MARGIN_M, cap_style="square")
    kept_clear = shapely.union_all(
        [*grown([corridors, *(zone.polygon for zone in zones)], HAIR_M), *approaches, *at_doors]
    )
    in_zones = footprints([piece for zone in zones for piece in plan.furniture[zone.id] if piece.kind != "chair"])
    public = site.planned.difference(rooms)
    shapely.prepare([corridors, rooms])
    return OpenFloor(
        for_furniture=opened(public.difference(kept_clear), THINNEST_M).simplify(HAIR_M),
        for_walking=public.difference(shapely.union_all([site.all_columns, *in_zones])),
        corridors=corridors,
        rooms=rooms,
        doorsteps=shapely.get_coordinates(shapely.centroid(approaches)),
        grid=Grid.over(site.floor.free, CELL_M),
    )
